import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FRONT_TOOLS, GROUPS, TOOLS } from '../../src/bridge/tools/catalogue';
import { envelopeOf, EXAMPLE_MOD, EXAMPLE_RULES, exampleMod, served } from '../support/bridge';
import { tempFolder, writeFiles } from '../support/files';
import { openWindow } from './in-process';

const DISCOVERY = ['search_tools', 'describe_tool', 'call_tool', 'call_write_tool'];
const names = ({ tools }: any) => tools.map(({ name }: any) => name);

async function withStamp(folder = exampleMod()) {
  const window = await openWindow(folder);
  const stamps: unknown[] = [];
  const registration = window.bridge.registerTool({
    name: 'stamp_flag',
    description: 'Paints a banner.',
    inputSchema: {
      type: 'object',
      properties: { colour: { type: 'string', enum: ['red', 'blue'] } },
      required: ['colour'],
    },
    run: (input, { root }) => ({ count: stamps.push(input), root }),
  });
  return { ...window, client: window.connect(), stamps, registration };
}

/** The keywords of the `Schema` of Gemini's function declarations that we use. OpenAI needs `items` on every array. */
const PORTABLE =
  /^(type|description|enum|default|required|properties|items|anyOf|pattern|(min|max)(imum|Length|Items))$/;

function expectPortable(schema: any, place: string) {
  expect(
    Object.keys(schema).filter((keyword) => !PORTABLE.test(keyword)),
    place,
  ).toEqual([]);
  if (!schema.anyOf) expect(schema.type, place).toMatch(/^(string|number|integer|boolean|array|object)$/);
  if (schema.enum) expect(schema.type, place).toBe('string');
  if (schema.type === 'array') expectPortable(schema.items, `${place}[]`);
  expect(Object.keys(schema.properties ?? {}), place).toEqual(expect.arrayContaining(schema.required ?? []));
  for (const [key, part] of Object.entries({ ...schema.properties, ...schema.anyOf }))
    expectPortable(part, `${place}.${key}`);
}

describe('listing', () => {
  test('is progressive on /mcp unless set otherwise, and full on /rpc', async () => {
    const { client, settings } = await withStamp();
    const mcp = await client.mcp();
    const progressive = names(await mcp.listTools());
    expect(progressive).toEqual(expect.arrayContaining(['get_diagnostics', ...DISCOVERY]));
    expect(progressive).not.toContain('parse_pdx_fragment');
    expect(FRONT_TOOLS.length).toBeLessThanOrEqual(16);

    const all = [...TOOLS.filter(({ needsEditor }) => !needsEditor).map(({ name }) => name), 'stamp_flag'];
    expect(names((await client.rpc('tools/list')).result)).toEqual(all);
    settings.toolListing = 'full';
    expect(names(await mcp.listTools())).toEqual(all);
  });

  test('fits what the strictest clients take', async () => {
    const { rpc } = (await openWindow(exampleMod(), { editor: {} as any })).connect();
    const tools = [
      ...(await rpc('tools/list')).result.tools,
      ...(await rpc('tools/list', { listing: 'progressive' })).result.tools,
    ];
    for (const { name, description, inputSchema, annotations } of tools) {
      expect(name).toMatch(/^[a-z][a-z0-9_]{0,39}$/);
      expect(description.length, name).toBeLessThan(2000);
      expect(inputSchema.type).toBe('object');
      expect(
        Object.keys(inputSchema).filter((key) => /Of$|^\$schema/.test(key)),
        name,
      ).toEqual([]);
      expectPortable(inputSchema, name);
      expect(annotations.readOnlyHint && annotations.destructiveHint).toBe(false);
    }
    const { operation } = tools.find(({ name }) => name === 'typed_pdx_write').inputSchema.properties;
    expect(operation.properties.operation.enum).toContain('clone_definition');
    expect(operation.description).toContain('clone_definition(source, newSymbol, overrides?)');
    const hints = (wanted: string) => tools.find(({ name }) => name === wanted).annotations;
    expect([hints('call_tool').readOnlyHint, hints('call_write_tool').destructiveHint]).toEqual([true, true]);
    expect(Object.keys(GROUPS)).toEqual(expect.arrayContaining(TOOLS.map(({ group }) => group)));
  });
});

