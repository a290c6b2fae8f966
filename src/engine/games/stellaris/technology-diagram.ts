/** The technologies of one file. They have no positions, so areas are bands and tiers are groups of columns. */
import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { type Diagram, type DiagramFinder, type DiagramNode, rootOf } from '../../model/diagram';
import { numberOf } from '../../model/numbers';
import type { Statement } from '../../model/statement';
import type { Project } from '../../resolve/project';

const CELL = { x: 280, y: 68 };
/** For a chain of prerequisites within one tier. */
const MOST_COLUMNS = 4;

function prerequisitesOf(technology: Statement): string[][] {
  const entries = technology.all('prerequisites').flatMap(({ children }) => children);
  return entries.map((entry) => (entry.isBlock ? entry.children : [entry]).map(({ valueText: value }) => value));
}

function layOut(project: Project, technologies: Statement[]): Diagram {
  const tiers = [...groupBy(technologies, (each) => numberOf(project, each.all('tier')[0]) ?? 0)];
  const columns = new Map<Statement, number>();
  const captions: Diagram['captions'] = [];
  let column = 0;
  for (const [tier, members] of tiers.sort(([a], [b]) => a - b)) {
    captions.push({ text: `Tier ${tier}`, x: column * CELL.x, y: -CELL.y });
    for (let rest = members, depth = 1; rest.length > 0; column++, depth++) {
      for (const each of rest) columns.set(each, column);
      const ids = new Set(depth < MOST_COLUMNS ? rest.map(({ keyText: key }) => key) : []);
      rest = rest.filter((each) => prerequisitesOf(each).some((list) => list.some((id) => ids.has(id))));
    }
  }

  const nodes: DiagramNode[] = [];
  const rows = new Map<string, number>();
  let top = 0;
  for (const [area, members] of groupBy(technologies, (each) => each.valueAt('area') ?? '')) {
    captions.push({ text: area, x: 0, y: top * CELL.y - 30 });
    let bottom = top;
    for (const [place, stack] of [...groupBy(members, (each) => columns.get(each) ?? 0)].sort(([a], [b]) => a - b)) {
      // Each goes beside its first prerequisite where that row is free, which keeps links short.
      const wishes = stack.map((each) => ({ each, wish: rows.get(prerequisitesOf(each)[0]?.[0]) ?? Infinity }));
      let row = top - 1;
      for (const { each, wish } of wishes.sort((a, b) => a.wish - b.wish || 0)) {
        rows.set(each.keyText, (row = Math.max(row + 1, wish < Infinity ? wish : 0)));
        nodes.push({
          id: each.keyText,
          statement: each,
          title: each.keyText,
          icons: [`gfx/interface/icons/technologies/${each.valueAt('icon') ?? each.keyText}.dds`],
          shape: 'row',
          x: place * CELL.x,
          y: row * CELL.y,
          width: 224,
          height: 56,
          prerequisites: prerequisitesOf(each),
          excludes: [],
        });
      }
      bottom = Math.max(bottom, row);
    }
    top = bottom + 2;
  }
  return { nodes, captions };
}

export const technologyDiagrams: DiagramFinder = (project, file) => {
  if (posix.dirname(file.key) !== 'common/technology') return [];
  const technologies = rootOf(project, file).children.filter(({ isBlock }) => isBlock);
  if (technologies.length === 0) return [];
  return [{ id: posix.parse(file.path).name, kind: 'technology_tree', layOut: () => layOut(project, technologies) }];
};
