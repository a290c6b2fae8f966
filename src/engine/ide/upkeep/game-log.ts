/** The game's own `error.log`, with each message on its line. */
import { join } from 'node:path';
import type { Project } from '../../resolve/project';
import { statOf } from '../../setup/detection/folder';
import { userFolders } from '../../setup/planning/machine';
import { isLinkToOtherKind } from '../../setup/reach';
import type { SourceFile } from '../../vfs/source-file';
import { listing, miss, type Miss, type Paging } from '../answer';
import { type LogPlace, pathStartsOf, placeByFile, placesById } from './log-places';
import { LogReader, readable } from './log-reader';

export interface LogEntry {
  message: string;
  count: number;
  owner: 'mod' | 'dependency' | 'game' | 'unknown';
  /** The logical path. */
  file: string | null;
  /** From 1. */
  line: number | null;
  /** Where a loaded layer has the file. */
  absolutePath?: string;
  placedBy?: LogPlace['by'];
  /** The file has changed since the game logged this, so the entry may be mended or its line have moved. */
  stale: boolean;
  /** One of our own diagnostics is on the same line. */
  predicted: boolean;
}

export interface LogRequest extends Partial<Paging> {
  log?: string;
  /** Seeks ids in the mod alone. */
  modOnly?: boolean;
  /** Lists only these. */
  owner?: LogEntry['owner'];
}

export interface GameLog {
  logFile: string;
  /** False while there is more to read, and then `entries` is empty: ask again. */
  isComplete: boolean;
  entries: LogEntry[];
  /** Of the `owner` that was asked for, on this page or not. */
  totalCount: number;
  /** How many different messages the whole log has. `unpredicted` counts among the mod's. */
  totals: { messages: number; withFile: number; inMod: number; unpredicted: number };
  /** Entries past the limit on different messages. */
  omitted: number;
}

const OWNERS = { workspace: 'mod', dependency: 'dependency', vanilla: 'game' } as const;
const OWNER_ORDER = ['mod', 'dependency', 'unknown', 'game'];

/** The editor follows a log while an agent reads one, and they search different files. */
const followed = new WeakMap<Project, { logFile: string; reader: LogReader }[]>();

/** The newest log in the game's user folders, if there is one. */
export function findGameLog({ game, plan }: Project): string | null {
  const logs = userFolders(game, plan.layers).map((folder) => join(folder, 'logs', 'error.log'));
  const modified = (log: string): number => statOf(log)?.mtimeMs ?? 0;
  // A user folder around the mod may have come with it, and a link there could name any file.
  const own = logs.filter((log) => modified(log) && !isLinkToOtherKind(log));
  return own.sort((a, b) => modified(b) - modified(a))[0] ?? null;
}

function totalsOf(entries: LogEntry[]): GameLog['totals'] {
  const own = entries.filter(({ owner }) => owner === 'mod');
  return {
    messages: entries.length,
    withFile: entries.filter(({ file }) => file).length,
    inMod: own.length,
    unpredicted: own.filter(({ predicted }) => !predicted).length,
  };
}

/** The mod's entries come first, and of those the ones that we did not predict. */
export function gameLog(project: Project, request: LogRequest): GameLog | Miss {
  const { log, modOnly = false, limit = Infinity, cursor } = request;
  const logFile = log ?? findGameLog(project);
  if (!logFile)
    return miss('no_log', `No logs/error.log of ${project.game.title} was found. Run the game once, or name the file.`);
  const readers = followed.get(project) ?? [];
  followed.set(project, readers);
  if (readers[Number(modOnly)]?.logFile !== logFile) readers[Number(modOnly)] = { logFile, reader: new LogReader() };
  const { reader } = readers[Number(modOnly)];
  let read;
  try {
    if (statOf(logFile)?.isFile() === false) return miss('read_failed', `${logFile} is not a file.`);
    read = reader.read(logFile);
  } catch (error) {
    return miss('read_failed', `${logFile} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  const { counts, omitted, isComplete, modified } = read;
  if (!isComplete) return { logFile, isComplete, entries: [], totalCount: 0, totals: totalsOf([]), omitted };

  const { places, texts, seen } = reader;
  const fresh = [...counts.keys()].filter((message) => !places.has(message));
  for (const message of fresh) texts.set(message, readable(message));
  const starts = fresh.length > 0 ? pathStartsOf(project) : new Set<string>();
  for (const message of fresh) places.set(message, placeByFile(project, texts.get(message) as string, starts));
  const unplaced = fresh.filter((message) => !places.get(message));
  placesById(project, unplaced, modOnly).forEach((place, index) => places.set(unplaced[index], place));

  const facts = new Map<SourceFile, { changed: number; lines: Set<number> }>();
  const factsOf = (file: SourceFile): { changed: number; lines: Set<number> } => {
    const known = facts.get(file) ?? {
      changed: statOf(file.absolute)?.mtimeMs ?? Infinity,
      lines: new Set(project.summary(file).reported.flatMap((each) => (each.in ? [] : each.range.start.line + 1))),
    };
    facts.set(file, known);
    return known;
  };
  const entries = Array.from(counts, ([message, count]): LogEntry => {
    const { file, path = null, line = null, by } = places.get(message) ?? {};
    const { changed = 0, lines } = file ? factsOf(file) : {};
    // The game goes on writing other messages after the file is mended.
    const last = seen.get(message);
    const at = last?.count === count ? last.at : modified;
    seen.set(message, { count, at });
    const stale = changed > at;
    const owner = file ? OWNERS[file.layer.origin] : 'unknown';
    const predicted = lines?.has(line ?? 0) ?? false;
    return {
      message: texts.get(message) as string,
      count,
      owner,
      file: path,
      line,
      absolutePath: file?.absolute,
      placedBy: by,
      stale,
      predicted,
    };
  });
  const rank = ({ owner, stale, predicted }: LogEntry): number =>
    OWNER_ORDER.indexOf(owner) * 4 + Number(stale) * 2 + Number(predicted);
  const wanted = entries.filter(({ owner }) => owner === (request.owner ?? owner)).sort((a, b) => rank(a) - rank(b));
  const { items, totalCount } = listing(wanted, { limit, cursor }, (entry) => entry);
  return { logFile, isComplete, entries: items, totalCount, totals: totalsOf(entries), omitted };
}
