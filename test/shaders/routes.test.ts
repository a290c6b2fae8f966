import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { EXAMPLE_RULES, type Served, startServe } from '../support/bridge';
import { writeFiles } from '../support/files';
import { COMMON, OLD } from './fixture';

const GLOW = 'gfx/FX/glow.shader';
const BUTTON = 'gfx/FX/button.shader';
const effects = (...names: string[]) => names.map((name) => `Effect ${name} { }\n`).join('');
const entry = { game: 'stellaris', game_version: '4.4.6' };
const at = (line: number, character: number) => ({ start: { line, character } });

let folder: string;
let bridge: Served;
const absolute = (path: string) => join(folder, path).replaceAll('\\', '/');
const data = async (name: string, args: object) => (await bridge.tool(name, args)).data;

beforeAll(async () => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'cwtools 模组 #')));
  cpSync(EXAMPLE_RULES, join(folder, 'rules'), { recursive: true });
  writeFiles(folder, {
    'rules/shader/renderer-contracts.json': JSON.stringify({
      contracts: [
        {
          ...entry,
          renderer_subtype: 'normal',
          shader_file: BUTTON,
          effects: ['Up', 'Down'],
          required_inputs: ['textureFile'],
        },
      ],
    }),
    'rules/shader/abi-catalog.json': JSON.stringify({
      entries: [
        { ...entry, entry_kind: 'effect', name: 'Sky', rename_policy: 'forbidden' },
        { ...entry, game_version: '3.0.0', entry_kind: 'effect', name: 'Stars', rename_policy: 'forbidden' },
      ],
    }),
    'game/common/scripted_effects/a.txt': 'a = { }',
    'game/gfx/FX/common.fxh': COMMON,
    'game/gfx/FX/sky.shader': effects('Sky', 'Stars'),
    [`game/${BUTTON}`]: effects('Up', 'Down'),
    'mod/descriptor.mod': 'name = "Glow"\nsupported_version = "v4.4.*"',
    [`mod/${GLOW}`]: OLD,
    [`mod/${BUTTON}`]: effects('Up', 'Pulse'),
    'mod/gfx/FX/broken.shader': 'Includes = { "gone.fxh" }\nEffect Broken {',
    'mod/gfx/FX/many.fxh': Array.from({ length: 200 }, (_, i) => `BlendState Many${i} { }\n`).join(''),
    'mod/gfx/models/orb.asset': 'entity = {\n\tmeshsettings = { shader = "glow" }\n}',
    'mod/interface/orb.gfx': `spriteTypes = { spriteType = {
      name = "GFX_orb" texturefile = "orb.dds" noOfFrames = 3
      effectFile = "gfx\\\\FX\\\\button.lua" } }`,
    'mod/interface/orb.gui': 'guiTypes = { buttonType = { spriteType = "GFX_orb" } }',
  });
  bridge = await startServe(join(folder, 'mod'), {
    rules: join(folder, 'rules'),
    args: ['--game', 'stellaris', '--game-path', join(folder, 'game')],
  });
}, 90_000);

afterAll(async () => {
  await bridge?.stop();
  rmSync(folder, { recursive: true, force: true });
});

test('symbols', async () => {
  const glow = { name: 'Glow', kind: 'effect', origin: 'workspace', classification: 'data_explicit' };
  expect(
    await bridge.command('shader.symbols', { filter: 'GLOW', kind: 'effect', limit: 1, cursor: null }),
  ).toMatchObject({
    ok: true,
    gameVersion: '4.4.6',
    totalCount: 2,
    nextCursor: 1,
    symbols: [{ ...glow, file: absolute(`mod/${GLOW}`), nameRange: { uri: bridge.uri(GLOW), range: at(30, 7) } }],
  });
  expect(await data('query_shader_symbol', { filter: 'flip' })).toMatchObject({
    nextCursor: null,
    symbols: [{ kind: 'hlsl_variable', file: GLOW, presenceCondition: 'Defined "PDX_OPENGL"', range: at(22, 2) }],
  });
});

