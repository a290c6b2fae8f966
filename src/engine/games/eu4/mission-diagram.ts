/** The missions of one file. A series is a column, and a mission without a `position` follows the one before it. So does one whose cell is taken. */
import { posix } from 'node:path';
import { tagsIn } from '../../model/conditions';
import { type Diagram, type DiagramFinder, type DiagramNode, rootOf, type Switches } from '../../model/diagram';
import { numberOf } from '../../model/numbers';
import type { Statement } from '../../model/statement';
import type { Project } from '../../resolve/project';

const CELL = { x: 128, y: 152 };

function missionsOf(project: Project, series: Statement): DiagramNode[] {
  const slot = numberOf(project, series.all('slot')[0]) ?? 1;
  let row = 0;
  const taken = new Set<number>();
  return series.children
    .filter(({ isBlock, keyText: key }) => isBlock && !/^potential(_on_load)?$/i.test(key))
    .map((mission) => {
      row = numberOf(project, mission.all('position')[0]) ?? row + 1;
      while (taken.has(row) && Number.isSafeInteger(Math.ceil(row))) row++;
      taken.add(row);
      return {
        id: mission.keyText,
        statement: mission,
        title: `${mission.keyText}_title`,
        icons: mission.all('icon').map(({ valueText: value }) => value),
        shape: 'badge',
        x: (slot - 1) * CELL.x,
        y: (row - 1) * CELL.y,
        width: 120,
        height: 108,
        prerequisites: mission
          .all('required_missions')
          .flatMap(({ children }) => children.map(({ valueText: value }) => [value])),
        excludes: [],
        handle: { block: mission, y: { key: 'position', value: row, pixels: CELL.y } },
      };
    });
}

/** Alternatives share cells. At first a series is shown if it is for the first one's country, and its cells are free. */
function layOut(project: Project, allSeries: Statement[], switches: Switches): Diagram {
  const tagsOf = (series: Statement): string[] => series.all('potential').flatMap(tagsIn);
  const [country] = tagsOf(allSeries[0]);
  const taken = new Set<string>();
  let total = 0;
  const nodes = allSeries.flatMap((series) => {
    const missions = missionsOf(project, series);
    total += missions.length;
    const cells = missions.map(({ x, y }) => `${x} ${y}`);
    const tags = tagsOf(series);
    const isForCountry = !country || tags.length === 0 || tags.includes(country);
    if (!switches(series.keyText, isForCountry && !cells.some((cell) => taken.has(cell)))) return [];
    for (const cell of cells) taken.add(cell);
    return missions;
  });
  return { nodes, hidden: total - nodes.length };
}

export const missionDiagrams: DiagramFinder = (project, file) => {
  const series = file.key.startsWith('missions/') ? rootOf(project, file).children.filter((each) => each.isBlock) : [];
  if (series.length === 0) return [];
  const id = posix.parse(file.path).name;
  return [{ id, kind: 'mission_tree', layOut: (switches) => layOut(project, series, switches) }];
};
