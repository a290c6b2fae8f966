import { parse } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import { applied, ENGLISH, EVENTS, exampleEditor, SCRATCH, yml, type Editor } from './support';

const GAME = { '../game/common/a.txt': '', '../game/events/a.txt': '' };

function actions(editor: Editor, file: string, marked: string): Promise<any[]> {
  const { position, textDocument } = editor.where(file, marked);
  return editor.request('textDocument/codeAction', {
    textDocument,
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
}

/** Applies a fix as unsaved text, and returns the files that it changed. */
async function fix(editor: Editor, file: string, marked: string, title: RegExp) {
  const action = (await actions(editor, file, marked)).find((each) => title.test(each.title));
  const texts = applied(editor, (action.edit ? action : await editor.request('codeAction/resolve', action)).edit);
  for (const [changed, text] of Object.entries(texts)) await editor.type(changed, text);
  return texts;
}
const UNUSED = 'CW310';
const codes = async (editor: Editor) =>
  (await editor.diagnostics()).files
    .flatMap(({ diagnostics }: any) => diagnostics.map(({ code }: any) => code))
    .filter((code: string) => code !== UNUSED);

describe('quick fixes', () => {
  it.each([
    ['with', GAME],
    ['without', {}],
  ])('creates the text of a tooltip that has other forms too, %s the game', async (_, game) => {
    const editor = await exampleEditor({
      ...game,
      '../rules/tooltips.cwt': `
        alias[effect:show_tooltip] = localisation
        alias[effect:show_tooltip] = { localization_key = localisation }
        alias[effect:show_tooltip] = modifier_name|<static_modifier>`,
      [SCRATCH]: 'a = { show_tooltip = paid_tt }',
    });
    expect(Object.values(await fix(editor, SCRATCH, 'pa¦id_tt', /^Create the english text/)).join()).toContain(
      ' paid_tt:',
    );
  });

  it('changes a word to the nearest valid name', async () => {
    const editor = await exampleEditor({ [SCRATCH]: 'a = { set_contry_flag = x }' });
    expect((await actions(editor, SCRATCH, 'set_c¦ontry'))[0]).toMatchObject({
      title: 'Change to set_country_flag',
      isPreferred: true,
    });
    expect(await fix(editor, SCRATCH, 'set_c¦ontry', /^Change/)).toEqual({ [SCRATCH]: 'a = { set_country_flag = x }' });
    expect(await actions(editor, SCRATCH, 'set_c¦ountry')).toEqual([]);
  });

  it("adds a required field in the file's own style", async () => {
    const editor = await exampleEditor({ [SCRATCH]: 'a = {\r\n  if = {\r\n    set_country_flag = x\r\n  }\r\n}\r\n' });
    const texts = await fix(editor, SCRATCH, 'i¦f', /required field limit/);
    expect(texts[SCRATCH]).toBe('a = {\r\n  if = {\r\n    set_country_flag = x\r\n    limit = { }\r\n  }\r\n}\r\n');
    expect(await codes(editor)).toEqual([]);
  });

  it("creates a text beside its script's others, for a key, a file and the mod", async () => {
    const capabilities = { textDocument: { codeAction: { resolveSupport: { properties: ['edit'] } } } };
    const files = { ...GAME, 'common/static_modifiers/more.txt': 'fog = { }\nrain = { }' };
    const editor = await exampleEditor(files, {
      capabilities,
      init: {
        settings: {
          rules_version: 'manual',
          rules_folder: '../rules',
          game: 'stellaris',
          'localisation.generated_strings': ':1 "To do"',
        },
      },
    });
    await editor.type(
      EVENTS,
      editor.read(EVENTS).replace('1.desc', '1.story').replace('2.desc', '2.story').replace('2.name', '2.title'),
    );
    const offered = await actions(editor, EVENTS, '1.st¦ory');
    expect(offered.map(({ title }) => title).slice(0, 3)).toEqual([
      'Create the english text lighthouse.1.story',
      'Create the 3 texts that this file lacks',
      'Create the 5 texts that the mod lacks',
    ]);
    expect(offered[0].edit).toBeUndefined();
    expect((await fix(editor, EVENTS, '1.st¦ory', /english text/))[ENGLISH]).toMatch(
      /\n lighthouse.1.story:1 "To do"\n$/,
    );
    const texts = await fix(editor, EVENTS, '2.st¦ory', /the mod lacks/);
    const created = Object.keys(texts).find((file) => file !== ENGLISH)!;
    expect(created).toMatch(/^localisation\/english\/\w+_more_l_english.yml$/);
    expect(texts[created]).toBe(yml('english', 'fog:1 "To do"', 'rain:1 "To do"'));
    expect(await codes(editor)).toEqual([]);
  });

  it('fills the empty cells of a CSV row where it stands, and keeps its translations', async () => {
    const files = {
      ...GAME,
      'common/static_modifiers/more.txt': 'fog = { }\nrain = { }\nsnow = { }',
      'localisation/a.csv': 'fog;Fog;;Nebel;x\nsnow;Snow;Neige;Schnee;x\n',
      'localisation/b.csv': 'rain;Rain;Pluie;;x\n',
    };
    const settings = {
      rules_version: 'manual',
      rules_folder: '../rules',
      game: 'ck2',
      'localisation.languages': ['English', 'French', 'German'],
    };
    const editor = await exampleEditor(files, { init: { settings } });
    expect(await fix(editor, 'common/static_modifiers/more.txt', 'f¦og', /this file lacks/)).toEqual({
      'localisation/a.csv': 'fog;Fog;REPLACE_ME;Nebel;x\nsnow;Snow;Neige;Schnee;x\n',
      'localisation/b.csv': 'rain;Rain;Pluie;REPLACE_ME;x\n',
    });
  });

  it('offers a text for a key that only the missing game keeps from being reported', async () => {
    const editor = await exampleEditor();
    await editor.type(EVENTS, editor.read(EVENTS).replace('lighthouse.1.desc', 'new_story'));
    expect((await fix(editor, EVENTS, 'new_s¦tory', /english text/))[ENGLISH]).toContain(' new_story:0 "REPLACE_ME"');
  });

  it('adds the byte order mark, and edits the first line rightly afterwards', async () => {
    const file = 'localisation/english/bare_l_english.yml';
    const editor = await exampleEditor({ [file]: 'l_english:\n a:0 "b"\n' });
    expect(await fix(editor, file, '¦l_english', /byte order mark/)).toEqual({ [file]: yml('english', 'a:0 "b"') });
    expect(await codes(editor)).toEqual([]);
    await editor.type(SCRATCH, '\uFEFFa={ }');
    const edits = await editor.request('textDocument/formatting', {
      ...editor.document(SCRATCH),
      options: { tabSize: 4, insertSpaces: false },
    });
    expect(editor.edited(SCRATCH, edits)).toBe('\uFEFFa = { }');
  });

  it('ignores a code on a line, or in the settings', async () => {
    const editor = await exampleEditor({ [SCRATCH]: 'a = {\n\tset_contry_flag = x # odd\n}\n' });
    const [code] = await codes(editor);
    const everywhere = (await actions(editor, SCRATCH, 'set_c¦ontry')).at(-1);
    const settings = parse(applied(editor, everywhere.edit)['.vscode/settings.json']);
    expect(settings).toMatchObject({ 'cwtools.errors.ignore': [code], 'cwtools.rules_version': 'manual' });
    expect((await fix(editor, SCRATCH, 'set_c¦ontry', /on this line/))[SCRATCH]).toContain(
      `\t# cwtools-ignore ${code}\n\tset_`,
    );
    expect(await codes(editor)).toEqual([]);
  });
});
