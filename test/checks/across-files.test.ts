import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openEngine } from '../../src/engine/api';
import { engineOn } from '../support/engine';
import { writeFiles } from '../support/files';
import { diagnosticsOf, expectMarked, yml } from './support';

const types = (...declarations: string[]) => ({ 'rules/a.cwt': `types = {\n${declarations.join('\n')}\n}` });
const type = (name: string, path: string, more = '') => `type[${name}] = { path = "game/${path}" ${more} }`;

const HOI4 = types(
  type('event', 'events', 'name_field = id'),
  type('state', 'history/states', 'name_field = id'),
  `## type_key_filter = focus\n${type('focus', 'common/national_focus', 'name_field = id skip_root_key = focus_tree')}`,
  `## type_key_filter = shared_focus\n${type('shared_focus', 'common/national_focus', 'name_field = id')}`,
  type('strategic_region', 'map/strategicregions', 'name_field = id'),
  type('decision_category', 'common/decisions/categories'),
  type('idea', 'common/ideas', 'skip_root_key = { ideas any }'),
  type('spriteType', 'interface', 'name_field = name skip_root_key = spriteTypes'),
);
const CK3 = types(
  type('scripted_trigger', 'common/scripted_triggers'),
  type('scripted_trigger', 'events', 'type_key_prefix = scripted_trigger'),
  type('on_action', 'common/on_action'),
  type('character', 'history/characters'),
  type('scripted_gui', 'common/scripted_guis'),
  type('game_concept', 'common/game_concepts'),
);

describe('a name that is defined twice', () => {
  test('is judged by the rule of its folder, and a local trigger by its file alone', () => {
    const files = {
      'game/common/scripted_triggers/m.txt': 'early = { } late = { }',
      'common/scripted_triggers/a.txt': 'early = { } #! CW331\nown = { } #! CW331\nown = { }',
      'common/scripted_triggers/z.txt': 'late = { }',
      'events/a.txt':
        'scripted_trigger late = { }\nscripted_trigger twice = { } scripted_trigger twice = { } #! CW330 CW330',
      'events/b.txt': 'scripted_trigger late = { }',
    };
    expectMarked({ ...CK3, ...files }, { game: 'ck3' });
  });

  test('needs a prefix in Victoria 3, which the fix adds', () => {
    const files = {
      ...types(type('goods', 'common/goods')),
      'game/common/goods/00.txt': 'tea = { } silk = { }',
      'common/goods/a.txt': 'tea = { } #! CW331\nREPLACE:silk = { }',
    };
    const { engine } = expectMarked(files, { game: 'vic3' });
    expect(engine.allDiagnostics()[0].diagnostics[0].fix).toMatchObject({ edits: [{ text: 'REPLACE:' }] });
  });

  test('is a text that loses to the game, or has a twin in the mod', () => {
    const files = {
      'game/localization/english/m_l_english.yml': yml('english', 'a: "A"', 'b: "B"', 'c: "C"'),
      'localization/english/a_l_english.yml': yml('english', 'a: "Mine"', 'own: "1"', 'Own: "2"'),
      'localization/english/z_l_english.yml': yml('english', 'b: "Mine" #! CW332', 'own: "3" #! CW332'),
      'localization/replace/z_l_english.yml': yml('english', 'c: "Mine"'),
    };
    expectMarked(files, { game: 'ck3' });
  });
});

