import { renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { EditorBuffer, openEngine } from '../../src/engine/api';
import { planWorkspace } from '../../src/engine/setup-api';
import { engineOn, problemsOf } from '../support/engine';
import { BOM, tempFolder, writeFiles } from '../support/files';
import { later } from './docks';

/** Paths that another program holds, as on Windows: they can be examined, but not opened or listed. */
const held = vi.hoisted(() => new Set<string>());
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const { resolve } = await import('node:path');
  const unlessHeld =
    (read) =>
    (path, ...rest) => {
      if (held.has(resolve(path)) && fs.existsSync(path)) throw Object.assign(new Error('held'), { code: 'EBUSY' });
      return read(path, ...rest);
    };
  return {
    ...fs,
    openSync: unlessHeld(fs.openSync),
    readFileSync: unlessHeld(fs.readFileSync),
    readdirSync: unlessHeld(fs.readdirSync),
  };
});
afterEach(() => held.clear());

const RULES = {
  'rules/a.cwt': `types = { type[dock] = { path = "game/common/docks" } }
dock = {
  ## cardinality = 0..inf
  next = <dock>
  ## cardinality = 0..inf
  open = bool
  ## cardinality = 0..inf
  icon = filepath
}`,
};
const DOCKS = 'common/docks/a.txt';

/** Version `n` of the file has its only fault on line `n`, so a diagnostic tells which text was checked. */
const textOf = (version: number) => `${'\n'.repeat(version - 1)}a = { open = maybe } # é`;
const SAVED_AS = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(BOM + text.replaceAll('\n', '\r\n')),
  (text: string) => Buffer.from(text, 'latin1'),
];

/** What should count, with texts as numbers and 0 for a missing file. It knows nothing of scans or engines. */
class Model {
  disk = 1;
  /** The disk, as last seen while the file could be read. */
  seen?: number;
  buffer?: { text: number; dirty: boolean; base?: number };

  get source() {
    const { buffer, seen } = this;
    if (!buffer) return 'disk';
    if (seen === undefined || seen === buffer.base || seen === buffer.text) return 'buffer';
    return buffer.dirty ? 'conflict' : 'disk';
  }

  look(isHeld: boolean) {
    if (!this.buffer || (isHeld && this.disk > 0)) return;
    this.seen = this.disk;
    this.buffer.base ??= this.disk;
  }

  open(text: number, dirty: boolean) {
    this.seen = undefined;
    this.buffer = { text, dirty };
  }

  saved(isHeld: boolean) {
    this.open(this.buffer.text, false);
    this.look(isHeld);
    this.buffer.dirty = this.seen !== undefined && this.seen !== this.buffer.text;
  }

  edit(text: number, dirty: boolean) {
    const { buffer, seen } = this;
    const isReload = this.source !== 'buffer' && seen === text;
    if (seen === buffer.text) buffer.base = seen;
    if (isReload || (!dirty && (buffer.dirty || text !== buffer.text))) buffer.base = text;
    Object.assign(buffer, { text, dirty: dirty && !isReload });
  }
}

