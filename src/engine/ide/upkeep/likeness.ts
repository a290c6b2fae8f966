/** Whether a file is a mere copy of the one that it hides. */
import { readFileSync } from 'node:fs';
import type { Project } from '../../resolve/project';
import { readBytes } from '../../vfs/reader';
import type { SourceFile } from '../../vfs/source-file';
import { isUnchanged, stampOf, type Stamp } from '../../vfs/stamp';
import { normalised } from './merge';

type Stamps = [ours: Stamp | undefined, theirs: Stamp | undefined];

/** Most files that differ do so this early, and a large mod hides tens of megabytes. */
const HEAD_BYTES = 4096;

/** By the hidden file. */
const comparisons = new WeakMap<SourceFile, { ours: SourceFile; stamps: Stamps; isAlike: boolean }>();

export const isText = ({ kind, key }: SourceFile): boolean => kind !== 'asset' || /\.(lua|csv|settings)$/.test(key);

/** Texts may differ in byte order mark and line ends. */
export function areAlike(project: Project, ours: SourceFile, theirs: SourceFile): boolean {
  const stamps: Stamps = [stampOf(ours.absolute), stampOf(theirs.absolute)];
  if (ours.bufferCounts) return readAlike(project, ours, theirs, stamps);
  let known = comparisons.get(theirs);
  if (known?.ours !== ours || !known.stamps.every((stamp, i) => isUnchanged(stamp, stamps[i])))
    comparisons.set(theirs, (known = { ours, stamps, isAlike: readAlike(project, ours, theirs, stamps) }));
  return known.isAlike;
}

function readAlike({ workspace }: Project, ours: SourceFile, theirs: SourceFile, [a, b]: Stamps): boolean {
  try {
    if (!isText(ours)) return a?.size === b?.size && readFileSync(ours.absolute).equals(readFileSync(theirs.absolute));
    if (!ours.bufferCounts && !startAlike(ours, theirs)) return false;
    const bytes = ours.bufferCounts ? workspace.content(ours).bytes : readFileSync(ours.absolute);
    return normalised(bytes) === normalised(readFileSync(theirs.absolute));
  } catch {
    // A file that cannot be read is not known to be a copy.
    return false;
  }
}

/** One head may reach further into the text than the other, unless that other is its whole file. */
function startAlike(ours: SourceFile, theirs: SourceFile): boolean {
  const [shorter, longer] = [headOf(ours), headOf(theirs)].sort((a, b) => a.text.length - b.text.length);
  return shorter.isWhole ? shorter.text === longer.text : longer.text.startsWith(shorter.text);
}

function headOf({ absolute }: SourceFile): { text: string; isWhole: boolean } {
  const head = readBytes(absolute, HEAD_BYTES);
  return { text: normalised(head), isWhole: head.length < HEAD_BYTES };
}
