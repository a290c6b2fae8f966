import { amend, group, keys, optional, override, raisedBy, repeated } from '../cwt';

const EXPORTS = 'alias[effect:export_to_variable], alias[trigger:variable_arithmetic_trigger] export_to_variable';
const AI_SUM = 'new_diplomatic_action ai_acceptance add_entry';
const ARITHMETIC = ['set', 'change', 'subtract', 'multiply', 'divide'].map((verb) => `${AI_SUM} ${verb}_variable`);

/** `trigger_value:` reads any trigger that compares a number, and the rules list only some. Any variable may help a sum. */
const variables = `
${amend(`${EXPORTS}, ${AI_SUM} export_to_variable`, optional('value = prefix_field[alias_keys_field[trigger]]'))}
${amend(`${AI_SUM} export_to_variable`, repeated(...keys('which variable_name', 'value_set[variable]'), 'enum[which_varname] = as_before'))}
${amend(ARITHMETIC.join(', '), repeated('which = value_set[variable]', 'value = as_before'))}
${amend('alias[trigger:has_global_modifier_value], alias[trigger:has_local_modifier_value]', 'which = alias_keys_field[modifier]')}
`;

/** A rule requires its key unless it says otherwise, and these forget to say so. */
const counts = `
${amend('event desc, event picture', optional('trigger = as_before'))}
${amend('custom_button, custom_text_box, custom_icon, custom_shield, custom_window', optional(...keys('potential trigger effect', 'as_before')))}
${amend('province_triggered_modifier', optional('potential = as_before'))}
${amend('ruler_personality', optional('nation_designer_cost = as_before'))}
`;

const ORIGINS = ['scope[country]', 'scope[province]', 'enum[country_tags]'];

const values = `
${amend('event, event picture', '## usually = <sprite>\npicture = as_before')}
${amend('province_history', repeated('is_city = bool', 'hre = bool'))}
${amend('alias[effect:define_advisor], alias[effect:hire_advisor]', optional('discount = bool'))}
${amend('alias[effect:define_exiled_ruler]', optional(...keys('culture', '<culture>', ...ORIGINS), ...keys('religion', '<religion>', ...ORIGINS)))}
${amend('alias[effect:kill_units]', optional(...keys('who', 'scope[country]', 'enum[country_tags]')))}
${override('government_reform conditional', `allow = { ${group('trigger')} }`)}
## scope = province
alias[effect:every_trade_node_member_country] = as_before
## push_scope = province
alias[trigger:num_of_provinces_owned_or_owned_by_subjects_with] = as_before
`;

const CHANNELS = `{ ${optional(...keys('log onmap popup pausepopup icon', 'bool'))} }`;

const SKILLS = ['adm', 'dip', 'mil'];
const SKILL_EFFECTS = SKILLS.map((skill) => `alias[effect:change_${skill}] alias[effect:change_heir_${skill}]`);

const limits = `
limit_defines = { MONARCH_MAX_SKILL = 6 MAX_CHURCH_POWER = 200 MAX_PAPAL_INFLUENCE = 200 }
${raisedBy('MONARCH_MAX_SKILL', SKILL_EFFECTS.join(' '))}
${amend(
  'alias[effect:define_ruler], alias[effect:define_heir], alias[effect:define_exiled_ruler]',
  raisedBy('MONARCH_MAX_SKILL', SKILLS.map((skill) => `${skill} change_${skill}`).join(' ')),
)}
${raisedBy('MAX_CHURCH_POWER', 'alias[effect:add_church_power] alias[trigger:church_power]')}
${raisedBy('MAX_PAPAL_INFLUENCE', 'alias[trigger:papal_influence]')}
`;

/** The game gives these tags to the countries that it makes: colonies, custom nations, client states and the like. */
const dynamicTags = `
enums = {
  enum[digit] = { 0 1 2 3 4 5 6 7 8 9 }
  enum[country_tags] = { ${[...'CDEFKT'].map((letter) => `${letter}enum[digit]enum[digit]`).join(' ')} }
}
`;

const messageTypes = `
types = { type[message_type] = { path = game/interface path_file = messagetypes.txt } }
message_type = { ${optional(
  ...keys('msg_icontype category custom_gui go_to goto type sound', 'scalar'),
  'option = bool',
  ...keys('default to_me from_me interesting', CHANNELS),
)} }
`;

export const EU4_CORRECTIONS = `for_rules_with = effect:export_to_variable
${variables}${counts}${values}${limits}${dynamicTags}${messageTypes}`;
