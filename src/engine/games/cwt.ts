/** Shorthand for the CWT text of corrections. `schema/amendments.ts` says what the text means. */

const counted =
  (cardinality: string) =>
  (...rules: string[]): string =>
    rules.map((rule) => `\n## cardinality = ${cardinality}\n${rule}\n`).join('');

export const optional = counted('0..1');
export const repeated = counted('0..inf');

export const group = (name: string): string => `alias_name[${name}] = alias_match_left[${name}]`;

/** One rule for each key and shape. Keys are separated by spaces. */
export const keys = (names: string, ...shapes: string[]): string[] =>
  names.split(' ').flatMap((name) => shapes.map((shape) => `${name} = ${shape}`));

/** These shapes take the place of what the rules say about each of the names. */
export const aliases = (groupName: string, names: string, ...shapes: string[]): string =>
  names
    .split(' ')
    .map((name) => `\n## replaces\n${keys(`alias[${groupName}:${name}]`, ...shapes).join('\n')}\n`)
    .join('');

export const amend = (paths: string, rules: string): string => `\n## at = ${paths}\namend = {\n${rules}\n}\n`;

/** In the blocks at these paths, each key may repeat or be left out, and has only the shapes given here. */
export const override = (paths: string, ...rules: string[]): string =>
  amend(paths, repeated(...rules.map((rule) => `## replaces\n${rule}`)));

/** A mod that raises the define widens the range of these keys' numbers. Keys are separated by spaces. */
export const raisedBy = (define: string, names: string): string =>
  keys(names, 'as_before')
    .map((rule) => `\n## raised_by = ${define}\n${rule}\n`)
    .join('');
