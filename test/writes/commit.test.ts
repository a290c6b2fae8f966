import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { auditFile } from '../../src/bridge/writes/audit';
import { diskContent, sha256 } from '../../src/bridge/writes/change';
import { commit, stopWrites } from '../../src/bridge/writes/commit';
import { resolveInMod } from '../../src/bridge/writes/confine';
import { WRITE_LIMITS } from '../../src/bridge/writes/limits';
import { lockPath, withLock } from '../../src/bridge/writes/lock';
import { recoverAtStart } from '../../src/bridge/writes/recovery';
import { storeOf } from '../../src/bridge/writes/store';
import { bufferEdits, diffOf, textHash, textOf } from '../../src/bridge/writes/text';
import { pastWrites, undo } from '../../src/bridge/writes/undo';
import { spliced } from '../../src/lsp/contract/splices';
import { applyPatch, parsePatch, structuredPatch } from 'diff';
import { tempFolder } from '../support/files';
import { snapshot } from './snapshot';

/** Called before each step that changes a disk. What it throws, that step throws. */
const disk = vi.hoisted(() => ({
  before: (() => {}) as (step: string, path: string) => unknown,
  /** The same for each step that reads. */
  beforeRead: (() => {}) as (step: string, path: string) => unknown,
}));

vi.mock('node:fs/promises', async (original) => {
  const real = await original<Record<string, (...args: unknown[]) => unknown>>();
  const watched = ['writeFile', 'rename', 'mkdir', 'rm', 'rmdir', 'chmod', 'open'].map((step) => [
    step,
    async (...args) => (disk.before(step, String(args[step === 'rename' ? 1 : 0])), real[step](...args)),
  ]);
  const reads = ['readFile', 'readdir', 'stat'].map((step) => [
    step,
    async (...args) => (disk.beforeRead(step, String(args[0])), real[step](...args)),
  ]);
  return { ...real, ...Object.fromEntries([...watched, ...reads]) };
});

const heal = () => void (disk.before = disk.beforeRead = () => {});
afterEach(heal);

function fail(code: string): never {
  throw Object.assign(new Error(`${code}: injected`), { code });
}

/** A mod whose language server is down, which a commit and an undo must not mind. */
function setUp() {
  const folder = tempFolder({ 'events/a.txt': 'old a', 'events/b.txt': 'old b' });
  const settings = { readOnly: false };
  const abort = new AbortController();
  const log: string[] = [];
  const host = {
    folder,
    storage: tempFolder(),
    settings: () => settings,
    detect: () => ({}),
    log: (line) => log.push(line),
  };
  const backend = { active: false, send: () => Promise.reject(new Error('down')) };
  const context = { host, backend, signal: abort.signal, client: 'test' } as never;
  const change = (path, before, after) => ({
    file: join(folder, path),
    place: 'disk' as const,
    before: before && Buffer.from(before),
    after: Buffer.from(after),
    encoding: 'utf8' as const,
  });
  const put = (...changes) => commit(context, { tool: 'test', summary: 'Test' }, changes);
  const three = () =>
    put(
      change('events/a.txt', 'old a', 'new a'),
      change('common/new/c.txt', null, 'new c'),
      change('events/b.txt', 'old b', 'new b'),
    );
  const store = storeOf(context);
  const audited = () => readFileSync(auditFile(store), 'utf8').trim().split('\n');
  const restart = () => (heal(), recoverAtStart(host as never));
  return {
    folder,
    host,
    store,
    settings,
    abort,
    log,
    context,
    change,
    put,
    three,
    audited,
    restart,
    old: snapshot(folder),
  };
}

