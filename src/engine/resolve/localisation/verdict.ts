import type { Severity } from '../../base/types';
import type { Name } from '../../base/names';
import type { Scope } from '../../schema/scopes';

/** What is wrong with one step. `slip` is the known word that it is a slip of the fingers away from. */
export type CommandFault = { step: number; severity: Severity } & (
  | { kind: 'unknownStep'; expected: 'variable' | 'command' | 'scope'; slip?: string }
  | { kind: 'misplacedLink'; scope: Scope; accepted: Scope[] }
  | { kind: 'unknownMember'; type: string; slip?: string }
);

/** What is known about one `[command]`, wherever it is written. Steps are counted from 0. */
export interface Verdict {
  fault?: CommandFault;
  /** Only the missing game could confirm some step. */
  unchecked: boolean;
  references: { step: number; set: Name }[];
}

/** `readsVariable`: it is written with a leading `?`. */
export type Judge = (steps: readonly Name[], readsVariable: boolean) => Verdict;
