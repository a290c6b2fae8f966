import { Matcher } from './checks/matcher';
import { Misspellings } from './checks/misspellings';
import { subtypesOf } from './checks/subtypes';
import { GAMES } from './games/catalogue';
import { DIALECTS, type Dialect } from './games/dialects';
import type { Game } from './setup/game';
import { Constants } from './index/constants';
import { EngineSets } from './index/engine-sets';
import { InlineScripts } from './index/inline-scripts';
import { findInstances, instancesNamed, type Instance } from './index/instances';
import { NameIndex } from './index/name-index';
import { Script } from './index/script';
import { Trail } from './index/trail';
import type { ProjectPlan } from './base/types';
import type { NameSet } from './schema/name-sets';
import type { Claim, Claims, PathFilter } from './schema/paths';
import type { Subtypes } from './schema/rule';
import { RuleSet } from './schema/rule-set';
import { changedRuns } from './syntax/changed-lines';
import { Lines } from './base/lines';
import { parseCsv, parseYml, type LocalisationTable } from './syntax/localisation';
import type { Name, Names } from './base/names';
import { parseScript } from './syntax/parser';
import type { Tree } from './syntax/tree';
import { Words } from './syntax/words';
import { PHASES, type FileKind, type Phase, type SourceFile } from './vfs/source-file';
import { Workspace } from './vfs/workspace';

/** Everything in these is script, whether or not the rules know it. Elsewhere a `.txt` may be prose or a table. */
const SCRIPT_FOLDERS =
  /^(common|events|history|decisions|missions|prescripted_countries|inventions|technologies|(localisation\/)?customizable_locali[sz]ation)\//;
const LANGUAGE_IN_NAME = /l_([a-z_]+)\.yml$/;

/**
 * What checks and queries read: files, rules and the index. It decides nothing about when work is done.
 * Whatever is reached through `has`, `fileAt` or `definition` is recorded on the trail.
 */
export class Project {
  readonly game: Game;
  readonly dialect: Dialect;
  readonly words: Words;
  readonly sets: EngineSets;
  readonly rules: RuleSet;
  readonly workspace: Workspace;
  readonly index: NameIndex;
  readonly trail: Trail;
  readonly misspellings: Misspellings;
  readonly constants = new Constants(this);
  private expander?: InlineScripts = undefined;
  private readonly matchers = PHASES.map((): Matcher | undefined => undefined);

  constructor(
    readonly plan: ProjectPlan,
    readonly names: Names,
    onChange: (file: SourceFile) => void,
    /** It is checked once and then dropped, so look-ups and references need not be kept. */
    readonly isPassing: boolean = false,
  ) {
    this.trail = new Trail(!isPassing);
    this.game = GAMES[plan.game];
    this.dialect = DIALECTS[plan.game];
    this.words = new Words(names);
    this.misspellings = new Misspellings(names);
    this.sets = new EngineSets(names);
    this.rules = new RuleSet(names, this.dialect);
    this.workspace = new Workspace(plan, this.game, onChange);
    this.index = new NameIndex(names);
  }

  /** Whether a folded name is in a set of the index. */
  has(set: Name, name: Name): boolean {
    this.trail.note(name);
    return this.index.has(set, name);
  }

  /** The visible file at a logical path, given in lower case. */
  fileAt(key: string): SourceFile | undefined {
    if (!this.isPassing) this.trail.note(this.names.id(key));
    return this.workspace.at(key);
  }

  /** Every visible file of a kind, in load order. The caller then depends on all of them. */
  filesOfKind(kind: FileKind): SourceFile[] {
    this.trail.note(this.names.id(`{${kind} files}`));
    return this.workspace.files.filter((file) => file.visible && file.kind === kind).sort(inLoadOrder);
  }

  /** The files that put a folded name in a set, in load order. */
  definers(set: Name, name: Name): SourceFile[] {
    this.trail.note(name);
    const files = this.index.about(name, set).map(({ file }) => this.workspace.files[file]);
    return files.length < 2 ? files : [...new Set(files)].sort(inLoadOrder);
  }

