import type { Location, Severity } from '../base/types';
import type { Reported } from '../db/summary';
import type { Expansion, Script } from '../expand/script';
import { CATALOGUE, type Code } from '../resolve/catalogue';
import { gravity, type Finding, type Wording, placeOf } from '../resolve/finding';
import type { Project } from '../resolve/project';
import { Flag, type Span } from '../syntax/tree';
import type { SourceFile, Place } from '../vfs/source-file';
import { Suppression } from './suppression';

/** Per file. Past this, one more diagnostic gives the count. */
export const MAX_DIAGNOSTICS = 300;

/** Past this, faults are only counted. */
const MAX_ITEMS = 100_000;

interface Item extends Place {
  code: Code;
  severity: Severity;
  word: () => Wording;
  related?: (Place & { message: string })[];
}

/** What the check of one file found. Lines and messages are made only at the end, and only for what is kept. */
export class Report {
  /** References that only the missing game could confirm. */
  unchecked = 0;
  private dropped = 0;
  private readonly items: Item[] = [];
  private readonly seen = new Set<string>();

  constructor(
    private readonly project: Project,
    readonly file: SourceFile,
  ) {}

  get size(): number {
    return this.items.length + this.dropped;
  }

  /** A fault at a span of the file being checked. */
  add(code: Code, { start, end }: Span, word: () => Wording, severity: Severity = CATALOGUE[code].severity): void {
    if (this.items.length >= MAX_ITEMS) this.dropped++;
    else this.items.push({ file: this.file, start, end, code, severity, word });
  }

  /** A fault that shows in another file, because of something at `cause` in this one. */
  addElsewhere(place: Place, { code, severity, word }: Finding, cause: Span, message: string): void {
    const { start, end } = cause;
    this.items.push({ ...place, code, severity, word, related: [{ file: this.file, start, end, message }] });
  }

  /** One diagnostic on a call, for the faults that it causes elsewhere. */
  addSummary(code: Code, call: Span, what: string, faults: { place: Place; finding: Finding }[]): void {
    const worst = faults.reduce((a, b) => (gravity(b.finding.severity) > gravity(a.finding.severity) ? b : a));
    if (gravity(worst.finding.severity) < gravity('warning')) return;
    const more = faults.length > 1 ? ` (and ${faults.length - 1} more)` : '';
    const word = (): Wording => `${what} ${worst.place.file.path}: ${messageOf(worst.finding.word())}${more}`;
    const related = [{ ...worst.place, message: 'The fault shows here' }];
    this.items.push({
      file: this.file,
      start: call.start,
      end: call.end,
      code,
      severity: worst.finding.severity,
      word,
      related,
    });
  }

  /** Findings in this file's script. Those in expanded statements go to whoever wrote the offending word. */
  addFindings(script: Script, findings: readonly Finding[]): void {
    const expanded = new Map<Expansion, { place: Place; finding: Finding }[]>();
    for (const finding of findings) {
      if (this.items.length >= MAX_ITEMS) {
        this.dropped++;
        continue;
      }
      const place = placeOf(this.project, script, finding);
      const expansion = script.expansionOf(finding.node);
      const { code, severity, word } = finding;
      if (!expansion) this.items.push({ file: place.file, start: place.start, end: place.end, code, severity, word });
      else if (script.tree.has(finding.node, Flag.Substituted)) {
        const related = [{ ...place, message: 'The inline script puts it here' }];
        this.items.push({ ...this.argumentIn(expansion, script, finding), code, severity, word, related });
      } else
        expanded.set(expansion, [...(expanded.get(expansion) ?? []).slice(0, MAX_DIAGNOSTICS), { place, finding }]);
    }
    for (const [expansion, faults] of expanded) {
      const call = { start: expansion.start, end: expansion.start + 'inline_script'.length };
      this.addSummary('CW274', call, 'This call pastes a fault from', faults);
      for (const { place, finding } of faults) {
        if (this.project.isReported(place.file)) this.addElsewhere(place, finding, call, 'Pasted by this call');
      }
    }
  }

  finish(): Reported[] {
    if (this.items.length === 0) return [];
    const suppression = new Suppression(this.project);
    const reported: Reported[] = [];
    let shown = 0;
    let left = this.dropped;
    let gravestLeft: Severity | undefined;
    // The gravest first, so that the limit never hides an error behind warnings.
    for (const item of this.items.sort((a, b) => gravity(b.severity) - gravity(a.severity))) {
      const { file, code, severity, related } = item;
      // Lines and comments in another file are right only until that file changes.
      if (file !== this.file) this.project.fileAt(file.key);
      const suppressed = suppression.hides(file, code, item.start);
      if (!suppressed && shown >= MAX_DIAGNOSTICS) {
        left++;
        gravestLeft ??= severity;
      } else {
        const { range } = this.locate(item);
        const wording = item.word();
        const diagnostic: Reported = {
          range,
          severity,
          code,
          ...(typeof wording === 'string' ? { message: wording } : wording),
        };
        const identity = `${file.id} ${item.start} ${code} ${diagnostic.message}`;
        if (this.seen.has(identity)) continue;
        this.seen.add(identity);
        if (related) diagnostic.related = related.map((place) => ({ ...this.locate(place), message: place.message }));
        if (file !== this.file) diagnostic.in = file.absolute;
        if (suppressed) diagnostic.suppressed = true;
        else shown++;
        reported.push(diagnostic);
      }
    }
    if (gravestLeft) {
      const { range } = this.locate({ file: this.file, start: 0, end: 0 });
      const message = `${left} more problems in this file are not listed; fix the first ${MAX_DIAGNOSTICS} to see them`;
      reported.push({ range, severity: gravestLeft === 'error' ? 'warning' : gravestLeft, code: 'CW277', message });
    }
    return reported;
  }

  private locate({ file, start, end }: Place): Location {
    // Lines in another file are right only until that file changes.
    if (file !== this.file) this.project.fileAt(file.key);
    return { file: file.absolute, range: this.project.lines(file).range(start, end) };
  }

  /** The offending word among the arguments of a call, or failing that the call's key. */
  private argumentIn(expansion: Expansion, { tree }: Script, { node, at }: Finding): Place {
    const { names, workspace } = this.project;
    const word = at === 'key' ? tree.keySpelling(node) : tree.valueSpelling(node);
    const call = workspace.content(this.file).bytes.subarray(expansion.start, expansion.end);
    const offset =
      names.length(word) === 0 ? -1 : call.lastIndexOf(names.pool.subarray(names.start(word), names.end(word)));
    const start = expansion.start + Math.max(offset, 0);
    return { file: this.file, start, end: start + (offset < 0 ? 'inline_script'.length : names.length(word)) };
  }
}

export function messageOf(wording: Wording): string {
  return typeof wording === 'string' ? wording : wording.message;
}
