/** Finding declarations and types by a part of their name, and the nearest ones when that fails. */
import type { Name } from '../../base/names';
import { findDeclarations } from '../../model/declarations';
import type { Project } from '../../resolve/project';
import type { TypeDefinition } from '../../schema/types';
import { miss, nearestNames, type Miss } from '../answer';

export type NameTest = (name: Name) => boolean;
export type MatchMode = 'exact' | 'prefix' | 'substring';

/** An empty text accepts every name. */
export function nameTest({ names }: Project, text: string, mode: MatchMode, caseSensitive: boolean = false): NameTest {
  if (text === '') return () => true;
  const wanted = caseSensitive ? names.spelling(text) : names.id(text);
  const form = (name: Name): Name => (caseSensitive ? name : names.fold(name));
  if (mode === 'exact') return (name) => form(name) === wanted;
  if (mode === 'prefix') return (name) => names.startsWith(form(name), wanted);
  const needle = Buffer.from(names.pool.subarray(names.start(wanted), names.end(wanted)));
  return (name) => {
    const { pool } = names;
    const word = form(name);
    for (let at = names.start(word), last = names.end(word) - needle.length; at <= last; at++) {
      let i = 0;
      while (i < needle.length && pool[at + i] === needle[i]) i++;
      if (i === needle.length) return true;
    }
    return false;
  };
}

/** Whole matches, then those that start with the text, then the rest, each in the order given. */
export function bestFirst<T extends { name: Name }>({ names }: Project, members: T[], text: string): T[] {
  if (text === '') return members;
  const wanted = names.id(text);
  const ranks: T[][] = [[], [], []];
  for (const member of members) {
    const name = names.fold(member.name);
    ranks[name === wanted ? 0 : names.startsWith(name, wanted) ? 1 : 2].push(member);
  }
  return ranks[0].concat(ranks[1], ranks[2]);
}

export const typeSets = ({ rules }: Project): Set<Name> => new Set(rules.types.map((type) => type.set.id));

/** `event`, `event.country` or `<event>`, as a set and the type that it belongs to. */
export function typeNamed(project: Project, given: string): { set: Name; type: TypeDefinition } | Miss {
  const { rules, names } = project;
  const set = names.id(`<${given.trim().replace(/^<|>$/g, '')}>`);
  const type = rules.typeOfSet.get(set);
  if (type) return { set, type };
  const known = Array.from(rules.typeOfSet.keys(), (id) => names.text(id).slice(1, -1));
  const message = `The rules have no type "${given}". query_cwt_schema names the types of a folder.`;
  return miss('type_not_found', message, nearestNames(given, known));
}

export function nearestMembers(project: Project, given: string, sets: ReadonlySet<Name>): string[] {
  const { names } = project;
  const reach = Math.min(3, given.length >> 1);
  const [first, last] = [given.slice(0, 2), given.slice(-2)].map((end) => names.id(end));
  const holds = nameTest(project, given, 'substring');
  // A slip seldom touches both ends of a name, and this spares making a string of each.
  const test = (name: Name): boolean =>
    (Math.abs(names.length(name) - given.length) <= reach &&
      (names.startsWith(names.fold(name), first) || names.endsWith(names.fold(name), last))) ||
    holds(name);
  const candidates = findDeclarations(project, { sets, test }).map(({ name }) => names.text(name));
  return nearestNames(given, candidates);
}

/** A sentence, with its leading space, for a name that only the missing game could have. */
export function openWorldNote({ plan }: Project): string {
  return plan.closedWorld || plan.rulesOnly ? '' : ' The base game or a dependency is not loaded, and may define it.';
}
