import { z } from 'zod';
import type { Listing } from '../../../lsp/contract';
import { ask } from '../../calls/model';
import { mapItems, pageArguments, paged } from '../../calls/paging';
import type { Tool, ToolContext } from '../../calls/tool';
import { count } from '../../calls/wording';
import { flag, LINE, matching, name, nearestNote, optionalFile, readTool, text } from '../../calls/read-tool';
import { fromZero, withSource, withVanilla } from '../shapes';

const group = 'lookup';
const filter = text('A part of the name, in any case').optional();

/** One page of things that match a filter, in the field `list`. */
function namesPage(
  context: ToolContext,
  found: Listing<unknown> & { nearest?: string[] },
  search: { filter?: string; cursor: number },
  noun: string,
  list: string,
): object {
  const { counts, items, more } = paged(context, found, search);
  const summary = `${count(counts.totalCount, noun)}${matching(search.filter)}.${nearestNote(found.nearest)}${more}`;
  return { summary, ...counts, lineNumberBase: 1, [list]: items };
}

function callableTool(type: 'Effect' | 'Trigger'): Tool {
  const noun = type.toLowerCase();
  return readTool({
    name: `query_scripted_${noun}s`,
    group,
    description: `The scripted ${noun}s of the mod and the game, with their parameters and the scopes in which they can work. For the game's built-in ${noun}s use query_rules. Lines are 1-based.`,
    input: z.object({
      filter,
      ...pageArguments(50, 1000),
      limit: z.number().min(0).optional().describe('Most results: 50, or 200 with a filter'),
    }),
    async run({ filter, limit = filter ? 200 : 50, cursor }, context) {
      const found = await ask(context, 'callables', { type, filter, limit: Math.min(Math.floor(limit), 1000), cursor });
      return namesPage(context, found, { filter, cursor }, `scripted ${noun}`, `${noun}s`);
    },
  });
}

function candidateTool(kind: 'sprite' | 'sound'): Tool {
  return readTool({
    name: `find_${kind}_candidates`,
    group,
    description: `Existing ${kind}s that could replace a missing or wrong one, the most alike first; files, where the game takes a path. The line argument is 0-based; result lines are 1-based.`,
    input: z.object({
      query: text('Words that the name should have').optional(),
      currentValue: text('The value to replace').optional(),
      fieldName: text('The key that holds it').optional(),
      file: text('With line: the value and its expected type are read from there').optional(),
      line: LINE.optional(),
      searchContext: z.enum(['mod', 'vanilla', 'both']).default('both'),
      ...pageArguments(20, 50),
    }),
    async run({ file, ...search }, context) {
      const found = await ask(context, 'assetCandidates', { ...search, kind, file: await optionalFile(context, file) });
      const { counts, items, more } = paged(context, mapItems(found, withSource), search);
      return {
        summary: `${count(counts.totalCount, kind)} ranked by likeness to "${found.searchedFor}".${more}`,
        ...counts,
        lineNumberBase: 1,
        candidates: items,
      };
    },
  });
}

