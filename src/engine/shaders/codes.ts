import { anyOf, quote } from '../base/quote';
import { diagnostic, type DiagnosticKind } from '../lints/diagnostic';
import { AS_THE_PARSER_SAYS, type ParserArgs } from '../lints/whole-file';

const path = 'gfx/FX/a.shader';
const vertexCode = (code: string): string => `VertexShader = { MainCode Main [[ ${code} ]] }`;

type Declared = Pick<DiagnosticKind, 'code' | 'explanation'> & { invalid: string; valid: string };
type Undeclared = { name: string; stage: string };

/** `declaration` makes `use` valid. */
const undeclared = (
  code: string,
  noun: string,
  explanation: string,
  use: string,
  declaration: string,
): DiagnosticKind<Undeclared> =>
  diagnostic({
    code,
    severity: 'warning',
    topic: 'shader',
    explanation,
    advice: 'Correct the name, or include the file that declares it.',
    examples: { path, invalid: use, valid: `${declaration} ${use}` },
    message: ({ name, stage }: Undeclared) =>
      `Neither this file nor its includes declare the ${`${stage.replace('_', '-')} ${noun}`.trim()} ${quote(name)}`,
    subject: ({ name }) => [name],
  });

export const UNDECLARED = {
  maincode: undeclared(
    'CWFX001',
    'MainCode',
    'An Effect names a MainCode that its file and includes do not declare for that stage.',
    'Effect A { VertexShader = "Main" }',
    vertexCode(''),
  ),
  constantbuffer: undeclared(
    'CWFX002',
    'ConstantBuffer',
    'A MainCode names a constant buffer that is not declared.',
    'VertexShader = { MainCode Main ConstantBuffers = { Common } [[ ]] }',
    'ConstantBuffer( Common, 0, 0 ) { }',
  ),
  state: undeclared(
    'CWFX003',
    'state',
    'An Effect names a blend, depth-stencil or rasterizer state that is not declared.',
    'Effect A { BlendState = "Soft" }',
    'BlendState Soft { }',
  ),
};

export const faultyInclude = diagnostic({
  code: 'CWFX004',
  severity: 'warning',
  topic: 'shader',
  explanation: 'A shader include is missing, ambiguous, cyclic or past a limit.',
  advice: 'Name one file that exists, by its path beneath `gfx/FX`, and that does not include this one.',
  examples: {
    path,
    invalid: 'Includes = { "b.fxh" }',
    valid: 'Includes = { "a.fxh" }',
    beside: { 'gfx/FX/a.fxh': '' },
  },
  message: (
    args: { name: string; isCycle: true } | { name: string; paths: string[] } | { limit: number; on: string },
  ) => {
    if ('limit' in args) return `The includes of this file pass the limit of ${args.limit} on ${args.on}`;
    const name = quote(args.name);
    if ('isCycle' in args) return `Including ${name} leads back to this file`;
    return args.paths.length === 0
      ? `The included file ${name} does not exist`
      : `${name} could mean ${anyOf(args.paths)}`;
  },
  subject: (args) => ('name' in args ? [args.name] : []),
});

const ofParser = (
  severity: 'error' | 'warning',
  advice: string,
  { invalid, valid, ...rest }: Declared,
): DiagnosticKind<ParserArgs> =>
  diagnostic({ ...rest, ...AS_THE_PARSER_SAYS, severity, topic: 'shader', advice, examples: { path, invalid, valid } });

export const PARSER_CODES = {
  CWFX101: ofParser('error', 'Add the closing quote.', {
    code: 'CWFX101',
    explanation: 'A string in a shader is not closed on its line.',
    invalid: 'Effect A { Defines = { "FOG } }',
    valid: 'Effect A { Defines = { "FOG" } }',
  }),
  CWFX102: ofParser('error', 'Add the `*/` or the `endif`.', {
    code: 'CWFX102',
    explanation: 'A block comment or a conditional in a shader is never closed.',
    invalid: vertexCode('/* fog'),
    valid: vertexCode('/* fog */'),
  }),
  CWFX103: ofParser('error', 'Add what is missing, or remove what has no partner.', {
    code: 'CWFX103',
    explanation: 'A bracket in a shader is never closed, or an `elif`, `else` or `endif` has no `if`.',
    invalid: 'Effect A {',
    valid: 'Effect A { }',
  }),
  CWFX104: ofParser('error', 'Remove the bracket, or add the name.', {
    code: 'CWFX104',
    explanation: 'A closing bracket in a shader has no opener, or a declaration or macro has no name.',
    invalid: 'Effect A { } }',
    valid: 'Effect A { }',
  }),
  CWFX402: ofParser('warning', 'Move the call to the pixel shader.', {
    code: 'CWFX402',
    explanation: 'Vertex code calls `ddx`, `ddy`, `fwidth` or `clip`.',
    invalid: vertexCode('float main() { return ddx(1); }'),
    valid: vertexCode('float main() { return abs(1); }'),
  }),
  CWFX403: ofParser('warning', 'Give one of them a free register.', {
    code: 'CWFX403',
    explanation: 'Two declarations that can be compiled together claim one register.',
    invalid: vertexCode('Texture2D a : register(t0); Texture2D b : register(t0);'),
    valid: vertexCode('Texture2D a : register(t0); Texture2D b : register(t1);'),
  }),
};
