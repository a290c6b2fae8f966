/** Calls of inline scripts, as files write them. */
import { NO_NAME, type Name } from '../base/names';
import { namesIn } from '../db/dependency-tracker';
import { Phase } from '../db/summary';
import type { Project } from '../resolve/project';
import { Kind, NO_NODE, ROOT, type Node, type Span, type Tree, keyTable } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import { modFirst } from './declarations';

export interface InlineCall {
  file: SourceFile;
  /** In the file as written. */
  node: Node;
  /** The leaf whose value names the script, if any. */
  nameNode: Node;
  name: Name;
  template?: SourceFile;
}

/** The name by which calls know an inline script. */
export function templateIdOf({ dialect }: Project, { path }: SourceFile): string {
  return path.slice((dialect.inlineScriptsFolder ?? '').length + 1).replace(/\.txt$/i, '');
}

export function inlineCallAt(project: Project, file: SourceFile, node: Node): InlineCall | undefined {
  const { names, inlineScripts } = project;
  const tree = project.tree(file);
  if (!inlineScripts || tree.key(node) !== names.id('inline_script') || tree.kind(node) > Kind.Block) return undefined;
  const nameNode = tree.hasBody(node) ? tree.find(node, names.id('script'), Kind.Leaf) : node;
  const name = nameNode === NO_NODE ? NO_NAME : tree.valueSpelling(nameNode);
  return { file, node, nameNode, name, template: inlineScripts.fileNamed(name) };
}

const callNodes = new WeakMap<Tree, Node[]>();

export function inlineCallsIn(project: Project, file: SourceFile, span?: Span): InlineCall[] {
  if (!project.inlineScripts) return [];
  const tree = project.tree(file);
  const all = callNodes.get(tree) ?? tree.nodesKeyedIn(keyTable([project.names.id('inline_script')]), ROOT);
  callNodes.set(tree, all);
  const nodes = all.filter((node) => !span || (tree.start(node) >= span.start && tree.start(node) < span.end));
  return nodes.flatMap((node) => inlineCallAt(project, file, node) ?? []);
}

/** The files that expand an inline script, directly or through others. The mod's own come first. */
export function hostsOf(project: Project, template: SourceFile): SourceFile[] {
  const key = project.names.id(template.key);
  const hosts = project
    .loadedFiles()
    .filter((file) => namesIn(project.summary(file).lookups[Phase.Define]).includes(key));
  return hosts.sort(modFirst);
}

/** The direct calls of an inline script, those in other inline scripts too. The mod's own come first. */
export function inlineCallsTo(project: Project, template: SourceFile): InlineCall[] {
  const hosts = hostsOf(project, template);
  const name = template.path.replace(/^.*\/|\.txt$/gi, '');
  // Of the game's inline scripts, only those that a host expands are read.
  const expanded = new Set(hosts.flatMap((host) => [...namesIn(project.summary(host).lookups[Phase.Define])]));
  const mayCallIt = (file: SourceFile): boolean =>
    project.isInlineScript(file) &&
    (project.isReported(file) || expanded.has(project.names.id(file.key))) &&
    project.workspace.content(file).bytes.includes(name);
  return [...new Set([...hosts, ...project.loadedFiles().filter(mayCallIt)])]
    .sort(modFirst)
    .flatMap((file) => inlineCallsIn(project, file))
    .filter((call) => call.template === template);
}
