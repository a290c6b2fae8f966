// `npm start [-- MOD [serve options]]`: builds the VSIX, serves a mod, and shows what an agent would see.
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const root = resolve(import.meta.dirname, '..');
const cli = join(root, 'dist', 'cli.cjs');
// npm runs scripts in the repository; the user's paths are relative to where they typed the command.
const typedIn = process.env.INIT_CWD ?? process.cwd();
const given = process.argv.slice(2);
const isExample = given.length === 0 || given[0].startsWith('-');
const mod = isExample ? join(root, 'examples', 'mod') : resolve(typedIn, given[0]);
const options = isExample ? ['--rules', join(root, 'examples', 'rules'), ...given] : given.slice(1);
const keepServing = process.stdout.isTTY;

const heading = (text) => console.log(`\n== ${text}`);

async function callTool(client, name, args) {
  const { structuredContent: answer } = await client.callTool({ name, arguments: args });
  if (!answer.ok) throw new Error(answer.error.message);
  return answer;
}

async function showAgentView({ mcpUrl, token }) {
  const client = new Client({ name: 'npm-start', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(mcpUrl), { requestInit }));
  try {
    heading(`What an MCP client sees at ${mcpUrl}`);
    console.log(`tools/list: ${(await client.listTools()).tools.map(({ name }) => name).join(', ')}`);

    let status;
    do {
      status = await callTool(client, 'get_lsp_status', { timeoutMs: 5000 });
      console.log(`get_lsp_status: ${status.data.summary}`);
    } while (status.status === 'loading');

    const list = (diagnostics) =>
      diagnostics.forEach(({ file, line, severity, code, message }) =>
        console.log(`  ${file}:${line + 1} ${severity} ${code} ${message}`),
      );
    const { data, warnings = [] } = await callTool(client, 'get_diagnostics', { limit: 10 });
    console.log(`get_diagnostics: ${data.summary}`);
    list(data.diagnostics);
    for (const warning of warnings) console.log(`  note: ${warning}`);

    if (isExample) {
      const file = 'events/lighthouse_events.txt';
      const content = readFileSync(join(mod, file), 'utf8').replace('set_country_flag', 'set_contry_flag');
      const verdict = await callTool(client, 'check_edit', { files: [{ file, content }] });
      console.log(`check_edit, with a typo: ${verdict.data.summary}`);
      list(verdict.data.added);
    }
  } finally {
    await client.close();
  }
}

function showNextSteps(manifestPath) {
  const vsix = readdirSync(root).find((name) => name.endsWith('.vsix'));
  heading('Install and connect');
  console.log(`1. code --install-extension "${join(root, vsix)}"   (or cursor, codium, antigravity)`);
  console.log('2. Open a mod, and run "CWTools Bridge: Connect an Agent" from the command palette.');
  console.log('Or give any MCP client this stdio command, which finds the editor, or with --standalone needs none:');
  console.log(`  node "${cli}" mcp --stdio --workspace "${mod}"`);
  if (keepServing) console.log(`\nStill serving; the token is in ${manifestPath}. Ctrl+C stops it.`);
}

async function serveAndShow(storageOptions) {
  const server = spawn(process.execPath, [cli, 'serve', mod, ...storageOptions, ...options], {
    cwd: typedIn,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  process.on('SIGINT', () => server.kill()).on('SIGTERM', () => server.kill());
  try {
    const [banner] = await Promise.race([once(server.stdout.setEncoding('utf8'), 'data'), closed]);
    const manifestPath = /Manifest: (.*\.json)/.exec(banner)?.[1];
    if (!manifestPath) throw new Error('The mod could not be served.');
    await showAgentView(JSON.parse(readFileSync(manifestPath, 'utf8')));
    showNextSteps(manifestPath);
    if (keepServing) await closed;
  } finally {
    server.kill();
    await closed;
  }
}

// A passing look at the example leaves nothing behind. Otherwise the usual storage keeps the rules, and agents find it.
const scratch = isExample && !keepServing ? mkdtempSync(join(tmpdir(), 'cwtools-')) : undefined;
try {
  heading('Building the extension');
  execSync('npm run package --silent', { cwd: root, stdio: ['ignore', 'ignore', 'inherit'] });
  heading(`Serving ${mod}`);
  await serveAndShow(scratch ? ['--storage', scratch] : []);
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
} finally {
  if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
