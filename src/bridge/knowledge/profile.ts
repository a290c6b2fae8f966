/** The project profile and the knowledge manifest, in the public clients' formats, made afresh at every call. */
import { basename } from 'node:path';
import type { ProjectStatus } from '../../lsp/contract';
import { type Answer, ask } from '../calls/model';
import { forwardSlashes, modRoot, shown } from '../calls/paths';
import type { ToolContext } from '../calls/tool';

export const KNOWLEDGE_SCHEMA = 7;

export const GUIDANCE = {
  implementation: [
    'Find a working definition of the same type (query_project_knowledge, get_pdx_block) and follow its shape.',
    'Confirm each trigger and effect with query_rules, and each id with verify_pdx_identifier.',
    'Run check_edit, write, then read get_diagnostics.',
  ],
  planning: [
    'Map what the change touches with explore_pdx_project and find_references.',
    'query_cwt_schema says which files, fields and localisation keys a new definition needs.',
    'Take new event ids from identifiers.namespaceDetails.',
  ],
  exploration: [
    'workspace_symbols finds names; go_to_definition and get_pdx_block show them.',
    'explore_pdx_project with types ["event"] shows a chain; analyze_pdx_flow shows delays, flags and callers.',
  ],
  review: [
    'Start from get_diagnostics. A name that only the missing game could define is unchecked, not wrong.',
    'analyze_pdx_flow finds costly loops; compare_definition_with_vanilla shows what an override changes.',
  ],
  utility: [
    'parse_pdx_fragment checks syntax alone.',
    'query_enums, query_variables and query_workspace_index list what exists.',
  ],
  localisation: [
    'query_localisation_index with auditMode lists missing keys, and with compareLanguages the gaps.',
    'write_localisation keeps the header, byte order mark and line ends right.',
  ],
  assets: [
    'Never guess a sprite or sound name: use find_sprite_candidates and find_sound_candidates.',
    'query_workspace_index with includeAssetChain shows the files that an asset needs.',
  ],
  coordination: [
    'Give each agent its own files. A file that changed since it was read is a conflict.',
    'candidate_transaction commits edits of several files together.',
  ],
  paradox_coordination: [
    'Agree on ids, flags and localisation keys before splitting work.',
    'Define scripted effects and triggers before the events that call them, and localise last.',
  ],
};

export type Profile = Omit<Answer<'projectProfile'>, 'gameTitle' | 'rulesHash'> & {
  schemaVersion: 4;
  generatedAt: string;
  workspaceRoot: string;
  workspaceKind: string;
  projectName: string;
  game: { id: string; displayName: string; evidence: string[] };
  compatibility: { declaredDependencies: string[]; dependencyRoots: string[]; loadOrder: string[] };
  routing: { preferredReadTools: string[]; avoidPatterns: string[] };
  validation: {
    lspReady: boolean;
    indexStatus: string;
    vanillaCache: string;
    rules?: string;
    rulesHash: string;
    errors?: number;
    warnings?: number;
  };
  freshness: { status: 'fresh' };
  warnings: string[];
  guidanceCards: typeof GUIDANCE;
};

export async function liveProfile(context: ToolContext): Promise<Profile> {
  const { gameTitle, rulesHash, ...facts } = shown(context, await ask(context, 'projectProfile', undefined));
  const { detection, layers, rules, summary, notices } = context.status as ProjectStatus;
  return {
    schemaVersion: 4,
    generatedAt: new Date().toISOString(),
    workspaceRoot: forwardSlashes(modRoot(context)),
    workspaceKind: detection.kind === 'mod' ? 'paradox_mod' : 'generic',
    projectName: facts.modInfo.name ?? basename(modRoot(context)),
    game: { id: detection.gameId ?? 'paradox', displayName: gameTitle, evidence: [detection.reason] },
    ...facts,
    compatibility: {
      declaredDependencies: facts.modInfo.dependencies,
      dependencyRoots: layers.filter(({ origin }) => origin === 'dependency').map(({ root }) => forwardSlashes(root)),
      loadOrder: layers.map(({ name }) => name),
    },
    routing: {
      preferredReadTools: [
        'workspace_symbols',
        'go_to_definition',
        'get_pdx_block',
        'find_references',
        'explore_pdx_project',
        'query_rules',
      ],
      avoidPatterns: [
        'Reading whole files to find one definition',
        'Text search for uses, which misses inline scripts',
        'Writing trigger or effect names from memory',
      ],
    },
    validation: {
      lspReady: true,
      indexStatus: 'ready',
      vanillaCache:
        detection.kind === 'vanilla' || layers.some(({ origin }) => origin === 'vanilla') ? 'available' : 'missing',
      rules: rules?.source,
      rulesHash,
      errors: summary?.errors,
      warnings: summary?.warnings,
    },
    freshness: { status: 'fresh' },
    warnings: notices.map(({ message }) => message),
    guidanceCards: GUIDANCE,
  };
}

export function manifestOf({ status }: ToolContext, profile: Profile): Record<string, unknown> {
  return {
    schemaVersion: KNOWLEDGE_SCHEMA,
    status: 'ready',
    game: profile.game.id,
    generatedAt: profile.generatedAt,
    graphVersion: status?.epoch,
    projectRoots: status?.layers.filter(({ origin }) => origin === 'workspace').map(({ root }) => forwardSlashes(root)),
    domains: profile.keyDirectories.map(({ path }) => ({ id: path })),
    counts: profile.counts,
    fingerprints: { rules: profile.validation.rulesHash },
    warnings: profile.warnings,
    staleReasons: [],
  };
}
