import { MAX_DEPTH, MAX_STATEMENTS } from '../syntax/tree';

const MB = 2 ** 20;
const MAX_PIECE_BYTES = 4 * MB;
const MAX_TOTAL_BYTES = 64 * MB;
/** Mods count by recursion, a few calls to each step. A fragment that is handed in as an argument counts as a call. */
const MAX_CALL_DEPTH = 1000;
const MAX_CALLS = 500_000;

const count = (number: number): string => number.toLocaleString('en');

/** Ends an expansion that has outgrown a limit. The message completes "The inline scripts of this file …". */
export class OverLimit extends Error {}

/** What one call took, with all the calls inside it. */
export interface Cost {
  bytes: number;
  calls: number;
  statements: number;
  /** The most calls, and blocks, that were open at once. */
  depth: number;
  nesting: number;
}

/** How much the inline scripts of one file may still make. What was taken back counts too. */
export class ExpansionBudget {
  private bytes = 0;
  private calls = 0;
  private statements = 0;
  private depth = 0;
  private nesting = 0;
  private peakDepth = 0;
  private peakNesting = 0;

  renew(): void {
    this.bytes = this.calls = this.statements = 0;
    this.unwind();
  }

  unwind(): void {
    this.depth = this.nesting = this.peakDepth = this.peakNesting = 0;
  }

  /** Called before a word or a script of this size is made. */
  spend(bytes: number): void {
    if (bytes > MAX_PIECE_BYTES) throw new OverLimit(`make a word or script of more than ${MAX_PIECE_BYTES / MB} MB`);
    if ((this.bytes += bytes) > MAX_TOTAL_BYTES)
      throw new OverLimit(`make more than ${MAX_TOTAL_BYTES / MB} MB of text`);
  }

  statement(): void {
    if (++this.statements > MAX_STATEMENTS) throw new OverLimit(`make more than ${count(MAX_STATEMENTS)} statements`);
  }

  enterCall(path: string): void {
    if (++this.depth > MAX_CALL_DEPTH)
      throw new OverLimit(`call each other more than ${count(MAX_CALL_DEPTH)} deep, in ${path}`);
    if (++this.calls > MAX_CALLS) throw new OverLimit(`make more than ${count(MAX_CALLS)} calls`);
    this.peakDepth = Math.max(this.peakDepth, this.depth);
  }

  leaveCall(): void {
    this.depth--;
  }

  enterBlock(): void {
    if (++this.nesting > MAX_DEPTH) throw new OverLimit(`nest blocks more than ${MAX_DEPTH} deep`);
    this.peakNesting = Math.max(this.peakNesting, this.nesting);
  }

  leaveBlock(): void {
    this.nesting--;
  }

  /** Starts to measure. Pass the result to {@link since}. */
  mark(): Cost {
    const { bytes, calls, statements, peakDepth: depth, peakNesting: nesting } = this;
    this.peakDepth = this.depth;
    this.peakNesting = this.nesting;
    return { bytes, calls, statements, depth, nesting };
  }

  since(mark: Cost): Cost {
    const cost = {
      bytes: this.bytes - mark.bytes,
      calls: this.calls - mark.calls,
      statements: this.statements - mark.statements,
      depth: this.peakDepth - this.depth,
      nesting: this.peakNesting - this.nesting,
    };
    this.peakDepth = Math.max(this.peakDepth, mark.depth);
    this.peakNesting = Math.max(this.peakNesting, mark.nesting);
    return cost;
  }

  /** False, with nothing spent, when it would pass a limit. */
  spendAgain({ bytes, calls, statements, depth, nesting }: Cost): boolean {
    if (this.bytes + bytes > MAX_TOTAL_BYTES || this.calls + calls > MAX_CALLS) return false;
    if (this.statements + statements > MAX_STATEMENTS) return false;
    if (this.depth + depth > MAX_CALL_DEPTH || this.nesting + nesting > MAX_DEPTH) return false;
    this.bytes += bytes;
    this.calls += calls;
    this.statements += statements;
    this.peakDepth = Math.max(this.peakDepth, this.depth + depth);
    this.peakNesting = Math.max(this.peakNesting, this.nesting + nesting);
    return true;
  }
}
