/** Who calls whom, from the steps that the checks left. Every read is recorded, also of a remembered answer. */
import { groupBy, uniqueBy } from '../../base/collections';
import { fitsPattern, patternsOf, type NamePattern } from '../../base/name-pattern';
import type { Name } from '../../base/names';
import type { Memo } from '../../db/dependency-tracker';
import { inLoadOrder, whoWins } from '../../db/overrides';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { Action, bodiesIn, flowNamesOf, isCall, type Body, type FlowNames, type Step } from './steps';

/** A step, and the definition that takes it. */
export interface Site {
  body: Body;
  step: Step;
}

const byKey = new WeakMap<Body[], Map<Name, Body[]>>();

export class FlowGraph {
  readonly names: FlowNames;
  private readonly all = new Map<Name, Memo<Body[]>>();
  private readonly called = new Map<Name, Memo<boolean>>();
  private readonly bodies = new Map<Name, Memo<Body[]>>();
  private readonly callers = new Map<Name, Memo<Site[]>>();
  private readonly parameters = new Map<Name, Memo<Site[]>>();
  private readonly patterns = new Map<Name, Memo<NamePattern[]>>();

  constructor(readonly project: Project) {
    this.names = flowNamesOf(project);
  }

  /** Every definition with a key, those that lose too. */
  allBodies(key: Name): Body[] {
    return this.project.tracker.memo(this.all, key, () =>
      this.filesAbout(key).flatMap((file) => this.bodiesOfFile(file, key)),
    );
  }

  /** Whether anything but itself calls or fires it. */
  isCalled(key: Name): boolean {
    return this.project.tracker.memo(this.called, key, () => this.callersOf(key).some(({ body }) => body.key !== key));
  }

  /** The definitions that the game runs for a key: the winner, and those that merge with it. */
  bodiesOf(key: Name): Body[] {
    return this.project.tracker.memo(this.bodies, key, () => {
      const { project } = this;
      const all = this.allBodies(key);
      if (all.length < 2) return all;
      const name = project.names.id(this.names.textOf(key));
      project.tracker.note(name);
      const { ranked, merged } = whoWins(project, name, all);
      return [...new Set([ranked[0], ...merged])];
    });
  }

  sitesOf(key: Name, isWanted: (step: Step) => boolean): Site[] {
    const sites: Site[] = [];
    for (const body of this.bodiesOf(key))
      for (const step of body.steps) if (isWanted(step)) sites.push({ body, step });
    return sites;
  }

  parametersOf(key: Name): Site[] {
    return this.project.tracker.memo(this.parameters, key, () =>
      this.sitesOf(key, ({ action }) => action === Action.Parameter),
    );
  }

  /** In load order. */
  callersOf(key: Name): Site[] {
    return this.project.tracker.memo(this.callers, key, () => {
      const { index, tracker, workspace, names } = this.project;
      const entry = this.names.callersOf(key);
      tracker.note(entry);
      const bodies = index.about(entry).flatMap(({ set, file }) => {
        tracker.note(names.fold(set));
        return this.bodiesOfFile(workspace.files[file], set);
      });
      return uniqueBy(bodies, (body) => body)
        .sort((a, b) => (a.file === b.file ? a.start - b.start : inLoadOrder(a.file, b.file)))
        .flatMap((body) =>
          body.steps.filter(({ action, subject }) => subject === key && isCall(action)).map((step) => ({ body, step })),
        );
    });
  }

  /** The keys that a body runs in place, at any depth. */
  runBy(body: Body): Set<Name> {
    const reached = new Set<Name>();
    const add = ({ steps }: Body): void => {
      for (const { action, subject } of steps) if (action === Action.Call) reached.add(subject);
    };
    add(body);
    for (const key of reached) this.bodiesOf(key).forEach(add);
    return reached;
  }

  /** Whether a name is passed as an argument, or fits one of the names with a parameter that are listed under `list`. */
  mayBeBuilt(list: Name, text: string): boolean {
    const { project } = this;
    if (project.has(project.sets.argument, project.names.id(text))) return true;
    const patterns = this.project.tracker.memo(this.patterns, list, () => {
      project.tracker.note(list);
      return patternsOf(new Set(project.index.about(list).map(({ set }) => this.names.textOf(set))));
    });
    return patterns.some((pattern) => fitsPattern(text, pattern));
  }

  private filesAbout(key: Name): SourceFile[] {
    const { index, tracker, workspace } = this.project;
    tracker.note(key);
    return Array.from(new Set(index.about(key).map(({ file }) => file)), (id) => workspace.files[id]).sort(inLoadOrder);
  }

  private bodiesOfFile(file: SourceFile, key: Name): Body[] {
    const bodies = bodiesIn(this.project, file);
    if (!byKey.has(bodies))
      byKey.set(
        bodies,
        groupBy(bodies, (body) => body.key),
      );
    return byKey.get(bodies)?.get(key) ?? [];
  }
}
