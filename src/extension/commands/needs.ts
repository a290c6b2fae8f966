import { commands, l10n, window } from 'vscode';
import type { Bridge } from '../../bridge/host';
import { type Project, isServed } from '../projects';
import type { Session } from '../session';
import { type Problem, agentProblems, describe, serverProblems } from '../status/describe';

/** Each of these returns what a command needs, or tells the user why it is missing and offers the remedy. */
export function needProject(session: Session): Project | undefined {
  const project = session.current;
  return project && isServed(project) ? project : explain(describe(session).problems);
}

export function needServer(session: Session): Project | undefined {
  const project = needProject(session);
  return !project || session.server.active ? project : explain(serverProblems(session));
}

export function needBridge(session: Session): Bridge | undefined {
  const project = needProject(session);
  return project && (session.bridges.get(project.folder) ?? explain(agentProblems(session, project)));
}

function explain([problem]: Problem[]): undefined {
  if (!problem) return void window.showInformationMessage(l10n.t('CWTools Bridge is starting. Try again in a moment.'));
  const { title, command, args = [] } = problem.remedy;
  void window
    .showWarningMessage(problem.message, title)
    .then((chosen) => chosen && commands.executeCommand(command, ...args));
}
