/** The arguments of a call, where they are written plainly enough to be compared with its parameters. */
import { Byte } from '../../base/byte';
import { Phase } from '../../db/summary';
import type { Script } from '../../expand/script';
import type { Project } from '../../resolve/project';
import { Flag, Kind, type Node, type Tree } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import { Action, Mark, type FlowNames, type Step } from './steps';

export function hasPlainArguments(project: Project, tree: Tree, call: Node): boolean {
  if (!tree.hasBody(call)) return project.matcher(Phase.Check).isYesOrNo(tree.value(call));
  for (let child = tree.first(call), end = tree.after(call); child < end; child = tree.after(child))
    if (tree.kind(child) !== Kind.Leaf || project.words.is(tree.key(child), Trait.Dynamic)) return false;
  return true;
}

/** Those of `value:name|A|1|B|2|`, where the file itself spells them out. */
export function pipedArguments(flow: FlowNames, script: Script, node: Node): Step[] | undefined {
  const { tree } = script;
  if (tree.names.indexOf(tree.value(node), Byte.Bar) < 0) return undefined;
  const text = tree.valueText(node);
  if (!/^value:\w+(\|\w+\|[^|$]+)+\|?$/.test(text) || script.expansionOf(node) || tree.has(node, Flag.ValueQuoted))
    return undefined;
  return Array.from(text.matchAll(/\|(\w+)\|[^|]+/g), ({ 1: word, index }) => {
    const detail = tree.names.spelling(word);
    const offset = script.offsetOf(node, true) + index + 1;
    return { action: Action.Argument, subject: flow.key('parameter', detail), detail, marks: Mark.None, offset };
  });
}
