import { describe, expect, it } from 'vitest';
import { EFFECTS, EVENTS, exampleEditor, SCRATCH, submodEditor, yml, type Editor } from './support';

const hover = async (editor: Editor, file: string, marked: string): Promise<string | undefined> =>
  (await editor.ask('hover', file, marked))?.contents.value;

describe('hover', () => {
  it("shows a HOI4 idea's name, here and in a hint, although the rules tie no text to it", async () => {
    const files = {
      '../rules/ideas.cwt': `
        types = { type[idea] = { path = "game/common/ideas" skip_root_key = { ideas any } } }
        alias[effect:add_ideas] = <idea>`,
      'common/ideas/a.txt': 'ideas = { country = { thrift = { } thrift_2 = { name = thrift } } }',
      'localisation/english/a_l_english.yml': '\uFEFFl_english:\n thrift:0 "Careful Spending"\n',
      [SCRATCH]: 'a = { add_ideas = thrift add_ideas = thrift_2 }',
    };
    const editor = await exampleEditor(files, { args: ['--game', 'hoi4'] });
    expect((await editor.ask('hover', SCRATCH, 'th¦rift')).contents.value).toContain('Careful Spending');
    const range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
    const hints = await editor.request('textDocument/inlayHint', { ...editor.document(SCRATCH), range });
    expect(hints.map(({ label }: any) => label)).toEqual(['“Careful Spending”', '“Careful Spending”']);
  });

  it("gives a rule's documentation, what it takes and the scope stack", async () => {
    const editor = await exampleEditor();
    const flag = await hover(editor, EVENTS, 'set_coun¦try_flag');
    expect(flag).toContain('effect · in country scope');
    expect(flag).toContain('Marks this country, for `has_country_flag`.');
    expect(await hover(editor, EFFECTS, 'add_mod¦ifier')).toContain(
      'modifier = <static_modifier> # required\n    days = int\n',
    );
    const link = await hover(editor, EVENTS, 'capital_¦scope');
    expect(link).toContain("country → planet\n\nThis country's capital.");
    expect(link).toContain('THIS `planet` · PREV `country` · ROOT `country`');
    expect(await hover(editor, EVENTS, '# A sur¦vey')).toBeUndefined();
  });

  it('explains the step of a chain that the cursor is on', async () => {
    const editor = await exampleEditor({ [SCRATCH]: 'a = { capital_scope.owner = { } }' });
    expect(await hover(editor, SCRATCH, 'cap¦ital')).toContain('country → planet');
    expect(await hover(editor, SCRATCH, '.ow¦ner')).toContain('planet → country');
  });

  it("gives a definition's comment, texts, parameters and place", async () => {
    const editor = await exampleEditor({
      'localisation/english/z_l_english.yml': yml('english', 'tower:0 "Tall\\nand *grey*"'),
      'common/static_modifiers/z.txt': 'tower = { }',
    });
    const event = await hover(editor, EVENTS, '{ id = lighthouse.¦2');
    expect(event).toContain('The repairs are done.');
    expect(event).toMatch(/Defined in \[events\/lighthouse_events.txt:30\]\(file:.*#L30\)/);
    expect(await hover(editor, EVENTS, 'lighthouse_pay¦_out')).toContain('Parameters: `AMOUNT`');
    expect(await hover(editor, 'common/static_modifiers/z.txt', 'to¦wer')).toContain('> Tall  \n> and \\*grey\\*');
  });

  it('gives the value of a constant', async () => {
    const editor = await exampleEditor({ [SCRATCH]: '@a = 4\n@b = @[ a * 2 ]\nx = { add_resource = { food = @b } }' });
    expect(await hover(editor, SCRATCH, 'food = @¦b')).toContain('@b = @[ a * 2 ] = 8');
  });

  it('says what a definition overrides, and which file its file replaces', async () => {
    const editor = await exampleEditor({
      '../game/common/scripted_effects/00_game.txt': '\nlighthouse_pay_out = { }',
      [`../game/${EFFECTS}`]: 'old = { }',
      '../game/events/a.txt': '',
    });
    const text = await hover(editor, EVENTS, 'lighthouse_pay¦_out');
    expect(text).toContain('Overrides [common/scripted_effects/00_game.txt:2]');
    expect(text).toMatch(/Its file replaces .*game\/common\/scripted_effects\/lighthouse_effects/);
  });

  it('shows all of a text that has quotes inside, and keeps markup as text', async () => {
    const file = 'localisation/english/fc_l_english.yml';
    const editor = await exampleEditor({
      [file]: yml(
        'english',
        'fc_ship: "They named her "Petrel" in spring"',
        'fc_gun: "A 12" barrel"',
        'fc_note: "Ready" # shown once',
        'fc_link: "![x](https://example.invalid/x) <b> $fc_gun$"',
      ),
    });
    expect(await hover(editor, file, 'fc_s¦hip')).toContain('> They named her "Petrel" in spring\n');
    expect(await hover(editor, file, '$fc_g¦un')).toContain('> A 12" barrel\n');
    expect(await hover(editor, file, 'fc_n¦ote')).toContain('> Ready\n');
    expect(await hover(editor, file, 'fc_l¦ink')).toContain('!\\[x\\](https://example.invalid/x) \\<b\\>');
  });

  it('names the parent mod that a definition comes from', async () => {
    const editor = await submodEditor();
    expect(await hover(editor, 'common/scripted_effects/fc_addon.txt', '{ fc_g¦rant')).toMatch(
      /fc_base.txt:1.*\(FC Base\)/,
    );
  });
});
