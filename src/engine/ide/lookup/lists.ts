/** The ids, callables, enums, modifiers and constants that exist. */
import { uniqueBy } from '../../base/collections';
import { type Declaration, loadedFiles, findDeclarations } from '../../model/declarations';
import { definitionOf } from '../../model/definitions';
import { parameterNames } from '../../model/locals';
import { Flow } from '../../model/flow/flow';
import type { Project } from '../../resolve/project';
import type { NameSet } from '../../schema/name-sets';
import { readDocumentation } from '../../schema/options';
import { wordsOf } from '../../syntax/reading';
import { ROOT } from '../../syntax/tree';
import { scopeTitle } from '../rulebook/entries';
import {
  isMiss,
  listing,
  miss,
  nearestNames,
  originOf,
  type Listing,
  type Miss,
  type Paging,
  type Where,
  whereIs,
} from '../answer';
import { bestFirst, nameTest, nearestMembers, typeNamed } from './members';

export interface Filter extends Paging {
  /** A part of the name, in any case. */
  filter?: string;
}

/** `nearest` is there when a filter matched nothing. */
export type Found<T> = Listing<T> & { nearest?: string[] };

function search<T>(
  project: Project,
  ids: number[],
  request: Filter & { vanillaOnly?: boolean },
  show: (member: Declaration) => T,
  once: boolean = true,
): Found<T> {
  const { filter = '', vanillaOnly } = request;
  const sets = new Set(ids);
  const files = loadedFiles(project).filter((file) => !vanillaOnly || originOf(file) === 'vanilla');
  const all = bestFirst(
    project,
    findDeclarations(project, { sets, files, test: nameTest(project, filter, 'substring') }),
    filter,
  );
  const found = listing(once ? uniqueBy(all, ({ name }) => project.names.fold(name)) : all, request, show);
  return all.length === 0 && filter !== '' ? { ...found, nearest: nearestMembers(project, filter, sets) } : found;
}

export function typeInstances(
  project: Project,
  request: Filter & { typeName: string; vanillaOnly?: boolean },
): (Found<Where & { id: string }> & { typeName: string }) | Miss {
  const type = typeNamed(project, request.typeName);
  if (isMiss(type)) return type;
  const show = (member: Declaration): Where & { id: string } => ({
    id: project.names.text(member.name),
    ...whereIs(project, member),
  });
  return { typeName: project.names.text(type.set).slice(1, -1), ...search(project, [type.set], request, show, false) };
}

export interface Callable extends Where {
  name: string;
  type: 'Effect' | 'Trigger';
  /** Where it can work, judging by what it holds. */
  scopes: string[];
  parameters?: string[];
}

export function callables(project: Project, request: Filter & { type: Callable['type'] }): Found<Callable> {
  const { names, rules } = project;
  const set = rules.callables[request.type === 'Effect' ? 0 : 1];
  return search(project, [set.id], request, (member) => {
    const definition = definitionOf(project, member);
    const parameters = definition ? parameterNames(project, definition) : [];
    return {
      name: names.text(member.name),
      type: request.type,
      scopes: (new Flow(project).scopesOf(set, names.fold(member.name)) ?? [undefined]).map((scope) =>
        scopeTitle(project, scope),
      ),
      parameters: parameters.length > 0 ? parameters : undefined,
      ...whereIs(project, definition ?? member),
    };
  });
}

/** What each game's rules call the named bundles of modifiers that effects apply. */
const STATIC_MODIFIER_TYPES = /^((static|event|dynamic|timed)_)?modifier$/;
const MOST_MODIFIER_KEYS = 12;

