import { describe, expect, it } from 'vitest';
import { ENGLISH, exampleEditor, SCRATCH, yml, type Editor } from './support';

const SNIPPETS = { capabilities: { textDocument: { completion: { completionItem: { snippetSupport: true } } } } };
const EVENT = 'events/scratch.txt';
const inEvent = (body: string, kind = 'country') => `${kind}_event = {\n\tid = a.1\n\t${body}\n}\n`;
const immediate = (body: string, kind?: string) => inEvent(`immediate = {\n\t\t${body}\n\t}`, kind);

async function complete(editor: Editor, file: string, text: string) {
  const list = await editor.request('textDocument/completion', await editor.type(file, text));
  const items: any[] = list?.items ?? [];
  const take = (label: string) => items.find((item) => item.label === label).textEdit;
  return { ...list, items, labels: items.map(({ label }) => label), take };
}

describe('completion in script', () => {
  it.each([
    ['hoi4', 'add_namespace'],
    ['stellaris', 'namespace'],
    ['ck3', 'namespace'],
  ])('in %s, offers %s at the top of an events file and not among effects', async (game, word) => {
    const rules = { '../rules/namespace.cwt': `alias[effect:${word}] = scalar` };
    const editor = await exampleEditor(rules, { args: ['--game', game] });
    const namespaces = async (text: string) =>
      (await complete(editor, EVENT, text)).labels.filter((label: string) => label.endsWith('namespace'));
    expect(await namespaces(`¦\n${inEvent('')}`)).toEqual([word]);
    expect(await namespaces(inEvent('option = { ¦ }'))).toEqual([]);
  });

  it('puts what is valid in this scope first, in an order that editors keep', async () => {
    const editor = await exampleEditor();
    const forCountry = await complete(editor, EVENT, immediate('set_¦'));
    expect(forCountry.labels.slice(0, 2)).toEqual(['set_country_flag', 'set_planet_flag']);
    expect(forCountry.items[0]).toMatchObject({
      detail: 'effect · country',
      documentation: { value: expect.stringContaining('Marks') },
    });
    const forPlanet = await complete(editor, EVENT, immediate('¦', 'planet'));
    const place = (label: string) => forPlanet.labels.indexOf(label);
    expect(place('set_planet_flag')).toBeLessThan(place('owner'));
    expect(place('owner')).toBeLessThan(place('set_country_flag'));
    expect(forPlanet.labels).not.toContain('is_ai');
    expect(forPlanet.items.map(({ sortText }: any) => sortText).sort()).toEqual(
      forPlanet.items.map(({ sortText }: any) => sortText),
    );
  });

  it('inserts blocks with their required fields, and calls with their parameters', async () => {
    const editor = await exampleEditor({}, SNIPPETS);
    const { take } = await complete(editor, EVENT, immediate('¦'));
    expect(take('add_modifier').newText).toBe('add_modifier = {\n\tmodifier = $1\n}');
    expect(take('if').newText).toBe('if = {\n\tlimit = {\n\t\t$1\n\t}\n\t$2\n}');
    expect(take('lighthouse_pay_out').newText).toBe('lighthouse_pay_out = {\n\tAMOUNT = $1\n}');
    expect(take('lighthouse_light_beacon').newText).toBe('lighthouse_light_beacon = yes');
    expect((await complete(editor, EVENT, 'pla¦')).take('planet_event').newText).toBe('planet_event = {\n\tid = $1\n}');
    const existing = await complete(editor, EVENT, immediate('set_co¦ntry = x'));
    expect(editor.edited(EVENT, [existing.take('set_country_flag')])).toContain('\tset_country_flag = x\n');
  });

  it('gives plain text to an editor without snippets', async () => {
    const editor = await exampleEditor();
    expect((await complete(editor, EVENT, inEvent('hide¦'))).take('hide_window').newText).toBe('hide_window = yes');
  });

  it('puts a missing required field first, and one that is used up last', async () => {
    const editor = await exampleEditor();
    expect((await complete(editor, EVENT, immediate('add_modifier = { ¦ }'))).labels).toEqual(['modifier', 'days']);
    expect((await complete(editor, EVENT, inEvent('¦'))).labels.at(-1)).toBe('id');
  });

  it('offers values by rule and subtype, in half-typed code', async () => {
    const editor = await exampleEditor();
    const labels = async (text: string) => (await complete(editor, EVENT, text)).labels;
    expect(await labels(immediate('capital_scope = { planet_event = { id = ¦'))).toEqual(['lighthouse.3']);
    expect(await labels(immediate('country_event = { id = lighthouse.¦ }'))).toEqual(['lighthouse.1', 'lighthouse.2']);
    expect(await labels(inEvent('hide_window = ¦\n\tdesc = x'))).toEqual(['yes', 'no']);
    expect(await labels(inEvent('trigger = { has_country_flag = "l¦" }'))).toEqual([
      'lighthouse_found',
      'lighthouse_lit',
    ]);
    expect(await labels(inEvent('title = lighthouse.2.n¦'))).toEqual(['lighthouse.2.name']);
    expect(await labels(immediate('add_resource = { mi¦ }'))).toEqual(['minerals']);
    expect(await labels(immediate('lighthouse_pay_out = { ¦ }'))).toEqual(['AMOUNT']);
    expect(await labels(immediate('set_country_flag = lighthouse_l¦'))).toEqual(['lighthouse_lit']);
    expect(await labels(immediate('# set_¦'))).toEqual([]);
  });

  it('follows chains, event targets, variables, constants, parameters and paths', async () => {
    const editor = await exampleEditor({
      '../rules/more.cwt': [
        'alias[effect:save_event_target_as] = value_set[event_target]',
        'alias[effect:set_variable] = value_set[variable]',
        'alias[effect:pay] = variable_field',
        'alias[effect:show] = filepath',
      ].join('\n'),
      'common/scripted_effects/more.txt': 'b = { save_event_target_as = keeper set_variable = fuel }',
      'common/scripted_variables/a.txt': '@shared = 2',
      'gfx/Towers/tall.dds': '',
    });
    const labels = async (body: string) => (await complete(editor, SCRATCH, `@own = 1\na = { ${body} }`)).labels;
    expect((await labels('capital_scope.¦'))[0]).toBe('owner');
    expect(await labels('event_target:¦')).toEqual(['keeper']);
    expect((await labels('pay = f¦'))[0]).toBe('fuel');
    expect(await labels('pay = @¦')).toEqual(['@own', '@shared']);
    expect(await labels('pay = $SUM$ pay = $¦')).toEqual(['SUM']);
    expect(await labels('show = "gfx/¦"')).toEqual(['Towers/']);
    expect(await labels('show = "gfx/Towers/¦"')).toEqual(['tall.dds']);
  });

  it('knows an inline script by its caller, and completes its name and parameters', async () => {
    const inline = 'common/inline_scripts/towers/mark.txt';
    const editor = await exampleEditor({
      [inline]: 'set_planet_flag = $FLAG$\n',
      'events/caller.txt': immediate('inline_script = { script = towers/mark FLAG = a }', 'planet'),
    });
    expect((await complete(editor, SCRATCH, 'a = { inline_script = towers/¦ }')).labels).toEqual(['mark']);
    expect((await complete(editor, SCRATCH, 'a = { inline_script = { script = towers/mark ¦ } }')).labels[0]).toBe(
      'FLAG',
    );
    await editor.type(SCRATCH, '');
    expect((await complete(editor, inline, 'set_planet_flag = $FLAG$\nset_¦')).labels[0]).toBe('set_planet_flag');
  });

  it("offers the game's names that the mod uses, while the game is missing", async () => {
    const editor = await exampleEditor({ [SCRATCH]: 'a = { add_modifier = { modifier = game_fog } }' });
    const { labels } = await complete(editor, EVENT, immediate('add_modifier = { modifier = ¦ }'));
    expect(labels).toEqual(['lighthouse_beacon', 'game_fog']);
  });

  it('builds names from two sets once the first is typed', async () => {
    const editor = await exampleEditor({
      '../rules/more.cwt': 'alias[effect:<static_modifier>_enum[resource]_add] = int',
    });
    expect((await complete(editor, EVENT, immediate('lighthouse_beacon_fo¦'))).labels[0]).toBe(
      'lighthouse_beacon_food_add',
    );
  });

  it('caps a long list and says so', async () => {
    const many = Array.from({ length: 500 }, (_, i) => `many_${i}:0 "x"`);
    const editor = await exampleEditor({ 'localisation/many_l_english.yml': yml('english', ...many) });
    expect(await complete(editor, EVENT, inEvent('title = ¦'))).toMatchObject({
      isIncomplete: true,
      items: { length: 200 },
    });
    expect(await complete(editor, EVENT, inEvent('title = many_499¦'))).toMatchObject({
      isIncomplete: false,
      labels: ['many_499'],
    });
  });
});

describe('completion in localisation', () => {
  it('offers references, commands, and keys that lack a text', async () => {
    const editor = await exampleEditor({ [EVENT]: inEvent('title = lighthouse.9.name') });
    const file = ENGLISH.replace('lighthouse', 'scratch');
    const inText = (entry: string) => complete(editor, file, `l_english:\n ${entry}`);
    const reference = await inText('a:0 "港口 $lighthouse_b¦"');
    expect(editor.edited(file, [reference.take('lighthouse_beacon')])).toContain('"港口 $lighthouse_beacon$"');
    expect((await inText('a:0 "[Root.Get¦]"')).labels).toEqual(['GetName']);
    expect((await inText('a:0 "Plain ¦"')).labels).toEqual([]);
    expect((await inText('light¦')).take('lighthouse.9.name').newText).toBe('lighthouse.9.name:0 ""');
  });
});
