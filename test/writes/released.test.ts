/** `released/` holds a tiny mod and its store as version 0.1.0 left them: four writes, an undo, and a kill in mid-commit. */
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openWindow } from '../bridge/in-process';
import { BOM, tempFolder } from '../support/files';
import { snapshot } from './snapshot';

const RELEASED = join(import.meta.dirname, 'released');

const ORIGINAL = {
  'descriptor.mod': 'name="Harbour"\n',
  'common/scripted_effects/a.txt': 'dock = {\r\n\tset_country_flag = one\r\n}\r\n',
  'localisation/a_l_english.yml': `${BOM}l_english:\n dock:0 "Café"\n`,
  'gfx/source.dds': Buffer.from([0, 255, 1, 13, 10]),
};

it('the undo journal and audit log of version 0.1.0 open, recover and undo', async () => {
  const [mod, storage] = [tempFolder(), tempFolder()];
  const store = join(
    storage,
    'writes',
    createHash('sha256').update(realpathSync.native(mod)).digest('hex').slice(0, 16),
  );
  cpSync(join(RELEASED, 'mod'), mod, { recursive: true });
  cpSync(join(RELEASED, 'store'), store, { recursive: true });

  const { writes } = (await openWindow(mod, { storage })).bridge;
  const listed = await writes.list();
  expect(listed).toMatchObject([
    { tool: 'write_localisation', undone: true },
    { tool: 'deploy_mod_asset', undone: false, files: [{ path: 'gfx/icon.dds', created: true, isText: false }] },
    { tool: 'edit_script', undone: false, accepted: ['CW262'] },
    { tool: 'candidate_transaction', undone: false, summary: 'Create script, and 1 more' },
  ]);
  expect(await writes.text(listed[3].id, 1, 'before')).toBe('l_english:\n dock:0 "Café"\n');
  expect(await writes.text(listed[3].id, 1, 'after')).toBe('l_english:\n dock:0 "Quai"\n');

  for (const { id } of listed.slice(1)) await writes.revert(id);
  expect(snapshot(mod)).toEqual(snapshot(tempFolder(ORIGINAL)));

  const oldLog = readFileSync(join(RELEASED, 'store', 'audit.jsonl'), 'utf8');
  const log = readFileSync(writes.auditLog(), 'utf8');
  expect(log.slice(0, oldLog.length)).toBe(oldLog);
  const newLines = log.slice(oldLog.length).trim().split('\n');
  expect(newLines.map((line) => JSON.parse(line))).toMatchObject([
    { version: 1, event: 'rolled_back', files: ['common/scripted_effects/a.txt'] },
    ...listed.slice(1).map(({ id }) => ({ version: 1, event: 'written', undoes: id })),
  ]);
});
