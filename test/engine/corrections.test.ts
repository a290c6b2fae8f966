import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { engineOn, problemsOf } from '../support/engine';

const RULES = `
  scopes = { Character = { aliases = { character } } Title = { aliases = { landed_title } } Army = { aliases = { army } } }
  types = {
    type[scripted_effect] = { path = "game/common/scripted_effects" }
    type[script_value] = { path = "game/common/script_values" }
    type[event] = { path = "game/events" }
    type[game_rule] = { path = "game/common/rules" skip_root_key = any }
    ## type_key_filter = short_key
    type[short_key] = { path = "game/common/regions" skip_root_key = any name_field = "-" }
  }
  links = {
    title = { from_data = yes prefix = title: data_source = <landed_title> output_scope = landed_title }
    primary_title = { input_scopes = character output_scope = landed_title }
  }
  scripted_effect = { alias_name[effect] = alias_match_left[effect] }
  event = { immediate = { alias_name[effect] = alias_match_left[effect] } }
  alias[effect:scope_field] = { alias_name[effect] = alias_match_left[effect] }
  alias[effect:value_field] = { alias_name[effect] = alias_match_left[effect] }
  ## push_scope = character
  alias[effect:every_vassal] = { alias_name[effect] = alias_match_left[effect] }
  ## push_scope = landed_title
  alias[effect:every_claim] = { alias_name[effect] = alias_match_left[effect] }
  ## scope = character
  alias[effect:add_gold] = value_field
  alias[effect:set_rule] = <game_rule>
  alias[effect:set_region] = <short_key>
  alias[effect:set_mood] = <mood>
  alias[effect:<mood>] = scope[army]
  alias[effect:compare] = { OP = scalar }
  alias[effect:set_icon] = filepath
  alias[effect:OR] = { alias_name[effect] = alias_match_left[effect] }
  ## scope = character
  alias[trigger:is_adult] = bool
  alias[trigger:opinion] == value_field`;

const EFFECTS = 'common/scripted_effects/a.txt';
const open = (files, closedWorld) => engineOn({ 'rules/a.cwt': RULES, ...files }, { game: 'ck3', closedWorld });

describe('with everything loaded', () => {
  const beside = {
    'common/landed_titles/a.txt': '\uFEFFe_sea = { k_bay = { d_cove = { capital = k_bay } } }',
    'common/game_rules/a.txt': '\uFEFFtolls = { default = low low = { } }',
    'common/regions/a.txt': '\uFEFFnorth = { short_key = n }',
  };
  const inEffect = (text) => ({ [EFFECTS]: `\uFEFF@icon = "a.dds"\na = { ${text} }` });
  const inValue = (text) => ({ 'common/script_values/a.txt': `\uFEFFa = { ${text} }` });
  const inEvent = (scope) => ({
    'events/a.txt': `\uFEFFnamespace = a\na.1 = { scope = ${scope} immediate = { add_gold = 1 } }`,
  });
  const problems = (files) => {
    const { engine, root } = open({ ...beside, ...files }, true);
    return problemsOf(engine, root).filter((problem) => / CW(001|113|2\d\d|999)/.test(problem));
  };

  test('the dot in an id after a prefix is no step of a chain', () => {
    const saving = (id) => ({
      ...inEvent('character'),
      ...inEffect(`save_scope_value_as = { name = next value = event_id:${id} }`),
    });
    expect(problems(saving('a.1'))).toEqual([]);
    expect(problems(saving('a.2'))).toHaveLength(1);
  });

  test('a text that only the AI reads may be missing, and one that the player sees may not', () => {
    const missing = (key) =>
      open(
        {
          'rules/b.cwt': 'types = { type[offer] = { path = common/offers } } offer = { scalar = value_field }',
          'common/offers/a.txt': `\uFEFFa = { ${key} = { add = { value = 1 desc = note } } }`,
        },
        true,
      )
        .problems()
        .filter((problem) => problem.endsWith('CW100'));
    expect(missing('ai_will_do')).toEqual([]);
    expect(missing('ai_accept')).toHaveLength(1);
  });

  test.each([
    [inValue, 'every_vassal = { limit = { is_adult = yes } add = 1 }', 'every_claim = { limit = { is_adult = yes } }'],
    [inValue, 'if = { limit = { is_adult = yes } add = { value = 2 } }', 'if = { add = { vaule = 2 } }'],
    [inValue, 'value = "opinion(root|this)"', 'value = "opinon(root)"'],
    [inEvent, 'character', 'army'],
    [
      inEffect,
      'random_list = { 5 = { modifier = { factor = 2 } } }',
      'random_list = { 5 = { modifier = { facter = 2 } } }',
    ],
    [inEffect, 'title:d_cove = { }', 'title:d_cave = { }'],
    [inEffect, 'set_rule = low', 'set_rule = default'],
    [inEffect, 'set_region = n', 'set_region = short_key'],
    [inEffect, 'set_variable = { name = x value = flag:red }', 'set_variable = x add_gold = x'],
    [inEffect, 'primary_title = { }', 'set_variable = primary_title primary_title = { add_gold = 1 }'],
    [inEffect, 'set_mood = calm', 'calm = this'],
    [inEffect, 'compare = { OP = >= }', 'add_gold = >= 5'],
    [inEffect, 'set_icon = @icon', 'set_icon = a.txt'],
    [inEffect, 'if = { limit = { OR = { is_adult = yes } } add_gold = 1 }', 'OR = { add_gold = 1 }'],
    [
      inEffect,
      'if = { limit = { weighted_calc_true_if = { amount >= 5 3 = { NOT = { is_adult = yes } } } } add_gold = 1 }',
      'if = { limit = { weighted_calc_true_if = { amount >= 5 3 = { add_gold = 1 } } } add_gold = 1 }',
    ],
  ])('%#: the right form is clean and the wrong one is reported', (place, right, wrong) => {
    expect(problems(place(right))).toEqual([]);
    expect(problems(place(wrong))).not.toEqual([]);
  });
});

