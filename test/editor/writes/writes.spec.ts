import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { callTool } from '../harness/agent';
import {
  closeAll,
  notification,
  open,
  page,
  pick,
  ready,
  root,
  screenshot,
  setSetting,
  statusItem,
  until,
} from '../harness/window';

const EVENTS = 'events/lighthouse_events.txt';
const onDisk = (path = EVENTS) => readFileSync(join(root, path), 'utf8');
const ORIGINAL = onDisk();
const longer = { filePath: EVENTS, oldString: 'days = 90', newString: 'days = 120' };

async function done(name: string, args: object = {}) {
  const answer = await callTool(name, args);
  assert.equal(answer.status, 'success', JSON.stringify(answer));
  return answer.data;
}

async function staged(...edits: object[]) {
  const { transactionId } = await done('candidate_transaction', { action: 'begin' });
  for (const edit of edits) await done('edit_script', { ...edit, transactionId });
  await done('candidate_transaction', { action: 'validate', transactionId });
  return { action: 'commit', transactionId };
}

async function typeIn(text: string) {
  const editor = await open(EVENTS);
  await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), text));
  return editor;
}

describe('agent writes', () => {
  before(() => ready());
  afterEach(async () => {
    await closeAll();
    writeFileSync(join(root, EVENTS), ORIGINAL);
    await until(async () => (await open(EVENTS)).document.getText() === ORIGINAL);
    await closeAll();
  });

  it('go into an unsaved buffer as one undo step, and are not saved', async () => {
    const editor = await typeIn('# mine é\n');
    const { document } = editor;
    const mine = document.getText();
    const cursor = new vscode.Position(30, 2);
    editor.selection = new vscode.Selection(cursor, cursor);
    const commit = await staged(longer, { filePath: EVENTS, oldString: 'days = 30', newString: 'days = 31' });
    assert.deepEqual((await done('candidate_transaction', commit)).unsavedFiles, [EVENTS]);
    assert.equal(document.getText(), mine.replace('days = 90', 'days = 120').replace('days = 30', 'days = 31'));
    assert.ok(document.isDirty && editor.selection.active.isEqual(cursor));
    assert.equal(onDisk(), ORIGINAL);

    await vscode.commands.executeCommand('undo');
    await until(() => document.getText() === mine);
  });

  it('are undone in the buffer, or on disk once it has been saved', async () => {
    const { document } = await typeIn('# mine\n');
    await done('edit_script', longer);
    await done('undo_last_write');
    assert.equal(document.getText(), `# mine\n${ORIGINAL}`);
    assert.equal(onDisk(), ORIGINAL);

    await done('edit_script', longer);
    await document.save();
    await done('undo_last_write');
    assert.equal(onDisk(), `# mine\n${ORIGINAL}`);
  });

  it('go to disk under a clean buffer, and never over what the person has typed since', async () => {
    const { document } = await open(EVENTS);
    await done('edit_script', longer);
    await until(() => document.getText().includes('days = 120') && !document.isDirty);
    const commit = await staged({ filePath: EVENTS, oldString: 'days = 30', newString: 'days = 31' });
    await typeIn('# mine\n');
    assert.equal((await callTool('candidate_transaction', commit)).error.code, 'conflict');
    assert.equal((await callTool('undo_last_write')).error.code, 'conflict');
    assert.equal(document.getText(), `# mine\n${onDisk()}`);
  });

  it('are warned of a conflict between buffer and disk, also after a restart of the server', async () => {
    const isWarned = async () =>
      JSON.stringify(await callTool('get_diagnostics', { file: EVENTS })).includes('Conflict:');
    const restart = async () => {
      await vscode.commands.executeCommand('cwtoolsBridge.restart');
      await ready();
    };
    await typeIn('# mine\n');
    writeFileSync(join(root, EVENTS), ORIGINAL);
    await restart();
    assert.ok(!(await isWarned()));
    appendFileSync(join(root, EVENTS), '# theirs\n');
    await until(isWarned);
    await restart();
    await until(isWarned);
  });

  it("stop at once with the status item's switch, whatever the workspace's settings say", async () => {
    const commit = await staged(longer);
    await (await statusItem()).click();
    await pick('Make agents read-only');
    await until(() => vscode.workspace.getConfiguration('cwtools').get('bridge.readOnly'));
    assert.equal((await callTool('candidate_transaction', commit)).error.code, 'read_only');
    assert.equal(onDisk(), ORIGINAL);
    await setSetting('cwtools.bridge.readOnly', undefined);
    await done('candidate_transaction', commit);
  });

  it("run the user's media program, and never the workspace's", async () => {
    writeFileSync(join(root, 'horn.wav'), 'not audio');
    const convert = async () =>
      (await callTool('convert_audio', { sourcePath: 'horn.wav', outputDir: 'sound', targetFormat: 'ogg' })).error;
    assert.doesNotMatch((await convert()).message, /chosen-by-the-workspace/);
    await setSetting('cwtools.media.ffmpegPath', 'chosen-by-the-user');
    assert.match((await convert()).message, /cannot be run at chosen-by-the-user/);
  });

  it('are listed in the view, with a diff and a revert that keeps later edits', async () => {
    const french = 'localisation/french/lighthouse_l_french.yml';
    await done('edit_script', longer);
    await done('write_localisation', {
      filePath: french,
      language: 'l_french',
      entries: [{ key: 'phare', value: 'Le phare' }],
    });
    await vscode.commands.executeCommand('cwtoolsBridge.agentChanges.focus');
    const view = (await page()).locator('.pane', {
      has: (await page()).locator('.pane-header', { hasText: 'Agent changes' }),
    });
    // Newest first, each above its files.
    const [localised, replaced, replacedFile] = [0, 2, 3].map((index) => view.locator(`[data-index="${index}"]`));
    async function revert(row) {
      const button = row.getByRole('button', { name: 'Revert This Change' });
      // Another row's tooltip may cover this one, until the pointer has left the view.
      await until(async () => {
        await (await page()).mouse.move(700, 300);
        await row.hover({ timeout: 2000 });
        await button.hover({ timeout: 2000 });
        return true;
      });
      await button.click();
    }

    await localised.getByText('Localise phare').waitFor();
    await replaced.getByText('Replace "days = 90"').waitFor();
    await replacedFile.getByText('lighthouse_events.txt').click();
    const { original, modified } = await until(() => {
      const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
      return input instanceof vscode.TabInputTextDiff && input;
    });
    assert.equal((await vscode.workspace.openTextDocument(original)).getText(), ORIGINAL);
    assert.equal((await vscode.workspace.openTextDocument(modified)).getText(), onDisk());
    await until(async () => (await vscode.workspace.openTextDocument(modified)).languageId === 'paradox');
    await (await page()).locator('.monaco-diff-editor .line-insert').first().waitFor();

    await setSetting('cwtools.bridge.readOnly', true);
    await revert(localised);
    await localised.getByText('reverted').waitFor();
    assert.ok(!existsSync(join(root, 'localisation/french')));
    await setSetting('cwtools.bridge.readOnly', undefined);

    appendFileSync(join(root, EVENTS), '# later\n');
    await revert(replaced);
    await notification('Nothing was reverted');
    assert.match(onDisk(), /days = 120[^]*# later/);
    await screenshot('agent-changes');

    await vscode.commands.executeCommand('cwtoolsBridge.openAuditLog');
    assert.match(vscode.window.activeTextEditor.document.getText(), /"tool":"write_localisation"/);
  });
});
