import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Lines } from '../../src/engine/base/lines';
import { csvCell, parseCsv, parseYml } from '../../src/engine/syntax/localisation';
import { Maths } from '../../src/engine/syntax/maths';
import { Names } from '../../src/engine/base/names';
import { parseScript } from '../../src/engine/syntax/parser';
import { Flag, Kind, ROOT, Slot } from '../../src/engine/syntax/tree';
import { corpus, hasCorpus } from '../support/corpus';
import { BOM } from '../support/files';

function parse(text: string | Buffer, dialect: 'script' | 'rules' = 'script') {
  const bytes = Buffer.from(text);
  const tree = parseScript(bytes, new Names('utf8'), dialect);
  const lines = new Lines(bytes, 'utf8');
  const show = (node: number): string => {
    const head = tree.kind(node) <= Kind.Block ? tree.keyText(node) + tree.operator(node) : '';
    if (tree.kind(node) === Kind.SectionStart)
      return `[[${tree.has(node, Flag.Negated) ? '!' : ''}${tree.valueText(node)}]`;
    if (tree.kind(node) === Kind.SectionEnd) return ']';
    return head + tree.valueText(node) + (tree.hasBody(node) ? `{${tree.children(node).map(show).join(' · ')}}` : '');
  };
  return {
    tree,
    shape: tree.children(ROOT).map(show).join(' · '),
    errorLines: tree.problems.map(({ start }) => lines.lineAt(start) + 1),
  };
}

describe('well-formed script', () => {
  test.each([
    ['a=1 b={x y}c="z"', 'a=1 · b={x · y} · c=z'],
    ['a # why\n= # not\n1', 'a=1'],
    ['age>=30 n<2 a!=b c==d e?={ } owner? = { }', 'age>=30 · n<2 · a!=b · c==d · e?={} · owner?={}'],
    ['"Free Traders" = "a # b { \\" }"', 'Free Traders=a # b { \\" }'],
    ['curve = { { 0 1 } { 2 5 } }', 'curve={{0 · 1} · {2 · 5}}'],
    ['a = rgb { 1 2 3 } b = hsv = { 0 1 1 } c = rgb_lamp', 'a=rgb{1 · 2 · 3} · b=hsv{0 · 1 · 1} · c=rgb_lamp'],
    ['x = @[ ( a - 2 ) / |3| ] y = @\\[ $N$ * 2 ]', 'x=@[ ( a - 2 ) / |3| ] · y=@\\[ $N$ * 2 ]'],
    [
      'v = value:toll|RATE|2| w = morale?50 z = ships^2 t = trust@GER',
      'v=value:toll|RATE|2| · w=morale?50 · z=ships^2 · t=trust@GER',
    ],
    ['[[MARK]a = $MARK|x$] [[!B] b = 1 ]', '[[MARK] · a=$MARK|x$ · ] · [[!B] · b=1 · ]'],
    ['[[A] if = { ] x = 1 [[A] } ]', '[[A] · if={] · x=1 · [[A]} · ]'],
    ['moon { size = 4 }', 'moon{size=4}'],
    ['type button = widget { }', 'type · button=widget{}'],
    ['a = 5; b = "x", c = { 1, 2 };', 'a=5 · b=x · c={1 · 2}'],
    ['code = "a = 1\nb = 2"', 'code=a = 1\nb = 2'],
    [`${BOM}a = 1 # note\rb = 名`, 'a=1 · b=名'],
    ['', ''],
  ])('%j', (text, shape) => expect(parse(text)).toMatchObject({ shape, errorLines: [] }));

  test('rule files keep angle brackets in words', () => {
    expect(parse('<a>_b = pre_<c.d> k <> v', 'rules').shape).toBe('<a>_b=pre_<c.d> · k!=v');
  });
});

describe('one fault gives one error, and the rest still counts', () => {
  test.each([
    ['a = 1\n}\nb = 2', 'a=1 · b=2', 2],
    ['a = {\n\tb = 1', 'a={b=1}', 1],
    ['a = 1\nb =', 'a=1 · b=', 2],
    ['a = {\n\tb =\n\tc = 2\n}', 'a={b= · c=2}', 2],
    ['cost = = 5\nb = 2', 'cost=5 · b=2', 1],
    ['a = { b = "open }\nc = "x"\nd = 1', 'a={b=open} · c=x · d=1', 1],
    ['@a = @[ 1 + 2\n@b = 7', '@a=@[ 1 + 2 · @b=7', 1],
    ['a = {\n\tb = 1\nc = {\n\td = 2\n}', 'a={b=1} · c={d=2}', 1],
    ['a = {\n\tb = {\n\t\tc = 1\n\td = 2\n}\ne = {\n\tf = 3\n}', 'a={b={c=1} · d=2} · e={f=3}', 2],
    ['a = {\n\tb = {\n\t\tc = 1\n}\ne = { }', 'a={b={c=1}} · e={}', 2],
  ])('%j', (text, shape, line) => expect(parse(text)).toMatchObject({ shape, errorLines: [line] }));

  test('200,000 nested or stray braces give a few errors', () => {
    expect(parse('a = {'.repeat(200_000)).tree.problems.map(({ message }) => message)).toEqual([
      expect.stringContaining('256 deep'),
    ]);
    expect(parse('}'.repeat(200_000)).tree.problems).toHaveLength(1);
  });

  test.skipIf(!hasCorpus).each([
    ['mod-stellaris-small', 'common/scripted_effects/赤色卫星.txt', 4],
    ['mod-hoi4-large', 'common/decisions/aat_mio_decisions.txt', 1],
  ])('the unclosed brace in %s', (mod, path, line) => {
    const { tree, errorLines } = parse(readFileSync(join(corpus(mod), path)));
    expect(errorLines).toEqual([line]);
    expect(tree.nodes.length / Slot.Width).toBeGreaterThan(20);
  });
});

