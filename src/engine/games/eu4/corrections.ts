import { amend, optional } from '../cwt';

const EXPORTS = 'alias[effect:export_to_variable], alias[trigger:variable_arithmetic_trigger] export_to_variable';

/** `trigger_value:` reads any trigger that compares a number, and the rules list only some. */
export const EU4_CORRECTIONS = `for_rules_with = effect:export_to_variable
${amend(EXPORTS, 'value = prefix_field[alias_keys_field[trigger]]')}
${amend('event desc', optional('trigger = as_before'))}
## push_scope = province
alias[trigger:num_of_provinces_owned_or_owned_by_subjects_with] = as_before
`;
