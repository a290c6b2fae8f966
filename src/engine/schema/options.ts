import type { Severity } from '../base/types';
import { Byte } from '../base/byte';
import { Slot, type Node, type Tree } from '../syntax/tree';
import { decode } from '../base/encoding';
import { ANY_SCOPE, type ScopeReplacement, type ScopeTable } from './scopes';

/** The sources of a schema, in the order in which they apply. Each may amend what those before it say. */
export type RuleOrigin = 'cwt' | 'correction' | 'dump' | 'learned';

/** Rules in the CWT language. Only those of origin `cwt` are a file on disk; for the others, `path` is a label. */
export interface RuleText {
  origin: RuleOrigin;
  path: string;
  bytes: Buffer;
}

export interface RuleFile extends RuleText {
  tree: Tree;
}

/** Where a rule or declaration is written. */
export interface RuleSource {
  file: RuleFile;
  node: Node;
}

export interface Cardinality {
  min: number;
  max: number;
  /** Written with `~`: too few is only a warning. */
  soft: boolean;
}

/** The `## name = value` comments before a statement, by lower-case name. `<>` is kept at the start of a value. */
export type Options = ReadonlyMap<string, string>;

const NO_OPTIONS: Options = new Map();
const OPTION = /^[^#\r\n]*##(?!#)[ \t]*(\w+)[ \t]*(?:=[ \t]*)?([^#\r\n]*)/gm;
const CLOSER = /^[^#\r\n]*\}/gm;
const DOCUMENTATION = /^\s*###+[ \t]*(.*)/gm;
const SEVERITIES: Record<string, Severity> = {
  error: 'error',
  warning: 'warning',
  info: 'info',
  information: 'info',
  hint: 'hint',
};
const parsed = new Map<string, Options>();
const cardinalities = new Map<string, Cardinality>();

/** From the last token before a statement up to that statement. */
export function gapBefore(source: RuleSource): [number, number] {
  return [gapStart(source), source.file.tree.start(source.node)];
}

function gapStart({ file: { tree }, node }: RuleSource): number {
  const previous = node - Slot.Width;
  if (previous <= 0) return 0;
  const isParent = tree.hasBody(previous) && tree.after(previous) > node;
  return isParent ? tree.valueStart(previous) : tree.end(previous);
}

/** Whether there is a run of exactly two `#`. Most gaps have none, and need not become text. */
function holdsOption(bytes: Buffer, start: number, end: number): boolean {
  let run = 0;
  for (let i = start; i < end; i++) {
    if (bytes[i] === Byte.Hash) run++;
    else if (run === 2) return true;
    else run = 0;
  }
  return false;
}

/** Comments inside blocks that closed in the gap belong to no statement. */
function commentsBefore(source: RuleSource, text: string): string {
  if (!text.includes('}') || source.node === Slot.Width) return text;
  let from = 0;
  while (CLOSER.test(text)) from = CLOSER.lastIndex;
  return text.slice(from);
}

export function readOptions(source: RuleSource): Options {
  const { bytes, tree } = source.file;
  const start = gapStart(source);
  const end = tree.start(source.node);
  if (!holdsOption(bytes, start, end)) return NO_OPTIONS;
  const gap = bytes.toString('latin1', start, end);
  // Most gaps are one of a few cardinality lines.
  const known = parsed.get(gap);
  if (known) return known;
  const options = new Map<string, string>();
  const comments = commentsBefore(source, gap);
  for (let match; (match = OPTION.exec(comments));) options.set(match[1].toLowerCase(), match[2].trim());
  if (gap.length < 60) parsed.set(gap, options);
  return options;
}

export function readDocumentation(source: RuleSource): string {
  const gap = decode(source.file.bytes.subarray(...gapBefore(source)), 'utf8');
  return Array.from(commentsBefore(source, gap).matchAll(DOCUMENTATION), (match) => match[1].trim()).join('\n');
}

export function optionWords(value: string | undefined): string[] {
  return value?.match(/[^\s{}",<>=]+/g) ?? [];
}

export function parseCardinality(value: string | undefined): Cardinality | undefined {
  const known = value === undefined ? undefined : cardinalities.get(value);
  if (known) return known;
  const match = /^(~?)(-?\d+)\.+(-?\d+|inf)/i.exec(value ?? '');
  if (!match) return undefined;
  const max = Number(match[3]);
  const cardinality = { min: Number(match[2]), max: max >= 0 ? max : Infinity, soft: match[1] === '~' };
  cardinalities.set(match[0], cardinality);
  return cardinality;
}

export function parseSeverity(value: string | undefined): Severity | undefined {
  return value === undefined ? undefined : SEVERITIES[value.toLowerCase()];
}

export function parseReplacement(options: Options, scopes: ScopeTable): ScopeReplacement | undefined {
  const value = options.get('replace_scope') ?? options.get('replace_scopes');
  if (value === undefined) return undefined;
  const replacement: ScopeReplacement = { froms: [], previous: [] };
  for (const [, word, alias] of value.toLowerCase().matchAll(/(\w+)\s*=\s*"?(\w+)/g)) {
    const scope = scopes.find(alias);
    if (word === 'this') replacement.current = scope;
    else if (word === 'root') replacement.root = scope;
    else if (/^(from|prev)+$/.test(word)) {
      const list = word.startsWith('from') ? replacement.froms : replacement.previous;
      while (list.length < word.length / 4) list.push(ANY_SCOPE);
      list[word.length / 4 - 1] = scope;
    }
  }
  return replacement;
}
