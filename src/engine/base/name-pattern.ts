/** A name with parameters in it, such as `give_$WHAT$`, as the texts between them. */
export type NamePattern = string[];

const PARAMETER = /\$[^$]*\$|\[[^\]]*\]/;
/** A pattern with fewer letters than this would fit nearly every name. */
const FEWEST_LETTERS = 3;

export const patternOf = (name: string): NamePattern => name.split(PARAMETER);

export const patternsOf = (names: Iterable<string>): NamePattern[] =>
  Array.from(names, (name) => patternOf(name)).filter((parts) => parts.join('').length >= FEWEST_LETTERS);

/** One text for all names that differ only in what their parameters are called. */
export const withUnnamedParameters = (name: string): string => patternOf(name).join('$$');

export function fitsPattern(text: string, parts: NamePattern): boolean {
  if (!text.startsWith(parts[0]) || !text.endsWith(parts[parts.length - 1])) return false;
  let from = 0;
  return parts.every((part) => (from = text.indexOf(part, from)) >= 0 && (from += part.length) >= 0);
}
