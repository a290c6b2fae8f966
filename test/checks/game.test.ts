import { describe, expect, test } from 'vitest';
import { diagnosticsOf, ENGLISH, expectMarked, inLanguages, yml } from './support';

const CLOSED = { closedWorld: true };
const TRIGGERS = '{ alias_name[trigger] = alias_match_left[trigger] }';
const EFFECTS = '{ alias_name[effect] = alias_match_left[effect] }';
const optional = (...rules: string[]) => rules.map((rule) => `## cardinality = 0..inf\n${rule}\n`).join('');
const aliases = (group: string, keys: string, body: string) =>
  keys
    .split(' ')
    .map((key) => `alias[${group}:${key}] = ${body}`)
    .join('\n');
const BRANCH = `{\n${optional(`limit = ${TRIGGERS}`)} alias_name[effect] = alias_match_left[effect] }`;

const RULES = {
  'rules/a.cwt': `
    types = {
      type[event] = { path = "game/events" name_field = id }
      type[scripted_effect] = { path = "game/common/scripted_effects" }
    }
    event = {\n${optional('id = scalar', 'is_triggered_only = bool', `trigger = ${TRIGGERS}`, `immediate = ${EFFECTS}`)}}
    scripted_effect = ${EFFECTS}
    ${aliases('trigger', 'and or nor not count_triggers any_state limit', TRIGGERS)}
    ${aliases('trigger', 'always is_ai exists is_owned_by amount', 'scalar')}
    ${aliases('effect', 'if else_if else every_state scope_field', BRANCH)}
    ${aliases('effect', 'log', 'scalar')}
    ${aliases('effect', 'save_event_target_as save_global_event_target_as', 'value_set[event_target]')}
    ${aliases('effect', 'country_event', '{ id = scalar }')}
    ${aliases('effect', 'enable_special_project set_empire_name', '{ name = scalar }')}
    alias[effect:<scripted_effect>] = bool
    list_merge_optimisations = {
      any_owned_state = { any_state is_owned_by }
      every_owned_state = { every_state limit is_owned_by }
    }`,
};
const event = (id: string, body: string, mark = '') =>
  `event = { id = ${id} is_triggered_only = yes ${body} } ${mark}\n`;

describe('triggers and effects', () => {
  test('Stellaris', () => {
    expectMarked({
      ...RULES,
      'common/inline_scripts/nothing.txt': '',
      'common/scripted_effects/a.txt': `
        a = {
          IF = { limit = { always = yes } } #! CW121
          log = x
          if = { limit = { always = yes } } else = { log = x }
          if = { limit = { always = yes } inline_script = nothing }
          if = { log = x } else_if = { log = x } else = { log = x }
          if = { log = x else = { log = x } }
          set_empire_name = { name = x } #! CW253
          if = { log = x limit = {
            NOT = { is_ai = yes always = no } #! CW223
            NOT = { OR = { is_ai = yes } } NOT = { AND = { is_ai = yes } }
            AND = { is_ai = yes } #! CW251
            NOR = { OR = { is_ai = yes } } #! CW251
            OR = { AND = { is_ai = yes } }
            count_triggers = { amount = 1 AND = { is_ai = yes } }
          } }
        }
        b = { log = x else = { log = x } else = { log = x } } #! CW238`,
    });
  });

  test('HOI4', () => {
    expectMarked(
      {
        ...RULES,
        'common/scripted_effects/a.txt': `
          a = {
            else = { log = x } #! CW238
            every_state = { limit = { is_owned_by = GER } log = x } #! CW269
            if = { log = x limit = {
              NOT = { is_ai = yes always = no } NOT = { AND = { is_ai = yes } }
              NOT = { OR = { is_ai = yes } } #! CW251
              any_state = { is_owned_by = ROOT } #! CW269
              any_state = { is_owned_by = THIS }
            } }
          }`,
      },
      { game: 'hoi4' },
    );
  });

  test('advice does not flood a file', () => {
    const lines = Array.from({ length: 400 }, (_, i) => `AND = { is_ai = yes } ${i < 10 ? '#! CW251' : ''}\n`);
    expectMarked({ ...RULES, 'events/a.txt': event('a.1', `trigger = {\n${lines.join('')}}`) });
  });
});

test('events and jobs that waste time', () => {
  expectMarked({
    'events/a.txt': `
      namespace = a
      country_event = { id = a.1 } #! CW107
      country_event = { id = a.2 trigger = { always = no } }
      country_event = { id = a.3 mean_time_to_happen = { days = 3 } trigger = { is_ai = no } }
      planet_event = { id = a.4 fire_only_once = yes trigger = { has_owner = yes OR = { is_ai = no } } } #! CW120`,
    'common/pop_jobs/a.txt': 'miner = { possible = { is_enslaved = no } } #! CW120',
  });
});

