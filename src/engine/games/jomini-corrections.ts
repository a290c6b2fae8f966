/** The language that the Jomini games share: formulas, weights, dynamic descriptions, iterators and variables. */
import { aliases, group, keys, optional, override, repeated } from './cwt';

export const TRIGGERS = `{ ${group('trigger')} }`;
export const FORMULA = 'single_alias_right[formula]';
export const WEIGHT = 'single_alias_right[weight_block]';
export const DESCRIPTION = ['localisation', 'single_alias_right[complex_desc]'];
export const DURATION = optional(...keys('days weeks months years', 'value_field'));
export const ARGUMENTS = `{ ${repeated('enum[scripted_effect_params] = scalar')} }`;
const ANY_VALUE = ['value_field', 'scope_field', 'bool'];
const LIMIT = optional(`limit = ${TRIGGERS}`);
const FILTERS = LIMIT + repeated(`alternative_limit = ${TRIGGERS}`);
const ORDER = optional(...keys('order_by position min max', 'value_field'), 'check_range_bounds = bool');
const SAVED = 'value_set[event_target]';
const SAVED_VALUE = `{ name = ${SAVED} ${keys('value', ...ANY_VALUE).join(' ')} }`;

// Which other keys an iterator takes depends on the iterator.
const ITERATOR_ARGUMENTS = optional(
  ...keys('list variable type', 'scalar'),
  ...keys('even_if_dead only_if_dead', 'bool'),
);

const formulas = `
single_alias[formula] = { ${group('formula')} }
${aliases('formula', 'value add subtract multiply divide modulo min max round_to', 'value_field')}
${aliases('formula', 'round ceiling floor abs', 'bool')}
${aliases('formula', 'desc', ...DESCRIPTION)}
${aliases('formula', 'format', 'scalar')}
${aliases('formula', 'fixed_range integer_range', '{ min = value_field max = value_field }')}
${aliases('formula', 'if else_if else', `{ ${LIMIT} ${group('formula')} }`)}
${aliases('formula', 'switch', `{ trigger = scalar ${repeated(`scalar = ${FORMULA}`)} }`)}
${aliases('formula', 'save_temporary_scope_as save_temporary_value_as', SAVED)}
${aliases('formula', 'save_temporary_scope_value_as', SAVED_VALUE)}
${aliases('formula', 'scope_field', FORMULA)}
${aliases('formula', 'every_*', `{ ${FILTERS} ${ITERATOR_ARGUMENTS} ${group('formula')} }`)}
${aliases('formula', 'random_*', `{ ${FILTERS} ${ITERATOR_ARGUMENTS} ${optional(`weight = ${WEIGHT}`)} ${group('formula')} }`)}
${aliases('formula', 'ordered_*', `{ ${FILTERS} ${ITERATOR_ARGUMENTS} ${ORDER} ${group('formula')} }`)}
## replaces
script_value = ${FORMULA}
script_value = scalar
`;

const weights = `
single_alias[weight_block] = { ${group('weight')} }
${aliases('weight', 'base add factor multiply min max', 'value_field')}
${aliases(
  'weight',
  'modifier',
  `{ ${repeated(...keys('add factor', 'value_field'), ...keys('desc', ...DESCRIPTION), `trigger = ${TRIGGERS}`)}
    ${group('trigger')} }`,
)}
${aliases('weight', 'first_valid', WEIGHT)}
${aliases(
  'weight',
  'compare_modifier',
  `{ ${optional(
    'target = scope_field',
    ...keys('value factor multiplier min max step offset', 'value_field'),
    ...keys('desc', ...DESCRIPTION),
    `trigger = ${TRIGGERS}`,
  )} }`,
)}
${aliases('weight', '<scripted_modifier>', 'bool', ARGUMENTS)}
## replaces
scripted_modifier = ${WEIGHT}
`;

const descriptions = `
single_alias[complex_desc] = { ${group('description')} }
${aliases('description', 'desc', ...DESCRIPTION)}
${aliases('description', 'first_valid', DESCRIPTION[1])}
${aliases('description', 'random_valid', `{ ${optional('count = int')} ${group('description')} }`)}
${aliases('description', 'triggered_desc', `{ ${optional(`trigger = ${TRIGGERS}`)} ${keys('desc', ...DESCRIPTION).join(' ')} }`)}
${aliases('description', 'switch', `{ trigger = scalar ${repeated(`scalar = ${DESCRIPTION[1]}`)} }`)}
`;

const iterators = `
${override('alias[trigger:any_*]', ...keys('count percent', 'value_field'), 'count = all')}
${override(
  'alias[effect:every_*], alias[effect:random_*], alias[effect:ordered_*]',
  ...keys('limit alternative_limit', TRIGGERS),
  'custom = localisation',
)}
${override('alias[effect:random_*]', `weight = ${WEIGHT}`)}
${override('alias[effect:ordered_*]', ...keys('order_by position min max', 'value_field'), 'check_range_bounds = bool')}
`;

const tooltip = (inside: string): string =>
  `{ text = localisation ${optional('subject = scope_field')} ${group(inside)} }`;
