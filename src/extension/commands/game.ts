import { basename } from 'node:path';
import { ConfigurationTarget, Uri, commands, l10n, window, workspace } from 'vscode';
import { GAMES, type GameId, KNOWN_GAMES, whyNotGame } from '../../engine/setup-api';
import { rootOf } from '../projects';
import type { Session } from '../session';
import { SECTION, changeSetting } from '../settings';
import { needProject } from './needs';

async function askGame(): Promise<GameId | undefined> {
  const games = KNOWN_GAMES.map(({ id, title }) => ({ label: title, description: id, id }));
  return (await window.showQuickPick(games, { title: l10n.t('Which game?'), matchOnDescription: true }))?.id;
}

/** Kept in the workspace's settings, where the command line and the rest of the team find it too. */
export async function pickGame(session: Session): Promise<void> {
  const game = needProject(session) && (await askGame());
  if (game) await workspace.getConfiguration(SECTION).update('game', game, ConfigurationTarget.Workspace);
}

/** Saves only a folder that holds the game. */
export async function findGame(session: Session): Promise<void> {
  const detected = session.current?.detection.gameId;
  const game = detected && detected !== 'paradox' ? detected : await askGame();
  if (!game) return;
  const inUse = session.status(session.current)?.layers.find(({ origin }) => origin === 'vanilla')?.root;
  const chosen = await window.showOpenDialog({
    title: l10n.t('Where is {0} installed?', GAMES[game].title),
    defaultUri: inUse ? Uri.file(inUse) : undefined,
    canSelectFiles: false,
    canSelectFolders: true,
  });
  if (!chosen) return;
  const path = chosen[0].fsPath;
  const mods = session.projects.filter(({ detection }) => detection.kind === 'mod').map(rootOf);
  const why = whyNotGame(path, GAMES[game], mods);
  if (!why) return changeSetting(`cache.${game}`, path);
  const message = l10n.t('{0} is not the folder of {1}. {2}', path, GAMES[game].title, why);
  void window
    .showErrorMessage(message, l10n.t('Find the game folder'))
    .then((again) => (again ? findGame(session) : undefined));
}

export async function chooseMod(session: Session): Promise<void> {
  const candidates = session.projects.flatMap(({ detection }) => detection.candidates ?? []);
  if (candidates.length === 0) return commands.executeCommand('vscode.openFolder');
  const mods = candidates.map((folder) => ({ label: basename(folder), description: folder }));
  const chosen = await window.showQuickPick(mods, { title: l10n.t('Choose a mod') });
  if (chosen) await commands.executeCommand('vscode.openFolder', Uri.file(chosen.description));
}
