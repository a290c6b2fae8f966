/**
 * How a later source of rules changes an earlier one:
 *
 *     ## at = event option                  the keys that lead to a block; commas separate several
 *     amend = {
 *       skill = enum[skill]                 adds a rule
 *       ## replaces
 *       name = localisation                 drops the earlier rules for this key
 *       ## cardinality = 0..inf
 *       flag = as_before                    gives the earlier rules for this key other options
 *     }
 *
 * `## replaces` and `as_before` also work on aliases and on the bodies of types. Both together drop the earlier rules.
 *
 *     for_rules_with = effect:every_vassal  what follows applies only to rules that have this alias
 *     incomplete = yes                      the rules lack much, so without the game an unknown key is a warning
 *     alias[formula:every_*] = { }          one rule for each effect of that family, with its scopes
 *     limit_defines = { MAX_X = 5 }         a define and its usual value, for `int[0..MAX_X-1]` and like cardinalities
 *     ## raised_by = MAX_X                  on a number with a range: such a define may widen it
 *     unseen_types = { pdxmesh }            the game names some and its copy defines none, so they are unchecked
 *     called_in = { planet = { is_rich } }  the game calls these in that scope, so that is right
 *     data_members = { Title.GetHeir }      adds to the dump of data types
 *     ## usually = <trait>                  on a `scalar`: a slip away from such a name is a warning
 *     ## extends                            on a type: adds subtypes and a key filter to the earlier one
 *     ## moved_from = common/old            on a type: replaces one that is read from there, and drops its body
 *     type[a] = { same_as = b }             `<a>` means `<b>`, unless the rules declare it
 */
import { addTo } from '../base/add-to';
import { keyOf } from '../syntax/reading';
import { type RuleSource, readOptions } from './options';

export interface Alias {
  group: string;
  key: string;
  source: RuleSource;
}

/** `alias[effect:every_*]` stands for all the iterators of that family. */
const ITERATOR = /^(alias\[\w+:(?:any|all|every|random|ordered)_)(?!list\])\S+\]/;

/** `every_` for the key `every_*`, else undefined. */
export const familyPrefix = (key: string): string | undefined => (key.endsWith('_*') ? key.slice(0, -1) : undefined);

export const replaces = (source: RuleSource): boolean => readOptions(source).has('replaces');

export const isAdjustment = ({ file: { tree }, node }: RuleSource): boolean =>
  tree.value(node) === tree.names.id('as_before');

/** What stands for a rule that nobody has written yet. */
export const isPlaceholder = ({ file: { tree }, node }: RuleSource): boolean =>
  tree.names.startsWith(tree.value(node), tree.names.id('replace_me')) || tree.value(node) === tree.names.id('todo');

/** The keys that lead to a block, as `## at` writes them. Sections for subtypes are no step on the way. */
export function pathOf({ file, node }: RuleSource): string {
  const { tree } = file;
  const steps = tree.pathAt(tree.start(node)).map((each, depth) => {
    const key = keyOf(tree, each);
    return depth === 0 && key === 'amend' ? targetsOf({ file, node: each })[0] : key || '{}';
  });
  return steps.filter((step) => !step.startsWith('subtype[')).join(' ');
}

/** The path that a block shares with its like in every iterator of the same family, or else its own. */
export const familyOf = (path: string): string => path.replace(ITERATOR, '$1*]');

function targetsOf(amendment: RuleSource): string[] {
  return (readOptions(amendment).get('at') ?? '').toLowerCase().split(/\s*,\s*/);
}

export class Amendments {
  private readonly byPath = new Map<string, RuleSource[]>();
  private readonly order = new Map<RuleSource, number>();

  add(amendment: RuleSource): void {
    this.order.set(amendment, this.order.size);
    for (const path of targetsOf(amendment)) addTo(this.byPath, path, amendment);
  }

  /** Those for a block of the rules, in the order of their sources. */
  of(block: RuleSource): RuleSource[] {
    if (this.byPath.size === 0) return [];
    const path = pathOf(block);
    const found = [...new Set([path, familyOf(path)])].flatMap((each) => this.byPath.get(each) ?? []);
    return found.sort((a, b) => (this.order.get(a) as number) - (this.order.get(b) as number));
  }
}
