/** The games' own documentation dumps. They are patched by hand, so each entry is read on its own. */
import { Byte } from '../base/byte';
import { decode } from '../base/encoding';
import { findEither, findLineEnd, viewOf } from '../base/four-bytes';
import type { Name, Names } from '../base/names';

export interface LogEntry {
  /** All that follows its name. See {@link describedIn}. */
  body: string;
  scopes: string[];
  targets: string[];
  comparable: boolean;
}

export type Log = Map<string, LogEntry>;

const ENTRY_START = /^(?:## (\w+)[ \t]*$|(\w+) - )/m;
const LABELLED = /^\**(Traits|Supported Scopes|Supported Targets)\**:(.*)$/gim;

/** The Jomini games put commas between scopes, and spaces within one: `landed title, province`. */
const SCOPE_NAME = { spaces: /\w+/g, commas: /\w+(?: \w+)*/g };
type Separator = keyof typeof SCOPE_NAME;

function scopeNames(list: string, separator: Separator): string[] {
  const names = list.match(SCOPE_NAME[separator]) ?? [];
  return separator === 'spaces' ? names : names.map((name) => name.replaceAll(' ', '_'));
}

/** Description and usage. */
export function describedIn({ body }: LogEntry): string {
  return body.replace(LABELLED, '').trim();
}

function parseEntry(chunk: string, log: Log, separator: Separator): void {
  const start = ENTRY_START.exec(chunk);
  if (!start) return;
  const entry: LogEntry = {
    body: chunk.slice(start.index + start[0].length),
    scopes: [],
    targets: [],
    comparable: false,
  };
  for (let line; (line = LABELLED.exec(entry.body));) {
    const label = line[1].toLowerCase();
    if (label === 'traits') entry.comparable = line[2].includes('<=');
    else if (label === 'supported scopes') entry.scopes = scopeNames(line[2], separator);
    else entry.targets = scopeNames(line[2], separator);
  }
  log.set((start[1] ?? start[2]).toLowerCase(), entry);
}

function parseEntries(text: string, separator: Separator = 'spaces'): Log {
  const log: Log = new Map();
  let chunks: string[];
  if (/^## \w+/m.test(text)) chunks = text.split(/^(?=## )/m);
  else if (/^-{20}/m.test(text)) chunks = text.split(/^-{20,}/m);
  else chunks = text.split(/^(?=\w+ - )(?<=^Supported \w+:.*\n\s*)/m);
  for (const chunk of chunks) parseEntry(chunk, log, separator);
  return log;
}

const textOf = (bytes: Buffer): string => decode(bytes, 'utf8').replaceAll('\r', '');

/** `triggers.log` or `effects.log`, in the plain or the Markdown layout. */
export function parseLog(bytes: Buffer, separator: Separator): Log {
  return parseEntries(textOf(bytes), separator);
}

/** Stellaris's `trigger_docs.log`: triggers, then effects. */
export function parseCombinedLog(bytes: Buffer): [triggers: Log, effects: Log] {
  const [, triggers = '', effects = ''] = textOf(bytes).split(/DOCUMENTATION ==.*/);
  return [parseEntries(triggers), parseEntries(effects)];
}

const CATEGORY_LABEL = ', Category: '.length;

/** Lines of `- name, Category: A, B`. The file has tens of thousands, so no strings are made. */
export function readModifierLog(bytes: Buffer, names: Names, add: (name: Name, categories: Name) => void): void {
  const view = viewOf(bytes);
  const readLine = (start: number): number => {
    const comma = findEither(view, Byte.Comma, Byte.LineFeed, start, bytes.length);
    const end = findLineEnd(view, comma, bytes.length);
    if (comma + CATEGORY_LABEL < end && bytes[start] === Byte.Minus && bytes[start + 1] === Byte.Space) {
      const categories = names.intern(bytes, comma + CATEGORY_LABEL, end);
      add(names.fold(names.intern(bytes, start + 2, comma)), categories);
    }
    return end;
  };
  for (let start = 0; start < bytes.length;) start = readLine(start) + 1;
}

/** Lines of `Tag: name`, in old Stellaris's `setup.log` and in some Jomini dumps. */
export function readModifierTags(bytes: Buffer): { name: string; categoryBits?: string }[] {
  const tags = textOf(bytes).matchAll(/\bTag: (\w+)(?:, Categories: (\d+))?[ \t]*(?:,|$)/gm);
  return Array.from(tags, ([, name, categoryBits]) => ({ name, categoryBits }));
}
