/** What the text of states, strategic regions and `definition.csv` shows to be wrong with the map. */
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { Statement } from '../../../lints/statement';
import type { CheckView, FactView, FileView } from '../../../lints/view';
import type { Project } from '../../../resolve/project';
import type { Span } from '../../../syntax/tree';
import type { Content } from '../../../vfs/source-file';

const STATES = 'history/states';
const REGIONS = 'map/strategicregions';
/** From a province to the ids of the states, or of the regions, that list it. */
const OWNERS = { state: 'statesOfProvince', strategic_region: 'regionsOfProvince' };
const STATE_IDS = 'stateIds';

const PROBLEMS = {
  twoOwners: (id: string, other: string) => `The province ${id} is also in ${other}`,
  sea: (id: string) => `The province ${id} is sea, which no state may hold`,
  noRegion: (id: string) => `The province ${id} is in no strategic region`,
  twoRegions: (id: string, other: string) => `The state ${id} spans the strategic regions ${other}`,
  noOwner: (id: string) => `The state ${id} has no owner`,
  stateGap: (id: string, other: string) => `The state ${id} follows a gap in the ids: there is no state ${other}`,
  provinceGap: (id: string, other: string) => `The province ${id} stands where the province ${other} should`,
  colour: (id: string, other: string) => `The province ${id} has the colour of the province ${other}`,
  noContinent: (id: string) => `The land province ${id} has no continent`,
};

const mapFault = diagnostic({
  code: 'CW356',
  severity: 'warning',
  explanation:
    'The states, strategic regions and provinces do not fit together. Modders report that such faults stop the game.',
  advice: 'Give each province one state and one region, and number states and provinces without gaps.',
  examples: {
    path: `${STATES}/1.txt`,
    invalid: 'state = { id = 1 history = { } }',
    valid: 'state = { id = 1 history = { owner = FRA } }',
  },
  message: ({ problem, id, other = '' }: { problem: keyof typeof PROBLEMS; id: string; other?: string }) =>
    PROBLEMS[problem](id, other),
  subject: ({ problem, id }) => [problem, id],
});

interface Area {
  kind: keyof typeof OWNERS;
  id: string;
  block: Statement;
  provinces: Statement[];
}

const areasIn = (view: FileView): Area[] =>
  (['state', 'strategic_region'] as const).flatMap((kind) =>
    view.root.all(kind).flatMap((block) => {
      const id = block.leaf('id')?.value;
      return id ? { kind, id, block, provinces: block.all('provinces').flatMap(({ items }) => items) } : [];
    }),
  );

function gather(view: FactView): void {
  for (const { kind, id, provinces } of areasIn(view)) {
    if (kind === 'state') view.relate(STATE_IDS, id);
    for (const { valueName } of provinces) view.relate(OWNERS[kind], valueName, id);
  }
}

export const map: Lint = {
  reports: [mapFault],
  folders: [STATES, REGIONS],
  facts: { [STATES]: gather, [REGIONS]: gather },
  check(view) {
    for (const area of areasIn(view)) {
      for (const statement of area.provinces) {
        const other = view.related(OWNERS[area.kind], statement.valueName).find((each) => each !== area.id);
        if (other === undefined) continue;
        const owner = `the ${area.kind.replace('_', ' ')} ${other}`;
        view.report(
          mapFault,
          { statement, at: 'value' },
          { problem: 'twoOwners', id: statement.valueText, other: owner },
        );
      }
      if (area.kind === 'state') checkState(view, area);
    }
  },
  checkTable({ project, file, report }) {
    if (!file.key.endsWith('definition.csv')) return;
    const colours = new Map<string, string>();
    let next: number | undefined;
    for (const { cells, ...span } of rowsOf(project.workspace.content(file))) {
      const [id, red, green, blue, terrain, , , continent] = cells;
      const colour = [red, green, blue].join();
      const other = colours.get(colour);
      if (next !== undefined && Number(id) !== next)
        report.add(mapFault, span, { problem: 'provinceGap', id, other: String(next) });
      next = Number(id) + 1;
      if (id === '0') continue;
      if (other === undefined) colours.set(colour, id);
      else report.add(mapFault, span, { problem: 'colour', id, other });
      if (terrain === 'land' && continent === '0') report.add(mapFault, span, { problem: 'noContinent', id });
    }
  },
};

function checkState(view: CheckView, { id, block, provinces }: Area): void {
  if (!block.block('history')?.startingWith('owner', 'key').length)
    view.report(mapFault, block, { problem: 'noOwner', id });
  const seas = view.ask(seaProvinces);
  for (const statement of provinces.filter(({ valueText }) => seas.has(valueText)))
    view.report(mapFault, { statement, at: 'value' }, { problem: 'sea', id: statement.valueText });
  if (!view.hasGame) return;
  const before = String(Number(id) - 1);
  if (Number(id) > 1 && !view.holds(STATE_IDS, before))
    view.report(mapFault, block, { problem: 'stateGap', id, other: before });
  const regions = provinces.map(({ valueName }) => view.related(OWNERS.strategic_region, valueName));
  const distinct = [...new Set(regions.flatMap((each) => (each.length === 1 ? each : [])))];
  if (distinct.length > 1) view.report(mapFault, block, { problem: 'twoRegions', id, other: distinct.join(' and ') });
  for (const [i, statement] of provinces.entries()) {
    if (regions[i].length > 0 || distinct.length === 0) continue;
    view.report(mapFault, { statement, at: 'value' }, { problem: 'noRegion', id: statement.valueText });
  }
}

function rowsOf({ bytes }: Content): (Span & { cells: string[] })[] {
  return Array.from(bytes.toString('latin1').matchAll(/(\d+);[^\r\n]*/g), ({ 0: row, 1: id, index }) => ({
    cells: row.trim().split(';'),
    start: index,
    end: index + id.length,
  }));
}

const seasOfTables = new WeakMap<Content, Set<string>>();

function seaProvinces(project: Project): ReadonlySet<string> {
  const file = project.fileAt('map/definition.csv');
  if (!file) return new Set();
  const content = project.workspace.content(file);
  let seas = seasOfTables.get(content);
  if (!seas) {
    seas = new Set(rowsOf(content).flatMap(({ cells: [id, , , , terrain] }) => (terrain === 'sea' ? id : [])));
    seasOfTables.set(content, seas);
  }
  return seas;
}
