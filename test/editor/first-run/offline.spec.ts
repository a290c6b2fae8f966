import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { graphView } from '../graph/view';
import {
  chooseFolder,
  closeAll,
  isCodeServer,
  open,
  page,
  pick,
  ready,
  root,
  screenshot,
  statusItem,
  until,
} from '../harness/window';

const RULES_DIALOG = 'Which folder holds the rules';
const FLAG = /--[a-z]/;

async function toast(hasText: string) {
  const item = (await page()).locator('.notification-toast', { hasText });
  await item.waitFor();
  return item;
}

async function tickedSteps() {
  const steps = (await page()).locator('.getting-started-step:has(.codicon.complete)');
  return String(await steps.evaluateAll((all) => all.map((step) => step.dataset.stepId.split('#').pop())));
}

// The steps follow one another, and each is done with the mouse.
describe('a first start offline, with no settings', () => {
  before(async function () {
    if (!isCodeServer) this.skip();
    await ready();
  });

  beforeEach(function () {
    if (this.currentTest.parent.tests.some(({ state }) => state === 'failed')) this.skip();
  });

  it('says why the mod is not checked, and what to do', async () => {
    const message = await toast('There are no rules for Stellaris');
    await message.getByRole('button', { name: 'Choose a rules folder' }).waitFor();
    assert.match(await message.innerText(), /could not be downloaded: CWTOOLS_OFFLINE/);
    await screenshot('first-run-1-opened');
    await message.getByRole('button', { name: 'Try the download again' }).click();
  });

  it('shows the result of another try', async () => {
    const message = await toast('That did not work');
    await screenshot('first-run-2-tried-again');
    await message.hover();
    await message.locator('.codicon-notifications-clear').click();
  });

  it('wraps the hover between words', async () => {
    await (await statusItem()).hover();
    const hover = (await page()).locator('.monaco-hover', { hasText: 'no rules' }).last();
    await hover.waitFor();
    await screenshot('first-run-3-hover');
    const text = await hover.textContent();
    assert.match(text, /so only syntax is checked\./);
    assert.doesNotMatch(text, FLAG);
  });

  it('gives each remedy once in the menu, and its whole reason', async () => {
    await (await statusItem()).click();
    const menu = (await page()).locator('.quick-input-list');
    await menu.getByText('Choose a rules folder').waitFor();
    await screenshot('first-run-4-menu');
    const text = (await menu.innerText()).replace(/\s+/g, ' ');
    assert.match(text, /Try the download again .* CWTOOLS_OFFLINE is set/);
    assert.doesNotMatch(text, /Reload rules|--[a-z]/);
    const cut = menu.locator('.monaco-icon-label-container');
    assert.deepEqual(
      await cut.evaluateAll((all) =>
        all.filter((row) => row.scrollWidth > row.clientWidth).map((row) => row.textContent),
      ),
      [],
    );
    await pick('Get started');
  });

  it('has ticked the first step of the walkthrough', async () => {
    await until(async () => (await tickedSteps()) === 'mod');
    await (await page()).locator('.getting-started-step.expanded', { hasText: 'Get the rules' }).waitFor();
    await screenshot('first-run-5-walkthrough');
  });

  it('refuses the home folder, where the dialog opens, and a folder without rules', async () => {
    await (await statusItem('remedy')).getByText('Choose a rules folder').click();
    await chooseFolder(RULES_DIALOG, []);
    await (await toast('home is not a set of rules')).getByRole('button', { name: 'Choose a rules folder' }).click();
    await chooseFolder(RULES_DIALOG, ['Games']);
    const message = await toast('Games is not a set of rules');
    await screenshot('first-run-6-wrong-folder');
    await message.getByRole('button', { name: 'Choose a rules folder' }).click();
  });

  it('checks the mod with the chosen rules', async () => {
    await chooseFolder(RULES_DIALOG, ['Downloads', 'stellaris-rules'], 'first-run-7-rules-folder');
    await until(() =>
      vscode.languages
        .getDiagnostics()
        .some(([, all]) => all.some(({ message }) => message.includes('set_contry_flag'))),
    );
    await until(async () => (await tickedSteps()) === 'mod,rules');
    await (await statusItem('remedy')).getByText('Find the game folder').waitFor();
    await screenshot('first-run-8-has-rules');
  });

  it('finds the game, and has nothing left to ask for', async () => {
    const remedy = await statusItem('remedy');
    await remedy.click();
    await chooseFolder(
      'Where is Stellaris installed?',
      ['..', 'home', 'Games', 'Stellaris'],
      'first-run-9-game-folder',
    );
    await until(async () => (await tickedSteps()) === 'mod,rules,game');
    await remedy.waitFor({ state: 'hidden' });
    await (await statusItem()).locator('.codicon-check').waitFor();
    const window = await page();
    await window.locator('.statusbar-item[id="status.problems"]').click();
    // A click on a panel that has only just opened does not always open the file.
    await until(async () => {
      await window.locator('.markers-panel').getByText('set_contry_flag').first().click();
      const squiggle = window.locator('.squiggly-error').first();
      return squiggle.waitFor({ timeout: 5000 }).then(
        () => true,
        () => false,
      );
    });
    await screenshot('first-run-10-checked');
    assert.ok(!existsSync(join(root, '.vscode')), 'no path of this computer is left in the mod');
  });

  it('without rules again, the graph says that they are missing', async () => {
    await closeAll();
    await vscode.workspace.getConfiguration().update('cwtools.rules_folder', undefined, true);
    await (await statusItem('remedy')).getByText('Choose a rules folder').waitFor();
    await open('events/lighthouse_events.txt');
    await vscode.commands.executeCommand('cwtoolsBridge.showGraph');
    await (await graphView()).frame.getByText("needs the game's rules").waitFor();
  });
});
