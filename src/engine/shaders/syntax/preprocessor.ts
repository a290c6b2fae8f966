import type { Span } from '../../syntax/tree';
import { ALWAYS, both, type Condition, defined, not, parseCondition } from './conditions';
import type { Shader } from './shader';

interface Conditional extends Span {
  outer: Condition;
  /** That no branch so far was taken. */
  rest: Condition;
}

const DIRECTIVE = /^.\s*(\w*)\s*/;
const MACRO = /^(\w+)(\([^)]*\))?/;
const INCLUDED_SHADER = /^["<]([^">]*\.(?:fxh|shader))[">]/i;

/** Follows the directives of one stretch of text. Every branch is kept, each under its own condition. */
export class Preprocessor {
  private readonly open: Conditional[] = [];

  constructor(
    private readonly shader: Shader,
    public condition: Condition = ALWAYS,
  ) {}

  /** Takes a directive from its sigil on, without comments. Tells how it moves between branches, if it does. */
  read(line: string, start: number): 'if' | 'else' | 'endif' | undefined {
    const [head, word] = DIRECTIVE.exec(line) ?? ['', ''];
    const argument = line.slice(head.length).trimEnd();
    const span = { start, end: start + head.trimEnd().length };
    const argumentStart = start + head.length;
    if (word === 'define') this.define(argument, argumentStart, span);
    else if (word === 'include') this.include(argument, argumentStart);
    else if (word === 'if' || word === 'ifdef' || word === 'ifndef') {
      this.open.push({ ...span, outer: this.condition, rest: ALWAYS });
      this.enter(word === 'if' ? parseCondition(argument) : this.testOfName(word, argument, span));
      return 'if';
    } else if (word === 'elif' || word === 'else' || word === 'endif') {
      if (this.open.length === 0) return void this.shader.complain('CWFX103', span, `This ${word} has no if`);
      if (word === 'endif') this.condition = (this.open.pop() as Conditional).outer;
      else this.enter(word === 'else' ? ALWAYS : parseCondition(argument));
      return word === 'endif' ? 'endif' : 'else';
    }
  }

  finish(): void {
    for (const each of this.open) this.shader.complain('CWFX102', each, 'This conditional has no endif');
  }

  private testOfName(word: 'ifdef' | 'ifndef', argument: string, span: Span): Condition {
    const name = MACRO.exec(argument)?.[1];
    if (name === undefined) this.shader.complain('CWFX104', span, `This ${word} names no macro`);
    const test = name === undefined ? parseCondition(argument) : defined(name);
    return word === 'ifdef' ? test : not(test);
  }

  private enter(test: Condition): void {
    const conditional = this.open[this.open.length - 1];
    this.condition = both(conditional.outer, both(conditional.rest, test));
    conditional.rest = both(conditional.rest, not(test));
    this.shader.conditions.push(this.condition);
  }

  private define(argument: string, start: number, directive: Span): void {
    const match = MACRO.exec(argument);
    if (!match) return this.shader.complain('CWFX104', directive, 'This macro has no name');
    const [head, name, parameters] = match;
    this.shader.declarations.push({
      kind: 'macro',
      stage: '',
      name,
      start,
      end: start + name.length,
      whole: { start: directive.start, end: start + argument.length },
      condition: this.condition,
      detail: argument.slice(head.length).replace(/\s+/g, ' ').trim().slice(0, 200),
      takesArguments: parameters !== undefined,
    });
  }

  private include(argument: string, start: number): void {
    const [quoted, name] = INCLUDED_SHADER.exec(argument) ?? [];
    if (quoted) this.shader.includes.push({ name, start, end: start + quoted.length, condition: this.condition });
  }
}
