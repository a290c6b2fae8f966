/** Targets for what is not script: images, zips, the launcher's files, and the game's log and dumps. */
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { PNG } from 'pngjs';
import { Names } from '../../src/engine/base/names';
import { commandDump as hoi4Commands } from '../../src/engine/games/hoi4/command-dump';
import { scriptDump } from '../../src/engine/games/hoi4/script-dump';
import { commandDump as stellarisCommands } from '../../src/engine/games/stellaris/command-dump';
import { decodeImage, shrunk, toDataUri } from '../../src/engine/image-api';
import * as logs from '../../src/engine/schema/logs';
import { isWithin, planWorkspace } from '../../src/engine/setup-api';
import { launcherDatabaseReader } from '../../src/engine/setup/planning/launcher-database';
import { readZipEntry, zipEntries } from '../../src/engine/setup/zip';
import { dds, noise } from '../drawings/support';
import { launcherDatabase } from '../support/launcher';
import type { Dice } from './inputs';
import { filesIn, open, type Subject } from './targets';

/** A reader may refuse its input with a sentence, but not with a slip of its own. */
function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error.constructor !== Error) throw error;
    return undefined;
  }
}

function tga(type: number, bits: number, hasPalette = false) {
  const header = [
    0,
    Number(hasPalette),
    type,
    0,
    0,
    0,
    Number(hasPalette),
    hasPalette ? 24 : 0,
    0,
    0,
    0,
    0,
    9,
    0,
    7,
    0,
  ];
  return Buffer.concat([Buffer.from([...header, bits, 0]), noise(1200)]);
}

function image(subject: Subject, dice: Dice) {
  const formats = [
    ...['DXT1', 'DXT3', 'DXT5'].map((fourCc) => ({ fourCc })),
    ...[87, 98].map((dxgi) => ({ dxgi })),
    { bits: 16, masks: [0xf800, 0x7e0, 0x1f, 0] },
    { bits: 24, masks: [0xff0000, 0xff00, 0xff, 0] },
  ];
  const made = [
    ...formats.map((format) => dds(9, 7, format, noise(400))),
    ...[tga(1, 8, true), tga(2, 16), tga(2, 32), tga(3, 8), tga(9, 8, true), tga(10, 24)],
    PNG.sync.write({ width: 9, height: 7, data: noise(9 * 7 * 4) } as PNG),
  ];
  const files = filesIn(subject.mod, /\.(dds|tga|png)$/);
  return () => {
    const bytes = dice.damage(files.length > 0 && dice.below(2) ? readFileSync(dice.pick(files)) : dice.pick(made));
    subject.trying('image', bytes);
    const bitmap = unlessRefused(() => decodeImage(bytes));
    if (!bitmap) return;
    assert.equal(bitmap.data.length, 4 * bitmap.width * bitmap.height);
    toDataUri(shrunk(bitmap, 32));
  };
}

function zip(subject: Subject, dice: Dice) {
  const file = join(subject.scratch, 'a.zip');
  const contents = { 'common/a.txt': Buffer.from('a = { }\n'.repeat(20)), 'gfx/': Buffer.alloc(0), 'a./b': noise(30) };
  const zips = ([0, 6] as const).map((level) => Buffer.from(zipSync(contents, { level, mtime: 1e12 })));
  return () => {
    const bytes = dice.damage(dice.pick(zips), Infinity);
    subject.trying(file, bytes);
    writeFileSync(file, bytes);
    for (const entry of unlessRefused(() => zipEntries(file)) ?? []) {
      assert(isWithin(subject.scratch, join(subject.scratch, entry.path)), entry.path);
      assert.equal(unlessRefused(() => readZipEntry(file, entry).length) ?? entry.size, entry.size);
    }
  };
}

const LAUNCHER_FILES = {
  'dlc_load.json': '{"enabled_mods": ["mod/a.mod", "mod/own"], "disabled_dlcs": ["dlc/a/a.dlc"]}',
  'content_load.json': '{"enabledMods": [{"path": "mod/b"}], "disabledDLC": [{"paradoxAppId": "off"}]}',
  'playsets.json':
    '{"playsets": [{"isActive": true, "orderedListMods": [{"path": "mod/b", "isEnabled": true}], "DLC": [{}]}]}',
  'mod/a.mod': 'name = "a" path = "mod/b" archive = "mod/a.zip" dependencies = { "own" } replace_path = "common"',
  'game/dlc/a/a.dlc': 'name = "a" archive = "dlc/a/a.zip" pops_id = "off"',
};

