import { l10n, window } from 'vscode';
import type { Bridge } from '../../bridge/host';
import { type Project, isServed } from '../projects';
import type { Session } from '../session';
import { agentProblems, describe, serverProblems } from '../status/describe';
import { type Problem, showProblem } from '../status/problem';

/** Each of these returns what a command needs, or tells the user why it is missing and offers the remedy. */
export function needProject(session: Session): Project | undefined {
  const project = session.current;
  return project && isServed(project) ? project : explain(describe(session).problems);
}

function needServer(session: Session): Project | undefined {
  const project = needProject(session);
  return !project || session.server.active ? project : explain(serverProblems(session));
}

export function needOwnServer(session: Session): Project | undefined {
  const project = needServer(session);
  if (!project || !session.server.external) return project;
  void window.showWarningMessage(l10n.t('An external language server is in use.'));
}

export function needBridge(session: Session): Bridge | undefined {
  const project = needProject(session);
  return project && (session.bridges.get(project.folder) ?? explain(agentProblems(session, project)));
}

function explain([problem]: Problem[]): undefined {
  if (!problem) return void window.showInformationMessage(l10n.t('CWTools Bridge is starting. Try again in a moment.'));
  showProblem(problem);
}