test('the text that counts follows a plain model, whatever the order of events', () => {
  const step = fc.record({
    action: fc.constantFrom(
      ...['open', 'open', 'edit', 'edit', 'save', 'saved', 'reload', 'close', 'write', 'write', 'delete'],
      ...['hold', 'release', 'work', 'restart', 'restart', 'ask', 'ask'],
    ),
    version: fc.integer({ min: 1, max: 3 }),
    dirty: fc.boolean(),
    savedAs: fc.constantFrom(...SAVED_AS),
  });
  const property = fc.property(fc.array(step, { minLength: 5, maxLength: 30, size: 'max' }), (steps) => {
    held.clear();
    const mod = engineOn({ ...RULES, [DOCKS]: textOf(1) }, { cacheFolder: tempFolder() });
    const path = join(mod.root, DOCKS);
    const model = new Model();
    let { engine } = mod;
    let time = 1e9;
    let buffer: EditorBuffer | undefined;
    const edit = (version: number, dirty: boolean) => {
      model.look(held.has(path));
      model.edit(version, dirty);
      buffer.update(textOf(version), dirty);
      engine.followBuffer(path, buffer);
    };
    const write = (version: number, savedAs) => {
      if (version > 0) writeFileSync(path, savedAs(textOf(version)));
      else rmSync(path, { force: true });
      // Stamps are trusted here, so each write needs a time of its own.
      time++;
      for (const each of version > 0 ? [path, dirname(path)] : [dirname(path)]) utimesSync(each, time, time);
      model.disk = version;
    };
    const ask = () => {
      engine.refresh();
      model.look(held.has(path));
      const problems = problemsOf(engine, mod.root);
      const version = model.source === 'disk' ? model.disk : model.buffer.text;
      const expected = version > 0 ? [`${DOCKS}:${version} CW240`] : [];
      // A file that is held is either known already, or reported as unchecked.
      const isUnread = held.has(path) && model.source === 'disk' && problems[0] === `${DOCKS}:1 CW277`;
      expect([engine.fileState(path).source, isUnread ? expected : problems]).toEqual([model.source, expected]);
    };
    for (const { action, version, dirty, savedAs } of steps) {
      const isHeld = held.has(path);
      if (action === 'open' && !buffer) {
        model.open(version, dirty);
        model.look(isHeld);
        engine.followBuffer(path, (buffer = new EditorBuffer(path, textOf(version), dirty)));
      } else if (action === 'edit' && buffer) edit(version, true);
      else if (action === 'reload' && buffer && model.disk > 0) edit(model.disk, dirty);
      else if (action === 'save' && buffer && !isHeld) write(model.buffer.text, savedAs);
      // The news of a save is a step of its own, since anything can happen before it arrives.
      else if (action === 'saved' && buffer) {
        model.saved(isHeld);
        buffer.markSaved();
        engine.followBuffer(path, buffer);
      } else if (action === 'close') {
        engine.closeBuffer(path);
        buffer = model.buffer = undefined;
      } else if (action === 'write' && !isHeld) write(version, savedAs);
      else if (action === 'delete' && !isHeld) write(0, savedAs);
      else if (action === 'hold') {
        // The model would otherwise have to know whether a scan happened to read the last write in time.
        buffer?.compareWithDisk();
        model.look(isHeld);
        if (!isHeld && dirty) write(version, savedAs);
        held.add(path);
      } else if (action === 'release') held.clear();
      else if (action === 'work') for (let slices = version ** 2; slices > 0; slices--) engine.work(0);
      else if (action === 'restart') {
        engine.saveCache();
        engine = openEngine(engine.plan);
        if (buffer) engine.followBuffer(path, buffer);
      } else if (action === 'ask') ask();
    }
    held.clear();
    ask();
  });
  later(() => fc.assert(property, { seed: 14, numRuns: Number(process.env.PROPERTY_RUNS ?? 100) }));
});

test('text that is opened before the scan reaches its file counts, and is no conflict once it is called unsaved', () => {
  const { engine, root, problems } = engineOn({ ...RULES, [DOCKS]: textOf(1) });
  const path = join(root, DOCKS);
  engine.setBuffer(path, textOf(2), false);
  expect(problems()).toEqual([`${DOCKS}:2 CW240`]);
  engine.setBuffer(path, textOf(2), true);
  engine.refresh();
  expect(engine.fileState(path).source).toBe('buffer');
});

test('a conflict from before the buffer was known outlasts typing, and ends with a save', () => {
  const path = join(tempFolder({ 'a.txt': 'theirs' }), 'a.txt');
  const buffer = new EditorBuffer(path, 'mine', false);
  buffer.markConflict();
  buffer.update('mine too', true);
  expect(buffer.source).toBe('conflict');
  writeFileSync(path, 'mine too');
  buffer.update('mine too', false);
  buffer.update('more', true);
  expect(buffer.source).toBe('buffer');
});

