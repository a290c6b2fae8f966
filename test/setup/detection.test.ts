import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { detectProject } from '../../src/engine/setup-api';
import { corpus, hasCorpus } from '../support/corpus';
import { BOM, tempFolder } from '../support/files';

const files = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));
const rules = (folder: string) => files(...[...'abcdef'].map((name) => `${folder}/${name}.cwt`));
const launcher = (name: string) => `name = "${name}"\npath = "mod/${name}"`;
const WORKSHOP = 'steamapps/Workshop/content/3450310';

/** Each row: the files, the opened folder, then the kind, game and root that it must give. */
const CASES: Record<string, [Record<string, string>, string, string, string?, string?]> = {
  'a path that does not name the game': [
    files('frontière 2/descriptor.mod', 'frontière 2/common/national_focus/fc.txt', 'frontière 2/history/states/1.txt'),
    'frontière 2',
    'mod',
    'hoi4',
    'frontière 2',
  ],
  'a lone common folder': [files('m/common/notes.txt'), 'm', 'unsupported'],
  'a lone metadata file': [{ 'm/.metadata/metadata.json': '{}' }, 'm', 'unsupported'],
  'a Go module': [{ 'm/go.mod': 'module example\n', 'm/common/a.txt': '' }, 'm', 'unsupported'],
  'a program with YAML in common and events': [files('m/common/a.yml', 'm/events/b.yaml'), 'm', 'unsupported'],
  'a program with a units folder': [files('m/units/metric.txt', 'm/src/a.c'), 'm/src', 'unsupported'],
  'a descriptor alone, which is never Stellaris': [files('m/descriptor.mod'), 'm', 'mod', 'paradox', 'm'],
  'other letter case': [files('m/Descriptor.MOD', 'm/Common/Ship_Sizes/a.TXT'), 'm', 'mod', 'stellaris', 'm'],
  'two content folders': [files('m/common/a.txt', 'm/events/b.txt'), 'm', 'mod', 'paradox', 'm'],
  'one folder that only one game has': [files('m/common/tradenodes/a.txt'), 'm', 'mod', 'eu4', 'm'],
  'the game id in metadata with a BOM': [
    { 'm/.metadata/metadata.json': `${BOM}{"game_id": "victoria3"}` },
    'm',
    'mod',
    'vic3',
    'm',
  ],
  'an EU5 mod, from inside': [
    { 'm/.metadata/metadata.json': '{}', ...files('m/in_game/common/advances/a.txt', 'm/in_game/events/a.txt') },
    'm/in_game',
    'mod',
    'eu5',
    'm',
  ],
  'CK3, whose title holds that of CK2': [
    files('Crusader Kings III/mod/m/descriptor.mod'),
    'Crusader Kings III/mod/m',
    'mod',
    'ck3',
    'Crusader Kings III/mod/m',
  ],
  'a subfolder of a mod': [files('m/descriptor.mod', 'm/events/deep/a.txt'), 'm/events/deep', 'mod', 'paradox', 'm'],
  'the only mod in a repository': [files('r/mod/descriptor.mod', 'r/README.md'), 'r', 'mod', 'paradox', 'r/mod'],
  'the folder of launcher files': [
    { 'mod/a.mod': launcher('a'), 'mod/b.mod': launcher('b'), ...files('mod/a/events/x.txt', 'mod/b/events/x.txt') },
    'mod',
    'ambiguous',
  ],
  'a bare folder among launcher files': [
    { 'mod/a.mod': launcher('a'), 'mod/bare/x.md': '' },
    'mod/bare',
    'unsupported',
  ],
  'a launcher file beside the mod': [
    { 'mod/x.mod': launcher('a'), 'mod/a/x.md': '' },
    'mod/a',
    'mod',
    'paradox',
    'mod/a',
  ],
  'inside a Workshop item': [files(`${WORKSHOP}/7/a/b.txt`), `${WORKSHOP}/7/a`, 'mod', 'eu5', `${WORKSHOP}/7`],
  "the Workshop's folder of a game": [files(`${WORKSHOP}/7/a`, `${WORKSHOP}/8/a`), WORKSHOP, 'ambiguous'],
  'a rule set': [
    { ...rules('r/config'), ...files('r/config/common/a.txt', 'r/config/map/b.cwt') },
    'r',
    'cwt-only',
    undefined,
    'r',
  ],
  'a mod with rules inside': [
    { ...rules('m/rules'), ...files('m/common/interest_groups/a.txt') },
    'm',
    'mod',
    'vic3',
    'm',
  ],
  'a mod beside a rule set': [{ ...rules('p/rules'), ...files('p/m/descriptor.mod') }, 'p', 'mod', 'paradox', 'p/m'],
  'an install': [files('g/binaries/ck3.exe', 'g/game/common/a.txt'), 'g', 'vanilla', 'ck3', 'g'],
  'a mod inside an install': [
    files('g/v2game.exe', 'g/common/a.txt', 'g/mod/m/common/a.txt', 'g/mod/m/poptypes/a.txt'),
    'g/mod/m',
    'mod',
    'vic2',
    'g/mod/m',
  ],
};

test.each(Object.entries(CASES))('%s', (_, [content, opened, kind, gameId, root]) => {
  const folder = tempFolder(content);
  const found = detectProject(join(folder, opened));
  expect([found.kind, found.gameId, found.matchedAt]).toEqual([kind, gameId, root && join(folder, root)]);
});

test('says which game and why', () => {
  const mod = tempFolder(files('descriptor.mod', 'common/national_focus/a.txt'));
  expect(detectProject(mod).reason).toBe('Hearts of Iron IV mod, going by descriptor.mod, common/national_focus.');
});

test('the configured game folder is the base game', () => {
  const game = tempFolder(files('common/ideas/a.txt'));
  const found = detectProject(join(game, 'common'), { cache: { hoi4: game } });
  expect(found).toMatchObject({ kind: 'vanilla', gameId: 'hoi4', matchedAt: game });
});

test('the game setting picks the game, while only the option makes any folder a mod', () => {
  const [mod, other] = [tempFolder(files('common/ship_sizes/a.txt')), tempFolder(files('events/a.txt'))];
  expect(detectProject(mod, { game: 'eu4' }).gameId).toBe('eu4');
  expect(detectProject(other, { game: 'eu4' }).kind).toBe('unsupported');
  expect(detectProject(other, {}, { game: 'eu4' })).toMatchObject({ kind: 'mod', gameId: 'eu4', matchedAt: other });
});

test('a link loop ends', () => {
  const folder = tempFolder(files('a/x.md'));
  symlinkSync(folder, join(folder, 'a/loop'), 'junction');
  expect(detectProject(folder).kind).toBe('unsupported');
});

describe.skipIf(!hasCorpus)('real projects', () => {
  const mods = `ck2-large ck3-small eu4-large eu4-small eu5-small hoi4-large hoi4-small ir-small stellaris-large
    stellaris-small vic2-large vic3-small`;
  test.each(mods.split(/\s+/))('mod-%s, under a name that gives nothing away', (name) => {
    const link = join(tempFolder(), 'project');
    symlinkSync(corpus(`mod-${name}`), link, 'junction');
    expect(detectProject(link)).toMatchObject({ kind: 'mod', gameId: name.split('-')[0].replace('ir', 'imperator') });
  });

  test.each(['stellaris', 'hoi4', 'eu4', 'vic2', 'ck2'])('rules-%s', (name) => {
    expect(detectProject(corpus(`rules-${name}`)).kind).toBe('cwt-only');
  });
});
