import { describe, expect, test } from 'vitest';
import { engineOn, problemsOf } from '../support/engine';
import { writeFiles } from '../support/files';

const EFFECTS = 'common/scripted_effects/a.txt';
const COMMON = `
  types = { type[scripted_effect] = { path = game/common/scripted_effects } }
  enums = { complex_enum[country_tags] = { path = game/common/country_tags start_from_root = yes name = { enum_name = scalar } } }
  scripted_effect = { alias_name[effect] = alias_match_left[effect] }
  alias[effect:<scripted_effect>] = { enum[scripted_effect_params] = scalar }
  alias[effect:set_flag] = value_set[flag]
  alias[effect:clear_flag] = value[flag]`;
const RULES = {
  hoi4: `${COMMON}
    types = { type[unit] = { path = game/common/units subtype[support_unit] = { } } }
    alias[effect:build_railway] = { level = int[1..5] }
    alias[effect:add_equipment_production] = { requested_factories = int[1..150] }
    alias[effect:news_event] = { days = variable_field[1..31] }
    ## error_if_only_match = Use a template
    ## severity = warning
    alias[effect:create_faction] = scalar
    alias[effect:division_template] = single_alias_right[division_template_clause]
    single_alias[division_template_clause] = { support = {
      ## cardinality = ~1..5
      <unit.support_unit> = { x = 0 y = int[0..4] }
    } }`,
  stellaris: `${COMMON}
    types = { type[economic_category] = { path = game/common/economic_categories } }
    alias[effect:add_modifiers] = { alias_name[modifier] = alias_match_left[modifier] }
    alias[effect:create_rebels] = { ethos = {
      ## cardinality = 1..3
      ethic = scalar
    } }
    alias[effect:add_skill] = int_value_field[-10..20]
    alias[effect:change_government] = { civics = {
      ## cardinality = 2..3
      civic = scalar
    } }`,
  eu4: `${COMMON}
    alias[effect:export_to_variable] = { value = prestige }
    alias[effect:change_heir_dip] = int[-6..6]
    alias[effect:define_ruler] = { change_adm = int[-6..6] }
    alias[effect:add_church_power] = int[-200..200]
    alias[effect:add_church_power] = enum[country_tags]
    alias[trigger:mil] = int`,
  vic3: `${COMMON}
    alias[effect:add_ruling_interest_group] = bool
    alias[effect:add_enactment_phase] = int[1..3]
    alias[effect:weigh] = { alias_name[weight_operation] = alias_match_left[weight_operation] }
    alias[weight_operation:factor] = float`,
};
const BESIDE = {
  'common/units/a.txt': 'engineer = { }',
  'common/country_tags/a.txt': 'GER = "a.txt"',
  'common/economic_categories/a.txt': 'jobs = { triggered_produces_modifier = { key = night_jobs } }',
  'common/scripted_modifiers/a.txt': 'if_bold = { factor = 2 }',
};

const open = (game, text, files = {}) =>
  engineOn(
    { 'rules/a.cwt': RULES[game], ...BESIDE, [EFFECTS]: `a = { ${text} }`, ...files },
    { game, closedWorld: true },
  );
const mismatches = ({ engine, root }) => problemsOf(engine, root).filter((problem) => / CW2[4-7]\d/.test(problem));
const count = (game, text, files?) => mismatches(open(game, text, files)).length;

const support = (units, x = 0) =>
  `division_template = { support = { ${`engineer = { x = ${x} y = 0 } `.repeat(units)} } }`;
const ethics = (number) => `create_rebels = { ethos = { ${'ethic = a '.repeat(number)} } }`;
const civics = (number) => `change_government = { civics = { ${'civic = a '.repeat(number)} } }`;

