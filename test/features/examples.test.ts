import { expect, test } from 'vitest';
import { engineOn } from '../support/engine';

const RULES = `types = { type[deed] = { path = "game/common/deeds" } type[oath] = { path = "game/common/oaths" } }
deed = { alias_name[effect] = alias_match_left[effect] }
oath = { pay = int }
alias[effect:pay] = int
alias[effect:pay] = { gold = int }
alias[effect:swear] = <oath>
alias[effect:rest] = bool`;

function examplesOf(name: string, more = {}) {
  const { engine } = engineOn({
    'rules/a.cwt': RULES,
    'game/common/deeds/a.txt': 'a = {\r\n\tpay = 1\r\n\tpay = 2\r\n\tpay = { # why\r\n\r\n\t\tgold = 3\r\n\t}\r\n}',
    'game/common/deeds/b.txt': 'b = { pay = 1 swear = x }',
    'game/common/deeds/e.txt': 'e = { swear = loyalty }',
    'game/common/oaths/a.txt': 'loyalty = { }',
    'common/deeds/c.txt': 'c = { pay = 7 }\nwrong = { pay = lots }',
    'common/oaths/d.txt': 'd = { pay = 9 }',
  });
  const found = engine.query('findExamples', { name, limit: 9, ...more });
  return 'miss' in found ? found.miss.message : found.map(({ origin, text }) => `${origin}: ${text}`);
}

test("uses are varied, the game's come first, and faulty ones are left out", () => {
  const found = examplesOf('pay') as string[];
  expect(found.slice(0, 2)).toEqual(['vanilla: pay = 1', 'vanilla: pay = {\n\tgold = 3\n}']);
  expect(found.slice(2).sort()).toEqual(['workspace: pay = 7', 'workspace: pay = 9']);
});

test('a use of what nothing defines comes last', () => {
  expect(examplesOf('swear')).toEqual(['vanilla: swear = loyalty', 'vanilla: swear = x']);
});

test('a type gives whole definitions, or narrows a field', () => {
  expect(examplesOf('oath')).toEqual(['vanilla: loyalty = { }', 'workspace: d = { pay = 9 }']);
  expect(examplesOf('pay', { type: 'oath' })).toEqual(['workspace: pay = 9']);
});

test('a miss says what to try', () => {
  expect(examplesOf('rest')).toContain('query_rules');
  expect(examplesOf('pai')).toContain('Nearest: pay');
});
