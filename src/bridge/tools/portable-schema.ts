/**
 * Gemini takes only a part of JSON Schema, and one tool beyond it fails the whole request. So a listing has no
 * references, `oneOf`, `const` or `additionalProperties`. Calls are still checked against the exact schema.
 */
import { isDeepStrictEqual } from 'node:util';

export interface Schema {
  [keyword: string]: unknown;
  type?: string;
  description?: string;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
}

const MEANING = ['type', 'description', 'enum', 'default', 'required'];
const BOUNDS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems', 'pattern'];

export function portableSchema(root: Schema, withBounds: boolean): Schema {
  const keywords = withBounds ? [...MEANING, ...BOUNDS] : MEANING;
  const convert = (given: Schema, open: string[]): Schema => {
    const { $ref, ...schema } = given;
    if ($ref) {
      const name = $ref.slice($ref.lastIndexOf('/') + 1);
      if (open.includes(name)) return { type: 'object', description: `Like the ${name} around it` };
      return convert({ ...root.$defs?.[name], ...schema }, [...open, name]);
    }
    const result: Schema = Object.fromEntries(Object.entries(schema).filter(([key]) => keywords.includes(key)));
    if ('const' in schema) result.enum = [schema.const];
    if (schema.items) result.items = convert(schema.items, open);
    const properties = Object.entries(schema.properties ?? {}).map(([name, each]) => [name, convert(each, open)]);
    if (properties.length > 0) result.properties = Object.fromEntries(properties);
    const variants = (schema.oneOf ?? schema.anyOf)?.map((each) => convert(each, open));
    if (!variants) return result;
    const merged = union(variants);
    const description = [result.description, merged.description].filter(Boolean).join('. ') || undefined;
    return { ...merged, ...result, description };
  };
  return { properties: {}, ...convert(root, []) };
}

/** Objects become one that has the fields of all. Its description says which of them each kind takes. */
function union(given: Schema[]): Schema {
  const variants = given.filter((each, i) => given.findIndex((other) => isDeepStrictEqual(each, other)) === i);
  const [first] = variants;
  if (variants.length === 1) return first;
  if (variants.every((each) => each.enum && each.type === first.type))
    return { type: first.type, enum: variants.flatMap((each) => each.enum) };
  if (!variants.every(({ properties }) => properties)) {
    const ofEachType = variants.filter(({ type }, i) => variants.findIndex((other) => other.type === type) === i);
    const loosened = ofEachType.map(({ type, items, properties, required }) => ({ type, items, properties, required }));
    return loosened.length === 1 ? loosened[0] : { anyOf: loosened };
  }
  const names = [...new Set(variants.flatMap(({ properties = {} }) => Object.keys(properties)))];
  const required = names.filter((name) => variants.every((each) => each.required?.includes(name)));
  const tag = required.find((name) => variants.every(({ properties }) => properties?.[name].enum));
  const usage = ({ properties = {}, required: needed }: Schema): string => {
    const fields = Object.keys(properties).filter((name) => name !== tag);
    const marked = fields.map((name) => (needed?.includes(name) ? name : `${name}?`));
    return `${tag ? properties[tag].enum?.join(' or ') : ''}(${marked.join(', ')})`;
  };
  return {
    type: 'object',
    description: variants.map(usage).join('; '),
    properties: Object.fromEntries(
      names.map((name) => [
        name,
        union(variants.flatMap(({ properties }): Schema[] => (properties?.[name] ? [properties[name]] : []))),
      ]),
    ),
    required,
  };
}
