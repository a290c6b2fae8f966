import type { Rule } from '../schema/rule';
import { addTo } from '../base/add-to';
import { ROOT, Slot, type Tree } from '../syntax/tree';
import type { Finding, Wording } from '../resolve/finding';

/** So many blocks of a file that lack one key are a habit, and no longer a slip. */
const HABIT = 5;

/**
 * A rule requires its key unless it says otherwise, and rule writers often forget to say so. Where a file omits a key
 * more often than it writes it, that is reported once, with the count.
 */
export function foldOmissions(tree: Tree, findings: Finding[]): Finding[] {
  if (findings.length < HABIT) return findings;
  const omissions = new Map<Rule, Finding[]>();
  for (const each of findings) {
    if (each.lacks) addTo(omissions, each.lacks, each);
  }
  const folded = new Set<Finding>();
  for (const [{ key }, all] of omissions) {
    if (all.length < HABIT) continue;
    let written = 0;
    for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
      if (tree.key(node) === key.name) written++;
    }
    if (written >= all.length) continue;
    const [first, ...rest] = all;
    const { word } = first;
    first.word = () => withCount(word(), rest.length);
    for (const each of rest) folded.add(each);
  }
  return folded.size === 0 ? findings : findings.filter((each) => !folded.has(each));
}

function withCount(wording: Wording, more: number): Wording {
  const remark = `. ${more} more blocks in this file lack it too, so the rules may ask for more than the game does`;
  return typeof wording === 'string' ? wording + remark : { ...wording, message: wording.message + remark };
}
