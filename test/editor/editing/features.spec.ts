import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { closeAll, open, page, ready, root, screenshot, setSetting, until } from '../harness/window';

const EVENTS = 'events/lighthouse_events.txt';
const EFFECTS = 'common/scripted_effects/lighthouse_effects.txt';
const { executeCommand } = vscode.commands;

/** Opens a file with the cursor after a piece of its text. */
async function goTo(path: string, text: string) {
  const editor = await open(path);
  await until(() => editor.document.languageId.startsWith('paradox'));
  const position = editor.document.positionAt(editor.document.getText().indexOf(text) + text.length);
  editor.selection = new vscode.Selection(position, position);
  await executeCommand('workbench.action.focusActiveEditorGroup');
  return editor;
}

const shown = async (selector: string, hasText?: string) => {
  const found = (await page()).locator(selector, { hasText }).filter({ visible: true }).first();
  await found.waitFor();
  return found;
};

/** Waits for a diagnostic, and picks a fix for it from the light bulb's menu. */
async function quickFix(document: vscode.TextDocument, title: string, picture?: string) {
  await until(() =>
    vscode.languages.getDiagnostics(document.uri).some(({ severity }) => severity !== vscode.DiagnosticSeverity.Hint),
  );
  // The editor drops a request for fixes when the page hears of the diagnostic in the meantime.
  const menu = (await page()).locator('.action-widget .monaco-list-row').first();
  await until(async () => {
    await executeCommand('editor.action.quickFix');
    return menu.waitFor({ timeout: 5000 }).then(
      () => true,
      () => false,
    );
  });
  const row = await shown('.action-widget .monaco-list-row', title);
  if (picture) await screenshot(picture);
  const { keyboard } = await page();
  while (!(await row.getAttribute('class')).includes('focused')) await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
}

describe('editing', () => {
  before(async () => {
    await open(EVENTS);
    await executeCommand('workbench.action.closeSidebar');
    await ready();
  });
  afterEach(closeAll);

  for (const [theme, kind] of [
    ['light', vscode.ColorThemeKind.Light],
    ['dark', vscode.ColorThemeKind.Dark],
  ] as const) {
    it(`completes a block, and explains a name, in a ${theme} theme`, async () => {
      await setSetting('workbench.colorTheme', theme === 'light' ? 'Default Light Modern' : 'Default Dark Modern');
      await until(() => vscode.window.activeColorTheme.kind === kind);
      const { keyboard } = await page();
      const { document } = await goTo(EVENTS, '{ id = lighthouse.');
      await shown('.view-line', 'Repair');
      await executeCommand('editor.action.showHover');
      await shown('.monaco-hover', 'The repairs are done.');
      await screenshot(`hover-${theme}`);
      await keyboard.press('Escape');

      await goTo(EVENTS, 'set_country_flag = lighthouse_found');
      await keyboard.type('\nadd_', { delay: 30 });
      await shown('.suggest-widget .monaco-list-row.focused', 'add_modifier');
      if (theme === 'light') await executeCommand('toggleSuggestionDetails');
      await shown('.suggest-details', 'Applies a static modifier');
      await screenshot(`completion-${theme}`);
      await keyboard.press('Tab');
      await until(() => /\t\tadd_modifier = \{\r?\n\t\t\tmodifier = \r?\n\t\t\}/.test(document.getText()));
    });
  }

  it('mends a misspelt effect', async () => {
    const editor = await goTo(EFFECTS, 'set_co');
    const { active } = editor.selection;
    await editor.edit((edit) => edit.delete(new vscode.Range(active, active.translate(0, 1))));
    await quickFix(editor.document, 'Change to set_country_flag', 'quick-fix');
    await until(() => editor.document.getText().includes('\tset_country_flag = lighthouse_lit'));
  });

  it('creates a localisation file, and mends another, each with one byte order mark', async () => {
    const folder = join(root, 'localisation/english');
    const saved = async (name: string) => {
      await vscode.workspace.saveAll();
      return readFileSync(join(folder, name), 'utf8').replaceAll('\r', '');
    };
    writeFileSync(join(root, 'common/static_modifiers/fog.txt'), 'fog = { }\n');
    await quickFix((await goTo('common/static_modifiers/fog.txt', 'f')).document, 'Create the english text fog');
    const created = await until(() => readdirSync(folder).find((name) => name.includes('fog')));
    await until(async () => (await saved(created)) === '\uFEFFl_english:\n fog:0 "REPLACE_ME"\n');

    writeFileSync(join(folder, 'bare_l_english.yml'), 'l_english:\n a:0 "b"\n');
    await quickFix((await goTo('localisation/english/bare_l_english.yml', '')).document, 'Add the byte order mark');
    await until(async () => (await saved('bare_l_english.yml')) === '\uFEFFl_english:\n a:0 "b"\n');
  });

  it('compares a definition with the one that it overrides', async () => {
    await goTo(EFFECTS, 'influence');
    await executeCommand('cwtoolsBridge.compareWithGame');
    const { input, label } = vscode.window.tabGroups.activeTabGroup.activeTab;
    assert.match(label, /^lighthouse_pay_out \(/);
    assert.match(
      (await vscode.workspace.openTextDocument((input as vscode.TabInputTextDiff).original)).getText(),
      /energy = 50/,
    );
    await shown('.monaco-diff-editor .view-line', 'influence');
    await screenshot('compare');
  });

  it('renames across closed files, and keeps their other bytes', async () => {
    const { keyboard } = await page();
    const { document } = await goTo(EFFECTS, 'flag = lighthouse_li');
    void executeCommand('editor.action.rename');
    await (await shown('.rename-box input')).fill('lamp_lit');
    await keyboard.press('Enter');
    await until(() => document.getText().match(/lamp_lit/g)?.length === 2);
    await vscode.workspace.saveAll();
    const old = () => readFileSync(join(root, 'common/scripted_effects/old.txt'), 'latin1');
    await until(() => old() === '# caf\xe9\nold = { set_country_flag = lamp_lit }\n');
  });

  it("ignores a code in the workspace's settings", async () => {
    const editor = await goTo(EFFECTS, 'set_co');
    await editor.edit((edit) => edit.insert(editor.selection.active, 'o'));
    await quickFix(editor.document, 'everywhere in this mod');
    await until(() => readFileSync(join(root, '.vscode/settings.json'), 'utf8').includes('cwtools.errors.ignore'));
    await until(() =>
      vscode.languages
        .getDiagnostics(editor.document.uri)
        .every(({ severity }) => severity === vscode.DiagnosticSeverity.Hint),
    );
  });
});
