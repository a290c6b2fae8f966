import { basename } from 'node:path';
import { l10n, workspace } from 'vscode';
import type { GraphKind } from '../../bridge/host';
import type { Graph, GraphNode, GraphRequest, Miss, WhenReady } from '../../lsp/contract';
import type { Session } from '../session';
import { draw, type Picture, typesOf } from './drawing';

const MAX_NODES = 500;
const MAX_EDGES = 2000;

/** What a graph is of. */
export interface Subject {
  kind: GraphKind;
  /** The opened folder whose project is asked. */
  folder: string;
  file: string;
  depth: number;
  /** One definition to start from, in place of all those in the file. */
  centre?: Pick<GraphNode, 'id' | 'entityType' | 'key'>;
}

interface Answer extends Picture {
  nodes: GraphNode[];
  summary: string;
}

export function titleOf({ kind, file, centre }: Subject): string {
  const name = centre?.id ?? basename(file);
  return kind === 'event_chain' ? l10n.t('Events: {0}', name) : l10n.t('Tree: {0}', name);
}

/** Rejects with a message for the person when there is no answer now. */
export async function ask(session: Session, subject: Subject): Promise<Answer> {
  const { kind, file, depth, centre } = subject;
  const start = centre ? { name: centre.id, typeName: centre.entityType, exact: true } : { file };
  const graph = await graphOf(session, subject, { ...start, depth, marksAlternatives: true });
  const picture = draw(kind, graph, describe);
  const { boxes, arrows } = picture.drawing;
  let summary = l10n.t('Definitions: {0}. Links: {1}.', boxes.length, arrows.length);
  if (graph.truncated) summary += ` ${l10n.t('Some are left out: centre on one, or lower the depth.')}`;
  if (boxes.length === 0) summary = l10n.t('The rules find no events, technologies or focuses here.');
  return { ...picture, nodes: graph.nodes, summary };
}

/** The innermost definition on a 0-based line of the subject's file. */
export async function definitionAt(session: Session, subject: Subject, line: number): Promise<GraphNode | undefined> {
  const { nodes } = await graphOf(session, subject, { file: subject.file, depth: 0, maxNodes: 20 * MAX_NODES });
  return nodeAt(nodes, line);
}

export function nodeAt(nodes: GraphNode[], line: number): GraphNode | undefined {
  const around = nodes.filter((node) => node.isPrimary && node.line <= line + 1 && line + 1 <= node.endLine);
  return around.sort((a, b) => b.line - a.line)[0];
}

async function graphOf(
  { server }: Session,
  { kind, folder }: Subject,
  request: Partial<GraphRequest> & { depth: number },
): Promise<Graph> {
  if (!server.active) throw new Error(l10n.t('The graph will follow once the language server is running.'));
  const params: GraphRequest = { types: typesOf(kind), maxNodes: MAX_NODES, maxEdges: MAX_EDGES, ...request };
  const answer = (await server.send('cwtools/query', { folder, name: 'definitionGraph', params })) as WhenReady<
    Graph | Miss
  >;
  if (!answer.ready) throw new Error(answer.status.error ?? l10n.t('The graph will follow once the mod has loaded.'));
  if (!answer.status.rules)
    throw new Error(l10n.t("The graph needs the game's rules, which are missing. See the status bar."));
  if (!('miss' in answer.value)) return answer.value;
  return { nodes: [], edges: [], matches: 0, availableNodes: 0, availableEdges: 0, truncated: false };
}

function describe(node: GraphNode | undefined): string {
  if (!node) return l10n.t('Not defined in any loaded file');
  const where = node.origin === 'workspace' ? workspace.asRelativePath(node.file) : node.file;
  return `${node.entityType} · ${where}:${node.line}`;
}
