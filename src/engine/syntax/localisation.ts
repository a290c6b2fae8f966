import { Byte } from '../base/byte';
import type { ChangedLines } from './changed-lines';
import { contentStart } from '../base/encoding';
import { findEither, findLineEnd, viewOf } from '../base/four-bytes';
import { IntList } from '../base/int-list';
import { isLineEnd } from './lexer';
import { NO_NAME, type Name, type Names } from '../base/names';
import { quote } from '../base/quote';
import type { Span, SyntaxProblem } from './tree';

/** An entry of a {@link LocalisationTable}. */
export type Entry = number;

const enum Slot {
  Key,
  KeyStart,
  TextStart,
  TextEnd,
  Width,
}

export interface LocalisationHeader extends Span {
  /** In lower case, without `l_`. */
  language: string;
}

export interface LocalisationProblem extends SyntaxProblem {
  /** `quotes`: the entry counts, but its text is not properly quoted. `syntax`: the line is lost. */
  kind: 'syntax' | 'quotes';
}

/** How a table came from an earlier one: its entries from `first` up to `oldAfter` became those up to `newAfter`. */
export interface TableEdit extends ChangedLines {
  first: Entry;
  oldAfter: Entry;
  newAfter: Entry;
}

const MAX_PROBLEMS = 1000;
const MAX_LINE_BYTES = 64 * 1024;
const rows = new IntList();

/** The entries of a YML or CSV localisation file, numbered from 0. */
export class LocalisationTable {
  readonly count: number;

  constructor(
    private readonly rows: Int32Array,
    readonly header: LocalisationHeader | undefined,
    readonly problems: readonly LocalisationProblem[],
    readonly edit?: { of: WeakRef<LocalisationTable>; steps: readonly TableEdit[] },
  ) {
    this.count = rows.length / Slot.Width;
  }

  /** As spelt. */
  key(entry: Entry): Name {
    return this.rows[entry * Slot.Width + Slot.Key];
  }

  keyStart(entry: Entry): number {
    return this.rows[entry * Slot.Width + Slot.KeyStart];
  }

  /** Inside the quotes. In CSV, the text is all the cells after the key: see {@link csvCell}. */
  textStart(entry: Entry): number {
    return this.rows[entry * Slot.Width + Slot.TextStart];
  }

  textEnd(entry: Entry): number {
    return this.rows[entry * Slot.Width + Slot.TextEnd];
  }

