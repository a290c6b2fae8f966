import { amend } from '../cwt';

const civics = (paths: string, key: string, extra: string): string =>
  amend(paths, `## cardinality = 0..GOVERNMENT_CIVIC_POINTS_BASE${extra}\n${key} = as_before`);

const EFFECTS = ['change_government', 'create_country', 'create_rebels'].map((name) => `alias[effect:${name}] civics`);

/** An empire that is made during the game may have the extra civic point that a technology gives. */
const limits = `
limit_defines = { GOVERNMENT_CIVIC_POINTS_BASE = 2 }
${civics('prescripted_country civics', '<civic_or_origin.civic>', '')}
${civics(EFFECTS.join(', '), 'civic', '+1')}`;

/** The `key` of a `triggered_produces_modifier` and its like gives rise to modifiers, as a category does. */
const triggeredCategories = `
enums = {
  complex_enum[triggered_economic_category] = {
    path = game/common/economic_categories
    name = { scalar = { key = enum_name } }
  }
}`;

export const STELLARIS_CORRECTIONS = `for_rules_with = effect:change_government${limits}${triggeredCategories}`;
