import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { callTool } from '../harness/agent';
import { closeAll, open, page, ready, root, run, screenshot, setSetting, until } from '../harness/window';
import { FOCUSES, HOSTILE, LARGE, STORY } from './mod';
import { graphView } from './view';

async function graphOf(path: string) {
  await open(path);
  await (await page()).locator('.editor-actions .codicon-type-hierarchy').click();
  const view = await graphView();
  await view.says('summary', 'Definitions');
  return view;
}

/** The file and the line after the cursor, in the editor beside the graph. */
function shown() {
  const [{ document, selection }] = vscode.window.visibleTextEditors;
  return `${vscode.workspace.asRelativePath(document.uri)} ${document.lineAt(selection.active.line + 1).text.trim()}`;
}

describe('the graph view', () => {
  before(async () => {
    await ready();
    await vscode.commands.executeCommand('workbench.action.closeSidebar');
  });
  afterEach(closeAll);

  it('draws a chain in either theme, and jumps on a click', async () => {
    const view = await graphOf(STORY);
    await view.says('summary', 'Definitions: 11. Links: 11.');
    await view.says('selection', 'A Wreck on the Reef');
    await view.box('lighthouse.1').click();
    await until(() => shown() === 'events/lighthouse_events.txt id = lighthouse.1');
    await view.box('wreck.2').click();
    await until(() => shown() === `${STORY} id = wreck.2`);
    await screenshot('graph-dark');

    const ink = () => view.frame.evaluate(`getComputedStyle(document.querySelector('text')).fill`);
    const dark = await ink();
    await setSetting('workbench.colorTheme', 'Default Light Modern');
    await until(async () => (await ink()) !== dark);
    await screenshot('graph-light');
  });

  it('goes to the line behind an arrow, and centres on a double click', async () => {
    const view = await graphOf(STORY);
    const { x, y, width, height } = await view.frame.locator('[data-link]').first().boundingBox();
    await (await page()).mouse.click(x + width / 2, y + height / 2);
    const [editor] = vscode.window.visibleTextEditors;
    await until(() => editor.document.lineAt(editor.selection.active.line).text.includes('id = wreck.2'));
    await view.box('wreck.8').dblclick();
    await view.says('summary', 'Definitions: 3.');
    await view.frame.getByText('Whole file').click();
    await view.says('summary', 'Definitions: 11.');
  });

  it('opens a large graph whole, and zooms in on what is found', async () => {
    const view = await graphOf(LARGE);
    await view.says('summary', 'Definitions: 312.');
    const stage = await view.frame.locator('#stage').boundingBox();
    const all = await view.frame.locator('#view').boundingBox();
    assert.ok(all.width <= stage.width && all.height <= stage.height);
    await screenshot('graph-large');
    await view.frame.locator('#find').fill('voyage.31');
    await view.says('matches', '1 / 3');
    assert.ok((await view.scale()) >= 0.7);
    await view.frame.locator('#map').waitFor();
    await screenshot('graph-large-found');
  });

  it('works from the keyboard alone', async () => {
    (await open(STORY)).selection = new vscode.Selection(1, 0, 1, 0);
    await vscode.commands.executeCommand('cwtoolsBridge.showGraph');
    const view = await graphView();
    const { keyboard } = await page();
    await view.says('selection', 'wreck.1');
    await view.frame.locator('#stage:focus').waitFor();
    await keyboard.press('/');
    await keyboard.type('survivor');
    await view.says('selection', 'wreck.5');
    await keyboard.press('Escape');
    await keyboard.press('ArrowDown');
    await view.says('selection', 'Safe Harbour');
    await keyboard.press('c');
    await view.says('summary', 'Definitions: 3.');
    await keyboard.press('Enter');
    await until(() => vscode.window.activeTextEditor && shown() === `${STORY} id = wreck.8`);
  });

  it('follows the depth, unsaved edits and a restart of the server', async () => {
    const view = await graphOf(STORY);
    await view.frame.locator('#choice').selectOption('3');
    await view.says('summary', 'Definitions: 13.');
    const [editor] = vscode.window.visibleTextEditors;
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'country_event = { id = wreck.99 }\n'));
    await view.box('wreck.99').locator('title', { hasText: 'wreck_events.txt:1' }).waitFor({ state: 'attached' });
    await vscode.commands.executeCommand('cwtoolsBridge.restart');
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'country_event = { id = wreck.100 }\n'));
    await view.says('summary', 'Definitions: 14.');
  });

  it('zooms by the wheel as the setting says, and saves an image', async () => {
    const view = await graphOf(STORY);
    const zoomOfOneTurn = async () => {
      await view.frame.locator('#fit').click();
      const before = await view.scale();
      await view.frame.locator('#stage').dispatchEvent('wheel', { deltaY: -100 });
      return Math.log((await view.scale()) / before);
    };
    const usual = await zoomOfOneTurn();
    assert.ok(usual > 0);
    await setSetting('cwtools.graph.zoomSensitivity', 0.5);
    await until(async () => Math.abs((await zoomOfOneTurn()) - usual / 2) < 1e-6);

    await view.frame.locator('#export').click();
    const image = join(run.output, 'graph-export.png');
    rmSync(image, { force: true });
    const input = (await page()).locator('.quick-input-box input');
    const brief = { timeout: 2000 };
    await until(async () => (await input.inputValue()).endsWith('wreck_events.png'));
    await until(async () => {
      // The dialog drops an Enter that comes while it is still listing the folder.
      if (await input.isVisible()) await input.fill(image, brief).then(() => input.press('Enter', brief));
      return readFileSync(image).toString('latin1', 1, 4) === 'PNG';
    });
  });

  it("keeps a mod's text as text, and runs no script but its own", async () => {
    const view = await graphOf('events/hostile_events.txt');
    await view.says('selection', HOSTILE);
    assert.equal(await view.frame.locator('img').count(), 0);
    const inlineScriptRan = await view.frame.evaluate(`
      document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
      window.ran === true`);
    assert.equal(inlineScriptRan, false);
  });

  it('opens for an agent, and is listed in the context', async () => {
    const refused = await callTool('open_in_visual_editor', { file: STORY, editor: 'tech_tree', line: 1 });
    assert.match(refused.error.message, /Line 1 is in no definition/);
    const opened = await callTool('open_in_visual_editor', { file: join(root, FOCUSES), line: 6 });
    assert.deepEqual(opened.data, { success: true, editor: 'tech_tree', file: FOCUSES });
    const view = await graphView();
    await view.says('selection', 'trade');
    await view.says('summary', 'Definitions: 3. Links: 3.');
    const panels = async () => (await callTool('get_ide_context')).data.visualPanels;
    assert.deepEqual(await panels(), [{ editor: 'tech_tree', open: true, file: FOCUSES }]);
    await closeAll();
    await until(async () => (await panels()).length === 0);
  });
});
