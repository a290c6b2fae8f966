import { JOMINI, folders } from '../families';
import type { GameProfile } from '../profile';
import { VIC3_CORRECTIONS } from './corrections';
import { vic3 } from './game';
import { productionMethods } from './lints/production-methods';
import { JOMINI_LINTS } from '../jomini/lints';
import { circlesAmongBlocks } from '../../lints/script/prerequisite-circles';

export const vic3Profile: GameProfile = {
  game: vic3,
  dialect: {
    ...JOMINI,
    overrides: {
      usual: 'last',
      localisation: 'first',
      replaceFolders: 'win',
      folders: {
        events: 'first',
        gui: 'first',
        'common/on_actions': 'merge',
        'common/history': 'merge',
        // The folders that take prefixes, as of version 1.12.
        ...folders(
          'prefix',
          'common/*',
          'acceptance_statuses achievements ai_strategies alert_groups alert_types amendments battle_conditions' +
            ' building_groups buildings buy_packages character_interactions character_templates character_traits ' +
            'cohesion_levels combat_unit_experience_levels combat_unit_groups combat_unit_types commander_orders ' +
            'commander_ranks company_charter_types company_types country_creation country_definitions ' +
            'country_formation country_ranks country_types culture_graphics cultures decisions decrees ' +
            'diplomatic_actions diplomatic_catalyst_categories diplomatic_catalysts diplomatic_plays ' +
            'discrimination_trait_groups discrimination_traits dna_data dynamic_company_names ' +
            'dynamic_country_map_colors dynamic_country_names dynamic_treaty_names ethnicities flag_definitions ' +
            'game_concepts genes geographic_regions goods government_types harvest_condition_types ideologies ' +
            'institutions interest_group_traits interest_groups journal_entries journal_entry_groups labels ' +
            'law_groups laws legitimacy_levels liberty_desire_levels military_formation_flags ' +
            'mobilization_option_groups mobilization_options modifier_type_definitions ' +
            'objective_subgoal_categories objective_subgoals objectives parties political_lobbies ' +
            'political_lobby_appeasement political_movement_categories political_movement_pop_support ' +
            'political_movements pop_needs pop_types power_bloc_coa_pieces power_bloc_identities ' +
            'power_bloc_map_textures power_bloc_names power_bloc_principle_groups power_bloc_principles ' +
            'prestige_goods production_method_groups production_methods proposal_types religions script_values ' +
            'scripted_buttons scripted_guis scripted_lists scripted_modifiers scripted_progress_bars ' +
            'social_classes social_hierarchies state_traits strategic_regions subject_types technology terrain ' +
            'terrain_manipulators themes treaty_articles tutorial_lesson_chains tutorial_lessons war_goal_types',
        ),
        ...folders(
          'prefix',
          'gfx/map/*',
          'army_dioramas city_data/city_building_vfx fleet_dioramas fleet_entities front_entities',
        ),
        ...folders('prefix', 'gfx/portraits/*', 'accessories portrait_modifiers'),
        ...folders(
          'prefix',
          '*',
          'gui_animations map_data/state_regions modifier_icons music notifications sound/persistent_objects',
        ),
      },
      injectionReplaces: /common\/scripted_(effects|triggers)\//,
    },
  },
  corrections: VIC3_CORRECTIONS,
  lints: [
    ...JOMINI_LINTS,
    productionMethods,
    circlesAmongBlocks('common/technology/technologies', 'unlocking_technologies'),
  ],
};
