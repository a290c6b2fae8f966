/** What a parsed shader file holds. Spans are byte offsets. */
import type { Span } from '../../syntax/tree';
import type { Condition } from './conditions';

export type Stage = 'vertex' | 'pixel' | 'geometry' | 'compute';
export type StateKind = 'blend' | 'depth_stencil' | 'rasterizer';

export type DeclarationKind =
  | 'effect'
  | 'maincode'
  | 'struct'
  | 'constantbuffer'
  | 'state'
  | 'sampler'
  | 'resource'
  | 'macro'
  | 'hlsl_type'
  | 'hlsl_function'
  | 'hlsl_variable';

export interface Named extends Span {
  name: string;
  condition: Condition;
}

/** Its own span is that of its name. */
export interface Declaration extends Named {
  kind: DeclarationKind;
  /** Of a MainCode, struct or state. A MainCode outside any stage block has none, and serves any stage. */
  stage: Stage | StateKind | '';
  whole: Span;
  /** The keyword or type that declares it; for a macro, its replacement. */
  detail: string;
  takesArguments?: boolean;
}

/** A name that an Effect or a MainCode needs some file of its compile unit to declare. */
export interface Use extends Named {
  kind: 'maincode' | 'constantbuffer' | 'state';
  stage: Declaration['stage'];
}

export interface ShaderProblem extends Span {
  code: 'CWFX101' | 'CWFX102' | 'CWFX103' | 'CWFX104' | 'CWFX402' | 'CWFX403' | 'CW277';
  message: string;
}

export class Shader {
  readonly declarations: Declaration[] = [];
  readonly includes: Named[] = [];
  readonly uses: Use[] = [];
  /** Of every branch of every conditional. */
  readonly conditions: Condition[] = [];
  /** The faults that need no other file to be seen. */
  readonly problems: ShaderProblem[] = [];

  complain(code: ShaderProblem['code'], { start, end }: Span, message: string): void {
    this.problems.push({ code, start, end, message });
  }
}
