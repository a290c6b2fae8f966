import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { callTool } from '../harness/agent';
import { isRunning, startedServers } from '../harness/processes';
import {
  closeAll,
  notification,
  open,
  ready,
  root,
  run,
  screenshot,
  setSetting,
  statusItem,
  until,
} from '../harness/window';

const FILE = 'common/scripted_effects/lighthouse_effects.txt';
const reported = async () => JSON.stringify(await callTool('get_diagnostics', { file: FILE }));

/** Reports one warning on each file that is opened, worded by its initialization options. It loads until an edit. */
const OTHER_SERVER = `
  const { createConnection } = require(${JSON.stringify(require.resolve('vscode-languageserver/node'))});
  const connection = createConnection(process.stdin, process.stdout);
  const start = { line: 0, character: 0 };
  let message;
  connection.onInitialize(({ initializationOptions }) => {
    message = initializationOptions.says;
    return { capabilities: { textDocumentSync: 1 } };
  });
  connection.onDidOpenTextDocument(({ textDocument: { uri } }) =>
    connection.sendDiagnostics({ uri, diagnostics: [{ range: { start, end: start }, severity: 2, code: 'X1', message }] }));
  connection.onInitialized(() => connection.sendNotification('loadingBar', { enable: true, value: 'Loading' }));
  connection.onDidChangeTextDocument(() => connection.sendNotification('loadingBar', { enable: false, value: '' }));
  connection.listen();`;

describe('the server', () => {
  before(() => ready());
  afterEach(async () => {
    await closeAll();
    await setSetting('cwtools.server.command', undefined);
    await until(async () => (await callTool('get_diagnostics')).status === 'ready');
  });

  it('comes back after being killed, and knows the unsaved text again', async () => {
    const editor = await open(FILE);
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'typo = { set_contry_flag = x }\n'));
    await until(async () => (await reported()).includes('set_contry_flag'));
    const killed = await until(() => startedServers().findLast(isRunning));
    process.kill(killed, 'SIGKILL');
    await until(() => startedServers().at(-1) !== killed);
    await until(async () => (await reported()).includes('set_contry_flag'));
    await until(() => vscode.languages.getDiagnostics(editor.document.uri).length === 1);
  });

  it('is restarted by the command, and leaves no process behind', async () => {
    const before = startedServers().length;
    await Promise.all([1, 2, 3].map(() => vscode.commands.executeCommand('cwtoolsBridge.restart')));
    await until(() => startedServers().length > before && startedServers().filter(isRunning).length === 1);
  });

  for (const [what, command, cause] of [
    ['crashes', [process.execPath, '-e', 'throw new RangeError("no room")'], /RangeError: no room/],
    ['is missing', [join(root, 'no-such-program')], /ENOENT/],
  ] as const) {
    it(`is given up when it ${what} again and again, and everything says why`, async () => {
      await setSetting('cwtools.server.command', command);
      await (await statusItem('remedy')).getByText('Restart the server').waitFor();
      const answer = await callTool('get_diagnostics');
      assert.equal(answer.status, 'unavailable');
      assert.match(answer.error.message, cause);
      await vscode.commands.executeCommand('cwtoolsBridge.reloadRules');
      assert.match(await (await notification('keeps stopping')).innerText(), cause);
      await screenshot('crash-loop');
    });
  }

  it('can be another one, whose diagnostics the bridge serves', async () => {
    const script = join(run.scratch, 'other-server.cjs');
    writeFileSync(script, OTHER_SERVER);
    await setSetting('cwtools.server.initializationOptions', { says: 'from the other server' });
    await setSetting('cwtools.server.command', [process.execPath, script]);
    const editor = await open(FILE);
    await until(async () => /"status":"loading".*Another language server/.test(await reported()));
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), ' '));
    await until(async () => (await reported()).includes('from the other server'));
    assert.equal((await callTool('check_edit', { files: [{ file: FILE, content: '' }] })).status, 'unavailable');
    await vscode.commands.executeCommand('cwtoolsBridge.rebuildCache');
    await notification('external language server');
  });
});