describe('a circle of prerequisites', () => {
  test.each([
    ['stellaris', 'common/technology', (id, needs) => `${id} = { category = { a } prerequisites = { "${needs}" } }`],
    ['vic3', 'common/technology/technologies', (id, needs) => `${id} = { unlocking_technologies = { ${needs} } }`],
    ['eu5', 'in_game/common/advances', (id, needs) => `${id} = { requires = ${needs} }`],
    ['ck3', 'common/lifestyle_perks', (id, needs) => `${id} = { parent = ${needs} }`],
    ['eu4', 'missions', (id, needs) => `series = { ${id} = { required_missions = { ${needs} } } }`],
    ['imperator', 'common/missions', (id, needs) => `tree = { ${id} = { requires = { ${needs} } } }`],
    ['hoi4', 'common/technologies', (id, needs) => `technologies = { ${id} = { dependencies = { ${needs} = 1 } } }`],
    [
      'hoi4',
      'common/national_focus',
      (id, needs) => `shared_focus = { id = ${id} prerequisite = { focus = ${needs} } }`,
    ],
  ])('is found across files in %s %s, and what only follows it is not reported', (game: any, folder, node) => {
    const files = {
      [`${folder}/a.txt`]: `${node('a', 'b')} #! CW337\n${node('after', 'a')}`,
      [`${folder}/b.txt`]: `${node('b', 'a')} #! CW337`,
    };
    expectMarked(files, { game });
  });

  test('is none when an alternative leads out of it', () => {
    const focus = (id: string, needs: string) => `shared_focus = { id = ${id} prerequisite = { ${needs} } }\n`;
    const text = focus('a', 'focus = b focus = c') + focus('b', 'focus = a') + focus('c', '');
    expectMarked({ 'common/national_focus/a.txt': text }, { game: 'hoi4' });
  });
});

test('a folder is skipped when neither the game nor the rules have it', () => {
  const files = {
    ...CK3,
    'game/common/activities/a.txt': 'a = { }',
    'common/activities/a_1.txt': 'b = { }',
    'common/activites/a.txt': 'c = { } #! CW344',
    'common/on_actions/a.txt': 'd = { } #! CW344',
    'commom/on_action/a.txt': 'e = { } #! CW344',
    'scripted_triggers/a.txt': 'f = { } #! CW344',
    'notes/a.txt': 'g = { }',
    'localisation/english/a_l_english.yml': 'l_english: #! CW344',
  };
  expectMarked(files, { game: 'ck3' });
});

test('states, regions and provinces must fit together', () => {
  const state = (id: number, provinces: string) =>
    `state = { id = ${id} history = { owner = A } provinces = { ${provinces} } }`;
  const files = {
    'game/history/states/1.txt': state(1, '1'),
    'game/map/strategicregions/a.txt':
      'strategic_region = { id = 1 provinces = { 1 2 3 5 } } strategic_region = { id = 2 provinces = { 4 } }',
    'history/states/2.txt': state(2, '1 2'),
    'history/states/4.txt': state(4, '3 4 6'),
    'map/definition.csv':
      '0;0;0;0;land;false;x;0\n1;1;1;1;land;false;x;0\n2;1;1;1;sea;false;x;0\n4;4;4;4;land;false;x;1',
  };
  expect(
    diagnosticsOf(engineOn({ ...HOI4, ...files }, { game: 'hoi4' }).engine)
      .filter(({ code }) => code === 'CW356')
      .map(({ message }) => message),
  ).toEqual([
    'The province 1 is also in the state 1',
    'The province 2 is sea, which no state may hold',
    'The state 4 follows a gap in the ids: there is no state 3',
    'The state 4 spans the strategic regions 1 and 2',
    'The province 6 is in no strategic region',
    'The land province 1 has no continent',
    'The province 2 has the colour of the province 1',
    'The province 4 stands where the province 3 should',
  ]);
});

test("a parent may be the game's", () => {
  const files = {
    'game/history/characters/a.txt': '1 = { female = yes 900.1.1 = { birth = yes } 950.1.1 = { death = yes } }',
    'history/characters/b.txt': `2 = { mother = 1 920.1.1 = { birth = yes } }
      3 = { father = 1 }
      4 = { mother = 1 890.1.1 = { birth = yes } }
      5 = { mother = 1 960.1.1 = { birth = yes } }`,
  };
  const problems = engineOn({ ...CK3, ...files }, { game: 'ck3' }).problems();
  expect(problems.filter((each) => each.endsWith('CW355'))).toEqual(
    [2, 3, 4].map((line) => `history/characters/b.txt:${line} CW355`),
  );
});

