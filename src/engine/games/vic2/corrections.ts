import { aliases, override } from '../cwt';

const flag = (owner: string): string =>
  aliases('trigger', `has_${owner}_flag`, `value[${owner}_flag]`) +
  aliases('effect', `set_${owner}_flag`, `value_set[${owner}_flag]`);

export const VIC2_CORRECTIONS = `for_rules_with = effect:add_casus_belli
incomplete = yes
${['country', 'province', 'global'].map(flag).join('')}
${aliases('effect', 'remove_country_modifier remove_province_modifier', '<event_modifier>')}
${override('alias[effect:add_country_modifier], alias[effect:add_province_modifier]', 'name = <event_modifier>')}
modifiers = {
  core_pop_militancy_modifier = country
  core_pop_consciousness_modifier = country
  mobilisation_economy_impact = country
}
`;
