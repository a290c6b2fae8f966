import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { canHold, describeCondition, parseCondition } from '../../src/engine/shaders/syntax/conditions';
import { MAX_SHADER_BYTES, parseShader } from '../../src/engine/shaders/syntax/parser';
import { hasCorpus, SHARED } from '../support/corpus';
import { BOM } from '../support/files';
import { JOMINI, OLD } from './fixture';

const parse = (text: string) => parseShader(Buffer.from(text), 'utf8');
const declared = (text: string) =>
  parse(text).declarations.map(({ kind, stage, name }) => [kind, stage, name].filter(Boolean).join(' '));

test('the old dialect', () => {
  expect(parse(OLD).problems).toEqual([]);
  expect(declared(OLD)).toEqual([
    'struct vertex VS_OUT',
    'constantbuffer Glow',
    'hlsl_variable vTint',
    'sampler Mask',
    'maincode pixel PixelGlow',
    'macro HALF',
    'hlsl_variable FLIP',
    'resource Detail',
    'hlsl_function main',
    'state blend BlendState',
    'effect Glow',
    'effect GlowShadow',
  ]);
});

test('the Jomini dialect', () => {
  expect(parse(JOMINI).problems).toEqual([]);
  expect(declared(JOMINI)).toEqual([
    'sampler Mask',
    'maincode pixel PS_glow',
    'hlsl_variable Tint',
    'hlsl_type Light',
    'hlsl_function Dim',
    'effect Glow',
  ]);
});

test.each([BOM + OLD, OLD.replaceAll('\n', '\r\n'), OLD.replaceAll('\n', '\r'), `# 模组 é\n${OLD}`])(
  'how a file was saved makes no difference (%#)',
  (text) => {
    expect(declared(text)).toEqual(declared(OLD));
    expect(parse(text).problems).toEqual([]);
  },
);

test.each([
  ['CWFX101', 'Effect A { PixelShader = §"B }'],
  ['CWFX102', '§/* note'],
  ['CWFX102', 'Code [[\n§#ifdef A\n]]'],
  ['CWFX102', 'VertexStruct A {\n§@ifdef B\n};'],
  ['CWFX103', 'Code [[\n§#endif\n]]'],
  ['CWFX103', 'Effect A §{\nPixelShader = B'],
  ['CWFX103', 'Includes = §{\n"a.fxh"'],
  ['CWFX103', 'PixelShader = {\nMainCode A §{\nCode [[ ]]\nMainCode B { }\n}'],
  ['CWFX103', 'PixelShader = {\nMainCode A §[[\nvoid main() { }\n}'],
  ['CWFX103', 'Code [[ void f() { g§( 1; } ]]'],
  ['CWFX103', 'Code [[ void f() §{ ]]'],
  ['CWFX104', 'Code [[ void f() { } §} ]]'],
  ['CWFX104', 'Effect A { } §}'],
  ['CWFX104', '§]]'],
  ['CWFX104', '§Effect { }'],
  ['CWFX104', 'Code [[\n§#define\n]]'],
  ['CWFX402', 'VertexShader = { MainCode A [[ void main() { §ddx( 1 ); } ]] }'],
  ['CWFX403', 'Code [[\nTexture2D A : register( t0 );\n#if X\nTexture2D B : register( §T0 );\n#endif\n]]'],
])('%s, once and in its place, and the rest still counts: %j', (code, marked) => {
  const text = `${marked.replace('§', '')}\nEffect Last\n{ }\n`;
  expect(parse(text).problems).toMatchObject([{ code, start: marked.indexOf('§') }]);
  expect(declared(text)).toContain('effect Last');
});

