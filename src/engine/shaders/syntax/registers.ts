import { both, canHold } from './conditions';
import type { Token } from './lexer';
import type { Declaration, Shader, Stage } from './shader';

export interface Binding {
  token: Token;
  owner: string;
  /** Two stages, or two MainCodes, are never compiled together. */
  place: { stage?: Stage; mainCode?: Declaration };
}

/** Earlier holders of a register that a new one is compared with, and comparisons in one file. They keep time linear. */
const MAX_RIVALS = 8;
const MAX_COMPARISONS = 256;

const overlap = <T>(a: T | undefined, b: T | undefined): boolean => !a || !b || a === b;

/** Finds declarations of one file that claim the same register. */
export class Registers {
  private readonly holders = new Map<string, Binding[]>();
  private comparisons = 0;

  constructor(private readonly shader: Shader) {}

  bind(register: string, binding: Binding): void {
    const holders = this.holders.get(register) ?? [];
    const rival = holders.find((holder) => this.clash(holder, binding));
    if (rival) {
      this.shader.complain('CWFX403', binding.token, `Register ${register} is already taken by ${rival.owner}`);
    } else this.holders.set(register, [...holders.slice(1 - MAX_RIVALS), binding]);
  }

  private clash(a: Binding, b: Binding): boolean {
    if (!overlap(a.place.stage, b.place.stage) || !overlap(a.place.mainCode, b.place.mainCode)) return false;
    return this.comparisons++ < MAX_COMPARISONS && canHold(both(a.token.condition, b.token.condition)) === true;
  }
}
