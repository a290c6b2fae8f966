/** Which types the rules declare, for which folders, and what their definitions may hold. */
import { relative } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { NO_NAME } from '../../base/names';
import { type OverrideMode, overrideTable, overrideModeOf } from '../../db/overrides';
import { findDeclarations } from '../../model/declarations';
import { placeOfRule, lineOfRule, ruleLines } from '../../model/provenance';
import type { Project } from '../../resolve/project';
import { type RuleOrigin, gapBefore, type RuleSource } from '../../schema/options';
import { FieldKind } from '../../schema/field';
import type { Block, Rule } from '../../schema/rule';
import { passes, type KeyFilter, type TypeDefinition } from '../../schema/types';
import { wordsAt } from '../../syntax/reading';
import { Kind } from '../../syntax/tree';
import { normalisePath } from '../../vfs/path-keys';
import { clip, listing, miss, nearestNames, type Listing, type Miss, type Paging } from '../answer';
import { impliedTextsOf } from '../implied-texts';
import { entriesOf, factsOf, rulesHash, textOfRule, type Category } from './entries';
import { blockSyntax } from './syntax';
import { usualTexts } from './usual-texts';

interface TypeFacts {
  name: string;
  paths: string[];
  path: string;
  nameField?: string;
  subtypes: string[];
  typeKeyFilters: string[];
}

export interface SchemaEntity extends TypeFacts {
  /** Keys that definitions need in localisation; `$` is the definition's name. */
  localisation: string[];
  /** Of the first type only: further keys that most of its definitions have. */
  usualLocalisation?: string[];
  /** Of the first type only: what the game does when two files define one id. */
  duplicates?: string;
  schemaKeys: string[];
  requiredKeys: string[];
  /** Of the first type only: the blocks around a definition, and its fields with their values. */
  syntax?: string;
  origin: RuleOrigin;
  /** Only the community's rules are in a file. */
  ruleFile?: string;
  line?: number;
}

export interface SchemaMatch {
  origin: RuleOrigin;
  ruleFile?: string;
  relativeRuleFile?: string;
  matchedBy: string;
  startLine?: number;
  endLine?: number;
  snippet: string;
}

export interface SchemaSearch extends Paging {
  /** A file or folder, from the root of the mod. */
  path?: string;
  name?: string;
  includeContent?: boolean;
}

function typeFacts({ names }: Project, { name, paths, nameField, subtypes, keyFilter }: TypeDefinition): TypeFacts {
  const words = (filter?: KeyFilter): string[] =>
    filter?.keys.map((key) => (filter.negated ? '!' : '') + names.text(key)) ?? [];
  return {
    name,
    path: paths.folders[0] ?? '',
    paths: paths.folders,
    nameField: nameField === NO_NAME ? undefined : names.text(nameField),
    subtypes: [...new Set(subtypes.map((subtype) => names.text(subtype.name)))],
    typeKeyFilters: [...new Set([keyFilter, ...subtypes.map((subtype) => subtype.keyFilter)].flatMap(words))],
  };
}

const SYNTAX_ROOM = 4000;
const MOST_SYNTAX = 6000;

const rulesIn = (block?: Block): Rule[] =>
  block ? [...block.rules, ...block.sections.flatMap((section) => rulesIn(section.block))] : [];

/** A focus or an idea has no rules of its own: it is a block inside another type of the same folder. */
function ruleOf({ rules }: Project, type: TypeDefinition): Rule | undefined {
  if (type.rules.length > 0) return type.rules[0];
  const fits = (filter: KeyFilter | undefined, { key }: Rule): boolean =>
    key.kind === FieldKind.Literal ? filter?.negated === false && passes(filter, key.name) : filter?.negated !== false;
  const blocksIn = (outer: Rule[]): Rule[] => outer.flatMap(({ body }) => rulesIn(body)).filter(({ body }) => body);
  const [outermost, ...inner] = type.wrappers;
  const hosts = rules.types
    .filter(({ paths }) => paths.folders.some((folder) => type.paths.folders.includes(folder)))
    .filter(({ keyFilter }) => !outermost || outermost.negated || outermost.keys.some((key) => passes(keyFilter, key)))
    .flatMap((host) => host.rules.slice(0, 1));
  const around = inner.reduce((outer, filter) => blocksIn(outer).filter((rule) => fits(filter, rule)), hosts);
  return blocksIn(around).find((rule) => rule.key.set === type.set || fits(type.keyFilter, rule));
}

const MOST_SPELT = 10;

