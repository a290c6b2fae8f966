// Times every editor feature over LSP, in a mod's largest files and in a sample of its others. Run `npm run build` first.
// Usage: node bench/features.mjs MOD [--slowdown 1] [--cpu] [-- options of `lsp`, such as --rules DIR]
// `--slowdown` is how many times slower than the reference machine this one is. Exits 1 when a limit is missed.
// `--cpu`, on Linux, counts the CPU time of the server's main thread, for a machine that is busy with other work.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { createMessageConnection } from 'vscode-jsonrpc/node';

const MEDIAN_LIMITS = { completion: 13, hover: 5, definition: 2.5 };
const WORST_LIMIT = 100;
const LARGEST = 3;
const OTHERS = 12;
const PLACES_PER_FILE = 12;
const PROBLEMS_PER_FILE = 4;
const SCREEN_LINES = 100;
const GRAPH_TYPES = [
  'event on_action scripted_effect special_project situation_type decision focus shared_focus mission',
  'technology focus shared_focus invention mission',
].map((types) => types.split(' '));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { slowdown: { type: 'string', default: '1' }, cpu: { type: 'boolean' } },
});
const [given, ...serverOptions] = positionals;
const mod = resolve(given);
const storage = mkdtempSync(join(tmpdir(), 'cwtools-features-'));
const cli = join(import.meta.dirname, '../dist/cli.cjs');
const server = spawn(process.execPath, [cli, 'lsp', '--stdio', ...serverOptions], {
  stdio: ['pipe', 'pipe', 'inherit'],
});
const connection = createMessageConnection(server.stdout, server.stdin);
connection.listen();

async function settled() {
  for (; ; await pause(20)) {
    const { phase, busy, error } = await connection.sendRequest('cwtools/status', { folder: mod });
    if (phase === 'failed' || phase === 'idle') throw new Error(error ?? `${mod} is no mod.`);
    if (phase === 'ready' && !busy) return;
  }
}

const REFUSED = -32803;
const samples = new Map();
const now = () =>
  values.cpu ? parseInt(readFileSync(`/proc/${server.pid}/schedstat`, 'utf8')) / 1e6 : performance.now();

async function time(feature, where, params, method = `textDocument/${feature}`) {
  const start = now();
  const reply = await connection.sendRequest(method, params).catch((error) => {
    if (error.code !== REFUSED) throw new Error(`${feature} failed at ${where}: ${error.message}`);
  });
  const ms = now() - start;
  const answer = method === 'cwtools/query' ? reply.value : reply;
  const isAnswered =
    Boolean(answer) && !answer.miss && (answer.items ?? answer.nodes ?? answer.data ?? answer).length !== 0;
  samples.set(feature, [...(samples.get(feature) ?? []), { ms, where, isAnswered }]);
  return answer;
}

const evenly = (all, count) => all.filter((_, i) => i % Math.ceil(all.length / count) === 0);

function chooseFiles() {
  const sized = readdirSync(mod, { recursive: true })
    .filter((file) => /[\\/].*\.(txt|gui|gfx|yml|csv)$/i.test(file))
    .map((file) => ({ file, size: statSync(join(mod, file)).size }))
    .sort((a, b) => b.size - a.size || (a.file < b.file ? -1 : 1));
  const named = (pattern) => sized.filter(({ file }) => pattern.test(file)).map(({ file }) => file);
  const script = named(/^(in_game.)?(common|events|decisions|missions)\b.*txt$/);
  const largest = [named(/./), script, named(/\.(yml|csv)$/)].flatMap((files) => files.slice(0, LARGEST));
  return new Set([...evenly(script, OTHERS), ...largest]);
}

const timeQuery = (feature, where, name, params) =>
  time(feature, where, { folder: mod, name, params }, 'cwtools/query');

/** As the graph view asks: around a file, for the definition at the cursor, around that, and at the greatest depth. */
async function timeGraphs(file) {
  const whole = { file: join(mod, file) };
  for (const types of GRAPH_TYPES) {
    const ask = (request) =>
      timeQuery('graph', `${file} depth ${request.depth}`, 'definitionGraph', {
        types,
        maxNodes: 500,
        maxEdges: 2000,
        ...request,
      });
    const [node] = (await ask({ ...whole, depth: 1 })).nodes ?? [];
    if (!node) continue;
    await ask({ ...whole, depth: 0, maxNodes: 10_000 });
    await ask({ name: node.id, typeName: node.entityType, exact: true, depth: 3 });
    await ask({ ...whole, depth: 8 });
  }
}

async function timeQuickFixes(file, textDocument) {
  const { value } = await connection.sendRequest('cwtools/diagnostics', { folder: mod, file: join(mod, file) });
  for (const { range, code } of evenly(value.files[0].diagnostics, PROBLEMS_PER_FILE))
    await timeActions(`${file}:${range.start.line + 1} ${code}`, textDocument, range);
}

