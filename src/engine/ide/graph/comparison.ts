/** The mod's copy of a definition against the game's, and which copy counts. */
import type { Origin } from '../../base/types';
import { inLoadOrder } from '../../db/database';
import { strategyOf, winnerFirst } from '../../model/overrides';
import { asEnclosing } from '../../model/spot';
import type { Project } from '../../resolve/project';
import type { TypeDefinition } from '../../schema/types';
import { Kind, type Node, type Tree } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';
import { clip, isMiss, lineAt, originOf, type Miss } from '../lookup/answer';
import { nearestMembers, typeNamed } from '../lookup/members';
import type { Definition } from './uses';

interface Source {
  file: string;
  line: number;
}

export interface Copy extends Source {
  logicalPath: string;
  origin: Origin;
  /** -1 when a higher layer replaces its whole file, so that it never loads. */
  loadOrderIndex: number;
}

export interface FieldChange {
  field: string;
  path: string[];
  /** Among the statements with that key, from 1. */
  occurrence: number;
  value: string;
  source: Source;
}

export interface Difference {
  added: FieldChange[];
  removed: FieldChange[];
  modified: {
    field: string;
    vanillaValue: string;
    workspaceValue: string;
    vanillaSource: Source;
    workspaceSource: Source;
  }[];
  orderChanged: { field: string; vanillaOrder: string[]; workspaceOrder: string[] }[];
}

export interface Comparison extends Difference {
  entityType: string;
  symbolId: string;
  workspace: { present: boolean; file?: string };
  vanilla: { present: boolean; file?: string };
  candidateCount: number;
  candidates: Copy[];
  dependencies: Copy[];
  winner?: Copy;
  resolution: string;
  ambiguous: boolean;
  ambiguousReason?: string;
  nearest?: string[];
}

const MOST_COPIES = 50;
const RESOLUTIONS: Record<string, string | undefined> = {
  LIOS: 'last_in_only_served',
  FIOS: 'first_in_only_served',
  NO: 'no_individual_override',
  MERGE: 'merged_definitions',
  ORDERED: 'merged_definitions',
  DUPL: 'duplicate_definitions',
};

export function compareWithVanilla(
  project: Project,
  request: { entityType: string; symbolId: string },
): Comparison | Miss {
  const named = typeNamed(project, request.entityType);
  if (isMiss(named)) return named;
  const { type } = named;
  const all = winnerFirst(project, copiesOf(project, type, request.symbolId));
  const loaded = all.filter(({ file }) => file.visible);
  const order = loaded.toSorted((a, b) => (a.file === b.file ? a.start - b.start : inLoadOrder(a.file, b.file)));
  const copy = (definition: Definition): Copy => ({
    ...sourceOf(project, definition, definition.instance.node),
    logicalPath: definition.file.path,
    origin: originOf(definition.file),
    loadOrderIndex: order.indexOf(definition),
  });
  const [own, game] = ['workspace', 'vanilla'].map((origin) =>
    [...loaded, ...all].find(({ file }) => originOf(file) === origin),
  );
  const strategy = loaded.length > 1 ? strategyOf(project, loaded[0].file) : 'LIOS';
  const resolution =
    loaded.length > 1
      ? (RESOLUTIONS[strategy] ?? 'ambiguous')
      : loaded.length === 0
        ? 'not_defined'
        : all.length > 1
          ? 'cwtools_single_active'
          : 'single_candidate';
  const hasWinner = strategy === 'LIOS' || strategy === 'FIOS';
  const ambiguous = !hasWinner && resolution !== 'merged_definitions';
  const difference: Difference = { added: [], removed: [], modified: [], orderChanged: [] };
  if (own && game) new Differ(project, game, own, difference).compare(game.instance.node, own.instance.node, []);
  return {
    entityType: type.name,
    symbolId: request.symbolId,
    workspace: { present: own !== undefined, file: own?.file.absolute },
    vanilla: { present: game !== undefined, file: game?.file.absolute },
    resolution,
    winner: hasWinner && loaded.length > 0 ? copy(loaded[0]) : undefined,
    ambiguous,
    ambiguousReason: ambiguous
      ? `In this folder (${strategy}) a definition cannot be overridden alone. Replace its whole file.`
      : undefined,
    candidateCount: all.length,
    candidates: all.slice(0, MOST_COPIES).map(copy),
    dependencies: all
      .filter(({ file }) => originOf(file) === 'dependency')
      .slice(0, MOST_COPIES)
      .map(copy),
    ...difference,
    nearest: all.length === 0 ? nearestMembers(project, request.symbolId, new Set([type.set.id])) : undefined,
  };
}

