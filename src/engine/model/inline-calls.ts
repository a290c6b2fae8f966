/** Calls of inline scripts, as files write them. */
import { NO_NAME, type Name } from '../base/names';
import { Phase } from '../db/summary';
import type { Project } from '../resolve/project';
import { Kind, NO_NODE, ROOT, type Node, type Span } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import { loadedFiles, modFirst } from './declarations';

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

export function inlineCallsIn(project: Project, file: SourceFile, span?: Span): InlineCall[] {
  if (!project.inlineScripts) return [];
  const tree = project.tree(file);
  const key = project.names.id('inline_script');
  const isInSpan = (node: Node): boolean => !span || (tree.start(node) >= span.start && tree.start(node) < span.end);
  const nodes = tree.descendants(ROOT).filter((node) => tree.key(node) === key && isInSpan(node));
  return nodes.flatMap((node) => inlineCallAt(project, file, node) ?? []);
}

/** The files that expand an inline script, directly or through others. The mod's own come first. */
export function hostsOf(project: Project, template: SourceFile): SourceFile[] {
  const key = project.names.id(template.key);
  const hosts = project.loadedFiles().filter((file) => project.summary(file).lookups[Phase.Define].includes(key));
  return hosts.sort(modFirst);
}

/** The direct calls of an inline script, those in other inline scripts too. The mod's own come first. */
export function inlineCallsTo(project: Project, template: SourceFile): InlineCall[] {
  const name = template.path.replace(/^.*\/|\.txt$/gi, '');
  const others = loadedFiles(project).filter(
    (file) => project.isInlineScript(file) && project.workspace.content(file).bytes.includes(name),
  );
  return [...new Set([...hostsOf(project, template), ...others])]
    .sort(modFirst)
    .flatMap((file) => inlineCallsIn(project, file))
    .filter((call) => call.template === template);
}
