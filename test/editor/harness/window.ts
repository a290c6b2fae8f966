/** The window as a user sees it. Specs run in the extension host, and reach its page through Playwright. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium, type Page } from 'playwright-core';
import * as vscode from 'vscode';

export const run = JSON.parse(process.env.CWTOOLS_TEST_RUN);
export const isCodeServer = vscode.env.uiKind === vscode.UIKind.Web;
/** The first opened folder. */
export const root = vscode.workspace.workspaceFolders[0].uri.fsPath;

/** Tries until `probe` neither throws nor gives something false, and returns what it gave. */
export async function until<T>(probe: () => T | PromiseLike<T>, limitMs = run.patienceMs): Promise<T> {
  for (const deadline = Date.now() + limitMs; ; await setTimeout(50)) {
    try {
      const value = await probe();
      if (value) return value;
      throw new Error(`Never became true: ${probe}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

let connected: Promise<Page>;

export function page(): Promise<Page> {
  return (connected ??= (async () => {
    const [port] = readFileSync(join(process.env.CWTOOLS_TEST_BROWSER_DATA, 'DevToolsActivePort'), 'utf8').split('\n');
    const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${port}`)).contexts();
    context.setDefaultTimeout(run.patienceMs);
    return context.pages()[0];
  })());
}

/** Saves `build/editor/<editor>/<name>.png`. */
export async function screenshot(name: string, of?: Page) {
  await (of ?? (await page())).screenshot({ path: join(run.output, `${name}.png`), animations: 'disabled' });
}

/** Another window, with an extension host of its own. Only in code-server. */
export async function openWindow(folder: string) {
  const first = await page();
  const other = await first.context().newPage();
  await other.setViewportSize({ width: 1280, height: 760 });
  await other.goto(`${new URL(first.url()).origin}/?folder=${encodeURIComponent(folder)}`);
  return other;
}

/** Leaving the page is what ends its extension host. */
export async function closeWindow(other: Page) {
  await other.goto('about:blank');
  await other.close();
}

/** `path` is relative to the first folder. */
export function open(path: string) {
  return vscode.window.showTextDocument(vscode.Uri.file(join(root, path)));
}

/** Closes every tab, and drops unsaved changes. */
export async function closeAll() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  await vscode.commands.executeCommand('notifications.clearAll');
}

export async function setSetting(key: string, value: unknown) {
  await vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Global);
}

export async function statusItem(id: 'status' | 'remedy' | 'alternative' = 'status', of?: Page) {
  return (of ?? (await page())).locator(`.statusbar-item[id$="cwtools-bridge.${id}"]`);
}

/** Waits for the status item to say that the project is loaded. */
export async function ready(of?: Page) {
  const item = await statusItem('status', of);
  await item.locator('.codicon-check, .codicon-warning').waitFor();
}

/** Clicks the entry of the open quick pick that has this label. */
export async function pick(label: string, of?: Page) {
  const labels = (of ?? (await page())).locator('.quick-input-list-row:first-child .label-name:visible');
  await labels.filter({ hasText: label }).first().click();
}

/** Clicks its way through the folder dialog with this title, and accepts the folder. Only in code-server. */
export async function chooseFolder(title: string, names: string[], picture?: string) {
  const dialog = (await page()).locator('.quick-input-widget', { hasText: title });
  const path = dialog.locator('input.input');
  await dialog.locator('.monaco-list-row').first().waitFor();
  for (const name of names) {
    const before = await path.inputValue();
    await dialog.locator('.label-name').getByText(name, { exact: true }).click();
    await until(async () => (await path.inputValue()) !== before && (await path.inputValue()).endsWith('/'));
    await dialog.locator('.monaco-progress-container.active').waitFor({ state: 'hidden' });
  }
  if (picture) await screenshot(picture);
  await dialog.getByRole('button', { name: 'OK' }).click();
}

/** Looks in the notification centre, because the editor drops toasts that come in quick succession. */
export async function notification(text: string | RegExp) {
  await vscode.commands.executeCommand('notifications.showList');
  const item = (await page()).locator('.notifications-center .notification-list-item', { hasText: text }).first();
  await item.waitFor();
  return item;
}
