import { setTimeout } from 'node:timers/promises';
import { commands, window } from 'vscode';
import type { Session } from '../session';

const ATTEMPTS = 10;

/** The editor learns of walkthroughs only when one is first asked for, and shows its own until it has. */
export async function getStarted({ context }: Session): Promise<void> {
  const { id, packageJSON } = context.extension;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    await commands.executeCommand('workbench.action.openWalkthrough', `${id}#start`);
    await setTimeout(300);
    if (window.tabGroups.activeTabGroup.activeTab?.label.includes(packageJSON.displayName)) return;
  }
}
