import { resolve, sep } from 'node:path';
import type { Game } from '../setup/game';
import type { Layer, ProjectPlan } from '../base/types';
import { decode, encodingOf, type Encoding } from '../base/encoding';
import { Folder } from './folder';
import { matchesAny } from './patterns';
import { bytesOfText, contentOf, hasByteOrderMark, MAX_TEXT_BYTES, readFromDisk, showsAs } from './reader';
import { SourceFile, type Content, type FileKind } from './source-file';
import { isUnchanged, stampOf } from './stamp';

const KINDS: Record<string, FileKind | undefined> = {
  txt: 'script',
  gui: 'script',
  gfx: 'script',
  sfx: 'script',
  asset: 'script',
  map: 'script',
  shader: 'shader',
  fxh: 'shader',
};

const IGNORES_CASE = process.platform === 'win32' || process.platform === 'darwin';
const diskKey = (absolute: string): string => (IGNORES_CASE ? absolute.toLowerCase() : absolute);
const liesIn = (path: string, folder: string): boolean => diskKey(path + sep).startsWith(diskKey(folder + sep));

const isVisible = (file: SourceFile): boolean => file.visible;

/** The files of all layers: which exist, which are overridden, and which text of each counts. */
export class Workspace {
  /** By id. A file that has gone keeps its place, and is no longer visible. */
  readonly files: SourceFile[] = [];
  private readonly byAbsolute = new Map<string, SourceFile>();
  /** The files of every layer that have one logical path. */
  private readonly byKey = new Map<string, SourceFile[]>();
  private readonly layers: { layer: Layer; root: string; folder: Folder; hidden: Set<string> }[];
  private readonly isIgnored: (absolute: string) => boolean;

  constructor(
    private readonly plan: ProjectPlan,
    private readonly game: Game,
    /** A file appeared, vanished or has other content. */
    private readonly onChange: (file: SourceFile) => void,
  ) {
    const roots = plan.layers.map((layer) => resolve(layer.root));
    this.layers = plan.layers.map((layer, rank) => ({
      layer,
      root: roots[rank],
      hidden: new Set(plan.layers.slice(rank + 1).flatMap(({ replacePaths }) => replacePaths.map(normalisePath))),
      folder: new Folder(roots[rank], '', {
        enters: (absolute) => !roots.includes(absolute),
        appeared: (absolute, path) =>
          this.setOnDisk(this.byAbsolute.get(diskKey(absolute)) ?? this.add(absolute, path, rank), true),
        vanished: (absolute) => this.setOnDisk(this.byAbsolute.get(diskKey(absolute)), false),
      }),
    }));
    this.isIgnored = matchesAny(plan.settings.ignorePatterns);
  }

  *scan(): Generator<void> {
    for (const { folder } of this.layers) yield* folder.update();
  }

  /** Finds files that came or went in the layers that users edit, and in any that holds one of `paths`. */
  rescan(paths: readonly string[] = []): void {
    for (const { layer, root, folder } of this.layers) {
      const isAsked = layer.origin === 'workspace' || paths.some((path) => liesIn(resolve(path), root));
      if (isAsked) Array.from(folder.update());
    }
  }

  find(absolute: string): SourceFile | undefined {
    return this.byAbsolute.get(diskKey(absolute)) ?? this.byAbsolute.get(diskKey(resolve(absolute)));
  }

  /** Like {@link find}, but also for a file that does not exist yet. Undefined outside every layer. */
  place(path: string): SourceFile | undefined {
    const absolute = resolve(path);
    const known = this.find(absolute);
    if (known) return known;
    const holders = this.layers.filter(({ root }) => liesIn(absolute, root) && absolute.length > root.length);
    const innermost = holders.sort((a, b) => b.root.length - a.root.length)[0];
    if (!innermost) return undefined;
    const logical = absolute.slice(innermost.root.length + 1).replaceAll(sep, '/');
    return /(^|\/)(\.|node_modules\/)/.test(logical)
      ? undefined
      : this.add(absolute, logical, this.layers.indexOf(innermost));
  }

