import { resolve } from 'node:path';
import { detect, type Detection } from '../games/detection';
import type { Overrides, UserSettings } from './input';
import { readWorkspaceSettings, Settings } from './settings';

/** What an opened folder holds. Settings that are left out are read from its `.vscode/settings.json`. */
export function detectProject(
  folder: string,
  userSettings: UserSettings = readWorkspaceSettings(folder),
  { game, gamePath }: Overrides = {},
): Detection {
  const settings = new Settings(userSettings, folder);
  const gamePaths = settings.gamePaths;
  if (game && gamePath) gamePaths[game] = resolve(gamePath);
  return detect(folder, { gamePaths, game: game ?? settings.game, insist: game !== undefined });
}
