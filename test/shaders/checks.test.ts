import { expect, test } from 'vitest';
import { engineOn } from '../support/engine';
import { COMMON, OLD } from './fixture';

const GLOW = 'gfx/FX/glow.shader';
const GAME = { 'game/gfx/FX/common.fxh': COMMON };
const MISSPELT = OLD.replace('= pixelglow', '= PixelGlo')
  .replace('Glow, Common', 'Glow, Comon')
  .replace('"BlendState"', 'Add');
const FAULTS = [`${GLOW}:19 CWFX002`, `${GLOW}:34 CWFX001`, `${GLOW}:35 CWFX003`];

test('names are looked up in the includes, in any letter case', () => {
  expect(engineOn({ ...GAME, [GLOW]: OLD.replace('common.fxh', 'Common.FXH') }).problems()).toEqual([]);
  const { engine, root, problems } = engineOn({ ...GAME, [GLOW]: MISSPELT });
  expect(problems()).toEqual(FAULTS);
  expect(engine.diagnostics(`${root}/${GLOW}`)[1]).toMatchObject({
    message: 'Neither this file nor its includes declare the pixel MainCode "PixelGlo". Did you mean "PixelGlow"?',
    fix: { kind: 'replace', text: 'PixelGlow' },
  });
});

test('a MainCode of another stage, or a state of another kind, does not do', () => {
  const text =
    'PixelShader = { MainCode A [[ ]] }\nBlendState B { }\nEffect E { VertexShader = A RasterizerState = B }';
  expect(engineOn({ [GLOW]: text }).problems()).toEqual([`${GLOW}:3 CWFX001`, `${GLOW}:3 CWFX003`]);
});

test('without the game, only a file whose includes are all there is judged', () => {
  const { engine, problems } = engineOn({ [GLOW]: MISSPELT });
  expect(problems()).toEqual([]);
  expect(engine.summary().unchecked).toBe(6);
  expect(engineOn({ [GLOW]: MISSPELT, 'gfx/FX/common.fxh': COMMON }).problems()).toEqual(FAULTS);
});

test('a missing include is one fault, not one for each name that it may hold', () => {
  expect(engineOn({ [GLOW]: OLD }, { closedWorld: true }).problems()).toEqual([`${GLOW}:2 CWFX004`]);
});

test('a header may use what its includer declares', () => {
  const header = { 'gfx/FX/a.fxh': 'MainCode A ConstantBuffers = { Ship } [[ ]]' };
  const includer = { [GLOW]: 'Includes = { "a.fxh" } ConstantBuffer( Ship, 0, 0 ) { }' };
  expect(engineOn(header).problems()).toEqual([]);
  expect(engineOn(header, { closedWorld: true }).problems()).toEqual(['gfx/FX/a.fxh:1 CWFX002']);
  expect(engineOn({ ...header, ...includer }, { closedWorld: true }).problems()).toEqual([]);
});

test('cyclic and ambiguous includes, and one that is never compiled', () => {
  const files = {
    'gfx/FX/a.fxh': 'Includes = { "b.fxh" }',
    'gfx/FX/b.fxh': 'Includes = { "a.fxh" }',
    'gfx/FX/x/c.fxh': '',
    'gfx/FX/y/c.fxh': '',
    'gfx/FX/y/b.fxh': 'Includes = { "b.fxh" "c.fxh" }',
    [GLOW]: 'Includes = { "a.fxh" "x/c.fxh"\n"c.fxh" }\nCode [[\n#if 0\n#include "gone.fxh"\n#endif\n]]',
  };
  expect(engineOn(files, { closedWorld: true }).problems()).toEqual([
    'gfx/FX/a.fxh:1 CWFX004',
    'gfx/FX/b.fxh:1 CWFX004',
    `${GLOW}:2 CWFX004`,
  ]);
});

test('includes past the depth limit', () => {
  const chain = Array.from({ length: 257 }, (_, i) => [`game/gfx/FX/${i}.fxh`, `Includes = { "${i + 1}.fxh" }`]);
  const { problems } = engineOn({ ...Object.fromEntries(chain), [GLOW]: 'Includes = { "0.fxh" }' });
  expect(problems()).toEqual([`${GLOW}:1 CWFX004`]);
});

test('an unsaved header changes the diagnostics of the files that include it', () => {
  const { engine, root, problems } = engineOn({ ...GAME, [GLOW]: OLD });
  expect(problems()).toEqual([]);
  engine.setBuffer(`${root}/gfx/FX/common.fxh`, COMMON.replace('VertexCommon', 'Renamed'), true);
  expect(problems()).toEqual([`${GLOW}:33 CWFX001`, `${GLOW}:37 CWFX001`]);
  engine.closeBuffer(`${root}/gfx/FX/common.fxh`);
  expect(problems()).toEqual([]);
});

test('a comment hides a code', () => {
  expect(engineOn({ [GLOW]: 'Effect E { PixelShader = A } # cwtools-ignore CWFX001' }).problems()).toEqual([]);
});