  within(folder: string): SourceFile[] {
    return this.files.filter((file) => liesIn(file.absolute, resolve(folder)));
  }

  /** The file that the game would read at a logical path, given in lower case. */
  at(key: string): SourceFile | undefined {
    return this.byKey.get(key)?.find(isVisible);
  }

  /** Every layer's file at a logical path, overridden ones too, lowest first. */
  stack(key: string): SourceFile[] {
    return (this.byKey.get(key) ?? []).filter((file) => file.exists).sort((a, b) => a.rank - b.rank);
  }

  /** The logical path in lower case, less a content root such as `in_game/`. */
  contentKey(file: SourceFile): string {
    if (this.game.contentRoots.length === 0) return file.key;
    const root = this.game.contentRoots.find((folder) => file.key.startsWith(`${folder}/`));
    return root ? file.key.slice(root.length + 1) : file.key;
  }

  encodingOf(file: SourceFile): Encoding {
    if (file.kind === 'rules') return 'utf8';
    return file.kind === 'localisation' ? this.game.localisation.encoding : this.game.scriptEncoding;
  }

  /** Mods mix encodings, and an editor opens each file in its own. Columns have to count as it does. */
  encodingInEditor(file: SourceFile, bytes: Buffer): Encoding {
    const ofGame = this.encodingOf(file);
    return ofGame === 'utf8' || file.bufferCounts ? ofGame : (encodingOf(bytes, ofGame) ?? 'utf8');
  }

  content(file: SourceFile): Content {
    if (!file.content) {
      const known = file.stamp;
      file.content = this.read(file);
      // Results may be in hand for bytes that were dropped, or never read because the cache had them.
      if (known && !isUnchanged({ ...known, recent: false }, file.stamp)) this.onChange(file);
    }
    return file.content;
  }

  /** Whether all that was worked out from `known`, columns too, holds for what the file has now. */
  readsAlike(file: SourceFile, known: Content, now: Content): boolean {
    if (now.problem !== known.problem || !now.bytes.equals(known.bytes)) return false;
    return !known.lines || known.lines.encoding === this.encodingInEditor(file, now.bytes);
  }

  /** Compares one file with the disk. */
  refresh(file: SourceFile): void {
    if (file.kind === 'asset' || !file.onDisk) return;
    const stamp = stampOf(file.absolute);
    if (isUnchanged(file.stamp, stamp)) return;
    const { buffer } = file;
    if (buffer) buffer.diskMoved = this.hasDiskMoved(file, buffer);
    file.stamp = stamp;
    this.reread(file);
  }

  setBuffer(file: SourceFile, text: string, dirty: boolean, inConflict = false): void {
    if (!file.buffer) this.refresh(file);
    const before = file.buffer ?? (inConflict ? { text, dirty, diskMoved: true } : undefined);
    // A save or a reload should leave the two equal. If they are not, the disk has moved on again.
    const mustCompare =
      before !== undefined && (before.diskMoved || (!dirty && (before.dirty || before.text !== text)));
    const diskMoved = mustCompare && !this.diskShows(file, text);
    const isDirty = dirty && (diskMoved || !mustCompare);
    const savedText = isDirty ? (before ? before.savedText : this.diskText(file)) : text;
    file.buffer = { text, dirty: isDirty, diskMoved, savedText };
    this.reread(file);
  }

  closeBuffer(file: SourceFile): void {
    file.buffer = undefined;
    this.reread(file);
  }

  propose(file: SourceFile, content: string | Uint8Array | null | undefined): void {
    if (typeof content === 'string') file.proposal = this.bytesOf(file, content);
    else file.proposal = content && Buffer.from(content.buffer, content.byteOffset, content.length);
    this.reread(file);
  }

  /** Unsaved text always differs from the disk, so that alone is no sign of a change there. */
  private hasDiskMoved(file: SourceFile, { text, dirty, savedText }: NonNullable<SourceFile['buffer']>): boolean {
    return !this.diskShows(file, text) && !(dirty && savedText !== undefined && this.diskShows(file, savedText));
  }

