import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { FactView } from '../../../lints/view';

const HOOKS = [
  { folder: 'common/on_actions', noun: 'on_action', prefix: 'on_destroy_planet_with_' },
  { folder: 'common/scripted_triggers', noun: 'scripted trigger', prefix: 'can_destroy_planet_with_' },
];

const missingHook = diagnostic({
  code: 'CW250',
  severity: 'error',
  topic: 'reference',
  explanation: 'A planet killer lacks its on_action or its scripted trigger.',
  advice: "Define it under the name in the message, which the game makes from the component's key.",
  examples: {
    path: 'common/component_templates/a.txt',
    invalid: 'weapon_component_template = { key = drill type = planet_killer }',
    valid: 'weapon_component_template = { key = ray type = planet_killer }',
    beside: Object.fromEntries(HOOKS.map(({ folder, prefix }) => [`${folder}/a.txt`, `${prefix}ray = { }`])),
  },
  message: ({ noun, name }: { noun: string; name: string }) => `This planet killer needs the ${noun} ${quote(name)}`,
  subject: ({ name }) => [name],
});

const gather = (prefix: string) => (view: FactView) => {
  for (const { key } of view.blocks) if (key.startsWith(prefix)) view.relate('planetKillerHook', key);
};

export const planetKillers: Lint = {
  reports: [missingHook],
  needsGame: true,
  folders: ['common/component_templates'],
  facts: Object.fromEntries(HOOKS.map(({ folder, prefix }) => [folder, gather(prefix)])),
  check(view) {
    for (const component of view.blocks) {
      const key = component.leaf('key');
      if (component.leaf('type')?.value !== 'planet_killer' || !key?.value) continue;
      for (const { noun, prefix } of HOOKS) {
        const name = prefix + key.valueText;
        if (!view.holds('planetKillerHook', name)) view.report(missingHook, component, { noun, name });
      }
    }
  },
};
