import type { GameCatalogue, KnownGame } from '../catalogue';
import { contentRoots } from './content';
import { METADATA, readDescriptor } from './descriptor';
import type { Folder } from './folder';
import { isWithin } from '../../base/paths';
import type { GameId } from '../../base/types';

export type GamePaths = Partial<Record<GameId, string>>;

export interface GameGuess {
  gameId: GameId;
  evidence: string[];
  /** When the game is unknown: those that nothing speaks against. */
  possible?: GameId[];
}

const POINTS = { descriptor: 90, install: 80, path: 70, ownFolder: 50, typicalFolder: 25 };
const POINTS_NEEDED = 40;

/** Padded, so that `includes` matches whole words: "Crusader Kings III" does not name "Crusader Kings II". */
const words = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')} `;

function mention(text: string, { id, title, footprint }: KnownGame): string | undefined {
  const spoken = words(text);
  const names = [title, id, footprint.launcherId, ...footprint.installFolders, ...footprint.hints];
  return names.find((name) => spoken.includes(words(name)));
}

/** Which game a mod is for. When nothing is clearly ahead, the game is unknown. */
export function guessGame(mod: Folder, gamePaths: GamePaths, games: GameCatalogue): GameGuess {
  const descriptor = readDescriptor(mod);
  const declared = games.named(descriptor?.game);
  if (declared) return { gameId: declared.id, evidence: ['its game_id'] };
  const described = [descriptor?.name, descriptor?.path, ...(descriptor?.tags ?? [])].join(' ');
  const roots = ['', ...contentRoots(mod, games).map((root) => `${root}/`)];
  const has = (path: string): boolean => roots.some((root) => mod.folder(root + path));

  const guesses = games.known
    .map((game) => {
      const guess = { gameId: game.id, evidence: [] as string[], points: 0 };
      const add = (points: number, evidence: string): void => {
        guess.points += points;
        guess.evidence.push(evidence);
      };
      const [inDescriptor, inPath, install] = [mention(described, game), mention(mod.path, game), gamePaths[game.id]];
      for (const path of game.footprint.ownFolders.filter(has)) add(POINTS.ownFolder, path);
      if (inDescriptor) add(POINTS.descriptor, `"${inDescriptor}" in ${descriptor?.file}`);
      if (install && isWithin(install, mod.path)) add(POINTS.install, 'its place in the game folder');
      if (inPath) add(POINTS.path, `"${inPath}" in its path`);
      for (const path of game.footprint.typicalFolders.filter(has)) add(POINTS.typicalFolder, path);
      return guess;
    })
    .sort((a, b) => b.points - a.points);

  const [best, second] = guesses;
  const decided = best.points >= POINTS_NEEDED && best.points > second.points;
  if (decided) return { gameId: best.gameId, evidence: best.evidence };
  // Mods of the games that use metadata often keep a `descriptor.mod` too, but not the other way round.
  const takesDescriptor = (id: GameId): boolean =>
    descriptor?.file !== METADATA || games.byId[id].footprint?.usesMetadata === true;
  const leaders = guesses.filter(({ points }) => points === best.points).map(({ gameId }) => gameId);
  return { gameId: 'paradox', evidence: [], possible: leaders.filter(takesDescriptor) };
}
