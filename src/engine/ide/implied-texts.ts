/** Texts that a game derives from a definition's id, where its profile says so and the rules do not. */
import { PROFILES } from '../games/profiles';
import type { DerivedKey } from '../model/derived-keys';
import type { SymbolId } from '../model/symbol';
import type { Project } from '../resolve/project';

/** `*` stands for the id. */
export const impliedTextsOf = ({ game }: Project, type: string): string[] =>
  PROFILES[game.id].lints.flatMap(({ impliedTexts }) => impliedTexts?.[type] ?? []);

/** With their descriptions. A text that a definition of another type may share, such as a focus's with its idea, is left out. */
export function ownImpliedKeys(project: Project, symbol: SymbolId, aliases: readonly SymbolId[]): DerivedKey[] {
  const { names, rules, index, sets } = project;
  const isShared = (text: string): boolean =>
    index.about(names.id(text)).some(({ set }) => {
      const type = rules.typeOfSet.get(set);
      return type !== undefined && !aliases.some((alias) => alias.set === type.set.id);
    });
  const id = names.text(symbol.name);
  if (isShared(id)) return [];
  const patterns = impliedTextsOf(project, rules.typeOfSet.get(symbol.set)?.name ?? '');
  return [...new Set(patterns.flatMap((pattern) => [pattern, `${pattern}_desc`]))].flatMap((pattern) => {
    const [prefix, suffix] = pattern.split('*');
    const key = prefix + id + suffix;
    return isShared(key) ? [] : [{ set: sets.localisationKey, name: names.spelling(key), prefix, suffix }];
  });
}
