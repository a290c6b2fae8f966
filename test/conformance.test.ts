/** The original engine's own test cases, each loaded as a complete world. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { openEngine, type Layer } from '../src/engine/api';
import { SHARED } from './support/corpus';
import { planFor } from './support/plan';

const CASES = join(SHARED, 'conformance');
const names = existsSync(CASES)
  ? readdirSync(CASES).filter((name) => existsSync(join(CASES, name, 'expected.json')))
  : [];

const CLOSEST_OVERLOAD =
  'When every overload of a block fails, only the closest is reported. The original also says what the others lack.';

/** Lines on which we differ on purpose, by case. */
const DELIBERATE: Record<string, { reason: string; missing?: string[]; extra?: string[] }[]> = {
  'imperator-misc': [{ reason: CLOSEST_OVERLOAD, missing: ['events/test.txt:13'] }],
  'stellaris-misc': [{ reason: CLOSEST_OVERLOAD, missing: ['events/test.txt:99'] }],
};

function run(name: string) {
  const folder = join(CASES, name);
  const spec = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
  const root = join(folder, spec.mod);
  const layer = (path: string, origin: Layer['origin']): Layer => ({
    root: path,
    name: path,
    origin,
    replacePaths: [],
  });
  const layers = (spec.layers ?? ['']).map((path: string) => layer(join(root, path), 'workspace'));
  if (spec.base) layers.unshift(layer(join(folder, spec.base), 'vanilla'));
  const engine = openEngine(
    planFor(root, {
      game: spec.game,
      layers,
      closedWorld: true,
      rulesFolder: spec.rules ? join(folder, spec.rules) : undefined,
      settings: { ...planFor(root).settings, languages: spec.checks.languages },
    }),
  );
  const all = engine.allDiagnostics().flatMap(({ file, diagnostics }) => {
    const path = relative(root, file).replaceAll('\\', '/');
    return diagnostics.map(({ range, code, message }) => ({ file: path, line: range.start.line + 1, code, message }));
  });
  const lineOf = ({ file, line }: any) => `${file}:${line}`;
  const compared = all.filter(({ file }) => spec.checks.files.includes(file));
  const isTolerated = (found: any) =>
    spec.tolerate?.some((each: any) => lineOf(each) === lineOf(found) && each.code === found.code);
  const counted = compared.filter((found) => spec.checks.countCodes.includes(found.code) && !isTolerated(found));
  const expected = new Set<string>(spec.expect.map(lineOf));
  const reported = new Set(counted.map(lineOf));
  return {
    spec,
    all,
    expected,
    reported,
    broken: compared.filter(({ code, message }) => code === 'CW001' || message.includes('fault in CWTools Bridge')),
    missing: [...expected].filter((line) => !reported.has(line)),
    extra: [...reported].filter((line) => !expected.has(line)),
    said: counted.map((found) => `${lineOf(found)} ${found.code} ${found.message}`).join('\n'),
  };
}

describe.skipIf(names.length === 0)('conformance', () => {
  let results: Map<string, ReturnType<typeof run>>;
  beforeAll(() => {
    results = new Map(names.map((name) => [name, run(name)]));
  });

  test('at least 95% of the expected lines are found, and 95% of the reported lines are expected', () => {
    const total = (count: (result: ReturnType<typeof run>) => number) =>
      [...results.values()].reduce((sum, result) => sum + count(result), 0);
    const found = total(({ expected, missing }) => expected.size - missing.length);
    expect(found / total(({ expected }) => expected.size)).toBeGreaterThanOrEqual(0.95);
    expect(found / total(({ reported }) => reported.size)).toBeGreaterThanOrEqual(0.95);
  });

  test.each(names)('%s differs only where it is meant to', (name) => {
    const { spec, all, broken, missing, extra, said } = results.get(name)!;
    const listed = (kind: 'missing' | 'extra') => (DELIBERATE[name] ?? []).flatMap((each) => each[kind] ?? []).sort();
    expect(broken).toEqual([]);
    expect({ missing: missing.sort(), extra: extra.sort() }, said).toEqual({
      missing: listed('missing'),
      extra: listed('extra'),
    });
    if (spec.expectCount) {
      expect(all.filter(({ code }) => spec.expectCount.codes.includes(code))).toHaveLength(spec.expectCount.count);
    }
  });
});
