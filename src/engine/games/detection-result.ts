import type { GameId } from './game';

export type ProjectKind = 'mod' | 'vanilla' | 'cwt-only' | 'ambiguous' | 'unsupported';

export interface Detection {
  kind: ProjectKind;
  /** For `mod` and `vanilla`; `paradox` when the game is unknown. */
  gameId?: GameId;
  /** The project's root, which may lie above or below the opened folder. */
  matchedAt?: string;
  /** One sentence for a person: what was recognised and why, or what was looked for. */
  reason: string;
  evidence: string[];
  /** For `ambiguous`: the folders that each hold a project. */
  candidates?: string[];
}