  /** The last entry that starts at or before an offset, or -1. */
  entryAt(offset: number): Entry {
    let low = -1;
    for (let high = this.count - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (this.keyStart(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The table of a YML file after changes below its header, reading only the lines that changed. */
  edited(bytes: Buffer, runs: readonly ChangedLines[], names: Names): LocalisationTable | undefined {
    const unedited = new LocalisationTable(this.rows, this.header, this.problems, { of: new WeakRef(this), steps: [] });
    return runs.reduce<LocalisationTable | undefined>((table, lines) => table?.withRun(bytes, lines, names), unedited);
  }

  private withRun(bytes: Buffer, lines: ChangedLines, names: Names): LocalisationTable | undefined {
    const { start, oldEnd, newEnd } = lines;
    if (!this.header || start <= this.header.end || this.problems.length >= MAX_PROBLEMS) return undefined;
    const shift = newEnd - oldEnd;
    const first = this.entryAt(start - 1) + 1;
    const oldAfter = this.entryAt(oldEnd - 1) + 1;
    rows.length = 0;
    rows.pushAll(this.rows.subarray(0, first * Slot.Width));
    const problems = this.problems.filter((problem) => problem.start < start);
    readYmlLines(bytes.subarray(0, newEnd), start, names, problems);
    const moved = rows.length;
    rows.pushAll(this.rows.subarray(oldAfter * Slot.Width));
    const { items, length } = rows;
    for (let row = moved; row < length; row += Slot.Width) {
      for (let slot = Slot.KeyStart; slot <= Slot.TextEnd; slot++) items[row + slot] += shift;
    }
    for (const problem of this.problems.filter((each) => each.start >= oldEnd)) {
      problems.push({ ...problem, start: problem.start + shift, end: problem.end + shift });
    }
    const step = { ...lines, first, oldAfter, newAfter: moved / Slot.Width };
    const edit = this.edit && { of: this.edit.of, steps: [...this.edit.steps, step] };
    return new LocalisationTable(rows.cut(), this.header, problems.slice(0, MAX_PROBLEMS), edit);
  }
}

/** Calls `visit` with each line that is neither blank nor a comment, less the white space around it. */
function eachLine(bytes: Buffer, from: number, visit: (start: number, end: number) => void): void {
  const { length } = bytes;
  const view = viewOf(bytes);
  for (let i = from; i < length;) {
    while (i < length && bytes[i] <= Byte.Space) i++;
    if (i === length) return;
    const next = findLineEnd(view, i, length);
    let end = next;
    while (bytes[end - 1] <= Byte.Space) end--;
    if (bytes[i] !== Byte.Hash) visit(i, end);
    i = next;
  }
}

/** Such a line still defines its key, with no text. */
function tooLong(start: number): LocalisationProblem {
  const message = `This line is longer than ${MAX_LINE_BYTES / 1024} KB, and is not checked`;
  return { kind: 'syntax', start, end: start + 1, message };
}

function addRow(key: Name, keyStart: number, textStart: number, textEnd: number): void {
  rows.push(key);
  rows.pushThree(keyStart, textStart, textEnd);
}

/** Not YAML: an entry is one line, and its text runs from the first quote to the last. */
export function parseYml(bytes: Buffer, names: Names): LocalisationTable {
  const problems: LocalisationProblem[] = [];
  rows.length = 0;
  const header = readYmlLines(bytes, contentStart(bytes), names, problems);
  return new LocalisationTable(rows.cut(), header, problems);
}

/** Adds rows and problems, and returns the header when the first line is one. */
function readYmlLines(
  bytes: Buffer,
  from: number,
  names: Names,
  problems: LocalisationProblem[],
): LocalisationHeader | undefined {
  const report = (kind: LocalisationProblem['kind'], start: number, end: number, message: string): void => {
    if (problems.length < MAX_PROBLEMS) problems.push({ kind, start, end, message });
  };
  let header: LocalisationHeader | undefined;
  let isFirstLine = true;
  const view = viewOf(bytes);

  eachLine(bytes, from, (start, end) => {
    const mayBeHeader = isFirstLine;
    isFirstLine = false;
    const isTooLong = end - start > MAX_LINE_BYTES;
    if (isTooLong) problems.push(tooLong(start));
    let keyEnd = findEither(view, Byte.Colon, Byte.Quote, start, end);
    if (keyEnd === end || keyEnd === start || bytes[keyEnd] !== Byte.Colon) {
      return report('syntax', start, end, 'Expected an entry, written as key:0 "text"');
    }
    let i = keyEnd + 1;
    while (bytes[keyEnd - 1] <= Byte.Space) keyEnd--;
    while (i < end && (bytes[i] <= Byte.Space || (bytes[i] >= Byte.Zero && bytes[i] <= Byte.Nine))) i++;
    const key = names.intern(bytes, start, keyEnd);

    if (i === end || bytes[i] === Byte.Hash) {
      const word = names.text(names.fold(key));
      if (!word.startsWith('l_')) report('syntax', start, end, `${quote(names.text(key))} has no text`);
      else if (mayBeHeader) header = { language: word.slice(2), start, end: keyEnd };
      return;
    }
    if (isTooLong) return addRow(key, start, i, i);
    const opens = bytes[i] === Byte.Quote;
    let close = end - 1;
    while (close > i && bytes[close] !== Byte.Quote) close--;
    if (!opens || close === i) {
      const problem = opens ? 'has no closing quote' : 'does not start with a quote';
      report('quotes', i, end, `The text of ${quote(names.text(key))} ${problem}`);
      return addRow(key, start, opens ? i + 1 : i, end);
    }
    let rest = close + 1;
    while (rest < end && bytes[rest] <= Byte.Space) rest++;
    if (rest < end && bytes[rest] !== Byte.Hash) {
      report('quotes', rest, end, `There is more after the closing quote of ${quote(names.text(key))}`);
    }
    addRow(key, start, i + 1, close);
  });
  return header;
}

export function parseCsv(bytes: Buffer, names: Names): LocalisationTable {
  const problems: LocalisationProblem[] = [];
  rows.length = 0;
  eachLine(bytes, contentStart(bytes), (start, end) => {
    const isTooLong = end - start > MAX_LINE_BYTES;
    if (isTooLong) problems.push(tooLong(start));
    let keyEnd = start;
    while (keyEnd < end && bytes[keyEnd] !== Byte.Semicolon) keyEnd++;
    const key = names.intern(bytes, start, keyEnd);
    const textStart = Math.min(keyEnd + 1, end);
    if (key !== NO_NAME) addRow(key, start, textStart, isTooLong ? textStart : end);
  });
  return new LocalisationTable(rows.cut(), undefined, problems);
}

/** A cell of a CSV row, counted from the one after the key. A short row gives an empty span. */
export function csvCell(bytes: Buffer, table: LocalisationTable, entry: Entry, column: number): Span {
  const rowEnd = table.textEnd(entry);
  let start = table.textStart(entry);
  for (let passed = 0; passed < column && start < rowEnd; start++) if (bytes[start] === Byte.Semicolon) passed++;
  let end = start;
  while (end < rowEnd && bytes[end] !== Byte.Semicolon && !isLineEnd(bytes[end])) end++;
  return { start, end };
}
