import { crc32 } from 'node:zlib';
import { addTo } from '../base/add-to';
import { isMedia } from './game-copy';

/** The media files of one folder in one layer, as the first scan found them. */
export interface MediaFolder {
  rank: number;
  absolute: string;
  /** From the layer's root, with a closing slash. */
  path: string;
  names: string[];
}

/**
 * Most of a game's files are art and sound, and a mod asks about few of them. So they stay names in a list until
 * something asks about their folder.
 */
export class GameMedia {
  /** By logical path in lower case. */
  private readonly waiting = new Map<string, MediaFolder[]>();
  private last?: MediaFolder;
  /** Undefined until the first scan has ended. */
  private sum?: number;

  /** The files of a folder come together. */
  add(rank: number, { absolute, path }: { absolute: string; path: string }, name: string): void {
    if (this.last?.absolute !== absolute)
      addTo(this.waiting, path.toLowerCase(), (this.last = { rank, absolute, path, names: [] }));
    this.last.names.push(name);
  }

  /** Ends the first scan, and returns what it found. */
  close(): MediaFolder[] {
    const folders = [...this.waiting.values()].flat();
    this.sum = folders.reduce((sum, { absolute, names }) => sum + crc32(`${absolute}/${names.join('/')}`), 0);
    return folders;
  }

  /** Of the names that the first scan found. */
  get checksum(): number | undefined {
    return this.sum;
  }

  /** Hands over the folders that may have a file at this logical path, in lower case. */
  takeAround(key: string): MediaFolder[] {
    return this.sum !== undefined && isMedia(key) ? this.take(key.slice(0, key.lastIndexOf('/') + 1)) : [];
  }

  take(folderKey: string): MediaFolder[] {
    const folders = this.waiting.get(folderKey) ?? [];
    this.waiting.delete(folderKey);
    return folders;
  }

  takeAll(): MediaFolder[] {
    return [...this.waiting.keys()].flatMap((key) => this.take(key));
  }
}
