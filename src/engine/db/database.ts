import { compare } from '../base/compare';
import { Lines } from '../base/lines';
import type { Names, Name } from '../base/names';
import { isInFolders } from '../base/paths';
import type { ProjectPlan } from '../base/types';
import type { Dialect } from '../schema/dialect';
import type { PathFilter, Claims, Claim } from '../schema/paths';
import type { RuleSet } from '../schema/rule-set';
import type { Game } from '../setup/game';
import { changedRuns } from '../syntax/changed-lines';
import { type LocalisationTable, parseCsv, parseYml } from '../syntax/localisation';
import { parseScript } from '../syntax/parser';
import type { Tree } from '../syntax/tree';
import { Words } from '../syntax/words';
import type { SourceFile, FileKind } from '../vfs/source-file';
import { Workspace } from '../vfs/workspace';
import { Aspect, DependencyTracker } from './dependency-tracker';
import { EngineSets } from './engine-sets';
import { fixedFolderOf, foldersOfRules, meantFolder } from './folders';
import { Misspellings } from './misspellings';
import { NameIndex } from './name-index';
import { Referrers } from './referrers';
import { inLoadOrder } from './overrides';
import { FileSummary } from './summary';

const LANGUAGE_IN_NAME = /l_([a-z_]+)\.yml$/;

/**
 * The files, the rules, and what each file adds to the index. It decides nothing about when work is done.
 * Whatever is read through `has`, `setsWith`, `count`, `fileAt`, `filesOfKind` or `definers` is recorded as a dependency.
 */
export class Database {
  readonly names: Names;
  readonly dialect: Dialect;
  readonly words: Words;
  readonly sets: EngineSets;
  readonly workspace: Workspace;
  readonly index: NameIndex;
  readonly tracker = new DependencyTracker();
  readonly misspellings: Misspellings;
  /** Grows whenever a file or its results change. */
  revision = 0;
  /** Every file has been checked once. Until then, the references and the flow of scopes have gaps. */
  isLoaded = false;
  private readonly summaries: FileSummary[] = [];
  private readonly byTarget: Referrers;
  /** The last table of each localisation file of the mod, most of which serves again after a keystroke. */
  private readonly lastTables = new Map<SourceFile, { bytes: Buffer; table: LocalisationTable }>();

  constructor(
    readonly plan: ProjectPlan,
    readonly game: Game,
    readonly rules: RuleSet,
    /** Who hears of changed files, or else a database whose files this one reads too. */
    files: ((file: SourceFile) => void) | Database,
    index?: NameIndex,
  ) {
    const { names } = rules;
    this.names = names;
    this.dialect = rules.dialect;
    this.byTarget = new Referrers(names, this.summaries);
    this.misspellings = new Misspellings(names);
    this.sets = new EngineSets(names);
    const isNew = typeof files === 'function';
    this.workspace = isNew ? new Workspace(plan, game, files) : files.workspace;
    this.words = isNew ? new Words(names) : files.words;
    this.index = index ?? new NameIndex(names);
  }

  summary({ id }: SourceFile): FileSummary {
    const { summaries } = this;
    while (summaries.length <= id) summaries.push(new FileSummary());
    return summaries[id];
  }

  /** The files that the game reads and that were analysed. */
  loadedFiles(): SourceFile[] {
    return this.workspace.files.filter((file) => this.summary(file).loaded);
  }

  /** The files that may refer to a folded name, from the highest layer down. This is not recorded as a dependency. */
  referrers(name: Name): SourceFile[] {
    const files = Array.from(this.byTarget.of(name), (id) => this.workspace.files[id]);
    return files.sort((a, b) => b.rank - a.rank || compare(a.path, b.path));
  }

  /** Call it when a file's references have been replaced. */
  indexReferences(file: SourceFile, before: Int32Array): void {
    this.byTarget.update(file.id, before);
  }

  /** Whether a folded name is in a set of the index. */
  has(set: Name, name: Name): boolean {
    this.tracker.note(name, this.sets.aspectOf(set));
    return this.index.has(set, name);
  }

  /** The sets that have a folded name. The caller depends on those of these kinds. */
  setsWith(name: Name, kinds: Aspect = Aspect.InAnySet): Name[] {
    this.tracker.note(name, kinds);
    return this.index.setsWith(name);
  }

  /** How many facts put a folded name in a set. */
  count(set: Name, name: Name): number {
    this.tracker.note(name);
    return this.index.count(set, name);
  }

  /** The visible file at a logical path, given in lower case. */
  fileAt(key: string): SourceFile | undefined {
    this.tracker.note(this.names.id(key));
    return this.workspace.at(key);
  }

  /** What those who ask what the copy of the game lacks depend on. */
  get gameCopyName(): Name {
    return this.names.id('{game copy}');
  }

  /** Whether the copy of the game has no file of the kind that a logical path names, such as no art at all. */
  gameLacksFilesLike(path: string): boolean {
    this.tracker.note(this.gameCopyName);
    return this.workspace.gameCopy.lacksFilesLike(this.workspace.contentKey({ key: path.toLowerCase() }));
  }

