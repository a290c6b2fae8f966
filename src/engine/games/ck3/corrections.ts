import { aliases, amend, group, keys, optional, override, repeated } from '../cwt';
import { DESCRIPTION, DURATION, FORMULA, JOMINI_CORRECTIONS, TRIGGERS, WEIGHT } from '../jomini-corrections';

/** The rules' own names for parts of the shared language. */
const synonyms = [
  ...keys('single_alias[score_formula] single_alias[arithmetic_operation_conditional_add]', FORMULA),
  ...keys('single_alias[chance_block] single_alias[ai_chance_block]', WEIGHT),
  ...keys('single_alias[first_random_valid]', DESCRIPTION[1]),
].join('\n');

const weightFields = (...own: string[]): string =>
  `{ ${optional(
    ...own,
    ...keys('multiplier min max step', 'value_field'),
    ...keys('desc', ...DESCRIPTION),
    `trigger = ${TRIGGERS}`,
  )} }`;
const AI_VALUES =
  'ai_boldness ai_compassion ai_energy ai_greed ai_honor ai_rationality ai_sociability ai_vengefulness ai_zeal';

const weights = `
${aliases('weight', 'opinion_modifier', weightFields(...keys('who opinion_target', 'scope[character]')))}
${aliases('weight', 'compatibility_modifier', weightFields(...keys('who compatibility_target', 'scope[character]')))}
${aliases('weight', 'ai_value_modifier', weightFields(...keys('who dread_modified_ai_boldness', 'ignore_field'), ...keys(AI_VALUES, 'value_field')))}
${override('single_alias[weight_chance_modifier]', ...keys('add factor', 'value_field'))}
${aliases(
  'effect',
  'duel',
  `{ ${optional('skill = scalar', `skills = { ${repeated('scalar')} }`, 'target = scope[character]', 'value = value_field')}
    ${optional(...keys('localization challenge_variable', 'scalar'), `challenge_variables = { ${repeated('scalar')} }`, ...keys('desc', ...DESCRIPTION))}
    ${repeated(
      `float = { ${optional(`trigger = ${TRIGGERS}`, 'show_chance = bool', ...keys('desc', ...DESCRIPTION))}
        ${group('effect')} ${group('weight')} }`,
    )} ${group('effect')} }`,
)}
`;

const EVENT_ROOTS =
  'activity army artifact character combat_side culture ghw holy_order landed_title scheme situation struggle';

const events = `
types = {
  ## extends
  type[event] = {
    ${EVENT_ROOTS.split(' ')
      .map((scope) => `\n## push_scope = ${scope}\nsubtype[${scope}_root] = { scope = ${scope} }`)
      .join('')}
  }
}
${override(
  'event',
  'scope = scalar',
  ...keys('type', 'character_event', 'letter_event', 'court_event', 'activity_event'),
  ...keys('title desc opening', ...DESCRIPTION),
  `cooldown = { ${DURATION} }`,
)}
${override(
  'event option',
  ...keys('name flavor', ...DESCRIPTION),
  `name = { ${optional(`trigger = ${TRIGGERS}`)} ${keys('text', ...DESCRIPTION).join(' ')} }`,
  `ai_chance = ${WEIGHT}`,
  `ai_will_select = ${FORMULA}`,
  `show_as_unavailable = ${TRIGGERS}`,
)}
${aliases('effect', 'add_character_flag', 'value_set[character_flag]', `{ ${repeated('flag = value_set[character_flag]')} ${DURATION} }`)}
${aliases('effect', 'save_opinion_value_as save_temporary_opinion_value_as', '{ name = value_set[event_target] target = scope[character] }')}
${aliases('trigger', 'save_temporary_opinion_value_as', '{ name = value_set[event_target] target = scope[character] }')}
`;

const EVENT_LIST = `{ ${repeated('<event>', `delay = { ${DURATION} }`)} }`;
const ACTION_LIST = `{ ${repeated('<on_action>', `delay = { ${DURATION} }`)} }`;
const weighted = (type: string): string =>
  `{ ${optional(...keys('chance_to_happen chance_of_no_event', 'value_field'))}
    ${repeated(`int = <${type}>`, 'int = 0', `delay = { ${DURATION} }`)} }`;

const onActions = override(
  'on_action',
  ...keys('events first_valid', EVENT_LIST),
  ...keys('on_actions first_valid_on_action', ACTION_LIST),
  `random_events = ${weighted('event')}`,
  ...keys('random_on_action random_on_actions', weighted('on_action')),
  `weight_multiplier = ${WEIGHT}`,
);

const MODIFIER = '<modifier_container>';

/** Modifiers that definitions give rise to. */
const GENERATED = [
  '<trait>_xp_gain_mult',
  ...['damage', 'toughness', 'pursuit', 'screen', 'siege_value'].flatMap((stat) =>
    ['add', 'mult'].map((kind) => `stationed_enum[men_at_arms_base]_${stat}_${kind}`),
  ),
];

/** Values that the rules get wrong, or list though script defines them. */
const values = `
${['character', 'county', 'province', 'dynasty', 'house']
  .map(
    (owner) => `
## scope = ${{ county: 'landed_title', house: 'dynasty_house' }[owner] ?? owner}
alias[effect:add_${owner}_modifier] = ${MODIFIER}`,
  )
  .join('')}
