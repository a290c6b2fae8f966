/** The arguments of `typed_pdx_write`. Nothing that passes here can break out of its place in the script. */
import { z } from 'zod';
import type { ScriptEntry, ScriptValue, TypedOperation } from '../../../lsp/contract';
import { SCALAR_VALUES, word } from '../../writes/values';

const MAX_DEPTH = 8;
const MAX_NODES = 256;

/** Only looked up, never written, so it may be spelt in any way. */
const existingName = z.string().min(1).max(256);

const value: z.ZodType<ScriptValue> = z
  .lazy(() =>
    z.discriminatedUnion('kind', [
      ...SCALAR_VALUES,
      z.strictObject({ kind: z.literal('list'), values: z.array(value) }),
      z.strictObject({ kind: z.literal('block'), entries: z.array(entry) }),
    ]),
  )
  .meta({ id: 'value' });

const entry: z.ZodType<ScriptEntry> = z
  .strictObject({ key: word, operator: z.enum(['=', '==', '!=', '<', '<=', '>', '>=', '?=']).optional(), value })
  .meta({ id: 'entry' });

const step = z
  .strictObject({
    key: existingName,
    occurrence: z.int().min(1).optional().describe('From 1; needed when the key repeats'),
  })
  .meta({ id: 'step' });
const path = z.array(step).min(1).max(MAX_DEPTH);
const blockPath = z
  .array(step)
  .max(MAX_DEPTH)
  .default([])
  .describe('The block to add to; [] for the definition itself');
const entries = z.array(entry).optional();
const target = existingName.describe('A top-level block, by its key or its own id');
const containerPath = z.array(existingName).max(MAX_DEPTH).optional().describe('Nested blocks to go into');

const override = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('set'), path, value }),
  z.strictObject({ action: z.literal('delete'), path }),
  z.strictObject({ action: z.literal('append'), path: blockPath, entry }),
]);

const lacking = (key: string) => (given: ScriptEntry) => given.key.toLowerCase() !== key;
const inTarget = { target, containerPath };

const shapes = z.discriminatedUnion('operation', [
  z.strictObject({
    operation: z.literal('clone_definition'),
    source: target,
    newSymbol: word,
    overrides: z.array(override).max(64).optional(),
  }),
  z.strictObject({ operation: z.literal('set_definition_field'), target, path, value }),
  z.strictObject({ operation: z.literal('delete_definition_field'), target, path }),
  z.strictObject({ operation: z.literal('add_definition_field'), target, path: blockPath, entry }),
  z.strictObject({
    operation: z.literal('add_event_call'),
    ...inTarget,
    callType: word.describe('Such as country_event; games that have only trigger_event get that'),
    eventId: word,
    days: z.int().min(0).optional(),
  }),
  z.strictObject({ operation: z.literal('add_event_option'), target, name: word, fields: entries }),
  z.strictObject({ operation: z.literal('append_trigger_condition'), ...inTarget, condition: entry }),
  z.strictObject({
    operation: z.literal('instantiate_inline_script'),
    ...inTarget,
    script: z
      .string()
      .max(256)
      .regex(/^[\w.@$-]+(\/[\w.@$-]+)*$/, 'Expected a path such as jobs/dock_upkeep'),
    arguments: z.array(entry.refine(lacking('script'), 'An argument may not be named script')).optional(),
  }),
  z.strictObject({
    operation: z.enum(['add_scripted_effect_call', 'add_scripted_trigger_call']),
    ...inTarget,
    script: word,
    arguments: entries,
  }),
  z.strictObject({
    operation: z.literal('add_on_action_entry'),
    target,
    entry: entry.refine(lacking('id'), 'The key may not be id'),
  }),
  z.strictObject({ operation: z.enum(['bind_event_target', 'clear_event_target']), ...inTarget, eventTarget: word }),
  z.strictObject({
    operation: z.literal('add_variable_transition'),
    ...inTarget,
    transition: z.enum(['set_variable', 'change_variable', 'multiply_variable', 'divide_variable']),
    variable: word,
    value: z.preprocess((given) => (typeof given === 'number' ? { kind: 'number', value: given } : given), value),
  }),
]);

/** Stops early, so that an enormous argument is refused before anything recurses into it. */
function isSmall(
  given: unknown,
  depth: number = 0,
  seen: { nodes: number } = { nodes: 0 },
  level: number = 0,
): boolean {
  if (typeof given !== 'object' || given === null) return true;
  const isValue = 'kind' in given;
  if (level > 4 * MAX_DEPTH || (isValue && (++depth > MAX_DEPTH || ++seen.nodes > MAX_NODES))) return false;
  return Object.values(given).every((part) => isSmall(part, depth, seen, level + 1));
}

export const operation: z.ZodType<TypedOperation> = z
  .preprocess((given, context) => {
    if (!isSmall(given))
      context.addIssue(`At most ${MAX_NODES} values, nested ${MAX_DEPTH} deep; use edit_script for more`);
    return given;
  }, shapes)
  .meta({ type: 'object', description: 'One edit. Its kind is in its own field `operation`' });
