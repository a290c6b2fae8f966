import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { envelopeOf, exampleMod, served } from '../support/bridge';
import { engineOn } from '../support/engine';
import { BOM, tempFolder, writeFiles } from '../support/files';

test('the default listing has the writes, one name for one idea, and short answers', async () => {
  const { mcp, tool, mod } = await served(
    exampleMod({ 'common/scripted_effects/a.txt': 'a = { set_contry_flag = x }\n' }),
  );
  const client = await mcp();
  const call = async (name: string, args = {}) => envelopeOf(await client.callTool({ name, arguments: args }));
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['edit_script', 'undo_last_write', 'query_sql']),
  );
  expect(JSON.stringify(tools)).not.toMatch(/filePath|typeName|"symbol"/);
  expect((await call('edit_script')).error.message).toMatch(/^file is required.*\(\{file, /);

  const file = 'common/scripted_effects/b.txt';
  const written = await call('edit_script', { file, content: 'b = { set_country_flag = secret_word }\n' });
  expect(written.data).toEqual({ writeId: expect.any(String), writtenFiles: [file], contentHash: expect.any(String) });
  expect(JSON.stringify(written)).not.toMatch(/secret_word|readiness|cwtools-bridge/);
  for (const args of [{ file, name: 'b' }, { file, symbol: 'b' }, { file }, { name: 'b' }])
    expect((await call('get_pdx_block', args)).data.content).toContain('secret_word');
  expect(await tool('get_diagnostics')).toMatchObject({
    source: 'cwtools-bridge',
    data: { freshness: { value: 'fresh' } },
  });

  const news = async () =>
    (await call('get_diagnostics', { onlyNew: true, severity: 'error' })).data.diagnostics.map(({ line }: any) => line);
  expect(await news()).toEqual([0]);
  writeFiles(mod, { 'common/scripted_effects/a.txt': '\na = { set_contry_flag = x }\nc = { set_contry_flag = y }\n' });
  expect(await news()).toEqual([2]);
  expect(await news()).toEqual([]);
});

const RULES = `types = {
  type[building] = { path = "game/common/buildings" }
  ## type_key_filter = focus_tree
  type[focus_tree] = { path = "game/common/focus" name_field = id }
  ## type_key_filter = focus
  type[focus] = { path = "game/common/focus" skip_root_key = focus_tree name_field = id }
  type[ideas] = { path = "game/common/ideas" }
  type[idea] = { path = "game/common/ideas" skip_root_key = { ideas any } }
}
enums = { enum[pace] = { slow fast } }
single_alias[timing] = { days = int pace = enum[pace] }
ideas = {
  enum[category] = {
    law = bool
    scalar = {
      ## cardinality = 0..1
      cost = int
      cost = single_alias_right[timing]
      on_add = { alias_name[effect] = alias_match_left[effect] }
    }
  }
}
focus_tree = { id = scalar focus = { id = scalar cost = float } }
alias[effect:add_core] = bool
alias[effect:add_building_construction] = { type = <building> }`;

test('a focus has the fields that its tree gives it', () => {
  expect(engineOn({ 'rules/a.cwt': RULES }).engine.query('schema', { name: 'focus', limit: 1 })).toMatchObject({
    items: [
      { name: 'focus', schemaKeys: ['id', 'cost'], syntax: 'focus_tree = { focus = { id = scalar cost = float } }' },
    ],
  });
});

test('the syntax and the examples of an idea show the blocks around it', () => {
  const { engine } = engineOn({
    'rules/a.cwt': RULES,
    'game/common/ideas/a.txt': 'ideas = { country = { calm = { cost = 1 } } }',
  });
  const syntax =
    'ideas = { <any> = { <id> = { cost? = int|{ days = int pace = slow|fast } on_add = { <effects> } } } }';
  for (const search of [{ name: 'idea' }, { path: 'common/ideas', name: 'idea' }])
    expect(engine.query('schema', { ...search, limit: 1 })).toMatchObject({ items: [{ name: 'idea', syntax }] });
  expect(engine.query('findExamples', { name: 'idea', limit: 1 })).toMatchObject([
    { inside: 'ideas > country', text: 'calm = { cost = 1 }' },
  ]);
});

test("search by meaning knows a thing by the game's name for it", () => {
  const { engine } = engineOn({
    'rules/a.cwt': RULES,
    'game/common/buildings/a.txt': 'bunker = { }',
    'game/localisation/english/a_l_english.yml': `${BOM}l_english:\n bunker:0 "Land Fort"\n`,
  });
  expect(engine.query('findRules', { category: 'effect', name: 'add two land forts', limit: 1 })).toMatchObject({
    items: [{ name: 'add_building_construction' }],
    notes: [expect.stringContaining('bunker (Land Fort)')],
  });
});

test("a rename takes along the texts that the game derives from an idea's id, unless a focus shares them", async () => {
  const texts = 'localisation/english/a_l_english.yml';
  const root = tempFolder({
    'rules/a.cwt': RULES,
    'mod/common/ideas/a.txt': 'ideas = { country = { calm = { } unity = { } } }',
    'mod/common/focus/a.txt': 'focus_tree = { id = tree focus = { id = unity cost = 1 } }',
    [`mod/${texts}`]: `${BOM}l_english:\n calm:0 "Calm"\n calm_desc:0 "Very"\n unity:0 "Unity"\n`,
  });
  const { tool, mod } = await served(join(root, 'mod'), { rules: join(root, 'rules'), args: ['--game', 'hoi4'] });
  expect((await tool('query_cwt_schema', { name: 'idea' })).data.entities[0].localisation).toEqual(['$']);
  expect((await tool('rename_symbol', { name: 'calm', newName: 'peace' })).error).toBeUndefined();
  expect((await tool('rename_symbol', { name: 'unity', type: 'idea', newName: 'accord' })).error).toBeUndefined();
  expect(readFileSync(join(mod, texts), 'utf8').match(/\w+(?=:0)/g)).toEqual(['peace', 'peace_desc', 'unity']);
});

test('the first example of a type has its usual fields, and its usual texts are named', () => {
  const { engine } = engineOn({
    'rules/a.cwt': RULES,
    'game/common/buildings/a.txt': `stub = { hidden = yes }
      farm = { icon = a cost = 1 food = 1 } mine = { icon = a cost = 1 } port = { icon = a cost = 1 coastal = yes sea = 1 }`,
    'game/localisation/english/a_l_english.yml': `${BOM}l_english:\n${['farm', 'mine', 'port'].map((id) => ` building_${id}_desc:0 "A"\n`).join('')} farm:0 "A"\n`,
  });
  expect(engine.query('findExamples', { name: 'building', limit: 1 })).toMatchObject([
    { text: expect.stringMatching(/^port/) },
  ]);
  expect(engine.query('schema', { name: 'building', limit: 1 })).toMatchObject({
    items: [{ usualLocalisation: ['building_$_desc'] }],
  });
});
