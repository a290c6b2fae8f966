import { Flag, Kind, NO_NODE, ROOT, type Node } from '../../syntax/tree';
import { changeField, setWord } from './fields';
import { definitionsNamed, findDefinition } from './locate';
import { EditRefused, type FieldChange, type Splice } from './request';
import type { Source } from './source';

/** Copies a definition's bytes, comments and all, to just below it. */
export function cloneDefinition(source: Source, name: string, newName: string, overrides: FieldChange[]): Splice {
  const { tree, raw } = source;
  const original = findDefinition(source, name);
  if (definitionsNamed(source, newName).length > 0) {
    throw new EditRefused(`"${newName}" is already defined in this file. Choose another newSymbol.`);
  }
  const siblings = tree.children(ROOT);
  const start = tree.start(tree.has(original, Flag.Prefixed) ? siblings[siblings.indexOf(original) - 1] : original);
  const end = tree.end(original);

  let copy = source.fragment(source.indentAt(start) + raw.slice(start, end));
  const apply = (change: (definition: Node) => Splice): void => {
    copy = copy.edited(change(copy.tree.children(ROOT).at(-1) as Node));
  };
  const nameKey = source.findDefinitions().find(({ node }) => node === original)?.nameKey;
  apply((definition) => rename(copy, definition, newName, nameKey));
  for (const override of overrides) apply((definition) => changeField(copy, definition, override));

  const lineEnd = source.lineEnd(end);
  const at = /^[ \t]*(#|$)/.test(raw.slice(end, lineEnd)) ? lineEnd : end;
  return { start: at, end: at, bytes: source.style.lineEnd.repeat(2) + copy.raw };
}

function rename(source: Source, definition: Node, name: string, nameKey: string = 'id'): Splice {
  const { tree } = source;
  const id = tree.find(definition, tree.names.id(nameKey), Kind.Leaf);
  return id === NO_NODE
    ? source.splice(tree.start(definition), tree.keyEnd(definition), name)
    : setWord(source, id, name);
}
