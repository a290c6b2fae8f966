/** Ranked facts for a task: examples from the mod and the game, override stacks, links and loose ends. */
import { uniqueBy, tally } from '../../base/collections';
import type { Name } from '../../base/names';
import { overrideModeOf } from '../../db/overrides';
import { declarationsOf, type Declaration, loadedFiles, findDeclarations } from '../../model/declarations';
import { definitionFor, type Definition } from '../../model/definitions';
import { referencesTo } from '../../model/references';
import { kindOf, type SymbolId, symbolKey } from '../../model/symbol';
import { displayName } from '../../model/texts';
import { usesIn } from '../../model/uses';
import type { Project } from '../../resolve/project';
import { labelOf } from '../graph/definition-graph';
import { clip, isMiss, originOf, type Miss, type Where, whereIs, lineOf } from '../answer';
import { nameTest, typeNamed, typeSets } from '../lookup/members';
import { categoryOf } from '../lookup/workspace-index';
import { stemsOf } from '../rulebook/search';

export interface KnowledgeRequest {
  intent?: string;
  /** Parts of folders, such as `events` or `buildings`. */
  domains?: string[];
  /** Whole ids, or their beginnings. */
  identifiers?: string[];
  entityTypes?: string[];
  includeProjectPatterns: boolean;
  includeVanillaArchetypes: boolean;
  includeTopology: boolean;
  includeUnresolved: boolean;
  includeEventGraph: boolean;
  limit: number;
}

interface Evidence extends Where {
  id: string;
  entityType: string;
  domain: string;
  score: number;
  displayName?: string;
  /** The keys of its statements. */
  fields: string[];
  referenceCount?: number;
}

export interface Knowledge {
  domains: { id: string; count: number }[];
  totalCount: number;
  evidence: Evidence[];
  /** Names that several files define, the one that counts first. */
  definitionStacks: { id: string; entityType: string; strategy: string; candidates: Where[] }[];
  eventEdges: { sourceId: string; targetId: string; via: string }[];
  unresolved: { id: string; entityType: string; usedBy?: string; file?: string; line?: number }[];
}

export function projectKnowledge(project: Project, request: KnowledgeRequest): Knowledge | Miss {
  const { names } = project;
  const { identifiers = [], limit } = request;
  const types = (request.entityTypes ?? []).map((name) => typeNamed(project, name));
  const wrong = types.find((type) => isMiss(type));
  if (wrong) return wrong;
  const sets =
    types.length > 0 ? new Set(types.flatMap((type) => (isMiss(type) ? [] : [type.set]))) : typeSets(project);
  const ranked = rank(project, request, sets);
  const chosen = spread(ranked, limit).flatMap((found) => {
    const definition = definitionFor(project, found);
    return definition ? [{ ...definition, score: found.score }] : [];
  });
  const links = chosen.flatMap((each) => usesIn(project, each)).filter(({ set }) => project.rules.typeOfSet.has(set));
  const distinct = <T extends SymbolId>(some: T[]): T[] => uniqueBy(some, (each) => symbolKey(project, each));
  const unknown = identifiers.filter(
    (id) => !ranked.some(({ name }) => names.startsWith(names.fold(name), names.id(id))),
  );
  const loose = distinct(links.filter(({ resolved }) => !resolved));
  const byFile = new Map(ranked.map(({ file }) => [file, '']));
  for (const file of byFile.keys()) byFile.set(file, categoryOf(project, file));
  return {
    totalCount: ranked.length,
    domains: tally(ranked, ({ file }) => byFile.get(file) as string)
      .slice(0, 20)
      .map(([id, count]) => ({ id, count })),
    evidence: chosen.map((each) => ({
      ...evidenceOf(project, each, each.score),
      referenceCount: request.includeTopology ? referencesTo(project, each).length : undefined,
    })),
    definitionStacks: distinct(request.includeTopology ? chosen : []).flatMap((each) => {
      const copies = declarationsOf(project, each);
      if (copies.length < 2) return [];
      const candidates = copies.slice(0, 5).map((copy) => whereIs(project, copy));
      return {
        id: each.id,
        entityType: each.type,
        strategy: overrideModeOf(project, copies[0].file.key).code,
        candidates,
      };
    }),
    eventEdges: links
      .filter(({ set }) => request.includeEventGraph && kindOf(project, set) === 'event')
      .slice(0, limit)
      .map((use) => ({ sourceId: use.container.id, targetId: names.text(use.name), via: labelOf(use) })),
    unresolved: request.includeUnresolved
      ? [
          ...unknown.map((id) => ({ id, entityType: 'unknown' })),
          ...loose.slice(0, Math.ceil(limit / 4)).map((use) => ({
            id: names.text(use.name),
            entityType: kindOf(project, use.set),
            usedBy: use.container.id,
            ...lineOf(project, use),
          })),
        ]
      : [],
  };
}

