/** The two ends of a parameter: `$NAME$` in a scripted effect, trigger or inline script, and `NAME =` in its calls. */
import type { Project } from '../resolve/project';
import { Kind, NO_NODE, type Node } from '../syntax/tree';
import type { SourceFile, Place } from '../vfs/source-file';
import { definingFacts } from './definitions';
import { parameterScope, parametersIn } from './locals';
import { referencesOf } from './references';
import { enclosingDefinition, wordsOfStatement, type Mention, type Spot, type Word } from './spot';
import type { Occurrence, SymbolId } from './symbol';

/** The text of the scripted effect or trigger that the game would use. */
export function calleeNamed(project: Project, symbol: SymbolId): Place | undefined {
  const [fact] = definingFacts(project, symbol);
  return fact && parameterScope(project, fact.file, fact.start);
}

/** The text that the innermost of these nested blocks calls. */
export function calleeOf(project: Project, file: SourceFile, blocks: readonly Node[]): Place | undefined {
  const { names, rules, inlineScripts } = project;
  const tree = project.tree(file);
  const call = blocks.at(-1);
  if (call === undefined) return undefined;
  if (tree.key(call) === names.id('inline_script')) {
    const leaf = tree.find(call, names.id('script'), Kind.Leaf);
    const script = leaf === NO_NODE ? undefined : inlineScripts?.fileNamed(tree.valueSpelling(leaf));
    return script && parameterScope(project, script, 0);
  }
  if (blocks.length === 1 && !project.isInlineScript(file)) return undefined;
  return rules.callables.map(({ id }) => calleeNamed(project, { set: id, name: tree.key(call) })).find(Boolean);
}

/** For the key of an argument: the parameter that it fills. */
export function argumentMention(project: Project, { file, blocks }: Spot, word: Word): Mention | undefined {
  const { inValue, spelling: name, start, end } = word;
  const within = inValue ? undefined : calleeOf(project, file, blocks);
  const isParameter = within && parametersIn(project, within).some((each) => each.name === project.names.fold(name));
  return isParameter
    ? { symbol: { set: project.sets.parameter, name, within }, role: 'reference', start, end }
    : undefined;
}

/** Where calls give a parameter its value. */
export function* argumentsFor(
  project: Project,
  { name }: SymbolId,
  callee: Place,
  files: readonly SourceFile[],
): Generator<Occurrence> {
  const isInline = project.isInlineScript(callee.file);
  const called = isInline
    ? { set: project.sets.file, name: project.names.id(callee.file.key) }
    : enclosingDefinition(project, callee.file, callee.start)?.symbol;
  for (const { file, start } of called ? referencesOf(project, called, { files }) : []) {
    if (file.kind !== 'script') continue;
    const tree = project.tree(file);
    const call = tree.pathAt(start).at(isInline ? -2 : -1);
    const isCall = call !== undefined && (!isInline || tree.key(call) === project.names.id('inline_script'));
    for (const node of isCall ? tree.children(call) : []) {
      if (tree.key(node) !== project.names.fold(name)) continue;
      const [key] = wordsOfStatement(tree, node);
      yield { file, start: key.start, end: key.end };
    }
  }
}
