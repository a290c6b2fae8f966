import type { Instance } from '../index/instances';
import type { Script } from '../index/script';
import type { Project } from '../project';
import { FieldKind } from '../rules/field';
import type { Block, Subtypes } from '../rules/rule';
import { passes, type Subtype } from '../rules/types';
import { Kind, NO_NODE, type Node, type Tree } from '../syntax/tree';
import { Phase } from '../workspace/source-file';
import { Walker } from './walker';

export function subtypesOf(project: Project, script: Script, { type, node, key, mode }: Instance): Subtypes {
  const { rules, names } = project;
  if (mode === 'inject') return rules.unknownSubtypes;
  const { tree } = script;
  let walker: Walker | undefined;
  const passed: Subtype[] = [];
  for (const subtype of type.subtypes) {
    if (!passes(subtype.keyFilter, key) || !names.startsWith(key, subtype.startsWith)) continue;
    const test = subtype.test?.();
    if (test && !hasRequiredKeys(tree, node, test)) continue;
    if (test) walker ??= new Walker(project, script, project.matcher(Phase.Collect), { tolerant: true });
    if (!test || walker?.passes(node, test)) passed.push(subtype);
  }
  let subtypes = rules.noSubtypes;
  for (const { name, onlyIfNot } of passed) {
    if (!onlyIfNot.some((rival) => passed.some((other) => other.name === rival))) subtypes = subtypes.with(name);
  }
  return subtypes;
}

/** Nearly every test fails here, which is far cheaper than walking it. */
function hasRequiredKeys(tree: Tree, node: Node, test: Block): boolean {
  for (const { rule, min } of test.limits) {
    if (min <= 0 || rule.soft || rule.key.kind !== FieldKind.Literal) continue;
    const { leaves, blocks } = test.literal(rule.key.name) ?? { leaves: [], blocks: [] };
    if (leaves.length > 0 && tree.find(node, rule.key.name, Kind.Leaf) !== NO_NODE) continue;
    if (blocks.length === 0 || tree.find(node, rule.key.name, Kind.Block) === NO_NODE) return false;
  }
  return true;
}
