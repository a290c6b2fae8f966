import { mix } from '../base/hash';
import type { Name } from '../base/names';
import { objectList } from '../base/object-list';
import type { Node } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import type { Cost } from './budget';
import type { Statements } from './assembly';
import type { Memo } from '../db/dependency-tracker';

/** What a call gave, apart from its statements. */
export interface Outcome {
  cost: Cost;
  unchecked: number;
  /** The constants that it read. A caller whose own give other values cannot share it. */
  constants: ReadonlyMap<Name, number>;
}

export interface CachedExpansion {
  /** The id of the script, and then each parameter and its value. */
  call: readonly number[];
  outcome: Memo<Outcome>;
  host: SourceFile;
  /** The host's tree, which has its statements. Undefined while that is being put together. */
  in: Statements | undefined;
  first: Node;
  after: Node;
}

/** Of the trees that are held on to. The game's files have no other use for theirs. */
const MAX_KEPT_STATEMENTS = 1_000_000;

function hashOf(call: readonly number[]): number {
  let hash = 1;
  for (let i = 0; i < call.length; i++) hash = mix(hash, call[i]);
  // Small integers make the quickest keys.
  return hash >> 2;
}

/** The results of calls of inline scripts. Heavy mods make the same few thousand calls again and again. */
export class ExpansionCache {
  private readonly known = new Map<number, CachedExpansion>();
  /** Those in the tree that is being put together, in the order of their ends. */
  private unsettled = objectList<CachedExpansion>();
  private readonly byHost = new Map<SourceFile, CachedExpansion[]>();
  private keptStatements = 0;

  find(call: readonly number[]): CachedExpansion | undefined {
    const known = this.known.get(hashOf(call));
    if (known?.call.length !== call.length) return undefined;
    for (let i = 0; i < call.length; i++) if (known.call[i] !== call[i]) return undefined;
    return known;
  }

  keep(call: readonly number[], outcome: Memo<Outcome>, host: SourceFile, first: Node, after: Node): void {
    const expansion = { call, outcome, host, in: undefined, first, after };
    this.unsettled.push(expansion);
    this.known.set(hashOf(call), expansion);
  }

  /** Forgets those that reach beyond a node of the tree that is being put together. */
  takeBack(from: Node): void {
    const { unsettled } = this;
    while (unsettled.length > 0 && unsettled[unsettled.length - 1].after > from) {
      this.forget(unsettled.pop() as CachedExpansion);
    }
  }

  /** That tree is complete, and takes the place of its file's earlier one. */
  settle(host: SourceFile, statements: Statements): void {
    const { unsettled, byHost } = this;
    const earlier = byHost.get(host);
    if (earlier) {
      for (const expansion of earlier) this.forget(expansion);
      this.keptStatements -= (earlier[0].in as Statements).sources.length;
      byHost.delete(host);
    }
    if (unsettled.length === 0) return;
    for (let i = 0; i < unsettled.length; i++) unsettled[i].in = statements;
    byHost.set(host, unsettled);
    this.unsettled = objectList();
    this.keptStatements += statements.sources.length;
    if (this.keptStatements <= MAX_KEPT_STATEMENTS) return;
    this.known.clear();
    byHost.clear();
    this.keptStatements = 0;
  }

  private forget(expansion: CachedExpansion): void {
    if (this.known.get(hashOf(expansion.call)) === expansion) this.known.delete(hashOf(expansion.call));
  }
}
