import { join } from 'node:path';
import { isDlcText } from '../setup/planning/archive';
import { readZipEntry, zipEntries, type ZipEntry } from '../setup/zip';

/** The art and sound of a zipped DLC, which count as files of its layer and are read from the zip. */
export class ZippedAssets {
  /** By the absolute path that each would have if it were unpacked. */
  readonly entries = new Map<string, ZipEntry>();

  constructor(
    root: string,
    private readonly zip: string,
  ) {
    try {
      for (const entry of zipEntries(zip)) if (!isDlcText(entry.path)) this.entries.set(join(root, entry.path), entry);
    } catch {
      // It was sound when it was planned. So it has changed, and the next plan says what is wrong.
    }
  }

  /** Undefined for a file that is not in the zip. */
  read(absolute: string, limit: number): Buffer | undefined {
    const entry = this.entries.get(absolute);
    if (entry && entry.size > limit) throw new Error(`it has more than ${Math.round(limit / 2 ** 20)} MB`);
    return entry && readZipEntry(this.zip, entry);
  }
}
