/** A definition as a template, whose `$NAME$` values are the slots. */
import { createHash } from 'node:crypto';
import { definitionsIn } from '../../model/definitions';
import { readableFile } from '../../model/position';
import type { Project } from '../../resolve/project';
import { Flag, ROOT } from '../../syntax/tree';
import { miss, nearestNames, notInModel, type Miss } from '../answer';
import { printValue } from '../edits/print';
import type { ScriptValue } from '../edits/request';

export interface Archetype {
  /** With the given values in their slots. */
  content: string;
  /** Each value that is one whole `$NAME$`, in order. */
  slots: { name: string; isQuoted: boolean }[];
  /** Of the whole file. */
  sourceHash: string;
}

export function archetype(
  project: Project,
  request: { file: string; name: string; values?: Record<string, ScriptValue> },
): Archetype | Miss {
  const file = readableFile(project, request.file);
  if (!file) return notInModel();
  const definitions = file.kind === 'script' ? definitionsIn(project, file) : [];
  const definition = definitions.find(({ id }) => id.toLowerCase() === request.name.toLowerCase());
  if (!definition) {
    const ids = definitions.map(({ id }) => id);
    return miss('symbol_not_found', `That file defines no "${request.name}".`, nearestNames(request.name, ids));
  }
  const [tree, lines] = [project.tree(file), project.lines(file)];
  const slots: Archetype['slots'] = [];
  let [content, copied] = ['', definition.start];
  for (const node of tree.descendants(ROOT)) {
    if (tree.start(node) < definition.start || tree.end(node) > definition.end || tree.hasBody(node)) continue;
    const name = tree.valueText(node);
    if (!/^\$\w+\$$/.test(name)) continue;
    slots.push({ name, isQuoted: tree.has(node, Flag.ValueQuoted) });
    const value = request.values?.[name];
    if (!value) continue;
    content += lines.text(copied, tree.valueStart(node)) + printValue(value);
    copied = tree.end(node);
  }
  content += lines.text(copied, definition.end);
  return { content, slots, sourceHash: createHash('sha256').update(lines.bytes).digest('hex') };
}
