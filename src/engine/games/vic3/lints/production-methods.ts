import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { FactView } from '../../../lints/view';

const GROUPS = 'production_method_groups';
const METHODS = 'production_methods';

const activating = (method: string): string =>
  `a = { create_building = { building = farm activate_production_methods = { ${method} } } }`;

const foreignMethod = diagnostic({
  code: 'CW360',
  severity: 'warning',
  topic: 'reference',
  explanation: "A building is given a production method that is in none of the building's groups.",
  advice: "Name a method of one of the building's `production_method_groups`.",
  examples: {
    invalid: activating('nets'),
    valid: activating('ploughs'),
    beside: {
      'common/buildings/a.txt': `farm = { ${GROUPS} = { tools } }`,
      [`common/${GROUPS}/a.txt`]: `tools = { ${METHODS} = { ploughs } } boats = { ${METHODS} = { nets } }`,
    },
  },
  message: ({ building, method }: { building: string; method: string }) =>
    `${quote(building)} has no production method ${quote(method)}`,
  subject: ({ building, method }) => [building, method],
});

const gather = (list: string) => (view: FactView) => {
  for (const block of view.blocks) {
    const members = block.all(list).flatMap(({ items }) => items.map(({ value }) => value));
    view.relate(list, block.key.replace(/^\w+:/, ''), ...members);
    if (list === METHODS) for (const method of members) view.relate('grouped method', method);
  }
};

export const productionMethods: Lint = {
  reports: [foreignMethod],
  needsGame: true,
  keys: ['create_building', 'activate_production_method'],
  facts: { 'common/buildings': gather(GROUPS), [`common/${GROUPS}`]: gather(METHODS) },
  check(view, { statements }) {
    for (const effect of statements) {
      const building = (effect.leaf('building') ?? effect.leaf('building_type'))?.value;
      const groups = building === undefined ? [] : view.related(GROUPS, building);
      if (building === undefined || groups.length === 0) continue;
      const listed = effect.all('activate_production_methods').flatMap(({ items }) => items);
      for (const statement of [...listed, ...effect.all('production_method')]) {
        const method = statement.value;
        // The rules report a method that does not exist.
        if (method === undefined || !view.holds('grouped method', method)) continue;
        if (!groups.some((group) => view.holds(METHODS, group, method)))
          view.report(foreignMethod, { statement, at: 'value' }, { building, method });
      }
    }
  },
};