/** A short list of values spares a look-up, above all when it was learned and so has no telling name. */
function withEnumsSpelt({ rules, names }: Project, syntax: string): string {
  return syntax.replace(/(?<== |\|)enum\[\w+\](?=[ |])/g, (label) => {
    const [set] = rules.sets.labelled([label.toLowerCase()]);
    const members = set && !set.fromScript && set.templates.length === 0 ? [...set.fixed] : [];
    return members.length > 0 && members.length <= MOST_SPELT
      ? members.map((name) => names.text(name)).join('|')
      : label;
  });
}

/** As a file has it, such as `ideas = { <any> = { <id> = { … } } }`. */
function definitionSyntax(project: Project, type: TypeDefinition, { body }: Rule): string {
  const keysOf = (filters: (KeyFilter | undefined)[], otherwise: string): string => {
    const keys = filters.flatMap((filter) => (filter && !filter.negated ? filter.keys : []));
    return [...new Set(keys)].map((key) => project.names.text(key)).join('|') || otherwise;
  };
  const fields = clip(withEnumsSpelt(project, blockSyntax(project, body, SYNTAX_ROOM, true)), MOST_SYNTAX);
  if (type.perFile) return fields;
  const filters = [type.keyFilter, ...type.subtypes.map(({ keyFilter }) => keyFilter)];
  const key = type.nameField === NO_NAME ? keysOf([type.keyFilter], '<id>') : keysOf(filters, type.name);
  return type.wrappers.reduceRight(
    (inside, each) => `${keysOf([each], '<any>')} = { ${inside} }`,
    `${key} = ${fields}`,
  );
}

function entityOf(project: Project, type: TypeDefinition, withSyntax: boolean): SchemaEntity {
  const { names } = project;
  const rule = ruleOf(project, type);
  const body = rule?.body;
  const written = placeOfRule(type.source);
  const keyOf = ({ shape, key, value }: Rule): string => (shape <= Kind.Block ? key.text : value.text);
  const texts = type.localisation.filter(({ field, need }) => field === undefined && need !== 'optional');
  const localisation = [
    ...new Set([
      ...texts.map(({ prefix, suffix }) => `${names.text(prefix)}$${names.text(suffix)}`),
      ...impliedTextsOf(project, type.name).map((pattern) => pattern.split('*').join('$')),
    ]),
  ];
  return {
    ...typeFacts(project, type),
    localisation,
    usualLocalisation: withSyntax ? usualTexts(project, type).filter((key) => !localisation.includes(key)) : undefined,
    duplicates: withSyntax
      ? clip(modeInfo(project, overrideModeOf(project, type.paths.folders[0] ?? '').code).description, 300)
      : undefined,
    schemaKeys: [...new Set([...rulesIn(body).map(keyOf), ...(body?.groups.map(({ name }) => `<${name}s>`) ?? [])])],
    requiredKeys: body?.limits.filter(({ min }) => min > 0).map(({ rule }) => keyOf(rule)) ?? [],
    syntax: withSyntax && rule ? definitionSyntax(project, type, rule) : undefined,
    origin: type.source.file.origin,
    ruleFile: written?.file,
    line: written?.line,
  };
}

/** The most specific first, and of those the one that has most definitions. */
function claimants(project: Project, path: string): TypeDefinition[] {
  const { rules, game } = project;
  const sizeOf = ({ set }: TypeDefinition): number => findDeclarations(project, { sets: new Set([set.id]) }).length;
  const root = game.contentRoots.find((folder) => path.startsWith(`${folder}/`));
  for (const key of root ? [path, path.slice(root.length + 1)] : [path]) {
    const claims = /\.\w+$/.test(key) ? rules.typeClaims.of(key) : rules.typeClaims.inFolder(key);
    const sizes = new Map(claims.map(({ owner }) => [owner, sizeOf(owner)]));
    const found = claims
      // A type of one file, such as common/combat_tactics.txt, says nothing about the folders beside it.
      .filter(({ owner: { paths } }) => !paths.file || key.endsWith(paths.file) || paths.folders.includes(key))
      .toSorted((a, b) => b.depth - a.depth || sizes.get(b.owner)! - sizes.get(a.owner)!)
      .map(({ owner }) => owner);
    if (found.length > 0) return found;
  }
  return rules.types.filter(({ paths }) => paths.folders.some((folder) => folder.startsWith(`${path}/`)));
}

