import type { GraphKind } from '../../bridge/host';
import { type GameId, GAMES, isInFolders } from '../../engine/setup-api';

/** The view that fits a file, by its path within the mod or the game, with forward slashes. */
export function graphKindOf(gameId: GameId | undefined, path: string): GraphKind | undefined {
  const { eventChains, techTrees } = GAMES[gameId ?? 'paradox'].layout;
  // The file may be in a content root such as `in_game`, or in a layer outside the mod.
  const steps = path.toLowerCase().split('/');
  const tails = steps.map((_, index) => steps.slice(index).join('/'));
  if (tails.some((tail) => isInFolders(tail, eventChains))) return 'event_chain';
  return tails.some((tail) => isInFolders(tail, techTrees)) ? 'tech_tree' : undefined;
}
