import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';
import { CLI, filesOf, inYardsticks, largestTree, median, ms, repeat, timed } from './figures.mjs';

const HEAP_PROBE = resolve(import.meta.dirname, 'heap.cjs');

async function start({ mod, flags, scratch, cache }, nodeFlags = []) {
  const child = spawn(process.execPath, [...nodeFlags, CLI, 'lsp', '--stdio', ...flags, '--cache', cache], {
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  // A server that is stopped while it publishes leaves half a message, whose timer would never end.
  const reader = Object.assign(new StreamMessageReader(child.stdout), { partialMessageTimeout: 0 });
  const connection = createMessageConnection(reader, new StreamMessageWriter(child.stdin));
  const waiting = new Map();
  const loaded = new Promise((done) => {
    connection.onNotification((method, params) => {
      if (method === 'textDocument/publishDiagnostics') waiting.get(params.uri)?.(params);
      else if (method === 'cwtools/statusChanged' && [params].flat(2).every(({ phase }) => phase === 'ready')) done();
    });
  });
  connection.onRequest(() => null);
  connection.listen();
  const rootUri = pathToFileURL(mod).href;
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri,
    capabilities: {},
    initializationOptions: { storage: scratch },
  });
  await connection.sendNotification('initialized', {});

  function open(path) {
    const uri = pathToFileURL(path).href;
    const text = new TextDecoder().decode(readFileSync(path));
    let version = 1;
    void connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'paradox', version, text },
    });
    return {
      lines: text.split(/\r\n?|\n/),
      ask: (method, position) => connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position }),
      /** Resolves with the next diagnostics for which this holds. */
      published: (holds) =>
        new Promise((done) => waiting.set(uri, ({ diagnostics }) => holds(diagnostics) && done(diagnostics))),
      /** Replaces part of a line, and resolves when the diagnostics for that version are published. */
      edit: (line, character, length, insert) =>
        new Promise((done) => {
          const sent = ++version;
          waiting.set(uri, (published) => published.version === sent && done(published.diagnostics));
          const range = { start: { line, character }, end: { line, character: character + length } };
          void connection.sendNotification('textDocument/didChange', {
            textDocument: { uri, version },
            contentChanges: [{ range, text: insert }],
          });
        }),
    };
  }
  async function stop() {
    await connection.sendRequest('shutdown');
    await connection.sendNotification('exit');
    await once(child, 'exit');
    connection.dispose();
  }
  return { child, connection, loaded, open, stop };
}

/** The events file that is nearest to 1,000 lines. */
export function eventsFile(mod) {
  const files = filesOf(mod, /(^|\/)events\/.*\.txt$/).map(({ path }) => ({
    path,
    off: Math.abs(readFileSync(path, 'latin1').split('\n').length - 1000),
  }));
  return files.sort((a, b) => a.off - b.off)[0].path;
}

/** Where each nested statement has its key and its value. */
function placesIn(lines) {
  return lines.flatMap((text, line) => {
    const match = /^(\s{2,})([a-z_]{4,})\s*=\s*(?=[A-Za-z])/.exec(text);
    return match ? [{ line, key: match[1].length + 1, value: match[0].length + 1 }] : [];
  });
}

/** Types a wrong letter and takes it back, by turns, so that the diagnostics change every time. */
const typing =
  (file, places, letter = () => 'q') =>
  (i) => {
    const { line, key } = places[(i >> 1) % places.length];
    return i % 2 === 0 ? file.edit(line, key, 0, letter(i)) : file.edit(line, key, letter(i - 1).length, '');
  };

/** Each request follows a keystroke, after a pause in which the processor cools down. */
async function timePacedCompletion(file, places) {
  const times = [];
  for (let i = 0; i < 30; i++) {
    await pause(300);
    void typing(file, places)(i);
    const { line, key } = places[(i >> 1) % places.length];
    times.push(await timed(() => file.ask('completion', { line, character: key })));
  }
  return times;
}

async function timeHiding({ connection }, file) {
  await file.edit(0, 0, 0, '} ');
  const times = await repeat(10, (i) => {
    const ignore = i % 2 === 0 ? ['CW001'] : [];
    const settings = { cwtools: { errors: { ignore } } };
    void connection.sendNotification('workspace/didChangeConfiguration', { settings });
    return file.published((diagnostics) => diagnostics.some(({ code }) => code === 'CW001') === (ignore.length === 0));
  });
  await file.edit(0, 0, 2, '');
  return times;
}

