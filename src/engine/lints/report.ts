import type { Location, Severity } from '../base/types';
import type { Reported } from '../db/summary';
import type { Project } from '../resolve/project';
import type { Span, SyntaxProblem } from '../syntax/tree';
import type { SourceFile, Place } from '../vfs/source-file';
import { identityOf, subjectOf, type DiagnosticKind } from './diagnostic';
import { MAX_SHOWN } from './lists';
import { IgnoreComments } from './suppression';
import { notChecked, type ParserArgs } from './whole-file';

/** Per file. Past this, faults are dropped, and one more diagnostic says so. */
export const MAX_FAULTS = 200_000;
const MAX_TEXT_BYTES = 80;

export interface Extras {
  severity?: Severity;
  /** Finds what should replace the reported text. That is slow, so it is asked only of as many as a file lists. */
  suggest?: () => string | undefined;
  related?: (Place & { message: string })[];
  /** A quick fix in the file being checked, under the code's `editsTitle`. */
  edits?: (Span & { text: string })[];
}

/** A diagnostic without its place. */
export interface Fault extends Extras {
  kind: DiagnosticKind;
  args: object;
  /** The fault elsewhere that this one sums up. It becomes the argument `cause`. */
  cause?: Fault;
}

export function fault<Args extends object>(kind: DiagnosticKind<Args>, args: NoInfer<Args>, extras?: Extras): Fault {
  return { kind, args, ...extras };
}

export const severityOf = ({ severity, kind }: Fault): Severity => severity ?? kind.severity;

/** What the check of one file found. */
export class Report {
  /** References that only the missing game could confirm. */
  unchecked = 0;
  /** How many faults were added, dropped ones included. */
  size = 0;
  private readonly items: (Place & { fault: Fault })[] = [];

  constructor(
    private readonly project: Project,
    readonly file: SourceFile,
  ) {}

  get isFull(): boolean {
    return this.size > MAX_FAULTS;
  }

  add<Args extends object>(kind: DiagnosticKind<Args>, span: Span, args: NoInfer<Args>, extras?: Extras): void {
    this.addAt({ file: this.file, start: span.start, end: span.end }, fault(kind, args, extras));
  }

  /** The place may be in another file. */
  addAt({ file, start, end }: Place, fault: Fault): void {
    if (this.size++ < MAX_FAULTS) this.items.push({ file, start, end, fault });
  }

  addParserProblem(kind: DiagnosticKind<ParserArgs>, { start, end, message }: SyntaxProblem): void {
    const text = this.project.lines(this.file).text(start, Math.min(end, start + MAX_TEXT_BYTES));
    this.add(kind, { start, end }, { problem: message, text: text.replace(/[\r\n][^]*/, '') });
  }

  finish(): Reported[] {
    const { project, items } = this;
    if (this.isFull) {
      const dropped = fault(notChecked, { why: 'faults', detail: String(MAX_FAULTS) });
      items.push({ file: this.file, start: 0, end: 0, fault: dropped });
    }
    if (items.length === 0) return [];
    const comments = new IgnoreComments(project);
    const seen = new Set<string>();
    const suggested = new Map<string, number>();
    const all: Reported[] = [];
    for (const item of items.sort((a, b) => a.start - b.start)) {
      const { file, start, fault } = item;
      const { kind, related, edits } = fault;
      const { code } = kind;
      const args = argsOf(fault, false);
      const key = `${file.id} ${start} ${identityOf({ code, subject: subjectOf({ code, args }) })}`;
      if (seen.has(key)) continue;
      seen.add(key);
      const reported: Reported = { range: this.locate(item).range, severity: severityOf(fault), code, args };
      if (!kind.isAboutWholeFile && comments.hides(file, code, start)) reported.suppressed = true;
      else if ((fault.cause ?? fault).suggest) {
        // Whichever codes are hidden, those that a file then lists are among the first of their code and severity.
        const group = `${file.id} ${code} ${reported.severity}`;
        const count = suggested.get(group) ?? 0;
        suggested.set(group, count + 1);
        if (count < MAX_SHOWN) reported.args = argsOf(fault, true);
      }
      if (related) reported.related = related.map((place) => ({ ...this.locate(place), message: place.message }));
      if (edits)
        reported.edits = edits.map(({ start, end, text }) => ({ range: project.lines(file).range(start, end), text }));
      if (file !== this.file) reported.in = file.absolute;
      all.push(reported);
    }
    return all;
  }

  private locate({ file, start, end }: Place): Location {
    // Lines and comments in another file are right only until that file changes.
    if (file !== this.file) this.project.fileAt(file.key);
    return { file: file.absolute, range: this.project.lines(file).range(start, end) };
  }
}

function argsOf({ kind: { variant }, args, suggest, cause }: Fault, suggests: boolean): object {
  if (cause) return { ...args, cause: { code: cause.kind.code, args: argsOf(cause, suggests) } };
  const suggestion = suggests ? suggest?.() : undefined;
  return variant === undefined && suggestion === undefined ? args : { ...args, variant, suggestion };
}
