import { z } from 'zod';
import type { OutlineEntry, QueryParams } from '../../../lsp/contract';
import { ask, requireOneOf } from '../../calls/model';
import { displayPath, existingFile } from '../../calls/paths';
import { pageArguments, paged, pageOfList } from '../../calls/paging';
import { type Tool, type ToolContext, ToolError } from '../../calls/tool';
import { count } from '../../calls/wording';
import { amount, COLUMN, FILE, LINE, matching, name, nearestNote, readTool, text } from '../../calls/read-tool';
import { publicCompletionContext } from '../shapes';

const group = 'navigation';
const POSITION = {
  file: text('With line and column, in place of a name').optional(),
  line: LINE.optional(),
  column: COLUMN.optional(),
};
const TYPE_NAME = text('Only this kind, such as event or country_flag, where several share the name').optional();

async function targetOf(
  context: ToolContext,
  given: string | undefined,
  { file, line, column, typeName }: { file?: string; line?: number; column?: number; typeName?: string },
): Promise<QueryParams<'findDefinitions'>> {
  if (given) return { name: given, types: typeName ? [typeName] : undefined };
  if (!file || line === undefined || column === undefined)
    throw new ToolError('invalid_arguments', 'Give a name, or all of file, line and column.');
  return { file: await existingFile(context, file), position: { line, character: column } };
}

const KINDS: Record<string, string | undefined> = {
  block: 'Field',
  constant: 'Constant',
  localisation: 'String',
  event: 'Event',
  scripted_effect: 'Function',
  scripted_trigger: 'Function',
};

function symbolOf({
  name,
  kind,
  detail,
  range: { start, end },
  children,
  containerName,
}: OutlineEntry & { containerName?: string }): object {
  return {
    name,
    kind: KINDS[kind] ?? 'Class',
    detail: detail || undefined,
    containerName,
    range: { startLine: start.line, startColumn: start.character, endLine: end.line, endColumn: end.character },
    children: children.length > 0 ? children.map(symbolOf) : undefined,
  };
}

