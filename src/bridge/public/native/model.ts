/** The commands that answer from the model. Their results are passed on to agents, with absolute paths. */
import { resolve } from 'node:path';
import { z } from 'zod';
import type { Listing, Position } from '../../../lsp/contract';
import {
  analysisState,
  exploration,
  EXPLORE,
  explored,
  FLOW,
  flowOf,
  INLINE,
  inlineCalls,
  inlineTables,
} from '../analyses';
import { exportDatabase } from '../../knowledge/pack';
import { ask } from '../../calls/model';
import { existingFile, forwardSlashes, modRoot, withPaths } from '../../calls/paths';
import { KNOWLEDGE_QUERY } from '../tools/project';
import { amount } from '../../calls/read-tool';
import { layerPath } from '../tools/rules';
import { NO_SCOPE } from '../tools/scopes';
import { type ToolContext, ToolError } from '../../calls/tool';
import { PACK_FILES, packFile } from '../../writes/confine';
import { type Command, command } from './command';
import { mapItems, pageCounts } from '../../calls/paging';
import { publicCompletionContext, publicScopes, withEvidenceKind, withVanilla } from '../shapes';

const MOST_ITEMS = 5000;
const TEXT = z.string().trim().max(1000).default('');
const NAMES = z.array(z.string()).max(4000).default([]);
const AT = [z.string(), z.int().min(0), z.int().min(0)] as const;
const limit = (standard: number): z.ZodType<number, number | undefined> => amount(standard, 0, MOST_ITEMS, '');

/** In an options object too, the client sends null for what the agent left out. */
const options = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess(
    (given) => Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null)),
    schema,
  );

const answering: typeof command = (schemas, run, settings) =>
  command(
    schemas,
    async (args, context) => ({ ok: true, ...withPaths((await run(args, context)) as object, forwardSlashes) }),
    settings,
  );

async function positionOf(
  context: ToolContext,
  [uri, line, character]: readonly [string, number, number],
): Promise<{ file: string; position: Position }> {
  return { file: await existingFile(context, uri), position: { line, character } };
}

function listed(name: string, found: Listing<unknown>): object {
  const { items, ...rest } = found;
  return { ...rest, truncated: pageCounts(found).truncated, [name]: items };
}

const callables = (type: 'Effect' | 'Trigger'): Command =>
  answering([TEXT, limit(200)], async ([filter, limit], context) =>
    listed(`${type.toLowerCase()}s`, await ask(context, 'callables', { type, filter, limit })),
  );

function orNothing(error: unknown): undefined {
  if (error instanceof ToolError && ['definition_not_found', 'nothing_at_position'].includes(error.code))
    return undefined;
  throw error;
}

