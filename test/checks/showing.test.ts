import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PROFILES } from '../../src/engine/games/profiles';
import type { LiveEngine } from '../../src/engine/live-engine';
import type { Lint } from '../../src/engine/lints/lint';
import { engineOn } from '../support/engine';
import { ENGLISH, yml } from './support';

const FILE = 'common/docks/a.txt';
const RULES = {
  'rules/a.cwt': `scopes = { Planet = { aliases = { planet } } }
    types = { type[dock] = { path = "game/common/docks" } type[event] = { path = "game/events" name_field = id } }
    event = { id = scalar title = localisation }
    dock = { alias_name[effect] = alias_match_left[effect] }
    alias[effect:open] = bool
    ## push_scope = planet
    alias[effect:home] = { alias_name[effect] = alias_match_left[effect] }`,
};
const dock = (from: number, to: number) =>
  `a = {\n${Array.from({ length: to - from }, (_, i) => `open = no${from + i}\n`).join('')}}`;

test.each([310, 100_000])(
  'an edit is judged by all %i faults of a file',
  (count) => {
    const { engine, root } = engineOn({ ...RULES, [FILE]: dock(0, count) });
    const judge = (content: string) => {
      const { added, removed } = engine.judge([{ file: join(root, FILE), content }]);
      return [added, removed].map((files) =>
        files.flatMap(({ diagnostics }) => diagnostics.map(({ subject }) => subject[0])),
      );
    };
    expect(judge(dock(1, count + 1))).toEqual([[`no${count}`], ['no0']]);
    expect(engine.diagnostics(join(root, FILE))).toHaveLength(301);
  },
  120_000,
);

test('hiding a code or a file checks nothing again', () => {
  const { engine, root, problems } = engineOn({ ...RULES, [FILE]: dock(0, 1) });
  const { project } = engine as LiveEngine;
  const reported = () => project.summary(project.workspace.find(join(root, FILE))!).reported;
  expect(problems()).toHaveLength(1);
  const before = reported();
  for (const [ignoredCodes, ignoredFiles, left] of [
    [['CW240'], [], 0],
    [[], ['A.txt'], 0],
    [[], [], 1],
  ] as const) {
    engine.takeChangedFiles();
    engine.hide({ ignoredCodes, ignoredFiles });
    expect(engine.takeChangedFiles()).toEqual([join(root, FILE)]);
    expect(problems()).toHaveLength(left);
  }
  expect(reported()).toBe(before);
});

test('a lint sees the scopes of the statements that it names', () => {
  const scopes: unknown[] = [];
  const lints = PROFILES.hoi4.lints as Lint[];
  lints.push({
    reports: [],
    keys: ['open'],
    check: (_, { statements }) => scopes.push(...statements.map(({ scope }) => scope)),
  });
  onTestFinished(() => void lints.pop());
  engineOn({ ...RULES, [FILE]: 'a = { open = yes home = { OPEN = no } }' }, { game: 'hoi4' }).problems();
  expect(scopes).toEqual([undefined, expect.stringMatching(/planet/i)]);
});

test('a quick fix made of edits', () => {
  const rules = `${RULES['rules/a.cwt']}\nalias[effect:not] = { alias_name[effect] = alias_match_left[effect] }`;
  const { engine, root } = engineOn({ 'rules/a.cwt': rules, [FILE]: 'a = { NOT = { open = yes open = no } }' });
  const [{ range, fix }] = engine.diagnostics(join(root, FILE));
  expect(fix).toMatchObject({ kind: 'edits', edits: [{ range, text: 'NOR' }] });
});

test.each([1, 2, 4])('without the game, each of %i missing texts in ten is reported', (missing) => {
  const ids = Array.from({ length: 10 }, (_, i) => `own.${i}`);
  const { problems } = engineOn({
    ...RULES,
    'events/a.txt': ids.map((id) => `event = { id = ${id} title = ${id}.t }`).join('\n'),
    [ENGLISH]: yml('english', ...ids.slice(missing).map((id) => `${id}.t: "x"`)),
  });
  expect(problems().filter((each) => each.endsWith('CW100'))).toHaveLength(missing);
});
