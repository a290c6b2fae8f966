import { z } from 'zod';
import { conflictWarnings, diagnosticsReport, findings, flatDiagnostic } from '../calls/findings';
import { GRAPH_KINDS, type EditorView, type OpenDocument } from '../host';
import { displayPath, existingFile, modRoot, readablePath } from '../calls/paths';
import { StillLoading } from '../calls/project';
import { type Tool, tool, type ToolContext, ToolError } from '../calls/tool';

/** The person's other files are none of an agent's business. */
async function inProject<T extends { file?: string }>(context: ToolContext, documents: T[]): Promise<T[]> {
  const readable = await Promise.all(
    documents.map(({ file }) => !file || readablePath(context, file).catch(() => false)),
  );
  return documents.filter((_document, index) => readable[index]);
}

function shownDocument(context: ToolContext, { file, languageId, lineCount }: OpenDocument): object {
  return { file: displayPath(context, file), languageId, lineCount };
}

function shownActive(context: ToolContext, active: NonNullable<EditorView['active']>, withText: boolean): object {
  const { start, end } = active.selection;
  return {
    ...shownDocument(context, active),
    absolutePath: active.file,
    isDirty: active.dirty,
    cursor: { line: active.cursor.line + 1, column: active.cursor.character + 1 },
    selection: {
      isEmpty: active.selectedText === '',
      startLine: start.line + 1,
      startColumn: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
      text: withText && active.selectedText ? active.selectedText.slice(0, 4000) : undefined,
    },
  };
}

/** What is open can be told even while there are no diagnostics to be had. */
async function activeDiagnostics(context: ToolContext, file: string): Promise<{ fields?: object; warnings: string[] }> {
  try {
    const report = await diagnosticsReport(context, file);
    const all = findings(report.files);
    const diagnostics = all.slice(0, 100).map(({ diagnostic }) => {
      const { line, column, severity, code, message } = flatDiagnostic(diagnostic);
      return { line: line + 1, column: column + 1, severity, code, message, source: 'cwtools' };
    });
    return { fields: { diagnosticCount: all.length, diagnostics }, warnings: conflictWarnings(context, report) };
  } catch (error) {
    if (!(error instanceof StillLoading || error instanceof ToolError)) throw error;
    return { warnings: [`Diagnostics are left out. ${error.message}`] };
  }
}

const common = { group: 'editor', access: 'read', needsEditor: true } as const;

const getIdeContext = tool({
  ...common,
  name: 'get_ide_context',
  description:
    'Which project file the person has in front of them, their cursor and selection, and which files have unsaved changes. Lines and columns are 1-based.',
  input: z.object({
    includeSelectionText: z.boolean().default(true).describe('Its first 4,000 characters'),
    includeActiveFileDiagnostics: z.boolean().default(true).describe('The first 100'),
  }),
  async run({ includeSelectionText, includeActiveFileDiagnostics }, context) {
    const view = context.host.editor!.view();
    const [active] = await inProject(context, view.active ? [view.active] : []);
    const problems = active && includeActiveFileDiagnostics ? await activeDiagnostics(context, active.file) : undefined;
    const unsaved = await inProject(context, view.unsaved);
    const graphs = await inProject(context, view.graphs);
    return {
      data: {
        success: true,
        workspaceRoot: modRoot(context),
        activeEditor: active ? { ...shownActive(context, active, includeSelectionText), ...problems?.fields } : null,
        dirtyDocuments: unsaved.slice(0, 50).map((document) => shownDocument(context, document)),
        visualPanels: graphs.map(({ kind, file }) => ({
          editor: kind,
          open: true,
          file: file && displayPath(context, file),
        })),
      },
      warnings: problems?.warnings,
    };
  },
});

const openInVisualEditor = tool({
  ...common,
  name: 'open_in_visual_editor',
  description:
    'Shows the person a graph of the events (event_chain) or the technologies and focuses (tech_tree) of a file. The other kinds are not offered. The line is 1-based.',
  input: z.object({
    file: z.string().optional().describe('By default, the active file'),
    editor: z
      .enum(['auto', 'gui', 'entity', 'particle', 'solar_system', 'tech_tree', 'event_chain', 'target_weight'])
      .default('auto')
      .describe('auto picks by folder'),
    line: z.int().min(1).optional().describe('Start from the definition on this line'),
  }),
  async run({ file: given, editor: wanted, line }, context) {
    const editor = context.host.editor!;
    const path = given ?? editor.view().active?.file;
    if (!path) throw new ToolError('invalid_arguments', 'No file is active in the editor. Give `file`.');
    const file = await existingFile(context, path);
    const shown = displayPath(context, file);
    const kind = wanted === 'auto' ? editor.graphKindOf(file) : GRAPH_KINDS.find((offered) => offered === wanted);
    if (!kind) {
      const what = wanted === 'auto' ? `No view fits ${shown}.` : `The ${wanted} view is not offered.`;
      throw new ToolError('editor_not_available', `${what} There are event_chain and tech_tree.`, 'unavailable');
    }
    await editor.openGraph(kind, file, line && line - 1).catch((error: Error) => {
      throw new ToolError('editor_failed', error.message);
    });
    return { data: { success: true, editor: kind, file: shown } };
  },
});

export const EDITOR_TOOLS: Tool[] = [getIdeContext, openInVisualEditor];
