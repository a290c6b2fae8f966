/** As much of HLSL as the queries need: top-level declarations, registers, and whether brackets match. */
import { namesIn } from './conditions';
import { isDead, type Token } from './lexer';
import type { Binding, Registers } from './registers';
import type { Declaration, DeclarationKind, Shader } from './shader';

/** Immutable, so that each branch of a conditional can start from the same one. */
interface Opener {
  token: Token;
  outer?: Opener;
}

const OPENER_OF: Record<string, string | undefined> = { '}': '{', ')': '(' };
const PIXEL_ONLY = /^(dd[xy](_coarse|_fine)?|fwidth|clip)$/;
const RESOURCE_TYPE = /^(RW)?(Texture|Sampler|sampler|(Structured|ByteAddress)?Buffer)/;
const ENDS_A_VARIABLE = new Set(['=', ';', '[', ':', ',']);
const BLOCK_KINDS = new Map<string, DeclarationKind>([
  ['struct', 'hlsl_type'],
  ['cbuffer', 'resource'],
  ['tbuffer', 'resource'],
]);

/** Reads the tokens of one stretch of code, one at a time. */
export class HlslReader {
  private open?: Opener;
  private readonly conditionals: (Opener | undefined)[] = [];
  /** A branch opens or closes more than it should, so matching depends on which branches are compiled. */
  private isUneven = false;
  private fault?: { token: Token; isOpener: boolean };
  /** Of the top-level statement being read: its names so far, and what it declares. */
  private words: Token[] = [];
  private declaration?: Declaration;

  constructor(
    private readonly shader: Shader,
    private readonly tokens: readonly Token[],
    private readonly registers: Registers,
    private readonly place: Binding['place'],
  ) {}

  read(index: number): void {
    const token = this.tokens[index];
    const { kind } = token;
    if (kind === 'if') this.conditionals.push(this.open);
    else if (kind === 'else' || kind === 'endif') {
      const before = kind === 'else' ? this.conditionals.at(-1) : this.conditionals.pop();
      this.isUneven ||= before !== this.open;
      if (kind === 'else') this.open = before;
    } else if (isDead(token)) return;
    else if (kind === '{' || kind === '(') this.open = { token, outer: this.open };
    else if (kind === '}' || kind === ')') this.close(token);
    else if (kind === 'name') this.name(token, index);
    else if (kind === ';' && !this.open) this.endStatement(token);
  }

  /** One fault at most, since the first throws all later matching off. */
  reportBrackets(): void {
    const fault = this.fault ?? (this.open && { token: this.open.token, isOpener: true });
    if (!fault || this.isUneven) return;
    const { token, isOpener } = fault;
    if (isOpener) this.shader.complain('CWFX103', token, `This ${token.kind} is never closed`);
    else this.shader.complain('CWFX104', token, `This ${token.kind} has no ${OPENER_OF[token.kind]}`);
  }

  private close(token: Token): void {
    const { open } = this;
    if (open && open.token.kind === OPENER_OF[token.kind]) this.open = open.outer;
    else if (open && token.kind === '}') {
      this.fault ??= { token: open.token, isOpener: true };
      while (this.open?.token.kind === '(') this.open = this.open.outer;
      this.open = this.open?.outer;
    } else this.fault ??= { token, isOpener: false };
    if (!this.open && (token.kind === '}' || !this.declaration)) this.endStatement(token);
  }

  private name(token: Token, index: number): void {
    const next = this.tokens[index + 1]?.kind;
    if (next === '(') {
      if (token.text === 'register') return this.bind(index);
      if (this.place.stage === 'vertex' && PIXEL_ONLY.test(token.text)) this.pixelOnly(token);
    }
    if (this.open || this.declaration) return;
    // Neither the argument in `Texture2D<float4>` nor an attribute such as `[unroll]` is a type.
    const before = this.tokens[index - 1].kind;
    if (before === '<' || before === '[') return;
    const type = this.words.at(-1);
    this.words.push(token);
    if (!type) return;
    const block = BLOCK_KINDS.get(type.text);
    if (block) this.declare(block, token, type);
    else if (next === '(') this.declare('hlsl_function', token, type);
    else if (ENDS_A_VARIABLE.has(next)) {
      this.declare(RESOURCE_TYPE.test(type.text) ? 'resource' : 'hlsl_variable', token, type);
    }
  }

  private declare(kind: DeclarationKind, { text: name, start, end, condition }: Token, type: Token): void {
    const whole = { start: this.words[0].start, end };
    this.declaration = { kind, stage: '', name, start, end, whole, condition, detail: type.text };
    this.shader.declarations.push(this.declaration);
  }

  private endStatement({ end }: Token): void {
    if (this.declaration) this.declaration.whole.end = end;
    this.declaration = undefined;
    this.words = [];
  }

  /** `register( t0 )` or `register( t0, space1 )`. */
  private bind(index: number): void {
    const [colon, , , slot, comma, space] = this.tokens.slice(Math.max(0, index - 1), index + 5);
    if (this.open || !this.declaration || colon.kind !== ':' || !/^[a-z]\d+$/i.test(slot?.text ?? '')) return;
    const register =
      comma?.kind === ',' && space && space.text !== 'space0' ? `${slot.text}, ${space.text}` : slot.text;
    this.registers.bind(register.toLowerCase(), { token: slot, owner: this.declaration.name, place: this.place });
  }

  private pixelOnly(token: Token): void {
    if (namesIn(token.condition).some((name) => /^(PIXEL|VERTEX)_SHADER$/.test(name))) return;
    this.shader.complain('CWFX402', token, `${token.text} works only in pixel code, and this is vertex code`);
  }
}
