import { setTimeout } from 'node:timers/promises';
import { type Disposable, commands, window } from 'vscode';
import { isServed } from '../projects';
import type { Session } from '../session';

const ATTEMPTS = 10;

/** Ticks each step of the walkthrough when what it asks for is there. */
export function trackWalkthrough(session: Session): Disposable {
  const ticked = new Set<string>();
  const tick = (step: string, contextKey: string): void => {
    if (ticked.has(step)) return;
    ticked.add(step);
    void commands.executeCommand('setContext', `cwtoolsBridge.${contextKey}`, true);
    // The editor misses a key that was set before it loaded the walkthrough. In that case this command throws, but only
    // after it has recorded the step.
    commands
      .executeCommand('welcome.markStepComplete', `${session.context.extension.id}#start#${step}`)
      .then(undefined, () => {});
  };
  return session.onDidChange(() => {
    const project = session.current;
    const status = session.status(project);
    if (project && isServed(project)) tick('mod', 'hasProject');
    if (status?.rules) tick('rules', 'hasRules');
    if (status?.layers.some(({ origin }) => origin === 'vanilla')) tick('game', 'hasGame');
  });
}

/** The editor learns of walkthroughs only when one is first asked for, and shows its own until it has. */
export async function getStarted({ context }: Session): Promise<void> {
  const { id, packageJSON } = context.extension;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    await commands.executeCommand('workbench.action.openWalkthrough', `${id}#start`);
    await setTimeout(300);
    if (window.tabGroups.activeTabGroup.activeTab?.label.includes(packageJSON.displayName)) return;
  }
}
