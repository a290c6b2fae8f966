import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { callTool, manifest, manifests, SHARED_MANIFEST } from '../harness/agent';
import { closeAll, notification, open, page, ready, root, run, until } from '../harness/window';

const added = join(run.scratch, 'added');
const served = () =>
  manifests()
    .map(({ workspaceRoot }) => workspaceRoot)
    .sort();
const shared = () => JSON.parse(readFileSync(SHARED_MANIFEST, 'utf8')).workspaceRoot;

describe('a workspace of several folders', () => {
  before(() => ready());

  it('names another CWTools extension that is enabled, once', async () => {
    await notification('also checks this mod');
    await closeAll();
    await vscode.commands.executeCommand('cwtoolsBridge.restart');
    await vscode.commands.executeCommand('cwtoolsBridge.copyBugReport');
    await notification('The bug report');
    assert.equal(await (await page()).locator('.notifications-center', { hasText: 'also checks this mod' }).count(), 0);
  });

  it('has a bridge for the mod and none for the other folder', async () => {
    await manifest();
    assert.deepEqual(served(), [root]);
  });

  it('serves a mod that is added, and gives the shared manifest to the mod in hand', async () => {
    const file = join(added, 'common/scripted_effects/typo.txt');
    writeFileSync(file, 'typo = { set_contry_flag = x }');
    vscode.workspace.updateWorkspaceFolders(2, 0, { uri: vscode.Uri.file(added) });
    await until(async () => JSON.stringify(await callTool('get_diagnostics', {}, added)).includes('set_contry_flag'));
    assert.deepEqual(served(), [added, root]);

    await vscode.window.showTextDocument(vscode.Uri.file(file));
    await until(() => shared() === added);
    await open('descriptor.mod');
    await until(() => shared() === root);
  });

  it('closes the port and drops the problems of a mod that is removed', async () => {
    const { healthUrl } = await manifest(added);
    vscode.workspace.updateWorkspaceFolders(2, 1);
    await until(() => String(served()) === root);
    await until(() =>
      fetch(healthUrl).then(
        () => false,
        () => true,
      ),
    );
    await until(() =>
      vscode.languages.getDiagnostics().every(([uri, list]) => !uri.fsPath.startsWith(added) || list.length === 0),
    );
  });
});