export function schema(
  project: Project,
  request: SchemaSearch,
): (Listing<SchemaEntity> & { matches: SchemaMatch[]; rulesRoots: string[]; typeNames: string[] }) | Miss {
  const { rules, plan } = project;
  const path = normalisePath(request.path ?? '');
  const name = request.name?.trim().toLowerCase() ?? '';
  const governing = path === '' ? rules.types : claimants(project, path);
  // `trait` does not mean `portrait`.
  const atWordStart = governing.filter((type) => `_${type.name}`.includes(`_${name}`));
  const named = atWordStart.length > 0 ? atWordStart : governing.filter((type) => type.name.includes(name));
  const types = name === '' ? named : named.sort((a, b) => a.name.length - b.name.length);
  // A name that is no type's may be a field, trigger or effect.
  const holders = types.length === 0 && name !== '' ? governing : [];
  const fields = holders.flatMap((type) =>
    rulesIn(ruleOf(project, type)?.body)
      .filter(({ key }) => key.text.toLowerCase() === name)
      .map((rule) => ({ type, rule })),
  );
  const aliases =
    types.length + fields.length > 0
      ? []
      : ['trigger', 'effect'].flatMap((group) => rules.group(group).literals.get(project.names.id(name))?.all ?? []);
  if (types.length + fields.length + aliases.length === 0) {
    const folders = rules.types.flatMap(({ paths }) => paths.folders);
    return governing.length === 0
      ? miss(
          'schema_not_found',
          `No rule covers ${path}, so its files are checked for syntax only.`,
          nearestNames(path.replace(/\/[^/]*\.\w+$/, ''), folders),
        )
      : miss(
          'schema_not_found',
          `No type, field, trigger or effect is named "${request.name}".`,
          nearestNames(
            name,
            governing.map((type) => type.name),
          ),
        );
  }
  const page = listing(
    types.length > 0
      ? types
      : uniqueBy(
          fields.map(({ type }) => type),
          (type) => type,
        ),
    request,
    (type) => type,
  );
  const sources: [RuleSource, string][] = [
    ...(types.length > 0 ? page.items : []).flatMap((type): [RuleSource, string][] => [
      ...rules.section(type.name).map((body): [RuleSource, string] => [body, `body of ${type.name}`]),
      [type.source, `declaration of ${type.name}`],
    ]),
    ...fields.flatMap(({ type, rule }): [RuleSource, string][] =>
      rule.source && page.items.includes(type) ? [[rule.source, `field of ${type.name}`]] : [],
    ),
    ...aliases.flatMap(({ source }): [RuleSource, string][] => (source ? [[source, 'alias']] : [])),
  ];
  const room = request.includeContent ? Math.max(1000, 18_000 / sources.length) : 500;
  const matches = sources.slice(0, 2 * request.limit).map(([source, matchedBy], index) => ({
    origin: source.file.origin,
    matchedBy,
    ...(source.file.origin === 'cwt' && {
      ruleFile: source.file.path,
      relativeRuleFile: relative(plan.rulesFolder ?? '', source.file.path).replaceAll('\\', '/'),
      startLine: lineOfRule(source),
      endLine: ruleLines(source.file).lineAt(source.file.tree.end(source.node)) + 1,
    }),
    snippet: clip(
      textOfRule(source).replace(/\s*\n\s*/g, '\n'),
      request.includeContent && index === 0 ? Math.max(room, 9000) : room,
    ),
  }));
  return {
    totalCount: page.totalCount,
    items: page.items.map((type, index) => entityOf(project, type, index === 0)),
    typeNames: (types.length > 0 ? types : page.items).map((type) => type.name),
    matches,
    rulesRoots: plan.rulesFolder ? [plan.rulesFolder] : [],
  };
}

export interface CatalogRequest {
  names: string[];
  definitionNames: string[];
}

export interface SemanticCatalog {
  gameProfile: string;
  rulesContentHash: string;
  rules: {
    name: string;
    category: Category;
    supportedScopes: string[];
    pushScope?: string;
    valueReferences: string[];
  }[];
  definitionTypes: (TypeFacts & { valueReferences: string[] })[];
  directoryPaths: { path: string; entityTypes: string[] }[];
  /** Of the rules and the types, on this page or not. */
  ruleCount: number;
  definitionTypeCount: number;
  unknownNames: string[];
}

