import { expect, test } from 'vitest';
import { RestartPolicy } from '../../src/bridge/restart-policy';

function delaysForCrashesEvery(intervalMs: number) {
  const policy = new RestartPolicy();
  return [0, 1, 2, 3, 4].map((crash) => policy.delayAfterCrash(crash * intervalMs));
}

test('a crash loop backs off, then stops', () => {
  expect(delaysForCrashesEvery(5000)).toEqual([250, 1000, 2000, 4000, undefined]);
});

test('rare crashes never add up to a loop', () => {
  expect(delaysForCrashesEvery(3_600_000)).toEqual([250, 250, 250, 250, 250]);
});
