/** The games' own documentation dumps. They are patched by hand, so each entry is read on its own. */
import { Byte } from '../base/byte';
import { decode } from '../base/encoding';
import { findEither, findLineEnd, viewOf } from '../base/four-bytes';
import type { Name, Names } from '../base/names';

export interface LogEntry {
  /** All that follows its name. See {@link describedIn}. */
  body: string;
  /** Where it may be used. */
  scopes: string[];
  /** What it takes or, for an iterator or a link, where it leads. */
  targets: string[];
  /** Such as `yes/no` or `character target`. */
  traits: string;
  /** A link that is written with a prefix, as `title:k_france` is. */
  needsData: boolean;
  /** A link that stands for a kind of word, such as a number. */
  isWildCard: boolean;
}

export type Log = Map<string, LogEntry>;

interface DumpedOnAction {
  /** The name of the scope that ROOT has, or `none`. */
  root: string;
  /** The game fires it, and not only script. */
  isFromCode: boolean;
}

/** Names are in lower case. */
export interface Dump {
  trigger: Log;
  effect: Log;
  /** A name may occur both with and without data. */
  links: [name: string, entry: LogEntry][];
  /** The names under which the game's code saves scopes. */
  savedScopes: string[];
  scopeTypes: string[];
  onActions: Map<string, DumpedOnAction>;
  /** `value` is a field, where the dump tells one. */
  modifiers: { name: string; value?: string }[];
}

const ENTRY_START = /^(?:###? (\w+)[ \t]*$|(\w+) - )/m;
const LABELLED =
  /^\**(Traits|(?:Supported|Input|Output) Scopes?|Supported Targets|Requires Data|Wild Card)\**:(.*)$/gim;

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

export function emptyEntry(body: string): LogEntry {
  return { body, scopes: [], targets: [], traits: '', needsData: false, isWildCard: false };
}

function parseEntry(chunk: string, separator: Separator): Dump['links'] {
  const start = ENTRY_START.exec(chunk);
  if (!start) return [];
  const entry = emptyEntry(chunk.slice(start.index + start[0].length));
  for (let line; (line = LABELLED.exec(entry.body));) {
    const label = line[1].toLowerCase();
    if (label === 'traits') entry.traits = line[2].trim();
    else if (label === 'requires data') entry.needsData = line[2].includes('yes');
    else if (label === 'wild card') entry.isWildCard = line[2].includes('yes');
    else if (label === 'supported scopes' || label === 'input scopes') entry.scopes = scopeNames(line[2], separator);
    else entry.targets = scopeNames(line[2], separator);
  }
  return [[(start[1] ?? start[2]).toLowerCase(), entry]];
}

function parseEntries(text: string, separator: Separator = 'spaces'): Dump['links'] {
  let chunks: string[];
  if (/^###? \w+/m.test(text)) chunks = text.split(/^(?=###? )/m);
  else if (/^-{20}/m.test(text)) chunks = text.split(/^-{20,}/m);
  else chunks = text.split(/^(?=\w+ - )(?<=^(?:Supported|Output) \w+:.*\n\s*)/m);
  return chunks.flatMap((chunk) => parseEntry(chunk, separator));
}

const textOf = (bytes: Buffer): string => decode(bytes, 'utf8').replaceAll('\r', '');

/** `triggers.log` or `effects.log`, in the plain or the Markdown layout. */
export function parseLog(bytes: Buffer, separator: Separator): Log {
  return new Map(parseEntries(textOf(bytes), separator));
}

/** `event_targets.log`, or Stellaris's `scopes.log`. */
export function parseLinks(bytes: Buffer, separator: Separator): Dump['links'] {
  return parseEntries(textOf(bytes), separator);
}

/** The list that ends `event_targets.log`. */
export function parseSavedScopes(bytes: Buffer): string[] {
  const [, names = ''] = textOf(bytes).toLowerCase().split('saved from code:');
  return names.match(/^\w+$/gm) ?? [];
}

/** `event_scopes.log` has a line for each, which newer versions end with a colon. */
export function parseScopeTypes(bytes: Buffer): string[] {
  return textOf(bytes).match(/^[a-z_]+(?=:?$)/gm) ?? [];
}

export function parseOnActions(bytes: Buffer): Dump['onActions'] {
  const entries = textOf(bytes).matchAll(/^(\w+):\nFrom Code: (\w+)\nExpected Scope: (\w[\w ]*)/gm);
  return new Map(
    Array.from(entries, ([, name, fromCode, root]) => [
      name.toLowerCase(),
      { root: root.trim().replaceAll(' ', '_'), isFromCode: fromCode === 'Yes' },
    ]),
  );
}

/** A Jomini game's `modifiers.log`: `Tag: name`, or `name:` above its mask. `$TYPE$` in a name stands for a definition. */
export function parseModifiers(bytes: Buffer): Dump['modifiers'] {
  const entries = textOf(bytes).matchAll(/^(?:Tag: ([\w$]+)|(\w+):\n +Mask:)/gm);
  return Array.from(entries, ([, tag, name]) => ({ name: (tag ?? name).toLowerCase() }));
}

/** Stellaris's `trigger_docs.log`: triggers, then effects. */
export function parseCombinedLog(bytes: Buffer): [triggers: Log, effects: Log] {
  const [, triggers = '', effects = ''] = textOf(bytes).split(/DOCUMENTATION ==.*/);
  return [new Map(parseEntries(triggers)), new Map(parseEntries(effects))];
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

/** Lines of `Tag: name`, in old Stellaris's `setup.log`. */
export function readModifierTags(bytes: Buffer): { name: string; categoryBits?: string }[] {
  const tags = textOf(bytes).matchAll(/\bTag: (\w+)(?:, Categories: (\d+))?[ \t]*(?:,|$)/gm);
  return Array.from(tags, ([, name, categoryBits]) => ({ name, categoryBits }));
}
