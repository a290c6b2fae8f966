/** The kinds of fault in the shared cases, written for the other games in which they can occur. */
import type { ProjectPlan } from '../../src/engine/api';

/** A small mod. Each of its `flagged` entries needs an error or warning at one of the places that `|` joins. */
export interface Case {
  id: string;
  game: ProjectPlan['game'];
  rules: string;
  base?: string;
  files: Record<string, string>;
  clean: string[];
  flagged: string[];
}

type Mods = Record<string, Record<string, string>>;

const BOM = '\uFEFF';
const RULES = { imperator: 'rules-ir', stellaris: 'rules-stellaris-aa' };
const NEWER = ['ck3', 'vic3', 'eu5', 'imperator'];

/** A line with `#!` is flagged, a line with `#?` may be, and all others are clean. */
function variants(game: Case['game'], hasGame: boolean, mods: Mods): Case[] {
  return Object.entries(mods).map(([id, texts]) => {
    const entries = Object.entries(texts).map(([path, text]) => [game === 'eu5' ? `in_game/${path}` : path, text]);
    const lines = entries.flatMap(([path, text]) =>
      text.split('\n').map((line, i) => ({ line, place: `${path}:${i + 1}` })),
    );
    const hasMark = (path: string) => NEWER.includes(game) || path.endsWith('.yml');
    return {
      id: `${game} ${id}`,
      game,
      rules: RULES[game] ?? `rules-${game}`,
      base: hasGame ? `game-${game}` : undefined,
      files: Object.fromEntries(entries.map(([path, text]) => [path, hasMark(path) ? BOM + text : text])),
      clean: lines.filter(({ line }) => !/#[!?]$/.test(line)).map(({ place }) => place),
      flagged: lines.filter(({ line }) => line.endsWith('#!')).map(({ place }) => place),
    };
  });
}

const EFFECTS = 'common/scripted_effects/p.txt';
const EVENTS = 'events/p.txt';

interface Words {
  /** An effect of the events' scope that takes a number, and a link from there to a scope in which it fails. */
  pay: string;
  link: string;
  /** A hidden event that nothing but script fires, with `%` for its id and `&` for its effects. */
  event: string;
  fire: string;
  namespace?: string;
  /** The effect that saves a scope, and the prefix that reads it. */
  save?: [string, string];
  hasParameters?: boolean;
}

function ofScript({ pay, link, event, fire, namespace = 'namespace', save, hasParameters }: Words): Mods {
  const one = (id: string, effects: string) => event.replace('%', id).replace('&', effects);
  const events = (effects: string, more = '') => `${namespace} = ferry\n${one('ferry.1', `\n${effects}\n`)}\n${more}`;
  const paid = `${pay} = 1`;
  return {
    'stray else': { [EVENTS]: events(`if = { limit = { always = yes } ${paid} }\n${link} = { else = { } } #!`) },
    weights: { [EVENTS]: events(`random_list = {\n10 = { ${paid} }\n-10 = { ${paid} } #!\n}`) },
    namespace: { [EVENTS]: events(paid, `${one('fery.2', paid)} #!`) },
    'event twice': { [EVENTS]: events(paid, `${one('ferry.2', paid)} #?\n${one('ferry.2', paid)} #!`) },
    'wrong folder': {
      'common/scripted_effect/p.txt': `p_pay = { ${paid} } #!`,
      'scripted_effects/p.txt': `p_tip = { ${paid} } #!`,
      'event/p.txt': `${one('ferry.1', paid)} #!`,
    },
    'call on the wrong scope': {
      [EFFECTS]: `p_pay = { ${paid} }`,
      [EVENTS]: events(`p_pay = yes\n${link} = { p_pay = yes } #!`),
    },
    'event on the wrong scope': {
      [EVENTS]: events(
        `${fire.replace('%', 'ferry.2')}\n${link} = { ${fire.replace('%', 'ferry.2')} } #!`,
        one('ferry.2', paid),
      ),
    },
    recursion: { [EFFECTS]: `p_pay = { ${paid} p_pay = yes } #!` },
    ...(save && {
      'saved scope': {
        [EVENTS]: events(
          `${save[0]} = p_boatman\n${save[1]}p_boatman = { ${paid} }\n${save[1]}p_baotman = { ${paid} } #!`,
        ),
      },
      'type of a saved scope': {
        [EVENTS]: events(`${link} = { ${save[0]} = p_quay }\n${save[1]}p_quay = { ${paid} } #!`),
      },
    }),
    ...(hasParameters && {
      arguments: {
        [EFFECTS]: `p_pay = { ${pay} = $FARE$ } #?`,
        [EVENTS]: events('p_pay = { FARE = 5 }\np_pay = yes #!\np_pay = { FAER = 5 } #!\np_pay = { FARE = "a b" } #!'),
      },
    }),
  };
}

const SCOPE: Words['save'] = ['save_scope_as', 'scope:'];
const TARGET: Words['save'] = ['save_event_target_as', 'event_target:'];
const newer = (pay: string, link: string, head: string, fire = 'trigger_event'): Mods =>
  ofScript({
    pay,
    link,
    event: `% = { ${head} hidden = yes immediate = { & } }`,
    fire: `${fire} = { id = % }`,
    save: SCOPE,
    hasParameters: true,
  });
const older = (pay: string, link: string, kind: string, head: string, more: Partial<Words> = {}): Mods =>
  ofScript({
    pay,
    link,
    event: `${kind} = { id = % ${head} is_triggered_only = yes immediate = { & } }`,
    fire: `${kind} = { id = % }`,
    save: TARGET,
    ...more,
  });

const texts = (folder: string, ...lines: string[]) => ({
  [`${folder}/p_l_english.yml`]: `l_english:\n${lines.map((line) => ` ${line}`).join('\n')}`,
});
const textTwice = (folder: string): Mods => ({
  'text twice': texts(folder, 'p_toll: "Bridge toll"', 'p_fare: "Fare"', 'p_toll: "Road toll" #!'),
});
const colours: Mods = {
  colours: texts('localisation', 'p_one: "The §Ytoll§! rises"', 'p_two: "The toll §Yrises§." #!'),
};
const tableTwice: Mods = {
  'text twice': { 'localisation/p.csv': 'p_toll;Bridge toll;;;;x\np_fare;Fare;;;;x\np_toll;Road toll;;;;x;#!' },
};
const constants = (pay: string): Mods => ({
  constants: { [EFFECTS]: `@fare = 1\np_pay = { ${pay} = @fare }\np_tip = { ${pay} = @tip } #!` },
});
const secondEffect = (folder: string, name: string, pay: string): Mods => ({
  'second effect': {
    [`common/${folder}/p.txt`]: `${name} = { effect = { ${pay} = 1 } } #?\n${name} = { effect = { ${pay} = 2 } } #!`,
  },
});
const parentheses: Mods = {
  parentheses: {
    'gui/p.gui': 'widget = {\nvisible = "[Not(GetPlayer.IsValid)]"\nenabled = "[Not(GetPlayer.IsValid]" #!\n}',
  },
};

const CK3 = newer('add_prestige', 'primary_title', 'type = character_event');
const VIC3 = newer('add_treasury', 'capital', 'type = country_event');
const HOI4 = older('add_political_power', 'capital_scope', 'country_event', 'hidden = yes', {
  namespace: 'add_namespace',
});
const EU4 = older(
  'add_war_exhaustion',
  'every_owned_province',
  'country_event',
  'hidden = yes title = none desc = none picture = ADVISOR_eventPicture option = { name = OK }',
  { hasParameters: true },
);
const STELLARIS = older('force_remove_civic_by_index', 'capital_scope', 'country_event', 'hide_window = yes', {
  hasParameters: true,
});
const series = (name: string, slot: number, ...missions: string[]) =>
  `${name} = { slot = ${slot} generic = no ai = yes potential = { tag = FRA }\n${missions.join('\n')}\n}`;
const mission = (id: string, rest: string) =>
  `${id} = { icon = mission_war_chest ${rest} trigger = { always = yes } effect = { add_prestige = 1 } }`;
const missionTexts = texts('localisation', ...['a', 'b'].flatMap((id) => [`p_${id}_title: "X"`, `p_${id}_desc: "X"`]));
const technology = (id: string, rest: string) =>
  `${id} = { area = physics tier = 1 cost = 1 weight = 1 category = { particles } icon = tech_lasers_1 modifier = { ship_hull_mult = 0.1 } ${rest} }`;

export const VARIANTS: Case[] = [
  ...variants('ck3', true, {
    ...CK3,
    ...constants('add_gold'),
    ...textTwice('localization/english'),
    ...parentheses,
    'root of an on_action': {
      'common/on_action/p.txt': `on_birth_child = { on_actions = { p_pay } }
        on_county_faith_change = { on_actions = { p_pay } } #!
        p_pay = { effect = { add_prestige = 1 } }`,
    },
    'scope of an interaction': {
      'common/character_interactions/p.txt': `p_hail = { category = interaction_category_friendly hidden = yes on_accept = { #?
        scope:recipient = { add_prestige = 1 }
        scope:reclaimer = { add_prestige = 1 } #!
      } }`,
    },
    'root of an event of an activity': {
      [EFFECTS]: 'p_skip = { set_county_culture = root.culture }',
      [EVENTS]: 'namespace = ferry\nferry.1 = { type = activity_event hidden = yes immediate = {\np_skip = yes #!\n} }',
    },
    'data functions': {
      ...texts('localization/english', 'p_one: "[GetPlayer.GetFirstName]"', 'p_two: "[GetPlayer.GetFirstNmae]" #!'),
      'gui/p.gui': 'widget = {\ntooltip = "[GetPlayer.GetFirstName]"\ntooltip = "[GetPlayer.GetFirstNmae]" #!\n}',
    },
    formats: texts('localization/english', 'p_one: "#bold Toll#! due"', 'p_two: "#blod Toll#! due" #!'),
  }),
  ...variants('vic3', true, {
    ...VIC3,
    ...constants('add_treasury'),
    ...textTwice('localization/english'),
    'second effect': { 'common/on_actions/p.txt': 'on_monthly_pulse_country = { effect = { add_treasury = 1 } } #!' },
    'circle of technologies': {
      ...texts('localization/english', 'p_a: "X"', 'p_a_desc: "X"', 'p_b: "X"', 'p_b_desc: "X"'),
      'common/technology/technologies/p.txt': `p_a = { era = era_1 texture = "a.dds" category = society unlocking_technologies = { p_b } } #!
        p_b = { era = era_1 texture = "a.dds" category = society unlocking_technologies = { p_a } } #!`,
    },
    'implied text': {
      'common/technology/technologies/p.txt': 'p_a = { era = era_1 texture = "a.dds" category = society } #!',
      'common/decisions/p.txt': 'p_b = { is_shown = { always = yes } when_taken = { add_treasury = 1 } } #!',
    },
    'state twice': {
      'map_data/state_regions/p.txt': `STATE_P = { id = 5001 provinces = { "x000001" } } #?
        STATE_P = { id = 5002 provinces = { "x000002" } } #!`,
    },
  }),
  ...variants('hoi4', true, {
    ...HOI4,
    ...constants('add_political_power'),
    'root of an on_action': {
      [EFFECTS]: 'p_build = { add_extra_state_shared_building_slots = 1 }',
      'common/on_actions/p.txt': `on_actions = { on_daily = { effect = {
        capital_scope = { p_build = yes }
        p_build = yes #!
      } } }`,
    },
  }),
  ...variants('eu4', true, {
    ...EU4,
    ...textTwice('localisation'),
    ...colours,
    'names in UTF-8': { 'history/provinces/183 - p.txt': 'owner = FRA\ncapital = "Lutèce" #!' },
    'root of an on_action': {
      'common/on_actions/p.txt':
        'on_monarch_death = { add_war_exhaustion = 1 }\non_siege_won_province = { add_war_exhaustion = 1 } #!',
    },
    defines: {
      'common/defines/p.lua': 'NDefines.NGame.END_DATE = "1900.1.1"\nNDefines.NCountry.END_DATE = "1900.1.1" -- #!',
    },
    'circle of missions': {
      ...missionTexts,
      'missions/p.txt': series(
        'p_one',
        1,
        `${mission('p_a', 'required_missions = { p_b }')} #!`,
        `${mission('p_b', 'required_missions = { p_a }')} #!`,
      ),
    },
    'implied text': {
      'missions/p.txt': series('p_one', 1, `${mission('p_a', 'position = 1')} #!`),
      'decisions/p.txt':
        'country_decisions = {\np_b = { potential = { always = yes } allow = { always = yes } effect = { add_prestige = 1 } } #!\n}',
    },
  }),
  ...variants('stellaris', true, {
    ...STELLARIS,
    ...constants('force_remove_civic_by_index'),
    ...textTwice('localisation'),
    ...colours,
    'circle of technologies': {
      ...texts('localisation', 'p_a: "X"', 'p_a_desc: "X"', 'p_b: "X"', 'p_b_desc: "X"'),
      'common/technology/p.txt': `${technology('p_a', 'prerequisites = { p_b }')} #!\n${technology('p_b', 'prerequisites = { p_a }')} #!`,
    },
    'arguments of a script value': {
      'common/script_values/p.txt': 'p_fare = { base = 2 mult = $FACTOR|1$ }',
      [EFFECTS]: `p_pay = { set_variable = { which = p_due value = value:p_fare|FACTOR|2| } }
        p_tip = { set_variable = { which = p_due value = value:p_fare|MULT|2| } } #!`,
    },
    'implied text': { 'common/technology/p.txt': `${technology('p_a', '')} #!` },
    'root of an on_action': {
      [EVENTS]: 'namespace = ferry\nplanet_event = { id = ferry.1 hide_window = yes is_triggered_only = yes }',
      'common/on_actions/p.txt':
        'on_colonized = { events = { ferry.1 } }\non_yearly_pulse_country = { events = { ferry.1 } } #!',
    },
  }),
  ...variants('eu5', false, {
    ...newer('add_prestige', 'capital', 'type = country_event title = toll', 'trigger_event_silently'),
    ...constants('add_prestige'),
    ...textTwice('localization/english'),
    ...secondEffect('on_action', 'p_pulse', 'add_prestige'),
    ...parentheses,
  }),
  ...variants('imperator', false, {
    ...newer('add_stability', 'capital_scope', 'type = country_event'),
    ...constants('add_stability'),
    ...textTwice('localization/english'),
    ...secondEffect('on_action', 'p_pulse', 'add_stability'),
    ...parentheses,
  }),
  ...variants('ck2', false, {
    // These rules declare no scopes, so none has a type.
    ...Object.fromEntries(
      Object.entries(older('prestige', 'capital_scope', 'character_event', 'hide_window = yes')).filter(
        ([id]) => !/wrong scope|type/.test(id),
      ),
    ),
    ...tableTwice,
  }),
  ...variants('vic2', false, {
    ...tableTwice,
    'names in UTF-8': { 'common/countries/p.txt': 'party = { name = "Société" } #!' },
    'event twice': {
      [EVENTS]: ['?', '!']
        .map(
          (mark) =>
            `country_event = { id = 9001 title = a desc = a is_triggered_only = yes option = { name = a prestige = 1 } } #${mark}`,
        )
        .join('\n'),
    },
    'wrong folder': { 'decision/p.txt': 'political_decisions = { } #!', 'units/p.txt': 'p = { }' },
  }),
];
