/** Whether ship designs fit the sections and components that other files define. */
import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { Statement } from '../../../lints/statement';
import type { CheckView } from '../../../lints/view';

const BUILT_IN_SECTIONS = /^default_(colonization|construction)_section$/;
const UTILITY_SIZES = ['small', 'medium', 'large', 'aux'];
const UTILITY_SLOT = /^(\w+_utility_)\d+$/;
const MAX_UTILITY_SLOTS = 200;

const design = (section: string, slot: string, component: string): string =>
  `ship_design = { section = { template = ${section} component = { slot = ${slot} template = ${component} } } }`;
const EXAMPLES = {
  path: 'common/global_ship_designs/a.txt',
  valid: design('bow', 'gun', 'laser'),
  beside: {
    'common/section_templates/a.txt': 'ship_section_template = { key = bow component_slot = { name = gun } }',
    'common/component_templates/a.txt': 'weapon_component_template = { key = laser }',
  },
};
const MISSING_PART = {
  severity: 'error',
  topic: 'reference',
  replaces: 'CW240',
  advice: 'Write the `key` of a template that exists, or add the template.',
  subject: ({ name }: { name: string }): string[] => [name],
} as const;

const missingSection = diagnostic({
  ...MISSING_PART,
  code: 'CW227',
  explanation: 'A ship design names no section template.',
  examples: { ...EXAMPLES, invalid: design('stern', 'gun', 'laser') },
  message: ({ name }: { name: string }) => `There is no section template ${quote(name)}`,
});

const missingSlot = diagnostic({
  ...MISSING_PART,
  code: 'CW228',
  explanation: 'A ship design names a slot that its section lacks.',
  advice: 'Write the name of a `component_slot` of the section, or of one of its utility slots.',
  examples: { ...EXAMPLES, invalid: design('bow', 'turret', 'laser') },
  message: ({ section, name }: { section: string; name: string }) =>
    `The section ${quote(section)} has no slot ${quote(name)}`,
  subject: ({ section, name }: { section: string; name: string }) => [section, name],
});

const missingComponent = diagnostic({
  ...MISSING_PART,
  code: 'CW229',
  explanation: 'A ship design names no component template.',
  examples: { ...EXAMPLES, invalid: design('bow', 'gun', 'lance') },
  message: ({ name }: { name: string }) => `There is no component template ${quote(name)}`,
});

export const shipDesigns: Lint = {
  reports: [missingSection, missingSlot, missingComponent],
  needsGame: true,
  folders: ['common/global_ship_designs'],
  keys: ['section'],
  facts: {
    'common/component_templates'(view) {
      for (const component of view.blocks) view.relate('component', component.leaf('key')?.value);
    },
    'common/section_templates'(view) {
      for (const section of view.blocks) {
        view.relate('sectionSlots', section.leaf('key')?.value);
        view.relate('sectionSlots', section.leaf('key')?.value, ...slotsOf(section));
      }
    },
  },
  check(view, { statements }) {
    for (const section of statements) {
      const statement = section.leaf('template');
      if (!statement?.value || BUILT_IN_SECTIONS.test(statement.value)) continue;
      const name = statement.valueText;
      if (!view.holds('sectionSlots', name)) view.report(missingSection, { statement, at: 'value' }, { name });
      else for (const component of section.all('component')) checkComponent(view, name, component);
    }
  },
};

function checkComponent(view: CheckView, section: string, component: Statement): void {
  const slot = component.leaf('slot');
  const part = component.leaf('template');
  const hasSlot = (name: string): boolean => view.holds('sectionSlots', section, name);
  if (slot?.value && !hasSlot(slot.value) && !hasSlot(slot.value.replace(UTILITY_SLOT, '$1'))) {
    view.report(missingSlot, { statement: slot, at: 'value' }, { section, name: slot.valueText });
  } else if (part?.value && !view.holds('component', part.value)) {
    view.report(missingComponent, { statement: part, at: 'value' }, { name: part.valueText });
  }
}

/** A count that is a constant gives the bare prefix, which stands for every number. */
function slotsOf(section: Statement): (string | undefined)[] {
  const named = section.all('component_slot').map((slot) => slot.leaf('name')?.value);
  const utilities = UTILITY_SIZES.flatMap((size) => {
    const count = Number(section.leaf(`${size}_utility_slots`)?.valueText ?? 0);
    if (!(count <= MAX_UTILITY_SLOTS)) return [`${size}_utility_`];
    return Array.from({ length: count }, (_, i) => `${size}_utility_${i + 1}`);
  });
  return [...named, ...utilities];
}
