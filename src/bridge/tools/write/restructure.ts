/** Writes that the engine works out from a name or a diagnostic: rename, delete, move and quick fix. */
import { z } from 'zod';
import type { ProjectEdits } from '../../../lsp/contract';
import { diagnosticsReport } from '../../calls/findings';
import { ask } from '../../calls/model';
import { displayPath, shown } from '../../calls/paths';
import { flag, name } from '../../calls/read-tool';
import { type ToolAnswer, type ToolContext, ToolError } from '../../calls/tool';
import { count } from '../../calls/wording';
import { SCRIPT_EXTENSIONS, writablePath } from '../../writes/confine';
import { acceptDiagnostics, pathArgument, writeTool } from '../../writes/write-tool';
import { briefly, runEdits, scriptPath } from './text-edit';

const MOST_DOUBTFUL = 20;

const options = {
  mode: z
    .enum(['apply', 'preview'])
    .default('apply')
    .describe('preview gives the diff and diagnostics without writing'),
  acceptDiagnostics,
};
const named = {
  name: name('The id'),
  type: name('Such as event or country_flag, where several things have the name').optional(),
  filePath: pathArgument('Where several files define it').optional(),
};

async function target(
  context: ToolContext,
  { name, type, filePath }: z.output<z.ZodObject<typeof named>>,
): Promise<{ name: string; type?: string; file?: string }> {
  return { name, type, file: filePath && (await writablePath(context, filePath)) };
}

async function apply(
  context: ToolContext,
  tool: string,
  planned: ProjectEdits,
  input: z.output<z.ZodObject<typeof options>>,
): Promise<ToolAnswer & { data: object }> {
  const edits: ProjectEdits = [];
  for (const { file, edit } of planned) edits.push({ file: await writablePath(context, file), edit });
  if (edits.length === 0) throw new ToolError('invalid_arguments', 'That would change nothing.');
  const result = await runEdits(context, tool, edits, input);
  return { data: { summary: edits[0].edit.summary, ...briefly(result) }, warnings: result.warnings };
}

export const renameSymbol = writeTool({
  name: 'rename_symbol',
  access: 'destructive',
  description:
    'Renames a definition, flag, variable, constant or text of the mod everywhere, with the texts named after it, as one undoable write. `doubtful` lists words spelt alike where the rules say nothing (lines 1-based).',
  input: z.strictObject({
    ...named,
    newName: name('The new id'),
    includeDoubtful: flag(false, 'Change the doubtful places too'),
    ...options,
  }),
  async run(input, context) {
    const { newName, includeDoubtful } = input;
    const plan = await ask(context, 'planRename', { ...(await target(context, input)), newName, includeDoubtful });
    const { data, warnings = [] } = await apply(context, 'rename_symbol', plan.edits, input);
    const placeCount = plan.edits.reduce((sum, { edit }) => sum + edit.edits.length, 0);
    if (plan.doubtful.length === 0) return { data: { ...data, placeCount }, warnings };
    const left = `The old name stays in ${count(plan.doubtful.length, 'doubtful place')}. If they mean the same thing, edit them, or undo and pass includeDoubtful.`;
    return {
      data: { ...data, placeCount, doubtful: shown(context, plan.doubtful.slice(0, MOST_DOUBTFUL)) },
      warnings: includeDoubtful ? warnings : [...warnings, left],
    };
  },
});

export const evenIfUsed = flag(false, 'Delete although script still uses what it defines');

export const deleteDefinition = writeTool({
  name: 'delete_definition',
  access: 'destructive',
  description: 'Deletes one definition of the mod, also a nested one such as a focus or an idea. Its texts stay.',
  input: z.strictObject({ ...named, evenIfUsed, ...options }),
  async run(input, context) {
    const edits = await ask(context, 'planRelocation', {
      ...(await target(context, input)),
      evenIfUsed: input.evenIfUsed,
    });
    return apply(context, 'delete_definition', edits, input);
  },
});

export const moveDefinition = writeTool({
  name: 'move_definition',
  access: 'destructive',
  description: 'Moves one definition to the end of another file, with the namespace and the constants that it needs.',
  input: z.strictObject({ ...named, newPath: pathArgument('A script file of the mod; it may be new'), ...options }),
  async run(input, context) {
    const destination = await scriptPath(context, input.newPath, SCRIPT_EXTENSIONS);
    const edits = await ask(context, 'planRelocation', { ...(await target(context, input)), destination });
    return apply(context, 'move_definition', edits, input);
  },
});

export const applyQuickFix = writeTool({
  name: 'apply_quick_fix',
  access: 'destructive',
  description:
    "Applies the editor's quick fix for a diagnostic, such as the nearest valid name or a missing field or text. Where there is a choice, the error lists the titles.",
  input: z.strictObject({
    filePath: pathArgument("The diagnostic's file"),
    line: z.int().min(0).describe('0-based, as get_diagnostics gives it'),
    code: name('Where the line has several diagnostics').optional(),
    title: name('By default, the preferred fix').optional(),
    ...options,
  }),
  async run(input, context) {
    const { line, code, title } = input;
    const file = await writablePath(context, input.filePath);
    const [report] = (await diagnosticsReport(context, file)).files;
    const diagnostics = report.diagnostics.filter(
      (each) => each.range.start.line === line && (!code || each.code === code.toUpperCase()),
    );
    if (diagnostics.length === 0) {
      const message = `${displayPath(context, file)} has no such diagnostic on line ${line}, counted from 0.`;
      throw new ToolError('fix_not_found', message);
    }
    return apply(context, 'apply_quick_fix', await ask(context, 'planQuickFix', { file, diagnostics, title }), input);
  },
});
