import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openEngine } from '../../src/engine/api';
import { GameFacts } from '../../src/engine/learning/game-facts';
import type { LiveEngine } from '../../src/engine/live-engine';
import { engineOn, problemsOf } from '../support/engine';
import { BOM, writeFiles } from '../support/files';
import { FLOW_RULES } from '../support/flow-rules';
import { checkOnce, later } from './docks';

const RULES = `
scopes = { Country = { aliases = { country } } Planet = { aliases = { planet } } }
links = { home = { input_scopes = country output_scope = planet } }
types = { type[dock] = { path = common/docks } type[voyage] = { path = common/voyages } }
enums = { enum[wind] = { north south } }
dock = { }
## replace_scope = { this = country root = country }
voyage = {
  title = localisation
  ## cardinality = 0..1
  days = int[1..31]
  ## cardinality = 0..1
  wind = enum[wind]
  ## cardinality = 0..1
  start = <dock>
  ## cardinality = 0..1
  allow = { alias_name[trigger] = alias_match_left[trigger] }
}
alias[trigger:or] = { alias_name[trigger] = alias_match_left[trigger] }
alias[trigger:scope_field] = { alias_name[trigger] = alias_match_left[trigger] }
alias[trigger:is_at_war] = bool
alias[trigger:has_ferry] = replace_me
## scope = planet
alias[trigger:is_coastal] = bool
`;

const each = (count: number, text: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => text(i)).join('\n');
const GAME = {
  'rules/a.cwt': RULES,
  'game/localisation/a_l_english.yml': `${BOM}l_english:\n voyage_title: "A voyage"\n`,
  'game/common/docks/a.txt': each(5, (i) => `dock_${i} = { }`),
  'game/common/cargo_types/a.txt': each(
    4,
    (i) => `cargo_${i} = { mass = ${i} port = dock_${i} legal = { is_at_war = no } }`,
  ),
  'game/common/voyages/a.txt': each(
    12,
    (
      i,
    ) => `voyage_${i} = { title = voyage_title days = 60 wind = east start = dock_1 load = cargo_${i % 4} pace = leisurely
      allow = { has_dock = dock_${i % 5} has_ferry = yes home.moon = { is_at_war = yes } can_dock_at_dock_${i % 5} = yes } }`,
  ),
  'game/common/voyages/b.txt': 'untitled = { }\nlost = { title = missing_text start = missing_dock }',
  'game/common/voyages/broken.txt': 'broken = { title = voyage_title from_broken_file = yes',
};

function problems(voyage: string, more = {}) {
  return engineOn({ ...GAME, 'common/voyages/mod.txt': `own = { ${voyage} }`, ...more })
    .problems()
    .map((problem) => problem.split(' ')[1]);
}

function learned(more = {}) {
  const { engine } = engineOn({ ...GAME, 'common/voyages/mod.txt': '', ...more });
  engine.summary();
  return (engine as LiveEngine).project.rules.files.at(-1)?.bytes.toString();
}

