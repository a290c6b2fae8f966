/** The texts whose keys the rules make from the name of a definition. */
import type { TypeDefinition, TypeLocalisation } from '../../schema/types';
import type { Lint } from '../lint';
import { missingText } from '../missing-texts';
import type { CheckView } from '../view';

const textsOf = ({ localisation }: TypeDefinition, need: TypeLocalisation['need']): TypeLocalisation[] =>
  localisation.filter((text) => text.need === need && text.field === undefined);

const keyOf = (view: CheckView, { prefix, suffix }: TypeLocalisation, name: string): string =>
  view.text(prefix) + name + view.text(suffix);

export const textsOfDefinitions: Lint = {
  reports: [missingText],
  definitionsOf: (type) => textsOf(type, 'required').length > 0,
  check(view, { definitions }) {
    for (const definition of definitions) {
      const { type, name, instance } = definition;
      if (!instance.validated || instance.mode === 'inject' || name.includes('.')) continue;
      for (const text of textsOf(type, 'required')) {
        if (text.subtype && !view.subtypesOf(definition).includes(text.subtype)) continue;
        view.requireText(keyOf(view, text, name), definition);
      }
    }
  },
};

/** The texts that the game shows only where a definition is used are asked for there. */
export const textsOfUses: Lint = {
  reports: [missingText],
  needsGame: 'alone',
  usesOf: (type) => textsOf(type, 'usual').length > 0,
  check(view, { uses }) {
    const keysOfNames = new Map<string, string[]>();
    for (const use of uses) {
      const id = `${use.type.name} ${use.name}`;
      if (!keysOfNames.has(id)) keysOfNames.set(id, usualKeys(view, use.type, use.name));
      for (const key of keysOfNames.get(id) ?? []) view.requireText(key, use);
    }
  },
};

function usualKeys(view: CheckView, type: TypeDefinition, name: string): string[] {
  const spellings = view.definers(type, name).flatMap(({ file, spelling }) => (view.isChecked(file) ? spelling : []));
  const own = spellings.sort().at(-1);
  if (own === undefined) return [];
  const texts = textsOf(type, 'usual').filter(({ subtype }) => !subtype || view.hasSubtype(type, name, subtype));
  return texts.map((text) => keyOf(view, text, own));
}
