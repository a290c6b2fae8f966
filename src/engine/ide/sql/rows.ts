/**
 * What SQL's tables hold for one file. Stored rows come from the file's summary, so they cost no reading. Details need
 * the file's text, so they are worked out only for the files that a query reaches. Both come in the same order.
 */
import { addTo } from '../../base/add-to';
import { groupBy } from '../../base/collections';
import { NameMap } from '../../base/name-map';
import type { Name } from '../../base/names';
import { overrideModeOf } from '../../db/overrides';
import { declarationsIn, outcomeOf, type Declaration } from '../../model/declarations';
import { blocksAround, definitionFor, enclosingDefinition, type Definition } from '../../model/definitions';
import { eachReference, type Reference } from '../../model/references';
import { isNavigable, kindOf, symbolKey } from '../../model/symbol';
import { entryText } from '../../model/texts';
import { isCalled, usesIn, type Role } from '../../model/uses';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { lineAt } from '../answer';
import { categoryOf } from '../lookup/workspace-index';

export type Row = (string | number | null)[];
/** Takes a type in lower case. */
type TypeTest = (type: string) => boolean;
/** A row's index is its number. Only the rows of references heed `wants`, and have holes. */
type RowsOf = (project: Project, file: SourceFile, wants?: TypeTest) => Row[];

const LAYER_NAMES = { workspace: 'mod', dependency: 'dependency', vanilla: 'game' } as const;
/** Longer numbers would lose digits. */
const NUMBER = /^[+-]?(\d{1,15}(\.\d*)?|\.\d+)$/;

export const layerOf = (file: SourceFile): string => LAYER_NAMES[file.layer.origin];

function declared(project: Project, file: SourceFile, accepts: (set: Name) => boolean): Declaration[] {
  return declarationsIn(project, file).filter(({ set }) => accepts(set));
}

const definitionsOf = (project: Project, file: SourceFile): Declaration[] =>
  file.kind === 'script' ? declared(project, file, (set) => project.rules.typeOfSet.get(set)?.set.id === set) : [];

const variablesOf = (project: Project, file: SourceFile): Declaration[] =>
  file.kind === 'script'
    ? declared(project, file, (set) => project.rules.sets.find(set)?.kind === 'value' && isNavigable(project, set))
    : [];

const enumsOf = (project: Project, file: SourceFile): Declaration[] =>
  file.kind === 'script'
    ? declared(project, file, (set) => project.rules.sets.find(set)?.kind === 'enum' && isNavigable(project, set))
    : [];

function textsIn(project: Project, file: SourceFile): { entry: Declaration; language: string }[] {
  if (file.kind !== 'localisation') return [];
  const languages = new Map(project.game.localisation.languages.map((each) => [project.sets.localisation(each), each]));
  return declared(project, file, (set) => Boolean(languages.get(set))).map((entry) => ({
    entry,
    language: languages.get(entry.set) as string,
  }));
}

/**
 * Each at its place among all the file's references, with holes between. So a row's number does not depend on which
 * types are wanted. The rules may take a definition's own `id` for a reference, which would make everything look used.
 */
function usedIn(project: Project, file: SourceFile, wants: TypeTest = () => true): Reference[] {
  const wanted = new NameMap<boolean>();
  const isWanted = (set: Name): boolean => isNavigable(project, set) && wants(kindOf(project, set).toLowerCase());
  const used: Reference[] = [];
  let byToken: Map<number, Reference[]> | undefined;
  let place = -1;
  eachReference(project, file, (set, name, start) => {
    place++;
    if (!(wanted.get(set) ?? wanted.set(set, isWanted(set)))) return;
    const each = { set, name, file, start };
    byToken ??= groupBy(definitionsOf(project, file), (definition) => definition.start);
    if (byToken.get(start)?.some((other) => symbolKey(project, other) === symbolKey(project, each))) return;
    addTo(byToken, start, (used[place] = each));
  });
  return used;
}

const named = (project: Project, { set, name }: Declaration | Reference): Row => [
  kindOf(project, set),
  project.names.text(name),
];

function subtypesIn(project: Project, file: SourceFile): Row[] {
  if (file.kind !== 'script') return [];
  return declarationsIn(project, file).flatMap(({ set, name }) => {
    const type = project.rules.typeOfSet.get(set);
    if (!type || type.set.id === set) return [];
    return [[type.name, project.names.text(name), kindOf(project, set).slice(type.name.length + 1)]];
  });
}