describe('what the game writes is valid, and its neighbours are still checked', () => {
  test.each([
    ['a wider range', 'days = 90', 'days = soon', 'CW240'],
    ['a new member of an enum', 'wind = east', 'wind = eats', 'CW240'],
    ['a new field', 'load = cargo_2', 'laod = cargo_2', 'CW262'],
    ['the type of its value', 'load = cargo_3', 'load = dock_3', 'CW240'],
    ['an open list of words', 'pace = frantic', 'pace = leisurley', 'CW240'],
    ['a new trigger', 'allow = { or = { has_dock = dock_4 } }', 'allow = { has_dock = dock_9 }', 'CW240'],
    [
      'the scope of a new trigger',
      'allow = { has_dock = dock_1 }',
      'allow = { home = { has_dock = dock_1 } }',
      'CW247',
    ],
    ['a rule for a placeholder', 'allow = { has_ferry = no }', 'allow = { has_ferry = perhaps }', 'CW240'],
    [
      'a new link',
      'allow = { home = { moon = { is_at_war = no } } }',
      'allow = { home.moon = { is_at_wra = no } }',
      'CW262',
    ],
  ])('%s', (_, right, wrong, code) => {
    expect(problems(right)).toEqual([]);
    expect(problems(wrong)).toEqual([code]);
  });

  test('a folder with no type gets one, whose definitions a mod can add to', () => {
    const cargo = (body: string) => ({ 'common/cargo_types/mod.txt': `tea = { ${body} }` });
    expect(problems('load = tea', cargo('mass = 2.5 port = dock_0 legal = { is_at_war = yes }'))).toEqual([]);
    expect(problems('load = tea', cargo('mass = heavy legal = { is_at_war = maybe }'))).toEqual(['CW240', 'CW240']);
  });

  test("a key that holds a definition's name serves the mod's definitions too", () => {
    const quay = { 'common/docks/mod.txt': 'quay = { }' };
    expect(problems('allow = { can_dock_at_quay = yes }', quay)).toEqual([]);
    expect(problems('allow = { can_dock_at_pier = yes }', quay)).toEqual(['CW262']);
  });
});

test("the game's own faults teach nothing", () => {
  expect(problems('title = missing_text')).toEqual(['CW100']);
  expect(problems('start = missing_dock')).toEqual(['CW240']);
  expect(problems('from_broken_file = yes')).toEqual(['CW262']);
});

test('learned rules come from the cache, and are learned anew after a patch', () => {
  const { engine, root, folder } = engineOn({ ...GAME, 'common/voyages/mod.txt': 'own = { load = cargo_1 toll = 5 }' });
  const plan = { ...engine.plan, cacheFolder: join(folder, 'cache') };
  const run = () => problemsOf(later(() => checkOnce(plan)).engine, root);
  expect(run()).toEqual(['common/voyages/mod.txt:1 CW262']);
  writeFiles(root, { 'common/voyages/mod.txt': 'own = { load = cargo_2\ntoll = 5 }' });
  expect(run()).toEqual(['common/voyages/mod.txt:2 CW262']);

  expect(engine.summary().errors + engine.summary().warnings).toBe(1);
  writeFiles(folder, { 'game/common/voyages/c.txt': 'new = { toll = 1 }' });
  expect(run()).toEqual([]);
  engine.refresh([join(folder, 'game')]);
  expect((engine as LiveEngine).isOutdated).toBe(true);
});

