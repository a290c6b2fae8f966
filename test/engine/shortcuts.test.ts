/** Each quick way gives what the plain way gives. */
import { resolve, sep } from 'node:path';
import fc from 'fast-check';
import { distance } from 'fastest-levenshtein';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { Vocabulary } from '../../src/engine/base/nearest';
import { DenseNameMap } from '../../src/engine/base/dense-names';
import { LazyNameMap } from '../../src/engine/base/lazy-name-map';
import { Names } from '../../src/engine/base/names';
import type { LiveEngine } from '../../src/engine/live-engine';
import { walkInstances } from '../../src/engine/model/walk';
import { findInstances } from '../../src/engine/resolve/instances';
import { parseScript } from '../../src/engine/syntax/parser';
import { Flag, ROOT, Slot } from '../../src/engine/syntax/tree';
import { Trait, Words } from '../../src/engine/syntax/words';
import { matchesAny } from '../../src/engine/vfs/patterns';
import { engineOn } from '../support/engine';

const textOf = (pieces: string[], maxLength: number, minLength = 0) =>
  fc.array(fc.constantFrom(...pieces), { minLength, maxLength, size: 'max' }).map((parts) => parts.join(''));

test('statements are read alike outside a section and inside one, where every token goes through the lexer', () => {
  const word = fc.constantFrom(
    'a',
    'Key',
    'four',
    'a_longer_word',
    '-1.5',
    '"x # y"',
    '""',
    '"\\""',
    'é',
    'e[x]',
    '<t>',
  );
  const gap = fc.constantFrom(' ', '\t', '\n', '\r\n\t\t\t\t\t', ' # = { \n', ' ; ');
  const operator = fc.constantFrom('=', ' = ', ' =\n', ' == ', ' >= ', ' ?= ');
  const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((all) => all.join(''));
  const { statements } = fc.letrec<{ statements: string; statement: string }>((tie) => ({
    statements: fc.array(joined(tie('statement'), gap), { maxLength: 5 }).map((all) => all.join('')),
    statement: fc.oneof(
      { maxDepth: 3 },
      joined(word, operator, word),
      word,
      joined(word, fc.constantFrom(' = {', '={', ' = rgb {', ' {'), tie('statements'), fc.constant('}')),
    ),
  }));
  const property = fc.property(statements, fc.constantFrom('script', 'rules'), (text, dialect) => {
    const names = new Names('utf8');
    const plain = parseScript(Buffer.from(`     ${text}\n `), names, dialect);
    const inSection = parseScript(Buffer.from(`[[A] ${text}\n]`), names, dialect);
    const rows = (nodes: Int32Array, shift: number) =>
      Array.from(nodes, (number, i) =>
        i % Slot.Width === Slot.Flags
          ? number & ~Flag.Conditional
          : i % Slot.Width === Slot.After
            ? number - shift
            : number,
      );
    expect(plain.problems).toEqual(inSection.problems);
    expect(rows(plain.nodes.slice(plain.first(ROOT)), 0)).toEqual(
      rows(inSection.nodes.slice(2 * Slot.Width, -Slot.Width), Slot.Width),
    );
  });
  fc.assert(property, { seed: 11, numRuns: 1000 });
});

test('a LazyNameMap, dense or not, answers as a Map does, and in the same order', () => {
  const entry = fc.tuple(fc.nat(300), fc.record({ isLazy: fc.boolean(), count: fc.nat() }));
  const property = fc.property(fc.array(entry), fc.nat(1000), fc.boolean(), (entries, name, isDense) => {
    const lazy = new LazyNameMap<object>(isDense ? new DenseNameMap() : undefined);
    for (const [key, value] of entries) lazy.set(key, value.isLazy ? () => value : value);
    const facts = (map) => [map.size, map.has(name), map.get(name), [...map.keys()], [...map], [...map.values()]];
    expect(facts(lazy)).toEqual(facts(new Map(entries)));
  });
  fc.assert(property, { seed: 12 });
});

test('the nearest word is the one that comparing with all of them finds', () => {
  const word = textOf(['a', 'b', 'c', 'add', '_', '1', 'q'], 6, 1);
  const property = fc.property(fc.array(word, { size: 'large' }), word, fc.nat(3), (words, wrong, edits) => {
    const names = new Names('utf8');
    const vocabulary = new Vocabulary(
      names,
      words.map((each) => names.id(each)),
    );
    const [nearest] = words
      .map((text) => ({ text, distance: distance(wrong, text) }))
      .filter((near) => near.distance > 0 && near.distance <= edits)
      .sort((a, b) => a.distance - b.distance || (a.text < b.text ? -1 : 1));
    expect(vocabulary.nearest(names.id(wrong), edits)).toEqual(nearest);
  });
  fc.assert(property, { seed: 13, numRuns: 300 });
});

