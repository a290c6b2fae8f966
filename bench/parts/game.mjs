// What a mod costs on its game. The yardstick is the game's plus the mod's.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, renamedCopies, series, touchEvents } from './command-line.mjs';
import { inYardsticks, ms } from './figures.mjs';

const PLAYSET_SIZE = 50;

const withMemory = ({ time, yardstick, megabytes }) => `${inYardsticks(time, yardstick)}, ${Math.round(megabytes)} MB`;

function tinyMod(scratch) {
  const mod = mkdtempSync(join(scratch, 'tiny-'));
  mkdirSync(join(mod, 'common/scripted_effects'), { recursive: true });
  writeFileSync(join(mod, 'descriptor.mod'), 'name = "Tiny"\n');
  writeFileSync(join(mod, 'common/scripted_effects/tiny.txt'), '\uFEFFtiny_effect = { }\n');
  return mod;
}

/** Times the first load of a mod on a game that another mod has cached. */
function firstLoad(bench, mod, ...more) {
  const primed = join(bench.scratch, 'game-cache');
  const cache = join(bench.scratch, 'copied-cache');
  check(bench, tinyMod(bench.scratch), '--cache', primed);
  return series(bench, () => {
    rmSync(cache, { recursive: true, force: true });
    cpSync(primed, cache, { recursive: true });
    return check(bench, mod, '--cache', cache, ...more);
  });
}

export function timeGame(bench) {
  const { mod, scratch, cache, row } = bench;
  const first = series({ ...bench, runs: Math.min(3, bench.runs) }, () => {
    rmSync(cache, { recursive: true, force: true });
    return check(bench, mod, '--cache', cache);
  });
  if (!Number.isNaN(first.yardstick)) row('Yardstick, game and mod', ms(first.yardstick));
  row('The first load ever of this game', withMemory(first));
  cpSync(cache, join(scratch, 'game-cache'), { recursive: true });
  const again = () => check(bench, mod, '--cache', cache);
  row('Again, nothing changed', withMemory(series(bench, again)));
  row('Again, one file changed', withMemory(series(bench, () => (touchEvents(mod), again()))));
  row('A new, tiny mod', withMemory(series(bench, () => check(bench, tinyMod(scratch), '--cache', cache))));
}

export function timeGrowthOnGame(bench) {
  const few = { ...bench, runs: Math.min(3, bench.runs), measure: () => NaN };
  const copy = (name, options) => renamedCopies(bench, join(bench.scratch, name), options);
  const one = firstLoad(few, copy('once', { copies: [0] }));
  const ten = firstLoad(few, copy('tenfold', { copies: [...Array(10).keys()] }));
  const growth = (key) => (ten[key] / one[key]).toFixed(1);
  bench.row('This mod, new to a cached game', withMemory(one));
  bench.row(
    'Ten times the mod',
    `${withMemory(ten)}: ${growth('time')} × the time, ${growth('megabytes')} × the memory`,
  );
  // Each has a tenth of the files, so that together they are five times the mod.
  const playset = Array.from({ length: PLAYSET_SIZE }, (_, n) =>
    copy(`playset-${n}`, { copies: [n + 1], takes: (index) => index % 10 === n % 10 }),
  ).flatMap((root) => ['--dependency', root]);
  bench.row(`On a playset of ${PLAYSET_SIZE} mods`, withMemory(firstLoad(few, bench.mod, ...playset)));
  const again = series(few, () => check(bench, bench.mod, '--cache', join(bench.scratch, 'copied-cache'), ...playset));
  bench.row('The same, again', withMemory(again));
}
