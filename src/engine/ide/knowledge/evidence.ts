/** Ranked facts for a task: examples from the mod and the game, override stacks, links and loose ends. */
import type { Project } from '../../resolve/project';
import type { Name } from '../../base/names';
import { isSure } from '../graph/definition-graph';
import { definitionAt, labelOf, read, referencesTo, symbolKey, type Definition, type Reading } from '../graph/uses';
import { clip, isMiss, lineAt, originOf, tally, uniqueBy, type Miss } from '../lookup/answer';
import { displayName } from '../lookup/entries';
import { whereIs, type Where } from '../lookup/lists';
import { findMembers, loadedFiles, nameTest, typeNamed, typeSets, type Member } from '../lookup/members';
import { categoryOf } from '../lookup/workspace-index';
import { stemsOf } from '../rulebook/search';
import { definingFacts } from '../../model/definitions';
import { strategyOf } from '../../model/overrides';
import { kindOf } from '../../model/symbol';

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

export interface Evidence extends Where {
  kind: 'project_pattern' | 'vanilla_archetype';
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
  const { names, index } = project;
  const { identifiers = [], limit } = request;
  const types = (request.entityTypes ?? []).map((name) => typeNamed(project, name));
  const wrong = types.find((type) => isMiss(type));
  if (wrong) return wrong;
  const sets =
    types.length > 0 ? new Set(types.flatMap((type) => (isMiss(type) ? [] : [type.set]))) : typeSets(project);
  const ranked = rank(project, request, sets);
  const chosen = spread(ranked, limit).flatMap((found) => {
    const definition = definitionAt(project, found);
    return definition ? [{ ...found, definition, reading: read(project, definition) }] : [];
  });
  const references = request.includeTopology
    ? tally(
        referencesTo(
          project,
          chosen.map(({ definition }) => definition.symbol),
        ),
        (use) => String(symbolKey(project, use)),
      )
    : undefined;
  const counts = references && new Map(references);
  const links = chosen.flatMap(({ definition, reading }) =>
    reading.uses
      .filter((use) => project.rules.typeOfSet.has(use.set) && isSure(project, use))
      .map((use) => ({ definition, reading, use })),
  );
  const idOf = ({ symbol }: Definition): string => names.text(symbol.name);
  const unknown = identifiers.filter(
    (id) => !ranked.some(({ name }) => names.startsWith(names.fold(name), names.id(id))),
  );
  const loose = uniqueBy(
    links.filter(({ use }) => !index.has(use.set, names.fold(use.name))),
    ({ use }) => symbolKey(project, use),
  );
  const byFile = new Map(ranked.map(({ file }) => [file, '']));
  for (const file of byFile.keys()) byFile.set(file, categoryOf(project, file));
  return {
    totalCount: ranked.length,
    domains: tally(ranked, ({ file }) => byFile.get(file) as string)
      .slice(0, 20)
      .map(([id, count]) => ({ id, count })),
    evidence: chosen.map(({ definition, reading, score }) => ({
      ...evidenceOf(project, definition, reading, score),
      referenceCount: counts && (counts.get(String(symbolKey(project, definition.symbol))) ?? 0),
    })),
    definitionStacks: uniqueBy(request.includeTopology ? chosen : [], ({ definition }) =>
      symbolKey(project, definition.symbol),
    ).flatMap(({ definition }) => {
      const facts = definingFacts(project, definition.symbol);
      if (facts.length < 2) return [];
      return {
        id: idOf(definition),
        entityType: definition.instance.type.name,
        strategy: strategyOf(project, facts[0].file),
        candidates: facts.slice(0, 5).map((fact) => whereIs(project, fact)),
      };
    }),
    eventEdges: links
      .filter(({ use }) => request.includeEventGraph && kindOf(project, use.set) === 'event')
      .slice(0, limit)
      .map(({ definition, reading, use }) => ({
        sourceId: idOf(definition),
        targetId: names.text(use.name),
        via: labelOf(reading.tree, definition.instance.node, use),
      })),
    unresolved: request.includeUnresolved
      ? [
          ...unknown.map((id) => ({ id, entityType: 'unknown' })),
          ...loose.slice(0, Math.ceil(limit / 4)).map(({ definition: { file, symbol }, use }) => ({
            id: names.text(use.name),
            entityType: kindOf(project, use.set),
            usedBy: names.text(symbol.name),
            file: file.absolute,
            line: lineAt(project, file, project.script(file).offsetOf(use.node)),
          })),
        ]
      : [],
  };
}

type Ranked = Member & { score: number };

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
  for (const { set, name, file, start } of findMembers(project, { sets, files, test })) {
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

function evidenceOf(project: Project, definition: Definition, { tree }: Reading, score: number): Evidence {
  const { file, instance } = definition;
  const title = displayName(project, definition.symbol);
  return {
    kind: originOf(file) === 'vanilla' ? 'vanilla_archetype' : 'project_pattern',
    id: project.names.text(instance.name),
    entityType: instance.type.name,
    domain: categoryOf(project, file),
    ...whereIs(project, definition),
    score,
    displayName: title && clip(title, 80),
    fields: [...new Set(tree.children(instance.node).map((node) => tree.keyText(node)))].filter(Boolean).slice(0, 10),
  };
}