const name = fc.constantFrom('anvil', 'anvils', 'bell');
const lines = (...templates: string[]) =>
  fc
    .array(fc.tuple(fc.constantFrom(...templates), name, name), { maxLength: 3 })
    .map((all) => all.map(([text, a, b]) => text.replaceAll('%', a).replaceAll('&', b)).join('\n'));
const texts = (...templates: string[]) => lines(...templates).map((body) => yml('english', body));

const CONTENTS = {
  hoi4: {
    'events/*.txt': lines('country_event = { id = %.1 }'),
    'common/national_focus/*.txt': lines(
      'shared_focus = { id = % prerequisite = { focus = & } }',
      'shared_focus = { id = % x = 1 }',
      'focus_tree = { shared_focus = % focus = { id = own_& x = 1 } }',
    ),
    'common/decisions/*.txt': lines('% = { }'),
    'common/decisions/categories/*.txt': lines('% = { }'),
    'common/ideas/*.txt': lines('ideas = { country = { % = { } } }'),
    'interface/*.gfx': lines(
      'spriteTypes = { spriteType = { name = GFX_idea_% } }',
      'a = { textcolors = { Y = { } } }',
      'a = { textcolors = { R = { } } }',
    ),
    'common/defines/*.lua': lines('NDefines = { NGame = { % = 1 } }', 'NDefines.NGame.% = 2'),
    'history/states/*.txt': lines('state = { id = 1 provinces = { % } }', 'state = { id = 2 provinces = { % } }'),
    'localisation/*_l_english.yml': texts(' %: "&"', ' %: "§Y&§!"'),
  },
  ck3: {
    'common/on_action/*.txt': lines('% = { effect = { } }', '% = { }'),
    'common/scripted_triggers/*.txt': lines('% = { }', ' % = { }', '% = { has_innovation_parameter = & }'),
    'common/culture/innovations/*.txt': lines('% = { parameters = { & = yes } }', '\uFEFF'),
    'common/defines/*.txt': lines('NWar = { % = 1 }'),
    'common/script_values/*.txt': lines('a = { add = define:NWar|% }'),
    'history/characters/*.txt': lines('% = { father = & }', '% = { female = yes }'),
    'gui/*.gui': lines('widget = { using = % }', 'template % { }', '% = { a = "[Get&]" }', 'texticon = { icon = % }'),
    'localization/*_l_english.yml': texts(' %: "&"', ' %: "@&! [Get&]"'),
    'localization/replace/*_l_english.yml': texts(' %: "&"'),
  },
};

test.each([
  ['hoi4', HOI4],
  ['ck3', CK3],
])('after random changes, the lints of %s say what they say after a fresh load', (game: any, rules) => {
  const file = fc.oneof(
    ...Object.entries<fc.Arbitrary<string>>(CONTENTS[game]).map(([pattern, text]) =>
      fc.tuple(fc.constantFrom(...['a', 'b', 'c'].map((each) => pattern.replace('*', each))), text),
    ),
  );
  const files = fc.array(file, { minLength: 12, maxLength: 20 });
  const property = fc.property(files, files, files, (base, start, changes) => {
    const { engine, root } = engineOn(
      { ...rules, ...Object.fromEntries([...base.map(([path, text]) => [`game/${path}`, text]), ...start]) },
      { game },
    );
    engine.summary();
    for (const [path, text] of changes) {
      if (text === '') rmSync(join(root, path), { force: true });
      else writeFiles(root, { [path]: text });
      engine.refresh([join(root, path)]);
      expect(engine.allDiagnostics()).toEqual(openEngine(engine.plan).allDiagnostics());
    }
  });
  fc.assert(property, { seed: 5, numRuns: Number(process.env.PROPERTY_RUNS ?? 6), endOnFailure: true });
});
