import { mkdirSync, symlinkSync } from 'node:fs';
import { join, posix, win32 } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { displayPath, locate, pathInMod } from '../../src/bridge/calls/paths';
import { isOnOtherShare, within } from '../../src/bridge/real-paths';
import { shrink } from '../../src/bridge/shrink';
import { pageOfList } from '../../src/bridge/calls/paging';
import { tempFolder } from '../support/files';

const contextOf = (folder: string): any => ({ host: { folder, detect: () => ({ matchedAt: folder }) } });

describe('paths', () => {
  test('every spelling of a file in the mod gives the same path', () => {
    const mod = join(tempFolder({ 'a #1 50% 模/events/a.txt': '' }), 'a #1 50% 模');
    const file = join(mod, 'events', 'a.txt');
    for (const given of ['events/a.txt', ' events\\a.txt ', './x/../events/a.txt', file, pathToFileURL(file).href]) {
      expect(pathInMod(contextOf(mod), given)).toBe(file);
    }
    expect(displayPath(contextOf(mod), file)).toBe('events/a.txt');
    expect(pathInMod(contextOf(mod), '..new/b.txt')).toBe(join(mod, '..new', 'b.txt'));
  });

  test('a mod opened through a link keeps that spelling', () => {
    const root = tempFolder({ 'real/events/a.txt': '' });
    symlinkSync(join(root, 'real'), join(root, 'link'), 'junction');
    expect(pathInMod(contextOf(join(root, 'link')), join(root, 'real/events/a.txt'))).toBe(
      join(root, 'link/events/a.txt'),
    );
  });

  test.skipIf(process.platform === 'win32')('nothing leads out of the mod', () => {
    const root = tempFolder({ 'mod-2/a.txt': '', 'outside/a.txt': '' });
    const mod = join(root, 'mod');
    mkdirSync(mod);
    symlinkSync(join(root, 'outside'), join(mod, 'folder'));
    symlinkSync('../outside/missing.txt', join(mod, 'dangling.txt'));
    symlinkSync('loop', join(mod, 'loop'));
    for (const given of [
      '../outside/a.txt',
      '..\\mod-2\\a.txt',
      'folder/a.txt',
      'folder/new/b.txt',
      'dangling.txt',
      root,
    ]) {
      expect(() => pathInMod(contextOf(mod), given), given).toThrow(/leads outside the mod/);
    }
    for (const given of ['loop/a.txt', 'a\0.txt'])
      expect(() => pathInMod(contextOf(mod), given)).toThrow(/not a usable path/);
  });

  test('on Windows, a share that holds no layer is never looked at', () => {
    const roots = ['C:\\Mods\\A', '\\\\nas\\games\\Stellaris'];
    const refused = (given: string) => isOnOtherShare(win32.resolve(roots[0], given), roots, win32);
    const elsewhere = ['//other/share/a.txt', '//nas/private/a.txt', '//?/UNC/other/share/a.txt', '//./pipe/a'];
    expect(elsewhere.filter((given) => !refused(given))).toEqual([]);
    expect(['events/a.txt', 'D:/a.txt', '//?/C:/Mods/A/a.txt', '//NAS/Games/Stellaris/a.txt'].filter(refused)).toEqual(
      [],
    );
  });

  test.each([
    '/c:/My Mod/events/a.txt',
    '/c%3A/My Mod/events/a.txt',
    '\\c:\\My Mod\\events\\a.txt',
    '/c/My Mod/events/a.txt',
    '/mnt/c/My Mod/events/a.txt',
    '/cygdrive/c/My Mod/events/a.txt',
    'file:///c/My%20Mod/events/a.txt',
    'file:///c%3A/My%20Mod/events/a.txt',
    'file://c:/My Mod/events/a.txt',
  ])('on Windows, %s names a drive', (given) => {
    expect(locate('C:\\My Mod', given, win32)).toBe('c:\\My Mod\\events\\a.txt');
  });

  test('a folder of one letter is a drive only on Windows, and not when the mod lies in it', () => {
    expect(locate('/mod', '/c/a.txt', posix)).toBe('/c/a.txt');
    expect(locate('D:\\m\\mod', '/m/mod/a.txt', win32)).toBe('D:\\m\\mod\\a.txt');
    expect(locate('D:\\m\\mod', 'c/a.txt', win32)).toBe('D:\\m\\mod\\c\\a.txt');
    expect(locate('D:\\mod', 'file://nas/c/a.txt', win32)).toBe('\\\\nas\\c\\a.txt');
  });

  test('on Windows, letter case does not matter and drives do', () => {
    expect(within('C:\\Mods\\A', 'c:\\mods\\a\\events\\x.txt', win32)).toBe('events\\x.txt');
    expect(within('C:\\Mods\\A', 'D:\\Mods\\A\\x.txt', win32)).toBeUndefined();
    expect(within('C:\\Mods\\A', 'C:\\Mods\\AB\\x.txt', win32)).toBeUndefined();
  });
});

describe('bounds', () => {
  test('any value shrinks to the bound, and one that fits is left alone', () => {
    const values = fc.array(fc.jsonValue({ maxDepth: 4 }), { size: 'large' });
    fc.assert(
      fc.property(values, fc.integer({ min: 200, max: 3000 }), (value, bound) => {
        const shrunk = shrink(value, bound);
        expect(JSON.stringify(shrunk.value).length).toBeLessThanOrEqual(bound);
        expect(shrunk.cut.length === 0).toBe(JSON.stringify(value).length <= bound);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test('a long list is cut, and the summary beside it is not', () => {
    const names = Array.from({ length: 5000 }, (_, index) => `name_${index}`);
    const { value, cut } = shrink({ data: { summary: 'many', names } }, 10_000);
    expect([cut, value.data.summary]).toEqual([['names'], 'many']);
    expect(value.data.names.length).toBeGreaterThan(700);
    expect(value.data.names).toEqual(names.slice(0, value.data.names.length));
  });

  test('following the cursor gives every item once', () => {
    fc.assert(
      fc.property(fc.array(fc.string()), fc.integer({ min: 1, max: 9 }), fc.nat(60), (all, limit, characters) => {
        const seen: string[] = [];
        for (let cursor: number | null = 0; cursor !== null;) {
          const next = pageOfList({} as never, all, { limit, cursor }, String, characters);
          seen.push(...next.items);
          cursor = next.counts.nextCursor;
        }
        expect(seen).toEqual(all);
      }),
      { seed: 1 },
    );
  });
});