async function timeActions(where, textDocument, range) {
  const actions = await time('codeAction', where, { textDocument, range, context: { diagnostics: [] } });
  for (const action of actions.filter(({ data }) => data))
    await time('codeAction/resolve', `${where}: ${action.title}`, action, 'codeAction/resolve');
}

/** It is likely to have the most references. */
function commonest(words) {
  const counts = new Map();
  for (const { word } of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return words.toSorted((a, b) => counts.get(b.word) - counts.get(a.word)).slice(0, 1);
}

async function timeFile(file) {
  const text = new TextDecoder().decode(readFileSync(join(mod, file)));
  const lines = text.split(/\r\n|\r|\n/);
  const textDocument = { uri: pathToFileURL(join(mod, file)).href };
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { ...textDocument, languageId: 'paradox', version: 1, text },
  });
  await settled();

  const options = { tabSize: 4, insertSpaces: false };
  for (const feature of ['documentSymbol', 'foldingRange', 'documentLink', 'semanticTokens/full', 'formatting'])
    await time(feature, file, { textDocument, options });
  const swatch = (await time('documentColor', file, { textDocument })).at(-1);
  if (swatch) await time('colorPresentation', file, { textDocument, ...swatch });
  await timeGraphs(file);
  await timeQuickFixes(file, textDocument);
  const middle = Math.floor(lines.length / 2);
  const screen = { start: { line: middle, character: 0 }, end: { line: middle + SCREEN_LINES, character: 0 } };
  for (const feature of ['inlayHint', 'semanticTokens/range', 'rangeFormatting']) {
    await time(feature, file, { textDocument, options, range: screen });
  }
  const words = lines.flatMap((content, line) =>
    Array.from(content.split(/["#]/)[0].matchAll(/[a-z_][\w.]{2,}/gi), ({ index, 0: word }) => ({ line, index, word })),
  );
  const assigned = words.filter(({ line, index }) => /=\s*$/.test(lines[line].slice(0, index)));
  let version = 1;
  for (const { line, index, word } of [...evenly(words, PLACES_PER_FILE), ...commonest(assigned)]) {
    const where = `${file}:${line + 1} ${word}`;
    const position = { line, character: index + 2 };
    const at = { textDocument, position };
    for (const feature of ['completion', 'hover', 'definition', 'documentHighlight']) await time(feature, where, at);
    await time('references', where, { ...at, context: { includeDeclaration: true } });
    await time('prepareRename', where, at);
    await time('rename', where, { ...at, newName: 'renamed_for_timing' });
    await timeActions(where, textDocument, { start: position, end: position });
    await timeQuery('compare with base game', where, 'overridden', { file: join(mod, file), position });
    await time('workspace/symbol', where, { query: word.slice(0, 6) }, 'workspace/symbol');
    const [item] = (await time('prepareCallHierarchy', where, at)) ?? [];
    for (const calls of item ? ['incomingCalls', 'outgoingCalls'] : [])
      await time(calls, where, { item }, `callHierarchy/${calls}`);

    const edit = (end, inserted) =>
      connection.sendNotification('textDocument/didChange', {
        textDocument: { ...textDocument, version: ++version },
        contentChanges: [{ range: { start: position, end }, text: inserted }],
      });
    const after = { line, character: position.character + 1 };
    await edit(position, 'x');
    await time('completion after a keystroke', where, { textDocument, position: after }, 'textDocument/completion');
    await edit(after, '');
    await settled();
  }
  await connection.sendNotification('textDocument/didClose', { textDocument });
}

function report() {
  const slowdown = Number(values.slowdown);
  console.log(`${'feature'.padEnd(30)} asked answered  median     p95   worst  (ms)`);
  for (const [feature, all] of samples) {
    all.sort((a, b) => a.ms - b.ms);
    const [median, p95, worst] = [0.5, 0.95, 1].map((share) => all[Math.floor((all.length - 1) * share)].ms);
    const isMissed = median > (MEDIAN_LIMITS[feature] ?? Infinity) * slowdown || worst > WORST_LIMIT * slowdown;
    if (isMissed) process.exitCode = 1;
    const counts = `${String(all.length).padStart(5)} ${String(all.filter(({ isAnswered }) => isAnswered).length).padStart(8)}`;
    const times = [median, p95, worst].map((ms) => ms.toFixed(1).padStart(7)).join(' ');
    console.log(`${feature.padEnd(30)} ${counts} ${times}  ${isMissed ? 'MISSED ' : ''}${all.at(-1).where}`);
  }
}

try {
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: pathToFileURL(mod).href,
    capabilities: { textDocument: { codeAction: { resolveSupport: { properties: ['edit'] } } } },
    initializationOptions: { storage },
  });
  await connection.sendNotification('initialized', {});
  await settled();
  for (const file of chooseFiles()) await timeFile(file);
  report();
} finally {
  server.kill();
  await once(server, 'exit');
  connection.dispose();
  rmSync(storage, { recursive: true, force: true, maxRetries: 5 });
}