describe('names that the rules say little about', () => {
  const voyages = (count: number, body: (i: number) => string) => each(count, (i) => `trip_${i} = { ${body(i)} }`);
  const harbours = ['amber', 'birch', 'cedar', 'delta', 'ember', 'fjord'].map((name) => `${name}_harbour`);
  const beside = (rules: string, script: string) => ({
    'rules/b.cwt': rules,
    'game/common/docks/b.txt': harbours.map((name) => `${name} = { }`).join('\n'),
    'game/common/voyages/c.txt': script,
  });

  test('where a rule takes any word and the game writes names, a slip of one is reported', () => {
    const more = beside(
      'alias[trigger:sails_to] = scalar',
      voyages(6, (i) => `allow = { sails_to = ${harbours[i]} }`),
    );
    expect(problems('allow = { sails_to = cedar_harbour sails_to = open_sea }', more)).toEqual([]);
    expect(problems('allow = { sails_to = cedarharbour }', more)).toEqual(['CW240']);
  });

  test('a type that the game names and its copy never defines is unchecked', () => {
    const rules = 'types = { type[hull] = { path = common/hulls } } alias[trigger:has_hull] = <hull>';
    const named = (count: number) =>
      beside(
        rules,
        voyages(count, (i) => `allow = { has_hull = hull_of_${harbours[i]} }`),
      );
    expect(problems('allow = { has_hull = clinker }', named(4))).toEqual([]);
    expect(problems('allow = { has_hull = clinker }', named(1))).toEqual(['CW240']);
  });

  test('a type stays strict when the copy lacks most of its names', () => {
    const more = beside(
      'alias[trigger:sails_to] = <dock>',
      voyages(9, (i) => `allow = { sails_to = ${i < 3 ? harbours[i] : `lost_port_${i}`} }`),
    );
    expect(problems('allow = { sails_to = nowhere_at_all }', more)).toEqual(['CW240']);
  });

  test("a list that the game reads and never fills is its code's, but a flag is not", () => {
    const more = beside(
      'alias[trigger:in_list] = value[list] alias[trigger:has_flag] = value[flag]',
      voyages(1, () => 'allow = { in_list = ship_crew has_flag = is_lost }'),
    );
    expect(problems('allow = { in_list = ship_crew }', more)).toEqual([]);
    expect(problems('allow = { in_list = ship_cargo has_flag = is_lost }', more)).toEqual(['CW240', 'CW240']);
  });

  test('the commonest value of a key is kept, though its other values are names', () => {
    const more = beside(
      '',
      voyages(12, (i) => `berth = ${harbours[i < 3 ? i : -1] ?? 'at_anchor'}`),
    );
    expect(problems('berth = at_anchor', more)).toEqual([]);
  });

  test('an argument that is a slip of a name which other calls pass is reported', () => {
    const more = {
      ...beside(
        `types = { type[scripted_trigger] = { path = common/scripted_triggers } }
        scripted_trigger = { alias_name[trigger] = alias_match_left[trigger] }
        alias[trigger:sails_to] = scalar
        alias[trigger:<scripted_trigger>] = { enum[scripted_effect_params] = scalar }`,
        voyages(1, () => 'allow = { is_near = { DOCK = amber_harbour } }'),
      ),
      'game/common/scripted_triggers/a.txt': 'is_near = { sails_to = $DOCK$ }',
    };
    expect(problems('allow = { is_near = { DOCK = amber_harbour } }', more)).toEqual([]);
    expect(problems('allow = { is_near = { DOCK = amber_habrour } }', more)).toEqual(['CW240']);
  });
});

test('a loose rule beside a variable does not hide a name that is never set', () => {
  const rules = { 'rules/b.cwt': 'alias[trigger:costs] = { value = variable_field value = scalar }' };
  expect(problems('allow = { costs = { value = token:oak } }', rules)).toEqual([]);
  expect(problems('allow = { costs = { value = never_set } }', rules)).toEqual(['CW249']);
});

test('an effect inside an unknown effect is not learned as a trigger, though both were also tried as triggers', () => {
  const rules = `${RULES.replace('voyage = {', 'voyage = {\n## cardinality = 0..1\non_start = { alias_name[effect] = alias_match_left[effect] }')}
    alias[effect:scope_field] = { alias_name[effect] = alias_match_left[effect] }`;
  const guests = 'home = { every_guest = { limit = { is_at_war = yes } toast = yes } }';
  const game = each(
    3,
    (i) => `feast_${i} = { title = voyage_title on_start = { add_feast = { limit = { is_at_war = no } ${guests} } } }`,
  );
  const more = { 'rules/a.cwt': rules, 'game/common/voyages/c.txt': game };
  expect(problems('title = voyage_title on_start = { every_guest = { } }', more)).toEqual([]);
  expect(problems('title = voyage_title allow = { every_guest = { } }', more)).toHaveLength(1);
});

