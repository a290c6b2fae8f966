import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { reportsChangesAtOnce } from '../../src/engine/vfs/reports-changes';
import { engineOn } from '../support/engine';
import { tempFolder, writeFiles } from '../support/files';

const system = vi.hoisted(() => ({ stats: 0 }));
vi.mock('node:fs', async (original) => {
  const fs = await original<any>();
  return { ...fs, statSync: (...args) => (system.stats++, fs.statSync(...args)) };
});

/** Wine hands news on through a process of its own, so there it comes late. */
const isWine = process.env.WINEPREFIX !== undefined;
const FILLERS = 1100;
const NAMES = ['ant', 'bee', 'cow'];

/** A mod that is too large to be compared at every refresh. Each line of its first file needs one name. */
function largeMod() {
  const { engine, root, problems } = engineOn({
    'rules/a.cwt':
      'types = { type[dock] = { path = "game/common/docks" } }\ndock = {\n## cardinality = 0..1\nnext = <dock> }',
    'game/common/docks/none.txt': '',
    'common/docks/a.txt': NAMES.map((name) => `to_${name} = { next = ${name} }`).join('\n'),
    'common/docks/deep/b.txt': '',
    ...Object.fromEntries(Array.from({ length: FILLERS }, (_, n) => [`common/fillers/${n}.txt`, ''])),
  });
  engine.watch(true);
  onTestFinished(() => engine.watch(false));
  const missing = async () => {
    // As for a request: one turn of the event loop brings it, and it waits for another.
    await setImmediate();
    await setImmediate();
    engine.refresh();
    return NAMES.filter((_, line) => problems().includes(`common/docks/a.txt:${line + 1} CW240`));
  };
  const settle = () =>
    vi.waitUntil(async () => {
      system.stats = 0;
      await missing();
      return system.stats < 20;
    }, 30_000);
  return { root, missing, settle };
}

describe.skipIf(!reportsChangesAtOnce(process.cwd()))('a large mod', () => {
  test('is not examined whole after one file is written', async () => {
    const { root, missing, settle } = largeMod();
    await settle();
    system.stats = 0;
    writeFiles(root, { 'common/docks/deep/b.txt': 'bee = { }' });
    await expect.poll(missing, { timeout: 30_000 }).toEqual(['ant', 'cow']);
    expect(system.stats).toBeLessThan(FILLERS / 2);
  });

  test('is current after files and folders are written, replaced and removed in any order', async () => {
    const { root, missing, settle } = largeMod();
    await settle();
    const spare = tempFolder();
    const defined = new Map<string, string>();
    const step = fc.record({
      action: fc.constantFrom('write', 'replace', 'remove', 'swap folder', 'remove folder'),
      path: fc.constantFrom('deep/b.txt', 'deep/c.txt', 'deep/er/d.txt', 'new/e.txt'),
      name: fc.constantFrom(...NAMES),
    });
    for (const steps of fc.sample(fc.array(step, { minLength: 1, maxLength: 3 }), { seed: 21, numRuns: 60 })) {
      for (const { action, path, name } of steps) {
        const file = join(root, 'common/docks', path);
        if (action.endsWith('folder')) {
          for (const known of defined.keys()) if (known.startsWith(`${dirname(path)}/`)) defined.delete(known);
          mkdirSync(dirname(file), { recursive: true });
          renameSync(dirname(file), join(spare, 'old'));
          rmSync(join(spare, 'old'), { recursive: true });
        }
        if (action.startsWith('remove')) {
          defined.delete(path);
          rmSync(file, { force: true });
          continue;
        }
        defined.set(path, name);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(action === 'replace' ? `${file}.tmp` : file, `${name} = { }`);
        if (action === 'replace') renameSync(`${file}.tmp`, file);
      }
      const expected = NAMES.filter((name) => ![...defined.values()].includes(name));
      if (isWine) await expect.poll(missing, { timeout: 30_000 }).toEqual(expected);
      else expect(await missing(), JSON.stringify(steps)).toEqual(expected);
    }
  });
});
