/** Carries a change of the game's file into the mod's copy: by line and, where lines conflict, by statement. */
import { diffIndices } from 'node-diff3';
import { contentStart, encodingOf, whyNotText, type Encoding } from '../../base/encoding';
import { Names } from '../../base/names';
import { findInstances } from '../../resolve/instances';
import type { Project } from '../../resolve/project';
import { parseScript } from '../../syntax/parser';
import type { FileKind } from '../../vfs/source-file';
import { mergeLines, mergeParts, type Versions } from './merge-parts';
import { entriesOf, statementsOf } from './parts';

export interface Merge {
  state: 'unchanged' | 'merged' | 'conflict';
  /** Of a conflict: the mod's file with the game's side taken wherever lines conflict. It is only for showing. */
  bytes: Buffer;
}

/** One character for each byte, so that no encoding is assumed and none is changed. */
const asText = (bytes: Buffer): string => bytes.toString('latin1', contentStart(bytes));

/** Without the byte order mark, carriage returns and the white space at the end. */
export function normalised(bytes: Buffer): string {
  const text = asText(bytes).replaceAll('\r\n', '\n');
  let end = text.length;
  while (end > 0 && ' \t\r\n'.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

export function merge(versions: Versions<Buffer>, kind: FileKind): Merge {
  const all = [versions.base, versions.ours, versions.theirs];
  const [base, ours, theirs] = all.map(normalised);
  const unchanged: Merge = { state: 'unchanged', bytes: versions.ours };
  // A file with nothing but comments is there to switch the game's off, whatever that holds.
  if (base === theirs || ours === theirs || (ours !== base && !/^[ \t]*[^\s#]/m.test(ours))) return unchanged;
  if (all.some(whyNotText)) return { ...unchanged, state: 'conflict' };

  const names = new Names('utf8');
  const faultsIn = (text: string): number =>
    kind === 'script' ? parseScript(Buffer.from(text, 'latin1'), names).problems.length : 0;
  const isSound = (text: string): boolean => {
    const faults = faultsIn(text);
    return faults === 0 || faults <= Math.max(faultsIn(ours), faultsIn(theirs));
  };
  const byStatement = (): string | undefined => {
    if (kind !== 'script' && kind !== 'localisation') return undefined;
    const [b, o, t] = [base, ours, theirs].map((text) =>
      kind === 'script' ? statementsOf(text, names) : entriesOf(text),
    );
    return b && o && t && mergeParts({ base: b, ours: o, theirs: t });
  };
  const byLine = mergeLines({ base, ours, theirs }, (_ours, game) => game);
  const isDone = byLine.isClean && isSound(byLine.text);
  const text = isDone ? byLine.text : byStatement();
  if (text === undefined || !(isDone || isSound(text)))
    return { state: 'conflict', bytes: inStyleOf(versions.ours, byLine.text) };
  return text === ours ? unchanged : { state: 'merged', bytes: inStyleOf(versions.ours, text) };
}

/** With the file's byte order mark and ending. Its lines keep their line ends, and new ones get the commoner kind. */
function inStyleOf(bytes: Buffer, text: string): Buffer {
  const original = asText(bytes);
  const before = normalised(bytes).split('\n');
  const ends = original.match(/\r?\n/g) ?? [];
  const usual = ends.filter((end) => end === '\r\n').length * 2 > ends.length ? '\r\n' : '\n';
  const lines = text.split('\n');
  const kept = before.map((_line, index) => ends[index] ?? usual);
  const isMixed = ends.some((end) => end !== usual);
  let chosen = kept;
  for (const { buffer1, buffer2 } of isMixed ? diffIndices(before, lines).reverse() : [])
    chosen = chosen.slice(0, buffer1[0]).concat(Array(buffer2[1]).fill(usual), chosen.slice(buffer1[0] + buffer1[1]));
  const body = lines.map((line, index) => (index === 0 ? '' : isMixed ? chosen[index - 1] : usual) + line).join('');
  const bodyLength = before.reduce((sum, line, index) => sum + line.length + (ends[index - 1]?.length ?? 0), 0);
  const mark = bytes.subarray(0, contentStart(bytes));
  return Buffer.concat([mark, Buffer.from(body + original.slice(bodyLength), 'latin1')]);
}

interface MergedFile {
  state: Merge['state'];
  base64: string;
  encoding: Encoding;
  /** The ids of the definitions that the game's file has gained and lost. */
  added: string[];
  removed: string[];
}

/** The versions are in Base64. */
export function mergeFiles(
  project: Project,
  { files }: { files: (Versions<string> & { file: string })[] },
): MergedFile[] {
  const { workspace, names } = project;
  return files.map((each) => {
    const file = workspace.find(each.file);
    const [base, ours, theirs] = [each.base, each.ours, each.theirs].map((text) => Buffer.from(text, 'base64'));
    const { state, bytes } = merge({ base, ours, theirs }, file?.kind ?? 'asset');
    const encoding = encodingOf(bytes, file ? workspace.encodingOf(file) : 'utf8') ?? 'windows-1252';
    const [before, after] = [base, theirs].map((text) => {
      const instances =
        file?.kind === 'script' && !base.equals(theirs) ? findInstances(project, file, parseScript(text, names)) : [];
      return new Set(instances.map(({ name }) => names.text(name)).filter(Boolean));
    });
    const [added, removed] = [[...after].filter((id) => !before.has(id)), [...before].filter((id) => !after.has(id))];
    return { state, base64: state === 'unchanged' ? '' : bytes.toString('base64'), encoding, added, removed };
  });
}
