import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { callTool, EXTENSION_ID, findManifest, manifest, SHARED_MANIFEST } from '../harness/agent';
import {
  closeAll,
  isCodeServer,
  notification,
  open,
  page,
  pick,
  ready,
  root,
  run,
  screenshot,
  setSetting,
  statusItem,
  until,
} from '../harness/window';

const command = (name: string) => vscode.commands.executeCommand(`cwtoolsBridge.${name}`);
const statusText = async () => (await statusItem()).innerText();
const workspaceSettings = join(root, '.vscode/settings.json');

describe('status and commands', () => {
  before(() => ready());
  afterEach(closeAll);

  it('activates by itself, and registers every command that it declares', async () => {
    const extension = vscode.extensions.getExtension(EXTENSION_ID);
    assert.ok(extension.isActive);
    const registered = await vscode.commands.getCommands();
    const missing = extension.packageJSON.contributes.commands.filter(({ command }) => !registered.includes(command));
    assert.deepEqual(missing, []);
    await until(() => JSON.parse(readFileSync(SHARED_MANIFEST, 'utf8')).workspaceRoot === root);
  });

  it('names the game, the evidence and what is missing', async () => {
    await open('events/lighthouse_events.txt');
    assert.match(await statusText(), /CWTools: Stellaris/);
    await (await statusItem()).click();
    const menu = (await page()).locator('.quick-input-list');
    await menu.getByText('Find the game folder').waitFor();
    await screenshot('status-menu');
    await (await page()).keyboard.press('End');
    assert.match(await menu.innerText(), /descriptor\.mod/);
    await (await page()).keyboard.press('Escape');
  });

  it('finds the game with one click on the remedy', async function () {
    if (!isCodeServer) this.skip();
    const game = join(run.scratch, 'game');
    for (const folder of ['common/megastructures', 'common/ship_sizes', 'events', 'localisation'])
      mkdirSync(join(game, folder), { recursive: true });
    writeFileSync(join(game, 'launcher-settings.json'), '{ "gameId": "stellaris" }');
    const remedy = await statusItem('remedy');
    await remedy.getByText('Find the game folder').click();
    const dialog = (await page()).locator('.quick-input-widget', { hasText: 'Where is Stellaris installed?' });
    await dialog.locator('.monaco-list-row').first().waitFor();
    await dialog.locator('input.input').fill(`${game}/`);
    await dialog.getByText('localisation').waitFor();
    await dialog.getByRole('button', { name: 'OK' }).click();
    await remedy.waitFor({ state: 'hidden' });
    await until(async () => JSON.stringify(await callTool('get_lsp_status')).includes(game));
    await setSetting('cwtools.cache.stellaris', undefined);
    await remedy.waitFor();
  });

  it("refuses the mod's own folder as the game", async function () {
    if (!isCodeServer) this.skip();
    void command('findGame');
    const dialog = (await page()).locator('.quick-input-widget', { hasText: 'Where is Stellaris installed?' });
    await dialog.locator('.monaco-list-row').first().waitFor();
    await dialog.locator('input.input').fill(`${root}/`);
    await dialog.getByText('localisation').waitFor();
    await dialog.getByRole('button', { name: 'OK' }).click();
    await notification('It holds a mod, and not the game itself.');
    await screenshot('mod-as-game');
    assert.equal(vscode.workspace.getConfiguration('cwtools').get('cache.stellaris'), '');
    await vscode.commands.executeCommand('notifications.clearAll');
  });

  it('picks the game', async () => {
    const before = readFileSync(workspaceSettings);
    void command('pickGame');
    await pick('Victoria 3');
    await until(async () => /Victoria 3/.test(await statusText()) && findManifest().project.gameId === 'vic3');
    writeFileSync(workspaceSettings, before);
    await until(async () => /Stellaris/.test(await statusText()));
  });

  for (const name of ['reloadRules', 'rebuildCache']) {
    it(`${name} loads the project again`, async () => {
      const epoch = async () => (await callTool('get_diagnostics')).data.freshness.epoch;
      const before = await until(async () => [await epoch()]);
      await command(name);
      await until(async () => (await epoch()) > before[0]);
    });
  }

  it("read-only acts at once, on another extension's tools too, and a workspace cannot turn it off", async () => {
    const tool = {
      name: 'stamp',
      description: 'Stamps.',
      inputSchema: { type: 'object' },
      run: () => ({ stamped: true }),
    };
    const registration = vscode.extensions.getExtension(EXTENSION_ID).exports.registerTool(tool);
    assert.deepEqual((await callTool('stamp')).data, { stamped: true });

    await (await statusItem()).click();
    await pick('Make agents read-only');
    await (await statusItem()).locator('.codicon-lock').waitFor();
    assert.equal((await callTool('stamp')).status, 'denied');

    const before = readFileSync(workspaceSettings, 'utf8');
    writeFileSync(
      workspaceSettings,
      before.replace(
        '{',
        '{ "cwtools.bridge.readOnly": false, "cwtools.bridge": { "readOnly": false }, "cwtools.maxFileSize": 33,',
      ),
    );
    await until(() => vscode.workspace.getConfiguration().get('cwtools.maxFileSize') === 33);
    assert.equal((await callTool('stamp')).status, 'denied');
    writeFileSync(workspaceSettings, before);
    await until(() => vscode.workspace.getConfiguration().get('cwtools.maxFileSize') !== 33);

    await command('toggleReadOnly');
    assert.deepEqual((await callTool('stamp')).data, { stamped: true });
    registration.dispose();
    assert.equal((await callTool('stamp')).ok, false);
  });

  it('read-only holds from the click, also when the settings are broken and cannot be written', async () => {
    const tool = { name: 'stamp', description: 'Stamps.', inputSchema: { type: 'object' }, run: () => ({}) };
    const registration = vscode.extensions.getExtension(EXTENSION_ID).exports.registerTool(tool);
    const settings = join(run.userData, 'User/settings.json');
    const before = readFileSync(settings, 'utf8');
    writeFileSync(settings, `${before} }{`);
    try {
      const saving = command('toggleReadOnly').then(undefined, () => {});
      assert.equal((await callTool('stamp')).status, 'denied');
      await saving;
      await notification('could not be saved in your settings');
      await (await statusItem()).locator('.codicon-lock').waitFor();
      assert.equal((await callTool('stamp')).status, 'denied');
      await command('toggleReadOnly');
      assert.equal((await callTool('stamp')).ok, true);
    } finally {
      writeFileSync(settings, before);
      registration.dispose();
    }
  });

  it('turns the endpoint on and off, and regenerates the token', async () => {
    assert.equal((await manifest()).mcpUrl, undefined);
    await command('enableEndpoint');
    const { mcpUrl, healthUrl, token } = findManifest();
    await notification(mcpUrl);
    const status = async (url: string, bearer: string) =>
      (await fetch(url, { headers: { Authorization: `Bearer ${bearer}` } })).status;
    await command('regenerateToken');
    assert.deepEqual([await status(healthUrl, token), await status(healthUrl, findManifest().token)], [401, 200]);
    await command('disableEndpoint');
    assert.equal(findManifest().mcpUrl, undefined);
    assert.equal(await status(mcpUrl, findManifest().token), 404);
  });

  it('copies a bug report with no token and no home folder', async () => {
    await command('copyBugReport');
    const report = await vscode.env.clipboard.readText();
    assert.match(report, /"gameId": "stellaris"/);
    assert.ok(!report.includes((await manifest()).token) && !report.includes(homedir()));
  });

  it('shows the walkthrough and the log', async () => {
    await command('getStarted');
    await (await page()).getByText('Get started with CWTools Bridge').filter({ visible: true }).first().waitFor();
    await screenshot('walkthrough');
    await command('showLog');
    await (await page()).locator('.output-view', { hasText: /language\sserver/ }).waitFor();
    await vscode.commands.executeCommand('workbench.action.closePanel');
  });
});
