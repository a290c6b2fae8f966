/** Searching what files define, by their facts, which costs no reading. */
import type { Name } from '../../base/names';
import { Fact } from '../../db/name-index';
import { Phase } from '../../db/summary';
import type { Project } from '../../resolve/project';
import type { TypeDefinition } from '../../schema/types';
import type { FileKind, SourceFile } from '../../vfs/source-file';
import { miss, nearestNames, type Miss } from './answer';

export interface Member {
  set: Name;
  /** As spelt. */
  name: Name;
  file: SourceFile;
  /** Of the token that holds the name. */
  start: number;
}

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

/** The files that count: the mod's first, and each layer's by path. */
export function loadedFiles(
  project: Project,
  kind: FileKind = project.plan.rulesOnly ? 'rules' : 'script',
): SourceFile[] {
  const files = project.loadedFiles().filter((file) => file.visible && file.kind === kind);
  return files.sort((a, b) => b.rank - a.rank || (a.key < b.key ? -1 : 1));
}

export interface MemberSearch {
  sets: ReadonlySet<Name>;
  test?: NameTest;
  files?: readonly SourceFile[];
}

export function findMembers(project: Project, { sets, test, files = loadedFiles(project) }: MemberSearch): Member[] {
  const found: Member[] = [];
  for (const file of files) {
    for (const facts of [project.summary(file).facts[Phase.Define], project.summary(file).facts[Phase.Collect]]) {
      // Facts come in runs of one set.
      let set = -1;
      let isWanted = false;
      for (let i = 0; i < facts.length; i += Fact.Width) {
        if (facts[i + Fact.Set] !== set) isWanted = sets.has((set = facts[i + Fact.Set]));
        const name = facts[i + Fact.Name];
        if (isWanted && (!test || test(name))) found.push({ set, name, file, start: facts[i + Fact.Offset] });
      }
    }
  }
  return found;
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
  const candidates = findMembers(project, { sets, test }).map(({ name }) => names.text(name));
  return nearestNames(given, candidates);
}

/** A sentence, with its leading space, for a name that only the missing game could have. */
export function openWorldNote({ plan }: Project): string {
  return plan.closedWorld || plan.rulesOnly ? '' : ' The base game or a dependency is not loaded, and may define it.';
}
