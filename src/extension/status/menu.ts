import { type QuickPickItem, QuickPickItemKind, l10n, window } from 'vscode';
import type { Session } from '../session';
import { bridgeSettings } from '../settings';
import { describe } from './describe';
import { type Action, type Problem, action, remediesOf, runAction, textOf } from './problem';

type Item = QuickPickItem & { action?: Action };

/** As much text as fits a row of the menu, which cuts off the rest. It ends at a space where it can. */
const ROW = /\S.{0,84}(?=\s|$)|\S{85}/g;

/** It names the state that it asks for, so that a second click on the same link does not undo the first. */
export function readOnlyAction(): Action {
  const { readOnly } = bridgeSettings();
  const title = readOnly ? l10n.t('Let agents write') : l10n.t('Make agents read-only');
  return { ...action(title, 'toggleReadOnly'), args: [!readOnly] };
}

const separator = (label: string): Item => ({ label, kind: QuickPickItemKind.Separator });
const rowsOf = (text: string): Item[] => (text.match(ROW) ?? []).map((row) => ({ label: '', description: row }));

function problemItems(problem: Problem): Item[] {
  return [
    separator(''),
    ...remediesOf(problem).map((remedy) => ({ label: `$(lightbulb) ${remedy.title}`, action: remedy })),
    ...rowsOf(textOf(problem)),
  ];
}

/** What a click on the status item shows: remedies with their reasons first, then the usual actions, then the facts. */
export async function showMenu(session: Session): Promise<void> {
  const { headline, problems, facts } = describe(session);
  const offered = problems.flatMap(remediesOf).map(({ command }) => command);
  const actions = [
    action(l10n.t('Connect an agent'), 'connectAgent'),
    readOnlyAction(),
    action(l10n.t('Reload rules'), 'reloadRules'),
    action(l10n.t('Restart the server'), 'restart'),
    action(l10n.t('Get started'), 'getStarted'),
    action(l10n.t('Show the log'), 'showLog'),
    action(l10n.t('Copy a bug report'), 'copyBugReport'),
  ].filter(({ command }) => !offered.includes(command));
  const chosen = await window.showQuickPick<Item>(
    [
      ...problems.flatMap(problemItems),
      separator(l10n.t('Actions')),
      ...actions.map((each) => ({ label: each.title, action: each })),
      separator(l10n.t('Status')),
      ...facts.flatMap(rowsOf),
    ],
    { title: `CWTools Bridge: ${headline}` },
  );
  await runAction(chosen?.action);
}
