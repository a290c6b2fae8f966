/** Real sharing violations, as a virus scanner, an indexer or the game causes them. Only Windows has them. */
import { closeSync, constants, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { effect, exampleWithRules, TYPO } from '../support/example';
import { writeFiles } from '../support/files';
import { eventually, startLsp } from '../support/lsp';
import { agent, EFFECTS, EVENTS, inImmediate } from '../writes/agent';

/** libuv's `UV_FS_O_EXLOCK`, which Node does not export. The file is shared with nobody. */
const EXCLUSIVE = 0x10000000;

async function whileOpen(file: string, flags: number, work: () => Promise<unknown>) {
  const handle = openSync(file, constants.O_RDONLY | flags);
  try {
    await work();
  } finally {
    closeSync(handle);
  }
}

describe.runIf(process.platform === 'win32')('a file that another program holds', () => {
  test('is read once it is released, with no further change', async () => {
    const file = 'common/scripted_effects/held.txt';
    const mod = exampleWithRules({ [file]: effect('held', 'set_country_flag = x') });
    const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
    const lsp = await startLsp(mod, { capabilities });
    await eventually(() => lsp.sent('client/registerCapability')).toHaveLength(1);
    writeFiles(mod, { [file]: effect('held', TYPO) });
    await whileOpen(lsp.path(file), EXCLUSIVE, async () => {
      expect(() => readFileSync(lsp.path(file))).toThrow('EBUSY');
      await lsp.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: lsp.uri(file), type: 2 }] });
      await eventually(() => lsp.shown(file)).toMatchObject([{ code: 'CW277' }]);
    });
    await eventually(() => lsp.shown(file)).toMatchObject([{ message: expect.stringContaining('set_contry_flag') }]);
  });

  test('is named to an agent that edits it, and can be edited afterwards', async () => {
    const { tool, done, read, mod } = await agent();
    const before = read(EVENTS);
    await whileOpen(join(mod, EVENTS), EXCLUSIVE, async () => {
      const { error } = await tool('edit_script', inImmediate(''));
      expect(error).toMatchObject({ code: 'file_locked', message: expect.stringContaining('lighthouse_events.txt') });
    });
    expect(read(EVENTS)).toBe(before);
    await done('edit_script', inImmediate(''));
  });

  test.each([EVENTS, EFFECTS])('rolls back a commit that cannot replace %s', async (held) => {
    const { begin, done, refused, read, mod } = await agent();
    const transactionId = await begin();
    for (const filePath of [EVENTS, EFFECTS])
      await done('edit_script', {
        filePath,
        oldString: read(filePath),
        newString: `# edited\n${read(filePath)}`,
        transactionId,
      });
    await done('candidate_transaction', { action: 'validate', transactionId });
    // Even a reader that shares everything keeps a file from being replaced.
    await whileOpen(join(mod, held), 0, () =>
      refused('file_locked', 'candidate_transaction', { action: 'commit', transactionId }),
    );
  });
});