describe('a commit of three files', () => {
  type Mod = ReturnType<typeof setUp>;
  const faults: Record<string, (mod: Mod, stepsSince: number) => void> = {
    'one step fails': (_mod, since) => since === 0 && fail('ENOSPC'),
    'the caller cancels': ({ abort }) => abort.abort(),
    'writes are switched off': ({ settings }) => void (settings.readOnly = true),
    'the bridge stops': ({ host }) => void stopWrites(host as never),
    'nothing more reaches the disk': () => fail('EIO'),
  };

  it.each(Object.keys(faults))('is all or nothing when, at any step, %s', async (name) => {
    const whole = setUp();
    let steps = 0;
    disk.before = () => void steps++;
    await whole.three();
    const written = snapshot(whole.folder);
    expect(Object.values(written)).toEqual(expect.arrayContaining(['new a', 'new b', 'new c']));

    let failures = 0;
    for (let faultAt = 0; faultAt < steps; faultAt++) {
      const mod = setUp();
      let step = 0;
      disk.before = () => step++ >= faultAt && faults[name](mod, step - 1 - faultAt);
      const error = await mod.three().then(
        () => undefined,
        (thrown) => thrown,
      );
      if (error) failures++;
      if (error?.code !== 'rollback_pending')
        expect(snapshot(mod.folder), `step ${faultAt}`).toEqual(error ? mod.old : written);

      mod.settings.readOnly = false;
      await mod.restart();
      expect(snapshot(mod.folder), `step ${faultAt}, restarted`).toEqual(error ? mod.old : written);
      expect(await pastWrites(mod.context)).toHaveLength(error ? 0 : 1);
    }
    expect(failures).toBeGreaterThan(15);
  });

  async function cutOffHalfway() {
    const mod = setUp();
    let dead = false;
    disk.before = (step, path) => (dead ||= step === 'rename' && path.endsWith('b.txt')) && fail('EIO');
    await expect(mod.three()).rejects.toMatchObject({ code: 'rollback_pending' });
    expect(readFileSync(join(mod.folder, 'events/a.txt'), 'utf8')).toBe('new a');
    return mod;
  }

  it('is rolled back at the next start, around what the person has edited since', async () => {
    const mod = await cutOffHalfway();
    writeFileSync(join(mod.folder, 'events/a.txt'), 'mine');
    await mod.restart();
    expect(snapshot(mod.folder)).toEqual({ ...mod.old, [join('events', 'a.txt')]: 'mine' });
    expect(JSON.parse(mod.audited().at(-1))).toMatchObject({ event: 'rolled_back', files: ['common/new/c.txt'] });
  });

  it('is left alone by a read-only start, and rolled back before the next write', async () => {
    const mod = await cutOffHalfway();
    const halfway = snapshot(mod.folder);
    mod.settings.readOnly = true;
    await mod.restart();
    expect(snapshot(mod.folder)).toEqual(halfway);
    mod.settings.readOnly = false;
    await mod.put(mod.change('events/a.txt', 'old a', 'old a'));
    expect(snapshot(mod.folder)).toEqual(mod.old);
  });

  it('with a garbled record is reported, keeps the old contents, and blocks no later write', async () => {
    const mod = await cutOffHalfway();
    const entry = join(mod.store, 'undo', readdirSync(join(mod.store, 'undo'))[0]);
    writeFileSync(join(entry, 'pending.json'), '{"version":1,"fi');
    await mod.restart();
    expect(mod.log.join()).toMatch(/did not finish and its record is damaged/);
    expect(readFileSync(join(entry, '0.before'), 'utf8')).toBe('old a');
    await mod.put(mod.change('events/b.txt', 'old b', 'next'));
  });

  it('is a conflict when a file changes at the last moment', async () => {
    const mod = setUp();
    disk.before = (step, path) =>
      step === 'rename' && path.endsWith('c.txt') && writeFileSync(join(mod.folder, 'events/b.txt'), 'mine');
    await expect(mod.three()).rejects.toMatchObject({ code: 'conflict' });
    expect(snapshot(mod.folder)).toEqual({ ...mod.old, [join('events', 'b.txt')]: 'mine' });
  });

  it('is a conflict when one byte of a large file has changed, wherever it is', async () => {
    const { folder, change, put } = setUp();
    const read = 'a'.repeat(600_000);
    for (const at of [0, 262_143, 262_144, 599_999]) {
      writeFileSync(join(folder, 'events/a.txt'), `${read.slice(0, at)}b${read.slice(at + 1)}`);
      await expect(put(change('events/a.txt', read, 'new'))).rejects.toMatchObject({ code: 'conflict' });
    }
  });

  it('takes back the disk when the editor refuses the edit of a buffer', async () => {
    const mod = setUp();
    const editor = {
      buffer: (file) => (file.endsWith('a.txt') ? { text: 'typed', dirty: true, version: 2 } : undefined),
      edit: async () => false,
    };
    Object.assign(mod.host, { editor });
    const inBuffer = { ...mod.change('events/a.txt', 'typed', 'new a'), place: 'buffer' };
    await expect(mod.put(inBuffer, mod.change('events/b.txt', 'old b', 'new b'))).rejects.toMatchObject({
      code: 'conflict',
    });
    expect(snapshot(mod.folder)).toEqual(mod.old);
  });

  it('waits for a file that is held open, and names one that stays so', async () => {
    const mod = setUp();
    const holdFor = (tries) =>
      (disk.before = (step, path) => step === 'rename' && path.endsWith('b.txt') && tries-- > 0 && fail('EBUSY'));
    holdFor(Infinity);
    await expect(mod.three()).rejects.toMatchObject({
      code: 'file_locked',
      message: expect.stringContaining('events/b.txt'),
    });
    expect(snapshot(mod.folder)).toEqual(mod.old);
    holdFor(2);
    await mod.three();
    expect(readFileSync(join(mod.folder, 'events/b.txt'), 'utf8')).toBe('new b');
  });

  it.each(['EROFS', 'ENOSPC'])('writes nothing when the storage gives %s', async (code) => {
    const mod = setUp();
    disk.before = (_step, path) => path.startsWith(mod.store) && fail(code);
    await expect(mod.three()).rejects.toMatchObject({
      code: 'storage_unavailable',
      message: expect.stringContaining(mod.store),
    });
    expect(snapshot(mod.folder)).toEqual(mod.old);
  });

  it('honours a read-only file, and keeps the mode of the others', async () => {
    const mod = setUp();
    const [a, b] = ['a', 'b'].map((name) => join(mod.folder, `events/${name}.txt`));
    chmodSync(b, 0o444);
    await expect(mod.three()).rejects.toMatchObject({ code: 'file_read_only' });
    expect(snapshot(mod.folder)).toEqual(mod.old);
    chmodSync(b, 0o644);
    chmodSync(a, 0o660);
    const { mode } = statSync(a);
    await mod.three();
    expect(statSync(a).mode).toBe(mode);
  });

  it('gives up on a mod whose lock stays taken, and on no other mod', async () => {
    limit({ lockWaitMs: 100 });
    const mod = setUp();
    await withLock(mod.context, async () => {
      await expect(mod.three()).rejects.toMatchObject({ code: 'write_busy' });
      await setUp().three();
    });
    expect(snapshot(mod.folder)).toEqual(mod.old);
  });

  it('is rolled back when another process has taken its lock over', async () => {
    const mod = setUp();
    const editor = {
      buffer: (file) => (file.endsWith('a.txt') ? buffer : undefined),
      async edit(_file, _version, [{ text }]) {
        buffer.text = text;
        rmSync(lockPath(mod.context), { recursive: true, force: true });
        await delay(2500);
        return true;
      },
    };
    const buffer = { text: 'typed', dirty: true, version: 2 };
    Object.assign(mod.host, { editor });
    const inBuffer = { ...mod.change('events/a.txt', 'typed', 'new a'), place: 'buffer' };
    await expect(mod.put(inBuffer, mod.change('events/b.txt', 'old b', 'new b'))).rejects.toMatchObject({
      code: 'write_busy',
    });
    expect([buffer.text, snapshot(mod.folder)]).toEqual(['typed', mod.old]);
  });
});

