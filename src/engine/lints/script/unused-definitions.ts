import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';

const unusedDefinition = diagnostic({
  code: 'CW239',
  severity: 'warning',
  topic: 'reference',
  fades: true,
  explanation: 'Nothing refers to a definition that should be used.',
  advice: 'Refer to it where it is meant to apply, or remove it.',
  examples: {
    path: 'common/docks/a.txt',
    invalid: 'quay = { }',
    valid: 'pier = { }',
    beside: { 'common/scripted_effects/a.txt': 'a = { build = pier }' },
  },
  message: ({ type, name }: { type: string; name: string }) => `The ${type} ${quote(name)} is never used`,
  subject: ({ type, name }) => [type, name],
});

export const unusedDefinitions: Lint = {
  reports: [unusedDefinition],
  needsGame: 'alone',
  definitionsOf: (type) => type.shouldBeUsed,
  tracksUsesOf: (type) => type.shouldBeUsed,
  check(view, { definitions }) {
    for (const definition of definitions) {
      const { type, name, instance } = definition;
      if (instance.mode === 'inject' || view.isUsed(type, name)) continue;
      view.report(unusedDefinition, definition, { type: type.name, name });
    }
  },
};