test('a page that is too long for a model ends early, and the next goes on from there', async () => {
  const names: string[] = [];
  let pages = 0;
  for (let cursor = 0; cursor !== null; pages++) {
    const page = await data('query_shader_symbol', { filter: 'many', limit: 500, cursor });
    names.push(...page.symbols.map(({ name }: any) => name));
    cursor = page.nextCursor;
  }
  expect([pages > 1, names.length, new Set(names).size]).toEqual([true, 200, 200]);
});

test('compile unit', async () => {
  expect(await data('query_shader_compile_unit', { file: GLOW })).toMatchObject({
    root: { path: GLOW },
    members: [{ path: GLOW }, { path: absolute('game/gfx/FX/common.fxh'), origin: 'vanilla', effective: true }],
    problems: [],
  });
  expect((await data('query_shader_compile_unit', { file: absolute('game/gfx/FX/common.fxh') })).includedBy).toEqual([
    GLOW,
  ]);
  expect((await bridge.command('shader.compileUnit', { uri: bridge.uri(BUTTON) })).members).toMatchObject([
    { origin: 'workspace', effective: true },
    { origin: 'vanilla', effective: false },
  ]);
  expect(
    (await bridge.command('shader.compileUnit', { uri: bridge.uri('gfx/FX/broken.shader') })).problems,
  ).toMatchObject([{ kind: 'missing', target: 'gone.fxh', range: { range: at(0, 13) } }]);
});

test('platform variants', async () => {
  const { platforms, conditions, macros } = await bridge.command('shader.variants', { uri: bridge.uri(GLOW) });
  const having = (name: string) =>
    platforms.filter((each: any) => each.activeSymbols.some((s: any) => s.name === name)).map((each: any) => each.name);
  expect([having('FLIP'), having('Detail')]).toEqual([['opengl'], ['directx11', 'pssl']]);
  expect(conditions).toEqual([
    { condition: 'Defined "HAS_UV"', activeVariants: [], unknownVariants: [] },
    { condition: 'Defined "PDX_OPENGL"', activeVariants: ['opengl'], unknownVariants: [] },
    {
      condition: 'Not Defined "PDX_OPENGL" && Unknown (QUALITY > 2)',
      activeVariants: [],
      unknownVariants: ['directx11', 'pssl'],
    },
  ]);
  expect(macros).toMatchObject([{ name: 'HALF', kind: 'function', replacement: '( x / 2 )' }]);
  expect((await data('query_shader_platform_variants', { file: GLOW, limit: 1 })).platforms[1]).toMatchObject({
    activeSymbols: [{ name: 'FLIP', file: GLOW }],
    symbolsTruncated: true,
  });
});

test('callers', async () => {
  expect((await bridge.command('shader.callers', { effectName: 'Glow' })).callers).toMatchObject([
    {
      kind: 'shader_assignment',
      enclosingBlock: 'meshsettings',
      range: { range: { ...at(1, 27), end: { character: 33 } } },
      provenance: { sourceKind: 'asset', confidence: 'explicit' },
    },
  ]);
  expect((await data('query_shader_callers', { effectName: 'Up' })).callers).toMatchObject([
    {
      kind: 'effect_file_selection',
      file: 'interface/orb.gfx',
      interfaceSprite: 'GFX_orb',
      rendererSubtype: 'normal',
      rendererInputs: [{ field: 'texturefile', value: 'orb.dds' }],
      frameCount: 3,
      rendererContract: { valid: false, issues: ['The file declares no Effect Down.'] },
      guiUses: [{ file: 'interface/orb.gui' }],
    },
  ]);
  expect(await data('query_shader_callers', { effectName: 'Nothing' })).toMatchObject({ totalCount: 0, callers: [] });
});

