/**
 * Technology folders. A folder is a window, in which a grid box named `<technology>_tree` places that technology and
 * all that it leads to.
 */
import { addTo } from '../../base/add-to';
import { uniqueBy } from '../../base/collections';
import { type Diagram, type DiagramFinder, type DiagramNode, filesUnder, rootOf } from '../../model/diagram';
import { numberOf, pointOf, type Point } from '../../model/numbers';
import type { Statement } from '../../model/statement';
import { anchorOf, type Box, type WindowElement, windowsIn, withDescendants } from '../../model/windows';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';

interface Grid extends Point {
  slot: Point;
  /** It grows to the right: a position's `y` counts columns. */
  isSideways: boolean;
}

const FOLDER = 'common/technologies/';
const SLOT = 70;
const WIDE_CARD: Box = { x: -56, y: -7, width: 183, height: 84 };
const SMALL_CARD: Box = { x: 2, y: 2, width: 66, height: 66 };

const technologiesIn = (project: Project, file: SourceFile): Statement[] =>
  rootOf(project, file)
    .all('technologies')
    .flatMap(({ children }) => children.filter(({ isBlock }) => isBlock));

const leadsTo = (technology: Statement): string[] =>
  technology.all('path.leads_to_tech').map(({ valueText: value }) => value);

/** The root's slot lies in the middle of the side that `format` names. */
function gridOf(project: Project, { x, y, width, height, statement }: WindowElement): Grid {
  const side = (key: string): number => numberOf(project, statement.all(`slotsize.${key}`)[0]) || SLOT;
  const slot = { x: side('width'), y: side('height') };
  const format = statement.valueAt('format')?.toLowerCase() ?? 'up';
  const anchor = anchorOf(`center_${format}`);
  return {
    x: x + anchor.x * (width - slot.x),
    y: y + anchor.y * (height - slot.y),
    slot,
    isSideways: format === 'left',
  };
}

function layOut(project: Project, folder: string, layOutWindow: (window: Statement) => WindowElement): Diagram {
  const placeIn = (technology: Statement): Statement | undefined =>
    technology.all('folder').find((each) => each.valueAt('name') === folder);
  const all = filesUnder(project, FOLDER).flatMap((file) => technologiesIn(project, file));
  const technologies = new Map(
    uniqueBy(all.filter(placeIn), ({ keyText: key }) => key).map((each) => [each.keyText, each]),
  );
  const parents = new Map<string, string[]>();
  for (const [id, technology] of technologies) for (const next of leadsTo(technology)) addTo(parents, next, id);

  const views = ['tech', 'doctrine'].flatMap((each) => project.fileAt(`interface/country${each}treeview.gui`) ?? []);
  const windows = views
    .flatMap((file) => windowsIn(rootOf(project, file)))
    .flatMap((window) => [window, ...window.all('containerWindowType')]);
  const [window, wideCard, smallCard] = [folder, `techtree_${folder}_item`, `techtree_${folder}_small_item`].map(
    (name) => windows.filter((each) => each.valueAt('name') === name).map((each) => layOutWindow(each))[0],
  );
  const elements = window ? withDescendants(window) : [];

  const nodeOf = (technology: Statement, grid: Grid): DiagramNode => {
    const id = technology.keyText;
    const place = placeIn(technology) as Statement;
    const cell = pointOf(project, place.all('position')[0]);
    const [across, down] = grid.isSideways ? (['y', 'x'] as const) : (['x', 'y'] as const);
    const equipment = technology.all('enable_equipments').flatMap(({ children }) => children);
    const isWide = equipment.length > 0 && technology.valueAt('force_use_small_tech_layout') !== 'yes';
    // A folder with no small card, as for doctrines, has one card for all.
    const card =
      (isWide ? [wideCard] : [smallCard, wideCard]).find((each) => each?.width) ?? (isWide ? WIDE_CARD : SMALL_CARD);
    const isNamed = project.index.has(
      project.sets.localisation(project.plan.settings.languages[0]),
      project.names.id(id),
    );
    const dependencies = technology
      .all('dependencies')
      .flatMap(({ children }) => children.map(({ keyText: key }) => [key]));
    return {
      id,
      statement: technology,
      title: isNamed ? id : (equipment[0]?.valueText ?? id),
      icons: [`GFX_${id}_medium`, `GFX_${id}`],
      shape: 'card',
      x: grid.x + cell[across] * grid.slot.x + card.x,
      y: grid.y + cell[down] * grid.slot.y + card.y,
      width: card.width,
      height: card.height,
      prerequisites: [parents.get(id) ?? [], ...dependencies],
      excludes: technology.all('xor').flatMap(({ children }) => children.map(({ valueText: value }) => value)),
      handle: {
        block: place,
        within: 'position',
        x: { key: across, value: cell[across], pixels: grid.slot.x },
        y: { key: down, value: cell[down], pixels: grid.slot.y },
      },
    };
  };
  const nodes = new Map<string, DiagramNode>();
  const placeFrom = (root: string, grid: Grid): void => {
    const reached = new Set([root]);
    for (const id of reached) {
      const technology = technologies.get(id);
      if (!technology || nodes.has(id)) continue;
      nodes.set(id, nodeOf(technology, grid));
      for (const next of leadsTo(technology)) reached.add(next);
    }
  };
  for (const element of elements)
    if (element.kind === 'list') placeFrom(element.name.replace(/_tree$/, ''), gridOf(project, element));
  // What no grid box places goes to the right of the rest, root by root.
  for (const id of [...technologies.keys()].sort((a, b) => Number(parents.has(a)) - Number(parents.has(b)))) {
    if (nodes.has(id)) continue;
    const right = [...nodes.values()].reduce((most, { x, width }) => Math.max(most, x + width), 0);
    placeFrom(id, { x: right + 3 * SLOT, y: 0, slot: { x: SLOT, y: SLOT }, isSideways: false });
  }
  return { nodes: [...nodes.values()], backdrop: elements.filter(({ kind }) => kind === 'text') };
}

export const technologyDiagrams: DiagramFinder = (project, file) => {
  if (!file.key.startsWith(FOLDER)) return [];
  const folders = technologiesIn(project, file).flatMap((technology) => technology.all('folder.name'));
  return [...new Set(folders.map(({ valueText: value }) => value))].map((id) => ({
    id,
    kind: 'technology_tree',
    layOut: (_, layOutWindow) => layOut(project, id, layOutWindow),
  }));
};
