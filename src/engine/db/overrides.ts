/** Which of several definitions of one name the game uses. Each game's answers are in its profile. */
import type { Name } from '../base/names';
import type { Strategy } from '../schema/dialect';
import type { RuleSet } from '../schema/rule-set';
import type { SourceFile } from '../vfs/source-file';
import { normalisePath } from '../vfs/path-keys';
import type { Database } from './database';
import { Fact } from './name-index';
import { Phase } from './summary';

/** Prefixes of a top-level key, as in `INJECT:name`, in the order in which the game applies them. */
export const PREFIXES = ['INJECT_OR_CREATE', 'REPLACE_OR_CREATE', 'TRY_INJECT', 'TRY_REPLACE', 'INJECT', 'REPLACE'];
const NO_PREFIX = -1;

/** How rule files and the public clients spell each strategy. */
const CODES: Record<Strategy, string> = {
  last: 'LIOS',
  first: 'FIOS',
  merge: 'ORDERED',
  error: 'DUPL',
  wholeFile: 'NO',
  prefix: 'PREFIX',
  unknown: 'UNKNOWN',
};

export interface OverrideMode {
  /** Empty for the game's usual mode. */
  path: string;
  strategy: Strategy;
  code: string;
}

/** `start` is the offset of the token that holds the name. */
interface Candidate {
  file: SourceFile;
  start: number;
}

export interface Outcome<T> {
  strategy: Strategy;
  /** All of them, the winner first. Where none wins, the highest layer's comes first. */
  ranked: T[];
  /** Undefined when they merge, when they clash, and when nobody knows. */
  winner?: T;
  /** Those that add to the winner, or to each other, in the order applied. */
  merged: T[];
  /** Those that are known to have no effect. */
  losers: T[];
}

/** Files load in ASCII order of name, capitals first and whatever their layer. Subfolders follow their parent's files. */
export function inLoadOrder(a: SourceFile, b: SourceFile): number {
  const compare = (x: string, y: string): number => (x === y ? 0 : x < y ? -1 : 1);
  const folder = ({ key }: SourceFile): string => key.slice(0, key.lastIndexOf('/') + 1).replaceAll('/', '\0');
  const name = ({ path }: SourceFile): string => path.slice(path.lastIndexOf('/') + 1);
  return compare(folder(a), folder(b)) || compare(name(a), name(b)) || a.rank - b.rank;
}

const modesOfRules = new WeakMap<RuleSet, Map<string, OverrideMode>>();

/** By path: the modes of the game's profile, and over them those of the rules' `priorities`. */
export function overrideTable({ rules, dialect, game }: Database): ReadonlyMap<string, OverrideMode> {
  const known = modesOfRules.get(rules);
  if (known) return known;
  const modes = new Map<string, OverrideMode>();
  const add = (path: string, strategy: Strategy, code: string = CODES[strategy]): unknown =>
    modes.set(path, { path, strategy, code });
  const { usual, localisation, folders } = dialect.overrides;
  add('', usual);
  for (const folder of game.localisation.folders) add(folder, localisation);
  for (const [path, strategy] of Object.entries(folders)) add(path, strategy);
  for (const { file, node } of rules.section('priorities')) {
    for (const entry of file.tree.children(node)) {
      const code = file.tree.valueText(entry).toUpperCase();
      const strategy = (Object.keys(CODES) as Strategy[]).find((each) => CODES[each] === code);
      add(normalisePath(file.tree.keyText(entry)), strategy ?? (code === 'MERGE' ? 'merge' : 'unknown'), code);
    }
  }
  modesOfRules.set(rules, modes);
  return modes;
}

/** For a logical path in lower case: the mode of the innermost folder that has one. */
export function overrideModeOf(db: Database, key: string): OverrideMode {
  const modes = overrideTable(db);
  const steps = key.split('/');
  const hasRoot = db.game.contentRoots.includes(steps[0]);
  const extension = key.slice(key.lastIndexOf('.'));
  for (; steps.length > 0; steps.pop()) {
    const [path, withoutRoot] = [steps.join('/'), steps.slice(Number(hasRoot)).join('/')];
    const mode = modes.get(path) ?? modes.get(withoutRoot) ?? modes.get(`${withoutRoot}/*${extension}`);
    if (mode) return mode;
  }
  return modes.get('') as OverrideMode;
}

