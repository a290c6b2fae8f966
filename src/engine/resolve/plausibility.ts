/** Quick judgements that spare the walk from trying, or from trusting, a rule. */
import type { Project } from './project';
import { FieldKind } from '../schema/field';
import { isKeyedByChain, type Block, type Rule } from '../schema/rule';
import { Byte } from '../base/byte';
import type { Name } from '../base/names';
import { Kind, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { Matcher } from './matcher';
import { objectList } from '../base/object-list';

/** False when a child has no rule at all, or picks another overload by its value, as in `type = conquer`. */
export function couldFit({ words }: Project, tree: Tree, node: Node, block: Block): boolean {
  if (block.patternTables.length > 0) return true;
  for (let child = tree.first(node), end = tree.after(node); child < end; child = tree.after(child)) {
    const kind = tree.kind(child);
    if (kind > Kind.Block) continue;
    const literal = block.literal(tree.key(child));
    if (!literal) {
      if (!words.is(tree.key(child), Trait.Dynamic | Trait.Constant)) return false;
    } else if (kind === Kind.Leaf) {
      const value = tree.value(child);
      const { leaves } = literal;
      let i = 0;
      while (i < leaves.length && leaves[i].value.kind === FieldKind.Literal && leaves[i].value.name !== value) i++;
      if (i === leaves.length && !words.is(value, Trait.Dynamic)) return false;
    }
  }
  return true;
}

const holdsScript = ({ body }: Rule): boolean => body !== undefined && (body.holdsTriggers || body.holdsEffects);

/** `var:x = { }` may compare with a formula or change scope. A formula takes almost any word, so it must show an operation. */
export function withoutUnlikelyFormulas(tree: Tree, node: Node, rules: readonly Rule[]): readonly Rule[] {
  let hasOther = false;
  let changesScope = false;
  for (let i = 0; i < rules.length; i++) {
    if (!holdsScript(rules[i])) hasOther = true;
    else if (rules[i].key.kind === FieldKind.Scope) changesScope = true;
  }
  return hasOther && changesScope ? withShownFormulas(tree, node, rules) : rules;
}

function withShownFormulas(tree: Tree, node: Node, rules: readonly Rule[]): Rule[] {
  if (tree.comparesSizes(node)) return rules.filter((rule) => !holdsScript(rule));
  const kept = objectList<Rule>();
  for (let i = 0; i < rules.length; i++) {
    const { body } = rules[i];
    const isFormula = isKeyedByChain(rules[i]) && body?.groups.length === 1;
    if (!isFormula || holdsScript(rules[i]) || hasLeafOf(tree, node, body)) kept.push(rules[i]);
  }
  return kept;
}

function hasLeafOf(tree: Tree, node: Node, block: Block): boolean {
  for (let child = tree.first(node), end = tree.after(node); child < end; child = tree.after(child))
    if (tree.kind(child) === Kind.Leaf && block.literal(tree.key(child))) return true;
  return false;
}

export function holdsBlocks(tree: Tree, node: Node): boolean {
  return tree.children(node).some((child) => tree.kind(child) === Kind.Block);
}

export function takesBlocks({ groups, rules, uncounted }: Block): boolean {
  return groups.length > 0 || [...rules, ...uncounted].some(({ shape }) => shape === Kind.Block);
}

/** No game gives a scripted trigger the name of a built-in effect, or the reverse. */
export function isBuiltInElsewhere({ rules }: Project, key: Name, block: Block): boolean {
  if (block.holdsTriggers === block.holdsEffects) return false;
  return rules.group(block.holdsTriggers ? 'effect' : 'trigger').literals.has(key);
}

/**
 * Whether a block under an unknown key holds triggers or effects, and not the arguments of a call. Arguments are
 * never blocks, and few of their names are as long as those of triggers and effects, which have an underscore.
 */
export function readsAsScript(project: Project, matcher: Matcher, tree: Tree, node: Node, block: Block): boolean {
  const { names } = project;
  let scriptLike = 0;
  let others = 0;
  for (const child of tree.children(node)) {
    if (tree.kind(child) > Kind.Block) continue;
    const key = tree.key(child);
    const isLowerCase = key === tree.keySpelling(child);
    const isBuiltIn = block.literal(key) !== null || matcher.suggestions.typoOf(key, block) !== undefined;
    if (tree.kind(child) === Kind.Block && (isBuiltIn || names.indexOf(key, Byte.Colon) > 0)) return true;
    if (isBuiltIn && isLowerCase && names.text(key).includes('_')) scriptLike++;
    else if (!isBuiltIn || !isLowerCase) others++;
  }
  return scriptLike > 0 && others === 0;
}
