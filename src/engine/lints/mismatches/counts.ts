/** Keys that a block lacks, or has too often. */
import { addTo } from '../../base/add-to';
import { anyOf, quote } from '../../base/quote';
import type { Mismatch } from '../../resolve/mismatch';
import { FieldKind } from '../../schema/field';
import type { Limit, Rule } from '../../schema/rule';
import { keyTable, ROOT, type Tree } from '../../syntax/tree';
import { diagnostic } from '../diagnostic';

/** So many blocks of a file that lack one key are a habit, and no longer a slip. */
const HABIT = 5;

type Count = {
  /** Empty for a block without one, and undefined for the file. */
  blockKey?: string;
  /** What is counted, as the rules spell it, unless any of several things would do. */
  key?: string;
  forms: string[];
  count: number;
} & ({ max: number } | { min: number; adds?: 'block' | 'leaf'; alike?: number });

export const wrongCount = diagnostic({
  code: 'CW242',
  severity: 'warning',
  explanation:
    'A key that the rules require is missing, or a key occurs too often. A key that most blocks of a file lack is reported once.',
  advice: "Add the key, or remove the repeats. If the game's own script does the same, the rules are too strict.",
  examples: { invalid: 'a = { country_event = { } }', valid: 'a = { country_event = { id = a.1 } }' },
  message: (args: Count) => {
    const { blockKey, count } = args;
    const block = blockKey === undefined ? 'This file' : blockKey === '' ? 'This block' : quote(blockKey);
    const what = anyOf(args.forms);
    if ('max' in args) return `${block} has ${count} of ${what}, and takes at most ${args.max}`;
    const needs =
      args.min > 1 ? `${block} needs at least ${args.min} of ${what}, and has ${count}` : `${block} needs ${what}`;
    if (!args.alike) return needs;
    return `${needs}. ${args.alike} more blocks in this file lack it too, so the rules may ask for more than the game does`;
  },
  subject: ({ blockKey, key }) => [blockKey, key],
  fix: (args) =>
    'min' in args && args.adds && args.key
      ? { kind: 'addField', key: args.key, block: args.adds === 'block' }
      : undefined,
});

/** The rule of the one key that would meet these limits, if it is a plain word. */
export const soleKey = ([{ rule }, other]: Limit[]): Rule | undefined =>
  !other && rule.key.kind === FieldKind.Literal ? rule : undefined;

/** `alike` counts the later blocks that lack the same key. */
export type Folded = Mismatch & { alike?: number };

/**
 * A rule requires its key unless it says otherwise, and rule writers often forget to say so. Where a file omits a key
 * more often than it writes it, that is reported once, with the count.
 */
export function foldOmissions(tree: Tree, mismatches: Mismatch[]): Folded[] {
  if (mismatches.length < HABIT) return mismatches;
  const omissions = new Map<Rule, Mismatch[]>();
  for (const each of mismatches) {
    const lacked = each.reason.kind === 'tooFew' && soleKey(each.reason.limits);
    if (lacked) addTo(omissions, lacked, each);
  }
  const folded = new Map<Mismatch, Folded[]>();
  for (const [{ key }, all] of omissions) {
    if (all.length < HABIT || tree.nodesKeyedIn(keyTable([key.name]), ROOT).length >= all.length) continue;
    all.forEach((each, i) => folded.set(each, i === 0 ? [{ ...each, alike: all.length - 1 }] : []));
  }
  return folded.size === 0 ? mismatches : mismatches.flatMap((each) => folded.get(each) ?? each);
}
