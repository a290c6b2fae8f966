// Many clients send mixed requests to `serve` while files change, and every answer is verified.
// Usage: node bench/load.mjs [--clients 32] [--requests 20000] [--seconds 600]. Prints JSON; exits 1 on any fault.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import '../test/support/copy-fix.mjs';

const option = (value) => ({ type: 'string', default: String(value) });
const { values } = parseArgs({ options: { clients: option(32), requests: option(20_000), seconds: option(600) } });
const [clients, requests, seconds] = [values.clients, values.requests, values.seconds].map(Number);

const root = resolve(import.meta.dirname, '..');
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'cwtools-load-')));
const mod = join(scratch, 'mod');
cpSync(join(root, 'examples/mod'), mod, { recursive: true });

const NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --expose-gc --require ${JSON.stringify(join(import.meta.dirname, 'load-probe.cjs'))}`;
const serve = spawn(
  process.execPath,
  [
    join(root, 'dist/cli.cjs'),
    'serve',
    mod,
    '--rules',
    join(root, 'examples/rules'),
    '--storage',
    join(scratch, 'storage'),
  ],
  { env: { ...process.env, NODE_OPTIONS, CWTOOLS_LOAD_PROBE: scratch }, stdio: ['ignore', 'pipe', 'inherit'] },
);
const closed = once(serve, 'close');
await Promise.race([once(serve.stdout, 'data'), closed]);
const manifest = JSON.parse(readFileSync(join(scratch, 'storage/mcp/bridge-manifest.json'), 'utf8'));
const headers = { authorization: `Bearer ${manifest.token}` };
const signal = AbortSignal.timeout(seconds * 1000);

let nextId = 0;
async function post(url, method, params) {
  const id = nextId++;
  const body = JSON.stringify({ jsonrpc: '2.0', id, method, params });
  const answer = await (
    await fetch(url, { method: 'POST', headers, body, signal: AbortSignal.timeout(30_000) })
  ).json();
  assert.deepEqual([answer.id, answer.error], [id, undefined]);
  return answer.result;
}
const tool = async (name, args) =>
  (await post(manifest.rpcUrl, 'tools/call', { name, arguments: args })).structuredContent;
const command = (name, ...args) =>
  post(manifest.cwtoolsNativeRpcUrl, 'cwtools/executeCommand', { command: `cwtools.ai.${name}`, args });

/** Each client edits a file of its own, whose one fault names the edit, so a stale or crossed answer shows. */
async function newClient(index) {
  const mcp = new Client(
    { name: `load-${index}`, version: '1' },
    index % 2 ? { versionNegotiation: { mode: 'auto' } } : {},
  );
  await mcp.connect(new StreamableHTTPClientTransport(new URL(manifest.mcpUrl), { requestInit: { headers } }));
  const file = `events/load_${index}.txt`;
  const text = (marker) =>
    `country_event = {\n\tid = lighthouse.${100 + index}\n\thide_window = yes\n\tis_triggered_only = yes\n\timmediate = { ${marker} = 1 }\n}\n`;
  let edits = 0;
  const marker = () => `fault_${index}_${String(edits % 1000).padStart(3, '0')}`;
  const edit = () => {
    edits++;
    writeFileSync(join(mod, file), text(marker()));
  };
  const expectMarker = (diagnostics, wanted = marker()) =>
    assert.deepEqual(
      diagnostics.map(({ message }) => message.includes(wanted)),
      [true],
      `${wanted}: ${JSON.stringify(diagnostics)}`,
    );

  edit();
  const overMcp = async () =>
    expectMarker(
      (await mcp.callTool({ name: 'get_diagnostics', arguments: { file } })).structuredContent.data.diagnostics,
    );
  const overRpc = async () => expectMarker((await tool('get_diagnostics', { file })).data.diagnostics);
  const overNative = async () =>
    expectMarker((await command('getDiagnosticsFresh', pathToFileURL(join(mod, file)).href)).diagnostics);
  const kinds = [
    ...[overMcp, overRpc, overNative].map((ask) => () => (edit(), ask())),
    overMcp,
    async () =>
      expectMarker(
        (await command('getAllDiagnostics', 'all', 1000)).diagnostics.filter((found) => found.file.endsWith(file)),
      ),
    async () =>
      expectMarker((await tool('check_edit', { files: [{ file, content: text('proposed') }] })).data.added, 'proposed'),
    async () =>
      assert.equal((await tool('parse_pdx_fragment', { code: 'a = b\n'.repeat(index + 1) })).data.fragments, index + 1),
    async () => assert.ok((await mcp.listTools()).tools.some(({ name }) => name === 'get_diagnostics')),
    async () => assert.equal((await command('getValidationStatus')).loading.phase, 'ready'),
  ];
  let turn = index;
  return { ask: () => kinds[turn++ % kinds.length](), edits: () => edits, close: () => mcp.close() };
}

const faults = [];
const times = { request: [], health: [] };
async function timed(kind, work) {
  const start = performance.now();
  await work().catch((error) => faults.push(error.message));
  times[kind].push(performance.now() - start);
}

async function run(agents, total) {
  let done = false;
  const watching = (async () => {
    const health = async () =>
      assert.equal((await (await fetch(manifest.cwtoolsNativeHealthUrl, { headers })).json()).active, true);
    for (; !done; await delay(50)) await timed('health', health);
  })();
  await Promise.all(
    agents.map(async (agent) => {
      while (total-- > 0 && !signal.aborted) await timed('request', agent.ask);
    }),
  );
  done = true;
  await watching;
}

async function held(name, round) {
  const file = join(scratch, `${name}.${round}`);
  writeFileSync(`${file}.ask`, '');
  while (!existsSync(`${file}.json`)) await delay(20, undefined, { signal });
  return JSON.parse(readFileSync(`${file}.json`, 'utf8'));
}

function spread(all) {
  const sorted = all.toSorted((a, b) => a - b);
  const at = (share) => Math.round(sorted[Math.floor(share * (sorted.length - 1))]);
  return { median: at(0.5), p99: at(0.99), worst: at(1) };
}

try {
  while ((await tool('get_lsp_status', { timeoutMs: 5000 })).status === 'loading') signal.throwIfAborted();
  const agents = await Promise.all(Array.from({ length: clients }, (_, index) => newClient(index)));
  const start = performance.now();
  const QUARTERS = 4;
  const samples = [];
  for (let quarter = 0; quarter < QUARTERS; quarter++) {
    await run(agents, requests / QUARTERS);
    samples.push({ bridge: await held('bridge', quarter), server: await held('server', quarter) });
  }
  const elapsed = (performance.now() - start) / 1000;
  await Promise.all(agents.map((agent) => agent.close()));

  // The first quarter warms up. Idle connections come and go, so handles may differ by their number.
  for (const name of ['bridge', 'server']) {
    const [first, last] = [samples[0][name], samples.at(-1)[name]];
    if (last.heapMb > first.heapMb * 1.1 + 3) faults.push(`The heap of the ${name} grew.`);
    if (last.handles > first.handles + clients) faults.push(`The handles of the ${name} grew.`);
  }
  if (times.request.length < requests) faults.push('Time ran out.');
  const report = {
    clients,
    requests: times.request.length,
    edits: agents.reduce((sum, agent) => sum + agent.edits(), 0),
    seconds: Math.round(elapsed),
    faults: faults.length,
    firstFaults: faults.slice(0, 5),
    requestMs: spread(times.request),
    healthMs: spread(times.health),
    samples,
  };
  console.log(JSON.stringify(report, null, 2));
  process.exitCode = faults.length > 0 ? 1 : 0;
} finally {
  serve.kill();
  await closed;
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