test("an open file's syntax errors come, and go, while the game is still being learned", () => {
  const { engine: loaded, root } = engineOn({ ...GAME, 'common/voyages/mod.txt': '' });
  const path = join(root, 'common/voyages/mod.txt');
  const engine = openEngine(loaded.plan);
  const codes = () => engine.diagnosticsSoFar(path)?.map(({ code }) => code);
  engine.setBuffer(path, 'own = { title = voyage_title odd = 1', true);
  while (!codes()) engine.work(0);
  expect([codes(), engine.loading?.step]).toEqual([['CW001'], 'indexing']);
  engine.setBuffer(path, 'own = { title = voyage_title }', true);
  expect(codes()).toEqual([]);
  engine.summary();
  expect([engine.takeChangedFiles(), codes()]).toEqual([[path], []]);
});

test('an open file is checked and completed by the learned rules before the game is cached', () => {
  const { engine: loaded, root, folder } = engineOn({ ...GAME, 'common/voyages/mod.txt': '' });
  const [path, cacheFolder] = [join(root, 'common/voyages/mod.txt'), join(folder, 'cache')];
  const engine = later(() => openEngine({ ...loaded.plan, cacheFolder }));
  const codesFor = (fields: string) => {
    engine.setBuffer(path, `own = { title = voyage_title ${fields} }`, true);
    while (!engine.diagnosticsSoFar(path)) engine.work(0);
    return engine.diagnosticsSoFar(path)?.map(({ code }) => code);
  };
  expect(codesFor('load = cargo_2 days = soon')).toEqual(['CW240']);
  expect(codesFor('load = cargo_2')).toEqual([]);
  const completion = engine.query('completion', { file: path, position: { line: 0, character: 40 } });
  expect(completion.items.map(({ label }) => label)).toContain('cargo_3');
  expect([engine.isIndexed, engine.loading?.step, existsSync(cacheFolder)]).toEqual([true, 'indexing', false]);
  for (let isDone = false; !isDone; isDone = engine.work(0)) expect(engine.isIndexed).toBe(true);
  expect([existsSync(cacheFolder), engine.takeChangedFiles().includes(path)]).toEqual([true, true]);
});

test('a folder has a type if any of its files has a definition', () => {
  const more = {
    'game/common/docks/0.txt': '@depth = 5',
    'game/common/docks/z.txt': '@depth = 6',
  };
  expect(learned(more)).toContain('path = game/common/cargo_types');
  expect(learned(more)).not.toContain('path = game/common/docks');
});

test('the end of a long file teaches as its start does', () => {
  const plain = each(12_000, (i) => `trip_${i} = { title = voyage_title }`);
  const more = { 'game/common/voyages/c.txt': `first = { toll = 1 }\n${plain}\nlast = { fare = 1 }` };
  expect(problems('toll = 2 fare = 2', more)).toEqual([]);
  expect(learned(more)).toContain('## example = common/voyages/c.txt:12002\n');
});

test('a new field may repeat only if some block of the game repeats it', () => {
  const game = (last: string) => ({
    'game/common/voyages/c.txt': `${each(20, (i) => `trip_${i} = { toll = 1 allow = { } }`)} last = { ${last} }`,
  });
  expect(problems('toll = 1 toll = 2', game('toll = 1'))).toHaveLength(1);
  expect(problems('toll = 1 toll = 2', game('toll = 1 allow = { } toll = 2'))).toEqual([]);
});

test('wrong scopes count against the nearest block that names a scope, once for each block', () => {
  const calm = (count: number) => each(count, (i) => `calm_${i} = { allow = { ashore = { } } }`);
  const game = (others: number) => ({
    'rules/b.cwt': `## push_scope = country
      alias[trigger:ashore] = { alias_name[trigger] = alias_match_left[trigger] }`,
    'game/common/voyages/c.txt': `${calm(others)}
      odd = { allow = { ashore = { or = { is_coastal = yes } or = { or = { is_coastal = no } } } } }`,
  });
  const unknownScope = /## push_scope = any\n.*\nalias\[trigger:ashore\] = as_before/;
  expect(learned(game(1))).toMatch(unknownScope);
  expect(learned(game(2))).not.toMatch(unknownScope);
});