  /** Whether the whole game may define more in these folders than its copy does. */
  gameLacksDefinitionsIn(folders: readonly string[]): boolean {
    const { workspace } = this;
    this.tracker.note(this.gameCopyName);
    return folders.some((key) => workspace.gameCopy.lacksDefinitionsIn(workspace.contentKey({ key })));
  }

  /** Every visible file of a kind, in load order. The caller then depends on all of them. */
  filesOfKind(kind: FileKind): SourceFile[] {
    this.tracker.note(this.names.id(`{${kind} files}`));
    return this.workspace.files.filter((file) => file.visible && file.kind === kind).sort(inLoadOrder);
  }

  /** The files that put a folded name in a set, in load order. */
  definers(set: Name, name: Name): SourceFile[] {
    this.tracker.note(name);
    const files = this.index.about(name, set).map(({ file }) => this.workspace.files[file]);
    return files.length < 2 ? files : [...new Set(files)].sort(inLoadOrder);
  }

  lines(file: SourceFile): Lines {
    const content = this.workspace.content(file);
    return (content.lines ??= new Lines(content.bytes, this.workspace.encodingInEditor(file, content.bytes)));
  }

  /** Runs a job that reads a file, and lets go of a lower layer's text again. A search must not keep the whole game. */
  borrowing<T>(file: SourceFile, job: () => T): T {
    const wasRead = file.content !== undefined;
    const result = job();
    if (!wasRead && !this.isReported(file)) file.content = undefined;
    return result;
  }

  /** The file as written. */
  tree(file: SourceFile): Tree {
    const content = this.workspace.content(file);
    const language = file.kind === 'rules' ? 'rules' : 'script';
    return (content.tree ??= parseScript(content.bytes, this.names, language));
  }

  table(file: SourceFile): LocalisationTable {
    const content = this.workspace.content(file);
    return (content.table ??= this.parseTable(file, content.bytes));
  }

  /** Of a YML file: its header's, or failing that its name's. */
  languageOf(file: SourceFile): string | undefined {
    return this.table(file).header?.language ?? this.languageInName(file);
  }

  languageInName(file: SourceFile): string | undefined {
    if (!LANGUAGE_IN_NAME.test(file.key)) return undefined;
    return this.game.localisation.languages.find((language) => file.key.endsWith(`l_${language}.yml`));
  }

  claims<T extends { paths: PathFilter }>(claims: Claims<T>, file: SourceFile): Claim<T>[] {
    const found = claims.of(file.key);
    return found.length > 0 || this.game.contentRoots.length === 0 ? found : claims.of(this.workspace.contentKey(file));
  }

  /** An inline script: it means something only where it is called. */
  isInlineScript(file: SourceFile): boolean {
    return isIn(file, this.dialect.inlineScriptsFolder);
  }

  holdsConstants(file: SourceFile): boolean {
    return file.kind === 'script' && isIn(file, this.dialect.constantsFolder);
  }

  isReported(file: SourceFile): boolean {
    const { origin } = file.layer;
    return origin === 'workspace' || (origin === 'vanilla' && this.plan.settings.reportVanilla);
  }

  /** Whether the game reads this file, and we have a use for it. */
  loads(file: SourceFile): boolean {
    if (file.kind === 'localisation') {
      const language = this.isReported(file) ? undefined : this.languageInName(file);
      return language === undefined || this.plan.settings.languages.includes(language);
    }
    if (file.kind !== 'script') return file.kind !== 'asset';
    if (isInFolders(this.workspace.contentKey(file), this.game.layout.script)) return true;
    if (!file.key.endsWith('.txt') && !file.key.endsWith('.map') && file.key.includes('/')) return true;
    const claims = this.claims(this.rules.typeClaims, file).length + this.claims(this.rules.enumClaims, file).length;
    return claims > 0 || this.isMisplaced(file);
  }

  /** A mod's file in a folder that is nearly one of the rules'. It is loaded so that a lint can say so. */
  private isMisplaced(file: SourceFile): boolean {
    if (file.layer.origin !== 'workspace') return false;
    const folder = fixedFolderOf(this.workspace.contentKey(file));
    const known = foldersOfRules(this.rules);
    return folder !== '' && !known.has(folder) && meantFolder(folder, known) !== undefined;
  }

  private parseTable(file: SourceFile, bytes: Buffer): LocalisationTable {
    const { names } = this;
    if (this.game.localisation.format === 'csv') return parseCsv(bytes, names);
    const last = this.lastTables.get(file);
    const table = last?.table.edited(bytes, changedRuns(last.bytes, bytes), names) ?? parseYml(bytes, names);
    if (this.isReported(file)) this.lastTables.set(file, { bytes, table });
    return table;
  }
}

function isIn({ key }: SourceFile, folder: string | undefined): boolean {
  return folder !== undefined && key.startsWith(folder) && key[folder.length] === '/';
}