  /** The last loaded instance of a type with a folded name. Only `tracksContent` types notice changes inside it. */
  definition(set: NameSet, name: Name): { script: Script; instance: Instance } | undefined {
    const file = this.definers(set.id, name).at(-1);
    const instance =
      file && instancesNamed(this.instances(file), this.names, name).findLast(({ type }) => type.set === set);
    return instance && { script: this.script(file), instance };
  }

  /** Matches fields against the index as it stands before a phase. Its memos last until that changes. */
  matcher(phase: Phase.Collect | Phase.Check): Matcher {
    return (this.matchers[phase] ??= new Matcher(this, phase));
  }

  /** Drops what was memoised for this phase and the later ones. */
  forgetFrom(phase: Phase): void {
    this.matchers.fill(undefined, phase);
  }

  /** Drops what was memoised from this file's text. */
  forgetFile(file: SourceFile): void {
    if (this.isFragment(file)) this.expander = undefined;
    if (this.holdsConstants(file)) this.constants.forgetGlobal();
  }

  get inlineScripts(): InlineScripts | undefined {
    const folder = this.dialect.inlineScriptsFolder;
    return folder === undefined ? undefined : (this.expander ??= new InlineScripts(this, folder));
  }

  lines(file: SourceFile): Lines {
    const content = this.workspace.content(file);
    return (content.lines ??= new Lines(content.bytes, this.workspace.encodingInEditor(file, content.bytes)));
  }

  /** The file as written. */
  tree(file: SourceFile): Tree {
    const content = this.workspace.content(file);
    return (content.tree ??= parseScript(content.bytes, this.names, file.kind === 'rules' ? 'rules' : 'script'));
  }

  /** The file with its inline scripts pasted in. */
  script(file: SourceFile): Script {
    const content = this.workspace.content(file);
    if (content.script) return content.script;
    const expander = this.isFragment(file) ? undefined : this.inlineScripts;
    return (content.script = expander?.expand(file, this.tree(file)) ?? new Script(file, this.tree(file)));
  }

  instances(file: SourceFile): Instance[] {
    const content = this.workspace.content(file);
    return (content.instances ??= this.isFragment(file) ? [] : findInstances(this, file, this.script(file).tree));
  }

  subtypes(script: Script, instance: Instance): Subtypes {
    return (instance.subtypes ??= subtypesOf(this, script, instance));
  }

  table(file: SourceFile): LocalisationTable {
    const content = this.workspace.content(file);
    if (!content.table) {
      const { bytes, earlier } = content;
      if (this.game.localisation.format === 'csv') content.table = parseCsv(bytes, this.names);
      else
        content.table =
          earlier?.table?.edited(bytes, changedRuns(earlier.bytes, bytes), this.names) ?? parseYml(bytes, this.names);
      content.earlier = undefined;
    }
    return content.table;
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

  /** An inline script: it means something only where it is pasted. */
  isFragment(file: SourceFile): boolean {
    return isIn(file, this.dialect.inlineScriptsFolder);
  }

  /** Once it is defined: whether the later phases would find nothing. Large mods empty thousands of the game's files. */
  isBlank({ content, failure }: SourceFile): boolean {
    return content?.bytes.length === 0 && content.instances?.length === 0 && !content.problem && !failure;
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
    if (SCRIPT_FOLDERS.test(this.workspace.contentKey(file))) return true;
    if (!file.key.endsWith('.txt') && !file.key.endsWith('.map') && file.key.includes('/')) return true;
    return this.claims(this.rules.typeClaims, file).length + this.claims(this.rules.enumClaims, file).length > 0;
  }
}

function isIn({ key }: SourceFile, folder: string | undefined): boolean {
  return folder !== undefined && key.startsWith(folder) && key[folder.length] === '/';
}

/** The games read the surviving files of a folder by name, whatever their layer. */
export function inLoadOrder(a: SourceFile, b: SourceFile): number {
  return a.key === b.key ? a.rank - b.rank || (a.path < b.path ? -1 : 1) : a.key < b.key ? -1 : 1;
}