describe('limits that come from the defines', () => {
  const lua = {
    'game/common/defines/00_defines.lua': 'NDefines = { NSupply = {\n MAX_RAILWAY_LEVEL = 4, -- levels\n} }',
    'common/defines/mod.lua': `NDefines.NSupply.MAX_RAILWAY_LEVEL = 8\r\n-- NDefines.NSupply.MAX_RAILWAY_LEVEL = 9
      NDefines.NMilitary.MAX_DIVISION_SUPPORT_WIDTH = 2
      NDefines.NProduction.MAX_MIL_FACTORIES_PER_LINE = 300`,
  };
  const script = {
    'common/defines/mod.txt':
      'NGameplay = { GOVERNMENT_CIVIC_POINTS_BASE = 4 # more\n LEADER_MAX_SKILL_CAP = 30 ETHOS_MAX_POINTS = 5 }',
  };
  const eu4 = {
    'game/common/defines.lua': 'NDefines = { NCountry = {\n MONARCH_MAX_SKILL = 6,\n MAX_CHURCH_POWER = 200,\n} }',
    'common/defines/a.lua': 'NDefines.NCountry.MONARCH_MAX_SKILL = 9\nNDefines.NReligion.MAX_CHURCH_POWER = 500.0',
  };
  const vic3 = { 'common/defines/mod.txt': 'NPolitics = { LAW_ENACTMENT_MAX_PHASES = 5 }' };
  const factories = (number) => `add_equipment_production = { requested_factories = ${number} }`;

  test.each([
    ['hoi4', 'build_railway = { level = 8 }', 'build_railway = { level = 9 }', lua],
    ['hoi4', support(10), support(11), lua],
    ['hoi4', support(1, 1), support(1, 2), lua],
    ['hoi4', factories(300), factories(301), lua],
    ['stellaris', civics(5), civics(6), script],
    ['stellaris', ethics(5), ethics(6), script],
    ['stellaris', 'add_skill = 30', 'add_skill = 31', script],
    ['eu4', 'change_heir_dip = -9', 'change_heir_dip = -10', eu4],
    ['eu4', 'define_ruler = { change_adm = 9 }', 'define_ruler = { change_adm = 10 }', eu4],
    ['eu4', 'add_church_power = 500 add_church_power = GER', 'add_church_power = 501', eu4],
    ['vic3', 'add_enactment_phase = 5', 'add_enactment_phase = 6', vic3],
  ])('%s: %s', (game, within, beyond, defines) => {
    expect([count(game, within), count(game, within, defines), count(game, beyond, defines)]).toEqual([1, 0, 1]);
  });

  test('a lowered define leaves a range that the rules state as it is', () => {
    const lowered = { 'common/defines/mod.lua': 'NDefines.NCountry.MONARCH_MAX_SKILL = 4' };
    expect([6, 7].map((change) => count('eu4', `change_heir_dip = ${change}`, lowered))).toEqual([0, 1]);
  });

  test('a change to the defines is followed, and the message names the limit', () => {
    const project = open('hoi4', 'build_railway = { level = 8 }', lua);
    const { engine, root } = project;
    expect(mismatches(project)).toEqual([]);
    writeFiles(root, { 'common/defines/mod.lua': 'NDefines.NSupply.MAX_RAILWAY_LEVEL = 7' });
    engine.refresh();
    expect(JSON.stringify(engine.allDiagnostics())).toContain('from 1 to 7');
  });
});

test.each([
  ['hoi4', 'news_event = { days = 60 }', 'news_event = { days = soon }'],
  ['hoi4', 'set_flag = seen_GER clear_flag = seen_@ROOT', 'set_flag = seen_all clear_flag = seen_@ROOT'],
  ['eu4', 'export_to_variable = { value = trigger_value:mil }', 'export_to_variable = { value = trigger_value:mli }'],
  ['eu4', 'add_church_power = F07 add_church_power = K99', 'add_church_power = F7X'],
  ['stellaris', 'add_modifiers = { night_jobs_produces_mult = 1 }', 'add_modifiers = { day_jobs_produces_mult = 1 }'],
  ['vic3', 'weigh = { if_bold = yes }', 'weigh = { if_calm = yes }'],
])('%s takes %s, and not %s', (game, right, wrong) => {
  expect([count(game, right), count(game, wrong)]).toEqual([0, 1]);
});

test('the hover of a tag that the game gives out does not call it undefined', () => {
  const isUndefined = (tag: string) => {
    const { engine, root } = open('eu4', `add_church_power = ${tag}`);
    const place = { file: `${root}/${EFFECTS}`, position: { line: 0, character: 26 } };
    return /Not defined/.test(engine.query('hover', place)?.markdown ?? '');
  };
  expect(['F07', 'GER'].map(isUndefined)).toEqual([false, false]);
});

test('a name that is built from parameters alone stands only for what calls pass', () => {
  const files = {
    'common/scripted_effects/b.txt': 'mark = { set_flag = $A$_$B$ } b = { mark = { A = old_port B = seen } }',
  };
  expect(['old_port_seen', 'old_port_lost'].map((flag) => count('eu4', `clear_flag = ${flag}`, files))).toEqual([0, 1]);
});

test('a form that the game uses throughout is no warning', () => {
  const severity = (uses) => {
    const game = Array.from({ length: uses }, (_, i) => [
      `game/common/scripted_effects/${i}.txt`,
      `e${i} = { create_faction = a }`,
    ]);
    const { engine } = open('hoi4', 'create_faction = a', Object.fromEntries(game));
    return engine
      .allDiagnostics()
      .flatMap(({ diagnostics }) => diagnostics)
      .find(({ code }) => code === 'CW272')?.severity;
  };
  expect([severity(1), severity(10)]).toEqual(['warning', 'info']);
});
