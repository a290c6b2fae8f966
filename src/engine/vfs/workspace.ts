import { dirname, resolve, sep } from 'node:path';
import { confinementOf, leadsOutside } from '../setup/reach';
import type { Game } from '../setup/game';
import type { Layer, ProjectPlan } from '../base/types';
import { encodingOf, type Encoding } from '../base/encoding';
import { tally } from '../base/collections';
import type { EditorBuffer } from './editor-buffer';
import { kindOfFile } from './file-kind';
import { Folder } from './folder';
import { GameCopy, isMedia } from './game-copy';
import { GameMedia, type MediaFolder } from './game-media';
import { diskKey, isAmong, liesIn, normalisePath } from './path-keys';
import { matchesAny } from './patterns';
import { bytesOfText, contentOf, hasByteOrderMark, MAX_TEXT_BYTES, readBinary, readFromDisk } from './reader';
import { Content, SourceFile, type FileKind } from './source-file';
import { isUnchanged, stampOf } from './stamp';
import { ZippedAssets } from './zipped-assets';

const isVisible = (file: SourceFile): boolean => file.visible;

export interface LayerFiles {
  layer: Layer;
  root: string;
  folder: Folder;
  /** What higher layers hide with `replace_path`. */
  hidden: Set<string>;
  /** Its files that are not assets. */
  readable: SourceFile[];
  zipped?: ZippedAssets;
}

