import type { Lines } from '../base/lines';
import type { Layer, TextSource } from '../base/types';
import type { LocalisationTable } from '../syntax/localisation';
import type { Tree } from '../syntax/tree';
import type { EditorBuffer } from './editor-buffer';
import type { Stamp } from './stamp';

/** An `asset` is only a name: it is never read. */
export type FileKind = 'script' | 'localisation' | 'shader' | 'table' | 'rules' | 'asset';

export const holdsDefines = (path: string): boolean => /(^|\/)common\/defines(\/|\.lua$)/i.test(path);

/** Which text of a file counts. `failedRead` stands for the disk's text until reading it succeeds. */
export type TextState = TextSource | 'failedRead';

/** A file's bytes as they count now, and what was parsed from them. They can be dropped and read again. */
export class Content {
  lines?: Lines = undefined;
  tree?: Tree = undefined;
  table?: LocalisationTable = undefined;

  constructor(
    readonly bytes: Buffer,
    /** Why the file cannot be checked; `bytes` is then empty. */
    readonly problem?: string,
  ) {}
}

export class SourceFile {
  /** The logical path in lower case: what overriding and rules compare. */
  readonly key: string;
  /** No higher layer overrides or replaces it. */
  visible = false;
  onDisk = false;
  /** False while it is as a listing showed it, with no link on the way. That spares resolving every file's path. */
  mayBeLinked = true;
  state: TextState = 'disk';
  stamp?: Stamp = undefined;
  buffer?: EditorBuffer = undefined;
  /** Content under judgement; `null` for a deletion. */
  proposal?: Buffer | null = undefined;
  content?: Content = undefined;

  constructor(
    readonly id: number,
    /** Like `path`, it changes only in letter case, where the file system ignores that. */
    public absolute: string,
    /** From the root of its layer, with forward slashes. */
    public path: string,
    readonly layer: Layer,
    /** Its layer's place in the load order. */
    readonly rank: number,
    readonly kind: FileKind,
  ) {
    this.key = path.toLowerCase();
  }

  get bufferCounts(): boolean {
    return this.state === 'buffer' || this.state === 'conflict';
  }

  get exists(): boolean {
    return this.proposal === undefined ? this.onDisk || this.bufferCounts : this.proposal !== null;
  }
}

/** A span of one file. */
export interface Place {
  file: SourceFile;
  start: number;
  end: number;
}
