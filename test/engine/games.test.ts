import { expect, test } from 'vitest';
import { engineOn } from '../support/engine';

test.each([
  ['stellaris', 'polled', 'galaxy'],
  ['hoi4', 'polled', 'world'],
  ['ck3', 'on_call', 'world'],
  ['paradox', 'unknown', 'unknown'],
] as const)('in %s, a plain event is %s and a global iterator ranges over %s', (game, frequency, traversalRange) => {
  const files = {
    'rules/a.cwt': `
      scopes = { State = { aliases = { state } } }
      types = { type[event] = { path = "game/events" } }
      event = { immediate = { alias_name[effect] = alias_match_left[effect] } }
      ## push_scope = state
      alias[effect:every_state] = { }`,
    'events/a.txt': 'a.1 = { immediate = { every_state = { } } }',
  };
  const { engine } = engineOn(files, { game });
  expect(engine.query('flow', { definitionId: 'a.1', limit: 9 })).toMatchObject({
    costs: [{ frequency, traversalRange, amplification: 100 }],
    weights: { [traversalRange]: 100 },
  });
});
