import type { EntryResults } from '../checks/localisation/check';
import type { Script } from '../index/script';
import type { Instance } from '../index/instances';
import type { Diagnostic, Layer, TextSource } from '../base/types';
import { NO_INTS } from '../base/int-list';
import type { Lines } from '../base/lines';
import type { LocalisationTable } from '../syntax/localisation';
import type { Tree } from '../syntax/tree';
import type { EditorBuffer } from './editor-buffer';
import type { Stamp } from './stamp';

/** An `asset` is only a name: it is never read. */
export type FileKind = 'script' | 'localisation' | 'shader' | 'table' | 'rules' | 'asset';

/** The steps that a file goes through. Each may read what earlier steps found in any file. */
export const enum Phase {
  /** Definitions, complex enums and localisation keys. */
  Define,
  /** Subtypes and value sets. */
  Collect,
  Check,
}
export const PHASES = [Phase.Define, Phase.Collect, Phase.Check] as const;

/** Which text of a file counts. `failedRead` stands for the disk's text until reading it succeeds. */
export type TextState = TextSource | 'failedRead';

/** A file's bytes and what is derived from them. All of it can be dropped and worked out again. */
export class Content {
  lines?: Lines = undefined;
  tree?: Tree = undefined;
  table?: LocalisationTable = undefined;
  /** Until `table` is made: the last content of this file that had one, most of which will serve again. */
  earlier?: Content = undefined;
  /** These two also depend on other files, through inline scripts and subtypes. */
  script?: Script = undefined;
  instances?: Instance[] = undefined;

  constructor(
    readonly bytes: Buffer,
    /** Why the file cannot be checked; `bytes` is then empty. */
    readonly problem?: string,
  ) {}
}

/** A diagnostic that one file's check found, perhaps in another file. */
export interface Reported extends Diagnostic {
  /** The absolute path of that other file. */
  in?: string;
  suppressed?: boolean;
}

export class SourceFile {
  /** The logical path in lower case: what overriding and rules compare. */
  readonly key: string;
  /** No higher layer overrides or replaces it. */
  visible = false;
  onDisk = false;
  state: TextState = 'disk';
  stamp?: Stamp = undefined;
  buffer?: EditorBuffer = undefined;
  /** Content under judgement; `null` for a deletion. */
  proposal?: Buffer | null = undefined;
  content?: Content = undefined;

  /** By phase: what it adds to the index, and the names that it looked up there. */
  readonly facts: Int32Array[] = [NO_INTS, NO_INTS, NO_INTS];
  readonly lookups: Int32Array[] = [NO_INTS, NO_INTS, NO_INTS];
  /** Set, name and offset of everything that it refers to. */
  references: Int32Array = NO_INTS;
  reported: readonly Reported[] = [];
  unchecked = 0;
  /** Of a localisation file. Dropped when the index changes for anything that it looked up. */
  entryResults?: EntryResults = undefined;
  /** What was thrown while working on it. It is then never shown as clean. */
  failure?: string = undefined;
  /** False when it lies outside the folders that the game reads, or in a language that is not needed. */
  loaded = false;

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
