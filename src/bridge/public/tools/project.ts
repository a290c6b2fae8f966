import { z } from 'zod';
import { writePack } from '../../knowledge/pack';
import { GUIDANCE, liveProfile, type Profile } from '../../knowledge/profile';
import { ask } from '../../calls/model';
import { outcome } from '../../writes/write';
import type { Tool } from '../../calls/tool';
import { count } from '../../calls/wording';
import { writeTool } from '../../writes/write-tool';
import { amount, flag, readTool, text } from '../../calls/read-tool';
import { shown } from '../../calls/paths';
import { paged } from '../../calls/paging';
import { withEvidenceKind } from '../shapes';

const group = 'project';
const words = (about: string, most: number): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string().trim().min(1).max(1000)).max(most).optional().describe(about);
const CARDS = Object.keys(GUIDANCE) as [keyof typeof GUIDANCE];

export const KNOWLEDGE_QUERY = z.object({
  intent: text('What you want to make or change, in a few words').optional(),
  domains: words('Parts of folders, such as events or buildings', 64),
  identifiers: words('Whole ids, or their beginnings', 100),
  entityTypes: words('Types, such as event', 64),
  includeProjectPatterns: flag(true, "The mod's definitions"),
  includeVanillaArchetypes: flag(true, "The game's definitions"),
  includeTopology: flag(true, 'How often each is used, and which copy wins'),
  includeUnresolved: flag(true, 'What they refer to and no loaded file defines'),
  includeEventGraph: flag(true, 'The events that they fire'),
  limit: amount(80, 1, 300, 'Most definitions'),
});

function summaryOf({
  projectName,
  game,
  modInfo,
  counts,
  keyDirectories,
  identifiers,
  localisation,
  validation,
}: Profile): string {
  const types = Object.entries(identifiers.byTypeCounts).slice(0, 6);
  return [
    `Project: ${projectName}, for ${game.displayName}${modInfo.supportedVersion ? ` ${modInfo.supportedVersion}` : ''}.`,
    `Folders: ${count(counts.files, 'file')}, most in ${
      keyDirectories
        .slice(0, 5)
        .map(({ path }) => path)
        .join(', ') || 'none'
    }.`,
    `Definitions: ${counts.definitions}${types.length > 0 ? ` (${types.map(([type, amount]) => `${amount} ${type}`).join(', ')})` : ''}.`,
    `Event namespaces: ${identifiers.namespaces.slice(0, 8).join(', ') || 'none'}.`,
    `Languages: ${localisation.languages.join(', ')}.`,
    `Validation: ${count(validation.errors ?? 0, 'error')}, ${count(validation.warnings ?? 0, 'warning')}; base game ${validation.vanillaCache}.`,
  ].join('\n');
}

export const PROJECT_TOOLS: readonly Tool[] = [
  readTool({
    name: 'query_project_profile',
    group,
    description:
      'The shape of the mod: game, folders, languages, event namespaces with their next free ids, and counts by type. It is always current and needs no set-up. It gives no lines.',
    input: z.object({
      section: z
        .enum([
          'summary',
          'routing',
          'directories',
          'localisation',
          'identifiers',
          'validation',
          'compatibility',
          'guidanceCards',
          'all',
        ])
        .default('summary'),
      guidance: z.enum(CARDS).optional().describe('Adds advice for this kind of work'),
    }),
    async run({ section, guidance }, context) {
      const profile = await liveProfile(context);
      const { projectName, game, modInfo, counts, keyDirectories, generatedAt } = profile;
      const sections = {
        ...profile,
        summary: { projectName, game, modInfo, counts },
        directories: keyDirectories,
        all: undefined,
      };
      return {
        summary: summaryOf(profile),
        status: 'ready',
        generatedAt,
        section,
        data: sections[section],
        guidanceCard: guidance && GUIDANCE[guidance],
        profile: section === 'all' ? profile : undefined,
      };
    },
  }),
  readTool({
    name: 'query_project_knowledge',
    group,
    description:
      'Definitions of the mod and the game to model new script on, ranked for an aim, with override stacks, event links and unresolved names. It is always current and needs no set-up. Lines are 1-based.',
    input: KNOWLEDGE_QUERY,
    async run(request, context) {
      const { evidence, totalCount, ...rest } = await ask(context, 'projectKnowledge', request);
      const { counts, items } = paged(context, { items: evidence.map(withEvidenceKind), totalCount }, {}, 15_000);
      const ids = new Set(items.map(({ id }) => id));
      const more = counts.truncated
        ? ` Showing the best ${items.length}; narrow with domains, entityTypes or identifiers.`
        : '';
      return {
        summary: `${count(totalCount, 'definition')} fit.${more}`,
        status: 'ready',
        staleReasons: [],
        totalCount,
        truncated: counts.truncated,
        lineNumberBase: 1,
        evidence: items,
        ...rest,
        definitionStacks: rest.definitionStacks.filter(({ id }) => ids.has(id)).slice(0, 10),
        eventEdges: rest.eventEdges.filter(({ sourceId }) => ids.has(sourceId)).slice(0, 50),
      };
    },
  }),
  writeTool({
    name: 'initialize_project',
    access: 'write',
    description:
      'Writes the profile and a SQLite knowledge pack to .cwtools/project, and CWTOOLS.md if it is missing, for programs that read those files. No tool here needs it. Lines in the pack are 1-based.',
    input: z.strictObject({
      mode: z
        .enum(['full', 'incremental'])
        .default('full')
        .describe('Either way the whole pack is made from the live model'),
      changedFiles: words('Accepted and not needed: changes are found anyway', 500),
      domains: words('Only files whose folder has one of these parts', 64),
    }),
    async run({ domains = [] }, context) {
      const { written, data } = await writePack(context, domains);
      return { data: { ...outcome(context, written), ...shown(context, data) } };
    },
  }),
];
