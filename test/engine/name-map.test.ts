import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NameMap } from '../../src/engine/syntax/name-map';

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