describe('without the game', () => {
  const uses = (name, count) => `\uFEFF${name} = {\n${'add_charm = 1\n'.repeat(count)}}`;
  const shown = (engine) =>
    engine.allDiagnostics().flatMap(({ diagnostics }) => diagnostics.map((each) => `${each.severity} ${each.message}`));

  test('an unknown key is a warning, and a slip is an error however often it is made', () => {
    const { engine } = open({ [EFFECTS]: `\uFEFFa = { add_charm = 1 ${'add_glod = 1 '.repeat(5)} }` }, false);
    expect(shown(engine).map((each) => each.split(' ')[0])).toEqual(['warning', ...Array(5).fill('error')]);
  });

  test('the limit of an iterator that the rules lack holds triggers', () => {
    const rules = `alias[trigger:scope_field] = { alias_name[trigger] = alias_match_left[trigger] }
      links = { any_title = { from_data = yes data_source = <landed_title> output_scope = landed_title } }`;
    const within = (text) => `\uFEFFa = { guests = { limit = { ${text} } every_vassal = { add_gold = 1 } } }`;
    const errors = (text) =>
      shown(open({ 'rules/b.cwt': rules, [EFFECTS]: within(text) }, false).engine).filter((each) =>
        /^error/.test(each),
      );
    expect(errors('title:d_cove = { opinion = 5 }')).toEqual([]);
    expect(errors('title:d_cove = { add_gold = 5 }')).toHaveLength(1);
  });

  test('a repeated form is one warning with its count, after each edit as in a fresh check', () => {
    const other = 'common/scripted_effects/b.txt';
    const { engine, root } = open({ [EFFECTS]: uses('a', 3), [other]: uses('b', 3) }, false);
    expect(shown(engine)).toEqual([expect.stringMatching(/^warning .* 6 times/)]);
    for (const [a, b] of [
      [3, 4],
      [0, 4],
      [0, 5],
      [1, 5],
      [1, 1],
      [4, 1],
    ]) {
      const files = { [EFFECTS]: uses('a', a), [other]: uses('b', b) };
      const fresh = open(files, false);
      const changed = Object.entries(files).filter(([path, text]) => readFileSync(`${root}/${path}`, 'utf8') !== text);
      for (const [path, text] of changed) writeFileSync(`${root}/${path}`, text);
      engine.refresh(changed.map(([path]) => `${root}/${path}`));
      expect(shown(engine)).toEqual(shown(fresh.engine));
      expect(problemsOf(engine, root)).toEqual(problemsOf(fresh.engine, fresh.root));
    }
  });
});
