const MB = 2 ** 20;
const MAX_PIECE_BYTES = 4 * MB;
const MAX_TOTAL_BYTES = 64 * MB;

/** Ends an expansion that has outgrown a limit. The message completes "The inline scripts of this file …". */
export class OverLimit extends Error {}

/** How much text the substitution of arguments may still make for one file. */
export class Allowance {
  private left = MAX_TOTAL_BYTES;

  renew(): void {
    this.left = MAX_TOTAL_BYTES;
  }

  /** Called before a word or a script of this size is made. */
  spend(bytes: number): void {
    if (bytes > MAX_PIECE_BYTES) throw new OverLimit(`make a word or script of more than ${MAX_PIECE_BYTES / MB} MB`);
    if ((this.left -= bytes) < 0) throw new OverLimit(`make more than ${MAX_TOTAL_BYTES / MB} MB of text`);
  }
}