test.each([
  ['glow', 'data_explicit', 'allowed'],
  ['Up', 'effect_file_convention', 'requires_explicit_force'],
  ['Pulse', 'effect_file_convention_candidate', 'denied'],
  ['Sky', 'engine_hardcoded', 'denied'],
  ['Stars', 'engine_or_unreferenced', 'requires_explicit_force'],
])('%s is %s, and its rename is %s', async (effectName, classification, decision) => {
  const { effect } = await bridge.command('shader.reachability', { effectName });
  expect(effect).toMatchObject({ classification, renamePolicy: { decision } });
});

test('reachability of a file', async () => {
  expect(await data('explain_shader_reachability', { file: GLOW })).toMatchObject({
    file: GLOW,
    effects: [
      { name: 'Glow', evidence: [{ file: 'gfx/models/orb.asset' }] },
      { name: 'GlowShadow', evidence: [], provenance: { confidence: 'unknown' } },
    ],
  });
});

test('validation agrees with the diagnostics, and sees a file written a moment ago', async () => {
  const file = 'gfx/FX/broken.shader';
  expect(await bridge.command('shader.validate', { uri: bridge.uri(file) })).toMatchObject({
    count: 2,
    diagnostics: [{ code: 'CWFX004' }, { code: 'CWFX103', severity: 'error', range: { range: at(1, 14) } }],
  });
  expect((await bridge.command('getDiagnosticsFresh', bridge.uri(file))).diagnostics).toMatchObject([
    { code: 'CWFX103' },
    { code: 'CWFX004' },
  ]);
  writeFiles(bridge.mod, { 'gfx/FX/new.shader': 'Effect New { PixelShader = None }' });
  expect((await data('validate_shader', { file: 'gfx/FX/new.shader' })).diagnostics).toMatchObject([
    { code: 'CWFX001', range: at(0, 27) },
  ]);
});

test('comparison with the game', async () => {
  expect((await bridge.command('shader.compareVanilla', { effectName: 'up' })).comparison).toMatchObject({
    name: 'Up',
    effective: [{ origin: 'workspace' }],
    overriddenVanilla: [{ origin: 'vanilla' }],
  });
  expect((await data('compare_shader_with_vanilla', { file: BUTTON })).comparisons).toMatchObject([
    { name: 'Down', effective: [], overriddenVanilla: [{}] },
    { name: 'Pulse', effective: [{ file: BUTTON }], overriddenVanilla: [] },
    { name: 'Up', effective: [{}], overriddenVanilla: [{}] },
  ]);
});

test('the outline nests code under its MainCode', async () => {
  const params = { textDocument: { uri: bridge.uri(GLOW) } };
  const { result } = await bridge.native('cwtools/lspRequest', { method: 'textDocument/documentSymbol', params });
  const names = (symbols: any[]): unknown[] =>
    symbols.map((s) => (s.children?.length ? [s.name, names(s.children)] : s.name));
  expect(names(result)).toEqual([
    'VS_OUT',
    ['Glow', ['vTint']],
    'Mask',
    ['PixelGlow', ['HALF', 'FLIP', 'Detail', 'main']],
    'BlendState',
    'Glow',
    'GlowShadow',
  ]);
});

test('failures say what to try', async () => {
  expect(await bridge.command('shader.reachability', { effectName: 'Glov' })).toEqual({
    ok: false,
    status: 'error',
    operation: 'reachability',
    target: 'Glov',
    error: 'No Effect Glov is declared in the loaded files. Nearest: Glow.',
  });
  expect((await bridge.command('shader.symbols', { limit: 501 })).error).toMatch(/limit/);
  expect((await bridge.command('shader.validate', {})).error).toMatch(/uri/);
  expect((await bridge.command('shader.validate', { uri: bridge.uri('gone.shader') })).error).toMatch(/no file/);
  expect((await bridge.tool('validate_shader', { file: 'interface/orb.gfx' })).error.message).toMatch(/not a .shader/);
  expect((await bridge.tool('validate_shader', { file: '../outside.shader' })).status).toBe('denied');
  expect((await bridge.tool('compare_shader_with_vanilla')).error.code).toBe('invalid_arguments');
});
