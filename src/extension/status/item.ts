import { Disposable, MarkdownString, StatusBarAlignment, type StatusBarItem, ThemeColor, l10n, window } from 'vscode';
import { LANGUAGES } from '../languages';
import type { Session } from '../session';
import { bridgeSettings } from '../settings';
import { type Description, describe } from './describe';
import { readOnlyAction } from './menu';
import { type Action, type Problem, remediesOf, textOf } from './problem';

/** One item says what is going on. While something is missing, those beside it remedy that in one click. */
export function showStatus(session: Session): Disposable {
  const status = window.createStatusBarItem('status', StatusBarAlignment.Left, 3);
  status.name = 'CWTools Bridge';
  status.command = 'cwtoolsBridge.showStatus';
  const remedy = window.createStatusBarItem('remedy', StatusBarAlignment.Left, 2);
  const alternative = window.createStatusBarItem('alternative', StatusBarAlignment.Left, 1);
  remedy.name = alternative.name = l10n.t('CWTools Bridge: next step');
  const items = [status, remedy, alternative];

  const render = (): void => {
    // Outside a project, only someone who looks at one of our files wonders why nothing happens.
    const language = window.activeTextEditor?.document.languageId;
    if (!session.current && !LANGUAGES.some(({ id }) => id === language)) return items.forEach((item) => item.hide());
    const description = describe(session);
    status.text = `$(${description.icon}) CWTools: ${description.headline}${bridgeSettings().readOnly ? ' $(lock)' : ''}`;
    status.tooltip = tooltipOf(description);
    status.show();
    const problem = description.problems.at(0);
    offer(remedy, problem, problem?.remedy);
    offer(alternative, problem, problem?.alternative);
  };
  return Disposable.from(...items, session.onDidChange(render));
}

function offer(item: StatusBarItem, problem?: Problem, action?: Action): void {
  if (!problem || !action) return item.hide();
  item.text = `$(lightbulb) ${action.title}`;
  item.tooltip = textOf(problem);
  item.command = { ...action, arguments: action.args };
  item.backgroundColor = problem.severe ? new ThemeColor('statusBarItem.warningBackground') : undefined;
  item.show();
}

/** `appendText` would make every space a no-break one, so that lines could only break inside words. */
const escaped = (text: string): string => text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');

const link = ({ title, command, args = [] }: Action): string =>
  `[${title}](command:${command}?${encodeURIComponent(JSON.stringify(args))})`;

function tooltipOf({ facts, problems }: Description): MarkdownString {
  const toggle = readOnlyAction();
  const paragraphs = [
    ...problems.map((problem) => `${escaped(textOf(problem))} ${remediesOf(problem).map(link).join(' · ')}`),
    ...facts.map(escaped),
    link(toggle),
  ];
  const tooltip = new MarkdownString(paragraphs.join('\n\n'));
  tooltip.isTrusted = { enabledCommands: [toggle, ...problems.flatMap(remediesOf)].map(({ command }) => command) };
  return tooltip;
}
