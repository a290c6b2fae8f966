/** Which definitions serve best as templates: those that have the usual fields of their type, in little room. */
import type { Name } from '../../base/names';

export interface Shaped {
  /** Its own fields. */
  keys: readonly Name[];
  start: number;
  end: number;
}

/** A definition of this many bytes must show twice as much as a very short one. */
const HALVING_BYTES = 1000;
/** What is left of a field's worth once an example has shown it. */
const SHOWN_SHARE = 0.3;
const RARE_SHARE = 0.1;

/** Each is the one that adds most to those before it. */
export function* typicalFirst<T extends Shaped>(candidates: readonly T[]): Generator<T> {
  const worth = new Map<Name, number>();
  for (const key of candidates.flatMap(({ keys }) => keys))
    worth.set(key, (worth.get(key) ?? 0) + 1 / candidates.length);
  // Otherwise a list of modifiers would win by their number.
  for (const [key, share] of worth) if (share < RARE_SHARE) worth.set(key, share * share);
  const score = ({ keys, start, end }: T): number =>
    keys.reduce((sum, key) => sum + (worth.get(key) ?? 0), 0) / (1 + ((end - start) / HALVING_BYTES) ** 2);
  for (const left = new Set(candidates); left.size > 0;) {
    const best = [...left].reduce((a, b) => (score(b) > score(a) ? b : a));
    left.delete(best);
    for (const key of best.keys) worth.set(key, (worth.get(key) ?? 0) * SHOWN_SHARE);
    yield best;
  }
}
