import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findEither, viewOf } from '../../src/engine/base/four-bytes';
import { NameMap } from '../../src/engine/base/name-map';
import { Names } from '../../src/engine/base/names';

test('a NameMap answers as a Map does, whatever the values', () => {
  const name = fc.oneof(fc.nat(40), fc.nat(2 ** 24));
  const entries = fc.array(fc.tuple(name, fc.constantFrom<unknown>(-1, 0, 7, null, 'text')), { size: 'large' });
  const property = fc.property(entries, fc.array(name), (given, others) => {
    const map = new NameMap();
    for (const [key, value] of given) map.set(key, value);
    const model = new Map(given);
    const keys = [...model.keys(), ...others];
    expect(keys.map((key) => map.get(key))).toEqual(keys.map((key) => model.get(key)));
  });
  fc.assert(property, { seed: 3, numRuns: 50 });
});

/** The bytes on either side of each boundary that the tests on four bytes at once depend on. */
const edgeBytes = (maxLength: number) =>
  fc
    .array(fc.constantFrom(0, 1, 0x0a, 0x0b, 0x40, 0x41, 0x5a, 0x5b, 0x61, 0x7f, 0x80, 0x8a, 0xc1, 0xff), { maxLength })
    .map((bytes) => Buffer.from(bytes));

test('equal bytes, and only those, have one name, which folds to that of their ASCII lower case', () => {
  const property = fc.property(fc.array(edgeBytes(11), { size: 'xlarge' }), (words) => {
    const names = new Names('windows-1252');
    const bytesOf = (name: number) => names.pool.toString('latin1', names.start(name), names.end(name));
    const ids = words.map((word) => names.intern(word, 0, word.length));
    const texts = words.map((word) => word.toString('latin1'));
    expect(ids.map(bytesOf)).toEqual(texts);
    expect(new Set(ids).size).toBe(new Set(texts).size);
    expect(ids.map((id) => bytesOf(names.fold(id)))).toEqual(
      texts.map((text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase())),
    );
  });
  fc.assert(property, { seed: 5, numRuns: 20 });
});

test('names that differ as little as generated ids do stay apart, and keep their numbers as the table grows', () => {
  const names = new Names('utf8');
  const words = Array.from({ length: 200_000 }, (_, i) => `mod_${i % 450}_x_${(i / 450) | 0}_add`);
  const ids = words.map((word) => names.spelling(word));
  expect(new Set(ids).size).toBe(words.length);
  expect(words.every((word, i) => names.spelling(word) === ids[i])).toBe(true);
});

test('a search by four bytes finds what a search by one finds', () => {
  const property = fc.property(edgeBytes(20), fc.nat(5), (bytes, skip) => {
    const from = Math.min(skip, bytes.length);
    const found = bytes.findIndex((byte, i) => i >= from && (byte === 0x0a || byte === 0x5b));
    expect(findEither(viewOf(bytes), 0x0a, 0x5b, from, bytes.length)).toBe(found < 0 ? bytes.length : found);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test('words with the same hash stay apart', () => {
  const names = new Names('utf8');
  const words = ['ferry_a', 'ferry_b', 'gerry_a', 'ferry'];
  const intern = (word: string) => names.internHashed(viewOf(Buffer.from(word)), 0, word.length, 7);
  const ids = words.map(intern);
  expect(ids.map((id) => names.text(id))).toEqual(words);
  expect(words.map(intern)).toEqual(ids);
});
