import { homedir } from 'node:os';
import { type Disposable, ProgressLocation, Uri, l10n, window, workspace } from 'vscode';
import { request } from '../../bridge/backend';
import { detectProject, isWithin } from '../../engine/setup-api';
import type { QueryResult } from '../../lsp/contract';
import type { Session } from '../session';
import { changeSetting, setting } from '../settings';
import { rulesFact } from '../status/describe';
import { noticeProblem, rulesProblem } from '../status/notices';
import { action, showProblem, showWarning } from '../status/problem';
import { needOwnServer } from './needs';

export async function chooseRules(session: Session): Promise<void> {
  const project = needOwnServer(session);
  if (!project) return;
  const chosen = await window.showOpenDialog({
    title: l10n.t('Which folder holds the rules (.cwt files)?'),
    defaultUri: Uri.file(homedir()),
    canSelectFiles: false,
    canSelectFolders: true,
  });
  if (!chosen) return;
  const folder = chosen[0].fsPath;
  // The dialog opens in the home folder, which must not count as a rule set for having one somewhere inside.
  if (isWithin(folder, homedir()) || detectProject(folder, {}).kind !== 'cwt-only') {
    return showWarning(l10n.t('{0} is not a set of rules. Choose the folder with the .cwt files, unpacked.', folder), [
      action(l10n.t('Choose a rules folder'), 'chooseRules'),
    ]);
  }
  await changeSetting('rules_folder', folder);
  if (['latest', 'stable'].includes(setting('rules_version'))) await changeSetting('rules_version', 'manual');
  // Only the server can tell that they are another game's.
  const status = await request(session.server, 'cwtools/status', { folder: project.folder });
  const refusal = status.notices.find(({ id }) => id === 'otherRules');
  if (refusal) showProblem(noticeProblem(refusal, status));
}

/** Always ends with a message: the rules that are in use now, or what went wrong. */
export async function reloadRules(session: Session): Promise<void> {
  const project = needOwnServer(session);
  if (!project) return;
  await window.withProgress({ location: ProgressLocation.Notification, title: l10n.t('Getting the rules…') }, () =>
    request(session.server, 'cwtools/reload', { what: 'rules' }),
  );
  const status = await request(session.server, 'cwtools/status', { folder: project.folder });
  const problem = rulesProblem(status);
  if (problem) showProblem({ ...problem, message: `${l10n.t('That did not work.')} ${problem.message}` });
  else if (status.rules)
    void window.showInformationMessage(`${l10n.t('The rules are reloaded.')} ${rulesFact(status.rules)}`);
  else
    showWarning(l10n.t('The rules depend on the game, which is unknown.'), [
      action(l10n.t('Pick the game'), 'pickGame'),
    ]);
}

export async function exportLearnedRules(session: Session): Promise<void> {
  const project = needOwnServer(session);
  if (!project) return;
  const question = { folder: project.folder, name: 'learnedRules', params: undefined } as const;
  const answer = await request(session.server, 'cwtools/query', question);
  if (!answer.ready)
    return void window.showInformationMessage(l10n.t('CWTools Bridge is starting. Try again in a moment.'));
  const found = answer.value as QueryResult<'learnedRules'>;
  if ('miss' in found) {
    return showWarning(l10n.t('Nothing was learned, because that takes both the game and its rules.'), [
      action(l10n.t('Find the game folder'), 'findGame'),
    ]);
  }
  await window.showTextDocument(await workspace.openTextDocument({ language: 'cwt', content: found.text }));
}

/** A newcomer expects the mod to be checked, and may never look at the status bar. Says once why it is not. */
export function noticeFailedDownload(session: Session): Disposable {
  const listener = session.onDidChange(() => {
    const status = session.status(session.current);
    const problem = status?.download?.failure && !status.rules && rulesProblem(status);
    if (!problem) return;
    listener.dispose();
    showProblem(problem);
  });
  return listener;
}
