/** Reads `error.log` in pieces and groups its repeats. The game goes on appending, so a reader keeps its place. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { decode, encodingOf } from '../../base/encoding';
import type { LogPlace } from './log-places';

/** `docs/limits.md` lists these. */
const LIMITS = { bytesPerRead: 16 * 2 ** 20, lineBytes: 2000, linesPerEntry: 200, messages: 20_000 };
const PIECE_BYTES = 2 ** 20;
const SAMPLE_BYTES = 256;

/** A time, a date or level, and a source file, of which each game writes some. */
const HEADER = /^(?:\[\d\d:\d\d:\d\d\](?:\[[^\]]*\]){0,3}|\[[^\]]+\.(?:cpp|h):\d+\]): ?/;
const WRAPPED = /^Error: "([^]*)" in file: "([^"]*)"/;
const NUMBERED = /^(Parsing Errors\. File: "[^"]*", Error:)\s*\n/;

/** One wrapper can hold many messages, each with a line of its own. */
function messagesOf(entry: string): string[] {
  if (!WRAPPED.test(entry) && !NUMBERED.test(entry)) return [entry];
  const [, inner, file] = WRAPPED.exec(entry) ?? [];
  const [, opening] = NUMBERED.exec(entry) ?? [];
  const rows = (inner ?? entry.slice(opening.length)).split('\n').filter((row) => row.trim() !== '');
  if (rows.length === 0) return [entry];
  if (opening) return rows.map((row) => `${opening} ${row.replace(/^\s*\[\d+\]: /, '')}`);
  return rows.map((row) => `${row.trim()} in file: "${file}"`);
}

export class LogReader {
  /** For the caller. Searching by id reads every file, so a message is placed once for each log that the game begins. */
  readonly places = new Map<string, LogPlace | undefined>();
  /** For the caller: each message as {@link readable} gives it. */
  readonly texts = new Map<string, string>();
  /** For the caller: when the log had last been written as each message reached its present count. */
  readonly seen = new Map<string, { count: number; at: number }>();
  /** How often each message occurs, in the order of first occurrence. */
  private counts = new Map<string, number>();
  private omitted = 0;
  private offset = 0;
  /** The bytes at the log's start and just before `offset`. They differ once the game has begun a new log. */
  private sample = '';
  private entry: string[] = [];
  /** What has been read of a line that has not ended. */
  private partial = '';

  /** Reads some of what is new. `omitted` counts the entries past the limit on different messages. */
  read(file: string): { counts: Map<string, number>; omitted: number; isComplete: boolean; modified: number } {
    const descriptor = openSync(file, 'r');
    try {
      const { size, mtimeMs } = fstatSync(descriptor);
      const piece = Buffer.allocUnsafe(PIECE_BYTES);
      const textAt = (at: number, length: number): string =>
        piece.toString('latin1', 0, readSync(descriptor, piece, 0, length, at));
      const sample = (): string => {
        const length = Math.min(SAMPLE_BYTES, this.offset);
        return textAt(0, length) + textAt(this.offset - length, length);
      };
      if (sample() !== this.sample) Object.assign(this, new LogReader());
      const end = Math.min(size, this.offset + LIMITS.bytesPerRead);
      for (let text; this.offset < end && (text = textAt(this.offset, PIECE_BYTES)); this.offset += text.length) {
        const lines = (this.partial + text).split('\n');
        this.partial = (lines.pop() as string).slice(0, LIMITS.lineBytes);
        for (const line of lines) this.take(line);
      }
      this.sample = sample();
      // The last entry may yet grow, so it is counted in a copy.
      const ended = new LogReader();
      [ended.counts, ended.entry, ended.omitted] = [new Map(this.counts), [...this.entry], this.omitted];
      ended.take(this.partial);
      ended.endEntry();
      return { counts: ended.counts, omitted: ended.omitted, isComplete: end === size, modified: mtimeMs };
    } finally {
      closeSync(descriptor);
    }
  }

  private take(whole: string): void {
    const line = whole.slice(0, LIMITS.lineBytes).replace(/^\xef\xbb\xbf|\r$/g, '');
    const header = HEADER.exec(line)?.[0];
    if (header) this.endEntry();
    // A wrapper names its file in its last line, so that one is always kept.
    this.entry[Math.min(this.entry.length, LIMITS.linesPerEntry)] = line.slice(header?.length);
  }

  private endEntry(): void {
    const entry = this.entry.join('\n').trim();
    this.entry = [];
    for (const whole of entry === '' ? [] : messagesOf(entry)) {
      const message = whole.slice(0, LIMITS.lineBytes);
      const count = this.counts.get(message);
      if (count) this.counts.set(message, count + 1);
      // A slice would keep the whole piece that it was cut from in memory.
      else if (this.counts.size < LIMITS.messages)
        this.counts.set(Buffer.from(message, 'latin1').toString('latin1'), 1);
      else this.omitted++;
    }
  }
}

/** A message as text that is safe to print. A log quotes the mods' files, in whatever encoding each has. */
export function readable(message: string): string {
  if (!/[^ -~\n\t]/.test(message)) return message;
  const bytes = Buffer.from(message, 'latin1');
  return decode(bytes, encodingOf(bytes, 'windows-1252') ?? 'utf8').replace(/[^\P{Cc}\n\t]/gu, ' ');
}
