/** Changing single values in another program's configuration, so that every other character stays as it is. */
import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';

export type Table = Record<string, unknown>;
export type Path = (string | number)[];

/** A file format. Each edit takes the file's text and returns the new text. */
export interface Format {
  /** Throws when the text is malformed. */
  parse(text: string): unknown;
  comments(text: string): string[];
  /** Adds a key, with the tables above it that are missing, or an element of an array. */
  insert(text: string, path: Path, value: unknown): string;
  replace(text: string, path: Path, value: unknown): string;
  remove(text: string, path: Path): string;
  /** Whether the value at `path` is written in a way that strict readers refuse. */
  needsRewrite?(text: string, path: Path): boolean;
}

/** A change was refused because it would delete these settings or comments of the user. */
export class WouldLose extends Error {
  constructor(readonly items: string[]) {
    super(`The change would remove ${items.join(', ')}`);
  }
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** Throws when something other than a table is at `path` or above it. */
export function tableAt(root: unknown, path: string[]): Table | undefined {
  const parent = path.length > 0 ? tableAt(root, path.slice(0, -1)) : undefined;
  const value = path.length > 0 ? parent?.[path.at(-1)!] : root;
  if (value !== undefined && !isTable(value)) throw new Error(`${path.join('.') || 'The top level'} is not a table`);
  return value;
}

/** Makes the table at `path` equal to `table` by editing only the values that differ. */
export function setTable(format: Format, text: string, path: string[], table: Table): string {
  const start = format.needsRewrite?.(text, path) ? format.remove(text, path) : text;
  const result = update(format, start, path, tableAt(format.parse(start), path), table);

  const kept = new Set(format.comments(result));
  const lost = format.comments(text).filter((comment) => !kept.has(comment));
  if (lost.length > 0) throw new WouldLose(lost);
  if (!isDeepStrictEqual(format.parse(result), withValue(format.parse(text), path, table))) {
    throw new Error(`${path.join('.')} is laid out in a way that cannot be edited safely`);
  }
  return result;
}

/** A copy of `root` that has `value` at `path`. */
export function withValue(root: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const table = isTable(root) ? root : {};
  return { ...table, [key]: withValue(table[key], rest, value) };
}

function update(format: Format, text: string, path: Path, before: unknown, after: unknown): string {
  if (isDeepStrictEqual(before, after)) return text;
  if (before === undefined) return format.insert(text, path, after);
  if (after === undefined) return format.remove(text, path);
  if (isTable(before) && isTable(after)) {
    // Removals come last, since a TOML table that is written as dotted keys vanishes with its last key.
    for (const key of new Set([...Object.keys(after), ...Object.keys(before)])) {
      text = update(format, text, [...path, key], before[key], after[key]);
    }
    return text;
  }
  if (!Array.isArray(before) || !Array.isArray(after)) return format.replace(text, path, after);
  if (before.length === after.length) {
    return after.reduce((edited, item, index) => update(format, edited, [...path, index], before[index], item), text);
  }
  let index = 0;
  for (const { added, removed, value: items } of diffArrays(before, after)) {
    for (const item of items) {
      if (removed) text = format.remove(text, [...path, index]);
      else if (added) text = format.insert(text, [...path, index++], item);
      else index++;
    }
  }
  return text;
}