describe('discovery', () => {
  test('leads from a wish to a call', async () => {
    const { client, stamps } = await withStamp();
    expect((await client.tool('search_tools', { query: 'does this fragment parse' })).data.tools[0].name).toBe(
      'parse_pdx_fragment',
    );
    expect((await client.tool('search_tools', { query: 'banners' })).data.tools).toMatchObject([
      { name: 'stamp_flag', callWith: 'call_write_tool' },
    ]);
    expect((await client.tool('list_tool_groups')).data.groups).toContainEqual(
      expect.objectContaining({ name: 'extension', tools: ['stamp_flag'] }),
    );
    expect((await client.tool('describe_tool', { name: 'stamp_flag' })).data.inputSchema.required).toEqual(['colour']);
    expect(await client.tool('call_write_tool', { name: 'stamp_flag', arguments: { colour: 'red' } })).toMatchObject({
      status: 'success',
      data: { count: 1, root: client.manifest.workspaceRoot },
    });
    expect(stamps).toEqual([{ colour: 'red' }]);
    expect(
      (
        await client.tool('call_tool', {
          name: 'analyze_diagnostic_error',
          arguments: { message: 'A brace is never closed' },
        })
      ).data.category,
    ).toBe('syntax');
  });

  test('call_tool never reaches a write', async () => {
    const { client, stamps } = await withStamp();
    const stamp = { name: 'stamp_flag', arguments: { colour: 'red' } };
    expect((await client.tool('call_tool', stamp)).error.message).toContain('call_write_tool');
    expect((await client.tool('call_tool', { name: 'call_write_tool', arguments: stamp })).ok).toBe(false);
    expect(stamps).toEqual([]);
  });

  test('mistakes get what to try', async () => {
    const { tool } = (await withStamp()).client;
    expect((await tool('get_diagnostic')).error).toEqual({
      code: 'tool_not_available',
      message: expect.stringContaining('Nearest: get_diagnostics'),
    });
    expect((await tool('ship_design_draft')).error).toEqual({
      code: 'tool_not_available',
      message: expect.stringContaining('does not offer ship_design_draft'),
    });
    expect((await tool('get_ide_context')).error.message).toContain('needs an editor');
    expect((await tool('parse_pdx_fragment', { cod: 'a' })).error.message).toBe(
      'parse_pdx_fragment has no argument "cod". Nearest: code. code is required. Call it as parse_pdx_fragment({code}).',
    );
    expect((await tool('stamp_flag', { colour: 'green' })).error.message).toMatch(/colour: .*"red"\|"blue"/);
    expect((await tool('stamp_flag', { colour: 'red', dryRun: true })).error.code).toBe('invalid_arguments');
    expect(await tool('analyze_diagnostic_error', { code: 'CW001', file: null, fil: 'a' })).toMatchObject({
      ok: true,
      warnings: [expect.stringContaining('ignored')],
    });
  });
});

describe('gating', () => {
  test('the read-only switch acts at once on every route', async () => {
    const { client, settings, stamps } = await withStamp();
    const mcp = await client.mcp();
    const stamp = { name: 'stamp_flag', arguments: { colour: 'red' } };
    expect(envelopeOf((await client.rpc('tools/call', { ...stamp, readOnly: true })).result).error.code).toBe(
      'read_only',
    );
    settings.readOnly = true;
    const answers = [
      (await client.rpc('tools/call', { ...stamp, readOnly: false, allowDomainWrites: true })).result,
      await mcp.callTool(stamp),
      await mcp.callTool({ name: 'call_write_tool', arguments: stamp }),
    ];
    for (const answer of answers) expect([answer.isError, envelopeOf(answer).error.code]).toEqual([true, 'read_only']);
    expect(
      (await client.rpc('tools/list')).result.tools.filter(({ annotations }: any) => !annotations.readOnlyHint),
    ).toEqual([]);
    expect(stamps).toEqual([]);
    settings.readOnly = false;
    expect((await mcp.callTool(stamp)).isError).toBe(false);
  });

  test('an ambiguous workspace offers nothing', async () => {
    const folder = tempFolder();
    for (const name of ['a', 'b']) cpSync(EXAMPLE_MOD, join(folder, name), { recursive: true });
    const { client } = await withStamp(folder);
    expect([(await client.rpc('tools/list')).result, (await client.rpc('resources/list')).result]).toEqual([
      { tools: [] },
      { resources: [] },
    ]);
    expect((await (await client.mcp()).listTools()).tools).toEqual([]);
    expect(await client.tool('stamp_flag', { colour: 'red' })).toMatchObject({
      status: 'denied',
      error: { code: 'project_ambiguous' },
    });
    expect((await client.resource('cwtools://knowledge/game')).error.code).toBe('project_ambiguous');
    expect(await client.command('getAllDiagnostics')).toMatchObject({ ok: false, code: 'project_ambiguous' });
  });

  test('a workspace of rule files offers only their tools and one resource', async () => {
    const { client } = await withStamp(EXAMPLE_RULES);
    const offered = TOOLS.filter(({ cwtOnly }) => cwtOnly).map(({ name }) => name);
    expect([names((await client.rpc('tools/list')).result), names(await (await client.mcp()).listTools())]).toEqual([
      offered,
      offered,
    ]);
    expect((await client.tool('parse_pdx_fragment', { code: '' })).error.code).toBe('tool_not_available_in_cwt_only');
    expect((await client.rpc('resources/list')).result.resources).toMatchObject([
      { uri: 'cwtools://knowledge/diagnostic-routing' },
    ]);
    expect((await client.resource('cwtools://knowledge/game')).error.code).toBe('resource_not_available_in_cwt_only');
  });

  test('every answer about an unknown game says so', async () => {
    const { client } = await withStamp(tempFolder({ 'descriptor.mod': 'name = "x"' }));
    expect((await client.tool('list_tool_groups')).warnings).toEqual([expect.stringContaining('game is unknown')]);
  });
});

