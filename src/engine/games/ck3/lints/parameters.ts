/** Flags and parameters that one kind of definition sets, and one trigger tests. */
import { quote } from '../../../base/quote';
import { isDeclared, nearestIn, type OwnSet } from '../../../lints/declared-names';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { Statement } from '../../../lints/statement';
import type { FactView } from '../../../lints/view';

/** By trigger: the folders in `common` whose definitions set its names, and the keys under which they do. */
const SOURCES: Record<string, { folders: string[]; keys: string[] }> = Object.fromEntries(
  [
    ['government_has_flag', 'governments', 'flag flags'],
    ['has_accolade_parameter', 'accolade_types', 'accolade_parameters'],
    ['has_cohesion_level_parameter', 'confederation_types', 'parameters'],
    ['has_cultural_parameter', 'culture', 'parameters'],
    ['has_doctrine_parameter', 'religion', 'parameters'],
    ['has_domicile_parameter', 'domiciles', 'parameters'],
    ['has_house_head_parameter', 'house_aspirations', 'house_head_parameters'],
    ['has_house_power_parameter', 'house_aspirations', 'parameters'],
    ['has_house_relation_parameter', 'house_relation_types', 'parameters'],
    ['has_house_unity_parameter', 'house_unities', 'parameters'],
    ['has_innovation_parameter', 'culture/innovations', 'parameters'],
    ['has_realm_law_flag', 'laws', 'flag'],
    [
      'has_struggle_phase_parameter',
      'struggle',
      'common_parameters involved_parameters interloper_parameters uninvolved_parameters',
    ],
    ['vassal_contract_has_flag', 'subject_contracts vassal_contracts', 'flag'],
  ].map(([trigger, folders, keys]) => [trigger, { folders: folders.split(' '), keys: keys.split(' ') }]),
);
/** In a set once the game has shown that it keeps the names where this file looks for them. */
const FILLED = '{filled by the game}';

const unsetParameter = diagnostic({
  code: 'CW361',
  severity: 'warning',
  topic: 'reference',
  explanation: 'A trigger tests a parameter or flag that no definition of its kind sets, so it is never true.',
  advice: 'Correct the name, or use the trigger for the kind of definition that sets it.',
  examples: {
    invalid: 'a = { has_innovation_parameter = ferries }',
    valid: 'a = { has_innovation_parameter = bridges }',
    beside: { 'game/common/culture/innovations/a.txt': 'masonry = { parameters = { bridges = yes } }' },
  },
  replaces: 'CW240',
  message: ({ name, folder, other }: { name: string; folder: string; other?: string }) =>
    `Nothing in common/${folder} sets ${quote(name)} for this trigger${other ? `; ${quote(other)} tests it` : ''}`,
  subject: ({ name }) => [name],
});

const setOf = (trigger: string): OwnSet => `{names of ${trigger}}`;

const namesIn = (source: Statement): string[] =>
  source.isBlock ? source.children.map((each) => each.keyText || each.valueText) : [source.valueText];

const gather = (folder: string) => (view: FactView) => {
  for (const [trigger, { folders, keys }] of Object.entries(SOURCES)) {
    if (!folders.includes(folder)) continue;
    const found = keys.flatMap((key) => view.root.startingWith(key, 'key').filter((each) => each.is(key)));
    for (const name of new Set(found.flatMap(namesIn))) view.declare(setOf(trigger), name);
    if (found.length > 0 && view.isOfGame) view.declare(setOf(trigger), FILLED);
  }
};

export const parameters: Lint = {
  reports: [unsetParameter],
  needsGame: true,
  keys: Object.keys(SOURCES),
  facts: Object.fromEntries(
    Object.values(SOURCES).flatMap(({ folders }) => folders.map((folder) => [`common/${folder}`, gather(folder)])),
  ),
  check(view, { statements }) {
    const has = (trigger: string, name: string): boolean => view.ask(isDeclared, setOf(trigger), name);
    for (const statement of statements) {
      const { key, value: name } = statement;
      if (name === undefined || !/^\w+$/.test(name) || has(key, name) || !has(key, FILLED)) continue;
      const other = Object.keys(SOURCES).find((trigger) => has(trigger, name));
      const suggest = (): string | undefined => (other ? undefined : view.ask(nearestIn, setOf(key), name));
      view.report(
        unsetParameter,
        { statement, at: 'value' },
        { name, folder: SOURCES[key].folders.join(' or common/'), other },
        { suggest },
      );
    }
  },
};
