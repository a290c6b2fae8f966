import { DIAGNOSTIC_TOOLS } from './diagnostics';
import { EDITOR_TOOLS } from './editor';
import { SHADER_TOOLS } from '../public/tools/shaders';
import { MODEL_TOOLS } from '../public/tools';
import { getLspStatus } from '../public/tools/status';
import { parsePdxFragment } from '../public/tools/syntax';
import type { Tool } from '../calls/tool';
import { findExamples } from './examples';
import { querySql } from './sql';
import { getTranslationWork } from './translation';
import { UPKEEP_TOOLS } from './upkeep';
import { PREVIEW_TOOLS } from './previews';
import { WRITE_TOOLS } from './write';

/** Every tool of ours. To add some, export a list from a file of their group and spread it here. */
export const TOOLS: readonly Tool[] = [
  ...DIAGNOSTIC_TOOLS,
  parsePdxFragment,
  getLspStatus,
  ...SHADER_TOOLS,
  ...MODEL_TOOLS,
  querySql,
  findExamples,
  getTranslationWork,
  ...PREVIEW_TOOLS,
  ...EDITOR_TOOLS,
  ...WRITE_TOOLS,
  ...UPKEEP_TOOLS,
];

/** What each `Tool.group` is for, in the order of the reference page. */
export const GROUPS: Readonly<Record<string, string>> = {
  diagnostics: 'Problems in the mod, and in text that is not written yet',
  syntax: 'Whether script parses',
  navigation: 'Definitions, references, outlines and completion',
  rules: 'What the game allows: triggers, effects, modifiers and file schemas',
  scope: 'Scopes at a position, and the links between them',
  lookup: 'Ids, enums, variables, localisation and assets that exist',
  graph: 'How definitions relate: call flow, inline scripts, overrides',
  project: 'Loading state, profile and knowledge of the project',
  shader: 'Shader symbols, includes, callers and checks',
  preview: 'Images of trees and windows',
  editor: 'What the person has open',
  write: 'Validated, undoable changes to the mod',
  extension: 'Tools that other extensions have added',
  discovery: 'Finding and calling the tools that are not listed',
};

/** The progressive listing, which holds at most 16 tools. */
export const FRONT_TOOLS: readonly string[] = [
  'get_diagnostics',
  'query_sql',
  'find_examples',
  'query_rules',
  'query_cwt_schema',
  'find_references',
  'get_pdx_block',
  'get_translation_work',
  'edit_script',
  'write_localisation',
  'rename_symbol',
  'undo_last_write',
  'search_tools',
  'describe_tool',
  'call_tool',
  'call_write_tool',
];

/** Tools of the public `cwtools-mcp` catalogue that are not offered here. */
export const ABSENT_TOOLS: readonly string[] = ['ship_design_draft', 'static_galaxy_draft'];