function limit(lower: Partial<typeof WRITE_LIMITS>) {
  const usual = { ...WRITE_LIMITS };
  Object.assign(WRITE_LIMITS, lower);
  onTestFinished(() => void Object.assign(WRITE_LIMITS, usual));
}

describe('the undo journal', () => {
  it('takes a write back whole, with the folders that it made, and only once', async () => {
    const mod = setUp();
    const { id } = await mod.three();
    await undo(mod.context);
    expect(snapshot(mod.folder)).toEqual(mod.old);
    await expect(undo(mod.context)).rejects.toMatchObject({ code: 'nothing_to_undo' });
    await expect(undo(mod.context, id)).rejects.toThrow(/undone already/);
  });

  it('refuses to discard a later edit of any of the files', async () => {
    const mod = setUp();
    await mod.three();
    appendFileSync(join(mod.folder, 'common/new/c.txt'), ' and mine');
    const edited = snapshot(mod.folder);
    await expect(undo(mod.context)).rejects.toMatchObject({ code: 'conflict' });
    expect(snapshot(mod.folder)).toEqual(edited);
  });

  it.each([
    ['record.json', (text) => text.slice(0, 40), 'journal_damaged'],
    ['record.json', () => '\0\0\0', 'journal_damaged'],
    ['record.json', (text) => text.replace('"version":1', '"version":2'), 'journal_damaged'],
    ['record.json', (text) => text.replace('events/a.txt', '../a.txt'), 'outside_workspace'],
    ['0.before', (text) => text.slice(1), 'journal_damaged'],
  ])('changes nothing from a damaged %s, and still serves the sound writes', async (name, damage, code) => {
    const mod = setUp();
    const earlier = await mod.put(mod.change('events/b.txt', 'old b', 'new b'));
    const { id } = await mod.put(mod.change('events/a.txt', 'old a', 'new a'));
    const file = join(mod.store, 'undo', id, name);
    writeFileSync(file, damage(readFileSync(file, 'utf8')));
    const written = snapshot(mod.folder);
    await mod.restart();
    await expect(undo(mod.context)).rejects.toMatchObject({ code });
    expect(snapshot(mod.folder)).toEqual(written);
    await undo(mod.context, earlier.id);
    expect(readFileSync(join(mod.folder, 'events/b.txt'), 'utf8')).toBe('old b');
  });

  it.each([
    [{ undoWrites: 3 }, 3],
    [{ undoBytes: 25_000 }, 2],
    [{ undoBytes: 1 }, 1],
  ])('keeps the newest writes within %j', async (bound, kept) => {
    limit(bound);
    const mod = setUp();
    const ids = [];
    for (let i = 0; i < 5; i++)
      ids.unshift((await mod.put(mod.change(`events/${i}.txt`, null, 'x'.repeat(10_000)))).id);
    expect((await pastWrites(mod.context)).map(({ id }) => id)).toEqual(ids.slice(0, kept));
  });
});

