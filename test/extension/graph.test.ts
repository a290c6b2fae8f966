import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { GraphKind } from '../../src/bridge/host';
import type { Graph } from '../../src/engine/api';
import { draw, typesOf } from '../../src/extension/graph/drawing';
import { graphKindOf } from '../../src/extension/graph/kinds';
import { arrange } from '../../src/extension/graph/page/layout';
import { FILES, FOCUS_RULES, FOCUSES, STORY } from '../editor/graph/mod';
import { engineOn } from '../support/engine';

function pictureOf(kind: GraphKind, path: string, depth: number) {
  const example = (file: string) => readFileSync(`examples/${file}`);
  const rules = ['common', 'effects', 'events', 'links', 'scopes', 'triggers'].map((name) => `rules/${name}.cwt`);
  const mod = ['events/lighthouse_events.txt', 'common/scripted_effects/lighthouse_effects.txt'];
  const { engine, root } = engineOn({
    ...Object.fromEntries([
      ...rules.map((file) => [file, example(file)]),
      ...mod.map((file) => [file, example(`mod/${file}`)]),
    ]),
    ...FILES,
    'rules/focuses.cwt': FOCUS_RULES,
  });
  const request = { file: `${root}/${path}`, depth, types: typesOf(kind), maxNodes: 100, maxEdges: 100 };
  return draw(kind, engine.query('definitionGraph', request) as Graph, () => '');
}

test('a chain goes through the effects that fire events, and leaves out those that do not', () => {
  const { drawing, places } = pictureOf('event_chain', STORY, 2);
  expect(
    drawing.boxes
      .filter(({ isPrimary }) => !isPrimary)
      .map(({ key, role }) => `${key} ${role}`)
      .sort(),
  ).toEqual([
    'event::lighthouse.1 main',
    'event::lighthouse.2 main',
    'external::wreck.99 missing',
    'scripted_effect::wreck_hold_auction other',
  ]);
  expect(drawing.boxes.find(({ key }) => key === 'event::wreck.3')?.lines).toEqual(['Salvage Rights', 'wreck.3']);
  expect(FILES[STORY].split('\n')[places.get('external::wreck.99')!.line]).toContain('wreck.99');
});

test('a tree points from prerequisites, and joins rivals once', () => {
  const { arrows } = pictureOf('tech_tree', FOCUSES, 1).drawing;
  expect(arrows.map(({ from, role, to }) => `${from} ${role} ${to}`).sort()).toEqual([
    'focus::harbour flow focus::navy',
    'focus::harbour flow focus::trade',
    'focus::navy exclusive focus::trade',
  ]);
});

test('no two boxes overlap, whatever the arrows', () => {
  const size = { width: 100, height: 40 };
  const keys = Array.from({ length: 12 }, (_, i) => `n${i}`);
  const boxes = keys.map((key) => ({ key, lines: [key], role: 'main' as const, isPrimary: true, description: '' }));
  const end = fc.constantFrom(...keys);
  const arrow = fc.record({ key: end, label: end, from: end, to: end, role: fc.constantFrom('flow', 'mention') });
  fc.assert(
    fc.property(fc.array(arrow, { maxLength: 25, size: 'max' }), (arrows) => {
      const centres = [...arrange({ boxes, arrows }, () => size, 1.5, 'LR').values()];
      const apart = (a: any, b: any) => Math.abs(a.x - b.x) >= size.width || Math.abs(a.y - b.y) >= size.height;
      return centres.length === keys.length && centres.every((a) => centres.every((b) => a === b || apart(a, b)));
    }),
    { seed: 7, numRuns: 50 },
  );
});

test.each([
  ['hoi4', 'common/National_Focus/a.txt', 'tech_tree'],
  ['eu4', 'missions/a.txt', 'tech_tree'],
  ['stellaris', 'missions/a.txt', undefined],
  ['eu5', 'in_game/events/a.txt', 'event_chain'],
  ['ck3', '../game/common/on_action/a.txt', 'event_chain'],
  [undefined, 'inventions/a.txt', 'tech_tree'],
] as const)('in %s, the view for %s is %s', (game, path, kind) => {
  expect(graphKindOf(game, path)).toBe(kind);
});