type Ranked = Declaration & { score: number };

function rank(project: Project, request: KnowledgeRequest, sets: Set<Name>): Ranked[] {
  const domains = (request.domains ?? []).map((domain) => domain.toLowerCase());
  const files = loadedFiles(project).filter(
    (file) =>
      (originOf(file) === 'vanilla' ? request.includeVanillaArchetypes : request.includeProjectPatterns) &&
      (domains.length === 0 || domains.some((domain) => file.key.slice(0, file.key.lastIndexOf('/')).includes(domain))),
  );
  const ids = (request.identifiers ?? []).map((id) => [
    nameTest(project, id, 'exact'),
    nameTest(project, id, 'prefix'),
  ]);
  const stems = stemsOf(request.intent ?? '').filter((stem) => stem.length > 2);
  const inName = stems.map((stem) => nameTest(project, stem, 'substring'));
  const typeScores = new Map(
    [...sets].map((set) => [set, 6 * stems.filter((stem) => kindOf(project, set).includes(stem)).length]),
  );
  const fileScores = new Map(files.map((file) => [file, 2 * stems.filter((stem) => file.key.includes(stem)).length]));
  // With a folder or type given, the intent only orders what is there.
  const needsMatch = stems.length > 0 && ids.length + domains.length === 0 && !request.entityTypes?.length;
  const test = ids.length > 0 ? (name: Name): boolean => ids.some(([, starts]) => starts(name)) : undefined;
  const ranked: Ranked[] = [];
  for (const { set, name, file, start } of findDeclarations(project, { sets, files, test })) {
    let score = (typeScores.get(set) as number) + (fileScores.get(file) as number);
    for (const holds of inName) if (holds(name)) score += 10;
    if (test) score += ids.some(([equals]) => equals(name)) ? 100 : 50;
    if (score > 0 || !needsMatch) ranked.push({ set, name, file, start, score });
  }
  return ranked.sort((a, b) => b.score - a.score);
}

/** Among equals, a few of each type and layer before more of one, so that the game's examples are not crowded out. */
function spread(ranked: Ranked[], limit: number): Ranked[] {
  const turns = new Map<number, number>();
  const least = ranked[Math.min(limit, ranked.length) - 1]?.score;
  const dealt: { found: Ranked; turn: number }[] = [];
  for (const found of ranked) {
    if (found.score < least) break;
    const group = 2 * found.set + Number(originOf(found.file) === 'vanilla');
    const turn = turns.get(group) ?? 0;
    turns.set(group, turn + 1);
    if (turn < limit) dealt.push({ found, turn });
  }
  const ordered = dealt.sort((a, b) => b.found.score - a.found.score || a.turn - b.turn).map(({ found }) => found);
  return uniqueBy(ordered, ({ file, start, name }) => `${file.id} ${start} ${name}`).slice(0, limit);
}

function evidenceOf(project: Project, definition: Definition, score: number): Evidence {
  const { file, id, type, statement } = definition;
  const title = displayName(project, definition);
  return {
    id,
    entityType: type,
    domain: categoryOf(project, file),
    ...whereIs(project, definition),
    score,
    displayName: title && clip(title, 80),
    fields: [...new Set(statement.children.map(({ keyText: key }) => key))].filter(Boolean).slice(0, 10),
  };
}
