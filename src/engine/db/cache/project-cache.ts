/** A project's cache files, one for each {@link CacheLevel}. */
import { resolve } from 'node:path';
import { NO_INTS } from '../../base/int-list';
import { type AppendedNames, type Names, type NamesSnapshot, SPARE_ROOM } from '../../base/names';
import type { ProjectPlan } from '../../base/types';
import { findRuleFiles } from '../../setup/rule-files';
import type { SourceFile } from '../../vfs/source-file';
import { stampOf } from '../../vfs/stamp';
import type { Database } from '../database';
import { CacheLevel } from '../summary';
import {
  CachedFiles,
  changedFiles,
  filesFor,
  listsFromDisk,
  listsFromMemory,
  takeSnapshot,
  type FileTable,
  type ListSource,
} from './snapshot';
import { CacheFile, Concatenation, type ToWrite } from './store';
import type { RuleDigest } from '../../schema/digest';
import { type PackedRules, unpackRules, packRules } from './rules';

/** What every section of a cache file has. */
interface Written {
  /** New for each writing, since the same words may then get other names. */
  id: string;
}

interface Head extends Written, FileTable {
  /** The id of the cache that this one adds to. */
  base?: string;
  nameCount: number;
  /** How many names there were after the first load. */
  freshNameCount: number;
  /** It has all names, and not only those that follow its base's. */
  hasAllNames: boolean;
}

type Sections = [
  head: Head,
  names: Written & (NamesSnapshot | AppendedNames),
  lists: Written & { lists: Int32Array },
  /** Only the lowest cache has them. */
  rules: Written & (PackedRules | { files?: undefined }),
  references: Written & { references: Int32Array },
];
const enum Section {
  Head,
  Names,
  Lists,
  Rules,
  References,
}

interface Entry {
  level: CacheLevel;
  head: Head;
  files?: CachedFiles;
  /** Once it has been loaded. */
  lists?: ListSource;
  rules?: RuleDigest;
}

/** Names are never removed, and typing leaves many behind. Past this many times the fresh count, it starts over. */
const MAX_NAME_GROWTH = 2;
const SPARE_NAMES = 50_000;
/** The recent files get a cache of their own while they are no more than this share of the mod's. */
const MAX_RECENT_SHARE = 1 / 8;

/** The plan for the game alone. Undefined when the project has no game. */
export function gamePlanOf(plan: ProjectPlan): ProjectPlan | undefined {
  const layers = plan.layers.filter(({ origin }) => origin === 'vanilla');
  return layers.length > 0 ? { ...plan, layers, cacheFolder: undefined, descriptorFaults: undefined } : undefined;
}

export class ProjectCache {
  private readonly files: (CacheFile<Sections> | undefined)[];
  /** Lowest first, each adding to the one before. */
  private entries: Entry[] = [];

  /** Undefined when the plan has no cache, or while its rules are too fresh for their stamps to be trusted. */
  static open(plan: ProjectPlan): ProjectCache | undefined {
    const rules = plan.cacheFolder === undefined ? undefined : stampsOfRules(plan.rulesFolder);
    return rules && new ProjectCache(plan, plan.cacheFolder as string, rules);
  }

