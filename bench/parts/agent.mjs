import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { CLI, median, ms, percentile, timed } from './figures.mjs';
import { eventsFile } from './language-server.mjs';

const SLOW_STAT = resolve(import.meta.dirname, 'slow-stat.cjs');

/** Serves the mod, and connects an MCP client. */
export async function connectAgent({ mod, scratch, flags, cache, gamePath }, env = {}) {
  const storage = mkdtempSync(join(scratch, 'storage-'));
  const caching = gamePath ? ['--cache', cache] : ['--no-cache'];
  const child = spawn(process.execPath, [CLI, 'serve', mod, '--storage', storage, ...caching, ...flags], {
    stdio: 'ignore',
    env: { ...process.env, ...env },
  });
  process.once('exit', () => child.kill());
  const manifestPath = join(storage, 'mcp/bridge-manifest.json');
  while (!existsSync(manifestPath)) await pause(5);
  const { token, mcpUrl, cwtoolsNativeHealthUrl, cwtoolsNativeRpcUrl } = JSON.parse(readFileSync(manifestPath, 'utf8'));
  const headers = { authorization: `Bearer ${token}` };
  const command = async (name, ...args) => {
    const body = JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'cwtools/executeCommand',
      params: { command: `cwtools.ai.${name}`, args },
    });
    return (await (await fetch(cwtoolsNativeRpcUrl, { method: 'POST', headers, body })).json()).result;
  };
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(mcpUrl), { requestInit: { headers } }));
  return {
    client,
    command,
    call: async (name, input) => JSON.parse((await client.callTool({ name, arguments: input })).content[0].text),
    health: () => fetch(cwtoolsNativeHealthUrl, { headers }).then((reply) => reply.text()),
    isReady: async () => (await command('getValidationStatus'))?.loading?.phase === 'ready',
    async stop() {
      await client.close();
      child.kill();
      await once(child, 'exit');
    },
  };
}

export async function timeAgent(bench) {
  const { mod, row } = bench;
  const { client, command, call, health, isReady, stop } = await connectAgent(bench);
  const diagnostics = (input) => call('get_diagnostics', input);

  const quick = [health, () => command('getHostCapabilities'), () => client.listTools()];
  const whileLoading = [];
  do {
    for (const ask of quick) whileLoading.push(await timed(ask));
    await pause(20);
  } while (!(await isReady()));
  row('Health, handshake or `tools/list` while loading, worst', ms(Math.max(...whileLoading)));
  await pause(1000);

  const file = eventsFile(mod);
  const text = readFileSync(file, 'latin1');
  let writes = 0;
  async function afterWrite(ask) {
    const times = [];
    for (let i = 0; i < 60; i++) {
      const mark = `mark_${writes++}`;
      times.push(
        await timed(async () => {
          writeFileSync(file, `${text}\n${mark} =`, 'latin1');
          if (!JSON.stringify(await ask()).includes(mark)) throw new Error('An answer was not current');
        }),
      );
    }
    return times;
  }
  const uri = `file://${file.replaceAll('\\', '/').replace(/^\/?/, '/')}`;
  const native = async () => {
    await command('revalidateFiles', [uri]);
    return command('getDiagnosticsFresh', uri);
  };
  row(
    "File written to that file's `get_diagnostics` over MCP, median",
    ms(median(await afterWrite(() => diagnostics({ file })))),
  );
  row('The same over `/cwtools/rpc`, in two calls, median', ms(median(await afterWrite(native))));
  row(
    'Whole-project `get_diagnostics` after a write, 95th percentile',
    ms(percentile(await afterWrite(() => diagnostics({ code: 'CW001' })), 0.95)),
  );
  await stop();

  const slow = await connectAgent(bench, { NODE_OPTIONS: `-r ${JSON.stringify(SLOW_STAT)}` });
  while (!(await slow.isReady())) await pause(50);
  await pause(1000);
  row(
    "That file's `get_diagnostics` where a `stat` costs 28 µs more, median",
    ms(median(await afterWrite(() => slow.call('get_diagnostics', { file })))),
  );
  writeFileSync(file, text, 'latin1');
  await slow.stop();
}
