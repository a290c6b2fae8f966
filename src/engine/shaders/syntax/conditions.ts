/** Presence conditions: under which macros a region of a shader is compiled. */

/** Undefined where the condition holds something that only the real preprocessor could work out. */
export type Truth = boolean | undefined;

export type Condition = { size: number } & (
  | { kind: 'constant'; value: boolean }
  | { kind: 'defined' | 'unknown'; text: string }
  | { kind: 'not'; inner: Condition }
  | { kind: '&&' | '||' | '==' | '!='; left: Condition; right: Condition }
);

/** In operators and operands. A larger condition is unknown, which bounds both recursion and time. */
const MAX_SIZE = 100;
const MAX_NAMES = 12;
const PRECEDENCE = [['||'], ['&&'], ['==', '!=']] as const;
const NAME = /^[A-Za-z_]\w*$/;

export const ALWAYS: Condition = { kind: 'constant', value: true, size: 1 };
const NEVER: Condition = { kind: 'constant', value: false, size: 1 };
const unknown = (text: string): Condition => ({ kind: 'unknown', text: text.slice(0, 200), size: 1 });

export const defined = (name: string): Condition => ({ kind: 'defined', text: name, size: 1 });

export function not(inner: Condition): Condition {
  if (inner.kind === 'constant') return inner.value ? NEVER : ALWAYS;
  return inner.kind === 'not' ? inner.inner : { kind: 'not', inner, size: inner.size + 1 };
}

export function both(left: Condition, right: Condition): Condition {
  if (left === ALWAYS || right === NEVER) return right;
  if (right === ALWAYS || left === NEVER) return left;
  const size = left.size + right.size + 1;
  return size > MAX_SIZE ? unknown('too complex') : { kind: '&&', left, right, size };
}

/** The expression of an `#if` or `#elif`. */
export function parseCondition(text: string): Condition {
  const words = text.match(/\w+|&&|\|\||[=!]=|\S/g) ?? [];
  let at = 0;
  const take = (word: string): boolean => words[at] === word && ++at > 0;

  function binary(level: number): Condition | undefined {
    if (level === PRECEDENCE.length) return operand();
    let left = binary(level + 1);
    for (let kind; left && (kind = PRECEDENCE[level].find(take));) {
      const right = binary(level + 1);
      left = right && { kind, left, right, size: left.size + right.size + 1 };
    }
    return left;
  }

  function operand(): Condition | undefined {
    if (take('!')) {
      const inner = operand();
      return inner && not(inner);
    }
    if (take('(')) {
      const inner = binary(0);
      return take(')') ? inner : undefined;
    }
    if (take('defined')) return operand();
    const word = words[at++] ?? '';
    return word === '0' ? NEVER : word === '1' ? ALWAYS : NAME.test(word) ? defined(word) : undefined;
  }

  const condition = words.length <= MAX_SIZE ? binary(0) : undefined;
  return condition && at === words.length ? condition : unknown(text.trim());
}

export function evaluate(condition: Condition, isDefined: (name: string) => boolean): Truth {
  switch (condition.kind) {
    case 'constant':
      return condition.value;
    case 'defined':
      return isDefined(condition.text);
    case 'unknown':
      return undefined;
    case 'not': {
      const inner = evaluate(condition.inner, isDefined);
      return inner === undefined ? undefined : !inner;
    }
  }
  const left = evaluate(condition.left, isDefined);
  const right = evaluate(condition.right, isDefined);
  if (condition.kind === '&&' && (left === false || right === false)) return false;
  if (condition.kind === '||' && (left || right)) return true;
  if (left === undefined || right === undefined) return undefined;
  return condition.kind === '==' ? left === right : condition.kind === '!=' ? left !== right : left;
}

export function namesIn(condition: Condition): string[] {
  if (condition.kind === 'not') return namesIn(condition.inner);
  if ('left' in condition) return [...namesIn(condition.left), ...namesIn(condition.right)];
  return condition.kind === 'defined' ? [condition.text] : [];
}

const known = new WeakMap<Condition, Truth>();

/** Whether some choice of defined macros makes it true. */
export function canHold(condition: Condition): Truth {
  if (condition.kind === 'constant') return condition.value;
  if (!known.has(condition)) known.set(condition, tryEveryChoice(condition));
  return known.get(condition);
}

function tryEveryChoice(condition: Condition): Truth {
  const names = [...new Set(namesIn(condition))];
  if (names.length > MAX_NAMES) return undefined;
  let best: Truth = false;
  for (let choice = 0; choice < 1 << names.length; choice++) {
    const truth = evaluate(condition, (name) => (choice & (1 << names.indexOf(name))) !== 0);
    if (truth) return true;
    if (truth === undefined) best = undefined;
  }
  return best;
}

export function describeCondition(condition: Condition, isNested: boolean = false): string {
  switch (condition.kind) {
    case 'constant':
      return condition.value ? 'Always' : 'Never';
    case 'defined':
      return `Defined "${condition.text}"`;
    case 'unknown':
      return `Unknown (${condition.text})`;
    case 'not':
      return `Not ${describeCondition(condition.inner, true)}`;
  }
  const sides = [condition.left, condition.right].map((side) => describeCondition(side, side.kind !== condition.kind));
  const text = sides.join(` ${condition.kind} `);
  return isNested ? `(${text})` : text;
}