test.each([
  'Code [[\nvoid f() {\n#ifdef A\nif ( a ) {\n#else\nif ( b ) {\n#endif\n}\n}\n]]',
  'Code [[\n#if 0\nit\'s "broken {\n#endif\n]]',
  'Code [[\n#define OPEN \\\n {\n// a[b[0]] }\n/* { */ ]]',
  'Code [[\n#ifdef A\nTexture2D A : register( t0 );\n#else\nTexture2D B : register( t0 );\n#endif\n]]',
  'Code [[ Texture2D A : register( t0 ); Texture2D B : register( t0, space1 ); sampler C : register( s0 ); ]]',
  'MainCode A [[ sampler A : register( s0 ); ]] MainCode B [[ sampler B : register( s0 ); ]]',
  'Code [[\n[[vk::binding(0)]] Texture2D A;\nEffect local;\n]]',
  'ConstantBuffer( 1, 2 ) { float Effect; float4 Texture; }',
])('nothing is wrong with %j', (text) => expect(parse(text).problems).toEqual([]));

test.each([
  ['defined( A ) && !defined B', 'Defined "A" && Not Defined "B"', true],
  ['(A || B) && !A && !B', '(Defined "A" || Defined "B") && Not Defined "A" && Not Defined "B"', false],
  ['A == 0', 'Defined "A" == Never', true],
  ['LEVEL > 2', 'Unknown (LEVEL > 2)', undefined],
])('the condition %s', (text, described, holds) => {
  expect(describeCondition(parseCondition(text))).toBe(described);
  expect(canHold(parseCondition(text))).toBe(holds);
});

const PIECES = [
  ...['{', '}', '[[', ']]', '[', ']', '(', ')', '"', '=', ';', ':', ',', '/*', '*/', '//', '\\', '\n', '\r', '#', 'é'],
  ...['\n#if ', '\n@ifdef ', '\n#elif ', '\n#else', '\n#endif', '\n#define ', '\n#include ', '!', '&&', '0', 'a '],
  ...['Effect ', 'MainCode ', 'ConstantBuffer', 'VertexShader', 'Includes', 'Samplers', 'struct ', ': register(t0)'],
];

test('any text parses, and every span lies within it', () => {
  const splice = fc.tuple(fc.nat(OLD.length), fc.nat(40), fc.array(fc.constantFrom(...PIECES), { size: 'medium' }));
  fc.assert(
    fc.property(fc.constantFrom('', OLD, JOMINI), splice, (text, [at, cut, pieces]) => {
      const bytes = Buffer.from(text.slice(0, at) + pieces.join('') + text.slice(at + cut));
      const { declarations, includes, uses, problems } = parseShader(bytes, 'utf8');
      const spans = [...declarations, ...declarations.map(({ whole }) => whole), ...includes, ...uses, ...problems];
      return spans.every(({ start, end }) => start >= 0 && start <= end && end <= bytes.length);
    }),
    { seed: 5, numRuns: Number(process.env.CWTOOLS_FUZZ_RUNS ?? 3000) },
  );
});

// At this length, quadratic work or recursion would time out or throw.
test.each([...PIECES, '\n#if A\n#elif B', 'float a : register(t0);', '/**/', 'x]]', '(}'])('30,000 of %j', (piece) => {
  for (const lead of ['', 'Code [[ ', 'Code [[\n#if ']) {
    expect(declared(`Effect First { }\n${lead}${piece.repeat(30_000)}`)[0]).toBe('effect First');
  }
});

test('a file past the limit says that it was not checked', () => {
  expect(parse(' '.repeat(MAX_SHADER_BYTES + 1)).problems).toMatchObject([{ code: 'CW277' }]);
});

describe.skipIf(!hasCorpus)('real shaders', () => {
  test('have no syntax faults, and every Effect and MainCode in them is found', () => {
    const folder = join(SHARED, 'corpus/shaders');
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((f) => /\.(shader|fxh)$/.test(f));
    expect(files).toHaveLength(20);
    for (const file of files) {
      const text = readFileSync(join(folder, file), 'utf8');
      const { problems, declarations } = parse(text);
      const found = declarations.filter(({ kind }) => kind === 'effect' || kind === 'maincode');
      expect(problems, file).toEqual([]);
      expect(found.map(({ name }) => name)).toEqual(text.match(/(?<=^\s*(Effect|MainCode)\s+"?)\w+/gm) ?? []);
    }
  });
});
