import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { envelopeOf, findManifest, manifest, proxyClient, SHARED_MANIFEST } from '../harness/agent';
import { isRunning, startedServers } from '../harness/processes';
import {
  closeAll,
  closeWindow,
  isCodeServer,
  open,
  openWindow,
  pick,
  ready,
  root,
  run,
  until,
} from '../harness/window';

const FILE = 'common/scripted_effects/lighthouse_effects.txt';
const second = join(run.scratch, 'second');
const answerOf = async (client) => envelopeOf(await client.callTool({ name: 'get_diagnostics', arguments: {} }));
const typosSeenBy = async (client) =>
  String([...new Set(JSON.stringify(await answerOf(client)).match(/typo_in_\w+/g))]);

(isCodeServer ? describe : describe.skip)('two windows on two mods', () => {
  let other, firstAgent, secondAgent;

  before(async () => {
    await ready();
    const editor = await open(FILE);
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'a = { typo_in_first = x }\n'));
    other = await openWindow(second);
    await ready(other);
    await other.keyboard.press('Control+P');
    await other.keyboard.type('lighthouse_effects');
    await pick('lighthouse_effects.txt', other);
    await other.locator('.view-lines', { hasText: 'lighthouse' }).waitFor();
    await other.keyboard.insertText('a = { typo_in_second = x }\n');
    [firstAgent, secondAgent] = [await proxyClient(root), await proxyClient(join(second, 'events'))];
  });

  after(() => Promise.all([firstAgent?.close(), secondAgent?.close(), closeAll()]));

  it("an agent in either folder gets that window's unsaved diagnostics", async () => {
    assert.equal(await typosSeenBy(firstAgent), 'typo_in_first');
    await until(async () => (await typosSeenBy(secondAgent)) === 'typo_in_second');
    await until(() => JSON.parse(readFileSync(SHARED_MANIFEST, 'utf8')).workspaceRoot === second);
  });

  it('the same agent still does after a reload, on the same port and token', async () => {
    const before = await manifest(second);
    await other.keyboard.press('F1');
    await other.keyboard.type('Reload Window');
    other.on('dialog', (dialog) => dialog.accept());
    await pick('Developer: Reload Window', other);
    const after = await until(() => findManifest(second).pid !== before.pid && findManifest(second));
    await until(async () => (await typosSeenBy(secondAgent)) === 'typo_in_second');
    assert.equal(await typosSeenBy(firstAgent), 'typo_in_first');
    assert.deepEqual([after.port, after.token], [before.port, before.token]);
  });

  it('a closed window leaves no manifest and no server, and its agent is told', async () => {
    await closeWindow(other);
    await until(() => !findManifest(second) && startedServers().filter(isRunning).length === 1);
    await until(() => JSON.parse(readFileSync(SHARED_MANIFEST, 'utf8')).workspaceRoot === root);
    assert.equal((await answerOf(secondAgent)).error.code, 'bridge_unavailable');
  });
});
