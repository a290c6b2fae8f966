import { NO_INTS } from '../base/int-list';
import { grown, type Name } from '../base/names';
import type { Content, SourceFile } from '../vfs/source-file';
import type { Database } from './database';
import { Aspect, ASPECT_SHIFT, type Lookup, NAME_MASK } from './dependency-tracker';
import { LookupUnion } from './lookup-union';
import { FactList, type IndexChange } from './name-index';
import { CacheLevel, Phase, PHASES, type FileSummary } from './summary';

/** The work that the scheduler orders. The layers above supply it. */
export interface Analysis {
  run(phase: Phase, file: SourceFile, facts: FactList): void;
  /** Once a file is defined: whether its later phases would find nothing. */
  isBlank(file: SourceFile): boolean;
  /** Drops what was memoised from this file's text. */
  forgetFile(file: SourceFile): void;
  /** What a file would define if no higher layer hid it. A check says so when it misses one of these. */
  namesHiddenIn(file: SourceFile): Int32Array;
  /** Drops what was memoised for this phase and the later ones. */
  forgetFrom(phase: Phase): void;
}

const START = { line: 0, character: 0 };
const SIEVE_MASK = 2 ** 14 - 1;

/** `marks` has the aspects that changed, by name. `sieve` is small enough for the processor's cache, and spares most of it. */
function isAffected(lookups: Int32Array, sieve: Uint8Array, marks: Uint8Array): boolean {
  for (let i = 0; i < lookups.length; i++) {
    const lookup: Lookup = lookups[i];
    if (sieve[lookup & SIEVE_MASK] !== 0 && (marks[lookup & NAME_MASK] & (lookup >> ASPECT_SHIFT)) !== 0) return true;
  }
  return false;
}

/**
 * Knows which files need which phase, and runs them. A phase is redone for a file that changed, and for exactly
 * those that looked up a name whose answer changed. That is why the state always equals a fresh load.
 */
export class Scheduler {
  /** Every file has been defined and collected once. Only edits have been left to index since. */
  hasIndexed = false;
  private readonly pending = PHASES.map(() => new Set<SourceFile>());
  private readonly changedNames = new Map<Name, Aspect>();
  /** The first phase that reads any of the changed names. */
  private changedFrom: Phase = Phase.Check;
  private marks: Uint8Array = new Uint8Array(1 << 16);
  /** Whether some file has look-ups on record for a phase. Until then, no change can affect it. */
  private readonly hasRun = PHASES.map(() => false);
  private onlyUsesChanged = true;
  private gameCopyRevision = 0;
  private lowerLayerLookups?: LookupUnion = undefined;
  private readonly cursors = this.pending.map((files): Iterator<SourceFile> => files.values());
  private readonly facts = new FactList();
  /** Judged content that the results still describe, because nothing has run since it was withdrawn. */
  readonly judged = new Map<SourceFile, Content>();

  constructor(
    private readonly db: Database,
    private readonly analysis: Analysis,
    /** It is told before a file's check results are replaced, and again after. */
    private readonly results: { update(file: SourceFile, isAfter: boolean): void },
  ) {}

  remaining(phase: Phase): number {
    return this.pending[phase].size;
  }

  get isIdle(): boolean {
    return this.changedNames.size === 0 && this.pending.every((files) => files.size === 0);
  }

  /** While other files are still to be checked, a file's own check is worth showing without its last phase. */
  isDue(file: SourceFile): boolean {
    const last = this.pending[Phase.Check].size > 0 ? Phase.Check : Phase.Link;
    return this.pending.some((files, phase) => phase <= last && files.has(file));
  }

  /** Files come with results from the cache. */
  adopt(): void {
    this.hasRun.fill(true);
  }

  /** Gathers every name that the lower layers looked up, so that an edit to any other name can skip their files. */
  *gatherLowerLayerLookups(): Generator<void> {
    const { db } = this;
    const union = new LookupUnion();
    for (const file of db.workspace.files) {
      if (!db.isReported(file)) for (const lookups of db.summary(file).lookups) union.add(lookups);
      if (file.id % 256 === 0) yield;
    }
    this.lowerLayerLookups = union;
  }

