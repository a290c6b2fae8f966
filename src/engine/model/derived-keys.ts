/** Localisation keys that are made from a definition's name. */
import { Reference } from '../db/name-index';
import type { Project } from '../resolve/project';
import { Byte } from '../base/byte';
import { NO_NAME, type Name } from '../base/names';
import { definingFacts } from './definitions';
import { enclosingDefinition } from './spot';
import type { SymbolId } from './symbol';

export interface DerivedKey {
  symbol: SymbolId;
  prefix: string;
  suffix: string;
}

/** Those that the rules derive, such as `name_desc`, and those that the definition itself uses, such as `name.title`. */
export function derivedKeys(project: Project, symbol: SymbolId): DerivedKey[] {
  const { names, sets, rules } = project;
  const type = rules.typeOfSet.get(symbol.set);
  const keys = new Map<Name, DerivedKey>();
  const add = (key: Name, prefix: Name, suffix: Name): void => {
    keys.set(key, {
      symbol: { set: sets.localisationKey, name: key },
      prefix: names.text(prefix),
      suffix: names.text(suffix),
    });
  };
  for (const { file, start, spelling } of type ? definingFacts(project, symbol) : []) {
    for (const { prefix, suffix, field } of type?.localisation ?? []) {
      if (field === undefined) add(names.join(prefix, spelling, suffix), prefix, suffix);
    }
    const { references } = project.summary(file);
    const span = enclosingDefinition(project, file, start);
    for (let i = 0; span && i < references.length; i += Reference.Width) {
      const key = references[i + Reference.Name];
      const offset = references[i + Reference.Offset];
      if (references[i + Reference.Set] !== sets.localisationKey || offset < span.start || offset > span.end) continue;
      const isNamedAfterIt = names.startsWith(key, spelling) && names.byteAt(key, names.length(spelling)) === Byte.Dot;
      if (isNamedAfterIt) add(key, NO_NAME, names.slice(key, names.length(spelling)));
    }
  }
  return [...keys.values()];
}

/** The definitions from whose name the rules derive a key, and where in the key that name starts. */
export function ownersOfKey({ names, rules, index }: Project, key: Name): { symbol: SymbolId; at: number }[] {
  const owners = new Map<Name, { symbol: SymbolId; at: number }>();
  for (const { set, localisation } of rules.types) {
    for (const { prefix, suffix, field } of localisation) {
      const [at, end] = [names.length(prefix), names.length(key) - names.length(suffix)];
      if (field !== undefined || at >= end || !names.startsWith(key, prefix) || !names.endsWith(key, suffix)) continue;
      const name = names.slice(key, at, end);
      if (index.hasSpelling(set.id, name)) owners.set(set.id, { symbol: { set: set.id, name }, at });
    }
  }
  const all = [...owners.values()];
  return all.filter(({ symbol }) => symbol.name === all[0].symbol.name);
}
