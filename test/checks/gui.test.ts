import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { engineOn } from '../support/engine';
import { diagnosticsOf, expectMarked, yml } from './support';

const member = (name: string, returned: string) => `${name}\nDefinition type: Function\nReturn type: ${returned}\n`;
const WORLD = {
  'rules/a.cwt': 'types = { type[scripted_gui] = { path = "game/common/scripted_guis" } }',
  'rules/data_types_common.txt': [
    member('GetPlayer', 'Country'),
    member('Not( Arg0 )', 'bool'),
    member('GetScriptedGui( Arg0 )', 'ScriptedGui'),
    member('Country.GetCapital', 'State'),
    member('Country.IsValid', 'bool'),
    member('State.GetPopulation', 'int'),
    member('Scope.Var( Arg0 )', 'Scope'),
  ].join('\n'),
  'game/gfx/a.dds': '',
  'game/gui/base.gui': `types Base { type text_box = textbox { visible = "[GetPlayer.IsNewer]" } }
    template Frame { texture = "gfx/of_the_engine.dds" }
    widget = { }
    textformatting = { format = { name = gold } }
    texticon = { icon = coin }`,
  'game/common/game_concepts/a.txt': 'liege = { alias = { lieges } }',
  'game/data_binding/a.txt': 'macro = { definition = "Nor(A,B)" }',
  'game/localization/base_l_english.yml': yml('english', 'base: "[GetPlayer.GetCapitals]"'),
  'common/scripted_guis/a.txt': 'ferry = { }',
};

test('a .gui file is judged by the dump, by its definitions and by what the game uses', () => {
  const text = `types Mine { type my_box = text_box { using = Frame } }
    widget = {
      my_box = { visible = "[Not( GetPlayer.IsValid )]" texture = "gfx/a.dds" }
      textbox = { visible = "[Nor(GetPlayer.IsNewer, GetPlayer.GetCapitals)]" texture = "gfx/of_the_engine.dds" }
      blockoverride "any_name" { visible = "[GetScriptedGui('ferry').IsShown]" rare_property = 1 }
      my_bxo = { } #! CW352
      using = Farme #! CW352
      visibel = yes #! CW352
      texture = "gfx/b.dds" #! CW352
      visible = "[Not(GetPlayer.IsVaild)]" #! CW266
      visible = "[actor.GetCaptial]" #! CW350
      visible = "[Not(GetPlayer.IsValid]" #! CW349
      visible = "[GetPlayer.IsValid" #! CW349
      visible = "[Not(GetPlayer.IsValid, GetPlayer.IsValid)]" #! CW351
      visible = "[GetScriptedGui('fery').IsShown]" #! CW347
    }`;
  const { engine } = expectMarked({ ...WORLD, 'gui/a.gui': text }, { game: 'ck3' });
  const fixes = diagnosticsOf(engine).flatMap(({ fix }: any) => fix?.text ?? fix?.edits[0].text ?? []);
  expect(fixes).toEqual(['my_box', 'Frame', 'visible', 'IsValid', 'GetCapital', ')', ']', 'ferry']);
});

test("a copy of one of the game's files may use all that the hidden one does", () => {
  const files = {
    'game/gui/hud.gui': 'rare_widget = { }',
    'gui/hud.gui': 'rare_widget = { }\nodd_widget = { } #! CW352',
  };
  expectMarked({ ...WORLD, ...files }, { game: 'ck3' });
});

test('the markup of a text names what is defined', () => {
  const text = yml(
    'english',
    `a: "#gold;bold @coin! [lieges|E]#!, [Concept('liege', 'Lord')] [in (some) prose] No. #1"`,
    'b: "#glod x#!, @con! [leige|E]" #! CW347 CW347 CW347',
    'c: "#gold x" #! CW348',
    'd: "[Not(GetPlayer.IsVaild)]" #! CW266',
  );
  expectMarked({ ...WORLD, 'localization/a_l_english.yml': text }, { game: 'ck3' });
});

describe('in the editor', () => {
  const at = (marked: string) => {
    const { engine, root } = engineOn({ ...WORLD, 'gui/a.gui': marked.replace('¦', '') }, { game: 'ck3' });
    return { engine, place: { file: `${root}/gui/a.gui`, position: { line: 0, character: marked.indexOf('¦') } } };
  };

  test.each([
    ['text_¦box = { }', 'base.gui:0'],
    ['types A { type b = text_¦box { } }', 'base.gui:0'],
    ['widget = { using = Fr¦ame }', 'base.gui:1'],
    ['widget = { texture = "gfx/a¦.dds" }', 'a.dds:0'],
    [`widget = { visible = "[GetScriptedGui('fer¦ry').IsShown]" }`, 'a.txt:0'],
  ])('%s leads to its definition', (marked, expected) => {
    const { engine, place } = at(marked);
    const found = engine.query('definition', place).map(({ file, range }) => `${basename(file)}:${range.start.line}`);
    expect(found).toEqual([expected]);
  });

  test('the uses of a template are found', () => {
    const { engine, place } = at('template Mi¦ne { } widget = { using = Mine name = Mine }');
    const found = engine.query('references', { ...place, includeDeclaration: false });
    expect(found.map(({ range }) => range.start.character)).toEqual([37]);
  });

  test.each([
    ['widget = { text = "[GetPlayer.¦]" }', ['GetCapital', 'IsValid']],
    ['widget = { text = "[Add(Not(A), GetPlayer.GetCapital.¦" }', ['GetPopulation']],
    ['widget = { using = Fr¦ }', ['Frame']],
  ])('%s is completed', (marked, expected) => {
    const { engine, place } = at(marked);
    expect(
      engine
        .query('completion', place)
        .items.map(({ label }) => label)
        .sort(),
    ).toEqual(expected);
  });
});
