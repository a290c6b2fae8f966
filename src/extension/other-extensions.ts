import { Disposable, commands, extensions, l10n, window } from 'vscode';
import type { Session } from './session';
import { PUBLIC_PROXY_OWNER } from './settings';

const OTHERS = [
  'tboby.cwtools-vscode',
  'milleniumdawnmodteam.cwtools-md-edition',
  PUBLIC_PROXY_OWNER,
  'Eddy.eddy-stellaris-cwt',
];
const TOLD = 'toldAboutExtensions';

/** Enabled ones, whether or not they have started yet. */
export function otherExtensions(): string[] {
  return OTHERS.filter((id) => extensions.getExtension(id));
}

/** Two checkers report each problem twice. Says so once for each, when ours runs. */
export function noticeOtherExtensions({ context, server, onDidChange }: Session): Disposable {
  const check = async (): Promise<void> => {
    const told = context.globalState.get<string[]>(TOLD, []);
    const id = server.active && otherExtensions().find((other) => !told.includes(other));
    if (!id) return;
    void context.globalState.update(TOLD, [...told, id]);
    const name = extensions.getExtension(id)?.packageJSON.displayName ?? id;
    const show = await window.showWarningMessage(
      l10n.t('{0} also checks this mod, so problems may appear twice. Disable one of the two.', name),
      l10n.t('Show the extension'),
    );
    if (show) await commands.executeCommand('extension.open', id);
  };
  return Disposable.from(onDidChange(check), extensions.onDidChange(check));
}