export const STORED_ROWS = {
  files: (_project, file) => (file.exists ? [[file.path, file.layer.root, file.kind, Number(!file.visible)]] : []),
  definitions: (project, file) => definitionsOf(project, file).map((each) => named(project, each)),
  subtypes: subtypesIn,
  variables: (project, file) => variablesOf(project, file).map((each) => named(project, each)),
  enums: (project, file) => enumsOf(project, file).map((each) => named(project, each)),
  refs: (project, file, wants) => usedIn(project, file, wants).map((each) => named(project, each)),
  texts: (project, file) =>
    textsIn(project, file).map(({ entry, language }) => [language, project.names.text(entry.name)]),
} satisfies Record<string, RowsOf>;

function statusOf(project: Project, declaration: Declaration): string {
  if (project.index.count(declaration.set, project.names.fold(declaration.name)) < 2) return 'only';
  const { ranked, winner, merged, losers } = outcomeOf(project, declaration);
  const isIt = ({ file, start }: Declaration): boolean => file === declaration.file && start === declaration.start;
  if (ranked.length < 2) return 'only';
  if (winner && isIt(winner)) return 'wins';
  return merged.some(isIt) ? 'merges' : losers.some(isIt) ? 'loses' : 'unknown';
}

/** A JSON object of every path and value, whose keys may repeat. Then each field's line and operator. */
function fieldsOf(project: Project, definition: Definition | undefined): Row {
  const members: string[] = [];
  const places: Row = [];
  for (const { path, statement } of definition?.statement.fields() ?? []) {
    const { valueText: written, file, start } = statement;
    const value = (written.startsWith('@') && project.constants.valueOf(written, file)) || written;
    members.push(`${JSON.stringify(path)}:${JSON.stringify(NUMBER.test(value) ? Number(value) : value)}`);
    places.push(lineAt(project, file, start), statement.operator);
  }
  return [`{${members.join()}}`, ...places];
}

function rolesIn(project: Project, file: SourceFile, wants?: TypeTest): Row[] {
  const walked = new Set<Definition['instance']>();
  const roles = new Map<string, Role>();
  return usedIn(project, file, wants).map((reference) => {
    const { set, start } = reference;
    if (project.rules.sets.find(set)?.kind !== 'value') return [isCalled(project, set) ? 'call' : 'read'];
    const container = enclosingDefinition(project, file, start);
    if (container && !walked.has(container.instance)) {
      walked.add(container.instance);
      for (const use of usesIn(project, container)) {
        const key = `${use.start} ${symbolKey(project, use)}`;
        // All that an inline script produces is at its call, where a read must not be lost behind a write.
        if (roles.get(key) !== 'read') roles.set(key, use.role);
      }
    }
    return [roles.get(`${start} ${symbolKey(project, reference)}`) ?? 'read'];
  });
}

/** The key of the block around it, such as a decision's category. */
const parentOf = (definition: Definition | undefined): string | null =>
  (definition && blocksAround(definition).at(-1)?.keyText) ?? null;

function loadingOf(project: Project, file: SourceFile): Row {
  const isLoaded = file.visible && project.summary(file).loaded;
  return isLoaded ? [categoryOf(project, file), overrideModeOf(project, file.key).code] : [null, null];
}

export const DETAILS = {
  file_loading: (project, file) => [[file.layer.name, ...loadingOf(project, file)]],
  definition_parent: (project, file) =>
    definitionsOf(project, file).map((each) => [parentOf(definitionFor(project, each))]),
  definition_line: (project, file) => definitionsOf(project, file).map(({ start }) => [lineAt(project, file, start)]),
  definition_status: (project, file) => definitionsOf(project, file).map((each) => [statusOf(project, each)]),
  definition_fields: (project, file) =>
    definitionsOf(project, file).map((each) => fieldsOf(project, definitionFor(project, each))),
  variable_line: (project, file) => variablesOf(project, file).map(({ start }) => [lineAt(project, file, start)]),
  enum_line: (project, file) => enumsOf(project, file).map(({ start }) => [lineAt(project, file, start)]),
  ref_place: (project, file, wants) =>
    usedIn(project, file, wants).map(({ start }) => {
      const container = enclosingDefinition(project, file, start);
      return [lineAt(project, file, start), container?.type ?? null, container?.id ?? null];
    }),
  ref_role: rolesIn,
  text_entry: (project, file) =>
    textsIn(project, file).map(({ entry, language }) => [
      lineAt(project, file, entry.start),
      entryText(project, entry, language),
    ]),
} satisfies Record<string, RowsOf>;

export type StoredTable = keyof typeof STORED_ROWS;
export type Detail = keyof typeof DETAILS;
