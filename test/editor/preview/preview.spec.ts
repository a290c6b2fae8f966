import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { FOCUSES } from '../../drawings/support';
import { callTool } from '../harness/agent';
import { closeAll, open, page, ready, root, screenshot, setSetting, until } from '../harness/window';

async function frameWith(selector: string) {
  const window = await page();
  return until(async () => {
    for (const each of window.frames())
      if (
        await each
          .locator(selector)
          .isVisible()
          .catch(() => false)
      )
        return each;
  });
}

async function previewOf(path: string) {
  const { document } = await open(path);
  await (await page()).locator('.editor-actions .codicon-open-preview').click();
  const frame = await frameWith('#stage');
  const says = (id: string, text: string) => frame.locator(`#${id}`, { hasText: text }).waitFor();
  await says('summary', 'Items');
  await frame.locator('#fit').click();
  return { document, frame, says, outline: (id: string) => frame.locator(`g[id="${id}"] > .outline`) };
}

const editor = () => vscode.window.visibleTextEditors[0];

describe('the preview', () => {
  before(async () => {
    await ready();
    await vscode.commands.executeCommand('workbench.action.closeSidebar');
  });
  afterEach(closeAll);

  it('changes only the numbers of a dragged focus, and one undo restores the bytes', async () => {
    const bytes = readFileSync(join(root, FOCUSES));
    const { document, outline } = await previewOf(FOCUSES);
    const { mouse } = await page();
    const { x, y, width, height } = await outline('tower').boundingBox();
    await mouse.move(x + width / 2, y + height / 2);
    await mouse.down();
    await mouse.move(x + width / 2 + (96 * width) / 160, y + height / 2 - (130 * width) / 160, { steps: 3 });
    await mouse.up();
    await until(() => document.isDirty);
    assert.equal(document.getText(), bytes.toString().replace('x = -1 y = @row', 'x = 0 y = 0'));
    await until(async () => (await outline('tower').getAttribute('y')) === '0');
    await vscode.commands.executeCommand('undo');
    await until(async () => (await outline('tower').getAttribute('y')) === '130');
    await document.save();
    assert.deepEqual(readFileSync(join(root, FOCUSES)), bytes);
  });

  it('follows clicks, the cursor, unsaved edits, switches and the theme', async () => {
    const { document, frame, says, outline } = await previewOf(FOCUSES);
    await outline('light').click();
    await until(() => document.lineAt(editor().selection.active.line).text.includes('id = light'));
    editor().selection = new vscode.Selection(3, 12, 3, 12);
    await says('selection', 'Survey the Coast');
    await editor().edit((edit) => edit.insert(new vscode.Position(3, 0), 'focus = { id = typed x = 7 cost = much } '));
    await frame.locator('g#typed.error').waitFor();
    await frame.locator('summary').click();
    await frame.getByLabel('has_war = yes').check();
    await says('summary', 'Items: 6.');
    await frame.locator('#fit').click();
    await screenshot('preview-dark');
    await setSetting('workbench.colorTheme', 'Default Light Modern');
    await frame.locator('#view rect[fill="#f7f5f0"]').waitFor();
    await screenshot('preview-light');
  });

  it('finds, selects and moves from the keyboard', async () => {
    const { document, frame, says } = await previewOf(FOCUSES);
    const { keyboard } = await page();
    await frame.locator('#find').fill('coast');
    await says('matches', '1 / 1');
    await keyboard.press('Escape');
    await keyboard.press('ArrowDown');
    await says('selection', 'light');
    await keyboard.press('Shift+ArrowRight');
    await until(() => document.getText().includes('id = light x = 5'));
  });

  it('shows a window, and goes to the innermost element', async () => {
    const { document, outline } = await previewOf('interface/coast.gui');
    await outline('lamp#2').click();
    await until(() => document.lineAt(editor().selection.active.line).text.includes('centerPosition'));
    await screenshot('preview-window');
  });

  it('captures the active window for an agent, and tells a change', async () => {
    await open('interface/coast.gui');
    const capture = async (args: object) => (await callTool('capture_gui_preview', args)).data;
    const { artifactId: baselineArtifactId } = await capture({});
    assert.equal((await capture({ baselineArtifactId })).changed, false);
    assert.equal((await capture({ baselineArtifactId, switches: { page: false } })).changed, true);
  });

  it('shows a texture that is opened', async () => {
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(join(root, 'gfx/lamp.dds')));
    const frame = await frameWith('p:text("80 × 40")');
    assert.equal(await frame.locator('img').evaluate((image: any) => image.naturalWidth), 80);
  });

  it("shows a sprite's picture beside its completion", async () => {
    const { document } = await open(FOCUSES);
    const position = document.positionAt(document.getText().indexOf('GFX_lamp') + 5);
    const complete = ['vscode.executeCompletionItemProvider', document.uri, position, undefined, 5] as const;
    const { items } = await vscode.commands.executeCommand<any>(...complete);
    assert.match(items.find(({ label }) => label === 'GFX_lamp').documentation.value, /^!\[\]\(data:image\/png/);
  });
});
