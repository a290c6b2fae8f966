import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { loaded, openWindow, supervised, waitForLoadAtMost } from '../bridge/in-process';
import { exampleMod, POLL } from '../support/bridge';
import { tempFolder } from '../support/files';
import { agentOn, ENGLISH, EVENTS, inImmediate } from './agent';
import { snapshot } from './snapshot';

afterEach(() => vi.unstubAllEnvs());

async function mortalAgent() {
  const [mod, storage, trigger] = [exampleMod(), tempFolder(), join(tempFolder(), 'die-at')];
  vi.stubEnv('DIE_AT', trigger);
  vi.stubEnv(
    'NODE_OPTIONS',
    `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(join(import.meta.dirname, 'die.cjs'))}`,
  );
  const dieAt = (point: string) => writeFileSync(trigger, point);
  return { ...(await agentOn(mod, { storage })), dieAt, hasDied: () => !existsSync(trigger), before: snapshot(mod) };
}

it.each(['lighthouse_events.txt', 'l_english.yml', 'record.json'])(
  'a bridge killed before it puts %s in place restores the mod at its next start',
  async (point) => {
    const { done, begin, finish, dieAt, child, mod, storage, before } = await mortalAgent();
    const transactionId = await begin();
    await done('edit_script', { filePath: 'events/new/a.txt', content: '# new', transactionId });
    await done('edit_script', { ...inImmediate(''), transactionId });
    await done('write_localisation', {
      filePath: ENGLISH,
      language: 'l_english',
      entries: [{ key: 'k', value: 'v' }],
      transactionId,
    });
    dieAt(point);
    const exited = once(child, 'exit');
    await expect(finish(transactionId)).rejects.toThrow('fetch failed');
    await exited;
    expect(snapshot(mod)).not.toEqual(before);

    const next = await agentOn(mod, { storage });
    expect(snapshot(mod)).toEqual(before);
    expect(next.auditLog().at(-1).event).toBe('rolled_back');
    await next.refused('nothing_to_undo', 'undo_last_write');
    await next.done('edit_script', inImmediate(''));
  },
);

it('a language server killed while it judges gives a retryable answer, and the transaction survives', async () => {
  const { done, refused, begin, tool, dieAt, read } = await mortalAgent();
  const transactionId = await begin();
  await done('edit_script', { ...inImmediate(''), transactionId });
  await done('candidate_transaction', { action: 'validate', transactionId });
  dieAt('cwtools/judge');
  const commit = { action: 'commit', transactionId };
  expect((await refused('lsp_unavailable', 'candidate_transaction', commit)).status).toBe('unavailable');
  await vi.waitUntil(async () => (await tool('candidate_transaction', commit)).ok, POLL);
  expect(read(EVENTS)).toContain('first');
});

it('a language server killed just after a write leaves it done and undoable', async () => {
  const { done, dieAt, hasDied, mod, before } = await mortalAgent();
  dieAt('cwtools/refresh');
  await done('edit_script', inImmediate(''));
  await vi.waitUntil(hasDied, POLL);
  await done('undo_last_write');
  expect(snapshot(mod)).toEqual(before);
});

it('storage that cannot be written refuses the write, and says where', async () => {
  const storage = tempFolder({ writes: 'a file where the folder belongs' });
  const { refused } = await agentOn(exampleMod(), { storage });
  expect((await refused('storage_unavailable', 'edit_script', inImmediate(''))).error.message).toContain(storage);
});

it('a write while the project loads is a failure, and not a "loading" success', async () => {
  waitForLoadAtMost(0);
  const mod = exampleMod();
  const before = snapshot(mod);
  const { backend } = supervised(mod);
  const stillLoading = {
    active: true,
    send: async (method, params) => ({ ...((await backend.send(method, params)) as object), phase: 'loading' }),
  };
  const { connect } = await openWindow(mod, { backend: stillLoading });
  const answer = await connect().tool('edit_script', inImmediate(''));
  expect(answer).toMatchObject({ ok: false, status: 'unavailable', error: { code: 'project_loading' } });
  expect(snapshot(mod)).toEqual(before);
});

it('switching to read-only stops the write that is being judged, and those queued behind it', async () => {
  const mod = exampleMod();
  const before = snapshot(mod);
  const { backend } = supervised(mod);
  const filePaths = ['a', 'b', 'c'].map((name) => `events/${name}.txt`);
  let admitted = 0;
  let counting = false;
  const switching = {
    active: true,
    async send(method, params) {
      const answer = await backend.send(method, params);
      if (counting && method === 'cwtools/status') admitted++;
      if (method !== 'cwtools/judge') return answer;
      await vi.waitUntil(() => admitted >= filePaths.length, POLL);
      window.settings.readOnly = true;
      return answer;
    },
  };
  const window = await openWindow(mod, { backend: switching });
  const { tool } = await loaded(window.connect());
  counting = true;
  const answers = await Promise.all(filePaths.map((filePath) => tool('edit_script', { filePath, content: '# new' })));
  expect(answers.map(({ error }) => error?.code)).toEqual(['read_only', 'read_only', 'read_only']);
  expect(snapshot(mod)).toEqual(before);
});

it.each(['{ "cwtools.bridge.readOnly": false }', '{ "cwtools.bridge.readOnly": tr'])(
  'the settings %s do not undo --read-only',
  async (settings) => {
    const { refused } = await agentOn(exampleMod({ '.vscode/settings.json': settings }), { args: ['--read-only'] });
    await refused('read_only', 'edit_script', inImmediate(''));
  },
);
