import { resolve } from 'node:path';
import type { GameCatalogue } from '../catalogue';
import { detect, type Detection } from '../detection/detection';
import type { Overrides, UserSettings } from './input';
import { readWorkspaceSettings, Settings } from './settings';

export function detectWith(folder: string, settings: Settings, { game, gamePath }: Overrides = {}): Detection {
  const gamePaths = { ...settings.gamePaths };
  if (game && gamePath) gamePaths[game] = resolve(gamePath);
  return detect(folder, {
    games: settings.games,
    reach: settings.reach,
    gamePaths,
    gamePath,
    game: game ?? settings.game,
    insist: game !== undefined,
  });
}

/** What an opened folder holds. Settings that are left out are read from its `.vscode/settings.json`. */
export function detectProject(
  games: GameCatalogue,
  folder: string,
  settings?: UserSettings,
  overrides?: Overrides,
): Detection {
  return detectWith(
    folder,
    new Settings(settings ?? readWorkspaceSettings(folder), [resolve(folder)], games, overrides?.allow),
    overrides,
  );
}
