import { describe, expect, test } from 'vitest';
import { gamesOf } from '../../scripts/diagnostics-reference';
import { declaredKinds } from '../../src/engine/lints/diagnostic';
import { engineOn } from '../support/engine';
import { yml } from './support';

const TRIGGERS = 'alias_name[trigger] = alias_match_left[trigger]';
const EFFECTS = 'alias_name[effect] = alias_match_left[effect]';
const OPTIONAL = '\n## cardinality = 0..1\n';
const aliases = (group: string, keys: string, body: string) =>
  keys
    .split(' ')
    .map((key) => `alias[${group}:${key}] = ${body}`)
    .join('\n');

/** What every example may rely on. One that needs more brings it under `beside`. */
const FILES = {
  'rules/a.cwt': `
    scopes = { Country = { aliases = { country } } Planet = { aliases = { planet } } }
    links = {
      capital = { input_scopes = country output_scope = planet }
      owner = { input_scopes = planet output_scope = country }
      dock = { from_data = yes prefix = dock: data_source = <dock> output_scope = planet }
    }
    localisation_commands = { GetName = any }
    localisation_links = { Capital = { input_scopes = country output_scope = planet } }
    types = {
      type[event] = { path = "game/events" name_field = id }
      type[scripted_effect] = { path = "game/common/scripted_effects" }
      type[technology] = { path = "game/common/technology" }
      type[modifier_type] = { path = "game/common/modifier_types" }
      type[dock] = { path = "game/common/docks" unique = yes should_be_used = yes modifiers = { "$_speed" = any } }
    }
    event = { id = scalar ${OPTIONAL} trigger = { ${TRIGGERS} } ${OPTIONAL} immediate = { ${EFFECTS} } }
    scripted_effect = { ${EFFECTS} }
    technology = { ${OPTIONAL} modifier = { } }
    dock = { alias_name[modifier] = alias_match_left[modifier] }
    ${aliases('trigger', 'and or nor not', `{ ${TRIGGERS} }`)}
    ${aliases('trigger', 'always is_ai exists is_owned_by', 'scalar')}
    ${aliases('effect', 'if else_if else every_state every_owned_state scope_field', `{ ${OPTIONAL} limit = { ${TRIGGERS} }\n${EFFECTS} }`)}
    alias[effect:<scripted_effect>] = { scalar = scalar }
    ## scope = country
    alias[effect:add_gold] = int
    alias[effect:add_ships] = int_variable_field[0..100]
    alias[effect:add_share] = variable_field_32
    alias[effect:ally] = scope[country]
    alias[effect:build] = <dock>
    alias[effect:country_event] = { id = scalar }
    alias[effect:export_trigger] = alias_keys_field[trigger]
    alias[effect:set_mood] = enum[undeclared]
    alias[effect:set_motto] = "scalar"
    alias[effect:set_title] = localisation_inline
    alias[effect:set_variable] = value_set[variable]
    alias[effect:show] = filepath
    alias[effect:tooltip] = localisation
    alias[effect:win] = yes
    ## error_if_only_match = Leave it out
    alias[effect:win] = no`,
  'rules/data_types.log':
    'Global Promotes = {\nGetPlayer -> Country\n}\nTypes = {\nCountry = {\nGetName -> CString\n}\nScope = {\nvar -> Scope\n}\n}',
  'localisation/hello_l_english.yml': yml('english', 'hello: "Hello"'),
};

describe.each(declaredKinds().filter(({ examples }) => examples))('$code $variant', (kind) => {
  const {
    path = 'common/scripted_effects/a.txt',
    beside,
    game = gamesOf(kind)[0]?.id ?? 'stellaris',
    ...texts
  } = kind.examples!;
  const diagnosticsIn = (text: string) => {
    const plan = { game: game as any, closedWorld: true, rulesOnly: path.endsWith('.cwt') };
    const { engine, root } = engineOn({ ...FILES, ...beside, [path]: text }, plan);
    return engine.diagnostics(`${root}/${path}`);
  };

  test('is reported in its invalid example, and not in its valid one', () => {
    const invalid = diagnosticsIn(texts.invalid);
    expect(
      invalid.map(({ code }) => code),
      JSON.stringify(invalid),
    ).toContain(kind.code);
    expect(invalid.map(({ message }) => message).join()).not.toMatch(/undefined|\[object/);
    expect(diagnosticsIn(texts.valid).map(({ code }) => code)).not.toContain(kind.code);
  });
});