export const NAVIGATION_TOOLS: readonly Tool[] = [
  readTool({
    name: 'go_to_definition',
    group,
    cwtOnly: true,
    description:
      'Where a name, or the thing at a position, is defined: an id, flag, variable, constant, localisation key or inline script, in the mod or the game. The copy that the game uses comes first. Arguments are 0-based; result lines are 1-based and columns 0-based.',
    input: z.object({
      symbolName: text('In any case. It wins over a position').optional(),
      typeName: TYPE_NAME,
      ...POSITION,
    }),
    async run({ symbolName, ...at }, context) {
      const [first, ...others] = await ask(context, 'findDefinitions', await targetOf(context, symbolName, at));
      const more = others.length > 0 ? ` ${count(others.length, 'other definition')} of that name: see others.` : '';
      return {
        summary: `${first.name} (${first.type}) is at ${displayPath(context, first.file)}:${first.line}.${more}`,
        kind: 'definition',
        ...first,
        col: first.column,
        lineNumberBase: 1,
        others: others.length > 0 ? others : undefined,
      };
    },
  }),
  readTool({
    name: 'find_references',
    group,
    cwtOnly: true,
    description:
      'Every use in the mod of a name, or of the thing at a position, with the text of its line and the definition around it. Definitions come first, and `sets` marks where a flag, variable or saved scope is set. By name it also lists equal words that the rules cannot explain, with role "word". Arguments are 0-based; result lines are 1-based and columns 0-based.',
    input: z.object({
      identifier: text('In any case. It wins over a position').optional(),
      typeName: TYPE_NAME,
      ...POSITION,
      ...pageArguments(100, 500),
    }),
    async run({ identifier, limit, cursor, ...at }, context) {
      const found = await ask(context, 'findUses', { ...(await targetOf(context, identifier, at)), limit, cursor });
      const { kinds, definitionCount, wordCount, fileCount, topFiles, totalCount } = found;
      const { counts, items, more } = paged(context, found, { cursor });
      const parts = [
        ...(definitionCount === 0 && items.some(({ sets }) => sets) ? [] : [count(definitionCount, 'definition')]),
        count(totalCount - definitionCount - wordCount, 'reference'),
      ];
      const also =
        found.otherKinds.length > 0
          ? ` The name is also a ${found.otherKinds.join(' and a ')}: pass that as type.`
          : '';
      if (wordCount > 0) parts.push(`${count(wordCount, 'equal word')} that the rules do not explain`);
      return {
        summary: `${found.identifier}${kinds.length > 0 ? ` (${kinds.join(', ')})` : ''}: ${parts.join(', ')}, in ${count(fileCount, 'file')}.${more}${also}`,
        ...(!context.isBrief && { identifier: found.identifier, total: totalCount }),
        ...counts,
        topFiles: counts.truncated ? topFiles : undefined,
        _warning: kinds.length === 0 ? 'Nothing of this name is defined, so this is a search by spelling.' : undefined,
        lineNumberBase: 1,
        references: items,
      };
    },
  }),
  readTool({
    name: 'get_completion_at',
    group,
    cwtOnly: true,
    description:
      'What the rules allow at a position, valid choices first, with the scope and the field there. Line and column are 0-based.',
    input: z.object({ file: FILE, line: LINE, column: COLUMN, ...pageArguments(30, 200) }),
    async run({ file, line, column, ...paging }, context) {
      const found = await ask(context, 'completionsAt', {
        file: await existingFile(context, file),
        position: { line, character: column },
      });
      const { counts, items, more } = pageOfList(context, found.items, paging, (offer) => ({
        label: offer.label,
        kind: offer.kind,
        detail: offer.detail || undefined,
        documentation: offer.documentation?.slice(0, 200) || undefined,
        insertText: offer.snippet,
      }));
      const typed = found.context.tokenPrefix ? ` for "${found.context.tokenPrefix}"` : '';
      return {
        summary: `${count(counts.totalCount, 'completion')}${typed}${found.isIncomplete ? ', of more: ask further into the word, or use query_types or query_rules' : ''}.${more}`,
        totalAvailable: counts.totalCount,
        ...counts,
        candidateSource: 'rules',
        freshness: 'fresh',
        context: publicCompletionContext(found.context),
        completions: items,
      };
    },
  }),
  readTool({
    name: 'document_symbols',
    group,
    cwtOnly: true,
    description:
      'The outline of a file: its definitions and the blocks inside them. What a very long block holds, such as the focuses of a tree, follows it with a containerName. Lines and columns are 0-based.',
    input: z.object({ file: FILE, depth: amount(2, 1, 3, 'Levels of nesting'), ...pageArguments(500, 5000) }),
    async run({ file, depth, ...paging }, context) {
      const path = await existingFile(context, file);
      const outline = await ask(context, 'outlinePage', { file: path, depth, ...paging });
      const { counts, items, more } = paged(context, { ...outline, items: outline.items.map(symbolOf) }, paging);
      return { summary: `${count(counts.totalCount, 'symbol')}.${more}`, ...counts, lineNumberBase: 0, symbols: items };
    },
  }),
  readTool({
    name: 'workspace_symbols',
    group,
    cwtOnly: true,
    description:
      'Definitions, flags and variables whose name holds some text, in the mod and the game; the closest names first. For localisation keys use query_localisation_index. Lines are 1-based and columns 0-based.',
    input: z.object({ query: name('A part of the name, in any case'), ...pageArguments(20, 100) }),
    async run({ query, ...paging }, context) {
      const found = await ask(context, 'searchIndex', { name: query, mode: 'substring', ...paging });
      const symbols = found.items.map(({ name, kind, file, line, column, origin, container, category }) => ({
        name,
        kind,
        file,
        line,
        column,
        origin,
        containerName: container ?? category,
      }));
      const { counts, items, more } = paged(context, { ...found, items: symbols }, paging);
      return {
        summary: `${count(counts.totalCount, 'symbol')}${matching(query)}.${nearestNote(found.nearest)}${more}`,
        ...counts,
        kinds: counts.truncated ? found.kinds : undefined,
        lineNumberBase: 1,
        symbols: items,
      };
    },
  }),
  readTool({
    name: 'get_pdx_block',
    group,
    description:
      'The text of a definition or named block, of the mod or the game, or of a whole file. Unsaved edits count. A miss lists the names that the file has. Lines are 1-based.',
    input: z.object({
      file: name('Relative to the mod, or absolute. By default, where the name is defined').optional(),
      symbol: name('Its id, name or key. Leave it out for the whole file').optional(),
      fromLine: z.int().min(1).optional().describe('`nextLine` of a cut answer, or one of `otherLines`'),
    }),
    async run({ file, symbol, fromLine }, context) {
      requireOneOf({ file, name: symbol });
      const path = file
        ? await existingFile(context, file)
        : (await ask(context, 'findDefinitions', { name: symbol }))[0].file;
      const { content, otherLines, ...block } = await ask(context, 'blockText', { file: path, symbol, fromLine });
      const cut = block.nextLine === undefined ? '' : ` It is cut; pass fromLine ${block.nextLine} for the rest.`;
      const others = otherLines.length > 0 ? ` Other blocks of that name start at otherLines.` : '';
      return {
        summary: `${symbol ?? 'The file'}: lines ${block.startLine} to ${block.endLine}.${cut}${others}`,
        file: path,
        ...block,
        otherLines: otherLines.length > 0 ? otherLines : undefined,
        truncated: cut !== '',
        lineNumberBase: 1,
        content,
      };
    },
  }),
];