export function staticModifiers(
  project: Project,
  request: Filter,
): Found<Where & { tag: string; categories: string[]; modifiers: string[] }> {
  const { names, rules } = project;
  const sets = rules.types.filter(({ name }) => STATIC_MODIFIER_TYPES.test(name)).map(({ set }) => set.id);
  return search(project, sets, request, (member) => {
    const definition = definitionOf(project, member);
    const leaves = definition?.statement.children.filter(({ isLeaf }) => isLeaf) ?? [];
    const known = leaves.flatMap(({ keyText: key }) => rules.modifiers.group.literals.get(names.id(key))?.all ?? []);
    return {
      tag: names.text(member.name),
      categories: [...new Set(known.flatMap((rule) => rules.modifiers.categoriesOf(rule)))],
      modifiers: leaves.slice(0, MOST_MODIFIER_KEYS).map(({ keyText: key, valueText: value }) => `${key} = ${value}`),
      ...whereIs(project, definition ?? member),
    };
  });
}

export interface Variable extends Where {
  name: string;
  value: string;
  /** `file`: only its own file sees it. */
  visibility: 'global' | 'file';
}

/** The `@` constants that every file sees, then those of the mod's single files. */
export function constants(project: Project, request: Filter): Listing<Variable> {
  const test = nameTest(project, request.filter ?? '', 'substring');
  const definesOne = /^[ \t]*@/m;
  const files = loadedFiles(project).filter((file) => project.isReported(file) && !project.holdsConstants(file));
  const own = files.flatMap((file) => {
    const { bytes } = project.workspace.content(file);
    let at = bytes.indexOf('@');
    // Most files that have an `@` only use one, and need not be parsed.
    while (at > 3 && !definesOne.test(bytes.toString('latin1', bytes.lastIndexOf('\n', at) + 1, at + 1)))
      at = bytes.indexOf('@', at + 1);
    return at < 0 ? [] : [...project.constants.of(file)];
  });
  const all = [...project.constants.global(), ...own].flatMap(([name, constant]) => (test(name) ? [constant] : []));
  return listing(all, request, ({ file, node }) => {
    const tree = project.tree(file);
    const visibility = project.holdsConstants(file) ? 'global' : 'file';
    return {
      name: tree.keyText(node),
      value: tree.valueText(node),
      visibility,
      ...whereIs(project, { file, start: tree.start(node) }),
    };
  });
}

export interface EnumValues extends Listing<string> {
  /** Undefined for the list of all names. */
  enumName?: string;
  desc?: string;
}

/** Value sets such as `country_flag` answer too, since agents ask for them in the same way. */
export function enumValues(project: Project, request: Filter & { enumName?: string }): EnumValues | Miss {
  const { enumName = '', filter = '' } = request;
  const wanted = enumName.trim().toLowerCase();
  const sets = project.rules.sets.all().filter(({ kind, declared }) => kind !== 'type' && declared);
  const enums = sets.filter(({ kind }) => kind === 'enum');
  const page = (words: string[]): Listing<string> =>
    listing(
      words.filter((word) => word.toLowerCase().includes(filter.toLowerCase())),
      request,
      (word) => word,
    );
  if (wanted === '') return page(enums.map(({ name }) => name).sort());
  const set = [...enums, ...sets].find(({ name, label }) => name === wanted || label === wanted);
  if (!set) {
    const message = `The rules have no enum "${enumName}". Leave enumName out to list them; ids of a type come from query_types.`;
    return miss(
      'enum_not_found',
      message,
      nearestNames(
        enumName,
        sets.map(({ name }) => name),
      ),
    );
  }
  const desc = (set.source && readDocumentation(set.source)) || set.label;
  return { enumName: set.name, desc, ...page(valuesOf(project, set)) };
}

function valuesOf(project: Project, set: NameSet): string[] {
  const { names } = project;
  const { file, node = ROOT } = set.source ?? {};
  // The set holds them in lower case.
  const written = file && set.fixed.size > 0 ? wordsOf(file.tree, node) : [];
  const fixed = Array.from(set.fixed, (name) => names.text(name));
  const found = set.fromScript ? findDeclarations(project, { sets: new Set([set.id]) }) : [];
  return uniqueBy([...written, ...fixed, ...found.map(({ name }) => names.text(name))], (word) => word.toLowerCase());
}
