import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { callTool } from '../harness/agent';
import { closeAll, notification, open, page, pick, ready, root, screenshot, until } from '../harness/window';

const HARBOUR = 'common/scripted_effects/harbour.txt';
const above = (path: string) => join(root, '../../..', path);
const onDisk = () => readFileSync(join(root, HARBOUR), 'utf8');
const activeTab = () => vscode.window.tabGroups.activeTabGroup.activeTab?.label ?? '';

describe('upkeep', () => {
  before(() => ready());
  afterEach(closeAll);

  it('shows what the mod replaces and drops, with a diff on click', async () => {
    await vscode.commands.executeCommand('cwtoolsBridge.overrides.focus');
    const row = async (hasText: string) => (await page()).locator('.monaco-list-row', { hasText }).last();
    await (await row('Replaced files')).click();
    await (await row('drops 1, still used 1')).click();
    await until(() => activeTab().startsWith('harbour.txt (Stellaris ↔'));
    await (await page()).locator('.monaco-diff-editor').getByText('sail').first().waitFor();
    await screenshot('overrides');
  });

  it('notices the next version of the game, merges it, and undoes that', async () => {
    // The window keeps the copies by itself after a quiet moment. This only spares the wait for that.
    await callTool('update_overrides', {});
    renameSync(above('game'), above('old'));
    renameSync(above('next'), above('game'));
    const notice = await notification('has changed files that this mod replaces: 2');
    await notice.getByRole('button', { name: 'Review' }).click();
    await (await page()).getByText('+anchor').waitFor();
    await screenshot('patch');
    await pick('Merge the files that merge cleanly: 1');
    await until(() => onDisk() === 'anchor = { }\nmoor = { }\n');
    await (await notification('Files merged: 1')).getByRole('button', { name: 'Undo' }).click();
    await until(() => onDisk() === 'moor = { }\n');
  });

  it('opens a conflict as a diff', async () => {
    void vscode.commands.executeCommand('cwtoolsBridge.updateOverrides');
    await (await page()).locator('.quick-input-list').getByText('tides.txt').click();
    await until(() => activeTab().startsWith('tides.txt'));
    const done = (await notification('tides.txt up to date')).getByRole('button', { name: 'Mark as done' });
    await screenshot('conflict');
    await done.click();
    await until(async () => (await callTool('update_overrides', {})).data.summary.includes('0 in conflict'));
  });

  it('shows an entry of the log in Problems, until its file is saved', async () => {
    const uri = vscode.Uri.file(join(root, HARBOUR));
    const logged = () => vscode.languages.getDiagnostics(uri).filter(({ source }) => source === 'error.log');
    const editor = await open(HARBOUR);
    appendFileSync(above('user/logs/error.log'), `[10:00:00][a.cpp:1]: Bad at file: ${HARBOUR} line: 1\n`.repeat(2));
    assert.match((await until(() => logged()[0])).message, /^Bad at .* \(2 times\)$/);
    await vscode.commands.executeCommand('workbench.actions.view.problems');
    await (await page()).getByText('(2 times)').first().waitFor();
    await screenshot('log');
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), ' '));
    await editor.document.save();
    await until(() => logged().length === 0);
  });
});