/** With no names at all, everything but modifiers. The page applies to the rules and to the types. */
export function semanticCatalog(project: Project, request: CatalogRequest & Paging): SemanticCatalog {
  const [wanted, wantedTypes] = [request.names, request.definitionNames].map(
    (list) => new Set(list.map((name) => name.toLowerCase())),
  );
  const isAll = wanted.size + wantedTypes.size === 0;
  const categories: Category[] = isAll
    ? ['trigger', 'effect', 'scope_change']
    : ['trigger', 'effect', 'scope_change', 'modifier'];
  const entries = categories.flatMap((category) =>
    entriesOf(project, category).filter((each) => each.category === category && (isAll || wanted.has(each.lower))),
  );
  const types = project.rules.types.filter(({ name }) => isAll || wantedTypes.has(name));
  const known = new Set([...entries.map(({ lower }) => lower), ...types.map(({ name }) => name)]);
  const shown = listing(types, request, (type) => type).items;
  return {
    gameProfile: project.game.id,
    rulesContentHash: rulesHash(project),
    ruleCount: entries.length,
    definitionTypeCount: types.length,
    unknownNames: [...wanted, ...wantedTypes].filter((name) => !known.has(name)),
    rules: listing(entries, request, (each) => {
      const { name, category, scopes, pushScope, valueReferences } = factsOf(project, each);
      return { name, category, supportedScopes: scopes, pushScope, valueReferences };
    }).items,
    definitionTypes: shown.map((type) => ({
      ...typeFacts(project, type),
      valueReferences: [
        ...new Set(project.rules.section(type.name).flatMap((body) => textOfRule(body).match(/<[\w.]+>/g) ?? [])),
      ],
    })),
    directoryPaths: [...new Set(shown.flatMap(({ paths }) => paths.folders))].map((path) => ({
      path,
      entityTypes: project.rules.types.filter(({ paths }) => paths.folders.includes(path)).map(({ name }) => name),
    })),
  };
}

interface ModeInfo {
  id: string;
  name: string;
  description: string;
}

const MODES: Record<string, [name: string, description: string]> = {
  LIOS: [
    'Last in, only served',
    'The definition loaded last wins. Files load by name, so override from a file that sorts later, such as zz_mine.txt.',
  ],
  FIOS: [
    'First in, only served',
    'The definition loaded first wins. Override from a file that sorts earlier, such as !_mine.txt, or replace the whole file.',
  ],
  DUPL: ['Duplicates', 'Both definitions stay, which can break the game. Replace the whole file, at the same path.'],
  NO: ['No single override', 'A definition cannot be overridden alone. Replace the whole file, at the same path.'],
  MERGE: ['Merged', 'All definitions of a name count together. To take something out, replace its file.'],
  PREFIX: [
    'By prefix',
    'Write REPLACE:name to override, or INJECT:name to extend. A repeat without a prefix is an error and overrides nothing.',
  ],
  UNKNOWN: ['Unknown', 'It is not known which definition this game uses. Replace the whole file, at the same path.'],
  ORDERED: ['Ordered', 'All definitions of a name count, in load order. To take something out, replace its file.'],
};

function modeInfo({ rules }: Project, id: string): ModeInfo {
  for (const { file, node } of rules.section('override_modes_info')) {
    const entry = file.tree.children(node).find((child) => file.tree.keyText(child).toUpperCase() === id);
    if (entry === undefined) continue;
    const comments = ruleLines(file)
      .text(...gapBefore({ file, node: file.tree.first(entry) }))
      .match(/(?<=##+ ).*/g);
    if (comments)
      return {
        id,
        name: wordsAt(file.tree, entry, 'name')[0] ?? id,
        description: comments.map((line) => line.trim()).join(' '),
      };
  }
  const [name, description] = MODES[id] ?? [id, 'The rules do not describe this strategy.'];
  return { id, name, description };
}

type FolderMode = { path: string; strategy: string };

export interface OverrideModes extends Listing<FolderMode> {
  /** The strategy of the folders that are not listed. */
  defaultStrategy: string;
  modeInfo: ModeInfo[];
  /** Null when no folder's mode applies, so that the game's usual one does. */
  matched?: FolderMode | null;
  matchedModeInfo?: ModeInfo;
  decision?: string;
}

export function overrideModes(project: Project, request: Paging & { path?: string }): OverrideModes {
  const shown = ({ path, code }: OverrideMode): FolderMode => ({ path, strategy: code });
  const [usual, ...modes] = overrideTable(project).values();
  const strategies = new Set([usual, ...modes].map(({ code }) => code));
  const answer = {
    ...listing(modes, request, shown),
    defaultStrategy: usual.code,
    modeInfo: Array.from(strategies, (id) => modeInfo(project, id)),
  };
  if (!request.path) return answer;
  const mode = overrideModeOf(project, normalisePath(request.path));
  const matched = mode === usual ? null : shown(mode);
  const matchedModeInfo = modeInfo(project, mode.code);
  return {
    ...answer,
    matched,
    matchedModeInfo,
    decision: `${matchedModeInfo.id}${matched ? '' : ' (the default)'}: ${matchedModeInfo.description}`,
  };
}
