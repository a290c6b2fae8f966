import { amend, optional, raisedBy, repeated } from '../cwt';

const limited = (paths: string, key: string, cardinality: string): string =>
  amend(paths, `## cardinality = ${cardinality}\n${key} = as_before`);

const EFFECTS = ['change_government', 'create_country', 'create_rebels'].map((name) => `alias[effect:${name}] civics`);

/** An empire that is made during the game may have the extra civic point that a technology gives. */
const limits = `
limit_defines = { GOVERNMENT_CIVIC_POINTS_BASE = 2 ETHOS_MAX_POINTS = 3 LEADER_MAX_SKILL_CAP = 10 }
${raisedBy('LEADER_MAX_SKILL_CAP', 'alias[effect:add_skill]')}
${limited('prescripted_country', 'ethic', '0..ETHOS_MAX_POINTS')}
${limited('alias[effect:create_country] ethos, alias[effect:create_rebels] ethos', 'ethic', '1..ETHOS_MAX_POINTS')}
${limited('alias[effect:create_colony] ethos', 'ethic', '2..ETHOS_MAX_POINTS')}
${limited('alias[effect:create_species] pop_ethics', '<ethos>', '1..ETHOS_MAX_POINTS')}
${limited('prescripted_country civics', '<civic_or_origin.civic>', '0..GOVERNMENT_CIVIC_POINTS_BASE')}
${limited(EFFECTS.join(', '), 'civic', '0..GOVERNMENT_CIVIC_POINTS_BASE+1')}`;

/** The `key` of a `triggered_produces_modifier` and its like gives rise to modifiers, as a category does. */
const triggeredCategories = `
enums = {
  complex_enum[triggered_economic_category] = {
    path = game/common/economic_categories
    name = { scalar = { key = enum_name } }
  }
}`;

const loosened = `
${amend('building, district', repeated('resources = as_before', 'convert_to = as_before'))}
${amend('pop_faction', repeated('actions = as_before'))}
${amend('alias[effect:create_pop]', optional('ethos = random'))}
${amend('game_concept', optional('tooltip_override = qualified_field'))}`;

export const STELLARIS_CORRECTIONS = `for_rules_with = effect:change_government${limits}${triggeredCategories}${loosened}`;
