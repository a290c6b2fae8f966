import { describe, expect, it } from 'vitest';
import { eventually } from '../support/lsp';
import { EFFECTS, ENGLISH, EVENTS, exampleEditor, SCRATCH, yml, type Editor } from './support';

const WHOLE = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };
const hints = async (editor: Editor, file: string) =>
  (await editor.request('textDocument/inlayHint', { ...editor.document(file), range: WHOLE })).map(
    ({ position, label }: any) => `${position.line + 1} ${label}`,
  );

function tokens(editor: Editor, file: string, data: number[]) {
  const { tokenTypes } = editor.capabilities.semanticTokensProvider.legend;
  const lines = editor.read(file).split('\n');
  const found = [];
  for (let i = 0, line = 0, character = 0; i < data.length; i += 5) {
    line += data[i];
    character = data[i + 1] + (data[i] === 0 ? character : 0);
    const text = lines[line].slice(character, character + data[i + 2]);
    found.push(`${text} ${tokenTypes[data[i + 3]]}${data[i + 4] ? ' declared' : ''}`);
  }
  return found;
}

describe('semantic tokens', () => {
  it('colours words by what the rules take them for', async () => {
    const text =
      'a = {\n\tif = { limit = { has_country_flag = "港口" } owner = { lighthouse_light_beacon = yes } }\n\tadd_resource = { food = 1 }\n}';
    const editor = await exampleEditor({ [SCRATCH]: text });
    const { data } = await editor.request('textDocument/semanticTokens/full', editor.document(SCRATCH));
    expect(tokens(editor, SCRATCH, data)).toEqual([
      'a class declared',
      'has_country_flag macro',
      '港口 variable',
      'owner keyword',
      'lighthouse_light_beacon function',
      'add_resource function',
      'food enumMember',
    ]);
    const range = { start: { line: 2, character: 0 }, end: { line: 3, character: 0 } };
    const part = await editor.request('textDocument/semanticTokens/range', { ...editor.document(SCRATCH), range });
    expect(tokens(editor, SCRATCH, part.data)).toEqual(['add_resource function', 'food enumMember']);
  });

  it('colours each word of a large file once', async () => {
    const names = Array.from({ length: 4000 }, (_, i) => `effect_${i}`);
    const editor = await exampleEditor();
    await editor.type(SCRATCH, names.map((name) => `${name} = { set_country_flag = a }`).join(''));
    const { data } = await editor.request('textDocument/semanticTokens/full', editor.document(SCRATCH));
    const expected = names.flatMap((name) => [`${name} class declared`, 'set_country_flag function', 'a variable']);
    expect(tokens(editor, SCRATCH, data)).toEqual(expected);
  });
});

describe('inlay hints', () => {
  it('shows texts as a player reads them, and changes of scope', async () => {
    const editor = await exampleEditor({
      [ENGLISH]: yml(
        'english',
        'lighthouse.2.name:0 "§YThe $lighthouse_beacon$§!"',
        `lighthouse_beacon:0 "Lamp"`,
        `lighthouse.2.desc:0 "${'word '.repeat(20)}"`,
      ),
    });
    expect(await hints(editor, EVENTS)).toEqual(
      expect.arrayContaining([
        '20 “The Lamp”',
        '31 “The Lamp”',
        `32 “${'word '.repeat(8).trim()}…”`,
        '38 planet',
        '52 country',
      ]),
    );
    expect(await hints(editor, EFFECTS)).toEqual(['3 “Lamp”']);
  });

  it('follows the settings, and has the editor ask again', async () => {
    const editor = await exampleEditor({}, { capabilities: { workspace: { inlayHint: { refreshSupport: true } } } });
    await eventually(() => editor.sent('workspace/inlayHint/refresh').length).toBe(1);
    const cwtools = {
      game: 'stellaris',
      rules_version: 'manual',
      rules_folder: '../rules',
      inlayHints: { locTitles: false },
    };
    await editor.notify('workspace/didChangeConfiguration', { settings: { cwtools } });
    await eventually(() => editor.sent('workspace/inlayHint/refresh').length).toBe(2);
    expect(await hints(editor, EVENTS)).toEqual(['38 planet', '52 country']);
  });
});

describe('colour swatches', () => {
  it('reads each notation, and writes a picked colour in the same one', async () => {
    const lines = [
      'color = { 255 0 0 }',
      'a = rgb { 255 0 0 255 }',
      'color_ui = { 1.0 0 0 }',
      'b = hsv { 0 1 1 }',
      'c = hsv360 { 0 100 100 }',
      'position = { 1 2 3 }',
    ];
    const editor = await exampleEditor({ [SCRATCH]: lines.join('\n') });
    const found = await editor.request('textDocument/documentColor', editor.document(SCRATCH));
    expect(found.map(({ color }: any) => color)).toEqual(Array(5).fill({ red: 1, green: 0, blue: 0, alpha: 1 }));
    const color = { red: 0, green: 1, blue: 1, alpha: 1 };
    const written = found.map(
      async ({ range }: any) =>
        (await editor.request('textDocument/colorPresentation', { ...editor.document(SCRATCH), range, color }))[0]
          .label,
    );
    expect(await Promise.all(written)).toEqual([
      '0 255 255',
      '0 255 255 255',
      '0.0 1.0 1.0',
      '0.5 1.0 1.0',
      '180 100 100',
    ]);
  });
});

describe('links and folds', () => {
  it('links files and inline scripts', async () => {
    const editor = await exampleEditor({
      '../rules/more.cwt': 'alias[effect:show] = filepath',
      'gfx/Tower.dds': '',
      'common/inline_scripts/mark.txt': '',
      [SCRATCH]: 'a = { show = "gfx//tower.dds" show = "gfx/none.dds" inline_script = mark }',
    });
    const links = await editor.request('textDocument/documentLink', editor.document(SCRATCH));
    expect(links.map(({ range, target }: any) => [editor.textIn(SCRATCH, range), editor.fileOf(target)])).toEqual([
      ['gfx//tower.dds', 'gfx/Tower.dds'],
      ['mark', 'common/inline_scripts/mark.txt'],
    ]);
    expect(editor.fileOf((await editor.ask('definition', SCRATCH, 'to¦wer'))[0].uri)).toBe('gfx/Tower.dds');
  });

  it('folds blocks, comments and regions', async () => {
    const editor = await exampleEditor({ [SCRATCH]: '# region A\n# one\n# two\na = {\n\tb = { }\n}\n# endregion\n' });
    expect(await editor.request('textDocument/foldingRange', editor.document(SCRATCH))).toEqual([
      { startLine: 0, endLine: 6, kind: 'region' },
      { startLine: 1, endLine: 2, kind: 'comment' },
      { startLine: 3, endLine: 4 },
    ]);
  });
});
