import { cpSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { engineOn } from '../support/engine';
import { EFFECTS, ENGLISH, EVENTS } from './support';

const AT_POSITION = [
  'completion',
  'hover',
  'definition',
  'references',
  'highlights',
  'callableAt',
  'callers',
  'callees',
  'rename',
  'overridden',
] as const;
const OF_FILE = ['outline', 'semanticTokens', 'inlayHints', 'fileLinks', 'quickFixes'] as const;
const SLIPS = [
  '',
  '{',
  '}',
  '=',
  '"',
  '$',
  '@',
  '@[',
  '[[',
  '[',
  '.',
  ':',
  '#',
  '\n',
  '港',
  '😀',
  'inline_script = mark ',
  'inline_script = { script = ',
];

it('answers every query at any place of half-typed text', { timeout: 60_000 }, () => {
  const inline = 'common/inline_scripts/mark.txt';
  const { engine, root, folder } = engineOn({
    'rules/more.cwt': '',
    [inline]: 'set_country_flag = $FLAG|a$ owner = { @n = 1 }',
  });
  cpSync('examples', folder, { recursive: true });
  const slip = fc.record({
    path: fc.constantFrom(EVENTS, EFFECTS, ENGLISH, inline),
    at: fc.nat(),
    cut: fc.nat(12),
    typed: fc.constantFrom(...SLIPS),
  });

  const property = fc.property(slip, ({ path, at, cut, typed }) => {
    const file = `${root}/${path}`;
    const saved = new TextDecoder().decode(readFileSync(file));
    const before = saved.slice(0, at % saved.length) + typed;
    engine.setBuffer(file, before + saved.slice((at % saved.length) + cut), true);
    const lines = before.split('\n');
    const position = { line: lines.length - 1, character: lines.at(-1)!.length };
    const range = { start: { line: 0, character: 0 }, end: position };
    const params = {
      file,
      position,
      range,
      newName: 'other',
      includeDeclaration: true,
      texts: true,
      scopes: true,
      textTemplate: '',
    };
    for (const name of [...AT_POSITION, ...OF_FILE])
      engine.query(name, { ...params, diagnostics: engine.diagnostics(file) });
    expect(engine.query('semanticTokens', { file }).filter((number) => number < 0)).toEqual([]);
    expect(engine.query('completion', params)?.range.start.character ?? 0).toBeGreaterThanOrEqual(0);
  });
  fc.assert(property, { seed: 11, numRuns: 600 });
});
