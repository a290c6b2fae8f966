/** The mod's copy of a definition against the game's, and which copy counts. */
import { groupBy } from '../../base/collections';
import { inLoadOrder } from '../../db/overrides';
import { outcomeOf } from '../../model/declarations';
import { copiesOf, type Definition } from '../../model/definitions';
import type { Statement } from '../../model/statement';
import type { Project } from '../../resolve/project';
import type { Strategy } from '../../schema/dialect';
import { clip, isMiss, originOf, type Miss, type Where, type Line, whereIs, lineOf } from '../answer';
import { nearestMembers, typeNamed } from '../lookup/members';

interface Copy extends Where {
  logicalPath: string;
  /** -1 when a higher layer replaces its whole file, so that it never loads. */
  loadOrderIndex: number;
}

interface FieldChange {
  field: string;
  path: string[];
  /** Among the statements with that key, from 1. */
  occurrence: number;
  value: string;
  source: Line;
}

interface Difference {
  added: FieldChange[];
  removed: FieldChange[];
  modified: {
    field: string;
    vanillaValue: string;
    workspaceValue: string;
    vanillaSource: Line;
    workspaceSource: Line;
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
const RESOLUTIONS: Record<Strategy, string> = {
  last: 'last_in_only_served',
  first: 'first_in_only_served',
  wholeFile: 'no_individual_override',
  merge: 'merged_definitions',
  error: 'duplicate_definitions',
  prefix: 'by_prefix',
  unknown: 'ambiguous',
};

export function compareWithVanilla(
  project: Project,
  request: { entityType: string; symbolId: string },
): Comparison | Miss {
  const named = typeNamed(project, request.entityType);
  if (isMiss(named)) return named;
  const { type } = named;
  const symbol = { set: type.set.id, name: project.names.spelling(request.symbolId) };
  const all = copiesOf(project, symbol);
  const { strategy, winner, merged } = outcomeOf(project, symbol);
  const loaded = all.filter(({ file }) => file.visible);
  const order = loaded.toSorted((a, b) => (a.file === b.file ? a.start - b.start : inLoadOrder(a.file, b.file)));
  const copy = (definition: Definition): Copy => ({
    ...whereIs(project, definition),
    logicalPath: definition.file.path,
    loadOrderIndex: order.indexOf(definition),
  });
  const [own, game] = ['workspace', 'vanilla'].map((origin) => all.find(({ file }) => originOf(file) === origin));
  const alone = loaded.length === 0 ? 'not_defined' : all.length > 1 ? 'cwtools_single_active' : 'single_candidate';
  const resolution = loaded.length < 2 ? alone : RESOLUTIONS[merged.length > 0 ? 'merge' : strategy];
  const ambiguous = loaded.length > 1 && !winner && merged.length === 0;
  const reason =
    strategy === 'unknown'
      ? 'It is not known which definition this game uses in this folder.'
      : 'In this folder a definition cannot be overridden alone.';
  const difference: Difference = { added: [], removed: [], modified: [], orderChanged: [] };
  if (own && game) compare(project, game.statement, own.statement, [], difference);
  return {
    entityType: type.name,
    symbolId: request.symbolId,
    workspace: { present: own !== undefined, file: own?.file.absolute },
    vanilla: { present: game !== undefined, file: game?.file.absolute },
    resolution,
    winner: winner && copy(loaded[0]),
    ambiguous,
    ambiguousReason: ambiguous ? `${reason} Replace its whole file.` : undefined,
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

/** Without comments and layout. `whole` adds the key. */
function printed({ keyText: key, operator, valueText: value, isBlock, children }: Statement, whole: boolean): string {
  const lead = key === '' || (!whole && operator === '=') ? '' : `${whole ? `${key} ` : ''}${operator} `;
  return lead + value + (isBlock ? `{ ${children.map((child) => `${printed(child, true)} `).join('')}}` : '');
}

function compare(project: Project, old: Statement, now: Statement, path: string[], into: Difference): void {
  if (old.isBlock && now.isBlock && old.valueText.toLowerCase() === now.valueText.toLowerCase())
    return compareBlocks(project, old.children, now.children, path, into);
  const [vanillaValue, workspaceValue] = [printed(old, false), printed(now, false)];
  if (vanillaValue.toLowerCase() === workspaceValue.toLowerCase()) return;
  into.modified.push({
    field: path.join('.'),
    vanillaValue: clip(vanillaValue, 300),
    workspaceValue: clip(workspaceValue, 300),
    vanillaSource: lineOf(project, old),
    workspaceSource: lineOf(project, now),
  });
}

function compareBlocks(project: Project, olds: Statement[], nows: Statement[], path: string[], into: Difference): void {
  const partners = new Map<Statement, Statement>();
  const left = new Set(olds);
  const pairBy = (labelOf: (statement: Statement) => string): void => {
    const waiting = groupBy([...left], (each) => labelOf(each).toLowerCase());
    waiting.delete('');
    for (const now of nows.filter((each) => !partners.has(each))) {
      const partner = waiting.get(labelOf(now).toLowerCase())?.shift();
      if (partner && left.delete(partner)) partners.set(now, partner);
    }
  };
  // Equal statements pair off first, so that one new option does not make all later ones look changed.
  pairBy((each) => printed(each, true));
  pairBy(({ keyText: key, isBlock }) => key || (isBlock ? '{}' : ''));

  const pathOf = ({ keyText: key }: Statement): string[] => [...path, key].filter(Boolean);
  const change = (siblings: Statement[], it: Statement): FieldChange => ({
    field: pathOf(it).join('.'),
    path: pathOf(it),
    occurrence: siblings.filter(({ keyText: key }) => key.toLowerCase() === it.keyText.toLowerCase()).indexOf(it) + 1,
    value: clip(printed(it, false), 300),
    source: lineOf(project, it),
  });
  for (const old of left) into.removed.push(change(olds, old));
  for (const now of nows) {
    const partner = partners.get(now);
    if (partner) compare(project, partner, now, pathOf(now), into);
    else into.added.push(change(nows, now));
  }
  const kept = nows.flatMap((now) => partners.get(now) ?? []);
  if (kept.every(({ node }, index) => index === 0 || kept[index - 1].node < node)) return;
  const labels = (some: Statement[]): string[] => some.map(({ keyText: key, valueText: value }) => key || value);
  const vanillaOrder = labels(olds.filter((old) => !left.has(old)));
  into.orderChanged.push({ field: path.join('.'), vanillaOrder, workspaceOrder: labels(kept) });
}
