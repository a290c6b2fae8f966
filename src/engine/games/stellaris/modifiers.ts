import { each } from '../families';

const ECONOMY = 'cost_add cost_mult produces_add produces_mult upkeep_add upkeep_mult logistics_add logistics_mult';
const ESPIONAGE = 'speed_mult difficulty_add skill_add skill_mult';

export const STELLARIS_MODIFIERS = [
  ...['<economic_category>', 'enum[triggered_economic_category]'].flatMap((category) => [
    ...each(`${category}_*`, ECONOMY),
    ...each(`${category}_<resource>_*`, ECONOMY),
  ]),
  'country_resource_max_<resource>_add',
  ...each('shipsize_<ship_size>_*', 'build_speed_mult hull_mult hull_add evasion_mult disengage_chance_mult'),
  'shipsize_<ship_size>_tracking_mult',
  ...each('enum[component_tags]_*_mult', 'weapon_damage weapon_fire_rate speed'),
  ...each('enum[building_tags]_*_mult', 'construction_speed build_cost'),
  ...each('job_<job>_*', 'add per_pop per_crime'),
  ...each('pop_cat_<social_strata>_*', 'happiness political_power'),
  '<building>_max',
  '<district>_max',
  '<planet_class>_habitability',
  'pop_<ethos>_attraction_mult',
  'damage_vs_country_type_<country_type>_mult',
  'category_<technology_category>_research_speed_mult',
  ...each('<species_archetype>_*', 'species_trait_points_add pop_happiness'),
  ...each('<species_archetype>_pop_growth_*', 'speed from_immigration reduction'),
  ...['<espionage_operation>', '<espionage_operation_category>'].flatMap((owner) => [
    ...each(`${owner}_*`, ESPIONAGE),
    ...each(`hostile_${owner}_difficulty_*`, 'add mult'),
  ]),
];
