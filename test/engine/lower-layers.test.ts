import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { engineOn } from '../support/engine';
import { writeFiles } from '../support/files';
import { later } from './docks';

const system = vi.hoisted(() => ({ stats: 0, watching: 'works' }));
vi.mock('node:fs', async (original) => {
  const fs = await original<any>();
  return {
    ...fs,
    statSync: (...args) => (system.stats++, fs.statSync(...args)),
    watch(path, options, listener) {
      if (system.watching === 'fails') throw Object.assign(new Error('too many'), { code: 'ENOSPC' });
      return fs.watch(path, options, system.watching === 'is silent' ? () => {} : listener);
    },
  };
});

const OLD = 'common/docks/old.txt';
const GAME_FILES = 1100;

/** A mod that needs a name from a game which is too large to be compared at every refresh. */
function modOnLargeGame(watching: string, prepare?: (folder: string) => void) {
  system.watching = watching;
  const mod = engineOn({
    'rules/a.cwt': 'types = { type[dock] = { path = "game/common/docks" } }\ndock = { next = <dock> }',
    'common/docks/a.txt': 'a = { next = old }',
    [`game/${OLD}`]: 'old = { }',
    ...Object.fromEntries(Array.from({ length: GAME_FILES }, (_, n) => [`game/common/docks/${n}.txt`, ''])),
  });
  prepare?.(mod.folder);
  mod.engine.watch(true);
  onTestFinished(() => mod.engine.watch(false));
  const problems = () =>
    later(() => {
      mod.engine.refresh();
      return mod.problems().length;
    });
  expect([later(() => mod.problems()), problems()]).toEqual([[], 0]);
  return { ...mod, problems, game: join(mod.folder, 'game') };
}

test('a game that has not changed is not examined', () => {
  const { problems } = modOnLargeGame('works');
  system.stats = 0;
  problems();
  expect(system.stats).toBeLessThan(20);
});

test('without watchers, every refresh compares the game', () => {
  const { problems, game } = modOnLargeGame('fails');
  writeFiles(game, { [OLD]: '' });
  expect(problems()).toBe(1);
});

test('sweeps find what no watcher reports', () => {
  const { engine, problems, game } = modOnLargeGame('is silent');
  writeFiles(game, { [OLD]: '' });
  let sweeps = 0;
  while (sweeps < GAME_FILES * 2 && !later(() => engine.sweep())) sweeps++;
  expect(problems()).toBe(1);
});

test.skipIf(process.platform === 'win32')('a game that is replaced as a whole is compared again', () => {
  const { problems, game, folder } = modOnLargeGame('is silent');
  renameSync(game, join(folder, 'moved'));
  writeFiles(game, { [OLD]: '' });
  expect(problems()).toBe(1);
});

test.skipIf(process.platform === 'win32')('a change behind a link is found at once', () => {
  const { problems, game } = modOnLargeGame('is silent', (folder) => {
    renameSync(join(folder, 'game', OLD), join(folder, 'game/.old.txt'));
    symlinkSync(join(folder, 'game/.old.txt'), join(folder, 'game', OLD));
  });
  writeFileSync(join(game, '.old.txt'), '');
  expect(problems()).toBe(1);
});
