const TOKEN = /\s*(\d+\.?\d*|\.\d+|@?[A-Za-z_][\w.]*|\S)/gy;
/** The games compute in fixed point, where dividing by zero gives the largest value. Mods use that to branch. */
const DIVISION_BY_ZERO = 2 ** 31 - 1;
const MAX_LENGTH = 2000;

/** The value of `@[ ... ]`, or undefined when it is malformed or names an unknown constant. */
export function evaluateMaths(text: string, constant: (name: string) => number | undefined): number | undefined {
  const body = /^@\\?\[(.*)\]$/s.exec(text)?.[1];
  if (body === undefined || body.length > MAX_LENGTH) return undefined;
  const tokens = Array.from(body.matchAll(TOKEN), (match) => match[1]);
  let next = 0;
  const take = (token: string): boolean => tokens[next] === token && ++next > 0;
  const enclosed = (closer: string): number => {
    const value = sum();
    return take(closer) ? value : NaN;
  };

  function operand(): number {
    if (take('-')) return -operand();
    if (take('+')) return operand();
    if (take('(')) return enclosed(')');
    if (take('|')) return Math.abs(enclosed('|'));
    const token = tokens[next++] ?? '';
    return /^@?[A-Za-z_]/.test(token) ? (constant(token.replace('@', '')) ?? NaN) : parseFloat(token);
  }

  function product(): number {
    for (let value = operand(); ;) {
      if (take('*')) value *= operand();
      else if (take('%')) value %= operand();
      else if (take('/')) {
        const divisor = operand();
        value = divisor === 0 && !Number.isNaN(value) ? DIVISION_BY_ZERO : value / divisor;
      } else return value;
    }
  }

  function sum(): number {
    for (let value = product(); ;) {
      if (take('+')) value += product();
      else if (take('-')) value -= product();
      else return value;
    }
  }

  const value = sum();
  return next === tokens.length && Number.isFinite(value) ? Math.round(value * 1e5) / 1e5 + 0 : undefined;
}