/** Takes the definitions of one folded name in visible files. Localisation keys must all be of one language. */
export function whoWins<T extends Candidate>(db: Database, name: Name, candidates: readonly T[]): Outcome<T> {
  const loaded = candidates.toSorted((a, b) => (a.file === b.file ? a.start - b.start : inLoadOrder(a.file, b.file)));
  if (loaded.length < 2) return { strategy: 'last', ranked: loaded, winner: loaded[0], merged: [], losers: [] };
  const { strategy } = overrideModeOf(db, loaded[0].file.key);
  const decided =
    loaded[0].file.kind === 'localisation'
      ? amongTexts(db, strategy, loaded)
      : amongDefinitions(db, name, strategy, loaded);
  const { winner, merged, losers } = decided;
  const lost = new Set(losers);
  const standing = (each: T): number => (each === winner ? 0 : lost.has(each) ? 2 : 1);
  const tier = (each: T): number => replaceTier(db, each.file);
  const layer = (each: T): number => (lost.has(each) ? 0 : each.file.rank);
  const ranked = (strategy === 'first' ? loaded : loaded.toReversed()).toSorted(
    (a, b) => standing(a) - standing(b) || tier(a) - tier(b) || layer(b) - layer(a),
  );
  return { strategy, ranked, winner, merged, losers };
}

type Decision<T> = Pick<Outcome<T>, 'winner' | 'merged' | 'losers'>;

function decide<T>(strategy: Strategy, loaded: T[]): Decision<T> {
  if (strategy === 'merge') return { merged: loaded, losers: [] };
  const takesFirst = strategy === 'first' || strategy === 'prefix' || loaded.length === 1;
  const winner = takesFirst ? loaded[0] : strategy === 'last' ? loaded.at(-1) : undefined;
  return { winner, merged: [], losers: winner ? loaded.filter((each) => each !== winner) : [] };
}

/** A lower tier beats a higher one. */
function replaceTier({ dialect }: Database, { key, kind }: SourceFile): number {
  const depth = kind === 'localisation' ? key.split('/').indexOf('replace') : -1;
  return depth < 0 ? Number.MAX_SAFE_INTEGER : dialect.overrides.replaceFolders === 'outermostWins' ? depth : 0;
}

function amongTexts<T extends Candidate>(db: Database, strategy: Strategy, loaded: T[]): Decision<T> {
  const best = loaded.reduce((least, { file }) => Math.min(least, replaceTier(db, file)), Infinity);
  if (best === Number.MAX_SAFE_INTEGER) return decide(strategy, loaded);
  if (db.dialect.overrides.replaceFolders === 'unknown') return decide('unknown', loaded);
  const isBest = ({ file }: T): boolean => replaceTier(db, file) === best;
  return { ...decide('unknown', loaded.filter(isBest)), losers: loaded.filter((each) => !isBest(each)) };
}

function amongDefinitions<T extends Candidate>(db: Database, name: Name, strategy: Strategy, loaded: T[]): Decision<T> {
  if (!db.has(db.sets.amended, name)) return decide(strategy, loaded);
  const prefixed = loaded.map((each) => ({ each, order: prefixOf(db, each) })).sort((a, b) => a.order - b.order);
  const plain = prefixed.filter(({ order }) => order === NO_PREFIX).map(({ each }) => each);
  let { winner, merged, losers } = decide(strategy, plain);
  // The target of a prefix may be in a layer that is not loaded.
  let exists = plain.length > 0 || !db.plan.closedWorld;
  for (const { each, order } of prefixed.slice(plain.length)) {
    const injects = PREFIXES[order].includes('INJECT') && !db.dialect.overrides.injectionReplaces?.test(each.file.key);
    if (!exists && !PREFIXES[order].endsWith('_OR_CREATE')) losers.push(each);
    else if (exists && injects) merged.push(each);
    else {
      losers = [...losers, ...(winner ? [winner] : []), ...merged];
      [winner, merged, exists] = [each, [], true];
    }
  }
  return { winner, merged, losers };
}

/** As an index into {@link PREFIXES}. */
function prefixOf(db: Database, { file, start }: Candidate): number {
  const facts = db.summary(file).facts[Phase.Define];
  for (let i = 0; i < facts.length; i += Fact.Width)
    if (facts[i + Fact.Set] === db.sets.amended && facts[i + Fact.Offset] === start) return facts[i + Fact.Detail];
  return NO_PREFIX;
}
