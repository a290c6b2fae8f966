/** The game compares one list in `common/script_enums.txt` with the equipment that it has loaded. */
import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const FILE = 'common/script_enums.txt';
const LIST = 'script_enum_equipment_bonus_type';
const EQUIPMENT = 'equipment';

const staleEquipment = diagnostic({
  code: 'CW366',
  severity: 'warning',
  topic: 'reference',
  explanation: `\`${LIST}\` lists equipment that does not exist.`,
  advice: 'Remove it from the list, or define the equipment.',
  examples: {
    path: FILE,
    invalid: `${LIST} = { rifle_2 }`,
    valid: `${LIST} = { rifle_1 }`,
    beside: { 'common/units/equipment/a.txt': 'equipments = { rifle_1 = { } }' },
  },
  message: ({ name }: { name: string }) => `There is no equipment ${quote(name)}`,
  subject: ({ name }) => [name],
});

export const equipmentEnum: Lint = {
  reports: [staleEquipment],
  needsGame: true,
  keys: [LIST],
  facts: {
    'common/units/equipment'(view) {
      for (const block of view.blocks) {
        for (const each of block.children) view.relate(block.is('equipments') ? EQUIPMENT : block.key, each.key);
        for (const { value } of block.startingWith('derived_variant_name', 'key')) view.relate(EQUIPMENT, value);
      }
    },
  },
  check(view, { statements }) {
    for (const statement of statements.flatMap(({ items }) => items)) {
      const name = statement.valueText;
      // The list also has categories, some of which only the game's code knows. They have no number.
      if (!/\d/.test(name) || view.holds(EQUIPMENT, name)) continue;
      // A copy of an archetype has numbered copies of its equipment, and of their variants.
      const archetype = name.replace(/(_\d+)+$/, '');
      const copies = [archetype, archetype.replace('equipment', 'chassis')];
      if (!copies.some((each) => view.holds('duplicate_archetypes', each)))
        view.report(staleEquipment, { statement, at: 'value' }, { name });
    }
  },
};
