import type { GameId } from '../base/types';
import type { Footprint, Game } from './game';

export type KnownGame = Game & { footprint: Footprint };

/** The games that can be set up. This folder names none of them: the list is handed in from above. */
export class GameCatalogue {
  /** Without the unknown game. */
  readonly known: KnownGame[];

  constructor(readonly byId: Readonly<Record<GameId, Game>>) {
    this.known = Object.values(byId).filter((game): game is KnownGame => game.footprint !== undefined);
  }

  /** The game that has this id, ours or its launcher's, in any letter case. */
  named(name: unknown): Game | undefined {
    const id = String(name).toLowerCase();
    return Object.values(this.byId).find((game) => game.id === id || game.footprint?.launcherId === id);
  }
}
