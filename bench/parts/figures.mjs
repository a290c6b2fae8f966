import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const CLI = resolve(import.meta.dirname, '../../dist/cli.cjs');

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
export const median = (values) => percentile(values, 0.5);
export const ms = (value) => `${value < 20 ? value.toFixed(1) : Math.round(value)} ms`;

export function inYardsticks(time, yardstick) {
  return Number.isNaN(yardstick) ? ms(time) : `${ms(time)} = ${(time / yardstick).toFixed(1)} yardsticks`;
}

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export async function repeat(count, action) {
  const times = [];
  for (let i = 0; i < count; i++) times.push(await timed(() => action(i)));
  return times;
}

export function filesOf(folder, pattern) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => pattern.test(path.replaceAll('\\', '/')));
  return paths.sort().map((path) => ({ path: join(folder, path), size: statSync(join(folder, path)).size }));
}

/** The path of the largest file of focuses or missions, if the mod has any. */
export const largestTree = (mod) =>
  filesOf(mod, /^(common\/national_focus|missions)\/.*\.txt$/).sort((a, b) => b.size - a.size)[0]?.path;
