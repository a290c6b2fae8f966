import { CLAUSEWITZ, folders } from '../families';
import { redundantOperators } from '../../lints/script/redundant-operators';
import type { GameProfile } from '../profile';
import { CLAUSEWITZ_WORDS } from '../vocabularies';
import { commandDump } from './command-dump';
import { STELLARIS_CORRECTIONS } from './corrections';
import { stellaris } from './game';
import { technologyDiagrams } from './technology-diagram';
import { ambiguousNots } from './lints/ambiguous-nots';
import { budgets } from './lints/budgets';
import { entities } from './lints/entities';
import { oldRenaming } from './lints/old-renaming';
import { planetKillers } from './lints/planet-killers';
import { policyTexts } from './lints/policy-texts';
import { polledEvents } from './lints/polled-events';
import { preTriggers } from './lints/pre-triggers';
import { shipDesigns } from './lints/ship-designs';
import { technologies } from './lints/technologies';
import { STELLARIS_MODIFIERS } from './modifiers';
import { constants } from '../../lints/script/constants';
import { circlesAmongBlocks } from '../../lints/script/prerequisite-circles';
import { impliedNames } from '../../lints/script/implied-names';
import { coloursAndIcons } from '../../lints/localisation/colours';
import { conceptLinks } from './lints/concept-links';
import { defines } from '../../lints/script/defines';

export const stellarisProfile: GameProfile = {
  game: stellaris,
  diagrams: [technologyDiagrams],
  dialect: {
    ...CLAUSEWITZ,
    commandDump,
    vocabulary: {
      checksBranchesByBlock: true,
      ...CLAUSEWITZ_WORDS,
      widestRange: 'galaxy',
      spritePrefixes: ['GFX_text_'],
      inheritScopes: { special_project: 'copy', solar_system_initializer: 'share' },
    },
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
    reportsTargetsOnEvents: true,
    checksModifierScopes: true,
    generatedModifiers: STELLARIS_MODIFIERS,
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
  corrections: STELLARIS_CORRECTIONS,
  lints: [
    coloursAndIcons({ type: 'sprite', prefixes: ['GFX_text_', 'GFX_resource_', 'GFX_', ''] }),
    conceptLinks,
    defines,
    circlesAmongBlocks('common/technology', 'prerequisites'),
    impliedNames({ technology: [{ picture: 'gfx/interface/icons/technologies/*.dds', unless: 'icon' }] }),
    ambiguousNots,
    budgets,
    constants,
    entities,
    oldRenaming,
    planetKillers,
    policyTexts,
    polledEvents,
    preTriggers,
    shipDesigns,
    technologies,
    redundantOperators({ notMeansNor: false }),
  ],
};
