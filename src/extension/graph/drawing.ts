/** From definitions and references to what a modder means by an event chain or a tree. */
import type { GraphKind } from '../../bridge/host';
import type { Graph, GraphEdge, GraphNode } from '../../lsp/contract';

export interface Box {
  key: string;
  /** Its localised title, if it has one, then its id. */
  lines: string[];
  /** `main`: of the kind that the graph is about. `missing`: no loaded file defines it. */
  role: 'main' | 'other' | 'missing';
  /** What the graph was asked for, not a neighbour. */
  isPrimary: boolean;
  description: string;
}

export interface Arrow {
  key: string;
  from: string;
  to: string;
  /** `flow` fires or unlocks, and an `alternative` is one of several ways to unlock. They decide the layout. */
  role: 'flow' | 'alternative' | 'exclusive' | 'mention';
  label: string;
}

export interface Drawing {
  boxes: Box[];
  arrows: Arrow[];
}

const words = (text: string): string[] => text.trim().split(/\s+/);

/**
 * By the names that the games' rules give their types. `relays` and `starters` are drawn where they lead to a `main`
 * one. Script can set off a relay, but only the game or the player a starter.
 */
const TYPES: Record<GraphKind, Record<'main' | 'relays' | 'starters', string[]>> = {
  event_chain: {
    main: ['event'],
    relays: words(`
      on_action on_action_daily on_action_weekly on_action_monthly scripted_effect event_scripted_effect
      journal_entry story_cycle special_project anomaly_category archaeological_site_type astral_rift
      first_contact_stage situation situation_type`),
    starters: words(`
      decision targeted_decisions title_decision settlement_decision dynasty_decision vassal_decision offmap_decision
      focus shared_focus mission mission_task disaster character_interaction country_interaction`),
  },
  tech_tree: {
    main: words('technology focus shared_focus advance invention mission mission_task'),
    relays: [],
    starters: [],
  },
};

const TESTS = /^(trigger|potential|allow|available|visible|possible)\b|> (has|is)_\w+$/i;
const REQUIRES = /^(prerequisites?|requires?|required_missions|unlocking_technologies|dependencies|limit)\b/i;
const UNLOCKS = /^(path|sub_technologies)\b/i;
const EXCLUDES = /^(mutually_exclusive|xor)\b/i;
/** It only places one focus on the screen beside another. */
const PLACES = /^relative_position_id\b/i;
/** Colours, icons and formatting, which the game does not print as letters. */
const MARKUP = /§.|£\w+£?|#!|#\w+ |\\n/g;

interface Place {
  file: string;
  /** From 0. */
  line: number;
  column: number;
  /** Of a definition. */
  end?: { line: number; column: number };
}

export interface Picture {
  drawing: Drawing;
  /** Where each box and arrow is written, by key. */
  places: Map<string, Place>;
}

export const typesOf = (kind: GraphKind): string[] => Object.values(TYPES[kind]).flat();

export function draw(kind: GraphKind, graph: Graph, describe: (node: GraphNode | undefined) => string): Picture {
  const isMain = (type: string): boolean => TYPES[kind].main.includes(type);
  const isDrawn = ({ label, resolved, targetType }: GraphEdge): boolean =>
    !PLACES.test(label) && (isMain(targetType) || (resolved && TYPES[kind].relays.includes(targetType)));
  const edges = graph.edges.filter(isDrawn);
  // A mere mention is drawn between boxes that are there, and brings in no other.
  const ties = edges.filter((edge) => arrowOf(kind, edge).role !== 'mention');
  const shown = relevantKeys(graph.nodes, ties, isMain);
  const nodes = new Map(graph.nodes.filter(({ key }) => shown.has(key)).map((node) => [node.key, node]));
  const places = new Map<string, Place>();
  const boxes = new Map<string, Box>();
  for (const [key, node] of nodes) {
    const { id, displayName = '', entityType, isPrimary, file, line, column, endLine, endColumn } = node;
    const title = displayName.replace(MARKUP, '').trim();
    const lines = isMain(entityType) ? [title, id].filter(Boolean) : [id, entityType];
    boxes.set(key, { key, lines, role: isMain(entityType) ? 'main' : 'other', isPrimary, description: describe(node) });
    places.set(key, { file, line: line - 1, column, end: { line: endLine - 1, column: endColumn } });
  }

  const arrows = new Map<string, Arrow>();
  for (const edge of edges) {
    const { source, target, targetId, line } = edge;
    const file = nodes.get(source)?.file;
    if (!file || !shown.has(target)) continue;
    const place = { file, line: line - 1, column: 0 };
    if (!boxes.has(target)) {
      boxes.set(target, {
        key: target,
        lines: [targetId],
        role: 'missing',
        isPrimary: false,
        description: describe(undefined),
      });
      places.set(target, place);
    }
    const arrow = arrowOf(kind, edge);
    if (arrows.has(arrow.key)) continue;
    arrows.set(arrow.key, arrow);
    places.set(arrow.key, place);
  }
  return { drawing: { boxes: [...boxes.values()], arrows: [...arrows.values()] }, places };
}

/** Arrows point the way that play goes: a technology names its prerequisite, and the arrow comes from there. */
function arrowOf(kind: GraphKind, { source, target, label, isAlternative }: GraphEdge): Arrow {
  const arrow = (from: string, to: string, role: Arrow['role']): Arrow => {
    return { key: JSON.stringify([from, to, role]), from, to, role, label };
  };
  if (kind === 'event_chain') return arrow(source, target, TESTS.test(label) ? 'mention' : 'flow');
  if (UNLOCKS.test(label)) return arrow(source, target, 'flow');
  if (REQUIRES.test(label)) return arrow(target, source, isAlternative ? 'alternative' : 'flow');
  if (!EXCLUDES.test(label)) return arrow(source, target, 'mention');
  return source < target ? arrow(source, target, 'exclusive') : arrow(target, source, 'exclusive');
}

/** Leaves out helpers that fire nothing, and whatever only such a helper connected. */
function relevantKeys(nodes: GraphNode[], edges: GraphEdge[], isMain: (type: string) => boolean): Set<string> {
  const spread = (keys: Set<string>, next: (edge: GraphEdge, key: string) => string | false): Set<string> => {
    for (const key of keys) for (const edge of edges) keys.add(next(edge, key) || key);
    return keys;
  };
  const mains = [
    ...nodes.filter(({ entityType }) => isMain(entityType)).map(({ key }) => key),
    ...edges.filter(({ resolved }) => !resolved).map(({ target }) => target),
  ];
  const leading = spread(new Set(mains), ({ source, target }, key) => target === key && source);
  const entries = nodes.filter(({ key, isPrimary }) => isPrimary && leading.has(key)).map(({ key }) => key);
  return spread(new Set(entries), ({ source, target }, key) => {
    const other = source === key ? target : target === key && source;
    return other && leading.has(other) && other;
  });
}
