import { writeFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { tempFolder } from '../support/files';
import { applied, editorOn, EFFECTS, ENGLISH, EVENTS, exampleEditor, SCRATCH, yml, type Editor } from './support';

const MODIFIERS = 'common/static_modifiers/lighthouse_modifiers.txt';
const FRENCH = 'localisation/french/a_l_french.yml';
const rename = async (editor: Editor, file: string, marked: string, newName: string) =>
  applied(editor, await editor.ask('rename', file, marked, { newName }));

describe('rename', () => {
  it('changes a definition, its uses and its derived keys in every language, and leaves the mod clean', async () => {
    const editor = await exampleEditor({
      [FRENCH]: yml('french', 'lighthouse_beacon:0 "Phare"', 'b:0 "é $lighthouse_beacon$"'),
    });
    const texts = await rename(editor, EFFECTS, '= lighthouse_b¦eacon', 'lamp');
    expect(Object.keys(texts).sort()).toEqual([EFFECTS, MODIFIERS, ENGLISH, FRENCH]);
    expect(texts[FRENCH]).toBe('l_french:\n lamp:0 "Phare"\n b:0 "é $lamp$"\n');
    expect(texts[EFFECTS]).toContain('lighthouse_light_beacon = {');
    for (const [file, text] of Object.entries(texts)) await editor.type(file, text);
    expect((await editor.diagnostics()).files).toEqual([]);
  });

  it("takes an event's own keys along, and no other event's", async () => {
    const editor = await exampleEditor({ [SCRATCH]: 'a = { country_event = { id = "lighthouse.1" } }' });
    const texts = await rename(editor, EVENTS, 'id = light¦house.1', 'lighthouse.77');
    expect(texts[SCRATCH]).toContain('id = "lighthouse.77"');
    expect(texts[EVENTS]).toBe(editor.read(EVENTS).replaceAll('lighthouse.1', 'lighthouse.77'));
    expect(texts[ENGLISH]).toBe(editor.read(ENGLISH).replaceAll('lighthouse.1', 'lighthouse.77'));
  });

  it("renames a derived key's owner with it", async () => {
    const editor = await exampleEditor();
    expect((await rename(editor, ENGLISH, 'lighthouse_b¦eacon', 'lamp'))[MODIFIERS]).toMatch(/^lamp = /);
  });

  it('renames flags through inline scripts, parameters through calls, and constants', async () => {
    const inline = 'common/inline_scripts/mark.txt';
    const editor = await exampleEditor({
      [inline]: 'set_country_flag = $FLAG$\nif = { limit = { has_country_flag = lighthouse_lit } }',
      [SCRATCH]:
        '@n = 1\na = { inline_script = { script = mark FLAG = lighthouse_lit } add_resource = { food = @n unity = @[n*2] } }',
    });
    const flag = await rename(editor, EFFECTS, 'lighthouse_l¦it', 'lit');
    expect([flag[inline], flag[SCRATCH], flag[EFFECTS]].join()).not.toContain('lighthouse_lit');
    const parameter = await rename(editor, EVENTS, 'AM¦OUNT', 'SUM');
    expect(parameter[EFFECTS]).toContain('$SUM$');
    expect(parameter[EVENTS].match(/SUM = /g)).toHaveLength(2);
    expect((await rename(editor, inline, '$F¦LAG', 'MARK'))[SCRATCH]).toContain('mark MARK = ');
    expect((await rename(editor, SCRATCH, '@¦n = 1', '@count'))[SCRATCH]).toMatch(
      /^@count = 1.*food = @count unity = @\[count\*2\]/s,
    );
  });

  it('refuses, with the reason, what it cannot rename whole', async () => {
    const editor = await exampleEditor({
      '../game/common/scripted_effects/00.txt': 'theirs = { }\nlighthouse_pay_out = { }',
      [`../game/${MODIFIERS}`]: 'lighthouse_beacon = { }',
      '../game/events/a.txt': '',
      'common/inline_scripts/mark.txt': 'set_country_flag = lighthouse_$WHAT$',
      [SCRATCH]: 'a = { theirs = yes inline_script = { script = mark WHAT = lit } }',
    });
    const refusal = (file: string, marked: string, newName = 'x') =>
      expect(editor.ask('rename', file, marked, { newName })).rejects;
    await expect(editor.ask('prepareRename', SCRATCH, 'the¦irs')).rejects.toThrow(/defines it, in common.*00.txt/);
    await refusal(EFFECTS, 'lighthouse_p¦ay_out').toThrow('defines it');
    await refusal(MODIFIERS, 'light¦house').toThrow('defines it');
    await refusal(EFFECTS, 'lighthouse_l¦it').toThrow(/scratch.txt:1 .* parameters/);
    await refusal(EFFECTS, 'ene¦rgy').toThrow('no name here');
    await refusal(SCRATCH, '¦a =', 'two words').toThrow('not a valid name');
    await refusal(SCRATCH, '¦a =', 'THEIRS').toThrow('exists already');
    await refusal(SCRATCH, '¦a =', 'add_resource').toThrow('built into the game');
    expect(await editor.ask('prepareRename', EVENTS, 'id = l¦ighthouse.3')).toMatchObject({
      placeholder: 'lighthouse.3',
    });
  });

  it('asks about words that are only spelt alike, and leaves those that mean something else', async () => {
    const files = {
      'common/unknown/a.txt': 'x = { flag = lighthouse_lit }',
      [SCRATCH]: 'a = { set_planet_flag = lighthouse_lit }',
    };
    const capabilities = { workspace: { workspaceEdit: { documentChanges: true, changeAnnotationSupport: {} } } };
    const editor = await exampleEditor(files, { capabilities });
    const edit = await editor.ask('rename', EFFECTS, 'lighthouse_l¦it', { newName: 'lit' });
    const annotations = edit.documentChanges.map((change: any) => [
      editor.fileOf(change.textDocument.uri),
      change.edits[0].annotationId,
    ]);
    expect(annotations).toEqual([
      [EFFECTS, undefined],
      ['common/unknown/a.txt', 'doubtful'],
    ]);
    expect(edit.changeAnnotations.doubtful.needsConfirmation).toBe(true);
  });

  it('asks about keys and command arguments that the rules do not tie to a name', async () => {
    const entries = ['lighthouse_pay_out_desc:0 "Pay"', `b:0 "[Run('lighthouse_pay_out')] lighthouse_pay_out"`];
    const capabilities = { workspace: { workspaceEdit: { changeAnnotationSupport: {} } } };
    const editor = await exampleEditor({ [FRENCH]: yml('french', ...entries) }, { capabilities });
    const texts = await rename(editor, EFFECTS, 'lighthouse_p¦ay_out', 'pay');
    expect(texts[FRENCH]).toBe(`l_french:\n pay_desc:0 "Pay"\n b:0 "[Run('pay')] lighthouse_pay_out"\n`);
  });

  it("asks about the mod's sprites that are named after a definition", async () => {
    const sprites = (...names: string[]) =>
      `spriteTypes = { ${names.map((name) => `spriteType = { name = "${name}" }`).join(' ')} }`;
    const files = {
      '../rules/sprites.cwt': `
        types = {
          type[sprite] = { path = "game/interface" name_field = name skip_root_key = spriteTypes }
        }
        alias[effect:show_icon] = <sprite>`,
      '../game/common/scripted_effects/game.txt': 'of_game = { }',
      '../game/events/game.txt': '',
      '../game/interface/game.gfx': sprites('GFX_text_lighthouse_beacon'),
      'interface/own.gfx': sprites(
        'GFX_lighthouse_beacon',
        'GFX_text_lighthouse_beacon_small',
        'GFX_lighthouse_beacon_top',
        'GFX_lighthouse_beacon_medium',
      ),
      'common/static_modifiers/longer.txt': 'lighthouse_beacon_medium = { }',
      [SCRATCH]: 'a = { show_icon = GFX_lighthouse_beacon show_icon = GFX_text_lighthouse_beacon }',
    };
    const capabilities = { workspace: { workspaceEdit: { changeAnnotationSupport: {} } } };
    const editor = await exampleEditor(files, { capabilities });
    const edit = await editor.ask('rename', EFFECTS, '= lighthouse_b¦eacon', { newName: 'lamp' });
    const texts = applied(editor, edit);
    expect(texts['interface/own.gfx']).toBe(
      sprites('GFX_lamp', 'GFX_text_lamp_small', 'GFX_lighthouse_beacon_top', 'GFX_lighthouse_beacon_medium'),
    );
    expect(texts[SCRATCH]).toBe('a = { show_icon = GFX_lamp show_icon = GFX_text_lighthouse_beacon }');
    const ofSprites = edit.documentChanges.find((change: any) => change.textDocument.uri.endsWith('own.gfx'));
    expect(ofSprites.edits.map((each: any) => each.annotationId)).toEqual(['doubtful', 'doubtful']);
  });

  it("counts columns in each closed file's own encoding, and sees a file that has just changed", async () => {
    const line = 'a = { set_country_flag = "café" set_country_flag = lighthouse_lit }';
    const other = 'common/scripted_effects/other.txt';
    const editor = await exampleEditor(
      { [SCRATCH]: 'a = { }', [other]: iconv.encode(line, 'windows-1252') },
      { args: ['--game', 'eu4'] },
    );
    writeFileSync(editor.path(SCRATCH), line);
    const { changes } = await editor.ask('rename', EFFECTS, 'lighthouse_l¦it', { newName: 'lit' });
    for (const file of [SCRATCH, other])
      expect(changes[editor.uri(file)][0].range.start.character).toBe(line.indexOf('lighthouse_lit'));
  });
});

const RULES = `
  types = {
    type[scripted_effect] = { path = "game/common/scripted_effects" }
    type[script_value] = { path = "game/common/script_values" }
  }
  enums = {
    enum[country_tags] = { GER }
    complex_enum[static_values] = { path = "game/common/script_values" start_from_root = yes name = { enum_name = scalar } }
  }
  links = { scope = { from_data = yes prefix = scope: data_source = value[event_target] } }
  scripted_effect = { alias_name[effect] = alias_match_left[effect] }
  alias[effect:<scripted_effect>] = yes
  alias[effect:if] = { chance = int alias_name[effect] = alias_match_left[effect] }
  alias[effect:set_flag] = value_set[flag]
  alias[effect:clear_flag] = value[flag]
  alias[effect:set_variable] = value_set[variable]
  alias[effect:add_to_array] = value_set[array]
  alias[effect:clear_array] = value[array]
  alias[effect:save] = value_set[event_target]
  alias[effect:save_globally] = value_set[global_event_target]
  alias[effect:save_briefly] = value_set[temporary_scope]
  alias[effect:kill] = scope[any]
  alias[effect:add_gold] = int_value_field
  alias[effect:wait] = int`;

function modOf(game: string, files: Record<string, string>) {
  const inMod = Object.entries(files).map(([path, text]) => [`mod/${path}`, text]);
  const root = tempFolder({ 'rules/a.cwt': RULES, 'mod/descriptor.mod': 'name = "A"', ...Object.fromEntries(inMod) });
  return editorOn(`${root}/mod`, { args: ['--game', game, '--rules', `${root}/rules`] });
}

describe('rename and references in every place where a name can stand', () => {
  const VALUES = 'common/script_values/a.txt';
  const texts = (folder: string, text: string) => ({
    [`${folder}/english/a_l_english.yml`]: yml('english', `k:0 "${text}"`),
  });
  it.each([
    ['a flag with a target', 'hoi4', { [SCRATCH]: 'a = { set_flag = old_@FROM clear_flag = old_@ROOT }' }],
    ['an array of another scope', 'hoi4', { [SCRATCH]: 'a = { add_to_array = global.old clear_array = old }' }],
    [
      'a saved scope as a target, and in a text',
      'stellaris',
      {
        [SCRATCH]:
          'a = { save_globally = old kill = event_target:old set_flag = f@event_target:old clear_flag = f@old }',
        ...texts('localisation', '[old.GetName] [event_target:old.GetName]'),
      },
    ],
    [
      'a variable in a text',
      'hoi4',
      {
        [SCRATCH]: 'a = { set_variable = old set_flag = f@var:old }',
        ...texts('localisation', '[?old|0] [?var:old.GetName] [?old@ROOT]'),
      },
    ],
    [
      'a script value where a number stands',
      'ck3',
      {
        [SCRATCH]: 'a = { wait = old add_gold = old add_gold = root.old }',
        [VALUES]: 'old = 5',
        ...texts('localization', "[A.ScriptValue('old')|0]"),
      },
    ],
    [
      'a saved scope in commands',
      'ck3',
      {
        [SCRATCH]: 'a = { kill = scope:old save = old save_briefly = old }',
        ...texts('localization', "[old.GetName] [Add(A.GetAge, old.GetAge)] [SCOPE.sC('old').GetName]"),
      },
    ],
  ])('%s', async (_, game, files: Record<string, string>) => {
    const editor = await modOf(game, files);
    const after = await rename(editor, SCRATCH, 'o¦ld', files[SCRATCH].includes('old_') ? 'new_' : 'new');
    for (const file of Object.keys(files))
      expect(after[file]).toBe(editor.read(file).replaceAll('old', 'new').replaceAll('gnew', 'gold'));
    const references = await editor.ask('references', SCRATCH, 'o¦ld', { context: { includeDeclaration: true } });
    expect(references).toHaveLength(Object.values(files).join().match(/\bold/g)!.length);
  });

  it.each([
    ['limit', 'built into the game'],
    ['chance', 'built into the game'],
    ['yes', 'built into the game'],
    ['ROOT', 'read as a scope'],
    ['GER', "read as a country's tag"],
    ['123', 'read as a number'],
    ['a.b', 'not a valid name'],
  ])('refuses to call a scripted effect %s', async (newName, reason) => {
    const editor = await modOf('hoi4', { [SCRATCH]: 'pay = { }' });
    await expect(editor.ask('rename', SCRATCH, 'p¦ay', { newName })).rejects.toThrow(reason);
  });

  it('moves an event only into a namespace that its file declares', async () => {
    const editor = await exampleEditor();
    const moveTo = (id: string) => rename(editor, EVENTS, 'id = light¦house.1', id);
    await expect(moveTo('signal.7')).rejects.toThrow('Add "namespace = signal" first');
    await expect(moveTo('signal')).rejects.toThrow('no event id');
    await editor.type(EVENTS, `namespace = signal\n${editor.read(EVENTS)}`);
    expect((await moveTo('signal.7'))[EVENTS]).toContain('id = signal.7');
  });

  it('says so when the game uses a name that the mod defines', async () => {
    const editor = await exampleEditor({
      '../game/common/scripted_effects/00.txt': 'theirs = { hook_effect = yes }',
      '../game/events/a.txt': '',
      [SCRATCH]: 'hook_effect = { }',
    });
    await expect(rename(editor, SCRATCH, 'h¦ook_effect', 'x')).rejects.toThrow(/uses it, at common.*00.txt:1/);
  });

  it('names the doubtful places to an editor that cannot ask about them', async () => {
    const editor = await exampleEditor({ 'common/unknown/a.txt': '# lighthouse_lit\nx = { y = z@LIGHTHOUSE_LIT }' });
    const warned = new Promise((resolve) =>
      editor.connection.onRequest('window/showMessageRequest', (params: any) => (resolve(params.message), null)),
    );
    await rename(editor, EFFECTS, 'lighthouse_l¦it', 'lit');
    expect(await warned).toContain('still be in use at a.txt:2.');
  });
});
