/** The two ends of a parameter: `$NAME$` in a scripted effect, trigger or inline script, and `NAME =` in its calls. */
import type { Name } from '../base/names';
import type { Project } from '../resolve/project';
import type { Node } from '../syntax/tree';
import type { SourceFile, Place } from '../vfs/source-file';
import { declarationsOf } from './declarations';
import { enclosingDefinition } from './definitions';
import { inlineCallAt, inlineCallsTo } from './inline-calls';
import { parameterScope, parametersIn } from './locals';
import { placesUsing } from './occurrences';
import type { Mention, SymbolAtPosition } from './position';
import type { Occurrence, SymbolId } from './symbol';
import { type Word, wordsOfStatement } from './words';

/** The text of the scripted effect or trigger that the game would use. */
export function calleeNamed(project: Project, symbol: SymbolId): Place | undefined {
  const [first] = declarationsOf(project, symbol);
  return first && parameterScope(project, first.file, first.start);
}

/** The text that the innermost of these nested blocks calls. */
export function calleeOf(project: Project, file: SourceFile, blocks: readonly Node[]): Place | undefined {
  const { rules } = project;
  const tree = project.tree(file);
  const call = blocks.at(-1);
  if (call === undefined) return undefined;
  const inline = inlineCallAt(project, file, call);
  if (inline) return inline.template && parameterScope(project, inline.template, 0);
  if (blocks.length === 1 && !project.isInlineScript(file)) return undefined;
  return rules.callables.map(({ id }) => calleeNamed(project, { set: id, name: tree.key(call) })).find(Boolean);
}

/** For the key of an argument: the parameter that it fills. */
export function argumentMention(project: Project, { file, blocks }: SymbolAtPosition, word: Word): Mention | undefined {
  const { inValue, spelling: name, start, end } = word;
  const within = inValue ? undefined : calleeOf(project, file, blocks);
  const isParameter = within && parametersIn(project, within).some((each) => each.name === project.names.fold(name));
  return isParameter
    ? { symbol: { set: project.sets.parameter, name, within }, role: 'reference', start, end }
    : undefined;
}

/** Where calls give a parameter its value. */
export function argumentsFor(project: Project, parameter: Name, callee: Place): Occurrence[] {
  const called = enclosingDefinition(project, callee.file, callee.start);
  const calls = project.isInlineScript(callee.file)
    ? inlineCallsTo(project, callee.file)
    : (called ? placesUsing(project, called) : [])
        .filter(({ file }) => file.kind === 'script')
        .flatMap(({ file, start }) =>
          project
            .tree(file)
            .pathAt(start)
            .slice(-1)
            .map((node) => ({ file, node })),
        );
  return calls.flatMap(({ file, node }) => {
    const tree = project.tree(file);
    const given = tree.children(node).filter((child) => tree.key(child) === project.names.fold(parameter));
    return given.map((child) => wordsOfStatement(tree, child)[0]).map(({ start, end }) => ({ file, start, end }));
  });
}
