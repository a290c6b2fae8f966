import { distance } from 'fastest-levenshtein';

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The names that `given` may have been meant as, best first. */
function nearest(given: string, names: Iterable<string>, most: number = 3): string[] {
  const wanted = given.toLowerCase().slice(0, 200);
  const scored = [...names].map((name) => {
    const lower = name.toLowerCase();
    const edits = distance(wanted, lower);
    return {
      name,
      edits,
      near: edits <= Math.max(2, wanted.length / 3) || lower.includes(wanted) || wanted.includes(lower),
    };
  });
  return scored
    .filter(({ near }) => near)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, most)
    .map(({ name }) => name);
}

/** A sentence to append to an error, with its leading space; empty when nothing is near. */
export function suggest(given: string, names: Iterable<string>): string {
  const found = nearest(given, names);
  return found.length > 0 ? ` Nearest: ${found.join(', ')}.` : '';
}
