import { type QuickPickItem, QuickPickItemKind, commands, l10n, window } from 'vscode';
import type { Session } from '../session';
import { bridgeSettings } from '../settings';
import { type Action, action, describe } from './describe';

type Item = QuickPickItem & { action?: Action };

export function readOnlyAction(): Action {
  const title = bridgeSettings().readOnly ? l10n.t('Let agents write') : l10n.t('Make agents read-only');
  return action(title, 'toggleReadOnly');
}

/** What a click on the status item shows: remedies first, then the usual actions, then the facts. */
export async function showMenu(session: Session): Promise<void> {
  const { headline, problems, facts } = describe(session);
  const separator = (label: string): Item => ({ label, kind: QuickPickItemKind.Separator });
  const actions = [
    action(l10n.t('Connect an agent'), 'connectAgent'),
    readOnlyAction(),
    action(l10n.t('Reload rules'), 'reloadRules'),
    action(l10n.t('Restart the server'), 'restart'),
    action(l10n.t('Show the log'), 'showLog'),
    action(l10n.t('Copy a bug report'), 'copyBugReport'),
  ];
  const chosen = await window.showQuickPick<Item>(
    [
      ...problems.map(({ message, remedy }) => ({
        label: `$(lightbulb) ${remedy.title}`,
        detail: message,
        action: remedy,
      })),
      separator(l10n.t('Actions')),
      ...actions.map((each) => ({ label: each.title, action: each })),
      separator(l10n.t('Status')),
      ...facts.map((fact) => ({ label: '$(info)', description: fact })),
    ],
    { title: `CWTools Bridge: ${headline}` },
  );
  if (chosen?.action) await commands.executeCommand(chosen.action.command, ...(chosen.action.args ?? []));
}
