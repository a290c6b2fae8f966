/** What a lint of the Link phase is given: the flow of the whole project, and a way to report on one file's steps. */
import type { Flow } from '../../model/flow/flow';
import type { FlowGraph, Site } from '../../model/flow/graph';
import type { Needs } from '../../model/flow/needs';
import type { SavedScopes } from '../../model/flow/saved-scopes';
import { Action, isCall, type Body, type FlowNames } from '../../model/flow/steps';
import type { Project } from '../../resolve/project';
import type { Place, SourceFile } from '../../vfs/source-file';
import type { DiagnosticKind } from '../diagnostic';
import { fault, type Extras, type Report } from '../report';

export interface FlowLint {
  reports: readonly DiagnosticKind[];
  /** It runs only when the game and every dependency are loaded. */
  needsGame?: boolean;
  check(view: FlowView, body: Body): void;
}

const WORD = /^"?([^\s={}<>!#"]*?)(?=\??[=]|[\s{}<>!#"]|$)/;
const MAX_WORD_BYTES = 200;

export class FlowView {
  readonly project: Project;
  readonly graph: FlowGraph;
  readonly saved: SavedScopes;
  readonly needs: Needs;
  readonly names: FlowNames;

  constructor(
    flow: Flow,
    private readonly results: Report,
  ) {
    ({ project: this.project, graph: this.graph, saved: this.saved, needs: this.needs } = flow);
    this.names = flow.graph.names;
  }

  report<Args extends object>(kind: DiagnosticKind<Args>, place: Place, args: NoInfer<Args>, extras?: Extras): void {
    this.results.addAt(place, fault(kind, args, extras));
  }

  /** The word that starts at an offset, or the part of it that is `name`. */
  place(file: SourceFile, offset: number, name?: string): Place {
    const text = this.project.workspace.content(file).bytes.toString('latin1', offset, offset + MAX_WORD_BYTES);
    const [whole = '', word = ''] = WORD.exec(text) ?? [];
    const at = name === undefined ? -1 : whole.toLowerCase().indexOf(`:${name}`) + 1;
    if (name !== undefined && at > 0) return { file, start: offset + at, end: offset + at + name.length };
    return { file, start: offset + whole.length - word.length, end: offset + whole.length };
  }

  placeOf({ body, step }: Site): Place {
    if (step.action === Action.Argument) {
      const { start, end } = this.place(body.file, step.offset);
      // An argument of a script value is a part of a word.
      return { file: body.file, start, end: Math.min(end, start + this.project.names.length(step.detail)) };
    }
    const isNamed = step.action === Action.Read || step.action === Action.Test;
    return this.place(body.file, step.offset, isNamed ? this.names.textOf(step.subject) : undefined);
  }

  textAt({ file, start, end }: Place): string {
    return this.project.lines(file).text(start, end);
  }

  /** A chain of calls as related locations. `last` is said of the statement that it leads to. */
  related(chain: readonly Site[], last: string): NonNullable<Extras['related']> {
    return chain.map((site, i) => {
      const { action, subject } = site.step;
      const isOnTheWay = isCall(action) && i < chain.length - 1;
      const call = `${this.names.textOf(site.body.key)} ${action === Action.Fire ? 'fires' : 'calls'}`;
      return { ...this.placeOf(site), message: isOnTheWay ? `${call} ${this.names.textOf(subject)}` : last };
    });
  }
}
