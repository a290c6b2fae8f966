import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLI, envelopeOf, EXAMPLE_RULES, exampleMod, homeEnv, POLL } from '../support/bridge';
import { tempFolder } from '../support/files';
import { agentOn } from './agent';
import { snapshot } from './snapshot';

afterEach(() => vi.unstubAllEnvs());

function slowDisk(renameMs: number) {
  vi.stubEnv('RENAME_MS', String(renameMs));
  vi.stubEnv(
    'NODE_OPTIONS',
    `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(join(import.meta.dirname, 'slow-disk.cjs'))}`,
  );
}

it('two processes with their own storage, home and temporary folder lose no acknowledged write', async () => {
  const filePath = 'events/notes.txt';
  const mod = exampleMod({ [filePath]: '# end\n' });
  const before = Object.keys(snapshot(mod));
  slowDisk(100);
  const first = await agentOn(mod);
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, tempFolder());
  const second = await agentOn(mod);

  const acknowledged: string[] = [];
  for (let round = 0; round < 8; round++) {
    const write = async ({ tool }, index) => {
      const line = `# ${round} of ${index}`;
      const { ok, error } = await tool('edit_script', { filePath, oldString: '# end', newString: `${line}\n# end` });
      if (ok) acknowledged.push(line);
      else expect(error.code).toBe('conflict');
    };
    await Promise.all([first, second].map(write));
  }
  expect(acknowledged.length).toBeGreaterThanOrEqual(8);
  expect(first.read(filePath).split('\n').slice(0, -2).sort()).toEqual(acknowledged.sort());
  expect(Object.keys(snapshot(mod))).toEqual(before);
});

describe('a process that is told to stop in the middle of a commit', () => {
  const PATHS = ['a', 'b', 'c', 'd'].map((name) => `events/${name}.txt`);

  async function served(mod) {
    const { child, tool } = await agentOn(mod);
    return { child, tool };
  }

  async function standalone(mod) {
    const args = [CLI, 'mcp', '--standalone', '--workspace', mod, '--rules', EXAMPLE_RULES];
    const child = spawn(process.execPath, args, { env: homeEnv(tempFolder()) });
    onTestFinished(() => void child.kill('SIGKILL'));
    const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
    let id = 0;
    const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    const ask = async (method, params) => (
      send({ id: ++id, method, params }),
      JSON.parse((await answers.next()).value)
    );
    const clientInfo = { name: 'test', version: '1' };
    await ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
    send({ method: 'notifications/initialized' });
    const tool = async (name, args) => envelopeOf((await ask('tools/call', { name, arguments: args })).result);
    await vi.waitUntil(async () => (await tool('get_lsp_status', { timeoutMs: 5000 })).status === 'ready', POLL);
    return { child, tool };
  }

  async function leavesModAsItWas(start, stop) {
    const mod = exampleMod(Object.fromEntries(PATHS.map((path) => [path, '# old'])));
    const before = snapshot(mod);
    slowDisk(700);
    const { child, tool } = await start(mod);
    const { transactionId } = (await tool('candidate_transaction', { action: 'begin' })).data;
    for (const filePath of PATHS)
      await tool('edit_script', { filePath, oldString: 'old', newString: 'new', transactionId });
    await tool('candidate_transaction', { action: 'validate', transactionId });
    tool('candidate_transaction', { action: 'commit', transactionId }).catch(() => {});
    await vi.waitUntil(() => readFileSync(join(mod, PATHS[0]), 'utf8') === '# new', POLL);
    stop(child);
    await once(child, 'exit');
    expect(snapshot(mod)).toEqual(before);
  }

  // On Windows, a signal from another process cannot be caught.
  it.skipIf(process.platform === 'win32').each([
    ['SIGTERM', served],
    ['SIGINT', served],
    ['SIGHUP', standalone],
  ])('rolls it back first, on %s', (signal, start) => leavesModAsItWas(start, (child) => child.kill(signal)));

  it('rolls it back first, when its client closes the pipes', () =>
    leavesModAsItWas(standalone, ({ stdin, stdout }) => (stdout.destroy(), stdin.end())));
});