  /** A file appeared, vanished or has other content. */
  touch(file: SourceFile): void {
    const { db } = this;
    db.revision++;
    db.summary(file).cachedIn = CacheLevel.Recent;
    db.summary(file).wasTouched = true;
    if (file.kind !== 'asset') this.pending[Phase.Define].add(file);
    if (!this.hasRun[Phase.Define]) return;
    this.analysis.forgetFile(file);
    db.summary(file).hiddenNames = undefined;
    this.changed(db.names.id(file.key), Phase.Define);
    this.changed(db.names.id(`{${file.kind} files}`), Phase.Define);
    if (db.workspace.gameCopy.revision !== this.gameCopyRevision) this.changed(db.gameCopyName, Phase.Define);
    this.gameCopyRevision = db.workspace.gameCopy.revision;
    // Later, its facts tell which constants changed.
    if (db.holdsConstants(file) && !this.hasRun[Phase.Collect])
      this.changed(db.names.id(db.dialect.constantsFolder ?? ''), Phase.Define);
  }

  /** A judged file that now has that very content needs no new check. */
  keepJudged(): void {
    const { workspace } = this.db;
    for (const [file, content] of this.judged) {
      if (!file.visible || !workspace.readsAlike(file, content, workspace.content(file))) continue;
      file.content = content;
      this.pending[Phase.Define].delete(file);
    }
    this.judged.clear();
  }

  /** Runs one phase of one file. With `alone`, it checks only the urgent files. False when there is none. */
  step(urgent: Iterable<SourceFile>, alone: boolean = false): boolean {
    for (let phase = Phase.Define; phase <= Phase.Link; phase++) {
      if (this.changedNames.size > 0 && this.changedFrom <= phase && (phase < Phase.Check || this.isTimeToSpread())) {
        this.spread();
      }
      this.hasIndexed ||= phase === Phase.Check;
      const files = this.pending[phase];
      if (files.size === 0) continue;
      let next: SourceFile | undefined;
      if (phase >= Phase.Check) for (const file of urgent) if (files.has(file)) next ??= file;
      if (phase >= Phase.Check && alone && !next) return false;
      this.run(phase, next ?? this.first(phase));
      return true;
    }
    return false;
  }

  /** Checks feed back only what is used and called. That can wait until all of them have run. */
  private isTimeToSpread(): boolean {
    return !this.onlyUsesChanged || this.pending[Phase.Check].size === 0;
  }

  /** A kept iterator, since a new one would step over every deleted entry again. */
  private first(phase: Phase): SourceFile {
    const next = this.cursors[phase].next();
    if (!next.done) return next.value;
    return (this.cursors[phase] = this.pending[phase].values()).next().value as SourceFile;
  }

  private changed(name: Name, readFrom: Phase, isUse: boolean = false, aspects: Aspect = Aspect.All): void {
    this.changedNames.set(name, aspects | (this.changedNames.get(name) ?? 0));
    this.changedFrom = Math.min(this.changedFrom, readFrom);
    this.onlyUsesChanged &&= isUse;
  }

  private spread(): void {
    const { db, changedNames, changedFrom } = this;
    if (!this.onlyUsesChanged) {
      const cameOrWent = [...changedNames.keys()].filter((name) => changedNames.get(name) !== Aspect.Facts);
      for (const marker of db.misspellings.near(cameOrWent)) changedNames.set(marker, Aspect.All);
    }
    if (db.names.count > this.marks.length) this.marks = grown(this.marks, db.names.count);
    const { marks } = this;
    const sieve = new Uint8Array(SIEVE_MASK + 1);
    for (const [name, aspects] of changedNames) sieve[name & SIEVE_MASK] = marks[name] = aspects;
    // Only lints ask what is used and called, and the lower layers get none.
    const mayAffectLower = !this.onlyUsesChanged && (this.lowerLayerLookups?.hasAny(changedNames) ?? true);
    for (const file of db.workspace.files) {
      if (!mayAffectLower && !db.isReported(file)) continue;
      const summary = db.summary(file);
      for (let phase = changedFrom; phase <= Phase.Link && summary.loaded; phase++) {
        if (!isAffected(summary.lookups[phase], sieve, marks)) continue;
        if (summary.entryResults && isAffected(summary.entryResults.lookups, sieve, marks))
          summary.entryResults = undefined;
        this.pending[phase].add(file);
        break;
      }
    }
    for (const name of changedNames.keys()) marks[name] = 0;
    this.analysis.forgetFrom(changedFrom);
    changedNames.clear();
    this.changedFrom = Phase.Check;
    this.onlyUsesChanged = true;
  }

