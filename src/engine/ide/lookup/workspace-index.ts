/** Every named thing of the index, by any of its properties. */
import type { Name } from '../../base/names';
import { reachableFrom } from '../../model/calls';
import { loadedFiles, findDeclarations, type Declaration } from '../../model/declarations';
import { enclosingDefinition, definitionFor, type Definition } from '../../model/definitions';
import { referencesTo } from '../../model/references';
import { isNavigable, kindOf, symbolSet } from '../../model/symbol';
import { type ScriptUse, usesIn } from '../../model/uses';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { normalisePath } from '../../vfs/path-keys';
import {
  listing,
  miss,
  nearestNames,
  originOf,
  siteAt,
  type Miss,
  type Paging,
  type Where,
  whereIs,
  lineOf,
} from '../answer';
import type { Found } from './lists';
import { bestFirst, nameTest, nearestMembers, type MatchMode } from './members';

export interface IndexSearch extends Paging {
  name?: string;
  mode: MatchMode;
  caseSensitive?: boolean;
  /** A type, value set or enum, such as `event` or `country_flag`. */
  kind?: string;
  /** A part of the folder's path, or `type`, `value` or `enum`. */
  category?: string;
  source?: Source;
  /** `workspace` is everything but the base game. */
  origin?: 'workspace' | 'vanilla' | 'both';
  directory?: string;
  extensions?: string[];
  includeReferences?: boolean;
  includeAssetChain?: boolean;
}

type Source = 'script' | 'asset' | 'gui';

interface AssetLink {
  from: string;
  kind: string;
  name: string;
  found: boolean;
}

export interface IndexEntry extends Where {
  name: string;
  kind: string;
  column: number;
  source: Source;
  category: string;
  /** For a flag or variable, the definition that first sets it in this file. */
  container?: string;
  referenceCount?: number;
  references?: { file: string; line: number }[];
  assetChain?: AssetLink[];
}

const MOST_REFERENCES = 10;
const MOST_ASSET_LINKS = 20;
const ASSET_PATH = /\.(dds|tga|png|wav|ogg|mesh|anim|bank|shader|lua|ttf|otf)$/i;

const sourceOf = ({ key }: SourceFile): Source =>
  key.endsWith('.gui') ? 'gui' : /\.(gfx|asset|sfx)$/.test(key) ? 'asset' : 'script';

/** `common/buildings`, `events` or `interface`. */
export function categoryOf({ workspace }: Project, file: SourceFile): string {
  const folders = workspace.contentKey(file).split('/').slice(0, -1);
  return folders.slice(0, folders[0] === 'common' || folders[0] === 'history' ? 2 : 1).join('/');
}

/** Everything that script files can put a name in, subtypes aside. */
export function namedSets(project: Project): Name[] {
  const { rules, sets } = project;
  if (project.plan.rulesOnly) return Object.values(sets.ruleFiles).filter((set) => set !== sets.ruleFiles.aliasGroup);
  const declared = rules.sets.all().filter(({ fromScript, base }) => fromScript && !base);
  return [...declared.map(({ id }) => id), sets.constant, sets.scriptedLocalisation, sets.named].filter((set) =>
    isNavigable(project, set),
  );
}

