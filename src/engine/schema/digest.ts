import type { Name } from '../base/names';
import type { DumpFile } from '../base/types';
import type { SetKind } from './name-sets';
import type { RuleFile } from './options';
import type { RuleSet } from './rule-set';
import type { Scope, ScopeList } from './scopes';

/**
 * The slow part of loading rules, as plain data: the parsed texts, and what can be known only by compiling all of them.
 * It is valid with the table of names that it was made with.
 */
export interface RuleDigest {
  files: RuleFile[];
  logFiles: [name: string, file: DumpFile][];
  documentation: RuleSet['documentation'];
  /** The file and the node of each top-level statement that is no alias. */
  sections: [file: number, node: number][];
  /** As `tabulateAliases` gives them. */
  aliases: Int32Array;
  /** Those known at the end of the load. Cached results may name a value set before any rule with it is compiled. */
  sets: [kind: SetKind, name: string][];
  /** The triggers that can be read as a number. */
  triggerValues: { name: string; scopes: ScopeList }[];
  writingKeys: Name[];
  unions: Scope[];
}
