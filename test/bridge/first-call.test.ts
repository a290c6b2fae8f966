import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exampleMod, served } from '../support/bridge';
import { openWindow, supervised, TYPO_EVENT, waitForLoadAtMost } from './in-process';

/** The real server, which seems to be starting or loading until it has been asked for its status a few times. */
async function slowToLoad(stage: 'starting' | 'loading', polls = 3) {
  const mod = exampleMod({ 'events/new.txt': TYPO_EVENT });
  const { backend } = supervised(mod);
  const slow = {
    get active() {
      return stage === 'loading' || polls <= 0;
    },
    async send(method: string, params: unknown) {
      if (polls <= 0) return backend.send(method, params);
      const isStatus = method === 'cwtools/status';
      if (isStatus) setImmediate(() => polls--);
      if (stage === 'starting') throw new Error('it is starting');
      const status = { ...((await backend.send('cwtools/status', { folder: mod })) as object), phase: 'loading' };
      return isStatus ? status : { ready: false, status };
    },
  };
  return { mod, ...(await openWindow(mod, { backend: slow })).connect() };
}

test('the first call to a bridge that has just started gets its answer', async () => {
  waitForLoadAtMost(100_000);
  const { tool } = await slowToLoad('loading', 0);
  expect(await tool('get_diagnostics')).toMatchObject({ status: 'ready', data: { errorCount: 1 } });
});

test.each(['starting', 'loading'] as const)(
  'a read, a resource and a write wait while the server is %s',
  async (stage) => {
    waitForLoadAtMost(100_000);
    const read = await (await slowToLoad(stage)).tool('call_tool', { name: 'get_diagnostics' });
    expect(read).toMatchObject({ status: 'ready', data: { errorCount: 1 }, readiness: { ready: true } });
    expect((await (await slowToLoad(stage)).resource('cwtools://project/profile')).status).toBe('ready');

    const { mod, tool } = await slowToLoad(stage);
    const file = 'localisation/english/new_l_english.yml';
    const written = await tool('write_localisation', {
      filePath: file,
      language: 'l_english',
      entries: [{ key: 'waited', value: 'Yes' }],
    });
    expect(written).toMatchObject({ status: 'success' });
    expect(readFileSync(join(mod, file), 'utf8').match(/waited/g)).toHaveLength(1);
  },
);

test('a load that outlasts the wait is still reported as one', async () => {
  waitForLoadAtMost(100);
  const answer = await (await slowToLoad('loading', Infinity)).tool('get_diagnostics');
  expect([answer.status, answer.data]).toEqual(['loading', undefined]);
});

test('arguments count when they come as JSON text or beside the name', async () => {
  const { tool } = await served(exampleMod());
  const code = 'a = 1 b = 2';
  const name = 'parse_pdx_fragment';
  const direct = await tool(name, { code });
  expect(direct.data.fragments).toBe(2);
  expect(await tool(name, JSON.stringify({ code }))).toEqual(direct);
  for (const given of [{ arguments: JSON.stringify({ code }) }, { code }, { code, arguments: { code } }]) {
    expect(await tool('call_tool', { name, ...given })).toEqual(direct);
  }
  const files = [{ file: 'events/new.txt', content: TYPO_EVENT }];
  expect((await tool('check_edit', { files: JSON.stringify(files) })).data).toEqual(
    (await tool('check_edit', { files })).data,
  );

  expect((await tool('call_tool', { name, code, colour: 1 })).warnings[0]).toContain('no argument "colour"');
  for (const given of [{ arguments: '{"code' }, { arguments: '[]' }, { code, arguments: { code: 'c = 3' } }]) {
    expect((await tool('call_tool', { name, ...given })).error.code).toBe('invalid_arguments');
  }
  expect((await tool('call_write_tool', { name: 'undo_last_write', colour: 1 })).error.code).toBe('invalid_arguments');
});
