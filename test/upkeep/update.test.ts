import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CLI, EXAMPLE_RULES, exampleMod, homeEnv, served } from '../support/bridge';
import { BOM, tempFolder, writeFiles } from '../support/files';

const effects = (name: string) => `common/scripted_effects/${name}.txt`;
const [CLEAN, CLASH, GONE, SAME] = ['clean', 'clash', 'gone', 'same'].map(effects);
const OLD = { [CLEAN]: 'a = { }\nb = { }\n', [CLASH]: '@c = 1\n', [GONE]: 'g = { }\n', [SAME]: 's = { }\n' };
const OURS = { ...OLD, [CLEAN]: `${BOM}a = { }\r\nb = { }\r\nours = { }\r\n`, [CLASH]: '@c = 2\n' };
const NEW = { [CLEAN]: 'a = { }\nb = { }\nfresh = { no_such_effect = yes }\n', [CLASH]: '@c = 3\n', [SAME]: OLD[SAME] };
const MERGED = `${BOM}a = { }\r\nb = { }\r\nfresh = { no_such_effect = yes }\r\nours = { }\r\n`;
const PATCHED = { [CLEAN]: 'merged', [CLASH]: 'conflict', [GONE]: 'gone', [SAME]: 'unchanged' };

const statesIn = ({ files }: any) => Object.fromEntries(files.map(({ file, state }: any) => [file, state]));

async function opened() {
  const [mod, game] = [exampleMod(OURS), tempFolder(OLD)];
  const bridge = await served(mod, { args: ['--game-path', game] });
  const update = async (args = {}) => {
    const answer = await bridge.tool('update_overrides', args);
    expect(answer.error).toBeUndefined();
    return answer.data;
  };
  const text = (path: string) => readFileSync(join(mod, path), 'utf8');
  const patch = () => (writeFiles(game, NEW), rmSync(join(game, GONE)));
  return { ...bridge, game, update, text, patch };
}

describe('update_overrides', () => {
  test('previews, merges as one write, and never passes a merge that was not done', async () => {
    const { update, text, patch, tool, mod } = await opened();
    expect((await update()).summary).toContain('4 had no kept copy');
    patch();
    const preview = await update();
    expect(statesIn(preview)).toEqual(PATCHED);
    expect(preview.files).toContainEqual({ file: CLEAN, state: 'merged', added: ['fresh'], removed: [] });
    expect(preview.diagnostics).toMatchObject([{ file: CLEAN, line: 2 }]);
    expect(text(CLEAN)).toBe(OURS[CLEAN]);

    await update({ write: true });
    expect([text(CLEAN), text(CLASH)]).toEqual([MERGED, OURS[CLASH]]);
    expect(statesIn(await update())).toEqual({ ...PATCHED, [CLEAN]: 'unchanged' });

    await tool('undo_last_write');
    writeFiles(mod, { [CLEAN]: `# edited\r\n${text(CLEAN).slice(1)}` });
    expect(statesIn(await update())).toEqual(PATCHED);

    const before = text(CLEAN);
    await update({ write: true });
    writeFiles(mod, { [CLEAN]: before });
    expect(statesIn(await update({ resolved: [CLASH, GONE] }))).toEqual({
      ...PATCHED,
      [CLASH]: 'unchanged',
      [GONE]: 'unchanged',
    });
  });

  test('files that take several requests each get their own merge', async () => {
    const { update, text, mod, game } = await opened();
    const names = ['large_a', 'large_b', 'large_c'];
    const each = (make: (name: string) => string) =>
      Object.fromEntries(names.map((name) => [effects(name), `${make(name)}# ${'-'.repeat(2 ** 20)}\n`]));
    const ours = each((name) => `${name} = { }\n@ours = 1\n`);
    const [before, after] = ['', '@theirs = 1\n'].map((added) => each((name) => `${added}${name} = { }\n`));
    writeFiles(mod, ours);
    writeFiles(game, before);
    await update();
    writeFiles(game, after);
    await update({ write: true });
    for (const name of names) expect(text(effects(name)).split('#')[0]).toBe(`@theirs = 1\n${name} = { }\n@ours = 1\n`);
  });

  test('undo restores every byte', async () => {
    const { update, tool, mod, game } = await opened();
    const line = fc.tuple(fc.uint8Array({ min: 0x20, maxLength: 6 }), fc.constantFrom('\n', '\r\n'));
    const files = fc.sample(fc.tuple(fc.boolean(), fc.array(line, { maxLength: 5 })), { seed: 18, numRuns: 25 });
    const each = (make: (index: number) => string | Buffer) =>
      Object.fromEntries(files.map((_, index) => [effects(`f${index}`), make(index)]));
    const ours = each((index) => {
      const [hasMark, lines] = files[index];
      const comments = lines.flatMap(([bytes, end]) => [Buffer.from('#'), bytes, Buffer.from(end)]);
      return Buffer.concat([Buffer.from(`${hasMark ? BOM : ''}@a = 1\n@b = 2\r\n`), ...comments]);
    });
    const onDisk = () => each((index) => readFileSync(join(mod, effects(`f${index}`))));
    writeFiles(mod, ours);
    writeFiles(
      game,
      each(() => '@a = 1\n@b = 1\n'),
    );
    await update();
    writeFiles(
      game,
      each(() => '@a = 22\n@b = 1\n'),
    );
    await update({ write: true });
    expect(Object.values(onDisk()).every((bytes) => bytes.includes('@a = 22'))).toBe(true);
    await tool('undo_last_write');
    expect(onDisk()).toEqual(ours);
  });

  test('a damaged copy is a conflict, and an index of another version is left as it is', async () => {
    const { update, patch, storage, tool } = await opened();
    await update();
    const kept = join(storage, 'kept', readdirSync(join(storage, 'kept'))[0]);
    for (const name of readdirSync(kept)) if (name.endsWith('.gz')) writeFileSync(join(kept, name), 'x');
    patch();
    expect((await update()).files).toContainEqual({
      file: CLEAN,
      state: 'conflict',
      note: expect.stringContaining('damaged'),
    });
    writeFiles(kept, { 'index.json': '{"version":2}' });
    expect((await tool('update_overrides')).error.message).toContain('newer version');
    expect(readFileSync(join(kept, 'index.json'), 'utf8')).toBe('{"version":2}');
  });
});

