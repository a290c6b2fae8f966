import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { merge } from '../../src/engine/ide/upkeep/merge';
import type { FileKind } from '../../src/engine/vfs/source-file';

/** The merged text, or the state where there is none. One character stands for one byte. */
function merged(base: string, ours: string, theirs: string, kind: FileKind = 'script') {
  const bytes = (text: string) => Buffer.from(text, 'latin1');
  const result = merge({ base: bytes(base), ours: bytes(ours), theirs: bytes(theirs) }, kind);
  return result.state === 'merged' ? result.bytes.toString('latin1') : result.state;
}

describe('a merge', () => {
  test.each([
    ['neighbouring lines', 'a = 1\nb = 1\n', 'a = 2\nb = 1\n', 'a = 1\nb = 2\n', 'a = 2\nb = 2\n'],
    ['one line', 'x = { a = 1 b = 1 }', 'x = { a = 2 b = 1 }', 'x = { a = 1 b = 2 }', 'x = { a = 2 b = 2 }'],
    ['two additions', 'a = 1\n', 'a = 1\nb = 1\n', 'a = 1\nc = 1\n', 'a = 1\nc = 1\nb = 1\n'],
    ['a comment and a value', 'a = 1', 'a = 1 # ours', 'a = 2', 'a = 2 # ours'],
    [
      'a comment before a brace',
      'x = { a = 1 }',
      'x = { a = 1 # n\n}',
      'x = { a = 1 b = 1 }',
      'x = { a = 1 # n\n b = 1\n}',
    ],
    ['a new indent', 'x = {\n a = 1\n}', 'x = {\n\ta = 1\n}', 'x = {\n a = 2\n}', 'x = {\n a = 2\n}'],
    [
      'blocks with ids',
      'e = { id = 1 a = 1 }',
      'e = { id = 1 a = 2 }',
      'e = { id = 0 } e = { id = 1 a = 1 }',
      'e = { id = 0 } e = { id = 1 a = 2 }',
    ],
    ['one value', 'a = 1', 'a = 2', 'a = 3', 'conflict'],
    ['a removal and a change', 'a = 1\nb = 1', 'b = 1', 'a = 2\nb = 1', 'conflict'],
    ['two replacements', 'x = { a = 1 }', 'x = { b = 1 }', 'x = { c = 1 }', 'conflict'],
    ['a colour', 'c = { 1 2 3 }', 'c = { 9 2 3 }', 'c = { 1 2 8 }', 'conflict'],
    ['an else', 'if = { a = 1 }', 'if = { a = 1 } else = { }', 'if = { a = 1 } b = 1', 'conflict'],
    ['a change that the mod has already', 'a = 1\n\nb = 1', 'a = 2\n\nb = 2', 'a = 2\n\nb = 1', 'unchanged'],
    ['a file that the mod switches off', 'a = 1', '# off', 'a = 1\nb = 1', 'unchanged'],
    ['new line ends', 'a = 1\nb = 1', 'a = 2\nb = 1', '\xef\xbb\xbfa = 1\r\nb = 1\r\n', 'unchanged'],
  ])('of %s', (_about, base, ours, theirs, expected) => expect(merged(base, ours, theirs)).toBe(expected));

  test("keeps the mod's byte order mark, line ends and 8-bit bytes", () => {
    const base = 'a = 1\nb = 1\nc = 1\nd = 1\n';
    expect(
      merged(base, '\xef\xbb\xbfa = "\xe9"\r\nb = 1\nc = 1\r\nd = 1\r\n\r\n', base.replace('c = 1', 'c = 2\ne = 1')),
    ).toBe('\xef\xbb\xbfa = "\xe9"\r\nb = 1\nc = 2\r\ne = 1\r\nd = 1\r\n\r\n');
  });

  test('takes localisation key by key', () => {
    const yml = (a: string, b: string) => `l_english:\n a:0 "${a}"\n b:0 "${b}"\n`;
    expect(merged(yml('A', 'B'), yml('# 1', 'B'), yml('A', '2'), 'localisation')).toBe(yml('# 1', '2'));
  });

  test("that is clean loses neither side's change", () => {
    // Every value occurs once, so the set of values tells what was added, changed and removed, and in which block.
    const edit = fc.constantFrom('keep', 'keep', 'keep', 'keep', 'keep', 'change', 'remove', 'add');
    const field = fc.record({ key: fc.constantFrom('a', 'b', 'c', 'd'), ours: edit, theirs: edit });
    const blocks = fc.array(fc.array(field, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 });
    let clean = 0;
    const property = fc.property(blocks, fc.constantFrom(' ', '\n', ' # note\n'), (all, gap) => {
      const text = (side?: 'ours' | 'theirs') =>
        all
          .map((fields, block) => {
            const written = fields.flatMap((each, index) => {
              const [old, fresh] = ['base', side].map((by) => `${each.key} = ${by}_${block}_${index}`);
              return { keep: [old], change: [fresh], remove: [], add: [old, `new_${fresh}`] }[
                side ? each[side] : 'keep'
              ];
            });
            return ['block = {', `id = ${block}`, ...written, '}'].join(gap);
          })
          .join('\n');
      const valuesOf = (script: string) =>
        script
          .split('id = ')
          .flatMap((block, at) => (block.match(/\w+ = \w+_\d_\d/g) ?? []).map((value) => `${at} ${value}`));
      const result = merged(text(), text('ours'), text('theirs'));
      if (result === 'conflict') return;
      clean++;
      const [base, ours, theirs] = [text(), text('ours'), text('theirs')].map(valuesOf);
      const wanted = [...ours, ...theirs].filter(
        (each) => !base.includes(each) || (ours.includes(each) && theirs.includes(each)),
      );
      expect(valuesOf(result === 'unchanged' ? text('ours') : result).sort()).toEqual([...new Set(wanted)].sort());
    });
    fc.assert(property, { seed: 18, numRuns: 1500 });
    expect(clean).toBeGreaterThan(750);
  });
});
