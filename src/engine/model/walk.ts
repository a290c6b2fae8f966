import { addTo } from '../base/add-to';
import { Reference } from '../db/name-index';
import { Phase } from '../db/summary';
import type { Script } from '../expand/script';
import { resolveCalls } from '../resolve/calls';
import type { Instance } from '../resolve/instances';
import type { Project } from '../resolve/project';
import { type Visit, Visits } from '../resolve/visits';
import { type WalkOptions, siteOf } from '../resolve/walk';
import { Walker } from '../resolve/walker';
import { ROOT, Slot, type Node, type Span, type Tree } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import { hostsOf } from './inline-calls';
import type { SymbolId } from './symbol';

const MOST_HOSTS_TRIED = 4;

/** The rules and scopes of the statements in a span, looked up by the nodes of the file as it is written. */
export class SpanWalk {
  /** What holds at the top level, for a file that is one definition and for an inline script. */
  top?: Pick<Visit, 'body' | 'inner'>;
  private readonly visits: Visit[] = [];
  /** For each byte of the span, 1 more than the index of the visit that starts there. */
  private readonly starting: Int32Array;
  /** The visits of the statements that reach into the span from before it, by how far before. */
  private readonly earlier = new Map<number, Visit>();
  private hasVisits = false;
  private readonly tree: Tree;
  private readonly found: Int32Array;
  private references?: Map<number, SymbolId[]>;

  /** An inline script is read where a caller expands it, so `script` may be another file's. */
  constructor(
    project: Project,
    file: SourceFile,
    readonly script: Script,
    private readonly span: Span,
  ) {
    this.starting = new Int32Array(Math.max(0, span.end - span.start + 1));
    this.tree = project.tree(file);
    const { tree } = script;
    const isExpanded = script.file !== file;
    let anchor = tree.first(ROOT);
    while (isExpanded && anchor < tree.after(ROOT) && script.sourceOf(anchor) !== file.id) anchor += Slot.Width;
    const expansion = isExpanded ? script.expansionOf(anchor) : undefined;
    const isOwn = (node: Node): boolean =>
      script.sourceOf(node) === file.id &&
      (!isExpanded || (expansion !== undefined && node >= anchor && node < expansion.after));
    const enters = (node: Node): boolean =>
      isOwn(node)
        ? tree.start(node) <= span.end && tree.end(node) >= span.start
        : expansion !== undefined && node < anchor && tree.after(node) > anchor;

    const takes = (node: Node): boolean => node === anchor || enters(node);

    const instances = project.instances(script.file).filter(({ node }) => enters(node));
    const { visits, references } = walkInstances(project, script, instances, { enters, takes });
    for (const visit of visits) {
      if (!isOwn(visit.node)) continue;
      if (visit.node === ROOT) this.top ??= visit;
      else this.keep(visit, tree.start(visit.node) - span.start);
      if (isExpanded && visit.node === anchor) this.top = { body: visit.block, inner: visit.context };
    }
    this.found = references;
  }

  get isEmpty(): boolean {
    return !this.hasVisits && !this.top;
  }

  /** For a statement that touches the span. The visit's own `node` is one of `script.tree`. */
  visitOf(node: Node): Visit | undefined {
    const at = this.tree.start(node) - this.span.start;
    if (at < 0) return this.earlier.get(at);
    return at < this.starting.length && this.starting[at] > 0 ? this.visits[this.starting[at] - 1] : undefined;
  }

  referencesOf(node: Node, inValue: boolean): SymbolId[] {
    const visit = this.visitOf(node);
    return (visit && (this.references ??= bySite(this.found)).get(siteOf(visit.node, inValue))) ?? [];
  }

  /** When several types claim a statement, its first visit is the one kept. */
  private keep(visit: Visit, at: number): void {
    this.hasVisits = true;
    if (at < 0) {
      if (!this.earlier.has(at) && this.script.tree.end(visit.node) >= this.span.start) this.earlier.set(at, visit);
    } else if (at < this.starting.length && this.starting[at] === 0) this.starting[at] = this.visits.push(visit);
  }
}

function bySite(found: Int32Array): Map<number, SymbolId[]> {
  const references = new Map<number, SymbolId[]>();
  for (let i = 0; i < found.length; i += Reference.Width) {
    addTo(references, found[i + Reference.Offset], { set: found[i + Reference.Set], name: found[i + Reference.Name] });
  }
  return references;
}

/** Keeps every visit and reference. It leaves the matcher as it was, so a lint may call it during a file's check. */
export function walkInstances(
  project: Project,
  script: Script,
  instances: readonly Instance[],
  options: Pick<WalkOptions, 'enters' | 'takes'> & { followsCalls?: boolean },
): { visits: Visit[]; references: Int32Array } {
  const matcher = project.matcher(Phase.Check);
  const [mark, { file }] = [matcher.references.length, matcher];
  const visits = new Visits();
  const walker = new Walker(project, script, matcher, { ...options, visits });
  for (const instance of instances) walker.instance(instance);
  if (options.followsCalls && project.dialect.checksCalls)
    resolveCalls(project, script, matcher.references.items.slice(mark, matcher.references.length));
  matcher.file = file;
  return { visits: visits.items.slice(0, visits.length), references: matcher.references.cut(mark) };
}

/** Walks the blocks of a script file that touch a span. */
export function walkSpan(project: Project, file: SourceFile, span: Span): SpanWalk {
  for (const host of project.isInlineScript(file) ? hostsOf(project, file).slice(0, MOST_HOSTS_TRIED) : []) {
    const walk = new SpanWalk(project, file, project.script(host), span);
    if (!walk.isEmpty) return walk;
  }
  return new SpanWalk(project, file, project.script(file), span);
}