export function searchIndex(
  project: Project,
  request: IndexSearch,
): (Found<IndexEntry> & { kinds: Record<string, number> }) | Miss {
  const { names, rules } = project;
  const { name = '', kind, mode, caseSensitive } = request;
  const byKind = ['type', 'value', 'enum'].includes(request.category ?? '');
  const all = namedSets(project).filter((set) => !byKind || rules.sets.find(set)?.kind === request.category);
  const wanted = kind?.trim().toLowerCase();
  const subtype = wanted && rules.typeOfSet.has(names.id(`<${wanted}>`)) ? [names.id(`<${wanted}>`)] : [];
  const sets = new Set(wanted ? [...subtype, ...all.filter((set) => kindOf(project, set) === wanted)] : all);
  if (wanted && sets.size === 0) {
    const kinds = all.map((set) => kindOf(project, set));
    return miss(
      'kind_not_found',
      `The index has no kind "${kind}". Leave kind out to see which there are.`,
      nearestNames(wanted, kinds),
    );
  }
  const files = loadedFiles(project).filter((file) =>
    accepts(project, file, byKind ? { ...request, category: '' } : request),
  );
  const found = bestFirst(
    project,
    findDeclarations(project, { sets, files, test: nameTest(project, name, mode, caseSensitive) }),
    name,
  );
  const counts = new Map<Name, number>();
  for (const { set } of found) counts.set(set, (counts.get(set) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 12);
  return {
    kinds: Object.fromEntries(commonest.map(([set, count]) => [kindOf(project, set), count])),
    nearest: found.length === 0 && name !== '' ? nearestMembers(project, name, sets) : undefined,
    ...listing(found, request, (member) => entryOf(project, member, request)),
  };
}

function accepts(
  project: Project,
  file: SourceFile,
  { origin = 'both', source, category, directory, extensions }: IndexSearch,
): boolean {
  if (origin !== 'both' && (originOf(file) === 'vanilla') !== (origin === 'vanilla')) return false;
  if (source && sourceOf(file) !== source) return false;
  if (category && !categoryOf(project, file).includes(normalisePath(category))) return false;
  if (extensions?.length && !extensions.some((extension) => file.key.endsWith(extension.toLowerCase()))) return false;
  return !directory || file.key.includes(normalisePath(directory));
}

function entryOf(project: Project, member: Declaration, request: IndexSearch): IndexEntry {
  const { names, rules } = project;
  const { file, set, start } = member;
  const entry: IndexEntry = {
    name: names.text(member.name),
    kind: kindOf(project, set),
    ...whereIs(project, member),
    column: siteAt(project, file, start).column,
    source: sourceOf(file),
    category: categoryOf(project, file),
  };
  const holder = rules.typeOfSet.has(set) ? undefined : enclosingDefinition(project, file, start);
  if (holder) entry.container = holder.id;
  if (request.includeReferences) {
    const references = referencesTo(project, { set: symbolSet(project, set), name: member.name });
    entry.referenceCount = references.length;
    entry.references = references.slice(0, MOST_REFERENCES).map((reference) => lineOf(project, reference));
  }
  const definition = request.includeAssetChain && definitionFor(project, member);
  if (definition) entry.assetChain = assetChain(project, definition);
  return entry;
}

/** The sprites, meshes, sounds and files that a definition needs, and those that they need in turn. */
function assetChain(project: Project, root: Definition): AssetLink[] {
  const { names, rules, workspace } = project;
  const isAsset = ({ set }: ScriptUse): boolean =>
    rules.typeOfSet.get(set)?.paths.folders.some((folder) => /^(gfx|interface|sound|music)/.test(folder)) ?? false;
  const links = new Map<string, AssetLink>();
  for (const { definition } of reachableFrom(project, root, (from) =>
    usesIn(project, from.definition).filter(isAsset),
  )) {
    const link = (kind: string, name: string, found: boolean): void => {
      const key = `${kind} ${name.toLowerCase()}`;
      if (!links.has(key)) links.set(key, { from: definition.id, kind, name, found });
    };
    const uses = usesIn(project, definition).filter((use) => use.set === project.sets.file || isAsset(use));
    for (const { set, name, resolved } of uses) link(kindOf(project, set), names.text(name), resolved);
    for (const { statement } of definition.statement.fields()) {
      const { valueText: value, node } = statement;
      if (ASSET_PATH.test(value) && !uses.some((use) => use.statement.node === node))
        link('file', value, workspace.at(normalisePath(value)) !== undefined);
    }
    if (links.size >= MOST_ASSET_LINKS) break;
  }
  return [...links.values()].slice(0, MOST_ASSET_LINKS);
}
