import { expect, test } from 'vitest';
import { envelopeOf, exampleMod, served } from '../support/bridge';
import { engineOn } from '../support/engine';
import { BOM, writeFiles } from '../support/files';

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
  expect(JSON.stringify(tools.map(({ inputSchema }) => inputSchema))).not.toMatch(
    /"(filePath|symbol|\$ref|oneOf|const)":/,
  );

  const file = 'common/scripted_effects/b.txt';
  const written = await call('edit_script', { file, content: 'b = { set_country_flag = secret_word }\n' });
  expect(written.data.writtenFiles).toEqual([file]);
  expect(JSON.stringify(written)).not.toMatch(/secret_word|readiness|cwtools-bridge/);
  for (const args of [
    { file, name: 'b' },
    { file, symbol: 'b' },
  ])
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
}
focus_tree = { id = scalar focus = { id = scalar cost = float } }
alias[effect:add_core] = bool
alias[effect:add_building_construction] = { type = <building> }`;

test('a focus has the fields that its tree gives it', () => {
  expect(engineOn({ 'rules/a.cwt': RULES }).engine.query('schema', { name: 'focus', limit: 1 })).toMatchObject({
    items: [{ name: 'focus', schemaKeys: ['id', 'cost'], syntax: 'focus = { id = scalar cost = float }' }],
  });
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
