import { quote } from '../../base/quote';
import type { Project } from '../../resolve/project';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';

const builtInName = diagnostic({
  code: 'CW304',
  severity: 'warning',
  explanation:
    'A scripted effect or trigger has the name of one that the game has built in. Only information where no dump of the game confirms it.',
  advice: 'Rename it, for example with a prefix that the mod uses for its own names.',
  examples: { invalid: 'if = { }', valid: 'pay = { }' },
  message: ({ name, group }: { name: string; group: string }) => `${quote(name)} is the name of a built-in ${group}`,
  subject: ({ name }) => [name],
});

/** Rules also list scripts of the game as if they were built in, so the game's dump decides where there is one. */
function isBuiltIn({ rules, names }: Project, group: 'effect' | 'trigger', name: string): boolean {
  const dump = rules.documentation[group];
  if (dump.size > 0) return dump.has(name.toLowerCase());
  return rules.group(group).literals.has(names.id(name));
}

export const builtInNames: Lint = {
  reports: [builtInName],
  definitionsOf: ['scripted_effect', 'scripted_trigger'],
  check(view, { definitions }) {
    for (const definition of definitions) {
      const { name, type } = definition;
      const group = type.name === 'scripted_effect' ? 'effect' : 'trigger';
      if (!view.ask(isBuiltIn, group, name) || view.overridesFile) continue;
      if (view.definers(type, name).every(({ file }) => view.isChecked(file)))
        view.report(
          builtInName,
          definition,
          { name, group },
          { severity: view.ask(({ rules }) => rules.documentation[group].size > 0) ? 'warning' : 'info' },
        );
    }
  },
};