/** Saves a scope in a scripted effect and takes that back, by turns, so that its callers are looked at again. */
async function timeFlowEdits(server, mod) {
  const head = /^\w+ *= *\{[ \t]*$/m;
  const files = filesOf(mod, /common\/scripted_effects\/.*\.txt$/).filter(
    ({ path, size }) => size > 2000 && head.test(readFileSync(path, 'utf8')),
  );
  if (files.length === 0) return undefined;
  const file = server.open(files.sort((a, b) => a.size - b.size)[files.length >> 1].path);
  const heads = file.lines.flatMap((text, line) => (head.test(text) ? [{ line, key: text.length }] : []));
  return repeat(
    40,
    typing(file, heads, () => ' save_scope_as = timed save_event_target_as = timed'),
  );
}

async function timeRedrawing(server, mod, path) {
  const file = server.open(path);
  let knownPictures = [];
  const type = typing(file, placesIn(file.lines));
  return repeat(21, async (i) => {
    if (i > 0) void type(i - 1);
    const request = { folder: mod, name: 'drawing', params: { file: path, knownPictures } };
    const { value } = await server.connection.sendRequest('cwtools/query', request);
    knownPictures = [...knownPictures, ...Object.keys(value.pictures)];
  });
}

export async function timeEditing(bench) {
  const { mod, row } = bench;
  rmSync(bench.cache, { recursive: true, force: true });
  const startedAt = performance.now();
  const elapsed = () => ms(performance.now() - startedAt);
  const server = await start(bench);
  const file = server.open(eventsFile(mod));
  // The wrong letter makes sure that there is a diagnostic.
  const places = placesIn(file.lines);
  const firstDiagnostics = typing(file, places)(0).then(elapsed);
  let isLoading = true;
  void server.loaded.then(() => (isLoading = false));
  const whileLoading = [];
  while (isLoading) {
    whileLoading.push(await timed(() => file.ask('documentSymbol')));
    await pause(5);
  }
  const ready = elapsed();
  row("With an empty cache: the open file's diagnostics, then ready", `${await firstDiagnostics}, ${ready}`);
  row('Open-file request while loading, worst', ms(Math.max(...whileLoading)));
  await typing(file, places)(1);
  await pause(1000);

  row('Edit to published diagnostics, median', ms(median(await repeat(200, typing(file, places)))));
  const features = [];
  for (const [method, column] of [
    ['completion', 'key'],
    ['hover', 'key'],
    ['definition', 'value'],
  ]) {
    const at = (i) => ({ line: places[i % places.length].line, character: places[i % places.length][column] });
    features.push(median(await repeat(100, (i) => file.ask(method, at(i)))).toFixed(1));
  }
  row('Completion / hover / definition, median', `${features.join(' / ')} ms`);
  row('Completion after a keystroke, 300 ms apart, median', ms(median(await timePacedCompletion(file, places))));
  row('Hiding a code, median', ms(median(await timeHiding(server, file))));
  const flow = await timeFlowEdits(server, mod);
  if (flow) row('An edit to the scopes that a scripted effect saves, median', ms(median(flow)));
  if (largestTree(mod)) {
    const [first, ...later] = await timeRedrawing(server, mod, largestTree(mod));
    row('The largest tree: opening, then redrawing after a keystroke', `${ms(first)}, ${ms(median(later))}`);
  }

  const [largest] = filesOf(mod, /_l_english\.yml$/).sort((a, b) => b.size - a.size);
  if (largest) {
    const texts = server.open(largest.path);
    const ends = texts.lines.flatMap((text, line) =>
      /^\s*[\w.]+:\d* ".*"$/.test(text) && line % 7 === 0 ? [{ line, key: text.length }] : [],
    );
    const times = await repeat(60, typing(texts, ends.slice(ends.length >> 1)));
    row(
      `Keystroke in the largest localisation file (${(largest.size / 1e6).toFixed(1)} MB), median`,
      ms(median(times)),
    );
  }
  await server.stop();

  const reopenings = [];
  for (let run = 0; run <= bench.runs; run++) {
    const yardstick = bench.measure();
    let again;
    const time = await timed(async () => (again = await start(bench)).loaded);
    await again.stop();
    // The first one re-checks the files that were open above.
    if (run > 0) reopenings.push({ time, yardstick });
  }
  const [time, yardstick] = ['time', 'yardstick'].map((key) => median(reopenings.map((each) => each[key])));
  row('Reopening: server start to ready', inYardsticks(time, yardstick));
}

export async function weighEdits(bench) {
  const server = await start(bench, ['--expose-gc', '-r', HEAP_PROBE]);
  const file = server.open(eventsFile(bench.mod));
  await server.loaded;
  const type = typing(file, placesIn(file.lines), (i) => `q${i}`);
  const weigh = async () => {
    server.child.send('weigh');
    return (await once(server.child, 'message'))[0] / 2 ** 20;
  };
  await repeat(100, type);
  const early = await weigh();
  await repeat(9900, (i) => type(i + 100));
  const late = await weigh();
  bench.row(
    'Memory in use after 100 and after 10,000 edits',
    `${early.toFixed(1)} MB, ${late.toFixed(1)} MB (${((late / early - 1) * 100).toFixed(1)}%)`,
  );
  await server.stop();
}
