import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { tempFolder } from '../support/files';
import { editorOn, EFFECTS, ENGLISH, EVENTS, exampleEditor, SCRATCH, submodEditor, yml, type Editor } from './support';

const definition = async (editor: Editor, file: string, marked: string) =>
  editor.places(await editor.ask('definition', file, marked));
const references = async (editor: Editor, file: string, marked: string, includeDeclaration = false) =>
  editor.places(await editor.ask('references', file, marked, { context: { includeDeclaration } })).sort();
const event = (id: string) => `country_event = { id = ${id} }\n`;

describe('columns', () => {
  const line = 'café = { set_country_flag = "été" set_country_flag = lighthouse_lit set_contry_flag = a }';
  const other = 'common/scripted_effects/other.txt';
  const columns = async (editor: Editor, file: string) => {
    const found = await editor.ask('references', EFFECTS, 'lighthouse_l¦it', { context: { includeDeclaration: true } });
    const { files } = await editor.diagnostics(file);
    const use = found.find(({ uri }: any) => uri === editor.uri(file));
    return [use.range.start.character, files[0].diagnostics.at(-1).range.start.character];
  };
  const columnsIn = (text: string) => [text.indexOf('lighthouse_lit'), text.indexOf('set_contry_flag')];

  it("count in a closed file's own encoding, where the game's has 8 bits", async () => {
    const files = { [SCRATCH]: line, [other]: iconv.encode(line, 'windows-1252') };
    const editor = await exampleEditor(files, { args: ['--game', 'eu4'] });
    for (const file of [SCRATCH, other]) expect(await columns(editor, file)).toEqual(columnsIn(line));
    const { placeholder } = await editor.ask('prepareRename', SCRATCH, '= l¦ighthouse_lit');
    expect(placeholder).toBe('lighthouse_lit');
  });

  it('follow an editor that opens a UTF-8 file as Windows-1252', async () => {
    const editor = await exampleEditor({ [SCRATCH]: line }, { args: ['--game', 'eu4'] });
    const misread = iconv.decode(Buffer.from(line), 'windows-1252');
    await editor.type(SCRATCH, misread);
    expect(await columns(editor, SCRATCH)).toEqual(columnsIn(misread));
  });
});

describe('a file of rows that no rule claims', () => {
  it('has no outline, and its words lead to what they name', async () => {
    const editor = await exampleEditor({ 'map/rows.txt': '1;2;3\n4 lighthouse_pay_out # lighthouse_beacon\n' });
    expect(await editor.request('textDocument/documentSymbol', editor.document('map/rows.txt'))).toEqual([]);
    expect(await definition(editor, 'map/rows.txt', 'lighthouse_p¦ay')).toEqual(
      await definition(editor, EFFECTS, 'lighthouse_p¦ay_out'),
    );
    expect(await definition(editor, 'map/rows.txt', 'lighthouse_b¦eacon')).toEqual([]);
  });
});

