/** A story and a focus tree to draw, on top of the example mod. */
const BOM = '\uFEFF';

export const STORY = 'events/wreck_events.txt';
/** The example is a Stellaris mod, so its tree lies where that game keeps one. */
export const FOCUSES = 'common/technology/harbour.txt';
export const LARGE = 'events/voyage_events.txt';
export const HOSTILE = '<img src=x onerror="document.body.remove()">';

const fires = (id: string) => (id.includes('.') ? `country_event = { id = ${id} }` : `${id} = yes`);
const EVENTS = [
  ['A Wreck on the Reef', 'wreck.2', 'wreck.3', 'wreck.4'],
  ['The Boarding Party', 'wreck.5', 'wreck.6'],
  ['§YSalvage Rights§!', 'wreck_hold_auction'],
  ['Left to the Tide', 'lighthouse_light_beacon'],
  ['A Survivor', 'wreck.8'],
  ["The Captain's Log", 'wreck.8', 'lighthouse.1'],
  ['The Highest Bidder', 'wreck.99'],
  ['Safe Harbour'],
];

const focus = (id: string, body = '') => `focus = {\n\tid = ${id}\n\t${body}\n}\n`;

export const FILES = {
  [STORY]: EVENTS.map(([, ...next], i) => {
    const options = next.map((id) => `\toption = {\n\t\tname = wreck.ok\n\t\t${fires(id)}\n\t}\n`).join('');
    return `country_event = {\n\tid = wreck.${i + 1}\n\ttitle = wreck.${i + 1}.name\n${options}}\n`;
  }).join('\n'),
  'common/scripted_effects/wreck_effects.txt': `wreck_hold_auction = {\n\t${fires('wreck.7')}\n}\n`,
  'events/other_events.txt':
    'country_event = { id = other.1 option = { name = wreck.ok lighthouse_light_beacon = yes } }',
  [LARGE]: Array.from({ length: 312 }, (_, i) => {
    const next = [2 * (i % 13) + 1, 2 * (i % 13) + 2].filter((step) => step < 13).map((step) => i - (i % 13) + step);
    return `country_event = { id = voyage.${i} immediate = { ${next.map((id) => fires(`voyage.${id}`)).join(' ')} } }\n`;
  }).join(''),
  'events/hostile_events.txt': 'country_event = { id = hostile.1 title = hostile.name }',
  'localisation/english/wreck_l_english.yml': [
    `${BOM}l_english:`,
    ' wreck.ok: "So be it"',
    ` hostile.name: "${HOSTILE}"`,
    ...EVENTS.map(([title], i) => ` wreck.${i + 1}.name: "${title}"`),
  ].join('\n'),
  [FOCUSES]: [
    'focus_tree = { id = harbour_tree ',
    focus('harbour'),
    focus('trade', 'prerequisite = { focus = harbour } mutually_exclusive = { focus = navy }'),
    focus(
      'navy',
      'prerequisite = { focus = harbour } mutually_exclusive = { focus = trade } relative_position_id = trade',
    ),
    '}',
  ].join(''),
};

/** As in the real rules, a focus has none of its own: they are part of its tree's. */
export const FOCUS_RULES = `
types = {
  type[focus_tree] = { path = "game/common/technology" name_field = id }
  ## type_key_filter = focus
  type[focus] = { path = "game/common/technology" skip_root_key = focus_tree name_field = id }
}
focus_tree = {
  id = scalar
  ## cardinality = 0..inf
  focus = {
    id = scalar
    ## cardinality = 0..1
    prerequisite = { focus = <focus> }
    ## cardinality = 0..1
    mutually_exclusive = { focus = <focus> }
    ## cardinality = 0..1
    relative_position_id = <focus>
  }
}`;
