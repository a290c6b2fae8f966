/** The fuzzer's command line, which `npm run fuzz` bundles and runs. See docs/contributing.md. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { runInNewContext } from 'node:vm';
import { FORMATS } from './formats';
import { GROWTH } from './growth';
import { Dice } from './inputs';
import { TARGETS } from './targets';

const HANG_MS = 20_000;
const option = (value: string) => ({ type: 'string', default: value }) as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: option('20'),
    seed: option('1'),
    game: option('stellaris'),
    mod: option('examples/mod'),
    rules: option('examples/rules'),
  },
});

const targets = { ...TARGETS, ...FORMATS, ...GROWTH };

async function fuzz(name: string) {
  if (!(name in targets)) throw new Error(`The targets are ${Object.keys(targets).join(', ')}`);
  const scratch = mkdtempSync(join(tmpdir(), 'cwtools-fuzz-'));
  let last: [string, Buffer] = [name, Buffer.alloc(0)];
  const trying = (...input: typeof last) => (last = input);
  const subject = { game: values.game, mod: resolve(values.mod), rules: resolve(values.rules), scratch, trying };
  const attempt = await targets[name](subject, new Dice(Number(values.seed)));
  const faults = new Set<string>();
  let inputs = 0;
  for (const end = Date.now() + Number(values.seconds) * 1000; Date.now() < end;) {
    const batch = () => {
      for (const pause = Date.now() + 200; Date.now() < pause; attempt()) inputs++;
    };
    try {
      // Only a script's time limit can interrupt a loop that never ends.
      runInNewContext('batch()', { batch }, { timeout: HANG_MS });
    } catch (error) {
      const fault = String(error.stack).split('\n', 7).join('\n');
      const isHang = error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
      if (!isHang && faults.has(fault)) continue;
      faults.add(fault);
      writeFileSync(`${scratch}-${inputs}`, last[1]);
      console.log(`${last[0]}, kept as ${scratch}-${inputs}: ${isHang ? 'it hangs' : fault}`);
      process.exitCode = 1;
    }
  }
  console.log(`${name}: ${inputs} inputs, ${faults.size} kinds of fault`);
  rmSync(scratch, { recursive: true });
}

void (async () => {
  for (const name of positionals.length > 0 ? positionals : Object.keys(targets)) await fuzz(name);
})();
