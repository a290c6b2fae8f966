import { z } from 'zod';
import { type Tool, ToolError } from './tool';
import { suggest } from './wording';

export interface InputSchema {
  [keyword: string]: unknown;
  type: 'object';
  properties?: Record<string, { type?: string; description?: string; enum?: unknown[]; default?: unknown }>;
  required?: string[];
}

/** The public catalogue has several names for one idea. Every tool also takes the common one. */
export const COMMON_NAMES: Readonly<Record<string, string>> = {
  filePath: 'file',
  target: 'file',
  directory: 'file',
  identifier: 'name',
  symbol: 'name',
  symbolName: 'name',
  typeName: 'type',
};

const schemas = new WeakMap<Tool, InputSchema>();

export function inputSchemaOf(tool: Tool): InputSchema {
  let schema = schemas.get(tool);
  if (!schema) {
    schema = { ...(tool.inputSchema ?? z.toJSONSchema(tool.input, { io: 'input' })), type: 'object' };
    delete schema.$schema;
    schemas.set(tool, schema);
  }
  return schema;
}

export function describeIssues(error: z.ZodError, shown: (name: string) => string = String): string {
  return error.issues
    .slice(0, 5)
    .map(({ path, message }) => {
      const name = shown(z.core.toDotPath(path));
      if (message.endsWith('received undefined')) return `${name} is required.`;
      return `${name ? `${name}: ` : ''}${message.replace(/\.?$/, '.')}`;
    })
    .join(' ');
}

/** Some models and clients send an object or an array as JSON text. Other text is left for the schema to refuse. */
function decoded(value: unknown, type: string | undefined): unknown {
  if (typeof value !== 'string' || (type !== 'object' && type !== 'array')) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** An unknown argument refuses a write, which might otherwise do something unmeant; a read goes on with a warning. */
export function parseArguments(
  tool: Tool,
  given: unknown,
  isBrief: boolean = false,
): { input: Record<string, unknown>; warnings: string[] } {
  const { properties = {}, required = [], additionalProperties } = inputSchemaOf(tool);
  const names = Object.keys(properties);
  const shown = (name: string): string => (isBrief && !tool.inputSchema && COMMON_NAMES[name]) || name;
  const refuse = (problem: string): never => {
    const marked = names.map((name) => `${shown(name)}${required.includes(name) ? '' : '?'}`);
    const usage = [...new Set(marked)].join(', ');
    throw new ToolError('invalid_arguments', `${problem} Call it as ${tool.name}({${usage}}).`);
  };

  given = decoded(given, 'object') ?? {};
  if (typeof given !== 'object' || Array.isArray(given)) refuse('The arguments must be an object.');
  const ownName = (name: string): string =>
    names.includes(name) || additionalProperties
      ? name
      : (names.find((own) => COMMON_NAMES[own] === name && !(own in (given as object))) ?? name);
  // Some models fill every optional argument with null.
  const entries = Object.entries(given as object)
    .map(([name, value]) => [ownName(name), decoded(value, properties[name]?.type)] as const)
    .filter(([, value]) => value !== null);
  const warnings = entries
    .filter(([name]) => !names.includes(name) && !additionalProperties)
    .slice(0, 5)
    .map(([name]) => `${tool.name} has no argument "${name.slice(0, 80)}".${suggest(name, names.map(shown))}`);

  const parsed = tool.input.safeParse(Object.fromEntries(entries));
  if (!parsed.success) return refuse([...warnings, describeIssues(parsed.error, shown)].join(' '));
  if (warnings.length > 0 && tool.access !== 'read') refuse(warnings.join(' '));
  return { input: parsed.data, warnings: warnings.map((warning) => `${warning} It was ignored.`) };
}
