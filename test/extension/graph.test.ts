import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { GraphKind } from '../../src/bridge/host';
import type { Graph } from '../../src/engine/api';
import { draw, typesOf } from '../../src/extension/graph/drawing';
import { graphKindOf } from '../../src/extension/graph/kinds';
import { arrange } from '../../src/extension/graph/layout';
import { GraphPainter } from '../../src/extension/graph/painter';
import { FILES, FOCUS_RULES, FOCUSES, STORY } from '../editor/graph/mod';
import { engineOn } from '../support/engine';

function pictureOf(kind: GraphKind, path: string, depth: number, changed = {}) {
  const example = (file: string) => readFileSync(`examples/${file}`);
  const rules = ['common', 'effects', 'events', 'links', 'scopes', 'triggers'].map((name) => `rules/${name}.cwt`);
  const mod = ['events/lighthouse_events.txt', 'common/scripted_effects/lighthouse_effects.txt'];
  const { engine, root } = engineOn({
    ...Object.fromEntries([
      ...rules.map((file) => [file, example(file)]),
      ...mod.map((file) => [file, example(`mod/${file}`)]),
    ]),
    ...FILES,
    ...changed,
    'rules/focuses.cwt': FOCUS_RULES,
  });
  const request = {
    file: `${root}/${path}`,
    depth,
    types: typesOf(kind),
    maxNodes: 100,
    maxEdges: 100,
    marksAlternatives: true,
  };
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

test('a tree tells "either" from "both"', () => {
  const focus = (id: string, ...lists: string[]) =>
    `focus = { id = ${id} ${lists.map((list) => `prerequisite = { ${list.replace(/\w+/g, 'focus = $&')} }`).join(' ')} }`;
  const tree = `focus_tree = { ${focus('a')} ${focus('b')} ${focus('either', 'a b')} ${focus('both', 'a', 'b')} }`;
  const { arrows } = pictureOf('tech_tree', FOCUSES, 1, { [FOCUSES]: tree }).drawing;
  expect([...new Set(arrows.map(({ role, to }) => `${role} ${to}`))].sort()).toEqual([
    'alternative focus::either',
    'flow focus::both',
  ]);
});

test("a painted graph holds every box and arrow, and a mod's text stays text", () => {
  const { drawing } = pictureOf('event_chain', STORY, 2);
  const [first] = drawing.boxes;
  first.lines[0] = '</text><img src="x">';
  drawing.arrows.push({ key: 'loop', from: first.key, to: first.key, role: 'flow', label: '<b>' });
  const { markup, items, links, bounds } = new GraphPainter({ width: 600, height: 600 }).paint(drawing);
  expect([markup.split('data-item').length - 1, markup.split('data-link').length - 1]).toEqual([
    drawing.boxes.length,
    links.length,
  ]);
  expect(markup).not.toMatch(/<img|<b>|NaN/);
  for (const { x, y, width, height } of items)
    expect(
      x > bounds.x && y > bounds.y && x + width < bounds.x + bounds.width && y + height < bounds.y + bounds.height,
    ).toBe(true);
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
