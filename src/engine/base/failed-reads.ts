/** Remembers reads that the file system refused, to tell when what was worked out without them should be done again. */
export class FailedReads {
  private readonly reads: (() => unknown)[] = [];

  get isEmpty(): boolean {
    return this.reads.length === 0;
  }

  /** Runs a read, and lets any error through. */
  track<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      // A missing path is an answer, and its arrival changes the stamp of its folder.
      const { code } = error as NodeJS.ErrnoException;
      if (code && !meansMissing(code)) this.reads.push(read);
      throw error;
    }
  }

  /** Tries them again. */
  anySucceeds(): boolean {
    return this.reads.some((read) => {
      try {
        read();
        return true;
      } catch {
        return false;
      }
    });
  }
}

/** Whether an error of the file system says that nothing is there, as opposed to something that cannot be read now. */
export const meansMissing = (errorCode: string | undefined): boolean =>
  errorCode === 'ENOENT' || errorCode === 'ENOTDIR';
