import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXAMPLE_RULES, exampleMod, POLL, served } from '../support/bridge';
import { tempFolder } from '../support/files';

test('the navigation tools work in a workspace of rule files', async () => {
  const folder = tempFolder();
  cpSync(EXAMPLE_RULES, folder, { recursive: true });
  const bridge = await served(folder);
  const data = async (name: string, args: object) => {
    const { data, error } = await bridge.tool(name, args);
    expect(error).toBeUndefined();
    return data;
  };
  const declaration = { file: 'common.cwt', line: 8 };
  expect(await data('go_to_definition', { symbolName: 'static_modifier' })).toMatchObject(declaration);
  expect(await data('go_to_definition', { symbolName: 'add_modifier' })).toMatchObject({
    file: 'effects.cwt',
    line: 17,
  });
  expect(await data('go_to_definition', { file: 'effects.cwt', line: 17, column: 16 })).toMatchObject(declaration);
  expect((await data('find_references', { identifier: 'resource' })).references).toMatchObject([
    { file: 'common.cwt', role: 'definition' },
    { file: 'effects.cwt', line: 13, role: 'reference' },
  ]);
  expect((await data('workspace_symbols', { query: 'bonus' })).symbols).toMatchObject([
    { name: 'country_bonus', file: 'common.cwt' },
  ]);
  expect((await data('document_symbols', { file: 'events.cwt' })).symbols).toMatchObject([
    { name: 'types', children: [{ name: 'type[event]' }] },
    { name: 'event' },
  ]);
  expect(
    (await data('get_completion_at', { file: 'effects.cwt', line: 17, column: 17 })).completions[0].label,
  ).toContain('static_modifier');
});

test('a workspace of rule files reports a broken one, and its mending', async () => {
  const folder = tempFolder({ 'broken.cwt': 'types = {\n\ttype[dock] = { path = "game/common/docks" }\n' });
  cpSync(EXAMPLE_RULES, folder, { recursive: true });
  const bridge = await served(folder);
  expect(bridge.manifest.project.kind).toBe('cwt-only');
  const diagnostics = async () => (await bridge.tool('get_diagnostics')).data?.diagnostics;
  await expect
    .poll(diagnostics, POLL)
    .toMatchObject([
      { file: 'broken.cwt', line: 0, severity: 'error', message: expect.stringContaining('never closed') },
    ]);
  appendFileSync(join(folder, 'broken.cwt'), '}');
  expect(await diagnostics()).toEqual([]);
});

test('without the base game, a name that is not found is not called missing', async () => {
  const bridge = await served(
    exampleMod({
      'events/more.txt': 'country_event = { id = more.1 immediate = { country_event = { id = base.9 } } }',
    }),
  );
  expect((await bridge.tool('verify_pdx_identifier', { identifier: 'base.9' })).data).toMatchObject({
    status: 'not_found',
    canTreatAsMissing: false,
  });
  expect((await bridge.tool('go_to_definition', { symbolName: 'base.9' })).error.message).toContain('may define it');
  expect((await bridge.tool('find_references', { identifier: 'base.9' })).data.references).toMatchObject([
    { container: 'more.1', role: 'reference' },
  ]);
  const { refs } = await bridge.command('queryDefinition', bridge.uri('events/more.txt'), 0, 70);
  expect(refs).toMatchObject([{ line: 1, col: 67 }]);
  expect(
    (await bridge.tool('compare_definition_with_vanilla', { entityType: 'event', symbolId: 'more.1' })).data.summary,
  ).toContain('not loaded');
});