/** The files of all layers: which exist, which are overridden, and which text of each counts. */
export class Workspace {
  /** Grows whenever a file comes or goes on disk, even a hidden one that nobody hears of. */
  listingRevision = 0;
  /** By id. A file that has gone keeps its place, and is no longer visible. See also {@link withMedia}. */
  readonly files: SourceFile[] = [];
  readonly gameCopy: GameCopy;
  readonly gameMedia = new GameMedia();
  /** Linked folders that lead out of the project: the logical path of each, by its absolute one. */
  readonly refusedFolders = new Map<string, string>();
  private readonly byAbsolute = new Map<string, SourceFile>();
  /** The files of every layer that have one logical path. */
  private readonly byKey = new Map<string, SourceFile[]>();
  readonly layers: LayerFiles[];
  /** What could not be read or listed at the last attempt. */
  private readonly failed = new Set<SourceFile | Folder>();
  private readonly isIgnored: (absolute: string) => boolean;
  private readonly staysInProject: (absolute: string, layer: Layer) => boolean;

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
      readable: [],
      zipped: layer.archive ? new ZippedAssets(roots[rank], layer.archive) : undefined,
      hidden: new Set(plan.layers.slice(rank + 1).flatMap(({ replacePaths }) => replacePaths.map(normalisePath))),
      folder: new Folder(roots[rank], '', {
        enters: (absolute) => !roots.includes(absolute),
        follows: (link) => this.staysInProject(link, layer),
        refused: (link, path) =>
          path === undefined || this.isIgnored(link)
            ? this.refusedFolders.delete(link)
            : this.refusedFolders.set(link, path),
        appeared: (folder, name, isLinked) =>
          this.gameMedia.checksum === undefined && layer.origin === 'vanilla' && isMedia(name)
            ? this.gameMedia.add(rank, folder, name)
            : this.noteAppeared(folder.absolute + sep + name, folder.path + name, rank, isLinked),
        failed: (folder) => this.failed.add(folder),
        vanished: (absolute) => this.setOnDisk(this.find(absolute), false),
      }),
    }));
    this.gameCopy = new GameCopy(plan.layers.some(({ origin }) => origin === 'vanilla'));
    this.staysInProject = confinementOf(plan);
    this.isIgnored = matchesAny(plan.settings.ignorePatterns);
  }

  *scan(): Generator<void> {
    const ofGame = this.layers.filter(({ layer }) => layer.origin === 'vanilla');
    for (const each of ofGame) {
      yield* each.folder.update();
      this.listZipped(each);
    }
    for (const { path, names } of this.gameMedia.close()) {
      const folder = this.contentKey({ key: path.toLowerCase() });
      for (const [extension, count] of tally(names, (name) => name.slice(name.lastIndexOf('.'))))
        this.gameCopy.count(folder + extension.toLowerCase(), count);
    }
    for (const path of new Set(ofGame.flatMap(({ hidden }) => [...hidden])))
      this.addMedia([...this.gameMedia.take(`${path}/`), ...this.gameMedia.takeAround(path)]);
    for (const { folder } of this.layers.filter((each) => !ofGame.includes(each))) yield* folder.update();
    this.gameCopy.revision = 0;
  }

  private listZipped(each: LayerFiles): void {
    const rank = this.layers.indexOf(each);
    for (const [absolute, { path }] of each.zipped?.entries ?? []) {
      const nameStart = path.lastIndexOf('/') + 1;
      const folder = { absolute: dirname(absolute), path: path.slice(0, nameStart) };
      if (isMedia(path)) this.gameMedia.add(rank, folder, path.slice(nameStart));
      else this.noteAppeared(absolute, path, rank, false);
    }
  }

  /** {@link files} has the game's art and sound only from the folders that were asked about. This adds the rest. */
  withMedia(): SourceFile[] {
    this.addMedia(this.gameMedia.takeAll());
    return this.files;
  }

  retryFailedReads(): void {
    for (const each of [...this.failed]) {
      if (each instanceof SourceFile) this.refresh(each);
      else if (this.failed.delete(each)) Array.from(each.update());
    }
  }

  /** Takes a path as a listing or a watcher gives it, and adds none of the game's art to {@link files}. */
  known(absolute: string): SourceFile | undefined {
    return this.byAbsolute.get(diskKey(absolute));
  }

  find(absolute: string): SourceFile | undefined {
    const known = this.known(absolute);
    if (known) return known;
    const resolved = resolve(absolute);
    for (const { root } of isMedia(resolved) ? this.layers : [])
      if (liesIn(resolved, root)) this.addMedia(this.gameMedia.takeAround(normalisePath(resolved.slice(root.length))));
    return this.known(resolved);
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
    return this.filesAt(key)?.find(isVisible);
  }

  /** Every layer's file at a logical path, overridden ones too, lowest first. */
  stack(key: string): SourceFile[] {
    return (this.filesAt(key) ?? []).filter((file) => file.exists).sort((a, b) => a.rank - b.rank);
  }

  /** The highest layer that has a file at the same path or, failing that, the one whose `replace_path` hides it. */
  hiderOf(file: SourceFile): Layer | undefined {
    const top = this.stack(file.key).at(-1);
    if (top && top.rank > file.rank) return top.layer;
    const above = this.plan.layers.slice(file.rank + 1);
    return above.find(({ replacePaths }) => isAmong(file.key, new Set(replacePaths.map(normalisePath))));
  }

  /** The logical path in lower case, less a content root such as `in_game/`. */
  contentKey({ key }: Pick<SourceFile, 'key'>): string {
    if (this.game.contentRoots.length === 0) return key;
    const root = this.game.contentRoots.find((folder) => key.startsWith(`${folder}/`));
    return root ? key.slice(root.length + 1) : key;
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
      const { stamp, state } = file;
      // It was seen before, and a link may have taken its place since.
      if (stamp && !isUnchanged(stamp, stampOf(file.absolute))) file.mayBeLinked = true;
      file.content = this.read(file);
      // Results may be in hand for bytes that were dropped, or never read because the cache had them.
      const isOther = stamp
        ? !isUnchanged({ ...stamp, recent: false }, file.stamp)
        : state === 'failedRead' && file.state === 'disk';
      if (isOther) this.onChange(file);
    }
    return file.content;
  }

  /** Takes over what another workspace has read of the same layers, which spares reading and parsing it again. */
  adoptContents(other: Workspace): void {
    for (const { absolute, layer, content, stamp } of other.files) {
      const file = content && !content.problem ? this.known(absolute) : undefined;
      if (file?.layer !== layer || !file.visible || file.buffer || file.state !== 'disk') continue;
      if (!file.stamp || isUnchanged(stamp, file.stamp)) Object.assign(file, { content, stamp });
    }
  }

  /** Whether all that was worked out from `known`, columns too, holds for what the file has now. */
  readsAlike(file: SourceFile, known: Content, now: Content): boolean {
    if (now.problem !== known.problem || !now.bytes.equals(known.bytes)) return false;
    return !known.lines || known.lines.encoding === this.encodingInEditor(file, now.bytes);
  }

  /** Compares one file with the disk. */
  refresh(file: SourceFile): void {
    if (!this.failed.has(file)) {
      if (!file.buffer && (file.kind === 'asset' || !file.onDisk)) return;
      const stamp = stampOf(file.absolute);
      if (isUnchanged(file.stamp, stamp)) return;
      file.stamp = stamp;
    } else if (file.state === 'failedRead' && readFromDisk(file.absolute, this.limitOf(file)).errorCode) return;
    this.reread(file);
  }

  /** Call it again after each update of the buffer, and with none when the editor closes the file. */
  setBuffer(file: SourceFile, buffer: EditorBuffer | undefined): void {
    file.buffer = buffer;
    this.reread(file);
  }

  propose(file: SourceFile, content: string | Uint8Array | null | undefined): void {
    if (typeof content === 'string') file.proposal = this.bytesOf(file, content);
    else file.proposal = content && Buffer.from(content.buffer, content.byteOffset, content.length);
    this.reread(file);
  }

  private bytesOf(file: SourceFile, text: string): Buffer {
    const wantsMark = file.kind === 'localisation' && this.game.localisation.format === 'yml';
    const hasMark = file.buffer ? file.buffer.hasByteOrderMark : hasByteOrderMark(file.absolute);
    return bytesOfText(text, this.encodingOf(file), hasMark ?? wantsMark);
  }

  /** An asset's bytes, which are not kept. Throws when they cannot be had, saying why. */
  readAsset(file: SourceFile, limit: number): Buffer {
    if (!this.staysInProject(file.absolute, file.layer)) throw new Error(leadsOutside(this.plan));
    return this.layers[file.rank].zipped?.read(file.absolute, limit) ?? readBinary(file.absolute, limit);
  }

  private limitOf(file: SourceFile): number {
    return file.kind === 'script' ? this.plan.settings.maxFileBytes : MAX_TEXT_BYTES;
  }

  private read(file: SourceFile): Content {
    const limit = this.limitOf(file);
    if (file.proposal) return contentOf(file.proposal, limit);
    if (file.mayBeLinked && !this.staysInProject(file.absolute, file.layer)) {
      file.stamp = stampOf(file.absolute);
      return new Content(Buffer.alloc(0), leadsOutside(this.plan));
    }
    if (file.buffer && file.bufferCounts) return contentOf(this.bytesOf(file, file.buffer.text), limit);
    const { bytes, problem, stamp, errorCode } = readFromDisk(file.absolute, limit);
    file.stamp = stamp;
    file.state = errorCode ? 'failedRead' : 'disk';
    if (errorCode) this.failed.add(file);
    return new Content(bytes, problem);
  }

  /** Decides anew which text counts. */
  private updateState(file: SourceFile): void {
    const { buffer } = file;
    if (buffer) file.stamp = stampOf(file.absolute);
    if (buffer && !buffer.compareWithDisk()) this.failed.add(file);
    else this.failed.delete(file);
    file.state = buffer?.source ?? 'disk';
  }

  private reread(file: SourceFile): void {
    const before = file.content;
    const wasVisible = file.visible;
    file.content = undefined;
    file.mayBeLinked = true;
    this.updateState(file);
    this.restack(file);
    // A hidden file counts too, since diagnostics name what it would have defined.
    if (!wasVisible && !file.visible && file.kind === 'script') this.onChange(file);
    if (!wasVisible || !file.visible || file.kind === 'asset') return;
    const now = before && this.read(file);
    const isSame = now && this.readsAlike(file, before, now);
    file.content = isSame ? before : now;
    if (!isSame) this.onChange(file);
  }

  private add(absolute: string, path: string, rank: number): SourceFile | undefined {
    const kind = kindOfFile(path, this.plan, this.game);
    if (kind !== 'asset' && this.isIgnored(absolute)) return undefined;
    if (kind === 'asset') this.addMedia(this.gameMedia.takeAround(path.toLowerCase()));
    return this.known(absolute) ?? this.register(absolute, path, rank, kind);
  }

  private filesAt(key: string): SourceFile[] | undefined {
    if (!this.byKey.has(key)) this.addMedia(this.gameMedia.takeAround(key));
    return this.byKey.get(key);
  }

  /** These files were there all along, so nobody hears of a change. */
  private addMedia(folders: readonly MediaFolder[]): void {
    for (const { rank, absolute, path, names } of folders) {
      for (const name of names) {
        const own = absolute + sep + name;
        const file = this.known(own) ?? this.register(own, path + name, rank, 'asset');
        file.onDisk = true;
        this.restack(file, () => {});
      }
    }
  }

  private register(absolute: string, path: string, rank: number, kind: FileKind): SourceFile {
    const file = new SourceFile(this.files.length, absolute, path, this.layers[rank].layer, rank, kind);
    this.files.push(file);
    if (kind !== 'asset') this.layers[rank].readable.push(file);
    this.byAbsolute.set(diskKey(absolute), file);
    const stack = this.byKey.get(file.key);
    if (stack) stack.push(file);
    else this.byKey.set(file.key, [file]);
    return file;
  }

  private noteAppeared(absolute: string, path: string, rank: number, isLinked: boolean): void {
    const file = this.add(absolute, path, rank);
    if (file && file.path !== path) {
      file.absolute = absolute;
      file.path = path;
      if (file.visible) this.onChange(file);
    }
    this.setOnDisk(file, true);
    if (file && !file.buffer) file.mayBeLinked = isLinked;
  }

  private setOnDisk(file: SourceFile | undefined, onDisk: boolean): void {
    if (!file || file.onDisk === onDisk) return;
    file.onDisk = onDisk;
    this.listingRevision++;
    if (file.layer.origin === 'vanilla' && this.gameCopy.count(this.contentKey(file), onDisk ? 1 : -1))
      this.onChange(file);
    file.stamp = undefined;
    this.reread(file);
  }

  /** Of the files at one logical path, only the highest layer's is visible. */
  private restack({ key }: SourceFile, onChange: (file: SourceFile) => void = this.onChange): void {
    const stack = this.byKey.get(key) as SourceFile[];
    let top = -1;
    for (let i = 0; i < stack.length; i++) if (stack[i].exists && stack[i].rank > top) top = stack[i].rank;
    for (let i = 0; i < stack.length; i++) {
      const file = stack[i];
      const visible = file.exists && file.rank === top && !this.isReplaced(file);
      if (visible === file.visible) continue;
      file.visible = visible;
      onChange(file);
    }
  }

  private isReplaced({ key, rank }: SourceFile): boolean {
    return isAmong(key, this.layers[rank].hidden);
  }
}
