import type { Command } from './command';
import { DIAGNOSTIC_COMMANDS } from './diagnostics';
import { MODEL_COMMANDS } from './model';
import { SHADER_COMMANDS } from './shaders';

export const COMMAND_PREFIX = 'cwtools.ai.';

/** By name without the prefix. To add some, export a record from a file of their group and spread it here. */
export const COMMANDS: Readonly<Record<string, Command>> = {
  ...DIAGNOSTIC_COMMANDS,
  ...MODEL_COMMANDS,
  ...SHADER_COMMANDS,
};

/** The native client disables itself when the handshake lacks one of these, so all are advertised. */
export const REQUIRED_COMMANDS: readonly string[] = [
  'getValidationStatus',
  'getDiagnosticsFresh',
  'getAllDiagnostics',
  'revalidateFiles',
  'validateOverlay',
  'getCompletionContext',
  'getScopeAtPosition',
  'queryDefinition',
  'queryDefinitionByName',
  'getEntityInfo',
  'queryTypes',
  'exploreProject',
  'exploreInlineGraph',
  'analyzePdxFlow',
  'compareDefinitionWithVanilla',
  'parseFragment',
  'queryProjectKnowledgeDb',
  'exportProjectKnowledge',
  'queryLocalisationAudit',
  'queryScriptedEffects',
  'queryScriptedTriggers',
  'queryEnums',
  'queryStaticModifiers',
  'queryVariables',
  'queryOverrideModes',
  'shader.symbols',
  'shader.compileUnit',
  'shader.variants',
  'shader.callers',
  'shader.reachability',
  'shader.validate',
  'shader.compareVanilla',
];