describe('definition', () => {
  it('reaches events, effects, flags and texts from files that are not open', async () => {
    const editor = await exampleEditor();
    expect(await definition(editor, EVENTS, '{ id = light¦house.2')).toEqual([`${EVENTS}:30 lighthouse.2`]);
    expect(await definition(editor, EVENTS, 'lighthouse_pay_out¦ =')).toEqual([`${EFFECTS}:6 lighthouse_pay_out`]);
    expect(await definition(editor, EFFECTS, 'has_country_flag = ¦lighthouse_lit')).toEqual([
      `${EFFECTS}:2 lighthouse_lit`,
    ]);
    expect(await definition(editor, EVENTS, 'title = l¦ighthouse.1.name')).toEqual([`${ENGLISH}:2 lighthouse.1.name`]);
    expect(await definition(editor, EVENTS, 'is_trig¦gered_only')).toEqual([]);
  });

  it("puts first the definition that the game uses, by the folder's strategy", async () => {
    const editor = await exampleEditor({
      '../game/common/scripted_effects/00_game.txt': 'lighthouse_pay_out = { }\n',
      '../game/common/static_modifiers/zz_game.txt': 'lighthouse_beacon = { }\n',
      '../game/events/zz_game.txt': event('lighthouse.2'),
      '../game/localisation/english/a_l_english.yml': yml('english', 'lighthouse.1.name:0 "Old"'),
      '../rules/priorities.cwt': 'priorities = { "common/static_modifiers" = fios }',
    });
    const files = async (file: string, marked: string) =>
      (await definition(editor, file, marked)).map((place) => (place.startsWith('../game') ? 'game' : 'mod'));
    expect(await files(EVENTS, 'lighthouse_p¦ay_out')).toEqual(['mod', 'game']);
    expect(await files(EVENTS, '{ id = l¦ighthouse.2')).toEqual(['mod', 'game']);
    expect(await files(EFFECTS, '= lighthouse_b¦eacon')).toEqual(['mod', 'game']);
    expect(await files(EVENTS, 'l¦ighthouse.1.name')).toEqual(['mod', 'game']);
    await editor.type('common/scripted_effects/0.txt', 'lighthouse_pay_out = { }');
    expect(await files('../game/common/scripted_effects/00_game.txt', 'light¦house')).toEqual(['mod', 'game', 'mod']);
  });

  it('follows a submod into its parent', async () => {
    const editor = await submodEditor();
    expect(await definition(editor, 'common/scripted_effects/fc_addon.txt', '{ fc_g¦rant')).toEqual([
      '../base/common/scripted_effects/fc_base.txt:1 fc_grant',
    ]);
  });

  it("finds constants, a file's own before the shared ones, and parameters", async () => {
    const editor = await exampleEditor({
      'common/scripted_variables/a.txt': '@days = 1\n@pay = 2\n',
      [SCRATCH]: '@days = 5\na = { add_resource = { food = @days energy = @[ pay * days ] } }\n',
    });
    expect(await definition(editor, SCRATCH, 'food = @d¦ays')).toEqual([`${SCRATCH}:1 days`]);
    expect(await definition(editor, SCRATCH, 'p¦ay *')).toEqual(['common/scripted_variables/a.txt:2 pay']);
    expect(await references(editor, SCRATCH, '@d¦ays = 5')).toEqual([`${SCRATCH}:2 days`, `${SCRATCH}:2 days`]);
    expect(await references(editor, 'common/scripted_variables/a.txt', '@d¦ays')).toEqual([]);
    expect(await references(editor, 'common/scripted_variables/a.txt', '@p¦ay')).toEqual([`${SCRATCH}:2 pay`]);
    expect(await references(editor, EFFECTS, '$AM¦OUNT$')).toEqual([
      `${EFFECTS}:7 AMOUNT`,
      `${EVENTS}:24 AMOUNT`,
      `${EVENTS}:53 AMOUNT`,
    ]);
  });

  it('works by name without rules', async () => {
    const root = tempFolder({
      'descriptor.mod': 'name = "x"',
      'common/things/a.txt': 'thing = { }',
      'events/a.txt': `${event('a.1')}b = { id = a.2 country_event = { id = a.1 } thing = yes }`,
    });
    const editor = await editorOn(root, { args: ['--game', 'paradox'] });
    expect(await definition(editor, 'events/a.txt', 'a.¦1 } thing')).toEqual(['events/a.txt:1 a.1']);
    expect(await references(editor, 'common/things/a.txt', 'th¦ing')).toEqual(['events/a.txt:2 thing']);
  });
});

describe('references', () => {
  it('lists uses with or without the definition, and follows unsaved edits', async () => {
    const editor = await exampleEditor();
    const uses = [`${EVENTS}:24 lighthouse_pay_out`, `${EVENTS}:53 lighthouse_pay_out`];
    expect(await references(editor, EFFECTS, 'lighthouse_p¦ay_out')).toEqual(uses);
    await editor.type(SCRATCH, 'a = { LIGHTHOUSE_PAY_OUT = { AMOUNT = 1 } }');
    expect(await references(editor, EFFECTS, 'lighthouse_p¦ay_out', true)).toEqual([
      `${EFFECTS}:6 lighthouse_pay_out`,
      `${SCRATCH}:1 LIGHTHOUSE_PAY_OUT`,
      ...uses,
    ]);
  });

  it('sees into inline scripts and their arguments, from either side', async () => {
    const inline = 'common/inline_scripts/mark.txt';
    const editor = await exampleEditor({
      [inline]: 'lighthouse_light_beacon = yes\nset_country_flag = $FLAG$\n',
      [SCRATCH]: 'a = {\n\tinline_script = {\n\t\tscript = mark\n\t\tFLAG = lighthouse_lit\n\t}\n}\n',
    });
    expect(await definition(editor, inline, 'lighthouse_l¦ight')).toEqual([`${EFFECTS}:1 lighthouse_light_beacon`]);
    expect(await references(editor, EFFECTS, 'lighthouse_l¦ight')).toContain(`${inline}:1 lighthouse_light_beacon`);
    expect(await references(editor, EFFECTS, 'lighthouse_l¦it')).toContain(`${SCRATCH}:4 lighthouse_lit`);
    expect(await definition(editor, SCRATCH, '= m¦ark')).toEqual([`${inline}:1`]);
    expect(await references(editor, SCRATCH, '= m¦ark')).toEqual([`${SCRATCH}:3 mark`]);
  });

  it('highlights a name in its file', async () => {
    const editor = await exampleEditor();
    const found = await editor.ask('documentHighlight', EVENTS, 'id = l¦ighthouse.2 days');
    expect(found.map(({ range, kind }: any) => `${range.start.line + 1} ${kind}`)).toEqual(['20 2', '30 3']);
  });
});

