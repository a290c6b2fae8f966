/** Short ways to write the arguments of `typed_pdx_write`. */

/** A string is an identifier, unless it starts with a quote. An array is a list, an object a block. */
export function value(given) {
  if (Array.isArray(given)) return { kind: 'list', values: given.map(value) };
  if (typeof given === 'object')
    return { kind: 'block', entries: Object.entries(given).map(([key, item]) => entry(key, item)) };
  if (typeof given !== 'string') return { kind: typeof given, value: given };
  return given.startsWith('"') ? { kind: 'string', value: given.slice(1) } : { kind: 'identifier', value: given };
}

export const entry = (key, given) => ({ key, value: value(given) });

/** `option#2` is the second `option`. */
export const path = (...steps: string[]) =>
  steps
    .map((step) => step.split('#'))
    .map(([key, occurrence]) => ({ key, occurrence: Number(occurrence) || undefined }));