const cases = (inside: string): string => `{ trigger = scalar ${repeated(`scalar = { ${group(inside)} }`)} }`;

const control = `
${aliases('effect', 'value_field', 'as_before')}
${aliases('trigger', 'value_field', 'value_field')}
${aliases('effect', 'if else_if else', `{ ${LIMIT} ${group('effect')} }`)}
${aliases('effect', 'while', `{ ${LIMIT} ${optional('count = value_field')} ${group('effect')} }`)}
${aliases('trigger', 'trigger_if trigger_else_if trigger_else', `{ ${LIMIT} ${group('trigger')} }`)}
${aliases('trigger', 'AND OR NOT NOR NAND all_false any_false', TRIGGERS)}
${aliases('trigger', 'calc_true_if', `{ amount = value_field ${group('trigger')} }`)}
${aliases('trigger', 'weighted_calc_true_if', `{ amount == value_field ${repeated(`float = ${TRIGGERS}`)} }`)}
${aliases('effect', 'switch', cases('effect'))}
${aliases('trigger', 'switch', cases('trigger'))}
${aliases('effect', 'custom_tooltip', 'localisation', tooltip('effect'))}
${aliases('trigger', 'custom_tooltip', 'localisation', tooltip('trigger'))}
${aliases('effect', 'random', `{ chance = value_field ${group('effect')} ${group('weight')} }`)}
${aliases(
  'effect',
  'random_list',
  `{ ${optional('pick = value_field', 'unique = bool', ...keys('desc', ...DESCRIPTION))}
    ${repeated(
      ...keys(
        'float[0..inf] <script_value>',
        `{ ${optional(`trigger = ${TRIGGERS}`, 'show_chance = bool', ...keys('desc', ...DESCRIPTION))}
          ${group('effect')} ${group('weight')} }`,
      ),
    )} }`,
)}
`;

/** `kind` is empty for the variables of a scope, else `local_` or `global_`. */
function variables(kind: string): string {
  const variable = `${kind}variable`;
  const list = `${variable}_list`;
  const target = keys('target', ...ANY_VALUE).join(' ');
  const iterated = `in_${kind}list`;
  return `
${aliases('effect', `set_${variable}`, `value_set[${variable}]`, `{ name = value_set[${variable}] ${optional(...keys('value', ...ANY_VALUE))} ${DURATION} }`)}
${aliases('effect', `change_${variable}`, `{ name = value_set[${variable}] ${DURATION} ${group('formula')} }`)}
${aliases('effect', `add_to_${list}`, `{ name = value_set[${list}] ${target} ${DURATION} }`)}
${aliases('trigger', `has_${variable}`, `value[${variable}]`)}
${aliases('trigger', `has_${list}`, `value[${list}]`)}
${aliases('trigger', `is_target_in_${list}`, `{ name = value[${list}] ${target} }`)}
${aliases('trigger', `${list}_size`, `{ name = value[${list}] value = value_field }`)}
${override(
  `alias[trigger:any_${iterated}], alias[effect:every_${iterated}], alias[effect:random_${iterated}], alias[effect:ordered_${iterated}]`,
  'list = value[list]',
  `variable = value[${list}]`,
)}
${['trigger:any', 'effect:every', 'effect:random', 'effect:ordered'].map((name) => `## push_scope = any\nalias[${name}_${iterated}] = as_before`).join('\n')}
${keys(`alias[trigger:has_${variable}] alias[effect:remove_${variable}]`, `value[${list}]`).join('\n')}
links = {
  ## replaces
  ${kind}var = { from_data = yes type = both prefix = ${kind}var: data_source = value[${variable}] }
  ${kind}var = { from_data = yes type = both prefix = ${kind}var: data_source = value[${list}] }
}
`;
}

const savedNames = `
${['', 'local_', 'global_'].map(variables).join('')}
${aliases('effect', 'add_to_list add_to_temporary_list', 'value_set[list]', '{ name = value_set[list] value = scope_field }')}
${aliases('trigger', 'add_to_temporary_list', 'value_set[list]')}
${aliases('trigger', 'list_size', '{ name = value[list] value = value_field }')}
${aliases('effect', 'save_scope_value_as save_temporary_scope_value_as', SAVED_VALUE)}
${aliases('trigger', 'save_temporary_scope_value_as', SAVED_VALUE)}
links = {
  ## replaces
  define = { from_data = yes type = value prefix = define: data_source = scalar }
  ## replaces
  flag = { from_data = yes type = both prefix = flag: data_source = scalar output_scope = flag }
  ## replaces
  scope = { from_data = yes type = both prefix = scope: data_source = value[event_target] }
}
`;

/** The rules list these among the effects too, so triggers under an unknown key could be taken for effects. */
export const LOGIC_IS_NO_EFFECT = aliases('effect', 'AND OR NOT NOR NAND', 'as_before');

export const JOMINI_CORRECTIONS =
  LOGIC_IS_NO_EFFECT + formulas + weights + descriptions + iterators + control + savedNames;
