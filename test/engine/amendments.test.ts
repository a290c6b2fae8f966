import { expect, test } from 'vitest';
import { engineOn } from '../support/engine';

const RULES = `
scopes = { Country = { aliases = { country } } Planet = { aliases = { planet } } }
types = { type[dock] = { path = common/docks subtype[armed] = { armed = yes } } }
## replace_scope = { this = country }
dock = {
  size = int
  ## cardinality = 0..1
  armed = bool
  subtype[armed] = { guns = int }
  ## cardinality = 0..1
  crew = { cook = bool }
  ## cardinality = 0..1
  run = { alias_name[effect] = alias_match_left[effect] }
}
alias[effect:every_ship] = { alias_name[effect] = alias_match_left[effect] }
## scope = planet
alias[effect:build] = bool
alias[effect:group] = replace_me
alias[effect:GROUP] = { alias_name[effect] = alias_match_left[effect] }
alias[effect:later] = replace_me
`;

const codes = (more: string, dock: string) =>
  engineOn({
    'rules/a.cwt': RULES,
    'rules/b.cwt': more,
    'game/common/docks/none.txt': '',
    'common/docks/a.txt': `a = { ${dock} }`,
  })
    .problems()
    .map((problem) => problem.split(' ')[1]);

test.each([
  [
    'adds a key',
    '## at = dock crew\namend = {\n## cardinality = 0..1\nmate = bool }',
    'size = 1 crew = { cook = no mate = yes }',
  ],
  ['adds a value', '## at = dock\namend = { size = huge }', 'size = huge'],
  ['widens a count', '## at = dock\namend = {\n## cardinality = 0..inf\nsize = as_before }', 'size = 1 size = 2'],
  ['widens scopes', '## scope = country\nalias[effect:build] = as_before', 'size = 1 run = { build = yes }'],
  ['changes the root', '## push_scope = planet\ndock = as_before', 'size = 1 run = { build = yes }'],
  [
    'reaches every iterator of a family',
    '## at = alias[effect:every_*]\namend = {\n## cardinality = 0..1\nmost = int }',
    'size = 1 run = { every_ship = { most = 2 } }',
  ],
])('an amendment %s', (_, amendment, dock) => {
  expect(codes('', dock)).toHaveLength(1);
  expect(codes(amendment, dock)).toEqual([]);
});

test('a rule that replaces drops the earlier ones, those in sections too', () => {
  const amendment = '## at = dock\namend = {\n## replaces\n## cardinality = 0..1\nguns = bool }';
  expect(codes(amendment, 'size = 1 armed = yes guns = 2')).toEqual(['CW240']);
  expect(codes('## replaces\nalias[effect:build] = int', 'size = 1 run = { build = yes }')).toEqual(['CW240']);
});

test('a placeholder takes anything until there is a precise rule, which it never silences', () => {
  expect(codes('', 'size = 1 run = { later = { any = thing } }')).toEqual([]);
  expect(codes('', 'size = 1 run = { group = { nonsense = 1 } }')).toEqual(['CW262']);
});
