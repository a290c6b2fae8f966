import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openEngine } from '../../src/engine/api';
import { groupBy } from '../../src/engine/base/collections';
import { corpus, hasCorpus, SHARED } from '../support/corpus';
import { tempFolder, writeFiles } from '../support/files';
import { planFor } from '../support/plan';
import { VARIANTS, type Case } from './case-variants';

const FILE = join(SHARED, 'cases/cases.json');
const hasCases = hasCorpus && existsSync(FILE);
const cases: Case[] = hasCases ? JSON.parse(readFileSync(FILE, 'utf8')) : [];

/** One engine serves all cases of a game, which take turns in its mod's folder. */
function missesOf(group: Case[]) {
  const [{ game, rules, base }] = group;
  const root = join(tempFolder({}), 'mod');
  mkdirSync(root);
  const { layers } = planFor(root);
  if (base) layers.unshift({ root: corpus(base), name: 'game', origin: 'vanilla', replacePaths: [] });
  const engine = openEngine(planFor(root, { game, layers, rulesFolder: corpus(rules), closedWorld: Boolean(base) }));
  const misses: Record<string, string[]> = {};
  for (const { id, files, clean, flagged } of group) {
    writeFiles(root, files);
    engine.refresh();
    const found = new Map<string, string>();
    for (const { file, diagnostics } of engine.allDiagnostics()) {
      const path = relative(root, file).replaceAll('\\', '/');
      for (const { severity, range, code, message } of diagnostics)
        if (severity === 'error' || severity === 'warning')
          found.set(`${path}:${range.start.line + 1}`, `${code} ${message}`);
    }
    const wrong = [
      ...clean.filter((place) => found.has(place)).map((place) => `${place} gets ${found.get(place)}`),
      ...flagged
        .filter((places) => !places.split('|').some((place) => found.has(place)))
        .map((places) => `${places} is silent`),
    ];
    if (wrong.length > 0) misses[id] = wrong;
    for (const path of Object.keys(files)) rmSync(join(root, path));
    engine.refresh();
  }
  return misses;
}

describe.skipIf(!hasCases)('faults rebuilt from public bug reports, and their like in other games', () => {
  const groups = groupBy(
    [...cases, ...VARIANTS],
    ({ rules, base }) => `${rules} ${base ? 'with' : 'without'} the game`,
  );
  test.each([...groups])('%s', { timeout: 600_000 }, (_, group) => {
    expect(missesOf(group)).toEqual({});
  });
});
