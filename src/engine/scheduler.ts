import { check } from './checks/check';
import { collect } from './checks/collect';
import { define } from './index/define';
import { FactList } from './index/name-index';
import type { Project } from './project';
import { NO_INTS } from './base/int-list';
import { grown, type Name } from './base/names';
import { Phase, PHASES, type Content, type SourceFile } from './vfs/source-file';

const STEPS = [define, collect, check];
const START = { line: 0, character: 0 };

/**
 * Knows which files need which phase, and runs them. A phase is redone for a file that changed, and for exactly
 * those that looked up a name whose answer changed. That is why the state always equals a fresh load.
 */
export class Scheduler {
  private readonly pending = PHASES.map(() => new Set<SourceFile>());
  private readonly changedNames = new Set<Name>();
  /** The first phase that reads any of the changed names. */
  private changedFrom: Phase = Phase.Check;
  private marks: Uint8Array = new Uint8Array(1 << 16);
  /** Whether some file has look-ups on record for a phase. Until then, no change can affect it. */
  private readonly hasRun = PHASES.map(() => false);
  private onlyUsesChanged = true;
  private readonly cursors = this.pending.map((files): Iterator<SourceFile> => files.values());
  private readonly facts = new FactList();
  /** Judged content that the results still describe, because nothing has run since it was withdrawn. */
  readonly judged = new Map<SourceFile, Content>();

  constructor(
    private readonly project: Project,
    /** Called before a file's check results are replaced, and again after. */
    private readonly onResults: (file: SourceFile, isAfter: boolean) => void,
  ) {}

  remaining(phase: Phase): number {
    return this.pending[phase].size;
  }

  get isIdle(): boolean {
    const { pending } = this;
    return (
      this.changedNames.size + pending[Phase.Define].size + pending[Phase.Collect].size + pending[Phase.Check].size ===
      0
    );
  }

  isDue(file: SourceFile): boolean {
    return this.pending.some((files) => files.has(file));
  }

  /** Files come with results from the cache. */
  adopt(): void {
    this.hasRun.fill(true);
  }

  /** A file appeared, vanished or has other content. */
  touch(file: SourceFile): void {
    const { project } = this;
    if (file.kind !== 'asset') this.pending[Phase.Define].add(file);
    if (!this.hasRun[Phase.Define]) return;
    project.forgetFile(file);
    this.changed(project.names.id(file.key), Phase.Define);
    this.changed(project.names.id(`{${file.kind} files}`), Phase.Define);
    // Later, its facts tell which constants changed.
    if (project.holdsConstants(file) && !this.hasRun[Phase.Collect])
      this.changed(project.names.id(project.dialect.constantsFolder ?? ''), Phase.Define);
  }

  /** A judged file that now has that very content needs no new check. */
  keepJudged(): void {
    const { workspace } = this.project;
    for (const [file, content] of this.judged) {
      if (!file.visible || !workspace.readsAlike(file, content, workspace.content(file))) continue;
      file.content = content;
      this.pending[Phase.Define].delete(file);
    }
    this.judged.clear();
  }

  /** Runs one phase of one file. With `only`, it stops short of checking any other file. False when there is none. */
  step(urgent: Iterable<SourceFile>, only?: SourceFile): boolean {
    for (let phase = Phase.Define; phase <= Phase.Check; phase++) {
      if (this.changedNames.size > 0 && this.changedFrom <= phase && (phase < Phase.Check || this.isTimeToSpread())) {
        this.spread();
      }
      const files = this.pending[phase];
      if (files.size === 0) continue;
      let next: SourceFile | undefined;
      if (phase === Phase.Check) for (const file of urgent) if (files.has(file)) next ??= file;
      if (phase === Phase.Check && only && !next) return false;
      this.run(phase, next ?? this.first(phase));
      return true;
    }
    return false;
  }

  /** Checks feed back only which definitions are used. That can wait until all of them have run. */
  private isTimeToSpread(): boolean {
    return !this.onlyUsesChanged || this.pending[Phase.Check].size === 0;
  }

