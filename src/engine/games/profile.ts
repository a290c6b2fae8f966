import type { Lint } from '../lints/lint';
import type { DiagramFinder } from '../model/diagram';
import type { Dialect } from '../schema/dialect';
import type { Game } from '../setup/game';

/** All that the analysis knows of one game. The engine's facade hands it to the layers below. */
export interface GameProfile {
  game: Game;
  dialect: Dialect;
  /** Our own amendments to the community's rules, in the CWT language. */
  corrections?: string;
  /** Those that it runs besides the `COMMON_LINTS`. */
  lints: readonly Lint[];
  /** The trees that it can draw. */
  diagrams?: readonly DiagramFinder[];
}
