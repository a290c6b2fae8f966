import { amend, group, keys, optional, raisedBy, repeated } from '../cwt';
import { ARGUMENTS, LOGIC_IS_NO_EFFECT } from '../jomini-corrections';

const mayLack = (paths: string, names: string): string => amend(paths, optional(...keys(names, 'as_before')));

const USAGES = ['agitator', 'commander', 'executive', 'interest_group_leader']
  .map((role) => `character_template ${role}_usage`)
  .join(', ');

/** A rule requires its key unless it says otherwise, and these forget to say so. */
const counts = `
${mayLack(USAGES, 'earliest_usage_date latest_usage_date')}
${mayLack('amendment', 'ai_will_revoke')}
${mayLack('country_formation', 'geographic_region')}
${mayLack('interest_group', 'executive_leader_weight magnate_leader_weight female_monarch_chance')}
${mayLack('entity attribute', 'additive_animation default')}
${mayLack('portrait_accessory entity', 'required_tags')}
${mayLack('pdxmesh meshsettings', 'texture_diffuse texture_normal texture_specular')}
${amend('pdxmesh', repeated('meshsettings = as_before'))}
${amend('single_alias[morph_gene_clause] value_set[morph_gene_variant]', optional('generic = bool'))}
`;

/** The game has the folder and defines nothing in it, so there is nothing to learn from. */
const scriptedModifiers = `
types = { type[scripted_modifier] = { path = game/common/scripted_modifiers } }
## replaces
scripted_modifier = { ${group('weight_operation')} }
${keys('alias[weight_operation:<scripted_modifier>]', 'bool', ARGUMENTS).join('\n')}
`;

/** A saved scope may be a number. */
const savedValues = `
links = { scope = { from_data = yes type = value prefix = scope: data_source = value[event_target] } }
`;

const limits = `
limit_defines = { LAW_ENACTMENT_MAX_PHASES = 3 MAX_PRINCIPLES = 4 }
${raisedBy('LAW_ENACTMENT_MAX_PHASES', 'alias[effect:add_enactment_phase] alias[trigger:enactment_phase]')}
${raisedBy('MAX_PRINCIPLES', 'alias[trigger:used_principle_slots]')}
`;

export const VIC3_CORRECTIONS = `for_rules_with = effect:add_ruling_interest_group
${LOGIC_IS_NO_EFFECT}${counts}${scriptedModifiers}${savedValues}${limits}`;
