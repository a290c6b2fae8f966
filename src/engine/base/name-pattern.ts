/** A name with parameters in it, such as `give_$WHAT$`, as the texts between them. */
export type NamePattern = string[];

const PARAMETER = /\$[^$]*\$|\[[^\]]*\]/;
/** A pattern with fewer letters than this would fit nearly every name. */
const FEWEST_LETTERS = 3;

export const patternOf = (name: string): NamePattern => name.split(PARAMETER);

export const patternsOf = (names: Iterable<string>): NamePattern[] =>
  Array.from(names, (name) => patternOf(name)).filter((parts) => parts.join('').length >= FEWEST_LETTERS);

export const fitsPattern = (text: string, parts: NamePattern): boolean =>
  text.startsWith(parts[0]) && text.endsWith(parts[parts.length - 1]) && parts.every((part) => text.includes(part));
