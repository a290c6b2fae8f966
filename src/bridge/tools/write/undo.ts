import { z } from 'zod';
import { undo } from '../../writes/undo';
import { bufferWarnings } from '../../writes/write';
import { writeTool } from '../../writes/write-tool';

export const undoLastWrite = writeTool({
  name: 'undo_last_write',
  access: 'destructive',
  description:
    "Takes back your last write (or anyone's, if you have none), byte for byte; call it again for the one before. " +
    'Refused if a file has been edited since.',
  input: z.strictObject({
    writeId: z.string().optional().describe("From a write's answer, to take back that one"),
  }),
  async run({ writeId }, context) {
    const { record, changes } = await undo(context, writeId);
    const { id, time, client, tool, summary } = record;
    return {
      data: {
        success: true,
        message: `Undid: ${summary}.`,
        undone: { writeId: id, time, client, tool },
        files: record.files.map(({ path }) => path),
      },
      warnings: bufferWarnings(context, changes),
    };
  },
});
