import { z } from 'zod';
import { request } from '../backend';
import { tool, ToolError } from '../calls/tool';

interface Route {
  words?: RegExp;
  explanation: string;
  tools: string[];
  steps: string[];
}

/** The topic of a known code decides; otherwise the first row whose words are in the message. */
export const ROUTES = {
  syntax: {
    words: /syntax|brace|never closed|unclosed|parse/,
    explanation: 'The text does not parse, so other diagnostics in this file may only be its consequences.',
    tools: ['get_pdx_block', 'document_symbols', 'parse_pdx_fragment', 'query_cwt_schema', 'query_rules'],
    steps: ['Balance the braces and quotes of the block.', 'Try the repaired block with parse_pdx_fragment.'],
  },
  localisation: {
    words: /locali[sz]ation/,
    explanation: 'A localisation key is missing, or a localisation file or text is malformed.',
    tools: ['query_localisation_index', 'write_localisation', 'get_diagnostics'],
    steps: ['Look for the key under another spelling or language.', 'Add or repair it with write_localisation.'],
  },
  scope: {
    words: /scope/,
    explanation: 'A trigger, effect or link is used in a scope that does not take it.',
    tools: ['query_scope', 'query_rules', 'find_scope_bridge', 'query_cwt_schema', 'get_completion_at'],
    steps: [
      'Compare the scope at that place (query_scope) with those that the rule takes (query_rules).',
      'Wrap the statement in the links that find_scope_bridge gives.',
    ],
  },
  shader: {
    words: /shader/,
    explanation: 'A shader file is malformed, or names something that its includes do not declare.',
    tools: ['validate_shader', 'query_shader_compile_unit', 'query_shader_symbol'],
    steps: ['See what the file includes, then look the name up.'],
  },
  reference: {
    words: /not defined|undefined|not found|unknown (id|event)/,
    explanation: 'A value does not fit its field, or names something that is missing, unused or defined twice.',
    tools: ['query_types', 'go_to_definition', 'find_references', 'get_completion_at', 'verify_pdx_identifier'],
    steps: ['get_completion_at lists what fits there.', 'Correct the name, or add its definition.'],
  },
  ide: {
    words: /unsaved|buffer|editor/,
    explanation: "The editor's text of a file differs from the disk, and the editor's counts.",
    tools: ['get_ide_context', 'get_diagnostics'],
    steps: ['Ask the person to save or revert the file.'],
  },
  general: {
    explanation: 'The script does not match the rules for this place. Rules can also trail a game patch.',
    tools: ['get_diagnostics', 'explore_pdx_project', 'query_cwt_schema', 'go_to_definition', 'query_workspace_index'],
    steps: [
      'Read what this place takes with get_completion_at or query_cwt_schema.',
      'Try the change with check_edit.',
    ],
  },
} satisfies Record<string, Route>;

export const analyzeDiagnosticError = tool({
  name: 'analyze_diagnostic_error',
  group: 'diagnostics',
  access: 'read',
  cwtOnly: true,
  description:
    'Says what class of problem a diagnostic is and which tools to try next. Give its code, its message or both.',
  input: z.object({
    errorCode: z.string().optional().describe('Such as CW100'),
    code: z.string().optional().describe('The same as errorCode'),
    message: z.string().optional().describe("The diagnostic's message"),
    file: z.string().optional().describe('The file that has it'),
    previousAttempt: z.string().optional().describe('A fix that did not help'),
    toolName: z.string().optional().describe('A tool that you have tried; it is not suggested again'),
    diagnosticsSnapshot: z
      .looseObject({})
      .optional()
      .describe('An answer of get_diagnostics, in place of code and message'),
    toolResult: z.looseObject({}).optional().describe("Another tool's answer, in place of code and message"),
  }),
  async run(input, { backend, host, signal }) {
    const pasted = JSON.stringify([input.diagnosticsSnapshot, input.toolResult].filter(Boolean));
    const message = input.message ?? /"message":"((?:[^"\\]|\\.)*)"/.exec(pasted)?.[1];
    const mentioned = /\bCW(?:FX)?\d{3}\b/i.exec(input.message ?? pasted)?.[0];
    const code = (input.errorCode || input.code || mentioned)?.trim().toUpperCase();
    if (!code && !message)
      throw new ToolError('invalid_arguments', 'Give errorCode or message, as get_diagnostics reports them.');

    // Without a server, the words of the message still lead somewhere.
    const known = code ? await request(backend, 'cwtools/explain', { code }, signal).catch(() => null) : null;
    const routes: [string, Route][] = Object.entries(ROUTES);
    const [category, route] = routes.find(([topic]) => topic === known?.topic) ??
      routes.find(([, { words }]) => words?.test(message?.toLowerCase() ?? '')) ?? ['general', ROUTES.general];
    const rulesOnly = host.detect().kind === 'cwt-only';
    const tools = rulesOnly ? ['get_diagnostics', 'go_to_definition', 'workspace_symbols'] : route.tools;
    const nextSteps = [
      ...(known ? [known.advice] : []),
      ...(rulesOnly ? ['Look the name up among the rule files with workspace_symbols.'] : route.steps),
      ...(input.previousAttempt ? ['Take back the attempt that did not help before you try another.'] : []),
      `Confirm with get_diagnostics${input.file ? ` for ${input.file}` : ''}.`,
    ];
    const suggestedTools = tools.filter((name) => name !== input.toolName);
    const { explanation, example } = { ...route, ...known };
    return { data: { code, category, explanation, example, suggestedTools, nextSteps } };
  },
});