/** One file is damaged at a time, and the mod must still be planned. */
async function launcher(subject: Subject, dice: Dice) {
  const at = (path: string) => join(subject.scratch, path);
  const files = { ...LAUNCHER_FILES, 'launcher-v2.sqlite': await launcherDatabase() };
  for (const folder of ['mod/own/common', 'mod/b/common', 'game/common', 'game/dlc/a'])
    mkdirSync(at(folder), { recursive: true });
  for (const mod of ['own', 'b']) writeFileSync(at(`mod/${mod}/descriptor.mod`), `name = "${mod}"`);
  writeFileSync(at('game/dlc/a/a.zip'), zipSync({ 'common/a.txt': noise(9) }));
  const overrides = { game: subject.game, rules: subject.rules, gamePath: at('game'), playset: true };
  const input = { folders: [at('mod/own')], storage: at('storage'), overrides };
  const machine = { steamRoots: () => [], documents: () => [] };
  const readLauncherDatabase = await launcherDatabaseReader();
  return () => {
    const [name, content] = dice.pick(Object.entries(files));
    const language = name.endsWith('.json') ? 'json' : 'script';
    const whole = Buffer.from(content);
    const bytes = typeof content === 'string' ? dice.mutate(whole, language) : dice.damage(whole, Infinity);
    subject.trying(name, bytes);
    writeFileSync(at(name), bytes);
    if (name.includes('/')) writeFileSync(at('dlc_load.json'), files['dlc_load.json']);
    try {
      const [{ plan }] = planWorkspace(input, { machine, readLauncherDatabase }).projects;
      assert(plan.layers.some(({ origin }) => origin === 'workspace'));
    } finally {
      if (name.includes('/')) writeFileSync(at(name), whole);
      rmSync(at(name.includes('/') ? 'dlc_load.json' : name));
    }
  };
}

function errorLog(subject: Subject, dice: Dice) {
  const engine = open(subject);
  const log = join(subject.scratch, 'error.log');
  const paths = engine.project.loadedFiles().map(({ path }) => path);
  return () => {
    const bytes = Buffer.from(dice.soup('log', 120).replaceAll('FILE', () => dice.pick(paths)));
    subject.trying(log, bytes);
    // The reader takes an addition and a new log in different ways.
    writeFileSync(log, bytes, { flag: dice.pick(['w', 'a']) });
    const answer = engine.query('gameLog', { log });
    assert('entries' in answer);
    for (const { message, count, line } of answer.entries)
      assert(
        count > 0 && Number.isSafeInteger(line ?? 1) && (line ?? 1) > 0 && !/[^\P{Cc}\n\t]/u.test(message),
        message,
      );
  };
}

export function readAsEveryDump(bytes: Buffer) {
  for (const read of [logs.parseLog, logs.parseLinks]) read(bytes, 'commas');
  const readers = [
    ...[logs.parseSavedScopes, logs.parseScopeTypes, logs.parseOnActions, logs.parseModifiers],
    ...[logs.parseCombinedLog, logs.readModifierTags, stellarisCommands.read],
  ];
  for (const read of readers) read(bytes);
  logs.readModifierLog(bytes, new Names('utf8'), () => {});
  const words = [
    ...hoi4Commands.read(bytes).map(({ word }) => word),
    ...(scriptDump.read(bytes).trigger?.keys() ?? []),
  ];
  assert(words.every((word) => typeof word === 'string'));
}

const HOI4_DUMP = JSON.stringify({
  triggers: { a: { description: 'b', supported_scope: ['STATE'] } },
  modifiers: [{ name: 'c', type: 'bool' }],
  loc_objects: { Country: { promotions: [{ name: 'Capital' }], properties: [{ name: 'GetName' }] } },
});

const dump = (subject: Subject, dice: Dice) => () => {
  const bytes = dice.below(2) ? Buffer.from(dice.soup('dump', 200)) : dice.mutate(Buffer.from(HOI4_DUMP), 'json');
  subject.trying('dump', bytes);
  readAsEveryDump(bytes);
};

export const FORMATS = { image, zip, launcher, 'error-log': errorLog, dump };
