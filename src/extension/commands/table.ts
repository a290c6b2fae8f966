import { Disposable, commands, l10n, window } from 'vscode';
import { request } from '../../bridge/backend';
import type { Session } from '../session';
import { changeSetting } from '../settings';
import { showMenu } from '../status/menu';
import { copyBugReport } from './bug-report';
import { compareWithGame, ignoreCode } from './editing';
import { findExamples } from './examples';
import { chooseMod, findGame, pickGame } from './game';
import { needBridge, needOwnServer, needProject } from './needs';
import { registerReadOnlySwitch } from './read-only';
import { chooseRules, exportLearnedRules, reloadRules } from './rules';
import { getStarted } from './walkthrough';

/** Each is `cwtoolsBridge.<name>`. One that lacks a mod, the server or the bridge says so and offers the remedy. */
const COMMANDS: Record<string, (session: Session, argument?: unknown) => unknown> = {
  showStatus: showMenu,
  showLog: ({ log }) => log.show(),
  getStarted,
  chooseMod,
  pickGame,
  findGame,
  copyBugReport,
  compareWithGame,
  findExamples,
  ignoreCode,
  showGraph: ({ graphs }) => graphs.showActiveFile(),
  chooseRules,
  reloadRules,
  exportLearnedRules,
  rebuildCache: (session) => needOwnServer(session) && request(session.server, 'cwtools/reload', { what: 'cache' }),
  disableEndpoint: (session) => switchEndpoint(session, false),

  async connectAgent(session) {
    const bridge = needBridge(session);
    if (!bridge) return;
    const { connectAgent } = await import('../agents/connect');
    await connectAgent(bridge, session.current!.folder, session.context.globalStorageUri.fsPath);
  },

  async enableEndpoint(session) {
    await switchEndpoint(session, true);
    const url = needBridge(session)?.mcpUrl;
    if (url) void window.showInformationMessage(l10n.t('MCP endpoint: {0}', url));
  },

  async restart(session) {
    await session.refresh();
    if (needProject(session)) await session.server.restart();
  },

  async regenerateToken(session) {
    const bridge = needBridge(session);
    if (!bridge) return;
    await bridge.regenerateToken();
    await session.refresh();
    void window.showInformationMessage(l10n.t('The old token no longer works. Connect agents that use HTTP again.'));
  },
};

async function switchEndpoint(session: Session, on: boolean): Promise<void> {
  await changeSetting('bridge.mcpEnabled', on);
  await session.refresh();
}

export function registerCommands(session: Session): Disposable {
  return Disposable.from(
    registerReadOnlySwitch(session),
    ...Object.entries(COMMANDS).map(([name, run]) =>
      commands.registerCommand(`cwtoolsBridge.${name}`, async (argument?: unknown) => {
        // The command itself may be what activated the extension.
        await session.settled;
        return run(session, argument);
      }),
    ),
  );
}
