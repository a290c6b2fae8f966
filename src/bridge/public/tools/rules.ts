import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { type Answer, ask, requireOneOf } from '../../calls/model';
import { readablePath } from '../../calls/paths';
import { projectStatus } from '../../calls/project';
import { within } from '../../real-paths';
import { mapItems, pageArguments, paged } from '../../calls/paging';
import type { Tool, ToolContext } from '../../calls/tool';
import { count } from '../../calls/wording';
import { flag, matching, nearestNote, readTool, text } from '../../calls/read-tool';
import { withHardFacts } from '../shapes';

const group = 'rules';
const CATEGORIES = ['trigger', 'effect', 'scope_change', 'modifier'] as const;
const NAMES = z.array(text('')).max(4000).default([]);

const USUAL_RULES = 20;
/** The best come first, so a model seldom reads further. */
const BRIEF_CHARACTERS = 3000;

function briefRule(rule: Answer<'findRules'>['items'][number]): Partial<typeof rule> & { name: string } {
  const { name, description, scopes, pushScope, syntax, origin, example } = rule;
  return { name, description, scopes, pushScope, syntax, origin, example };
}

/** The syntax says what the lists of keys would. A type without it is there to be asked about by name. */
function briefEntity(entity: Answer<'schema'>['items'][number]): Partial<typeof entity> & { name: string } {
  const { name, paths, localisation, usualLocalisation, duplicates, syntax } = entity;
  return { name, paths, localisation: syntax ? localisation : undefined, usualLocalisation, duplicates, syntax };
}

/** From the root of the layer that holds it. It need not exist. */
export async function layerPath(context: ToolContext, given: string | undefined): Promise<string | undefined> {
  if (!given || !(isAbsolute(given) || /^file:/i.test(given))) return given;
  const file = await readablePath(context, given);
  const { layers } = await projectStatus(context);
  return layers.flatMap(({ root }) => within(root, file) ?? []).sort((a, b) => a.length - b.length)[0] ?? given;
}