test('constants are judged only with the game', () => {
  const files = (mark: string) => ({
    'common/scripted_variables/a.txt': '@shared = 1',
    'common/buildings/a.txt': `@own = 1\na = { b = @own c = @shared d = @[ own + 1 ] e = @cost_$TIER$ }\nb = { c = @lost } ${mark}`,
  });
  expectMarked(files('#! CW101'), CLOSED);
  expect(expectMarked(files('')).engine.summary().unchecked).toBe(1);
  expectMarked({ 'common/ideas/a.txt': '@own = 1 a = { b = @own }\nb = { c = @lost } #! CW101' }, { game: 'hoi4' });
});

describe('technologies and policies', () => {
  test('category and research leader', () => {
    expectMarked({
      'common/technology/category/a.txt': 'particles = { }',
      'common/technology/a.txt': `
        a = { area = physics category = { } } #! CW110
        b = { area = physics category = { particles } weight_modifier = { modifier = {
          research_leader = { area = physics }
          research_leader = { area = society } #! CW109
          research_leader = { has_trait = x } #! CW108
        } } }`,
    });
  });

  test('a technology that nothing uses', () => {
    const names = ['idle', 'used', 'free', 'boost', 'theirs'];
    const { engine, root, problems } = expectMarked({
      'rules/a.cwt': `types = { type[technology] = { path = "game/common/technology" } }
        technology = {\n${optional('category = { scalar }', 'needs = <technology>', 'weight = int', 'modifier = { }')}}`,
      [ENGLISH]: yml('english', ...names.flatMap((name) => [`${name}: "x"`, `${name}_desc: "x"`])),
      'game/common/technology/00_game.txt': 'theirs = { }',
      'common/technology/a.txt': `
        idle = { category = { x } needs = used } #! CW231
        used = { category = { x } }
        free = { category = { x } weight = 0 }
        theirs = { category = { x } }`,
    });
    engine.setBuffer(
      `${root}/common/technology/b.txt`,
      'boost = { category = { x } modifier = { } needs = idle }',
      true,
    );
    expect(problems()).toEqual([]);
  });

  test('texts', () => {
    const { said } = expectMarked(
      {
        [ENGLISH]: yml('english', 'tech: "x"', 'feature_warp: "x"', 'open: "x"'),
        'common/technology/a.txt': `
          tech = { category = { x } #! CW100
            feature_flags = { warp } #! CW100
            gateway = bio #! CW100
            prereqfor_desc = { ship = { title = tech desc = gone } } } #! CW100`,
        'common/policies/a.txt': 'borders = { option = { name = open policy_flags = { lax } } } #! CW100 CW100',
      },
      { ...CLOSED, ...inLanguages('english') },
    );
    const keys = said.map((message) => message.split('"')[1]);
    expect(keys).toEqual(['open_desc', 'lax_name', 'tech_desc', 'feature_warp_desc', 'gateway_bio', 'gone']);
  });
});

test('ship designs, against parts that the game defines', () => {
  const { engine, root, problems } = expectMarked({
    'game/common/section_templates/a.txt': `@n = 2
      ship_section_template = { key = "BOW" component_slot = { name = "GUN" } small_utility_slots = 2 aux_utility_slots = @n }`,
    'game/common/component_templates/a.txt': 'weapon_component_template = { key = "LASER" }',
    'common/global_ship_designs/a.txt': `ship_design = {
      section = { template = "DEFAULT_COLONIZATION_SECTION" }
      section = { template = "STERN" component = { slot = "X" } } #! CW227
      section = { template = "BOW"
        component = { slot = "GUN" template = "LASER" }
        component = { slot = "SMALL_UTILITY_2" template = "" }
        component = { slot = "AUX_UTILITY_2" template = "LASER" }
        component = { slot = "SMALL_UTILITY_3" template = "LASER" } #! CW228
        component = { slot = "GUN" template = "MASER" } #! CW229
      } }`,
  });
  engine.setBuffer(`${root}/common/component_templates/b.txt`, 'weapon_component_template = { key = "MASER" }', true);
  expect(problems().join()).not.toContain('CW229');
});

