// npm run bench -- MOD --rules DIR [options]: the table of docs/performance.md, for any mod.
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Command } from 'commander';
import '../test/support/copy-fix.mjs';
import { timeAgent } from './parts/agent.mjs';
import { timeCheck, timePeer, timeTenfold, yardstick } from './parts/command-line.mjs';
import { timeActivation } from './parts/editor.mjs';
import { timeGame, timeGrowthOnGame } from './parts/game.mjs';
import { timeEditing, weighEdits } from './parts/language-server.mjs';
import { timeQuestions } from './parts/questions.mjs';
import { timeWrites } from './parts/writes.mjs';

const PARTS = {
  check: (bench) => (bench.gamePath ? timeGame : timeCheck)(bench),
  lsp: timeEditing,
  mcp: timeAgent,
  questions: timeQuestions,
  writes: timeWrites,
  edits: weighEdits,
  growth: (bench) => (bench.gamePath ? timeGrowthOnGame : timeTenfold)(bench),
  editor: timeActivation,
};

const program = new Command('npm run bench --')
  .argument('<mod>')
  .requiredOption('--rules <dir>')
  .option('--game <id>')
  .option('--game-path <dir>')
  .option('--peer <command>', 'a shell command that checks the same mod, timed beside ours')
  .option(
    '--yardstick <script>',
    'prints {"ms": …} for a mod',
    join(process.env.CWTOOLS_TEST_DATA ?? '../shared', 'bench/yardstick.mjs'),
  )
  .option('--only <parts...>', `some of: ${Object.keys(PARTS).join(', ')}`)
  .option('--runs <count>', 'of each whole command', Number, 5)
  .parse();
const options = program.opts();

// Everything runs on a copy, since some parts write to the mod.
const scratch = mkdtempSync(join(tmpdir(), 'cwtools-bench-'));
const mod = join(scratch, 'mod');
cpSync(resolve(program.args[0]), mod, { recursive: true });
// The cache does not trust a file that was written a moment ago.
await pause(2200);

const flags = ['--rules', resolve(options.rules)];
if (options.game) flags.push('--game', options.game);
if (options.gamePath) flags.push('--game-path', resolve(options.gamePath));
const hasYardstick = existsSync(options.yardstick);
const measured = options.gamePath ? [mod, options.gamePath] : [mod];
const measure = () =>
  hasYardstick ? measured.reduce((sum, root) => sum + yardstick(options.yardstick, root), 0) : NaN;
const row = (what, figure) => console.log(`| ${what} | ${figure} |`);
const bench = { ...options, mod, scratch, cache: join(scratch, 'cache'), flags, row, measure };

try {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}\n\n| What | Measured |\n|---|---|`);
  if (!hasYardstick) row('Yardstick', `none at ${options.yardstick}, so times are in ms alone`);
  for (const name of options.only ?? Object.keys(PARTS)) await PARTS[name](bench);
  if (options.peer) timePeer(bench);
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