  private run(phase: Phase, file: SourceFile): void {
    const { db, facts } = this;
    const summary = db.summary(file);
    this.pending[phase].delete(file);
    db.revision++;
    summary.cachedIn = CacheLevel.Recent;
    if (this.judged.size > 0) this.judged.clear();
    const isNew = phase === Phase.Define && !summary.loaded;
    if (phase === Phase.Define) {
      summary.loaded = file.visible && db.loads(file);
      if (!summary.loaded) summary.entryResults = undefined;
      summary.hiddenNames ??= this.analysis.namesHiddenIn(file);
      if (isNew && !summary.loaded) {
        if (this.hasRun[Phase.Check]) for (const name of summary.hiddenNames) this.changed(name, Phase.Check);
        return;
      }
    }
    if (phase >= Phase.Check) this.results.update(file, false);
    const { references } = summary;
    db.tracker.take();
    facts.length = 0;
    if (phase === Phase.Check) {
      summary.reported = [];
      summary.references = NO_INTS;
      summary.unchecked = 0;
    }
    if (phase === Phase.Define) summary.failure = undefined;
    try {
      if (summary.loaded) this.analysis.run(phase, file, facts);
    } catch (error) {
      summary.failure = error instanceof Error ? (error.stack ?? error.message) : String(error);
    }
    if (phase >= Phase.Check && db.isReported(file) && summary.failure) this.reportFailure(summary, summary.failure);
    summary.lookups[phase] = db.tracker.take();
    if (!db.isReported(file)) this.lowerLayerLookups?.add(summary.lookups[phase]);
    this.hasRun[phase] = true;
    this.replaceFacts(phase, file, facts.cut());
    if (phase === Phase.Check) {
      db.indexReferences(file, references);
      if (summary.loaded && file.kind === 'script' && db.isReported(file)) this.pending[Phase.Link].add(file);
      else summary.lookups[Phase.Link] = NO_INTS;
    }
    if (phase >= Phase.Check) this.results.update(file, true);
    else if (!(isNew && !summary.failure && this.analysis.isBlank(file))) this.pending[phase + 1].add(file);
    if (!db.isReported(file) && phase === Phase.Check && !file.buffer) file.content = undefined;
  }

  private replaceFacts(phase: Phase, file: SourceFile, facts: Int32Array): void {
    const summary = this.db.summary(file);
    const before = summary.facts[phase];
    summary.facts[phase] = facts;
    if (before.length === 0 && facts.length === 0) return;
    const readFrom = Math.min(phase + 1, Phase.Check);
    // The paths of inline scripts are worked out from constants.
    const affects = phase === Phase.Define && this.db.holdsConstants(file) ? Phase.Define : readFrom;
    const changed: IndexChange = (set, name, isPresence) => {
      const aspects = Aspect.Facts | (isPresence ? this.db.sets.aspectOf(set) : 0);
      this.changed(name, affects, phase === Phase.Check, aspects);
      this.changed(set, affects, phase === Phase.Check, aspects);
    };
    this.db.index.update(file.id, before, facts, this.hasRun[readFrom] ? changed : undefined);
  }

  private reportFailure(summary: FileSummary, failure: string): void {
    const args = { why: 'failure', detail: failure.split('\n', 2).join(' ') };
    summary.reported = [{ range: { start: START, end: START }, severity: 'warning', code: 'CW277', args }];
  }
}