it('keeps the audit log readable after a cut line, and bounded', async () => {
  const mod = setUp();
  await mod.three();
  appendFileSync(auditFile(mod.store), '{"version":1,"ti');
  await undo(mod.context);
  expect(JSON.parse(mod.audited()[2])).toMatchObject({ event: 'written', tool: 'undo_last_write', client: 'test' });
  limit({ auditBytes: 10 });
  await mod.three();
  expect(mod.audited()).toHaveLength(1);
  expect(readdirSync(mod.store)).toContain('audit.1.jsonl');
});

describe('a change as text', () => {
  const texts = (lineEnd: string) =>
    fc.string({ unit: fc.constantFrom('a', 'b', '😀', lineEnd, lineEnd), maxLength: 40, size: 'max' });
  const parts = fc
    .constantFrom('\n', '\r\n')
    .chain((lineEnd) =>
      fc.tuple(fc.constantFrom('', `é${lineEnd}`.repeat(150)), ...Array.from({ length: 4 }, () => texts(lineEnd))),
    );
  const check = ([margin, head, old, now, tail]) => {
    const [before, after] = [old, now].map((middle) => margin + head + middle + tail + margin);
    const start = Buffer.byteLength(margin + head);
    const splice = { start, end: start + Buffer.byteLength(old), bytes: Buffer.from(now).toString('latin1') };
    const { unified } = diffOf('a.txt', { place: 'disk' }, Buffer.from(before), [splice]);
    const edits = bufferEdits(before, after).map(({ range, text }) => ({ range, newText: text }));
    expect(TextDocument.applyEdits(TextDocument.create('', '', 0, before), edits)).toBe(after);
    expect(applyPatch(before, unified, { autoConvertLineEndings: false })).toBe(after);
    // Applying a patch forgives a wrong line number.
    for (const { oldStart, lines } of unified ? parsePatch(unified)[0].hunks : []) {
      const first = lines.find((line) => ' -'.includes(line[0]));
      if (first) expect(before.split('\n')[oldStart - 1]).toBe(first.slice(1));
    }
  };

  it('gives buffer edits and a unified diff that both lead to the new text', () => {
    fc.assert(fc.property(parts, check), { seed: 6, numRuns: 1000 });
    check(['', 'top\n', `${'a\n'.repeat(900)}end`, `${'b\n'.repeat(900)}ended`, '']);
  });

  it('gives the same diff from splices, near or far apart, as from the whole texts', () => {
    const lines = Array.from({ length: 900 }, (_, i) => `line ${String(i).padStart(4)}\n`);
    const before = lines.join('');
    const edits = fc.uniqueArray(fc.tuple(fc.nat(899), fc.nat(3)), {
      selector: ([line]) => line,
      minLength: 1,
      maxLength: 6,
    });
    const agrees = (chosen) => {
      const splices = chosen
        .sort(([a], [b]) => a - b)
        .map(([line, count]) => ({ start: line * 10, end: line * 10 + 10, bytes: `new ${line}\n`.repeat(count) }));
      const after = spliced(Buffer.from(before), splices).toString();
      const { unified } = diffOf('a.txt', { place: 'disk' }, Buffer.from(before), splices);
      expect(parsePatch(unified)[0].hunks).toEqual(
        structuredPatch('', '', before, after, '', '', { context: 3 }).hunks,
      );
    };
    fc.assert(fc.property(edits, agrees), { seed: 6, numRuns: 200 });
  });

  it('has the hash of its text as UTF-8, whatever its bytes are', () => {
    const pieces = fc.array(fc.constantFrom('a', '\xef\xbb\xbf', '\xc3\xa9', '\xe9'), { maxLength: 4 });
    const form = fc.record({
      place: fc.constantFrom('disk', 'buffer'),
      encoding: fc.constantFrom('utf8', 'windows-1252'),
    });
    const agrees = (form, pieces) => {
      const bytes = Buffer.from(pieces.join(''), 'latin1');
      expect(textHash(form, bytes)).toBe(sha256(textOf(form, bytes)));
    };
    fc.assert(fc.property(form, pieces, agrees), { seed: 6, numRuns: 300 });
  });
});

