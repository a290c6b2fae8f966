import { isUtf8 } from 'node:buffer';
import { contentStart, decode } from '../base/encoding';
import { meansMissing } from '../base/failed-reads';
import type { TextSource } from '../base/types';
import { MAX_TEXT_BYTES, readFromDisk } from './reader';
import { isUnchanged, stampOf, type Stamp } from './stamp';

/** What a file held when it was last read. An editor may open it in either of the games' encodings. */
interface DiskText {
  /** The likelier of the two readings. */
  text: string;
  asUtf8: string;
  as8Bit: string;
  hasByteOrderMark: boolean;
}

/** The longest that a busy server may take to hear of an opened file. */
const OPENING_MS = 10_000;
const MOST_OVERTAKEN = 8;

/** Editors hide the byte order mark and may convert line ends, so neither makes two texts differ. */
const comparable = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/**
 * An editor's text for one file, and whether it counts. That depends on its base: the text that the disk had when the
 * editor last opened, saved or reloaded the file.
 *
 * | The disk has                   | No unsaved changes | Unsaved changes                 |
 * | ------------------------------ | ------------------ | ------------------------------- |
 * | the base, or the buffer's text | `buffer`           | `buffer`                        |
 * | anything else                  | `disk`             | `conflict`: the buffer counts   |
 *
 * It reads the disk by itself and belongs to no engine, so neither a scan nor a new engine can change the answer.
 */
export class EditorBuffer {
  /** `null` for a missing file, and undefined until a read has succeeded. */
  private disk?: DiskText | null;
  private stamp?: Stamp;
  /** What the disk had before that, while a clean buffer lagged behind. The editor may still be reloading one. */
  private overtaken: DiskText[] = [];
  /** `null` for a missing file, and undefined while the first successful read is still to supply it. */
  private base?: string | null;
  private isBaseLost = false;
  private hasDiskMoved = false;

  constructor(
    private readonly path: string,
    public text: string,
    /** It has unsaved changes. */
    public dirty: boolean,
  ) {
    this.compareWithDisk();
  }

  get source(): TextSource {
    if (!this.hasDiskMoved) return 'buffer';
    return this.dirty ? 'conflict' : 'disk';
  }

  /** Undefined when the file is missing or has never been read. */
  get hasByteOrderMark(): boolean | undefined {
    return this.disk?.hasByteOrderMark;
  }

  /** The editor changed or reloaded its text, or says whether it is saved. */
  update(text: string, dirty: boolean): void {
    this.compareWithDisk();
    // The next keystroke can overtake the news of a save.
    if (!this.hasDiskMoved && this.disk !== undefined) this.rebase(this.disk?.text ?? null);
    // Plain LSP reports a reload as an edit.
    const isLateReload =
      !this.dirty && text !== this.text && this.overtaken.some((each) => shows(each, comparable(text)));
    const isReloaded = this.hasDiskMoved && (this.diskShows(text) || isLateReload);
    const isNews = this.dirty || text !== this.text;
    if (isReloaded || (!dirty && isNews)) this.rebase(comparable(text));
    this.text = text;
    this.dirty = dirty && !isReloaded;
    this.decide();
  }

  /**
   * The editor wrote the file, so what the disk has is the new base even where it differs from the text: the user may
   * have typed on during the save, or the encoding may lack some letters.
   */
  markSaved(): void {
    this.disk = this.base = undefined;
    this.isBaseLost = this.hasDiskMoved = false;
    this.dirty = this.compareWithDisk() && !this.diskShows(this.text);
  }

  /**
   * The editor has just read this text from the disk. If the disk has other text that is new, it was written while the
   * news of the opening was on its way. Older text differs only because the editor chose another encoding.
   */
  markOpened(): void {
    if (!this.stamp || Date.now() - this.stamp.modified > OPENING_MS) return;
    this.rebase(comparable(this.text));
    this.decide();
  }

  /** The disk changed under the unsaved text before this object was made, so the real base is unknown. */
  markConflict(): void {
    this.dirty = this.isBaseLost = true;
    this.decide();
  }

  /** False when the file could not be read. The last answer then stands, and the next call tries again. */
  compareWithDisk(): boolean {
    if (this.disk !== undefined && this.stamp && isUnchanged(this.stamp, stampOf(this.path))) return true;
    const { stamp, bytes, errorCode } = readFromDisk(this.path, MAX_TEXT_BYTES);
    this.stamp = stamp;
    if (errorCode && !meansMissing(errorCode)) return false;
    const before = this.disk;
    this.disk = errorCode ? null : diskTextOf(bytes);
    if (!this.hasDiskMoved || this.dirty) this.overtaken = [];
    else if (before && before.text !== this.disk?.text)
      this.overtaken = [before, ...this.overtaken.slice(0, MOST_OVERTAKEN)];
    if (this.base === undefined) this.base = this.disk?.text ?? null;
    this.decide();
    return true;
  }

  private rebase(base: string | null): void {
    this.base = base;
    this.isBaseLost = false;
  }

  private decide(): void {
    const { disk, base } = this;
    if (disk === undefined) this.hasDiskMoved = this.isBaseLost;
    else {
      const hasBase = disk ? typeof base === 'string' && shows(disk, base) : base === null;
      this.hasDiskMoved = (this.isBaseLost || !hasBase) && !this.diskShows(this.text);
    }
  }

  private diskShows(text: string): boolean {
    return !!this.disk && shows(this.disk, comparable(text));
  }
}

function diskTextOf(bytes: Buffer): DiskText {
  const start = contentStart(bytes);
  const asUtf8 = comparable(decode(bytes, 'utf8'));
  const as8Bit = comparable(decode(bytes.subarray(start), 'windows-1252'));
  return { text: isUtf8(bytes) ? asUtf8 : as8Bit, asUtf8, as8Bit, hasByteOrderMark: start > 0 };
}

const shows = ({ asUtf8, as8Bit }: DiskText, text: string): boolean => text === asUtf8 || text === as8Bit;
