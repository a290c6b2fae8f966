import { extname } from 'node:path';
import { z } from 'zod';
import { ask } from '../../calls/model';
import { displayPath, fileNotFound } from '../../calls/paths';
import { type ToolAnswer, type ToolContext, ToolError } from '../../calls/tool';
import { type Change, currentContent } from '../../writes/change';
import { TEXT_EXTENSIONS, writablePath } from '../../writes/confine';
import { exclusively, outcome, write } from '../../writes/write';
import { acceptDiagnostics, pathArgument, writeTool } from '../../writes/write-tool';
import { evenIfUsed } from './restructure';

async function savedContent(context: ToolContext, file: string): Promise<Buffer | null> {
  const { place, bytes } = await currentContent(context.host, file);
  if (place === 'disk') return bytes;
  throw new ToolError('conflict', `${displayPath(context, file)} has unsaved changes. Save or close it first.`);
}

/** With no `destination`, the file is deleted. */
function relocate(context: ToolContext, file: string, destination?: string, accept?: string[]): Promise<ToolAnswer> {
  return exclusively(context, async () => {
    const bytes = await savedContent(context, file);
    if (!bytes) throw fileNotFound(context, file);
    const changes: Change[] = [{ file, place: 'disk', before: bytes, after: null }];
    if (destination) {
      if (await savedContent(context, destination))
        throw new ToolError('target_exists', `${displayPath(context, destination)} exists already.`);
      // The check is sent the whole of a text, and only the header of anything else.
      const isText = TEXT_EXTENSIONS.includes(extname(destination).toLowerCase());
      changes.unshift({
        file: destination,
        place: 'disk',
        before: null,
        after: bytes,
        encoding: isText ? 'utf8' : undefined,
      });
    }
    const [tool, verb] = destination ? ['move_file', 'Move'] : ['delete_file', 'Delete'];
    const summary = `${verb} ${displayPath(context, file)}`;
    return { data: outcome(context, await write(context, { tool, summary, changes, accept })) };
  });
}

export const deleteFile = writeTool({
  name: 'delete_file',
  access: 'destructive',
  description: 'Deletes a file of the mod. Refused if that would add an error. undo_last_write brings it back.',
  input: z.strictObject({ filePath: pathArgument('A file of the mod'), evenIfUsed, acceptDiagnostics }),
  async run(input, context) {
    const file = await writablePath(context, input.filePath);
    if (!input.evenIfUsed) await ask(context, 'requireUnused', { file });
    return relocate(context, file, undefined, input.acceptDiagnostics);
  },
});

export const moveFile = writeTool({
  name: 'move_file',
  access: 'destructive',
  description:
    'Moves or renames a file of the mod, byte for byte. Refused if that would add an error. Script that names its path is not changed.',
  input: z.strictObject({
    filePath: pathArgument('A file of the mod'),
    newPath: pathArgument('Must not exist yet'),
    acceptDiagnostics,
  }),
  async run(input, context) {
    const [file, destination] = [
      await writablePath(context, input.filePath),
      await writablePath(context, input.newPath),
    ];
    return relocate(context, file, destination, input.acceptDiagnostics);
  },
});
