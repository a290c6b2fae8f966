import { Disposable, commands, l10n, workspace } from 'vscode';
import { holdReadOnly, keepHoldIn } from '../read-only-hold';
import type { Session } from '../session';
import { SECTION, bridgeSettings, changeSetting, setting } from '../settings';
import { showWarning } from '../status/problem';

const KEY = 'bridge.readOnly';

/** Unlike the other commands, this one waits for nothing: no write may follow the click. */
export function registerReadOnlySwitch(session: Session): Disposable {
  keepHoldIn(session.context.globalState);
  return Disposable.from(
    commands.registerCommand('cwtoolsBridge.toggleReadOnly', (on?: unknown) =>
      switchReadOnly(session, typeof on === 'boolean' ? on : !bridgeSettings().readOnly),
    ),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(`${SECTION}.${KEY}`) && setting(KEY)) holdReadOnly(false);
    }),
  );
}

async function switchReadOnly(session: Session, on: boolean): Promise<void> {
  const isSaved = on === Boolean(setting(KEY));
  holdReadOnly(on && !isSaved);
  void session.refresh();
  if (isSaved) return;
  await changeSetting(KEY, on).catch(({ message }: Error) =>
    showWarning(l10n.t('Agents can only read. The choice could not be saved in your settings: {0}', message), [
      { title: l10n.t('Open the settings'), command: 'workbench.action.openSettingsJson' },
    ]),
  );
}
