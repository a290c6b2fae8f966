/**
 * Focus trees, and the cell of each focus. With
 *
 *     focus = { id = a  x = 4  y = 0  offset = { x = 2  trigger = { has_dlc = "D" } } }
 *     focus = { id = b  x = -1 y = 1  relative_position_id = a }
 *
 * `b` is at (3, 1), or at (5, 1) while the trigger holds. These rules are inferred from the game's own trees.
 */
import { uniqueBy } from '../../base/collections';
import { holds, isTag, tagsIn, type Assumption } from '../../model/conditions';
import { definitionsOfType } from '../../model/definitions';
import { filesUnder, rootOf } from '../../model/diagram';
import { pointOf, type Point } from '../../model/numbers';
import type { Statement } from '../../model/statement';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';

/** Its `x` and `y` are as written, with constants filled in. */
interface Focus extends Point {
  id: string;
  /** For a shared focus, it may be in another file. */
  statement: Statement;
  isShared: boolean;
  /** Its `relative_position_id`. */
  anchor?: string;
  offsets: (Point & { trigger?: Statement })[];
  /** It needs one focus of every list. */
  prerequisites: string[][];
  excludes: string[];
  allowBranch?: Statement;
}

export interface FocusTree {
  id: string;
  statement: Statement;
  /** Its own in the order written, then the shared ones that it imports. */
  focuses: Focus[];
}

export interface PlacedFocus extends Point {
  focus: Focus;
  /** False in a branch that `allow_branch` turns off. */
  isShown: boolean;
}

const FOLDER = 'common/national_focus/';

function readFocus(project: Project, statement: Statement, isShared: boolean): Focus[] {
  const id = statement.valueAt('id');
  if (!id) return [];
  const named = (block: Statement): string[] => block.all('focus').map(({ valueText: value }) => value);
  return [
    {
      id,
      statement,
      isShared,
      ...pointOf(project, statement),
      anchor: statement.valueAt('relative_position_id'),
      offsets: statement.all('offset').map((each) => ({ ...pointOf(project, each), trigger: each.all('trigger')[0] })),
      prerequisites: statement
        .all('prerequisite')
        .map(named)
        .filter(({ length }) => length > 0),
      excludes: statement.all('mutually_exclusive').flatMap(named),
      allowBranch: statement.all('allow_branch')[0],
    },
  ];
}

/** The shared focuses with these ids, and those that descend from them. */
function importShared(project: Project, ids: string[]): Focus[] {
  if (ids.length === 0) return [];
  const shared = definitionsOfType(project, 'shared_focus', filesUnder(project, FOLDER)).flatMap(({ statement }) =>
    readFocus(project, statement, true),
  );
  const imported = new Set(ids);
  for (let before = 0; before < imported.size;) {
    before = imported.size;
    for (const { id, prerequisites } of shared)
      if (prerequisites.some((list) => list.some((parent) => imported.has(parent)))) imported.add(id);
  }
  return uniqueBy(shared, ({ id }) => id).filter(({ id }) => imported.has(id));
}

export function focusTreesIn(project: Project, file: SourceFile): FocusTree[] {
  if (!file.key.startsWith(FOLDER)) return [];
  return rootOf(project, file)
    .all('focus_tree')
    .map((statement) => {
      const own = statement.all('focus').flatMap((each) => readFocus(project, each, false));
      const imports = statement.all('shared_focus').map(({ valueText: value }) => value);
      return { id: statement.valueAt('id') ?? '', statement, focuses: [...own, ...importShared(project, imports)] };
    });
}

/** A file's shared focuses, as a tree of their own. */
export function sharedBranchesIn(project: Project, file: SourceFile): FocusTree[] {
  if (!file.key.startsWith(FOLDER)) return [];
  const blocks = rootOf(project, file).children.filter(({ keyText: key }) => /^(shared|joint)_focus$/i.test(key));
  const focuses = blocks.flatMap((each) => readFocus(project, each, true));
  return focuses.slice(0, 1).map(({ id, statement }) => ({ id, statement, focuses }));
}

/** Every DLC is there, the country is one that the tree is for, and nothing has happened yet. */
export function atGameStart({ id, statement }: FocusTree): Assumption {
  const [tag] = statement.all('country').flatMap(tagsIn);
  return (condition) => {
    const key = condition.keyText.toLowerCase();
    if (isTag(condition)) return condition.valueText === tag;
    return key === 'has_dlc' || (key === 'has_focus_tree' && condition.valueText === id);
  };
}

/** In the order of `tree.focuses`. An anchor that is missing, or that leads in a circle, counts as the origin. */
export function placeFocuses(tree: FocusTree, assume: Assumption = atGameStart(tree)): PlacedFocus[] {
  const byId = new Map(tree.focuses.toReversed().map((focus) => [focus.id, focus]));
  const cells = new Map<Focus, Point>();
  const cellOf = (focus: Focus | undefined): Point => {
    const chain = new Set<Focus>();
    for (; focus && !cells.has(focus) && !chain.has(focus); focus = byId.get(focus.anchor ?? '')) chain.add(focus);
    let cell = (focus && cells.get(focus)) ?? { x: 0, y: 0 };
    for (const link of [...chain].reverse()) {
      const moves = [link, ...link.offsets.filter(({ trigger }) => !trigger || holds(trigger, assume))];
      cells.set(link, (cell = moves.reduce<Point>((sum, { x, y }) => ({ x: sum.x + x, y: sum.y + y }), cell)));
    }
    return cell;
  };
  const hidden = new Set(tree.focuses.filter(({ allowBranch }) => allowBranch && !holds(allowBranch, assume)));
  const isHidden = (id: string): boolean => hidden.has(byId.get(id) as Focus);
  for (let before = 0; before < hidden.size;) {
    before = hidden.size;
    for (const focus of tree.focuses)
      if (!focus.allowBranch && focus.prerequisites.some((list) => list.every(isHidden))) hidden.add(focus);
  }
  return tree.focuses.map((focus) => ({ focus, ...cellOf(focus), isShown: !hidden.has(focus) }));
}