  private diskText(file: SourceFile): string | undefined {
    return stampOf(file.absolute) && decode(readFromDisk(file, MAX_TEXT_BYTES).bytes, this.encodingOf(file));
  }

  private diskShows(file: SourceFile, text: string): boolean {
    return stampOf(file.absolute) !== undefined && showsAs(readFromDisk(file, MAX_TEXT_BYTES).bytes, text);
  }

  private bytesOf(file: SourceFile, text: string): Buffer {
    const wantsMark = file.kind === 'localisation' && this.game.localisation.format === 'yml';
    return bytesOfText(text, this.encodingOf(file), hasByteOrderMark(file.absolute) ?? wantsMark);
  }

  private read(file: SourceFile): Content {
    const limit = file.kind === 'script' ? this.plan.settings.maxFileBytes : MAX_TEXT_BYTES;
    if (file.proposal) return contentOf(file.proposal, limit);
    if (file.buffer && file.bufferCounts) return contentOf(this.bytesOf(file, file.buffer.text), limit);
    return readFromDisk(file, limit);
  }

  private reread(file: SourceFile): void {
    const before = file.content;
    const wasVisible = file.visible;
    file.content = undefined;
    this.restack(file);
    if (!wasVisible || !file.visible || file.kind === 'asset') return;
    const now = before && this.read(file);
    const isSame = now && this.readsAlike(file, before, now);
    if (now && !isSame) now.earlier = before.table ? before : before.earlier;
    file.content = isSame ? before : now;
    if (!isSame) this.onChange(file);
  }

  private add(absolute: string, path: string, rank: number): SourceFile | undefined {
    const kind = this.kindOf(path);
    if (kind !== 'asset' && this.isIgnored(absolute)) return undefined;
    const file = new SourceFile(this.files.length, absolute, path, this.layers[rank].layer, rank, kind);
    this.files.push(file);
    this.byAbsolute.set(diskKey(absolute), file);
    const stack = this.byKey.get(file.key);
    if (stack) stack.push(file);
    else this.byKey.set(file.key, [file]);
    return file;
  }

  private kindOf(path: string): FileKind {
    const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
    if (this.plan.rulesOnly) return extension === 'cwt' ? 'rules' : 'asset';
    const { localisation } = this.game;
    if (extension === localisation.format) {
      const folders = path.toLowerCase().split('/').slice(0, -1);
      if (folders.slice(0, 2).some((folder) => localisation.folders.includes(folder))) return 'localisation';
    }
    if (extension === 'csv') return /(^|\/)definition\.csv$/i.test(path) ? 'table' : 'asset';
    return (Object.hasOwn(KINDS, extension) && KINDS[extension]) || 'asset';
  }

  private setOnDisk(file: SourceFile | undefined, onDisk: boolean): void {
    if (!file || file.onDisk === onDisk) return;
    file.onDisk = onDisk;
    file.stamp = undefined;
    if (file.buffer) file.buffer.diskMoved = this.hasDiskMoved(file, file.buffer);
    this.reread(file);
  }

  /** Of the files at one logical path, only the highest layer's is visible. */
  private restack({ key }: SourceFile): void {
    const stack = this.byKey.get(key) as SourceFile[];
    let top = -1;
    for (let i = 0; i < stack.length; i++) if (stack[i].exists && stack[i].rank > top) top = stack[i].rank;
    for (let i = 0; i < stack.length; i++) {
      const file = stack[i];
      const visible = file.exists && file.rank === top && !this.isReplaced(file);
      if (visible === file.visible) continue;
      file.visible = visible;
      this.onChange(file);
    }
  }

  /** `replace_path` names a folder, without its subfolders, or a single file. */
  private isReplaced({ key, rank }: SourceFile): boolean {
    const { hidden } = this.layers[rank];
    return hidden.size > 0 && (hidden.has(key) || hidden.has(key.slice(0, Math.max(0, key.lastIndexOf('/')))));
  }
}

/** A path as script writes it, in the form of a file's key. */
export function normalisePath(path: string): string {
  return path
    .toLowerCase()
    .replace(/[\\/]+/g, '/')
    .replace(/^\.?\/|\/$/g, '');
}
