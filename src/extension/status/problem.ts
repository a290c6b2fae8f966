import { commands, window } from 'vscode';

export interface Action {
  title: string;
  command: string;
  args?: unknown[];
}

/** Something that is wrong or missing, and what to do about it. */
export interface Problem {
  message: string;
  /** The particulars, which may be long and are often the server's own words. */
  detail?: string;
  remedy: Action;
  alternative?: Action;
  /** Checking is off or badly limited, rather than merely less complete. */
  severe: boolean;
}

export const action = (title: string, name: string): Action => ({ title, command: `cwtoolsBridge.${name}` });

export async function runAction(action: Action | undefined): Promise<void> {
  if (action) await commands.executeCommand(action.command, ...(action.args ?? []));
}

/** A notification with a button for each action. It does not wait for the answer. */
export function showWarning(message: string, actions: Action[]): void {
  // A notification makes a link of `[text](target)`, and the message may quote a mod or a server.
  void window.showWarningMessage(message.replaceAll('](', '] ('), ...actions).then(runAction);
}

export const textOf = ({ message, detail }: Problem): string => (detail ? `${message} ${detail}` : message);
export const remediesOf = ({ remedy, alternative }: Problem): Action[] =>
  alternative ? [remedy, alternative] : [remedy];

export function showProblem(problem: Problem): void {
  showWarning(textOf(problem), remediesOf(problem));
}
