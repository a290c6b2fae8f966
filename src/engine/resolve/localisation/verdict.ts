import type { Severity } from '../../base/types';
import type { Name } from '../../base/names';
import type { Code } from '../catalogue';
import type { Wording } from '../finding';

/** What is known about one `[command]`, wherever it is written. Steps are counted from 0. */
export interface Verdict {
  fault?: { step: number; code: Code; severity: Severity; word: () => Wording };
  /** Only the missing game could confirm some step. */
  unchecked: boolean;
  references: { step: number; set: Name }[];
}

/** `readsVariable`: it is written with a leading `?`. */
export type Judge = (steps: readonly Name[], readsVariable: boolean) => Verdict;
