/** The bridge, the language server and the disk each have their own idea of a file. */
import { appendFileSync, chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loaded, openWindow, supervised } from '../bridge/in-process';
import { exampleMod } from '../support/bridge';
import { agent, ENGLISH, EVENTS, inImmediate } from './agent';
import { path, value } from './operations';

const STEPS = ['cwtools/planEdit', 'cwtools/judge'];
const retitle = (target, filePath = EVENTS) => ({
  filePath,
  operation: { operation: 'set_definition_field', target, path: path('title'), value: value('other') },
});

/** An agent whose requests to the real server pass through `around`. */
async function watched(around: (method: string, params: unknown, send: () => Promise<unknown>) => Promise<unknown>) {
  const mod = exampleMod();
  const { backend } = supervised(mod);
  const send = (method, params) => around(method, params, () => backend.send(method, params));
  const { tool } = await loaded((await openWindow(mod, { backend: { active: true, send } })).connect());
  return { tool, mod, file: join(mod, EVENTS), original: readFileSync(join(mod, EVENTS), 'utf8') };
}

it('a file on disk is not sent to the server, even after several staged edits', async () => {
  let longest = 0;
  const { tool, file } = await watched((_, params, send) => {
    longest = Math.max(longest, JSON.stringify(params).length);
    return send();
  });
  appendFileSync(file, '# filler\n'.repeat(2000));
  const { transactionId } = (await tool('candidate_transaction', { action: 'begin' })).data;
  for (const flag of ['one', 'two'])
    await tool('edit_script', {
      filePath: EVENTS,
      oldString: 'namespace',
      newString: `# ${flag}\nnamespace`,
      transactionId,
    });
  for (const action of ['validate', 'commit']) await tool('candidate_transaction', { action, transactionId });
  expect(readFileSync(file, 'utf8')).toContain('# one\n# two\nnamespace');
  expect(longest).toBeLessThan(2000);
});

it.each(STEPS)('a file that is changed or deleted just before %s is a conflict', async (step) => {
  let change = () => {};
  const { tool, file, original } = await watched((method, _, send) => (method === step && change(), send()));
  change = () => writeFileSync(file, `# mine\n${original}`);
  expect((await tool('edit_script', inImmediate(''))).error.code).toBe('conflict');
  expect(readFileSync(file, 'utf8')).toBe(`# mine\n${original}`);
  change = () => rmSync(file, { force: true });
  expect((await tool('edit_script', inImmediate(''))).error.code).toBe('conflict');
});

it('the bytes that the bridge read are edited and judged, when the server finds others on disk', async () => {
  const { tool, file, original } = await watched(async (method, _, send) => {
    if (!STEPS.includes(method)) return send();
    writeFileSync(file, `# for a moment\n${original}`);
    return send().finally(() => writeFileSync(file, original));
  });
  expect((await tool('edit_script', inImmediate('set_contry_flag = x'))).error.code).toBe('validation_failed');
  const { oldString, newString } = inImmediate('');
  expect((await tool('edit_script', inImmediate(''))).ok).toBe(true);
  expect(readFileSync(file, 'utf8')).toBe(original.replace(oldString, newString));
});

it('an edit finds its place in a file that has changed since the server parsed it', async () => {
  const { done, read, mod } = await agent();
  for (const file of [EVENTS, ENGLISH])
    writeFileSync(join(mod, file), read(file).replace('\n', '\n# moves the rest\n'));
  const [events, english] = [read(EVENTS), read(ENGLISH)];
  const transactionId = (await done('candidate_transaction', { action: 'begin' })).transactionId;
  const { candidate } = await done('typed_pdx_write', { ...retitle('lighthouse.1'), mode: 'stage', transactionId });
  expect(candidate.content).toBe(events.replace(/title = \S+/, 'title = other'));
  const entries = [{ key: 'lighthouse_beacon', value: 'Old Beacon' }];
  await done('write_localisation', { filePath: ENGLISH, language: 'l_english', entries });
  expect(read(ENGLISH)).toBe(english.replace('Ancient', 'Old'));
});

it('a write that is refused or fails after its verdict leaves no trace in the diagnostics', async () => {
  const { tool, done, refused, mod } = await agent();
  const errors = async () => (await tool('get_diagnostics', {})).data.errorCount;
  const wrong = inImmediate('set_contry_flag = x');
  const { code } = (await refused('validation_failed', 'edit_script', wrong)).data.diagnostics[0];
  expect(await errors()).toBe(0);
  chmodSync(join(mod, EVENTS), 0o444);
  await refused('file_read_only', 'edit_script', { ...wrong, acceptDiagnostics: [code] });
  expect(await errors()).toBe(0);
  chmodSync(join(mod, EVENTS), 0o644);
  await done('edit_script', { ...wrong, acceptDiagnostics: [code] });
  expect(await errors()).toBe(1);
  await done('undo_last_write');
  expect(await errors()).toBe(0);
});

it('a name outside ASCII is found in a file whose encoding is not that of the game', async () => {
  const filePath = 'events/names.txt';
  const { done } = await agent({ [filePath]: 'café = { title = a }' }, { args: ['--game', 'eu4'] });
  expect((await done('typed_pdx_write', retitle('café', filePath))).candidate.content).toBe('café = { title = other }');
});

it('a syntax error that no check reports blocks a transaction until a later edit mends it', async () => {
  const filePath = 'unread/a.txt';
  const { done, refused, begin, finish, read } = await agent({ [filePath]: 'a = { }' });
  const transactionId = await begin();
  await done('edit_script', { filePath, oldString: '}', newString: 'b', transactionId });
  await refused('validation_failed', 'candidate_transaction', { action: 'validate', transactionId });
  await done('edit_script', { filePath, oldString: 'b', newString: 'b }', transactionId });
  await finish(transactionId);
  expect(read(filePath)).toBe('a = { b }');
});