test('a pattern for any folder matches a name just when it matches the whole path', () => {
  const glob = textOf(['a', 'B', '*', '**', '?', '.txt', ' '], 4, 1).map((name) => `**/${name}`);
  const path = textOf(['a', 'b', 'A', '/a', '/.b', '.txt', ' '], 6).map((rest) => resolve(`/mod/a${rest}`));
  const property = fc.property(fc.array(glob, { minLength: 1, maxLength: 2 }), path, (globs, absolute) => {
    const plainly = picomatch(globs, { dot: true, nocase: true })(absolute.replaceAll(sep, '/'));
    expect(matchesAny(globs)(absolute)).toBe(plainly);
  });
  fc.assert(property, { seed: 14, numRuns: 3000 });
});

test('a word is dynamic when it has two dollars or a pair of brackets, or starts with a bracket', () => {
  const property = fc.property(textOf(['a', '$', '[', ']', '@', '.', '1'], 6, 1), (text) => {
    const names = new Names('utf8');
    expect(new Words(names).is(names.id(text), Trait.Dynamic)).toBe(/\$.*\$|\[.*\]|^[[\]]/.test(text));
  });
  fc.assert(property, { seed: 15, numRuns: 300 });
});

test('the names with a prefix are those that asking each finds', () => {
  const word = textOf(['{', 'a', '}', '{a}'], 5, 1);
  const property = fc.property(fc.array(word), word, fc.nat(5), (words, start, skipped) => {
    const names = new Names('utf8');
    const prefix = names.id(start);
    for (const each of words) names.id(each);
    const first = Math.min(skipped, names.count);
    const all = Array.from({ length: names.count - first }, (_, i) => first + i);
    expect(names.allStartingWith(prefix, first)).toEqual(all.filter((name) => names.startsWith(name, prefix)));
  });
  fc.assert(property, { seed: 14, numRuns: 300 });
});

test('a walk that reuses its visits returns none of a rejected overload', () => {
  const { engine, root, problems } = engineOn({
    'rules/a.cwt': `
      types = { type[dock] = { path = "game/common/docks" } }
      dock = {
        ## cardinality = 0..1
        crew = { inner = { a = int b = int c = int d = int } size = int }
        ## cardinality = 0..1
        crew = { inner = ignore_field size = bool }
      }`,
    'common/docks/a.txt': 'ant = { crew = { inner = { a = 1 b = 1 c = 1 d = 1 } size = yes } }',
  });
  expect(problems()).toEqual([]);
  const { project } = engine as LiveEngine;
  const file = project.workspace.find(`${root}/common/docks/a.txt`);
  const script = project.script(file);
  const { visits } = walkInstances(project, script, findInstances(project, file, script.tree), {});
  expect(visits.map(({ node }) => script.tree.keyText(node))).toEqual(['ant', 'inner', 'size', 'crew']);
});

test('the files that refer to a name are the same before and after references are indexed', () => {
  const { engine, root } = engineOn({
    'rules/a.cwt': 'types = { type[dock] = { path = "game/common/docks" } }\ndock = { next = <dock> }',
    'common/docks/a.txt': 'ant = { next = BEE }',
    'common/docks/b.txt': 'bee = { next = ant }',
  });
  const { project } = engine as LiveEngine;
  for (let round = 0; round < 12; round++) {
    engine.setBuffer(resolve(root, `common/docks/new${round}.txt`), `new${round} = { next = Bee }`, true);
    engine.summary();
    expect(project.referrers(project.names.id('bee'))).toHaveLength(round + 2);
  }
});

test('without the game, completion offers the unknown names that any file uses now', () => {
  const { engine, root } = engineOn({
    'rules/a.cwt': 'types = { type[dock] = { path = "game/common/docks" } }\ndock = { next = <dock> }',
    'common/docks/a.txt': 'ant = { next = q }\nbee = { next = quay_here }',
    'common/docks/b.txt': 'cow = { next = quay_old }',
  });
  const [a, b] = ['a', 'b'].map((name) => resolve(root, `common/docks/${name}.txt`));
  const offered = (file: string, character: number) => {
    engine.summary();
    return engine.query('completion', { file, position: { line: 0, character } }).items.map(({ label }) => label);
  };
  expect(offered(a, 16)).toEqual(['quay_here', 'quay_old']);
  engine.setBuffer(b, 'cow = { next = quay_new }', true);
  expect(offered(a, 16)).toEqual(['quay_here', 'quay_new']);
  expect(offered(b, 16)).toEqual(['q', 'quay_here']);
});