describe('any bytes', () => {
  const piece = fc.constantFrom(
    ...'{ } = < > ?= " \\ # [[ ] [ @[ $ a B 1 rgb ; 名 !'.split(' '),
    ' ',
    '\n',
    '\r',
    '\t',
    '\0',
  );
  const soup = fc.array(piece, { maxLength: 60 }).map((pieces) => pieces.join(''));

  test('give a tree whose nodes nest and lie in the file', () => {
    const property = fc.property(soup, fc.constantFrom('script' as const, 'rules' as const), (text, dialect) => {
      const { tree } = parse(text, dialect);
      const verify = (parent: number) => {
        let end = 0;
        for (const child of tree.children(parent)) {
          expect(
            tree.start(child) >= end && tree.end(child) >= tree.start(child) && tree.end(child) <= tree.end(parent),
          ).toBe(true);
          end = tree.end(child);
          verify(child);
        }
      };
      verify(ROOT);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test('read the same with a BOM and with any line ends', () => {
    const property = fc.property(soup, (written) => {
      const text = written.replaceAll('\r', '');
      const view = (variant: string) => {
        const { shape, errorLines } = parse(variant);
        return { shape: shape.replace(/\r\n?/g, '\n'), errorLines };
      };
      for (const variant of [BOM + text, text.replaceAll('\n', '\r\n'), text.replaceAll('\n', '\r')])
        expect(view(variant)).toEqual(view(text));
    });
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });
});

test('positions count UTF-16 units after tabs, CJK text and emoji', () => {
  const bytes = Buffer.from(`${BOM}a\r\n\t"名😀" = b\rc`);
  const lines = new Lines(bytes, 'utf8');
  expect(['a', 'b', 'c'].map((letter) => lines.position(bytes.indexOf(letter)))).toEqual([
    { line: 0, character: 0 },
    { line: 1, character: 9 },
    { line: 2, character: 0 },
  ]);
  expect(lines.offset({ line: 1, character: 9 })).toBe(bytes.indexOf('b'));
});

describe('localisation', () => {
  test('a YML text runs from the first quote to the last', () => {
    const names = new Names('utf8');
    const bytes = Buffer.from(
      `${BOM}# top\nL_English:\r\n a:0 "say "hi" # now" # note\n\tb.c:12 ""\n d: "open\n nonsense\n e: "x" y`,
    );
    const table = parseYml(bytes, names);
    const entries = Array.from({ length: table.count }, (_, i) => [
      names.text(table.key(i)),
      bytes.toString('utf8', table.textStart(i), table.textEnd(i)),
    ]);
    expect(table.header?.language).toBe('english');
    expect(Object.fromEntries(entries)).toEqual({ a: 'say "hi" # now', 'b.c': '', d: 'open', e: 'x' });
    expect(table.problems.map(({ kind }) => kind)).toEqual(['quotes', 'syntax', 'quotes']);
  });

  test('CSV cells are found by position', () => {
    const bytes = Buffer.from('#CODE;ENGLISH\ntoll;Toll;;Zoll;;Peaje;x\nshort;One');
    const table = parseCsv(bytes, new Names('windows-1252'));
    const cell = (entry: number, column: number) =>
      bytes.toString('latin1', ...Object.values(csvCell(bytes, table, entry, column)));
    expect([cell(0, 0), cell(0, 1), cell(0, 4), cell(1, 0), cell(1, 2)]).toEqual(['Toll', '', 'Peaje', 'One', '']);
  });
});

test.each([
  ['@[ 1 + 2 * 3 ]', 7],
  ['@\\[ (size - 2) / -4 ]', -2.5],
  ['@[ |1 - @size| % @[ 0.5 * 8 ] ]', 3],
  ['@[ other ]', NaN],
  ['@[ 1 + ]', NaN],
])('the maths %s', (text, value) => {
  const names = new Names('utf8');
  expect(new Maths(names, names.id(text), (name) => (name === names.id('size') ? 12 : NaN)).valueAt(0)).toBe(value);
});
