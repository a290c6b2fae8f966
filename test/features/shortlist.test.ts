import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Shortlist } from '../../src/engine/ide/editor/shortlist';
import { Names } from '../../src/engine/base/names';

const word = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom('a', 'b', 'c'), minLength, maxLength });

it('lists no name while a better one is left out, and says when any is', () => {
  const offer = fc.record({ label: word(1, 6), rank: fc.nat(2) });
  const offers = fc.uniqueArray(offer, { selector: ({ label }) => label, maxLength: 60, size: 'max' });
  const holds = (all: { label: string; rank: number }[], typed: string) => {
    const names = new Names('utf8');
    const list = new Shortlist<number>(names, typed, 5);
    const scattered = new RegExp([...typed].join('.*'));
    const scores = all.map(({ label, rank }) => {
      const fit = [label === typed, label.startsWith(typed), label.includes(typed), scattered.test(label)].indexOf(
        true,
      );
      const parts = [label.slice(0, 1), label.slice(1, 4), label.slice(4)].map((part) => names.spelling(part));
      expect(list.mayFit(parts[0], parts[1], parts[2])).toBe(fit >= 0);
      list.add(names.spelling(label), rank, fit * 10 + rank);
      return fit * 10 + rank;
    });
    const fitting = scores.filter((score) => score >= 0).sort((a, b) => a - b);
    expect(list.take().map(({ value }) => value)).toEqual(fitting.slice(0, 5));
    expect(list.isCut).toBe(fitting.length > 5);
  };
  fc.assert(fc.property(offers, word(0, 3), holds), { seed: 7, numRuns: 300 });
});
