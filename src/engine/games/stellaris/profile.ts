import { CLAUSEWITZ, folders } from '../families';
import type { GameProfile } from '../profile';
import { stellaris } from './game';
import { defineBudgets, checkBudgets } from './lints/budgets';
import { checkConstants } from './lints/constants';
import { defineEntities, checkEntities } from './lints/entities';
import { collectEventGraph } from './lints/event-graph';
import { checkEventTargets } from './lints/event-targets';
import { checkEventTiming, checkPreTriggers } from './lints/events';
import { defineShipParts, checkShipDesigns, definePlanetKillerHooks, checkPlanetKillers } from './lints/ships';
import { checkTechnologies } from './lints/technologies';
import { checkPolicyTexts } from './lints/texts';
import { STELLARIS_MODIFIERS } from './modifiers';

export const stellarisProfile: GameProfile = {
  game: stellaris,
  dialect: {
    ...CLAUSEWITZ,
    defaultScopes:
      'country leader galacticobject/system/galactic_object planet ship fleet pop ambientobject/ambient_object army ' +
      'species popfaction/pop_faction sector alliance/federation war megastructure design starbase star deposit ' +
      'archaeologicalsite/archaeological_site',
    hasRootFrom: false,
    variablePrefixes: ['var:'],
    triggerValuePrefix: 'trigger:',
    comparesWithScopes: true,
    inlineScriptsFolder: 'common/inline_scripts',
    constantsFolder: 'common/scripted_variables',
    checksCalls: true,
    infersCallScopes: true,
    checksModifierScopes: true,
    generatedModifiers: STELLARIS_MODIFIERS,
    gameChecks: ['ambiguousNot', 'branchOrder', 'redundantLogic', 'renaming', 'technologies'],
    overrides: {
      usual: 'last',
      localisation: 'last',
      replaceFolders: 'win',
      folders: {
        events: 'first',
        'common/on_actions': 'merge',
        'common/name_lists': 'wholeFile',
        ...folders(
          'first',
          'common/*',
          'component_sets component_templates event_chains global_ship_designs scripted_loc scripted_variables ' +
            'ship_behaviors solar_system_initializers special_projects start_screen_messages',
        ),
        // Modders' reports disagree about these.
        ...folders(
          'unknown',
          'common/*',
          'traits section_templates strategic_resources governments/authorities static_modifiers',
        ),
      },
    },
  },
  lints: [
    { check: checkConstants },
    { check: checkEventTiming },
    { check: checkPreTriggers },
    { check: checkTechnologies },
    { check: checkPolicyTexts },
    { define: defineShipParts, check: checkShipDesigns },
    { define: definePlanetKillerHooks, check: checkPlanetKillers },
    { define: defineEntities, check: checkEntities },
    { define: defineBudgets, check: checkBudgets },
    { collect: collectEventGraph, check: checkEventTargets },
  ],
};