describe("another extension's tool", () => {
  test('cannot take a name, must be well formed, and can be withdrawn', async () => {
    const { bridge, client, registration } = await withStamp();
    const valid = { name: 'get_diagnostics', description: 'x', inputSchema: { type: 'object' }, run: () => null };
    expect(() => bridge.registerTool(valid)).toThrow(/already/);
    expect(() => bridge.registerTool({ ...valid, name: 'Bad Name' })).toThrow(/lower-case/);
    registration.dispose();
    expect((await client.tool('stamp_flag', { colour: 'red' })).error.code).toBe('tool_not_available');
  });

  test('is bounded, and fails alone', async () => {
    const { bridge, client } = await withStamp();
    const common = { description: 'x', inputSchema: { type: 'object' }, readOnly: true };
    bridge.registerTool({ ...common, name: 'long', run: () => ({ lines: Array(20_000).fill('a line') }) });
    bridge.registerTool({ ...common, name: 'broken', run: () => Promise.reject(new Error('out of paint')) });
    const { result } = await client.rpc('tools/call', { name: 'long' });
    expect(result.content[0].text.length).toBeLessThanOrEqual(30_000);
    expect(envelopeOf(result)).toMatchObject({
      status: 'partial',
      warnings: [expect.stringContaining('lines was cut short')],
    });
    expect((await client.tool('broken')).error).toEqual({ code: 'tool_failed', message: 'out of paint' });
  });
});

test.skipIf(process.platform === 'win32')(
  "resources include the mod's and the user's skills, but none linked from outside",
  async () => {
    const text = '\uFEFF---\r\nname: x\r\ndescription: >\r\n  Adds an\r\n  event\r\n---\r\n# Steps';
    const mod = exampleMod({ '.agents/skills/新 event/SKILL.md': text });
    symlinkSync(tempFolder({ 'SKILL.md': 'secret' }), join(mod, '.agents/skills/linked'));
    const { connect, home } = await openWindow(mod);
    writeFiles(home, { '.cwtools/skills/mine/SKILL.md': 'No header' });
    const { resource, mcp } = connect();

    const { skills } = await resource('cwtools://skills/catalog');
    expect(skills).toMatchObject([
      { name: '新 event', description: 'Adds an event', source: 'workspace' },
      { name: 'mine', source: 'user' },
    ]);
    const client = await mcp();
    expect((await client.listResources()).resources).toContainEqual(expect.objectContaining({ uri: skills[0].uri }));
    expect((await client.readResource({ uri: skills[0].uri })).contents).toMatchObject([
      { mimeType: 'text/markdown', text },
    ]);
    expect((await resource('cwtools://skills/linked')).error.code).toBe('skill_not_found');
    expect((await resource('cwtools://knowledge/gam')).error.message).toContain('cwtools://knowledge/game');
    expect((await resource('cwtools://knowledge/workflow-hints')).hints.join()).toContain('check_edit');
    expect(
      (await resource('cwtools://knowledge/diagnostic-routing')).routes.map(({ category }: any) => category),
    ).toEqual(expect.arrayContaining(['syntax', 'localisation', 'scope', 'reference', 'shader', 'ide']));
  },
);

test('serve --read-only refuses a real write on /rpc and /mcp', async () => {
  const { tool, mcp, mod } = await served(exampleMod(), { args: ['--read-only', '--tools', 'full'] });
  const filePath = 'localisation/english/new_l_english.yml';
  const write = {
    name: 'write_localisation',
    arguments: { filePath, language: 'l_english', entries: [{ key: 'a', value: 'b' }] },
  };
  const client = await mcp();
  expect(names(await client.listTools())).not.toContain(write.name);
  expect([await tool(write.name, write.arguments), envelopeOf(await client.callTool(write))]).toMatchObject([
    { error: { code: 'read_only' } },
    { error: { code: 'read_only' } },
  ]);
  expect(existsSync(join(mod, filePath))).toBe(false);
});
