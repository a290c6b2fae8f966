import { siteOf, Walker, type Visit } from '../../checks/walker';
import { Reference } from '../../index/name-index';
import type { Script } from '../../index/script';
import type { Project } from '../../project';
import { ROOT, Slot, type Node, type Span } from '../../syntax/tree';
import { Phase, type SourceFile } from '../../workspace/source-file';
import type { SymbolId } from './symbol';

const MOST_HOSTS_TRIED = 4;

/** The one walk over a part of a file, looked up by the nodes of the file as it is written. */
export class Walk {
  /** What holds at the top level, for a file that is one definition and for an inline script. */
  top?: Pick<Visit, 'body' | 'inner'>;
  private readonly visits = new Map<number, Visit>();
  private readonly references = new Map<number, SymbolId[]>();

  /** An inline script is read where a caller pastes it, so `script` may be another file's. */
  constructor(
    private readonly project: Project,
    private readonly file: SourceFile,
    readonly script: Script,
    span: Span,
  ) {
    const { tree } = script;
    const isPasted = script.file !== file;
    let anchor = tree.first(ROOT);
    while (isPasted && anchor < tree.after(ROOT) && script.sourceOf(anchor) !== file.id) anchor += Slot.Width;
    const paste = isPasted ? script.pasteOf(anchor) : undefined;
    const isOwn = (node: Node): boolean =>
      script.sourceOf(node) === file.id && (!isPasted || (paste !== undefined && node >= anchor && node < paste.after));
    const enters = (node: Node): boolean =>
      isOwn(node)
        ? tree.start(node) <= span.end && tree.end(node) >= span.start
        : paste !== undefined && node < anchor && tree.after(node) > anchor;

    const matcher = project.matcher(Phase.Check);
    matcher.references.length = 0;
    const walker = new Walker(project, script, matcher, { record: true, enters });
    for (const instance of project.instances(script.file)) if (enters(instance.node)) walker.instance(instance);
    for (const visit of walker.visits ?? []) {
      if (!isOwn(visit.node)) continue;
      if (visit.node === ROOT) this.top ??= visit;
      else if (!this.visits.has(tree.start(visit.node))) this.visits.set(tree.start(visit.node), visit);
      if (isPasted && visit.node === anchor) this.top = { body: visit.block, inner: visit.context };
    }
    const found = matcher.references.cut();
    for (let i = 0; i < found.length; i += Reference.Width) {
      const site = found[i + Reference.Offset];
      const symbols = this.references.get(site) ?? [];
      symbols.push({ set: found[i + Reference.Set], name: found[i + Reference.Name] });
      this.references.set(site, symbols);
    }
  }

  get isEmpty(): boolean {
    return this.visits.size === 0 && !this.top;
  }

  /** The visit's own `node` is one of `script.tree`. */
  visitOf(node: Node): Visit | undefined {
    return this.visits.get(this.project.tree(this.file).start(node));
  }

  referencesOf(node: Node, inValue: boolean): SymbolId[] {
    const visit = this.visitOf(node);
    return (visit && this.references.get(siteOf(visit.node, inValue))) ?? [];
  }
}

/** The files that paste an inline script, directly or through others. The mod's own come first. */
export function hostsOf(project: Project, fragment: SourceFile): SourceFile[] {
  const key = project.names.id(fragment.key);
  const hosts = project.workspace.files.filter((file) => file.loaded && file.lookups[Phase.Define].includes(key));
  return hosts.sort((a, b) => b.rank - a.rank);
}

/** Walks the blocks of a script file that touch a span. */
export function walkSpan(project: Project, file: SourceFile, span: Span): Walk {
  for (const host of project.isFragment(file) ? hostsOf(project, file).slice(0, MOST_HOSTS_TRIED) : []) {
    const walk = new Walk(project, file, project.script(host), span);
    if (!walk.isEmpty) return walk;
  }
  return new Walk(project, file, project.script(file), span);
}
