/**
 * A project has two cache files. One holds the game as it is with no mod, and serves all its mods. The other holds the
 * mod and its dependencies, and those files of the game whose results they change.
 */
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { Encoding } from '../../base/encoding';
import { type NamesSnapshot, type AppendedNames, Names } from '../../base/names';
import type { ProjectPlan } from '../../base/types';
import { findRuleFiles } from '../../setup/rule-files';
import { stampOf } from '../../vfs/stamp';
import type { Database } from '../database';
import { type Snapshot, takeSnapshot } from './snapshot';
import { CacheFile } from './store';

interface GameEntry {
  /** New for each analysis, since the same words may then get other names. */
  id: string;
  learnedRules: string;
  names: NamesSnapshot;
  files: Snapshot;
}

interface ModEntry {
  /** The id of the game's entry that this one adds to. */
  game?: string;
  /** All of them or, with a game, those that follow the game's. */
  names: NamesSnapshot | AppendedNames;
  /** How many names there were after the first load. */
  freshNameCount: number;
  files: Snapshot;
}

/** Names are never removed, and typing leaves many behind. Past this many times the fresh count, it starts over. */
const MAX_NAME_GROWTH = 2;
const SPARE_NAMES = 50_000;

/** The plan for the game alone. Undefined when the project has no game. */
export function gamePlanOf(plan: ProjectPlan): ProjectPlan | undefined {
  const layers = plan.layers.filter(({ origin }) => origin === 'vanilla');
  return layers.length > 0 ? { ...plan, layers, cacheFolder: undefined, descriptorFaults: undefined } : undefined;
}

export class ProjectCache {
  private readonly gameFile?: CacheFile<GameEntry>;
  private readonly modFile: CacheFile<ModEntry>;
  private game?: GameEntry;
  private mod?: ModEntry;
  private freshNameCount?: number;

  /**
   * Undefined when the plan has no cache, or while its rules are too fresh for their stamps to be trusted. The game's
   * references are a third of its cache, and are read only for one who `answersQueries`.
   */
  static open(plan: ProjectPlan, answersQueries: boolean): ProjectCache | undefined {
    const rules = plan.cacheFolder === undefined ? undefined : stampsOfRules(plan.rulesFolder);
    return rules && new ProjectCache(plan, plan.cacheFolder as string, rules, answersQueries);
  }

  private constructor(plan: ProjectPlan, folder: string, rules: unknown, answersQueries: boolean) {
    // The build puts a hash of the engine's source here.
    const version = JSON.stringify([process.env.CWTOOLS_ENGINE_BUILD, rules, plan.dumps]);
    const gamePlan = gamePlanOf(plan);
    this.gameFile = gamePlan && new CacheFile(folder, keyOf(gamePlan), version);
    this.modFile = new CacheFile(folder, keyOf(plan), version);
    // A file of the game that is reported on can get into the mod's cache with the references that it came with.
    this.game = this.gameFile?.read(answersQueries || plan.settings.reportVanilla);
    const mod = this.modFile.read();
    const count = mod ? (this.game?.names.count ?? 0) + mod.names.ends.length : 0;
    if (mod && mod.game === this.game?.id && count <= mod.freshNameCount * MAX_NAME_GROWTH + SPARE_NAMES)
      this.mod = mod;
    this.freshNameCount = this.mod?.freshNameCount;
  }

  get gameFiles(): Snapshot | undefined {
    return this.game?.files;
  }

  get learnedRules(): string {
    return this.game?.learnedRules ?? '';
  }

  get modFiles(): Snapshot | undefined {
    return this.mod?.files;
  }

  /** The table of names that the snapshots' numbers refer to. */
  names(encoding: Encoding): Names {
    const { game, mod } = this;
    const names = new Names(encoding, game?.names ?? (mod?.names as NamesSnapshot | undefined));
    if (game && mod) names.append(mod.names as AppendedNames);
    return names;
  }

  /** Takes a database of the game alone, which shares its names with the project's. */
  writeGame(db: Database, learnedRules: string): void {
    this.game = { id: randomUUID(), learnedRules, names: db.names.snapshot(), files: takeSnapshot(db) };
    this.mod = this.freshNameCount = undefined;
    if (db.rules.unreadable.length === 0) this.gameFile?.write(this.game, [this.game.files.references]);
  }

  writeMod(db: Database): void {
    // A warm start would answer from these results without saying what they lack.
    if (db.rules.unreadable.length > 0) return;
    const { game } = this;
    this.modFile.write({
      game: game?.id,
      names: game ? db.names.since(game.names.count) : db.names.snapshot(),
      freshNameCount: (this.freshNameCount ??= db.names.count),
      files: takeSnapshot(db),
    });
  }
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