  private constructor(plan: ProjectPlan, folder: string, rules: unknown) {
    // The build puts a hash of the engine's source here.
    const version = JSON.stringify([process.env.CWTOOLS_ENGINE_BUILD, rules, plan.dumps]);
    const gamePlan = gamePlanOf(plan);
    this.files = [gamePlan, plan, plan].map(
      (each, level) => each && new CacheFile(folder, level + keyOf(each), version),
    );
    for (let level = gamePlan ? CacheLevel.Game : CacheLevel.Mod; level <= CacheLevel.Recent; level++) {
      const head = this.files[level]?.read(Section.Head);
      if (!head || head.base !== this.entries.at(-1)?.head.id) break;
      if (head.nameCount > head.freshNameCount * MAX_NAME_GROWTH + SPARE_NAMES) break;
      this.entries.push({ level, head });
    }
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  /** Once the caches are loaded: the rules that their results are of, with what the game teaches. */
  get rules(): RuleDigest | undefined {
    return this.entries[0]?.rules;
  }

  /**
   * Reads what new work needs, and gives `names` the words that its numbers stand for. A cache that turns out damaged
   * is dropped, with those after it, and the result is then false. The game's references are a third of its cache,
   * and only queries need them.
   */
  load(names: Names, withGameReferences: boolean): boolean {
    const { length } = this.entries;
    const read = <Index extends Section>({ level, head }: Entry, index: Index): Sections[Index] | undefined => {
      const section = this.files[level]?.read(index);
      return section?.id === head.id ? section : undefined;
    };
    for (const [i, entry] of this.entries.entries()) {
      const isGame = entry.level === CacheLevel.Game;
      const lists = read(entry, Section.Lists);
      const references = isGame && !withGameReferences ? NO_INTS : read(entry, Section.References)?.references;
      const rules = read(entry, Section.Rules);
      if (!lists || !references || !rules) this.entries.length = i;
      else entry.lists = listsFromDisk(entry.head, lists.lists, references);
      if (rules?.files) entry.rules = unpackRules(rules, names);
    }
    let sections: (Sections[Section.Names] | undefined)[];
    let damaged: number;
    do {
      const first = this.entries.findLastIndex(({ head }) => head.hasAllNames);
      sections = this.entries.slice(first).map((entry) => read(entry, Section.Names));
      damaged = sections.indexOf(undefined);
      if (damaged >= 0) this.entries.length = first + damaged;
    } while (damaged >= 0);
    const [all, ...more] = sections;
    if (!all || !names.restore(all as NamesSnapshot)) this.entries = [];
    else for (const appended of more) names.append(appended as AppendedNames);
    return this.entries.length === length;
  }

  /** Compares the caches with the scanned files. Those of another version of the game are dropped. */
  *changedFiles(db: Database): Generator<void, Set<SourceFile>> {
    const filesOf = (entry: Entry): CachedFiles => (entry.files ??= new CachedFiles(db, entry.head, entry.level));
    const [game] = this.entries;
    if (game?.level === CacheLevel.Game && !game.files && !(yield* filesOf(game).isWholeGame())) this.entries = [];
    return yield* changedFiles(db, this.entries.map(filesOf));
  }

  /** After {@link changedFiles}, gives the files what the caches have of them. */
  restore(): void {
    for (const entry of this.entries) {
      entry.files?.restore(entry.lists);
      entry.files = entry.lists = undefined;
    }
  }

  /** Takes a database of the game alone, which shares its names with `project`. */
  *writeGame(db: Database, project: Database): Generator<void> {
    this.entries = [];
    const files = filesFor(db, CacheLevel.Game);
    const entry = yield* this.write(db, CacheLevel.Game, files);
    entry.lists = listsFromMemory(files.map((file) => db.summary(file)));
    entry.files = new CachedFiles(project, entry.head, CacheLevel.Game);
  }

  *writeMod(db: Database): Generator<void> {
    // Writing a cache may have failed, or another window may have replaced it since. Nothing can add to it then.
    const lost = this.entries.find(({ level, head }) => this.files[level]?.read(Section.Head)?.id !== head.id)?.level;
    if (lost === CacheLevel.Game) return;
    const hasBase = lost !== CacheLevel.Mod && this.entries.some(({ level }) => level === CacheLevel.Mod);
    const recent = filesFor(db, CacheLevel.Recent);
    const all = filesFor(db, CacheLevel.Mod);
    const sizeOf = (files: SourceFile[]): number => files.reduce((sum, { stamp }) => sum + 1 + (stamp?.size ?? 0), 0);
    if (hasBase && sizeOf(recent) <= sizeOf(all) * MAX_RECENT_SHARE) yield* this.write(db, CacheLevel.Recent, recent);
    else {
      yield* this.write(db, CacheLevel.Mod, all);
      for (const file of recent) db.summary(file).cachedIn = CacheLevel.Mod;
    }
  }

  private *write(db: Database, level: CacheLevel, files: readonly SourceFile[]): Generator<void, Entry> {
    const { names } = db;
    const freshNameCount = this.entries.find((entry) => entry.level === CacheLevel.Mod)?.head.freshNameCount;
    this.entries = this.entries.filter((entry) => entry.level < level);
    const base = this.entries.at(-1)?.head;
    const { table, lists, references } = takeSnapshot(db, files);
    const id = `${process.pid}-${Date.now()}-${Math.random()}`;
    const rules = base ? undefined : db.rules.digest;
    const appended = base && names.since(base.nameCount);
    const head = {
      ...table,
      id,
      base: base?.id,
      nameCount: names.count,
      freshNameCount: freshNameCount ?? names.count,
      hasAllNames: !appended,
    };
    // A warm start would answer from these results without saying what they lack.
    if (db.rules.unreadable.length === 0) {
      yield* (this.files[level] as CacheFile<Sections>).write(id, [
        head,
        { id, ...(appended ?? withSpareRoom(names.snapshot())) },
        { id, lists },
        rules ? { id, ...packRules(rules) } : { id },
        { id, references },
      ]);
    }
    const entry = { level, head };
    this.entries.push(entry);
    return entry;
  }
}

function withSpareRoom({ pool, ends, folded, ...rest }: NamesSnapshot): ToWrite<NamesSnapshot> {
  const spare = new Int32Array(Math.ceil(rest.count * SPARE_ROOM));
  return {
    ...rest,
    pool: new Concatenation([pool, new Uint8Array(Math.ceil(pool.length * SPARE_ROOM))]),
    ends: new Concatenation([ends, spare]),
    folded: new Concatenation([folded, spare]),
  };
}

/** What is hidden is left out, since results are kept whole and filtered when shown. */
function keyOf(plan: ProjectPlan): string {
  const layers = plan.layers.map((layer) => ({ ...layer, root: resolve(layer.root) }));
  const settings = { ...plan.settings, ignoredCodes: undefined, ignoredFiles: undefined };
  return JSON.stringify({
    ...plan,
    layers,
    settings,
    dumps: undefined,
    cacheFolder: undefined,
    descriptorFaults: undefined,
  });
}

function stampsOfRules(folder: string | undefined): unknown[] | undefined {
  try {
    const stamps = (folder === undefined ? [] : findRuleFiles(folder)).map((path) => ({ path, ...stampOf(path) }));
    return stamps.some(({ recent }) => recent !== false) ? undefined : stamps;
  } catch {
    return undefined;
  }
}
