import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { EXTENSION_ID, manifest, storage } from '../harness/agent';
import { startedServers } from '../harness/processes';
import { notification, open, root, statusItem, until } from '../harness/window';

describe('an unrelated folder', () => {
  it('does not activate the extension, or lose its files to it', async () => {
    const languages = [
      (await open('config.yml')).document.languageId,
      (await open('docs/notes.txt')).document.languageId,
    ];
    assert.deepEqual(languages, ['yaml', 'plaintext']);
    // This one activates once all that the workspace's files call for have.
    await until(() => vscode.extensions.getExtension('vscode.merge-conflict').isActive);
    assert.equal(vscode.extensions.getExtension(EXTENSION_ID).isActive, false);
  });

  it('gets no server, port or manifest even when a command is run, which says why', async () => {
    const resources = () => process.getActiveResourcesInfo().filter((kind) => /TCPServer|Process/.test(kind));
    const before = resources();
    for (const name of ['reloadRules', 'rebuildCache', 'restart', 'pickGame', 'connectAgent', 'regenerateToken']) {
      await vscode.commands.executeCommand(`cwtoolsBridge.${name}`);
      await notification('No Paradox mod is open.');
      await vscode.commands.executeCommand('notifications.clearAll');
    }
    assert.deepEqual(resources(), before);
    assert.deepEqual(startedServers(), []);
    assert.equal(existsSync(storage), false);
    assert.equal(await (await statusItem()).count(), 0);
  });

  it('is served once it becomes a mod', async () => {
    writeFileSync(join(root, 'descriptor.mod'), 'name = "New"\n');
    assert.equal((await manifest()).project.gameId, 'paradox');
    await (await statusItem('remedy')).getByText('Pick the game').waitFor();
  });
});
