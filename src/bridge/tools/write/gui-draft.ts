import { z } from 'zod';
import { ask } from '../../calls/model';
import { ToolError } from '../../calls/tool';
import { pathArgument, writeTool } from '../../writes/write-tool';
import { editArguments, runEdits, scriptPath } from './text-edit';

const pixels = z.int().min(-20_000).max(20_000).default(0);
const change = (about: string): z.ZodType<{ x: number; y: number } | undefined> =>
  z.strictObject({ x: pixels, y: pixels }).optional().describe(about);

export const guiDraft = writeTool({
  name: 'gui_draft',
  access: 'write',
  description:
    'Moves or resizes one element of an old-style .gui window, and changes only its numbers. render_preview gives ' +
    'the ids and shows the result.',
  input: z.strictObject({
    filePath: pathArgument('A .gui file of the mod'),
    id: z.string().optional().describe('Of the top-level window. By default, the first'),
    item: z.string().describe("The element's id in render_preview"),
    moveBy: change('Pixels to the right and down'),
    resizeBy: change('Pixels to add to the width and height'),
    ...editArguments,
  }),
  async run(input, context) {
    const { id, item, moveBy, resizeBy } = input;
    if (!moveBy && !resizeBy) throw new ToolError('invalid_arguments', 'Give moveBy, resizeBy or both.');
    const file = await scriptPath(context, input.filePath, ['.gui']);
    const { edits, stamp } = await ask(context, 'moveItem', { file, id, item, by: moveBy ?? { x: 0, y: 0 }, resizeBy });
    const edit = { kind: 'ranges', edits, stamp, summary: `${moveBy ? 'Move' : 'Resize'} ${item}` } as const;
    const { data, message, candidates, warnings } = await runEdits(context, 'gui_draft', [{ file, edit }], input);
    return { data: { ...data, message, ...candidates[0] }, warnings };
  },
});
