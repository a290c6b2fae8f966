/** The declarations around the HLSL, in both dialects. Blocks that it does not know are stepped through. */
import type { Encoding } from '../../base/encoding';
import { HlslReader } from './hlsl';
import { Lexer, type Token } from './lexer';
import { Registers } from './registers';
import { type Declaration, type DeclarationKind, type Named, Shader, type Stage, type StateKind } from './shader';

export const MAX_SHADER_BYTES = 4 * 2 ** 20;

const STAGES = new Map<string, Stage>([
  ['vertexshader', 'vertex'],
  ['pixelshader', 'pixel'],
  ['geometryshader', 'geometry'],
  ['computeshader', 'compute'],
]);
const STATES = new Map<string, StateKind>([
  ['blendstate', 'blend'],
  ['depthstencilstate', 'depth_stencil'],
  ['rasterizerstate', 'rasterizer'],
]);
const KEYWORDS = new Map<string, DeclarationKind>([
  ['effect', 'effect'],
  ['maincode', 'maincode'],
  ['vertexstruct', 'struct'],
  ['struct', 'hlsl_type'],
  ['constantbuffer', 'constantbuffer'],
  ['texturesampler', 'sampler'],
  ['sampler', 'sampler'],
  ...['texture', 'rwtexture', 'buffertexture', 'rwbuffertexture'].map((word) => [word, 'resource'] as const),
  ...[...STATES.keys()].map((word) => [word, 'state'] as const),
]);
/** The only roles of block in which further declarations belong. */
const CONTAINERS = new Set(['file', 'stage', 'maincode', 'samplers']);

interface Block {
  /** A declaration's kind, `stage`, or the key before it in lower case. */
  role: string;
  opener?: Token;
  declaration?: Declaration;
  stage?: Stage;
  mainCode?: Declaration;
  fields?: HlslReader;
}

export function parseShader(bytes: Buffer, encoding: Encoding): Shader {
  const shader = new Shader();
  if (bytes.length > MAX_SHADER_BYTES) {
    const message = `This file was not checked: a shader may have ${MAX_SHADER_BYTES / 2 ** 20} MB at most`;
    shader.complain('CW277', { start: 0, end: 0 }, message);
  } else new Parser(shader, new Lexer(bytes, encoding, shader).run()).run();
  shader.declarations.sort((a, b) => a.start - b.start);
  return shader;
}

class Parser {
  private at = 0;
  private block: Block = { role: 'file' };
  private readonly outer: Block[] = [];
  /** What the next `{` opens. */
  private header?: Omit<Block, 'opener'>;
  /** An old-style MainCode, whose code is still to come. */
  private awaitsCode?: Declaration;
  /** The first block that met something which cannot be inside it. If a `}` is missing, it is this one's. */
  private suspect?: Token;
  /** Code without its `]]` has swallowed some braces, and has been reported. */
  private isDerailed = false;
  private readonly registers: Registers;

  constructor(
    private readonly shader: Shader,
    private readonly tokens: Token[],
  ) {
    this.registers = new Registers(shader);
  }

  run(): void {
    const { tokens, shader } = this;
    for (; this.at < tokens.length; this.at++) {
      const token = tokens[this.at];
      if (token.kind === '{') this.open(token);
      else if (token.kind === '}') this.close(token);
      else if (token.kind === '[[') this.code();
      else if (token.kind === ']]') shader.complain('CWFX104', token, 'This ]] has no [[');
      else if (token.kind !== 'name' || !this.statement(token)) this.block.fields?.read(this.at);
    }
    const unclosed = this.block.opener && (this.suspect ?? this.block.opener);
    if (unclosed && !this.isDerailed) shader.complain('CWFX103', unclosed, 'This { is never closed');
  }

  private peek(distance: number): Token | undefined {
    return this.tokens[this.at + distance];
  }

  /** False for a word that starts nothing. */
  private statement(token: Token): boolean {
    const word = token.text.toLowerCase();
    const { role } = this.block;
    if (this.peek(1)?.kind === '=') return this.assignment(token, word);
    const kind = KEYWORDS.get(word);
    // Elsewhere the same word may be a field's name or a value.
    const looksDeclared = token.isFirstOnLine && (this.peek(1)?.kind === '(' || this.peek(2)?.kind === '{');
    if (kind && (CONTAINERS.has(role) || looksDeclared)) this.declaration(token, kind);
    else if (role === 'includes') this.shader.includes.push(named(token));
    else if (role === 'constantbuffers') this.shader.uses.push({ ...named(token), kind: 'constantbuffer', stage: '' });
    else return false;
    return true;
  }

