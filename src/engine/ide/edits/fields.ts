/** The three things that can be done to a field. Every typed operation comes down to these. */
import { Flag, type Node } from '../../syntax/tree';
import { findField, requireBlock } from './locate';
import { printEntry, printValue, type Layout } from './print';
import type { FieldChange, ScriptEntry, ScriptValue, Splice } from './request';
import type { Source } from './source';

const isSpace = (character: string | undefined): boolean => character === undefined || character <= ' ';

export function changeField(source: Source, definition: Node, change: FieldChange): Splice {
  const field = findField(source.tree, definition, change.path ?? []);
  if (change.action === 'append') return appendEntry(source, field, change.entry);
  return change.action === 'set' ? setValue(source, field, change.value) : deleteField(source, field);
}

export function appendEntry(source: Source, block: Node, entry: ScriptEntry, onOneLine: boolean = false): Splice {
  const { tree, raw } = source;
  const brace = tree.end(requireBlock(tree, block)) - 1;
  if (!source.beginsLine(brace)) {
    return source.splice(brace, brace, `${isSpace(raw[brace - 1]) ? '' : ' '}${printEntry(entry)} `);
  }
  const sibling = tree.children(block).findLast((child) => source.beginsLine(tree.start(child)));
  const unit = source.style.indentUnit;
  const indent = sibling === undefined ? source.indentAt(brace) + unit : source.indentAt(tree.start(sibling));
  const at = source.lineStart(brace);
  return source.splice(at, at, `${indent}${printEntry(entry, onOneLine ? undefined : { indent, unit })}\n`);
}

function setValue(source: Source, field: Node, value: ScriptValue): Splice {
  const { tree, raw } = source;
  const end = tree.end(field);
  const layout: Layout | undefined = source.beginsLine(tree.start(field))
    ? { indent: source.indentAt(tree.start(field)), unit: source.style.indentUnit }
    : undefined;
  const touchesNext = !isSpace(raw[end]) && !'}#'.includes(raw[end]);
  const text = printValue(value, layout) + (touchesNext ? ' ' : '');
  // A colour's `rgb` stays before a new list of numbers, and goes with anything else.
  const dropsTag = tree.hasBody(field) && tree.valueText(field) !== '' && value.kind !== 'list';
  const operator = tree.operator(field);
  if (dropsTag || !operator) return source.splice(tree.keyEnd(field), end, ` ${operator || '='} ${text}`);
  return source.splice(tree.valueStart(field), end, text);
}

function deleteField(source: Source, field: Node): Splice {
  const { tree, raw } = source;
  const start = tree.start(field);
  let end = tree.end(field);
  while (raw[end] === ' ' || raw[end] === '\t') end++;
  if (source.beginsLine(start) && source.lineEnd(end) === end) {
    return source.splice(source.lineStart(start), end + (raw.startsWith('\r\n', end) ? 2 : 1), '');
  }
  return source.splice(start, end, isSpace(raw[start - 1]) || isSpace(raw[end]) ? '' : ' ');
}

/** Gives a leaf a new word, keeping its quotes if it has any. */
export function setWord(source: Source, leaf: Node, value: string): Splice {
  return setValue(source, leaf, { kind: source.tree.has(leaf, Flag.ValueQuoted) ? 'string' : 'identifier', value });
}
