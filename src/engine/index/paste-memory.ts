import { mix } from '../syntax/hash';
import type { Name } from '../syntax/names';
import { Slot, type Node } from '../syntax/tree';
import type { Cost } from './allowance';
import { Assembly } from './assembly';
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
  first: Node;
  after: Node;
}

/** A call inside a call is kept with each, so deep recursion would take far more room than its result. */
const MAX_KEPT_STATEMENTS = 500_000;

function hashOf(call: readonly number[]): number {
  let hash = 1;
  for (let i = 0; i < call.length; i++) hash = mix(hash, call[i]);
  // Small integers make the quickest keys.
  return hash >> 2;
}

/** The results of calls of inline scripts. Heavy mods make the same few thousand calls again and again. */
export class PasteMemory {
  readonly statements = new Assembly();
  private readonly known = new Map<number, KnownPaste>();

  find(call: readonly number[]): KnownPaste | undefined {
    const known = this.known.get(hashOf(call));
    if (known?.call.length !== call.length) return undefined;
    for (let i = 0; i < call.length; i++) if (known.call[i] !== call[i]) return undefined;
    return known;
  }

  /** The call's statements are those of `output` from `from` on. */
  keep(call: readonly number[], outcome: Remembered<Outcome>, output: Assembly, from: Node): void {
    const first = this.statements.end;
    if (first + output.end - from > MAX_KEPT_STATEMENTS * Slot.Width) return;
    this.statements.addAgain(output, from, output.end);
    this.known.set(hashOf(call), { call, outcome, first, after: this.statements.end });
  }
}
