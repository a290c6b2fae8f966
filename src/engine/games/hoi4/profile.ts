import { redundantOperators } from '../../lints/script/redundant-operators';
import { CLAUSEWITZ, each, folders } from '../families';
import type { GameProfile } from '../profile';
import { commandDump } from './command-dump';
import { HOI4_CORRECTIONS } from './corrections';
import { hoi4 } from './game';
import { focusDiagrams } from './focus-diagram';
import { technologyDiagrams } from './technology-diagram';
import { narrowerIterators } from './lints/narrower-iterators';
import { scriptDump } from './script-dump';
import { HOI4_WORDS } from './vocabulary';
import { constants } from '../../lints/script/constants';
import { decisionCategories } from './lints/decision-categories';
import { focusCircles, focusLinks } from './lints/focus-links';
import { hoi4ImpliedNames } from './lints/implied-names';
import { joinedLinks } from './lints/joined-links';
import { recruitedTwice } from './lints/recruited-twice';
import { technologyCircles } from './lints/technology-circles';
import { definedTwice } from '../../lints/script/defined-twice';
import { focusOverlaps } from './lints/focus-overlaps';
import { luaDefines } from '../../lints/script/lua-defines';
import { coloursAndIcons } from '../../lints/localisation/colours';
import { equipmentEnum } from './lints/equipment-enum';
import { templateCells } from './lints/template-cells';
import { map } from './lints/map';
import { metaPlaceholders } from './lints/meta-placeholders';

export const hoi4Profile: GameProfile = {
  game: hoi4,
  diagrams: [focusDiagrams, technologyDiagrams],
  dialect: {
    ...CLAUSEWITZ,
    commandDump,
    scriptDump,
    vocabulary: HOI4_WORDS,
    defaultScopes: 'country state unit_leader air',
    thisWords: ['hidden_effect', 'hidden_trigger'],
    repeatsScopeWords: false,
    hasRootFrom: false,
    variablePrefixes: ['var:'],
    variablesHoldScopes: true,
    generatedModifiers: each('value[*]_cost_factor', 'idea_slot character_advisor_slot'),
    idShapes: { ...CLAUSEWITZ.idShapes, '<state>': 'integer' },
    overrides: {
      usual: 'unknown',
      localisation: 'unknown',
      replaceFolders: 'win',
      folders: {
        ...folders('error', '*', 'events common/ideas common/decisions common/national_focus'),
        'common/on_actions': 'merge',
        'common/defines': 'last',
        'interface/*.gfx': 'last',
        'history/states': 'first',
      },
    },
  },
  corrections: HOI4_CORRECTIONS,
  lints: [
    coloursAndIcons({ type: 'spriteType', prefixes: ['GFX_', ''] }),
    map,
    luaDefines,
    equipmentEnum,
    templateCells,
    metaPlaceholders,
    definedTwice(['idea']),
    focusOverlaps,
    constants,
    decisionCategories,
    focusCircles,
    focusLinks,
    hoi4ImpliedNames,
    joinedLinks,
    recruitedTwice,
    technologyCircles,
    narrowerIterators,
    redundantOperators({ notMeansNor: true }),
  ],
};