test('one fault gives one diagnostic when the rules see it too', () => {
  expectMarked(
    {
      'rules/a.cwt': `types = {
          type[design] = { path = "game/common/global_ship_designs" }
          type[section] = { path = "game/common/section_templates" }
        }
        design = { section = { template = <section> } }`,
      'common/global_ship_designs/a.txt': 'ship_design = { section = { template = "STERN" } } #! CW227',
    },
    CLOSED,
  );
});

test('planet killers and budgets, which are silent without the game', () => {
  const files = {
    'common/on_actions/a.txt': 'on_destroy_planet_with_CRACKER = { }',
    'common/scripted_triggers/a.txt': 'can_destroy_planet_with_CRACKER = { }',
    'common/component_templates/a.txt': `a = { key = "CRACKER" type = planet_killer }
      a = { key = "MELTER" type = planet_killer } #! CW250 CW250`,
    'common/ai_budget/a.txt': 'spend = { category = ships }',
    'common/economic_categories/a.txt': `ships = { } corvettes = { parent = ships }
      loop = { parent = loop use_for_ai_budget = yes } #! CW999`,
  };
  expectMarked(files, CLOSED);
  expectMarked(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(/#!.*/, '')])));
});

test('entities', () => {
  const { said } = expectMarked({
    'game/common/graphical_culture/a.txt': 'mammal = { } human = { fallback = mammal } bird = { fallback = bird }',
    'game/gfx/models/a.asset': ['mammal_sloop_entity', 'mammal_bow', 'ring', 'desert_01_entity']
      .map((name) => `entity = { name = "${name}" }`)
      .join('\n'),
    'common/ship_sizes/a.txt': `sloop = { graphical_culture = { human mammal } }
      raft = { graphical_culture = { human bird } entity = "sloop_entity" }
      barge = { } #! CW233`,
    'common/section_templates/a.txt': `a = { ship_size = sloop entity = "bow" }
      a = { ship_size = raft entity = "bow" } #! CW233`,
    'common/component_templates/a.txt': 'a = { hidden = yes entity = "x" }\na = { entity = "x" } #! CW233',
    'common/megastructures/a.txt': 'a = { entity = "ring" construction_entity = "scaffold" } #! CW233',
    'common/planet_classes/a.txt': 'a = { entity = "desert" }\nb = { entity = "swamp" } #! CW233',
  });
  expect(said).toContain('No .asset file defines the entity "bow" for bird');
});

describe('event targets', () => {
  const runs = (effects: string) => `immediate = { ${effects} }`;
  const calls = (id: string) => `country_event = { id = ${id} }`;
  const uses = (name: string) => `event_target:${name} = { log = x }`;

  test('are followed through events, scripted effects and projects', () => {
    const { engine } = expectMarked(
      {
        ...RULES,
        'common/scripted_effects/a.txt': 'keep = { save_event_target_as = foe }\nkeep_again = { keep = yes }',
        'common/special_projects/a.txt': `special_project = { key = "DIG" on_success = { ${calls('a.3')} } }`,
        'common/decisions/a.txt': `a = { effect = { ${calls('d.1')} } }`,
        'events/a.txt': [
          event('a.1', runs(`keep_again = yes ${calls('a.2')} save_global_event_target_as = all`)),
          event('a.2', runs(`enable_special_project = { name = "DIG" } ${calls('a.2')} ${calls('b.2')}`)),
          event('a.3', runs(uses('foe') + uses('all'))),
          event('b.1', runs(calls('b.2')), '#! CW220'),
          event('b.2', runs(uses('foe')), '#! CW220'),
          event('c.1', runs(uses('nobody') + calls('c.2')), '#! CW220'),
          event('c.2', 'trigger = { exists = event_target:foe }'),
          event('c.3', `trigger = { exists = event_target:never } ${runs(calls('c.2'))}`, '#! CW221'),
          event('d.1', runs(calls('a.3'))),
          event('e.1', runs(uses('foe'))),
        ].join(''),
      },
      CLOSED,
    );
    expect(diagnosticsOf(engine).map(({ severity }) => severity)).toEqual(['warning', 'warning', 'error', 'warning']);
  });

  test('follow an edit to a caller in another file', () => {
    const caller = (effects: string) => event('a.1', runs(effects + calls('a.2')));
    const { engine, root, problems } = expectMarked(
      {
        ...RULES,
        'events/a.txt': caller('save_event_target_as = foe '),
        'events/b.txt': event('a.2', runs(uses('foe'))),
      },
      CLOSED,
    );
    engine.setBuffer(`${root}/events/a.txt`, caller(''), true);
    expect(problems()).toEqual(['events/b.txt:1 CW220']);
    engine.closeBuffer(`${root}/events/a.txt`);
    expect(problems()).toEqual([]);
  });
});