test('the size of a set follows what its files add to it', () => {
  const { engine } = engineOn({
    ...GAME,
    'rules/b.cwt': 'alias[trigger:mark] = value_set[flag]',
    'common/voyages/a.txt': 'a = { allow = { mark = one mark = two } }\nb = { }',
    'common/voyages/b.txt': 'c = { allow = { mark = one } }',
  });
  engine.summary();
  const { project } = engine as LiveEngine;
  const facts = new GameFacts();
  const files = project.workspace.files.filter(({ layer, kind }) => layer.origin === 'workspace' && kind === 'script');
  for (const file of files) facts.define(project, file);
  for (const file of [...files, ...files]) facts.collect(project, file);
  const sizes = ['<voyage>', 'value[flag]', '<dock>'].map((label) => facts.sizeOf(project.names.id(label)));
  expect(sizes).toEqual([3, 3, 0]);
});

test('the rounds leave nothing behind in the rules that are then used', () => {
  const { engine } = engineOn({ ...GAME, 'common/voyages/mod.txt': '' });
  engine.summary();
  const { rules } = (engine as LiveEngine).project;
  expect(rules.files.map(({ origin }) => origin)).toEqual(['cwt', 'correction', 'learned']);
  expect(rules.section('links').map(({ file }) => file.origin)).toEqual(['cwt', 'learned']);
});