export const LOOKUP_TOOLS: readonly Tool[] = [
  readTool({
    name: 'query_types',
    group,
    description:
      'The ids that the mod and the game define for a type, such as event, technology, building or focus. Lines are 1-based.',
    input: z.object({
      typeName: name('A type of the rules, or a subtype such as event.country'),
      filter: text('A part of the id, in any case. Ids that start with it come first').optional(),
      vanilla: flag(false, "Only the base game's ids"),
      ...pageArguments(30, 1000),
    }),
    async run({ vanilla, ...search }, context) {
      const found = await ask(context, 'typeInstances', { ...search, vanillaOnly: vanilla });
      const { typeName } = found;
      return { ...namesPage(context, mapItems(found, withVanilla), search, `${typeName} id`, 'instances'), typeName };
    },
  }),
  callableTool('Effect'),
  callableTool('Trigger'),
  readTool({
    name: 'query_enums',
    group,
    description:
      'The values of one enum of the rules, or of a value set such as country_flag; without enumName, the names of all enums. It gives no lines.',
    input: z.object({
      enumName: text('As inside enum[...] or value[...]').optional(),
      filter,
      ...pageArguments(500, 2000),
    }),
    async run(search, context) {
      const { enumName, desc, ...found } = await ask(context, 'enumValues', search);
      const { counts, items, more } = paged(context, found, search);
      const summary = `${count(counts.totalCount, enumName ? 'value' : 'enum')}${matching(search.filter)}.${more}`;
      return { summary, enumName, desc, ...counts, [enumName ? 'values' : 'allEnumNames']: items };
    },
  }),
  readTool({
    name: 'query_static_modifiers',
    group,
    description:
      'The named modifiers that effects can apply, with what each does. For modifier keys such as ship_speed_mult use query_rules. Lines are 1-based.',
    input: z.object({ filter, ...pageArguments(300, 1000) }),
    async run(search, context) {
      return namesPage(context, await ask(context, 'staticModifiers', search), search, 'static modifier', 'modifiers');
    },
  }),
  readTool({
    name: 'query_variables',
    group,
    description:
      'The @ constants and their values: those that every file sees, then those of single files. For variables set at run time use query_enums with "variable". Lines are 1-based.',
    input: z.object({ filter, ...pageArguments(200, 1000) }),
    async run(search, context) {
      return namesPage(context, await ask(context, 'constants', search), search, 'constant', 'variables');
    },
  }),
  readTool({
    name: 'query_workspace_index',
    group,
    description:
      'Named things of any kind, by name, kind, folder or layer: definitions, sprites, sounds, interface elements, flags and variables. Lines and columns are 0-based.',
    input: z.object({
      name: text('A part of the name, in any case').optional(),
      kind: text('A type, value set or enum, such as event or country_flag').optional(),
      category: text('A part of the folder, such as common/buildings; or type, value or enum').optional(),
      source: z.enum(['script', 'asset', 'gui']).optional().describe('.txt; .gfx and .asset; .gui'),
      origin: z.enum(['workspace', 'vanilla', 'both']).default('both').describe('workspace includes dependencies'),
      directory: text('A part of the path').optional(),
      prefix: flag(false, 'The name starts with `name`'),
      exact: flag(false, 'The name is `name`'),
      includeReferences: flag(false, 'Adds how often each is used, and the first places'),
      includeAssetChain: flag(
        false,
        'Adds the sprites, meshes, sounds and files that each needs, and whether they exist',
      ),
      ...pageArguments(50, 200),
    }),
    async run({ prefix, exact, ...search }, context) {
      const found = await ask(context, 'searchIndex', {
        ...search,
        mode: exact ? 'exact' : prefix ? 'prefix' : 'substring',
      });
      const entries = found.items.map((entry) => ({ ...fromZero(entry), references: entry.references?.map(fromZero) }));
      const { counts, items, more } = paged(context, { ...found, items: entries }, search);
      const summary = `${count(counts.totalCount, 'name')}${matching(search.name)}.${nearestNote(found.nearest)}${more}`;
      return { summary, status: 'ready', ...counts, kinds: found.kinds, lineNumberBase: 0, entries: items };
    },
  }),
  readTool({
    name: 'query_localisation_index',
    group,
    description:
      'Localisation keys and their text; on request duplicates, gaps between languages, and an audit of the keys that script needs and lacks. Lines are 0-based, and 1-based in the audit.',
    input: z.object({
      key: text('The whole key, unless prefix or contains is set').optional(),
      language: text('Such as l_english. By default every language for one key, and else the checked ones').optional(),
      prefix: flag(false, 'Keys that start with `key`'),
      contains: flag(false, 'Keys that hold `key`'),
      caseSensitive: flag(false, 'Letter case counts'),
      includeDuplicates: flag(false, 'Adds keys that the mod defines twice in one language'),
      compareLanguages: flag(false, "Adds the mod's keys that other languages lack"),
      referenceLanguage: text('What compareLanguages compares with').default('l_english'),
      referenceStatus: flag(false, 'Adds how often script names each key'),
      auditMode: flag(false, 'Adds the keys that script needs and a checked language lacks'),
      ...pageArguments(20, 100),
    }),
    async run({ prefix, contains, compareLanguages, referenceLanguage, auditMode, ...rest }, context) {
      const search = { ...rest, mode: contains ? 'substring' : prefix ? 'prefix' : 'exact' } as const;
      const {
        items: all,
        totalCount,
        duplicates,
        ...extras
      } = await ask(context, 'texts', { ...search, compareWith: compareLanguages ? referenceLanguage : undefined });
      const { counts, items, more } = paged(context, { items: all.map(fromZero), totalCount }, search, 12_000);
      const audit = auditMode ? await ask(context, 'localisationAudit', search) : undefined;
      const issues = audit && paged(context, audit, search, 10_000);
      const hint = totalCount === 0 && search.mode === 'exact' ? ' Set prefix or contains to search more widely.' : '';
      const missing = audit
        ? ` ${count(audit.totalCount, 'missing text')}${audit.unchecked > 0 ? `, and ${count(audit.unchecked, 'key')} that only the base game could have` : ''}.`
        : '';
      return {
        summary: `${count(totalCount, 'text')}${matching(search.key)}.${hint}${more}${missing}`,
        status: 'ready',
        ...counts,
        lineNumberBase: 0,
        entries: items,
        ...extras,
        duplicates: duplicates?.map((twins) => ({ ...twins, occurrences: twins.occurrences.map(fromZero) })),
        semanticAudit: issues && {
          ok: true,
          status: 'ready',
          data: { ...issues.counts, lineNumberBase: 1, issues: issues.items },
        },
      };
    },
  }),
  readTool({
    name: 'verify_pdx_identifier',
    group,
    description:
      'Whether a name exists as anything: a definition, flag, localisation key, enum value, or a built-in trigger, effect or modifier. canTreatAsMissing is true only when nothing unloaded could define it. Lines are 1-based.',
    input: z.object({
      identifier: name('The whole name'),
      typeName: text('Only this kind, such as event, country_flag, localisation or effect').optional(),
      directory: text('A part of the path').optional(),
      fileExtensions: z.array(text('')).max(20).optional().describe('Such as .txt'),
      includeVanilla: flag(true, 'The base game counts too'),
      caseSensitive: flag(false, 'Letter case counts'),
      limit: pageArguments(20, 50).limit,
    }),
    async run(check, context) {
      const { matches, builtInAs, listedIn, elsewhere, usedAs, usedByGameIn, closedWorld, nearest } = await ask(
        context,
        'verifyIdentifier',
        { ...check, limit: Math.max(1, check.limit) },
      );
      const evidence = [
        ...new Set(matches.map(({ type, origin }) => `Defined as ${type} (${origin}).`)),
        ...builtInAs.map((category) => `Built into the game, in the category ${category}.`),
        ...listedIn.slice(0, 10).map((set) => `The rules list it in ${set}.`),
      ];
      const isFound = evidence.length > 0;
      if (!isFound) evidence.push('No loaded file defines it as asked, and the rules do not list it.');
      if (elsewhere.length > 0) evidence.push(`Without the filters it exists as: ${elsewhere.join(', ')}.`);
      if (usedAs.length > 0) evidence.push(`The mod uses it as: ${usedAs.join(', ')}.`);
      if (usedByGameIn) evidence.push(`The game itself writes it in ${usedByGameIn}, so it may be built in.`);
      if (!isFound && !closedWorld)
        evidence.push('The base game, its art and sound, or a dependency is not loaded, and may define it.');
      return {
        summary: `${check.identifier} ${isFound ? 'exists' : 'was not found'}. ${evidence.join(' ')}${nearestNote(nearest)}`,
        status: isFound ? 'found' : 'not_found',
        canTreatAsMissing: !isFound && closedWorld && !usedByGameIn && !matchesOtherwise(check.typeName, elsewhere),
        evidence,
        lineNumberBase: 1,
        matches,
        nearest: isFound ? undefined : nearest,
      };
    },
  }),
  candidateTool('sprite'),
  candidateTool('sound'),
];

/** It exists as the kind that was asked for, and only a filter on its place or spelling hid it. */
function matchesOtherwise(typeName: string | undefined, kinds: string[]): boolean {
  return typeName ? kinds.includes(typeName.toLowerCase()) : kinds.length > 0;
}
