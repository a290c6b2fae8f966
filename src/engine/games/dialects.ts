import type { GameId } from '../base/types';

/** The spelling that every id of some kind has, in the base game too. */
export type IdShape = 'tag' | 'integer';

const STELLARIS_CHECKS = [
  'ambiguousNot',
  'branchOrder',
  'budgets',
  'constants',
  'entities',
  'eventTargets',
  'eventTiming',
  'planetKillers',
  'policyTexts',
  'preTriggers',
  'redundantLogic',
  'renaming',
  'shipDesigns',
  'technologies',
] as const;
/** A check of `checks/game` that only some games run. */
export type GameCheck = (typeof STELLARIS_CHECKS)[number] | 'listMerges';

/** How a game's script differs beyond what its rules say. */
export interface Dialect {
  /** Scope names for rules without a `scopes.cwt`. A `/` joins synonyms. */
  defaultScopes: string;
  /** Words that name the current scope, besides THIS. */
  thisWords: readonly string[];
  /** FROMFROM and PREVPREV, up to four. */
  repeatsScopeWords: boolean;
  /** ROOT_FROM and its repeats. */
  hasRootFrom: boolean;
  /** Whether links after `event_target:x` are followed. */
  followsEventTargets: boolean;
  variablePrefixes: readonly string[];
  /** A variable may hold a scope, so `name = { }` can be a change of scope. */
  variablesHoldScopes: boolean;
  /** What precedes a comparable trigger that is read as a number; undefined where that is not possible. */
  triggerValuePrefix?: string;
  /** Script values, formulas, and logs that name the scope which an iterator enters. */
  jomini: boolean;
  /** A `value_field` on a comparison also takes a scope to compare with. */
  comparesWithScopes: boolean;
  inlineScriptsFolder?: string;
  /** Its `@` constants are visible in every file. */
  constantsFolder?: string;
  /** Scripted effects and triggers are checked again with the arguments of each call. */
  checksCalls: boolean;
  /** A scripted effect or trigger may be called only where its contents are valid. */
  infersCallScopes: boolean;
  /** Off where a category says where a modifier acts, not where it may be written. */
  checksModifierScopes: boolean;
  /** Modifiers that the game makes from definitions without the rules saying so. */
  generatedModifiers: readonly string[];
  idShapes: Readonly<Record<string, IdShape>>;
  /** Community patches add Chinese to the game, by writing each character after a control byte. */
  escapesWideText: boolean;
  /** Whether square brackets in a text hold a command. */
  hasTextCommands: boolean;
  gameChecks: readonly GameCheck[];
}

const CLAUSEWITZ: Dialect = {
  defaultScopes: '',
  thisWords: [],
  repeatsScopeWords: true,
  hasRootFrom: true,
  followsEventTargets: true,
  variablePrefixes: ['variable:from:', 'variable:'],
  variablesHoldScopes: false,
  jomini: false,
  comparesWithScopes: false,
  checksCalls: false,
  infersCallScopes: false,
  checksModifierScopes: false,
  generatedModifiers: [],
  escapesWideText: false,
  hasTextCommands: true,
  gameChecks: [],
  idShapes: { 'enum[country_tags]': 'tag', 'enum[country_tag]': 'tag', 'enum[provinces]': 'integer' },
};

const JOMINI: Dialect = {
  ...CLAUSEWITZ,
  followsEventTargets: false,
  triggerValuePrefix: '',
  jomini: true,
  checksModifierScopes: true,
  idShapes: { 'enum[country_tags]': 'tag' },
};

const each = (pattern: string, parts: string): string[] => parts.split(' ').map((part) => pattern.replace('*', part));
const ECONOMY = 'cost_add cost_mult produces_add produces_mult upkeep_add upkeep_mult logistics_add logistics_mult';
const ESPIONAGE = 'speed_mult difficulty_add skill_add skill_mult';

const STELLARIS_MODIFIERS = [
  ...each('<economic_category>_*', ECONOMY),
  ...each('<economic_category>_<resource>_*', ECONOMY),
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

export const DIALECTS: Readonly<Record<GameId, Dialect>> = {
  stellaris: {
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
    gameChecks: STELLARIS_CHECKS,
  },
  hoi4: {
    ...CLAUSEWITZ,
    defaultScopes: 'country state unit_leader air',
    thisWords: ['hidden_effect', 'hidden_trigger'],
    repeatsScopeWords: false,
    hasRootFrom: false,
    variablePrefixes: ['var:'],
    variablesHoldScopes: true,
    generatedModifiers: each('value[*]_cost_factor', 'idea_slot character_advisor_slot'),
    gameChecks: ['listMerges', 'redundantLogic'],
    idShapes: { ...CLAUSEWITZ.idShapes, '<state>': 'integer' },
  },
  eu4: {
    ...CLAUSEWITZ,
    escapesWideText: true,
    thisWords: ['hidden_effect', 'hidden_trigger', 'and', 'or', 'nor', 'not'],
    hasRootFrom: false,
    checksCalls: true,
    idShapes: { ...CLAUSEWITZ.idShapes, '<province_id>': 'integer' },
  },
  eu5: JOMINI,
  ck2: { ...CLAUSEWITZ, escapesWideText: true, idShapes: { 'enum[provinces]': 'integer' } },
  ck3: JOMINI,
  imperator: {
    ...JOMINI,
    defaultScopes:
      'value bool flag color country character province combat unit pop family party religion culture job ' +
      'culture_group area state subunit governorship region',
  },
  vic2: { ...CLAUSEWITZ, hasTextCommands: false, followsEventTargets: false },
  vic3: JOMINI,
  paradox: CLAUSEWITZ,
};