${override('single_alias[added_modifier]', 'enum[duration] = value_field', ...keys('desc', ...DESCRIPTION))}
${aliases('trigger', 'highest_held_title_tier tier', 'value_field').replaceAll(' = ', ' == ')}
${aliases('trigger', 'is_in_prison_type has_dlc_feature', 'scalar')}
${aliases('trigger', 'has_title de_jure_drifting_towards', 'scope[landed_title]')}
links = {
  ## replaces
  inspiration = { input_scopes = character output_scope = inspiration }
  event_id = { from_data = yes type = both prefix = event_id: data_source = <event> }
  aptitude_score = { from_data = yes type = value prefix = aptitude_score: data_source = <court_position> }
  accolade_successor = { input_scopes = accolade output_scope = character }
  mercenary_company_leader = { input_scopes = mercenary_company output_scope = character }
  title_domicile = { input_scopes = landed_title output_scope = any }
}
${amend('alias[trigger:custom_description], alias[effect:custom_description], alias[effect:custom_description_no_bullet]', 'text = localisation')}
${override('alias[effect:create_title_and_vassal_change]', 'type = scalar')}
${override('alias[effect:start_travel_plan]', 'travel_leader = scope[character]')}
${override('character_interaction', ...keys('interface special_interaction', 'scalar'))}
${override('religion, religion faiths <faith>', ...keys('graphical_faith icon', 'scalar'))}
${aliases('trigger', 'geographical_region', '<geographical_region>', 'scope_field')}
alias[effect:add_geographical_region] = <geographical_region>
alias[effect:add_geographical_region] = scope_field
${aliases('trigger', 'has_doctrine_parameter', 'enum[doctrine_parameter]')}
enums = {${['clothing', 'unit', 'building', 'coa'].map((kind) => `\n## open = yes\nenum[${kind}_gfx] = { }`).join('')}
  complex_enum[men_at_arms_base] = { path = game/common/men_at_arms_types name = { type = enum_name } }
  complex_enum[doctrine_parameter] = {
    path = game/common/religion/doctrines
    name = { scalar = { parameters = { enum_name = scalar } } }
  }
}
${GENERATED.map((name) => `alias[modifier:${name}] = float`).join('\n')}
`;

const TITLE_SWITCHES =
  'landless ruler_uses_title_name definite_form no_automatic_claims always_follows_primary_heir destroy_if_invalid_heir ' +
  'destroy_on_succession delete_on_destroy delete_on_gain_same_tier de_jure_drift_disabled can_be_named_after_dynasty ' +
  'allow_domicile ignore_titularity_for_title_weighting require_landless noble_family can_use_nomadic_naming';

const titles = `
types = {
  ## replaces
  type[landed_title] = { path = game/common/landed_titles nests = { h_ e_ k_ d_ c_ b_ } }
  type[title] = { same_as = landed_title }
}
## replaces
## replace_scope = { this = character root = character }
landed_title = { ${group('title_field')} }
${aliases('title_field', '<landed_title>', `{ ${group('title_field')} }`)}
${aliases('title_field', TITLE_SWITCHES, 'bool')}
${aliases('title_field', 'color color2', 'colour_field')}
${aliases('title_field', 'capital', '<landed_title>')}
${aliases('title_field', 'province', 'int')}
${aliases('title_field', 'can_create can_create_on_partition can_destroy', TRIGGERS)}
${aliases('title_field', 'ai_primary_priority', 'value_field')}
${aliases('title_field', 'male_names female_names', `{ ${repeated('scalar')} }`)}
${aliases('title_field', 'cultural_names', `{ ${repeated('scalar = localisation')} }`)}
`;

const folders = `
types = {
  ## moved_from = common/rules
  ## type_key_filter <> { is_available_on_create categories default }
  type[game_rule] = { path = game/common/game_rules skip_root_key = any }
  ## moved_from = common/schemes
  type[scheme] = { path = game/common/schemes/scheme_types }
  ## moved_from = common/activity
  type[activity] = { path = game/common/activities/activity_types }
  ## moved_from = map_data
  type[geographical_region] = {
    path = game/map_data/geographical_regions
    subtype[graphical] = { graphical = yes }
  }
  # A message's name is its title only where no other is given.
  ## replaces
  type[message] = { path = game/common/messages }
}
`;

/** The game has too few of these to learn their form from. */
const scriptedGuis = `
types = {
  ## replaces
  type[scripted_gui] = { path = game/common/scripted_guis }
}
## replaces
scripted_gui = { ${optional(
  ...keys('scope notification_key', 'scalar'),
  `saved_scopes = { ${repeated('value_set[event_target]')} }`,
  ...keys('is_shown is_valid ai_is_valid', TRIGGERS),
  `effect = { ${group('effect')} }`,
  ...keys('confirm_title confirm_text', ...DESCRIPTION),
  ...keys('ai_chance', WEIGHT, 'value_field'),
  'ai_frequency = value_field',
)} }
`;

/** Names that script defines in more places than the rules look. A character's flag is one of its variables. */
const names = `
enums = {
  complex_enum[cultural_parameter] = { path = game/common/culture name = { parameters = { enum_name = scalar } } }
}
${keys('alias[trigger:has_variable] alias[effect:remove_variable]', 'value[character_flag]').join('\n')}
## scope = character
alias[trigger:has_secret_relation_<scripted_relation>] = scope[character]
${override('alias[effect:add_activity_log_entry]', 'key = scalar')}
${override('alias[trigger:static_group_filter]', 'group = scalar')}
${aliases('effect', 'debug_log', 'scalar')}
enums = { complex_enum[artifact_slot_type] = { path = game/common/artifacts/slots name = { type = enum_name } } }
## scope = artifact
alias[trigger:artifact_slot_type] = enum[artifact_slot_type]
`;

const COLOURS = optional(...keys('color1 color2 color3 color4 color5', 'scalar', 'colour_field'));
const numbers = (names: string): string => optional(...keys(names, `{ ${repeated('float')} }`));
const PLACES = repeated(
  `instance = { ${numbers('position scale offset')} ${optional(...keys('rotation depth', 'float'))} }`,
);
const emblem = (folder: string): string =>
  `{ ${repeated(`texture = filepath[gfx/coat_of_arms/${folder}/]`, 'texture = list')} ${COLOURS} ${numbers('mask')} ${PLACES} }`;

const coatsOfArms = `
## replaces
coat_of_arms = { ${group('arms_field')} }
coat_of_arms = scalar
${aliases('arms_field', 'pattern', 'filepath[gfx/coat_of_arms/patterns/]', 'list')}
${aliases('arms_field', 'parent', 'scalar')}
${aliases('arms_field', 'color1 color2 color3 color4 color5', 'scalar', 'colour_field')}
${['colored_emblem', 'textured_emblem'].map((key) => aliases('arms_field', key, emblem(`${key}s`))).join('')}
${aliases('arms_field', 'sub', `{ ${PLACES} ${group('arms_field')} }`)}
types = {
  ## extends
  ## type_key_filter <> template
  type[coat_of_arms] = { }
  type[arms_template] = { path = game/common/coat_of_arms/coat_of_arms skip_root_key = template }
}
arms_template = { ${group('arms_field')} }
`;

const WINTER =
  'winter_severity_bias mild_winter_factor_override normal_winter_factor_override harsh_winter_factor_override';

/** Two files of different forms share the folder. */
const provinceTerrain = `
types = {
  ## replaces
  type[province_terrain] = { path = game/common/province_terrain type_per_file = yes }
}
## replaces
province_terrain = { ${repeated(
  ...keys('int default_land default_sea default_coastal_sea', '<terrain>'),
  `int = { ${optional(...keys(WINTER, 'value_field'))} }`,
)} }
`;

const CURVE = `{ ${repeated(`{ ${repeated(`{ ${repeated('float')} }`, 'float')} }`)} }`;
const AGING = `{ ${optional('mode = add', 'mode = multiply', `curve = ${CURVE}`)} }`;
const byAge = (...fields: string[]): string =>
  `{ ${optional(...fields, ...keys('age', '<age_preset>', AGING), 'required_tags = scalar')} }`;
const MAPS = 'diffuse normal specular properties';
const BODIES = 'male female boy girl';
const gene = (fields: string[], variant: string[], body: string[]): string =>
  `{ ${optional(...fields, 'group = scalar', 'index = int', ...keys('inheritable visible', 'bool'))}
    ${repeated(
      `scalar = { ${optional('index = int', 'set_tags = scalar', ...variant)}
        ${optional(...keys(BODIES, ...BODIES.split(' '), `{ ${repeated(...body)} }`))} }`,
    )} }`;
const CATEGORIES = `ugliness_feature_categories = { ${repeated('scalar')} }`;
const MORPH_GENE = gene(
  ['can_have_portrait_extremity_shift = bool', CATEGORIES],
  [...keys('generic visible', 'bool'), ...keys('negative_mirror positive_mirror', 'scalar'), CATEGORIES],
  [
    `setting = ${byAge('attribute = scalar', `curve = ${CURVE}`, ...keys('value', 'float', '{ min = float max = float }'))}`,
    `decal = ${byAge(
      ...keys('body_part decal_apply_order', 'scalar'),
      ...keys('textures blend_modes', `{ ${optional(...keys(MAPS, 'scalar'))} }`),
      `alpha_curve = ${CURVE}`,
      `uv_tiling = { ${repeated('float')} }`,
      'priority = int',
    )}`,
    `texture_override = ${byAge('weight = float', ...keys(MAPS, 'scalar'))}`,
    ...keys('eye_hsv_shift_curve hair_hsv_shift_curve skin_hsv_shift_curve', byAge(`curve = ${CURVE}`)),
  ],
);
const ACCESSORY_GENE = gene(
  [],
  ['allow_game_entity_override = bool'],
  keys('int', 'scalar', `{ ${repeated('scalar')} }`),
);

/** The kinds of gene share a folder and differ in shape, and nearly all of each kind are in one file. */
const genes = [
  ['age_preset', 'age_presets', AGING],
  [
    'gene',
    'color_genes',
    `{ ${optional(...keys('group color sync_inheritance_with', 'scalar'), 'index = int', `blend_range = { ${repeated('float')} }`)} }`,
  ],
  ['morph_gene', 'morph_genes', MORPH_GENE],
  ['special_morph_gene', '{ special_genes morph_genes }', MORPH_GENE],
  ['accessory_gene', 'accessory_genes', ACCESSORY_GENE],
  ['special_accessory_gene', '{ special_genes accessory_genes }', ACCESSORY_GENE],
]
  .map(
    ([type, wrappers, body]) => `
types = {
  ## replaces
  type[${type}] = { path = game/common/genes skip_root_key = ${wrappers} }
}
## replaces
${type} = ${body}
`,
  )
  .join('');

/** The rules know few of the widgets and properties, so what they say about `.gui` files is mostly wrong. */
const gui = ['window', 'gui_type', 'gui_template'].map((type) => `\n## replaces\n${type} = as_before\n`).join('');

export const CK3_CORRECTIONS = `for_rules_with = effect:every_vassal
incomplete = yes
${JOMINI_CORRECTIONS}${synonyms}${weights}${events}${onActions}${values}${titles}${folders}${scriptedGuis}${names}${coatsOfArms}${provinceTerrain}${genes}${gui}`;
