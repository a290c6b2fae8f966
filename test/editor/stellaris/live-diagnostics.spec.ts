import assert from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { callTool, envelopeOf, httpClient, manifest, rpc } from '../harness/agent';
import { closeAll, open, page, ready, root, screenshot, until } from '../harness/window';

const event = (effect: string) =>
  `namespace = live\n\ncountry_event = {\n\tid = live.1\n\thide_window = yes\n\tis_triggered_only = yes\n\timmediate = {\n\t\t${effect}\n\t}\n}\n`;

async function openEvent(name: string) {
  const file = `events/${name}.txt`;
  const write = (effect: string) => writeFileSync(join(root, file), event(effect).replaceAll('live', name));
  write('');
  const editor = await open(file);
  await until(() => editor.document.languageId === 'paradox');
  editor.selection = new vscode.Selection(7, 2, 7, 2);
  return { file, editor, write };
}

const messagesOf = (envelope) => envelope.data.diagnostics.map(({ message }) => message).join('\n');

describe('a real mod', () => {
  before(() => ready());
  afterEach(closeAll);

  it('a typo shows a squiggle, and every route returns it before it is saved', async () => {
    const { file, editor } = await openEvent('typed');
    const window = await page();
    await vscode.commands.executeCommand('workbench.action.focusActiveEditorGroup');
    await window.keyboard.type('set_contry_flag = x');
    await until(() => editor.document.getText().includes('set_contry_flag = x'));

    const client = await httpClient();
    const overMcp = envelopeOf(await client.callTool({ name: 'get_diagnostics', arguments: { file } }));
    await client.close();
    assert.match(messagesOf(overMcp), /set_contry_flag/);
    assert.match(messagesOf(await callTool('get_diagnostics', { file })), /set_contry_flag/);
    const params = { command: 'cwtools.ai.getDiagnosticsFresh', args: [editor.document.uri.toString()] };
    assert.match(
      JSON.stringify((await rpc('cwtoolsNativeRpcUrl', 'cwtools/executeCommand', params)).result),
      /set_contry_flag/,
    );
    assert.ok(!readFileSync(join(root, file), 'utf8').includes('set_contry_flag'));

    await until(
      () =>
        vscode.languages
          .getDiagnostics(editor.document.uri)
          .map(({ message }) => message)
          .join('\n') === messagesOf(overMcp),
    );
    await window.locator('.squiggly-error').first().waitFor();
    await window.keyboard.press('Escape');
    editor.selection = new vscode.Selection(7, 6, 7, 6);
    await vscode.commands.executeCommand('editor.action.showHover');
    await window.locator('.monaco-hover', { hasText: 'set_country_flag' }).waitFor();
    await screenshot('squiggle');
  });

  it('a clean open file that is rewritten on disk is answered from the new text at once', async () => {
    const { file, editor, write } = await openEvent('clean');
    for (let round = 0; round < 20; round++) {
      write(`set_contry_flag${round} = x`);
      const answer = await callTool('get_diagnostics', { file });
      assert.match(messagesOf(answer), new RegExp(`set_contry_flag${round}\\b`));
      assert.doesNotMatch(String(answer.warnings), /Conflict/);
      // Some rounds race the editor's reload, and some follow it.
      if (round % 5 === 4) await until(() => editor.document.getText().includes(`flag${round} `));
    }
  });

  it('a dirty open file that is rewritten on disk is answered from the buffer, with a warning', async () => {
    const { file, editor, write } = await openEvent('dirty');
    await editor.edit((edit) => edit.insert(editor.selection.active, 'set_contry_flag = x'));
    assert.doesNotMatch(String((await callTool('get_diagnostics', { file })).warnings), /Conflict/);
    write('remove_contry_flag = x');
    const answer = await callTool('get_diagnostics', { file });
    assert.match(messagesOf(answer), /set_contry_flag/);
    assert.doesNotMatch(messagesOf(answer), /remove_contry_flag/);
    assert.match(String(answer.warnings), /Conflict/);

    await vscode.commands.executeCommand('workbench.action.files.revert');
    const reverted = await callTool('get_diagnostics', { file });
    assert.match(messagesOf(reverted), /remove_contry_flag/);
    assert.doesNotMatch(String(reverted.warnings), /Conflict/);
  });

  it('the Problems panel has the unclosed brace of a closed file, and as many errors as the agent', async () => {
    const uri = vscode.Uri.file(join(root, 'common/scripted_effects/赤色卫星.txt'));
    await until(() => vscode.languages.getDiagnostics(uri).some(({ code }) => /CW001/.test(JSON.stringify(code))));
    const shown = () =>
      vscode.languages.getDiagnostics().flatMap(([, list]) => list.filter(({ severity }) => severity === 0));
    await until(async () => shown().length === (await callTool('get_diagnostics', { limit: 1 })).data.errorCount);
  });

  it('the bridge refuses strangers, and its manifest is private', async () => {
    const { file, rpcUrl, token } = await manifest();
    const post = (headers: object) =>
      new Promise((resolve, reject) =>
        request(rpcUrl, { method: 'POST', headers }, (response) => resolve(response.resume().statusCode))
          .on('error', reject)
          .end('{'),
      );
    const Authorization = `Bearer ${token}`;
    assert.equal(await post({}), 401);
    assert.equal(await post({ Authorization: 'Bearer wrong' }), 401);
    assert.equal(await post({ Authorization, Host: 'example.test' }), 403);
    assert.equal(await post({ Authorization, Origin: 'https://example.test' }), 403);
    const malformed = await fetch(rpcUrl, { method: 'POST', headers: { Authorization }, body: '{' });
    assert.equal((await malformed.json()).error.code, -32700);
    if (process.platform !== 'win32') assert.equal(statSync(file).mode & 0o777, 0o600);
  });
});