describe('a file that cannot be read for a moment', () => {
  it.each(['EBUSY', 'EPERM', 'EMFILE'])('fails no write or undo, whichever read gets %s', async (code) => {
    const mod = setUp();
    let fails = false;
    disk.beforeRead = () => (fails = !fails) && fail(code);
    const file = join(mod.folder, 'events', 'a.txt');
    expect(await resolveInMod(mod.context, 'EVENTS/A.txt')).toBe(file);
    expect(String(await diskContent(mod.host as never, file))).toBe('old a');
    await mod.three();
    await undo(mod.context);
    expect(snapshot(mod.folder)).toEqual(mod.old);
  });

  it('is named when it stays so, and is never taken for absent', async () => {
    const mod = setUp();
    disk.beforeRead = (step, path) => step === 'readFile' && path.endsWith('a.txt') && fail('EBUSY');
    await expect(mod.put(mod.change('events/a.txt', null, 'new'))).rejects.toMatchObject({
      code: 'file_locked',
      message: expect.stringContaining('events/a.txt'),
    });
    disk.beforeRead = (step) => step === 'readdir' && fail('EIO');
    await expect(resolveInMod(mod.context, 'events/c.txt')).rejects.toMatchObject({ code: 'read_failed' });
    expect(snapshot(mod.folder)).toEqual(mod.old);
  });
});

describe('a scanner that holds each new file for a moment', () => {
  it('fails no write, whichever rename it meets', async () => {
    const { three, folder } = setUp();
    const met = new Set<string>();
    disk.before = (step, path) => step === 'rename' && !met.has(path) && (met.add(path), fail('EPERM'));
    await three();
    expect([met.size, readFileSync(join(folder, 'events/b.txt'), 'utf8')]).toEqual([5, 'new b']);
  });

  it('only delays the turning of a full audit log', async () => {
    const { three, store, audited } = setUp();
    mkdirSync(store, { recursive: true });
    writeFileSync(auditFile(store), 'x'.repeat(WRITE_LIMITS.auditBytes + 1));
    disk.before = (step, path) => step === 'rename' && path.endsWith('.jsonl') && fail('EBUSY');
    await three();
    expect(JSON.parse(audited()[1]).event).toBe('written');
  });
});