describe('the commands', () => {
  function commandsOn(files: Record<string, string>) {
    const [mod, game, home] = [exampleMod(OURS), tempFolder(NEW), tempFolder(files)];
    const run = async (command: string, ...args: string[]) => {
      const all = [CLI, command, mod, '--rules', EXAMPLE_RULES, '--game-path', game, ...args];
      return (await promisify(execFile)(process.execPath, all, { env: homeEnv(home) })).stdout;
    };
    return {
      mod,
      home,
      run,
      json: async (command: string, ...args: string[]) => JSON.parse(await run(command, ...args, '--format', 'json')),
    };
  }

  test('update --from merges, and --undo takes that back', async () => {
    const { mod, run, json } = commandsOn({});
    await expect(run('update', '--from', tempFolder())).rejects.toThrow('has none of the files');
    expect(statesIn(await json('update', '--from', tempFolder(OLD), '--write'))).toEqual(PATCHED);
    expect(readFileSync(join(mod, CLEAN), 'utf8')).toBe(MERGED);
    expect(await run('update', '--undo')).toContain(`${CLASH}: conflict\n${CLEAN}: merged\n  the game adds fresh`);
    expect(readFileSync(join(mod, CLEAN), 'utf8')).toBe(OURS[CLEAN]);
  });

  test('overrides and log print JSON', async () => {
    const { json, home } = commandsOn({ 'error.log': `[10:00:00][a.cpp:1]: Bad in ${CLEAN} line : 2\n` });
    expect((await json('overrides')).files[1]).toMatchObject({
      file: CLEAN,
      dropped: [{ type: 'scripted_effect', id: 'fresh' }],
    });
    expect((await json('log', '--log', join(home, 'error.log'))).entries).toMatchObject([
      { count: 1, owner: 'mod', file: CLEAN, line: 2 },
    ]);
  });
});

test('agents list overrides and read the log in the user folder', async () => {
  const log = 'Documents/Paradox Interactive/Stellaris/logs/error.log';
  const home = tempFolder({ [log]: `[10:00:00][a.cpp:1]: Bad in ${CLEAN} line : 2\n[10:00:00][a.cpp:1]: Other\n` });
  const { tool } = await served(exampleMod(OURS), { home, args: ['--game-path', tempFolder(NEW)] });
  expect((await tool('list_overrides', { filter: 'fresh' })).data).toMatchObject({
    totalCount: 1,
    files: [{ winner: { file: CLEAN } }],
  });
  expect((await tool('read_game_log', { owner: 'mod' })).data.entries).toMatchObject([{ file: CLEAN, line: 2 }]);
  expect((await tool('read_game_log', { logFile: join(home, log) })).error.code).toBe('outside_workspace');
});
