import { readdirSync } from 'node:fs';
import { availableParallelism, getPriority, setPriority } from 'node:os';
import { setFlagsFromString } from 'node:v8';

/** V8 compiles and collects on four threads of its own, however few cores there are. */
const V8_THREADS = 4;
const LOWER_BY = 12;
const LOWEST_PRIORITY = 19;

const FLAGS = [
  '--max-inlined-bytecode-size-cumulative=200',
  '--max-inlined-bytecode-size=120',
  '--max-inlined-bytecode-size-small=90',
  '--no-turbo-loop-peeling',
  '--no-turbo-store-elimination',
  '--no-turbo-move-optimization',
  '--no-turbo-inline-array-builtins',
  // Each of its decisions throws optimised code away.
  '--no-allocation-site-pretenuring',
  '--semi-space-growth-factor=8',
];

/**
 * By default, garbage may grow to three times what is in use before it is collected. That matters in a game's first load
 * and in a process that stays, while the more frequent collections would only slow any other load.
 */
export function boundGarbage(): void {
  setFlagsFromString('--heap-growing-percent=20');
}

/**
 * For a process that is the engine's alone. A load is over in a second or two, so it gains more from optimised code
 * that comes soon than from the best code, and from not losing its core to the compiler.
 */
export function tuneRuntime(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
  const cores = availableParallelism();
  if (cores > V8_THREADS) return;
  // Node 22's. The one before lacks this flag, and those after gain nothing from it.
  if (process.versions.v8.startsWith('12.4.'))
    setFlagsFromString(`--concurrent-turbofan-max-threads=${Math.max(1, cores - 1)}`);
  if (process.platform !== 'linux') return;
  try {
    const lower = Math.min(getPriority() + LOWER_BY, LOWEST_PRIORITY);
    // On Linux each thread has its own id and priority.
    for (const thread of readdirSync('/proc/self/task').map(Number))
      if (thread !== process.pid) setPriority(thread, lower);
  } catch {
    // A sandbox may hide the threads. The load is then a tenth slower.
  }
}
