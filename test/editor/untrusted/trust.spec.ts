import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { callTool, manifests } from '../harness/agent';
import {
  closeWindow,
  isCodeServer,
  openWindow,
  pick,
  ready,
  run,
  screenshot,
  statusItem,
  until,
} from '../harness/window';

const mod = join(run.scratch, 'downloaded');
const ran = join(run.scratch, 'ran');

(isCodeServer ? describe : describe.skip)('an untrusted workspace', () => {
  let window;
  before(async () => {
    writeFileSync(join(mod, 'events/broken.txt'), 'country_event = {\n');
    const command = [process.execPath, '-e', `fs.writeFileSync(${JSON.stringify(ran)}, '')`];
    const rules = { 'cwtools.rules_folder': '../rules', cwtools: { game: 'stellaris', rules_folder: '../rules' } };
    const server = { 'cwtools.server.command': command, 'cwtools.server': { command } };
    writeFileSync(join(mod, '.vscode/settings.json'), JSON.stringify({ ...rules, ...server }));
    window = await openWindow(mod);
    await ready(window);
  });
  after(() => closeWindow(window));

  it("gets language features, but no bridge and not the workspace's rules", async () => {
    await until(async () =>
      /Errors: [1-9]/.test(await window.locator('[id="status.problems"]').getAttribute('aria-label')),
    );
    assert.deepEqual(manifests(), []);
    await (await statusItem('status', window)).click();
    await window.getByText('Agents cannot connect until this workspace is trusted.').waitFor();
    assert.doesNotMatch(await window.locator('.quick-input-list').innerText(), /Rules: /);
    await screenshot('untrusted', window);
  });

  it('gets both when trust is granted', async () => {
    await pick('Manage workspace trust', window);
    await window
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await until(async () =>
      JSON.stringify(await callTool('get_lsp_status', {}, mod)).includes(join(run.scratch, 'rules')),
    );
  });

  it('never chooses the server program, however it spells the setting', () => assert.ok(!existsSync(ran)));
});
