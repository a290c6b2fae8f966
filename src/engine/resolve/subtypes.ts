import { NO_NAME } from '../base/names';
import { Phase } from '../db/summary';
import type { Script } from '../expand/script';
import { FieldKind } from '../schema/field';
import type { Block, Subtypes } from '../schema/rule';
import { passes, type Subtype } from '../schema/types';
import { Kind, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { Instance } from './instances';
import type { Project } from './project';
import { Walker } from './walker';

/** The last walker, while it is free. Instances come file by file, so it usually serves again. */
let spare: Walker | undefined;

export function subtypesOf(project: Project, script: Script, { type, node, key, mode }: Instance): Subtypes {
  const { rules, names } = project;
  if (mode === 'inject') return rules.unknownSubtypes;
  if (type.subtypes.length === 0) return rules.noSubtypes;
  const passed: Subtype[] = [];
  for (let i = 0; i < type.subtypes.length; i++) {
    const subtype = type.subtypes[i];
    if (
      !passes(subtype.keyFilter, key) ||
      (subtype.startsWith !== NO_NAME && !names.startsWith(key, subtype.startsWith))
    )
      continue;
    const test = subtype.test?.();
    if (!test || (hasRequiredKeys(project, script.tree, node, test) && passesTest(project, script, node, test)))
      passed.push(subtype);
  }
  let subtypes = rules.noSubtypes;
  for (let i = 0; i < passed.length; i++) {
    if (passed[i].onlyIfNot.length === 0 || !hasRival(passed[i], passed)) subtypes = subtypes.with(passed[i]);
  }
  return subtypes;
}

const hasRival = ({ onlyIfNot }: Subtype, passed: Subtype[]): boolean =>
  passed.some(({ name }) => onlyIfNot.includes(name));

function passesTest(project: Project, script: Script, node: Node, test: Block): boolean {
  const matcher = project.matcher(Phase.Collect);
  const walker =
    spare?.script === script && spare.matcher === matcher && spare.budget > 0
      ? spare
      : new Walker(project, script, matcher, { tolerant: true });
  // A test may need the subtypes of another instance, whose walk must not be this one.
  spare = undefined;
  const result = walker.passes(node, test);
  spare = walker;
  return result;
}

/** Nearly every test fails on a missing key or on `kind = other`, which is far cheaper to see than to walk. */
function hasRequiredKeys({ words }: Project, tree: Tree, node: Node, test: Block): boolean {
  const end = tree.after(node);
  for (let i = 0; i < test.limits.length; i++) {
    const { rule, min } = test.limits[i];
    if (min <= 0 || rule.soft || rule.key.kind !== FieldKind.Literal) continue;
    let child = tree.first(node);
    while (child < end && tree.key(child) !== rule.key.name) child = tree.after(child);
    if (child === end) return false;
    if (
      tree.kind(child) !== Kind.Leaf ||
      rule.value.kind !== FieldKind.Literal ||
      tree.value(child) === rule.value.name
    )
      continue;
    const isOnlyRule = test.patternTables.length === 0 && test.literal(rule.key.name)?.leaves.length === 1;
    if (isOnlyRule && tree.value(child) !== NO_NAME && !words.is(tree.value(child), Trait.Dynamic)) return false;
  }
  return true;
}
