import { expect, test } from 'vitest';
import { engineOn } from '../support/engine';
import { ENGLISH, yml } from './support';

const RULES = {
  'rules/a.cwt': `types = {
    type[idea] = { path = game/common/ideas skip_root_key = { ideas any } }
    type[script_value] = { path = game/common/script_values }
    type[spriteType] = { path = game/interface path_extension = .gfx skip_root_key = spriteTypes name_field = name }
  }`,
};
const sprites = (...names: string[]) =>
  `spriteTypes = { ${names.map((name) => `spriteType = { name = "${name}" }`).join('\n')} }`;
const GAME = {
  'game/common/ideas/00.txt': 'ideas = { country = { peace = { } war = { } } }',
  'game/interface/00.gfx': sprites('GFX_idea_peace', 'GFX_idea_war'),
  'game/localisation/00_l_english.yml': yml('english', 'peace_desc: "A"', 'war_desc: "B"', 'MENU: "C"'),
};

function unusedIn(files: Record<string, string>, game: object = GAME) {
  const { engine } = engineOn({ ...RULES, ...game, ...files }, { game: 'hoi4' });
  return engine.withEveryUnusedName().flatMap(({ file, diagnostics }) =>
    diagnostics
      .filter(({ code }) => code === 'CW310')
      .map(({ subject: [kind], range: { start, end } }) => {
        const [, text] = Object.entries(files).find(([path]) => file.replaceAll('\\', '/').endsWith(path))!;
        return `${kind} ${text.split('\n')[start.line].slice(start.character, end.character)}`;
      }),
  );
}

test('an idea is unused when script never names it, unless the player picks it or the game has it', () => {
  expect(
    unusedIn({
      'common/ideas/a.txt':
        'ideas = { country = { given = { } spare = { } tier_1 = { } war = { } } economy = { picked = { } } }',
      'common/unknown/a.txt': 'a = { add_ideas = GIVEN add_ideas = tier_$N$ } # spare',
      [ENGLISH]: yml('english', 'spare: "Spare"'),
    }),
  ).toEqual(['idea spare']);
});

test('sprites and texts are also used through markup, and through the affixes that the game’s own need', () => {
  expect(
    unusedIn({
      'common/unknown/a.txt': 'GER = { add_ideas = toll icon = GFX_named title = ferry.1.t }',
      'interface/a.gfx': sprites('GFX_named', 'GFX_idea_toll', 'GFX_idea_gone'),
      [ENGLISH]: yml(
        'english',
        ...['toll_desc', 'GER_toll_desc', 'gone_desc', 'ferry.2.t', 'part', 'MENU'].map((key) => `${key}: "Gone"`),
        'ferry.1.t: "$part$"',
        'kept: "A" # cwtools-ignore CW310',
      ),
    }),
  ).toEqual(['sprite GFX_idea_gone', 'text gone_desc', 'text ferry.2.t']);
});

test('a variable is unused when it is only written, and a script value when nothing names it', () => {
  expect(
    unusedIn({
      'common/script_values/a.txt': 'fare = { }\nshown = { }\nspare = { }',
      'events/a.txt': `a = { set_variable = { read = fare } set_variable = { idle = root.read }
        add_to_variable = { var = idle value = 1 } clear_variable = idle set_variable = { name = told value = 1 } b = t }`,
      [ENGLISH]: yml('english', `t: "[?told] [ScriptValue('shown')]"`),
    }),
  ).toEqual(['script_value spare', 'variable idle']);
});

test('nothing is unused without the game', () => {
  expect(unusedIn({ [ENGLISH]: yml('english', 'spare: "Spare"') }, {})).toEqual([]);
});
