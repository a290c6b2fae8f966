import { mix } from '../syntax/hash';
import type { Name } from '../syntax/names';
import { objectList } from '../syntax/object-list';
import type { Node } from '../syntax/tree';
import type { Cost } from './allowance';
import type { Statements } from './assembly';
import type { Remembered } from './trail';

/** What a call gave, apart from its statements. */
export interface Outcome {
  cost: Cost;
  unchecked: number;
  /** The constants that it read. A caller whose own give other values cannot share it. */
  constants: ReadonlyMap<Name, number>;
}

export interface KnownPaste {
  /** The id of the script, and then each parameter and its value. */
  call: readonly number[];
  outcome: Remembered<Outcome>;
  /** The tree that has its statements. Undefined while that is being put together. */
  in: Statements | undefined;
  first: Node;
  after: Node;
}

/** Of the trees that are held on to. Their files may have been dropped or edited since. */
const MAX_KEPT_STATEMENTS = 1_000_000;

function hashOf(call: readonly number[]): number {
  let hash = 1;
  for (let i = 0; i < call.length; i++) hash = mix(hash, call[i]);
  // Small integers make the quickest keys.
  return hash >> 2;
}

/** The results of calls of inline scripts. Heavy mods make the same few thousand calls again and again. */
export class PasteMemory {
  private readonly known = new Map<number, KnownPaste>();
  /** Those in the tree that is being put together, in the order of their ends. */
  private readonly unsettled = objectList<KnownPaste>();
  private keptStatements = 0;

  find(call: readonly number[]): KnownPaste | undefined {
    const known = this.known.get(hashOf(call));
    if (known?.call.length !== call.length) return undefined;
    for (let i = 0; i < call.length; i++) if (known.call[i] !== call[i]) return undefined;
    return known;
  }

  keep(call: readonly number[], outcome: Remembered<Outcome>, first: Node, after: Node): void {
    const paste = { call, outcome, in: undefined, first, after };
    this.unsettled.push(paste);
    this.known.set(hashOf(call), paste);
  }

  /** Forgets those that reach beyond a node of the tree that is being put together. */
  takeBack(from: Node): void {
    const { unsettled } = this;
    while (unsettled.length > 0 && unsettled[unsettled.length - 1].after > from) {
      this.known.delete(hashOf((unsettled.pop() as KnownPaste).call));
    }
  }

  /** That tree is complete. */
  settle(statements: Statements): void {
    const { unsettled } = this;
    if (unsettled.length === 0) return;
    for (let i = 0; i < unsettled.length; i++) unsettled[i].in = statements;
    unsettled.length = 0;
    this.keptStatements += statements.sources.length;
    if (this.keptStatements <= MAX_KEPT_STATEMENTS) return;
    this.known.clear();
    this.keptStatements = 0;
  }
}