  /** A kept iterator, since a new one would step over every deleted entry again. */
  private first(phase: Phase): SourceFile {
    const next = this.cursors[phase].next();
    if (!next.done) return next.value;
    return (this.cursors[phase] = this.pending[phase].values()).next().value as SourceFile;
  }

  private changed(name: Name, readFrom: Phase, isUse: boolean = false): void {
    this.changedNames.add(name);
    this.changedFrom = Math.min(this.changedFrom, readFrom);
    this.onlyUsesChanged &&= isUse;
  }

  private spread(): void {
    const { project, changedNames, changedFrom } = this;
    if (!this.onlyUsesChanged) for (const marker of project.misspellings.near(changedNames)) changedNames.add(marker);
    if (project.names.count > this.marks.length) this.marks = grown(this.marks, project.names.count);
    const { marks } = this;
    for (const name of changedNames) marks[name] = 1;
    for (const file of project.workspace.files) {
      for (let phase = changedFrom; phase <= Phase.Check && file.loaded; phase++) {
        const lookups = file.lookups[phase];
        let i = 0;
        while (i < lookups.length && marks[lookups[i]] === 0) i++;
        if (i === lookups.length) continue;
        file.entryResults = undefined;
        this.pending[phase].add(file);
        break;
      }
    }
    for (const name of changedNames) marks[name] = 0;
    project.forgetFrom(changedFrom);
    changedNames.clear();
    this.changedFrom = Phase.Check;
    this.onlyUsesChanged = true;
  }

  private run(phase: Phase, file: SourceFile): void {
    const { project, facts } = this;
    this.pending[phase].delete(file);
    if (this.judged.size > 0) this.judged.clear();
    const isNew = phase === Phase.Define && !file.loaded;
    if (phase === Phase.Define) {
      if (file.content) file.content.script = file.content.instances = undefined;
      file.loaded = file.visible && project.loads(file);
      if (!file.loaded) file.entryResults = undefined;
      if (isNew && !file.loaded) return;
    }
    if (phase === Phase.Check) this.onResults(file, false);
    const isDue = file.loaded && (phase !== Phase.Check || project.isReported(file));
    project.trail.take();
    facts.length = 0;
    if (phase === Phase.Check) {
      file.reported = [];
      file.references = NO_INTS;
      file.unchecked = 0;
    }
    if (phase === Phase.Define) file.failure = undefined;
    try {
      if (isDue) STEPS[phase](project, file, facts);
    } catch (error) {
      file.failure = error instanceof Error ? (error.stack ?? error.message) : String(error);
    }
    if (phase === Phase.Check && isDue && file.failure) this.reportFailure(file, file.failure);
    file.lookups[phase] = project.trail.take();
    this.hasRun[phase] = true;
    this.replaceFacts(phase, file, facts.cut());
    if (phase === Phase.Check) this.onResults(file, true);
    else if (!(isNew && project.isBlank(file))) this.pending[phase + 1].add(file);
    if (!project.isReported(file) && phase === Phase.Collect && !file.buffer) file.content = undefined;
  }

  private replaceFacts(phase: Phase, file: SourceFile, facts: Int32Array): void {
    const before = file.facts[phase];
    file.facts[phase] = facts;
    if (before.length === 0 && facts.length === 0) return;
    const readFrom = Math.min(phase + 1, Phase.Check);
    // The paths of inline scripts are worked out from constants.
    const affects = phase === Phase.Define && this.project.holdsConstants(file) ? Phase.Define : readFrom;
    const changed = (name: Name): void => this.changed(name, affects, phase === Phase.Check);
    this.project.index.update(file.id, before, facts, this.hasRun[readFrom] ? changed : undefined);
  }

  private reportFailure(file: SourceFile, failure: string): void {
    const message = `This file was not checked, because of a fault in CWTools Bridge: ${failure.split('\n', 2).join(' ')}`;
    file.reported = [{ range: { start: START, end: START }, severity: 'warning', code: 'CW277', message }];
  }
}