  private assignment(key: Token, word: string): boolean {
    const value = this.peek(2);
    const { role } = this.block;
    const stage = STAGES.get(word);
    if (value?.kind === '{') {
      if (stage) this.expectAtTop();
      if (role === 'samplers' && !stage)
        this.header = { role: 'sampler', declaration: this.declare('sampler', key, key) };
      else this.header = stage ? { role: 'stage', stage, mainCode: undefined } : { role: word };
      this.at++;
      return true;
    }
    // A key with no value is followed by the next key.
    if (value?.kind !== 'name' || this.peek(3)?.kind === '=') return false;
    const wanted = stage ?? STATES.get(word);
    if (role === 'effect' && wanted && value.text !== '') {
      this.shader.uses.push({ ...named(value), kind: stage ? 'maincode' : 'state', stage: wanted });
    }
    this.at += 2;
    return true;
  }

  private declaration(keyword: Token, kind: DeclarationKind): void {
    const { role, opener } = this.block;
    if (kind === 'effect' || kind === 'state') this.expectAtTop();
    else if (!CONTAINERS.has(role) || role === 'samplers' || (kind === 'maincode' && role === kind)) {
      this.suspect ??= opener;
    }
    const name = kind === 'constantbuffer' && this.peek(1)?.kind === '(' ? this.bufferName() : this.name(keyword);
    const declaration = name && this.declare(kind, keyword, name);
    this.header = { role: kind, declaration };
    if (kind === 'maincode') this.header.mainCode = this.awaitsCode = declaration;
  }

  private name(keyword: Token): Token | undefined {
    const name = this.peek(1);
    const isNextKey = name?.isFirstOnLine && this.peek(2)?.kind === '=';
    if (name?.kind !== 'name' || isNextKey) {
      return void this.shader.complain('CWFX104', keyword, `This ${keyword.text} has no name`);
    }
    this.at++;
    return name;
  }

  /** A buffer may go by numbers alone. */
  private bufferName(): Token | undefined {
    const opener = this.tokens[++this.at];
    const first = this.peek(1);
    while (this.peek(1)?.kind === 'name' || this.peek(1)?.kind === ',') this.at++;
    if (this.peek(1)?.kind !== ')') this.shader.complain('CWFX103', opener, 'This ( is never closed');
    return first?.kind === 'name' && !/^\d/.test(first.text) ? first : undefined;
  }

  private declare(kind: DeclarationKind, keyword: Token, name: Token): Declaration {
    const stage = kind === 'struct' ? 'vertex' : kind === 'maincode' ? this.block.stage : undefined;
    const declaration: Declaration = {
      ...named(name),
      kind,
      stage: stage ?? (kind === 'state' ? STATES.get(keyword.text.toLowerCase()) : undefined) ?? '',
      whole: { start: keyword.start, end: name.end },
      detail: keyword === name ? 'Samplers' : keyword.text,
    };
    this.shader.declarations.push(declaration);
    return declaration;
  }

  private expectAtTop(): void {
    this.suspect ??= this.block.opener;
  }

  private open(opener: Token): void {
    const { stage, mainCode } = this.block;
    this.outer.push(this.block);
    const block: Block = (this.block = { role: '', stage, mainCode, ...this.header, opener });
    if (block.role === 'constantbuffer') block.fields = this.reader(block.mainCode);
    if (block.role === 'maincode') this.awaitsCode = undefined;
    this.header = undefined;
  }

  private close(closer: Token): void {
    const outer = this.outer.pop();
    if (this.block.declaration) this.block.declaration.whole.end = closer.end;
    if (outer) this.block = outer;
    else if (!this.isDerailed) this.shader.complain('CWFX104', closer, 'This } has no {');
    if (this.outer.length === 0) this.suspect = undefined;
    this.header = undefined;
  }

  private code(): void {
    const { tokens, awaitsCode } = this;
    if (!CONTAINERS.has(this.block.role)) this.suspect ??= this.block.opener;
    const reader = this.reader(awaitsCode ?? this.block.mainCode);
    while (tokens[++this.at].kind !== ']]') reader.read(this.at);
    const { start, end } = tokens[this.at];
    if (end > start) reader.reportBrackets();
    else this.isDerailed = true;
    if (awaitsCode) awaitsCode.whole.end = end;
    this.header = this.awaitsCode = undefined;
  }

  private reader(mainCode: Declaration | undefined): HlslReader {
    return new HlslReader(this.shader, this.tokens, this.registers, { stage: this.block.stage, mainCode });
  }
}

const named = ({ text, start, end, condition }: Token): Named => ({ name: text, start, end, condition });
