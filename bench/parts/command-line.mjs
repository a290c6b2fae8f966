import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { CLI, filesOf, inYardsticks, median, ms } from './figures.mjs';

const PEAK_PROBE = resolve(import.meta.dirname, 'peak-memory.cjs');

export const yardstick = (script, mod) => JSON.parse(execFileSync(process.execPath, [script, mod])).ms;

export function run(args) {
  const start = performance.now();
  const { status, stderr, output } = spawnSync(process.execPath, ['-r', PEAK_PROBE, ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    maxBuffer: Infinity,
  });
  if (status !== 0 && status !== 1) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return { time: performance.now() - start, megabytes: Number(output[3]) / 1024 };
}

/** The yardstick is taken between the runs, so that both see the same machine. */
export function series({ runs, measure }, once) {
  const samples = Array.from({ length: runs }, () => ({ yardstick: measure(), ...once() }));
  const of = (key) => median(samples.map((sample) => sample[key]));
  return { time: of('time'), megabytes: of('megabytes'), yardstick: of('yardstick') };
}

export const check = ({ flags }, mod, ...more) => run([CLI, 'check', mod, '--format', 'json', ...flags, ...more]);

export function touchEvents(mod) {
  writeFileSync(filesOf(mod, /(^|\/)events\/.*\.txt$/).at(-1).path, '\n', { flag: 'a' });
}

export function timeCheck(bench) {
  const { mod, cache, row } = bench;
  const cold = series(bench, () => check(bench, mod, '--no-cache'));
  if (!Number.isNaN(cold.yardstick)) row('Yardstick', ms(cold.yardstick));
  row('Cold `check --no-cache`', inYardsticks(cold.time, cold.yardstick));
  row('Peak memory, cold', `${Math.round(cold.megabytes)} MB`);
  const cached = () => check(bench, mod, '--cache', cache);
  cached();
  const warm = series(bench, cached);
  row('Warm `check`', inYardsticks(warm.time, warm.yardstick));
  const edited = series(bench, () => (touchEvents(mod), cached()));
  row('Warm `check` after one file changed', inYardsticks(edited.time, edited.yardstick));
}

export function timePeer(bench) {
  const peer = series(bench, () => {
    const start = performance.now();
    spawnSync(bench.peer, { shell: true, stdio: 'ignore' });
    return { time: performance.now() - start };
  });
  bench.row('The peer, cold', inYardsticks(peer.time, peer.yardstick));
}

const WORD = /[A-Za-z_][\w.-]*/g;

const modTexts = new Map();

function textsOf({ mod, rules }) {
  const files = filesOf(mod, /\.(txt|yml|csv|gfx|gui|asset|mod|json)$/).map(({ path }) => ({
    path: relative(mod, path),
    text: readFileSync(path, 'latin1'),
  }));
  const keywords = new Set(
    filesOf(rules, /\.(cwt|log)$/).flatMap(({ path }) => readFileSync(path, 'latin1').toLowerCase().match(WORD) ?? []),
  );
  const defined = files.flatMap(({ text }) =>
    Array.from(text.matchAll(/^\t?([\w.-]+)\s*=\s*\{|\bid\s*=\s*([\w.-]+)|^ ?([\w.-]+):\d* /gm), (match) =>
      match.findLast(Boolean),
    ),
  );
  const ids = new Set(
    defined.filter(
      (id) => id.length > 4 && !keywords.has(id.toLowerCase()) && !id.startsWith('l_') && id !== 'inline_script',
    ),
  );
  return { files, ids };
}

/** Numbered copies of the script and localisation. In all but copy 0, files and the names that they define are renamed. */
export function renamedCopies(bench, root, { copies, takes = () => true }) {
  if (!modTexts.has(bench.mod)) modTexts.set(bench.mod, textsOf(bench));
  const { files, ids } = modTexts.get(bench.mod);
  for (const [index, { path, text }] of files.entries()) {
    const isDescriptor = /^\.(metadata)?$/.test(dirname(path));
    if (!isDescriptor && !takes(index)) continue;
    mkdirSync(join(root, dirname(path)), { recursive: true });
    if (isDescriptor || copies.includes(0)) writeFileSync(join(root, path), text, 'latin1');
    for (const copy of isDescriptor ? [] : copies.filter(Boolean)) {
      const renamed = text.replace(WORD, (word, at) =>
        ids.has(word) && !'/$@'.includes(text[at - 1] ?? ' ') ? `c${copy}_${word}` : word,
      );
      writeFileSync(join(root, dirname(path), `c${copy}_${basename(path)}`), renamed, 'latin1');
    }
  }
  return root;
}

export function timeTenfold(bench) {
  const few = { ...bench, runs: Math.min(3, bench.runs), measure: () => NaN };
  const empty = series(few, () => run(['-e', '']));
  const tenfold = renamedCopies(bench, join(bench.scratch, 'tenfold'), { copies: [...Array(10).keys()] });
  const [one, ten] = [bench.mod, tenfold].map((mod) => series(few, () => check(bench, mod, '--no-cache')));
  const growth = (key) => ((ten[key] - empty[key]) / (one[key] - empty[key])).toFixed(1);
  bench.row(
    'Ten times the mod',
    `${growth('time')} × the time (${ms(ten.time)}), ${growth('megabytes')} × the memory (${Math.round(ten.megabytes)} MB)`,
  );
}
