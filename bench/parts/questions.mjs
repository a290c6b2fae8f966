// References, examples, SQL, overrides, merges, logs and drawings, over MCP and on the command line.
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { connectAgent } from './agent.mjs';
import { run } from './command-line.mjs';
import { CLI, filesOf, largestTree, median, ms, repeat } from './figures.mjs';

const CALLS = 7;
const LOG_ENTRIES = 100_000;
const OVER_ONE_TYPE = "SELECT path, count(*) FROM fields WHERE type = 'decision' GROUP BY path ORDER BY 2 DESC";
const MOST_USED = `SELECT id FROM refs WHERE type = 'scripted_trigger' GROUP BY id ORDER BY count(*) DESC LIMIT 1`;

/** A log in which each of the mod's files has its share of messages. */
function writeLog(mod) {
  const files = filesOf(mod, /\/.*\.txt$/).map(({ path }) => relative(mod, path).replaceAll('\\', '/'));
  const entry = (n) =>
    `[12:00:00][effect.cpp:1]: Invalid effect 'e${n % 5000}' in ${files[n % files.length]} line : ${1 + (n % 7)}\n`;
  writeFileSync(join(mod, 'error.log'), Array.from({ length: LOG_ENTRIES }, (_, n) => entry(n)).join(''));
  return join(mod, 'error.log');
}

/** An earlier game, in which each file that the mod replaces had one more definition. */
function earlierGame({ mod, gamePath, scratch }) {
  const earlier = join(scratch, 'earlier-game');
  for (const { path } of filesOf(mod, /\/.*\.txt$/)) {
    const [now, before] = [gamePath, earlier].map((root) => join(root, relative(mod, path)));
    if (!existsSync(now)) continue;
    mkdirSync(dirname(before), { recursive: true });
    writeFileSync(before, readFileSync(now));
    appendFileSync(before, '\nremoved_by_the_patch = { }\n');
  }
  mkdirSync(join(earlier, 'common'), { recursive: true });
  return earlier;
}

export async function timeQuestions(bench) {
  const { mod, row, flags, cache, scratch, gamePath } = bench;
  const log = writeLog(mod);
  const tree = largestTree(mod);
  const { client, call, isReady, stop } = await connectAgent(bench);
  while (!(await isReady())) await pause(50);
  async function ask(what, name, input) {
    const times = await repeat(CALLS, async () => {
      const { isError, content } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(`${name}: ${content[0].text}`);
    });
    row(`MCP: ${what}: first, then median`, `${ms(times[0])}, ${ms(median(times.slice(1)))}`);
  }
  await ask('SQL over one type', 'query_sql', { sql: OVER_ONE_TYPE });
  const [[name] = []] = (await call('query_sql', { sql: MOST_USED })).data?.rows ?? [];
  if (name) await ask(`references of \`${name}\``, 'find_references', { identifier: name });
  if (name) await ask('its examples', 'find_examples', { name });
  await ask('examples of `if`', 'find_examples', { name: 'if' });
  await ask('overrides', 'list_overrides', {});
  await ask(`a log of ${LOG_ENTRIES} entries`, 'read_game_log', { logFile: 'error.log' });
  if (tree) await ask('a PNG of the largest tree', 'render_preview', { file: tree });
  await stop();

  const command = (what, name, ...args) => {
    const times = [0, 1, 2].map(() => run([CLI, name, mod, ...args, ...flags, '--cache', cache]).time);
    row(`Command: ${what}`, ms(median(times)));
  };
  command('`sql` over one type', 'sql', OVER_ONE_TYPE);
  command('`overrides`', 'overrides');
  command('`log`', 'log', '--log', log);
  if (gamePath) {
    const earlier = ['--from', earlierGame(bench), '--storage', join(scratch, 'kept')];
    command('`update`, where every replaced file has changed', 'update', ...earlier);
  }
  if (tree) command('`render` to SVG', 'render', relative(mod, tree), '--out', join(scratch, 'tree.svg'));
  rmSync(log);
}