test('a save that cannot encode every letter is no conflict', () => {
  const path = join(tempFolder({ 'a.txt': '' }), 'a.txt');
  const buffer = new EditorBuffer(path, 'Łódź', true);
  writeFileSync(path, Buffer.from('?ód?', 'latin1'));
  buffer.update('Łódź', false);
  buffer.markSaved();
  buffer.update('Łódź!', true);
  expect(buffer.source).toBe('buffer');
});

describe('what could not be read is tried again', () => {
  const USES = { ...RULES, [DOCKS]: 'a = { next = old }', 'game/common/docks/old.txt': 'old = { }' };

  test.each(['mod/common/docks/a.txt', 'game/common/docks/old.txt', 'game/common/docks', 'game'])('%s', (path) =>
    later(() => {
      const { engine, folder, root, problems } = engineOn(USES, { cacheFolder: tempFolder() });
      held.add(join(folder, path));
      expect(problems()).toHaveLength(1);
      engine.saveCache();
      engine.refresh();
      expect(engine.sweep()).toBe(false);
      held.clear();
      expect(problemsOf(openEngine(engine.plan), root)).toEqual([]);
      expect([engine.sweep(), problems()]).toEqual([true, []]);
    }),
  );

  test('rules, by a new engine', () => {
    const { engine, folder, problems } = engineOn(USES);
    held.add(join(folder, 'rules/a.cwt'));
    expect([problems(), engine.isOutdated]).toEqual([['../rules/a.cwt:1 CW600'], false]);
    held.clear();
    expect(engine.isOutdated).toBe(true);
  });

  test('a descriptor, by a new plan', () => {
    const root = tempFolder({ 'descriptor.mod': 'name = Docks', [DOCKS]: '' });
    held.add(join(root, 'descriptor.mod'));
    const setup = planWorkspace({ folders: [root], storage: tempFolder(), overrides: { closedWorld: true } });
    expect(setup.isStale()).toBe(false);
    held.clear();
    expect(setup.isStale()).toBe(true);
  });

  test('and a folder keeps its files meanwhile', () =>
    later(() => {
      const { engine, root, problems } = engineOn({ ...RULES, [DOCKS]: textOf(1) });
      problems();
      writeFiles(root, { 'common/docks/b.txt': '\nb = { open = maybe }' });
      held.add(join(root, 'common/docks'));
      engine.refresh();
      expect(problems()).toEqual([`${DOCKS}:1 CW240`]);
      held.clear();
      engine.refresh();
      expect(problems()).toEqual([`${DOCKS}:1 CW240`, 'common/docks/b.txt:2 CW240']);
    }));
});

test.each([
  ['gfx/Dock.dds', 'gfx/Dock.dds', 'gfx/dock.dds'],
  ['Gfx/dock.dds', 'Gfx', 'gfx'],
])('where letter case is ignored, a new spelling of %s is noticed, also across a restart', async (icon, from, to) => {
  const platform = Object.getOwnPropertyDescriptor(process, 'platform');
  if (process.platform === 'linux') Object.defineProperty(process, 'platform', { value: 'darwin' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', platform));
  vi.resetModules();
  const api = await import('../../src/engine/api');
  const files = { ...RULES, [DOCKS]: 'a = { icon = "gfx/dock.dds" }', [icon]: '' };
  const { engine, root } = later(() => engineOn(files, { cacheFolder: tempFolder(), closedWorld: true }));
  later(() => {
    const running = api.openEngine(engine.plan);
    expect(problemsOf(running, root)).toEqual([`${DOCKS}:1 CW113`]);
    running.saveCache();
    // Wine ignores a rename that changes only letter case.
    renameSync(join(root, from), join(root, 'between'));
    renameSync(join(root, 'between'), join(root, to));
    running.refresh();
    expect([problemsOf(running, root), problemsOf(api.openEngine(engine.plan), root)]).toEqual([[], []]);
  });
});