export const RULE_TOOLS: readonly Tool[] = [
  readTool({
    name: 'query_rules',
    group,
    description:
      "The syntax, meaning and allowed scopes of the game's own triggers, effects, scope changes or modifiers. In a syntax, key? is optional, key* and key+ may repeat, a|b is either, {…} is left out, <type> is an id of that type and enum[x] a value from query_enums. Lines are 1-based.",
    input: z.object({
      category: z.enum(CATEGORIES),
      name: text(
        'A part of the name, or what you want to do in a few words. A miss gives the nearest names',
      ).optional(),
      scope: text('Only those valid in this scope').optional(),
      ...pageArguments(USUAL_RULES, 80),
    }),
    async run(search, context) {
      const found = await ask(context, 'findRules', search);
      const { counts, items, more } = context.isBrief
        ? paged(
            context,
            mapItems(found, briefRule),
            search,
            search.limit === USUAL_RULES ? BRIEF_CHARACTERS : undefined,
          )
        : paged(context, mapItems(found, withHardFacts), search);
      const where = search.scope ? ` in ${search.scope} scope` : '';
      const notes = found.notes.map((note) => ` ${note}`).join('');
      return {
        summary: `${count(counts.totalCount, `${search.category} rule`)}${context.isBrief ? '' : matching(search.name)}${where}.${notes}${nearestNote(found.nearest)}${more}`,
        ...counts,
        suggestions: found.nearest,
        rulesContentHash: found.rulesContentHash,
        rules: items,
      };
    },
  }),
  readTool({
    name: 'search_rule_capabilities',
    group,
    description:
      'Finds triggers, effects, scope changes and modifiers by what you want to do, such as "give money to a country", best first. Lines are 1-based.',
    input: z.object({
      intent: text('A few plain words').optional(),
      category: z.enum([...CATEGORIES, 'all']).default('all'),
      currentScope: text('Only those valid in this scope').optional(),
      desiredPushScope: text('Only those that enter this scope').optional(),
      ...pageArguments(10, 50),
    }),
    async run({ category, ...search }, context) {
      const found = await ask(context, 'rankRules', { ...search, category: category === 'all' ? undefined : category });
      const ranked = mapItems(found, (each) => ({
        ...each,
        rule: (context.isBrief ? briefRule : withHardFacts)(each.rule),
      }));
      const { counts, items, more } = paged(context, ranked, search);
      const best =
        items.length > 0
          ? ` The best: ${items
              .slice(0, 3)
              .map(({ rule }) => rule.name)
              .join(', ')}.`
          : ' Try other words, or leave the scopes out.';
      return {
        summary: `${count(counts.totalCount, 'rule')} fit.${best}${more}`,
        ...counts,
        totalConsidered: found.totalConsidered,
        candidates: items,
      };
    },
  }),
  readTool({
    name: 'query_cwt_schema',
    group,
    description:
      'How to write a type, or what a folder may define: its folders, the syntax as in query_rules, and the localisation keys that it needs or usually has, with $ for its id. The path need not exist yet. Lines are 1-based.',
    input: z.object({
      target: text('A file or folder of the mod, such as common/buildings').optional(),
      file: text('The same as target').optional(),
      directory: text('The same as target').optional(),
      name: text('A part of a type’s name; or a field, trigger or effect').optional(),
      includeContent: flag(false, 'With long excerpts of the rules, for the blocks that the syntax leaves out'),
      ...pageArguments(5, 20),
    }),
    async run({ target, file, directory, ...search }, context) {
      requireOneOf({ target: target || file || directory, name: search.name });
      const found = await ask(context, 'schema', {
        ...search,
        path: await layerPath(context, target || file || directory),
      });
      const { counts, items, more } = paged<{ name: string }>(
        context,
        context.isBrief ? mapItems(found, briefEntity) : found,
        search,
        8000,
      );
      const others = counts.totalCount > 1 ? ' For the syntax of another, give its name.' : '';
      const isAboutTypes = found.matches.every(({ matchedBy }) => /^(body|declaration) of/.test(matchedBy));
      const hasExcerpts = !context.isBrief || search.includeContent || !isAboutTypes || !found.items[0]?.syntax;
      return {
        summary: `${count(counts.totalCount, 'type')}${items.length > 0 ? `: ${found.typeNames.slice(0, 20).join(', ')}` : ''}.${others}${more}`,
        status: 'ready',
        entityCount: counts.totalCount,
        ...counts,
        rulesRoots: found.rulesRoots,
        entities: items,
        matches: hasExcerpts ? found.matches : undefined,
      };
    },
  }),
  readTool({
    name: 'query_override_modes',
    group,
    description:
      'What the game does when two files define one name in a folder, and so how to override a definition of the game. The longest matching folder counts. It gives no lines.',
    input: z.object({ path: text('A file or folder of the mod').optional(), ...pageArguments(250, 1000) }),
    async run({ path, ...paging }, context) {
      const {
        items: modes,
        totalCount,
        ...rest
      } = await ask(context, 'overrideModes', { ...paging, path: await layerPath(context, path) });
      const { counts, items, more } = paged(context, { items: modes, totalCount }, paging);
      return {
        summary:
          rest.decision ??
          `${count(totalCount, 'folder')} with a mode of their own; any other is ${rest.defaultStrategy}.${more}`,
        ...rest,
        ...counts,
        modes: items,
      };
    },
  }),
  readTool({
    name: 'get_semantic_catalog',
    group,
    description:
      'The rules in brief, for programs: triggers and effects with their scopes and what they refer to, definition types, and their folders. Name what you need, or page through all. It gives no lines.',
    input: z.object({
      names: NAMES.describe('Triggers, effects, links or modifiers'),
      definitionNames: NAMES.describe('Types'),
      includeDirectoryPaths: flag(true, 'Adds the folders of those types'),
      ...pageArguments(40, 200),
    }),
    async run({ includeDirectoryPaths, ...search }, context) {
      const { rules, definitionTypes, directoryPaths, ...rest } = await ask(context, 'semanticCatalog', search);
      const rows = Array.from({ length: Math.max(rules.length, definitionTypes.length) }, (_, index) => [
        rules[index],
        definitionTypes[index],
      ]);
      const { counts, more } = paged(
        context,
        { items: rows, totalCount: Math.max(rest.ruleCount, rest.definitionTypeCount) },
        search,
        20_000,
      );
      const types = definitionTypes.slice(0, counts.returnedCount);
      const unknown = rest.unknownNames.length > 0 ? ` ${count(rest.unknownNames.length, 'name')} unknown.` : '';
      return {
        summary: `${count(rest.ruleCount, 'rule')} and ${count(rest.definitionTypeCount, 'type')}.${unknown}${more}`,
        status: 'ready',
        ...rest,
        truncated: counts.truncated,
        nextCursor: counts.nextCursor,
        rules: rules.slice(0, counts.returnedCount),
        definitionTypes: types,
        directoryPaths: includeDirectoryPaths
          ? directoryPaths.filter(({ path }) => types.some(({ paths }) => paths.includes(path)))
          : undefined,
      };
    },
  }),
];
