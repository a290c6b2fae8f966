/** Localisation keys that are made from a definition's name. */
import { Byte } from '../base/byte';
import { uniqueBy } from '../base/collections';
import { NO_NAME, type Name } from '../base/names';
import type { Project } from '../resolve/project';
import { declarationsOf } from './declarations';
import { definitionFor } from './definitions';
import { referencesIn } from './references';
import { type SymbolId, symbolKey } from './symbol';

export interface DerivedKey extends SymbolId {
  prefix: string;
  suffix: string;
}

const derive = ({ names, sets }: Project, name: Name, prefix: Name, suffix: Name): DerivedKey => ({
  set: sets.localisationKey,
  name: names.join(prefix, name, suffix),
  prefix: names.text(prefix),
  suffix: names.text(suffix),
});

/** The keys that the rules derive from a definition's name, such as `name_desc`. */
export function impliedKeys(project: Project, { set, name }: SymbolId): DerivedKey[] {
  const entries = project.rules.typeOfSet.get(set)?.localisation.filter(({ field }) => field === undefined) ?? [];
  return uniqueBy(
    entries.map(({ prefix, suffix }) => derive(project, name, prefix, suffix)),
    (key) => key.name,
  );
}

/** The implied keys, and those that the definition itself uses and that start with its name, such as `name.title`. */
export function derivedKeys(project: Project, symbol: SymbolId): DerivedKey[] {
  const { names, sets } = project;
  const keys = declarationsOf(project, symbol).flatMap((declaration) => {
    const definition = definitionFor(project, declaration);
    if (!definition) return [];
    const { file, start, end, name } = definition;
    const length = names.length(name);
    const isNamedAfterIt = (set: Name, key: Name, at: number): boolean =>
      set === sets.localisationKey &&
      start <= at &&
      at <= end &&
      names.startsWith(key, name) &&
      names.byteAt(key, length) === Byte.Dot;
    const used = referencesIn(project, file, isNamedAfterIt);
    return [
      ...impliedKeys(project, definition),
      ...used.map((key) => derive(project, name, NO_NAME, names.slice(key.name, length))),
    ];
  });
  return uniqueBy(keys, ({ name }) => name);
}

/** The definitions from whose name the rules derive a key, and where in the key that name starts. */
export function ownersOfKey(project: Project, key: Name): { symbol: SymbolId; at: number }[] {
  const { names, rules, index } = project;
  const owners: { symbol: SymbolId; at: number }[] = [];
  for (const { set, localisation } of rules.types) {
    for (const { prefix, suffix, field } of localisation) {
      const [at, end] = [names.length(prefix), names.length(key) - names.length(suffix)];
      if (field !== undefined || at >= end || !names.startsWith(key, prefix) || !names.endsWith(key, suffix)) continue;
      const name = names.slice(key, at, end);
      if (project.has(set.id, names.fold(name)) && index.hasSpelling(set.id, name))
        owners.push({ symbol: { set: set.id, name }, at });
    }
  }
  return uniqueBy(owners, ({ symbol }) => symbolKey(project, symbol));
}