/** The index knows nothing of files that a higher layer replaces, and the game's copy is often in one. */
function copiesOf(project: Project, type: TypeDefinition, id: string): Definition[] {
  const { names, workspace, rules } = project;
  const name = names.id(id);
  const spellings = new Set([id, ...project.index.about(name).map(({ spelling }) => names.text(spelling))]);
  const mayHoldIt = (file: SourceFile): boolean =>
    project.claims(rules.typeClaims, file).some(({ owner }) => owner === type) &&
    (type.perFile || [...spellings].some((spelling) => workspace.content(file).bytes.includes(spelling)));
  const hidden = workspace.files.filter(
    (file) => !file.visible && file.exists && file.kind === 'script' && mayHoldIt(file),
  );
  return [...project.definers(type.set.id, name), ...hidden].flatMap((file) =>
    project
      .instances(file)
      .filter((instance) => instance.type === type && names.fold(instance.name) === name)
      .map((instance) => asEnclosing(project, file, instance)),
  );
}

function sourceOf(project: Project, { file }: Definition, node: Node): Source {
  return { file: file.absolute, line: lineAt(project, file, project.script(file).offsetOf(node)) };
}

/** Without comments and layout. `whole` adds the key. */
function printed(tree: Tree, node: Node, whole: boolean): string {
  const operator = tree.operator(node);
  const lead =
    tree.kind(node) > Kind.Block
      ? ''
      : whole
        ? `${tree.keyText(node)} ${operator} `
        : operator === '='
          ? ''
          : `${operator} `;
  const inside = tree.children(node).map((child) => `${printed(tree, child, true)} `);
  return lead + tree.valueText(node) + (tree.hasBody(node) ? `{ ${inside.join('')}}` : '');
}

class Differ {
  private readonly before: Tree;
  private readonly after: Tree;

  constructor(
    private readonly project: Project,
    private readonly game: Definition,
    private readonly own: Definition,
    private readonly into: Difference,
  ) {
    this.before = project.script(game.file).tree;
    this.after = project.script(own.file).tree;
  }

  compare(old: Node, now: Node, path: string[]): void {
    const { before, after, project, into } = this;
    if (before.hasBody(old) && after.hasBody(now) && before.value(old) === after.value(now))
      return this.compareBodies(old, now, path);
    const [vanillaValue, workspaceValue] = [printed(before, old, false), printed(after, now, false)];
    if (vanillaValue.toLowerCase() === workspaceValue.toLowerCase()) return;
    into.modified.push({
      field: path.join('.'),
      vanillaValue: clip(vanillaValue, 300),
      workspaceValue: clip(workspaceValue, 300),
      vanillaSource: sourceOf(project, this.game, old),
      workspaceSource: sourceOf(project, this.own, now),
    });
  }

  /** Statements that are equal pair off first, so that one new option does not make all later ones look changed. */
  private compareBodies(old: Node, now: Node, path: string[]): void {
    const { before, after, into } = this;
    const [olds, nows] = [before.children(old), after.children(now)];
    const partners = new Map<Node, Node>();
    const left = new Set(olds);
    const pairBy = (keyOf: (tree: Tree, node: Node) => string | undefined): void => {
      const waiting = new Map<string | undefined, Node[]>();
      for (const node of left) waiting.set(keyOf(before, node), [...(waiting.get(keyOf(before, node)) ?? []), node]);
      waiting.delete(undefined);
      for (const node of nows.filter((each) => !partners.has(each))) {
        const partner = waiting.get(keyOf(after, node))?.shift();
        if (partner !== undefined && left.delete(partner)) partners.set(node, partner);
      }
    };
    pairBy((tree, node) => printed(tree, node, true).toLowerCase());
    const equal = new Set(partners.keys());
    pairBy((tree, node) => (tree.kind(node) === Kind.BareValue ? undefined : String(tree.key(node))));

    const change = (definition: Definition, tree: Tree, siblings: Node[], node: Node): FieldChange => {
      const steps = [...path, tree.keyText(node)].filter(Boolean);
      const occurrence = siblings.filter((sibling) => sibling <= node && tree.key(sibling) === tree.key(node)).length;
      return {
        field: steps.join('.'),
        path: steps,
        occurrence,
        value: clip(printed(tree, node, false), 300),
        source: sourceOf(this.project, definition, node),
      };
    };
    for (const node of left) into.removed.push(change(this.game, before, olds, node));
    for (const node of nows) {
      const partner = partners.get(node);
      if (partner === undefined) into.added.push(change(this.own, after, nows, node));
      else if (!equal.has(node)) this.compare(partner, node, [...path, after.keyText(node)].filter(Boolean));
    }
    const kept = nows.flatMap((node) => partners.get(node) ?? []);
    if (kept.every((node, index) => index === 0 || kept[index - 1] < node)) return;
    const labels = (nodes: Node[]): string[] => nodes.map((node) => before.keyText(node) || before.valueText(node));
    into.orderChanged.push({
      field: path.join('.'),
      vanillaOrder: labels(kept.toSorted((a, b) => a - b)),
      workspaceOrder: labels(kept),
    });
  }
}
