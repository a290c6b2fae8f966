import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { CLI, filesOf, median, ms, percentile, repeat, timed } from './figures.mjs';
import { eventsFile } from './language-server.mjs';

export async function timeAgent({ mod, scratch, flags, row }) {
  const storage = join(scratch, 'storage');
  const child = spawn(process.execPath, [CLI, 'serve', mod, '--storage', storage, '--no-cache', ...flags], {
    stdio: 'ignore',
  });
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
  const diagnostics = async (input) =>
    JSON.parse((await client.callTool({ name: 'get_diagnostics', arguments: input })).content[0].text);

  const quick = [
    () => fetch(cwtoolsNativeHealthUrl, { headers }).then((reply) => reply.text()),
    () => command('getHostCapabilities'),
    () => client.listTools(),
  ];
  const whileLoading = [];
  do {
    for (const ask of quick) whileLoading.push(await timed(ask));
    await pause(20);
  } while ((await command('getValidationStatus'))?.loading?.phase !== 'ready');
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
  writeFileSync(file, `${text}\n# step 0\n`, 'latin1');

  async function write(name, input) {
    const { isError, content } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
  }
  const timeWrites = async (once) => ms(median(await repeat(20, once)));
  row(
    '`edit_script` in that file, median',
    await timeWrites((i) =>
      write('edit_script', { filePath: file, oldString: `# step ${i}\n`, newString: `# step ${i + 1}\n` }),
    ),
  );
  const [largest] = filesOf(mod, /_l_english\.yml$/).sort((a, b) => b.size - a.size);
  if (largest) {
    const input = (i) => ({
      filePath: largest.path,
      language: 'l_english',
      entries: [{ key: `bench_${i}`, value: 'Text' }],
    });
    row(
      '`write_localisation` in the largest file, median',
      await timeWrites((i) => write('write_localisation', input(i))),
    );
  }
  writeFileSync(file, text, 'latin1');
  await client.close();
  child.kill();
  await once(child, 'exit');
}