export const MODEL_COMMANDS: Record<string, Command> = {
  getCompletionContext: answering([...AT], async (args, context) => {
    const at = await positionOf(context, args);
    const currentVersion = context.host.editor?.buffer(at.file)?.version ?? -1;
    return {
      file: at.file,
      line: args[1],
      column: args[2],
      currentVersion,
      ...publicCompletionContext(await ask(context, 'completionContext', at)),
    };
  }),

  getScopeAtPosition: answering([...AT], async (args, context) => {
    const found = await ask(context, 'scopeAt', await positionOf(context, args));
    return found ? publicScopes(found) : { ok: false, error: NO_SCOPE.message, ...NO_SCOPE.names };
  }),

  queryDefinition: answering([...AT], async (args, context) => {
    const at = await positionOf(context, args);
    const [first] = (await ask(context, 'findDefinitions', at).catch(orNothing)) ?? [];
    if (first) return { kind: 'definition', ...first, col: first.column };
    const uses = await ask(context, 'findUses', { ...at, limit: 200 }).catch(orNothing);
    if (!uses?.kinds.length)
      return { ok: false, kind: 'none', error: 'Nothing is defined or referred to at that position.' };
    return {
      kind: 'references',
      count: uses.totalCount,
      refs: uses.items.map(({ file, line, column }) => ({ file, line, col: column })),
    };
  }),

  // The client sends this line and column on as an LSP position, so both count from 0 and sit on the name.
  queryDefinitionByName: answering([z.string().trim().min(1).max(1000), NAMES], async ([name, types], context) => {
    const found = await ask(context, 'findDefinitions', { name, types });
    const matches = found.map(({ name, type, origin, file, line, column }) => ({
      name,
      type,
      origin,
      file,
      line: line - 1,
      column,
      col: column,
    }));
    return { ...matches[0], lineNumberBase: 0, matches };
  }),

  getEntityInfo: answering([z.string()], async ([uri], context) =>
    ask(context, 'entityInfo', { file: await existingFile(context, uri), limit: 500 }),
  ),

  queryTypes: answering(
    [TEXT, TEXT, limit(50), z.boolean().default(false)],
    async ([typeName, filter, limit, vanillaOnly], context) => {
      const found = await ask(context, 'typeInstances', { typeName, filter, limit, vanillaOnly });
      return listed('instances', mapItems(found, withVanilla));
    },
  ),

  queryScriptedEffects: callables('Effect'),
  queryScriptedTriggers: callables('Trigger'),

  queryEnums: answering([TEXT, limit(500)], async ([enumName, limit], context) =>
    listed(
      enumName ? 'values' : 'allEnumNames',
      await ask(context, 'enumValues', { enumName, limit: enumName ? limit : MOST_ITEMS }),
    ),
  ),

  queryStaticModifiers: answering([TEXT, limit(300)], async ([filter, limit], context) =>
    listed('modifiers', await ask(context, 'staticModifiers', { filter, limit })),
  ),

  queryVariables: answering([TEXT], async ([filter], context) =>
    listed('variables', await ask(context, 'constants', { filter, limit: MOST_ITEMS })),
  ),

  queryOverrideModes: answering([TEXT, limit(250)], async ([path, limit], context) => ({
    source: 'activeRules',
    ...listed('modes', await ask(context, 'overrideModes', { path: await layerPath(context, path), limit })),
  })),

  queryLocalisationAudit: answering(
    [
      options(
        z.object({
          key: TEXT,
          prefix: z.boolean().optional(),
          contains: z.boolean().optional(),
          caseSensitive: z.boolean().optional(),
          limit: amount(100, 1, 500, ''),
        }),
      ),
    ],
    async ([{ prefix, contains, ...search }], context) => {
      const { items, totalCount, unchecked } = await ask(context, 'localisationAudit', {
        ...search,
        mode: contains ? 'substring' : prefix ? 'prefix' : 'exact',
      });
      const staleReasons =
        unchecked > 0 ? [`${unchecked} more keys are not in the mod, and the base game is not loaded.`] : [];
      const coverage = {
        issuesConsidered: totalCount,
        issuesIndexed: items.length,
        truncated: items.length < totalCount,
        staleReasons,
      };
      return { source: 'live_model', version: 3, issues: items, coverage };
    },
  ),

  exploreProject: answering(
    [
      TEXT,
      TEXT,
      TEXT,
      EXPLORE.shape.exact,
      EXPLORE.shape.depth,
      EXPLORE.shape.maxNodes,
      EXPLORE.shape.maxEdges,
      EXPLORE.shape.includeMetadata,
    ],
    async ([query, file, typeName, exact, depth, maxNodes, maxEdges, includeMetadata], context) => {
      const input = { query, file, typeName, exact, depth, maxNodes, maxEdges, includeMetadata };
      return exploration(context, input, await explored(context, input));
    },
  ),

  exploreInlineGraph: answering([options(INLINE)], async ([search], context) =>
    inlineTables(context, await inlineCalls(context, search)),
  ),

  analyzePdxFlow: answering([options(FLOW)], ([search], context) => flowOf(context, search)),

  compareDefinitionWithVanilla: answering([TEXT, TEXT], async ([entityType, symbolId], context) => ({
    ...(await ask(context, 'compareWithVanilla', { entityType, symbolId })),
    ...analysisState(context, 2, false),
  })),

  // It answers from the live model, so `databasePath` is never opened.
  queryProjectKnowledgeDb: answering([options(KNOWLEDGE_QUERY)], async ([request], context) => {
    const found = await ask(context, 'projectKnowledge', request);
    return { status: 'ready', staleReasons: [], ...found, evidence: found.evidence.map(withEvidenceKind) };
  }),

  exportProjectKnowledge: answering(
    [options(z.object({ databasePath: z.string().default(PACK_FILES.database), domains: NAMES }))],
    async ([{ databasePath, domains }], context) => {
      const file = packFile(context, resolve(modRoot(context), databasePath));
      if (!file.endsWith('.sqlite'))
        throw new ToolError('invalid_target', `databasePath must end in ${PACK_FILES.database}.`);
      return exportDatabase(context, file, domains);
    },
    { writes: true },
  ),

  getSemanticCatalog: answering([NAMES, NAMES], async ([names, definitionNames], context) => ({
    status: 'ready',
    warnings: [],
    ...(await ask(context, 'semanticCatalog', { names, definitionNames, limit: MOST_ITEMS })),
  })),
};