describe('symbols', () => {
  it('outlines definitions by name, and localisation by key', async () => {
    const editor = await exampleEditor();
    const outline = await editor.request('textDocument/documentSymbol', editor.document(EVENTS));
    expect(outline.map(({ name }: any) => name)).toEqual(['lighthouse.1', 'lighthouse.2', 'lighthouse.3']);
    expect(outline[0].children.map(({ name }: any) => name)).toEqual([
      'trigger',
      'immediate',
      'lighthouse.1.repair',
      'lighthouse.1.salvage',
    ]);
    expect(editor.textIn(EVENTS, outline[0].selectionRange)).toBe('lighthouse.1');
    const [text] = await editor.request('textDocument/documentSymbol', editor.document(ENGLISH));
    expect(text.name).toBe('lighthouse.1.name');
  });

  it('searches the workspace, best first, up to a limit', async () => {
    const many = Array.from({ length: 300 }, (_, i) => `many_${i} = { }\n`).join('');
    const editor = await exampleEditor({ [SCRATCH]: many });
    const search = (query: string) => editor.request('workspace/symbol', { query });
    expect((await search('PAY_out'))[0]).toMatchObject({
      name: 'lighthouse_pay_out',
      containerName: 'scripted_effect',
    });
    expect((await search('lighthouse.1')).map(({ name }: any) => name).slice(0, 2)).toEqual([
      'lighthouse.1',
      'lighthouse.1.desc',
    ]);
    expect(await search('many')).toHaveLength(100);
    expect((await search('many_29'))[0].name).toBe('many_29');
  });
});

describe('call hierarchy', () => {
  it('follows events and scripted effects both ways', async () => {
    const editor = await exampleEditor();
    const [item] = await editor.ask('prepareCallHierarchy', EVENTS, '{ id = light¦house.2');
    expect(item).toMatchObject({ name: 'lighthouse.2', detail: 'event' });
    const [incoming, ...others] = await editor.request('callHierarchy/incomingCalls', { item });
    expect([incoming.from.name, incoming.fromRanges[0].start.line + 1, others]).toEqual(['lighthouse.1', 20, []]);
    const outgoing = await editor.request('callHierarchy/outgoingCalls', { item });
    expect(outgoing.map(({ to }: any) => to.name)).toEqual(['lighthouse_light_beacon', 'lighthouse.3']);
  });
});

describe('comparing with the base game', () => {
  it('finds the overridden file, or else the overridden definition', async () => {
    const editor = await exampleEditor({
      [`../game/${EVENTS}`]: '',
      '../game/common/scripted_effects/00.txt': 'a = { }\nlighthouse_pay_out = { old = yes }',
    });
    const overridden = async (file: string, marked: string) => {
      const params = { file: editor.path(file), position: editor.where(file, marked).position };
      return (await editor.request('cwtools/query', { folder: editor.path(''), name: 'overridden', params })).value;
    };
    const { kind, file } = await overridden(EVENTS, '¦namespace');
    expect([kind, editor.path(file)]).toEqual(['file', editor.path(`../game/${EVENTS}`)]);
    expect(await overridden(EFFECTS, 'infl¦uence')).toMatchObject({
      kind: 'definition',
      theirs: 'lighthouse_pay_out = { old = yes }',
    });
    expect(await overridden(EFFECTS, 'add_mod¦ifier')).toBeNull();
  });
});
