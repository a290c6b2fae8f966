import { Disposable, MarkdownString, StatusBarAlignment, ThemeColor, commands, l10n, window } from 'vscode';
import { LANGUAGES } from '../documents/languages';
import { isServed } from '../projects';
import type { Session } from '../session';
import { bridgeSettings } from '../settings';
import { type Action, type Description, describe } from './describe';
import { readOnlyAction } from './menu';

/** One item says what is going on; a second, while something is missing, remedies it in one click. */
export function showStatus(session: Session): Disposable {
  const status = window.createStatusBarItem('status', StatusBarAlignment.Left, 2);
  status.name = 'CWTools Bridge';
  status.command = 'cwtoolsBridge.showStatus';
  const remedy = window.createStatusBarItem('remedy', StatusBarAlignment.Left, 1);
  remedy.name = l10n.t('CWTools Bridge: next step');
  const setContext = contextSetter();

  const render = (): void => {
    const project = session.current;
    setContext('hasProject', !!project && isServed(project));
    setContext('hasGame', !!session.status(project)?.layers.some(({ origin }) => origin === 'vanilla'));
    // Outside a project, only someone who looks at one of our files wonders why nothing happens.
    const language = window.activeTextEditor?.document.languageId;
    if (!project && !LANGUAGES.some(({ id }) => id === language)) {
      status.hide();
      remedy.hide();
      return;
    }
    const description = describe(session);
    const [problem] = description.problems;
    status.text = `$(${description.icon}) CWTools: ${description.headline}${bridgeSettings().readOnly ? ' $(lock)' : ''}`;
    status.tooltip = tooltipOf(description);
    status.show();
    if (!problem) return remedy.hide();
    remedy.text = `$(lightbulb) ${problem.remedy.title}`;
    remedy.tooltip = problem.message;
    remedy.command = { ...problem.remedy, arguments: problem.remedy.args };
    remedy.backgroundColor = problem.severe ? new ThemeColor('statusBarItem.warningBackground') : undefined;
    remedy.show();
  };
  return Disposable.from(status, remedy, session.onDidChange(render));
}

function tooltipOf({ facts, problems }: Description): MarkdownString {
  const tooltip = new MarkdownString();
  const link = ({ title, command, args = [] }: Action): void => {
    tooltip.appendMarkdown(`[${title}](command:${command}?${encodeURIComponent(JSON.stringify(args))})\n\n`);
  };
  for (const { message, remedy } of problems) {
    tooltip.appendText(`${message} `);
    link(remedy);
  }
  for (const fact of facts) tooltip.appendText(fact).appendMarkdown('\n\n');
  const toggle = readOnlyAction();
  link(toggle);
  tooltip.isTrusted = { enabledCommands: [toggle.command, ...problems.map(({ remedy }) => remedy.command)] };
  return tooltip;
}

function contextSetter(): (key: string, value: boolean) => void {
  const known = new Map<string, boolean>();
  return (key, value) => {
    if (known.get(key) !== value) void commands.executeCommand('setContext', `cwtoolsBridge.${key}`, value);
    known.set(key, value);
  };
}