describe('what the game writes again and again is right in a mod too', () => {
  const voyages = (field: (i: number) => string, count = 12) => ({
    'game/common/voyages/c.txt': each(count, (i) => `trip_${i} = { title = voyage_title ${field(i)} }`),
  });
  const inMod = (field: string, more) => problems(`title = voyage_title ${field}`, more);

  test('a keyword among the names of a type', () => {
    const more = voyages((i) => `goal = ${i < 2 ? 'random_far_dock' : `dock_${i % 5}`}`);
    expect([inMod('goal = random_far_dock', more), inMod('goal = far_dock', more)]).toEqual([[], ['CW240']]);
  });

  test('a keyword beside a rule, though one file has them all', () => {
    const more = voyages((i) => `start = ${i < 3 ? 'nearest' : 'dock_1'}`);
    expect([inMod('start = nearest', more), inMod('start = farthest', more)]).toEqual([[], ['CW240']]);
  });

  test('the names of a type that the rules look for in the wrong place', () => {
    const rules = RULES.replace('type[dock]', 'type[route] = { path = common/routes } type[dock]').replace(
      'start = <dock>',
      'start = <dock>\n## cardinality = 0..1\nstart = <route>',
    );
    const more = { ...voyages((i) => `start = ${i < 2 ? 'long_route' : 'dock_1'}`), 'rules/a.cwt': rules };
    expect([inMod('start = long_route', more), inMod('start = odd_route', more)]).toEqual([[], ['CW240']]);
  });

  test('a flag that several files test and none sets', () => {
    const testing = (flag) => `trip = { title = voyage_title allow = { has_flag = ${flag} } }`;
    const more = {
      'rules/b.cwt': 'alias[trigger:has_flag] = value[country_flag] alias[effect:set_flag] = value_set[country_flag]',
      ...Object.fromEntries(['c', 'd', 'e'].map((file) => [`game/common/voyages/${file}.txt`, testing('won_war')])),
      'game/common/voyages/f.txt': testing('forgotten_flag'),
    };
    const codes = ['won_war', 'forgotten_flag'].map((flag) => inMod(`allow = { has_flag = ${flag} }`, more));
    expect(codes).toEqual([[], ['CW240']]);
  });

  test('a new member of an enum that is named like a set of flags', () => {
    const rules = RULES.replaceAll('enum[wind]', 'enum[wind_flag]');
    const codes = ['east', 'eats'].map((wind) => inMod(`wind = ${wind}`, { 'rules/a.cwt': rules }));
    expect(codes).toEqual([[], ['CW240']]);
  });

  test('many words among many more numbers', () => {
    const more = voyages((i) => `setting = ${i < 40 ? `word_${'x'.repeat(i)}` : i}`, 500);
    expect(inMod('setting = own_choice', more)).toEqual([]);
  });

  test("a call in a scope that the rules refuse, but not another call's", () => {
    const { problems } = engineOn(
      {
        ...FLOW_RULES,
        'game/common/scripted_effects/a.txt': `${BOM}build = { add_port = 1 }\ndredge = { add_port = 2 }`,
        'game/events/a.txt': `${BOM}namespace = a\na.1 = { immediate = { build = yes capital = { dredge = yes } } }`,
        'events/a.txt': `${BOM}namespace = a\na.1 = { immediate = { build = yes\ndredge = yes } }`,
      },
      { game: 'vic3' },
    );
    expect(problems().filter((problem) => problem.endsWith('CW247'))).toEqual(['events/a.txt:3 CW247']);
  });

  test('a command of its texts, unless that is a rare slip', () => {
    const text = (key: string, commands: string) => `${BOM}l_english:\n ${key}: "${commands}"\n`;
    const { problems } = engineOn({
      'rules/a.cwt': `${RULES}\nlocalisation_commands = { GetName }`,
      'game/localisation/a_l_english.yml': text('a', '[Root.GetTide] [Root.GetNmae] [Root.GetFog]'),
      'game/localisation/b_l_english.yml': text('b', '[From.GetTide|Y]'),
      'game/localisation/c_l_english.yml': text('c', '[This.GetTide]'),
      'localisation/d_l_english.yml': `${text('d', '[Prev.GetTide]')} e: "[Root.GetNmae]"\n f: "[Root.GetFog]"`,
    });
    expect(problems()).toEqual([3, 4].map((line) => `localisation/d_l_english.yml:${line} CW226`));
  });

  test('a command of its texts, where they are CSV', () => {
    const row = (key: string, command: string) => `${key};[Root.${command}];;;;;;;;;;;;;x\n`;
    const { problems } = engineOn(
      {
        'rules/a.cwt': `${RULES}\nlocalisation_commands = { GetName }`,
        ...Object.fromEntries(['a', 'b', 'c'].map((key) => [`game/localisation/${key}.csv`, row(key, 'GetTide')])),
        'localisation/d.csv': row('d', 'GetTide') + row('e', 'GetFog'),
      },
      { game: 'ck2' },
    );
    expect(problems()).toEqual(['localisation/d.csv:2 CW226']);
  });

  test('a member of a data type, on that type alone', () => {
    const dump =
      'Global Promotes = {\nGetPlayer -> Country\n}\nScope = {\nIsSet -> bool\n}\n' +
      'Country = {\nGetCapital -> State\n}\nState = {\nGetName -> CString\n}';
    const { problems } = engineOn(
      {
        'rules/a.cwt': RULES,
        'rules/data_types.log': dump,
        'game/localization/a_l_english.yml': `${BOM}l_english:\n a: "[GetPlayer.GetFleet.GetName]"`,
        'localization/b_l_english.yml': `${BOM}l_english:\n b: "[GetPlayer.GetFleet]"\n c: "[GetPlayer.GetCapital.GetFleet]"`,
      },
      { game: 'vic3' },
    );
    expect(problems()).toEqual(['localization/b_l_english.yml:3 CW266']);
  });

  test('a define that is spelt almost as the rules spell it', () => {
    const rules = `${RULES}\ntypes = { type[defines] = { path = common/defines } }
      defines = { ## cardinality = 0..1\nINCOME_THRESHOLD = int }`.replace('{ ##', '{\n##');
    const define = 'NAI = { INCOME_THRESOLD = 5 }';
    const more = { 'rules/a.cwt': rules, 'game/common/defines/a.txt': define, 'common/defines/b.txt': define };
    expect(inMod('', more)).toEqual([]);
  });
});
