/** A definition is held as a template for a while, and filled with typed values. Nothing is written. */
import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { ask } from '../../calls/model';
import { displayPath, existingFile } from '../../calls/paths';
import { FILE, name, readTool } from '../../calls/read-tool';
import { type Tool, ToolError } from '../../calls/tool';
import { sha256 } from '../../writes/change';
import { SCALAR_VALUES } from '../../writes/values';

const LIFETIME_MS = 15 * 60_000;
const MOST_HELD = 64;
const MOST_SLOTS = 64;

const slotType = z.enum(['identifier', 'string', 'number', 'boolean']);

interface Slot {
  name: string;
  required: boolean;
  type: z.output<typeof slotType>;
  occurrences: number;
}

interface Artifact {
  folder: string;
  file: string;
  name: string;
  slots: Slot[];
  sourceHash: string;
  expires: number;
}

/** The oldest first. */
const held = new Map<string, Artifact>();

const bySlot = <T extends z.ZodType>(value: T): z.ZodRecord<z.ZodString, T> =>
  z
    .record(z.string().regex(/^\$[A-Za-z_]\w*\$$/), value)
    .refine((all) => Object.keys(all).length <= MOST_SLOTS, `At most ${MOST_SLOTS} slots`);

const notExtracted = (message: string): ToolError => new ToolError('archetype_extract_failed', message);
const notFilled = (message: string): ToolError => new ToolError('archetype_instantiate_failed', message);

const extractArchetypeSlots = readTool({
  name: 'extract_archetype_slots',
  group: 'lookup',
  description:
    'Holds a definition, such as a scripted effect, as a template for 15 minutes. Its slots are the values that are one whole $NAME$. instantiate_archetype fills them. It gives no lines.',
  input: z.object({
    filePath: FILE,
    definitionIdentity: name("The definition's id"),
    definitionPath: name('The same file').optional(),
    placeholders: bySlot(z.union([slotType, z.strictObject({ type: slotType, required: z.boolean().optional() })]))
      .refine((all) => Object.keys(all).length > 0, 'Give at least one slot')
      .describe(
        'Such as {"$AMOUNT$": "number"}. A type is identifier, string (in quotes), number or boolean, or {type, required: false}',
      ),
  }),
  async run({ filePath, definitionIdentity, definitionPath = filePath, placeholders }, context) {
    const file = await existingFile(context, filePath);
    if (file !== (await existingFile(context, definitionPath)))
      throw notExtracted('definitionPath names another file.');
    const source = await ask(context, 'archetype', { file, name: definitionIdentity }).catch((error: unknown) => {
      const isUnknown = error instanceof ToolError && error.code === 'symbol_not_found';
      throw isUnknown ? new ToolError('archetype_extract_failed', error.message, 'error', error.data) : error;
    });
    const slots = Object.keys(placeholders)
      .sort()
      .map((slot): Slot => {
        const given = placeholders[slot];
        const { type, required = true } = typeof given === 'string' ? { type: given } : given;
        const places = source.slots.filter((each) => each.name === slot);
        if (required && places.length === 0) {
          const present = [...new Set(source.slots.map((each) => each.name))].join(', ') || 'none';
          throw notExtracted(`No value of ${definitionIdentity} is ${slot}. Its slots are: ${present}.`);
        }
        if (places.some(({ isQuoted }) => isQuoted !== (type === 'string')))
          throw notExtracted(`${slot} cannot be of type ${type}: a slot is a string if and only if it is in quotes.`);
        return { name: slot, required, type, occurrences: places.length };
      });

    const { sourceHash } = source;
    const artifactId = `arch_${randomBytes(24).toString('base64url')}`;
    const expires = Date.now() + LIFETIME_MS;
    held.set(artifactId, { folder: context.host.folder, file, name: definitionIdentity, slots, sourceHash, expires });
    if (held.size > MOST_HELD) held.delete(held.keys().next().value as string);
    const immutableHash = sha256(Buffer.from(JSON.stringify([source.content, slots])));
    return {
      success: true,
      artifact: {
        artifactId,
        definitionIdentity,
        definitionPath: displayPath(context, file),
        sourceHash,
        contract: { slots, immutableHash },
        expiresAt: new Date(expires).toISOString(),
      },
    };
  },
});

const instantiateArchetype = readTool({
  name: 'instantiate_archetype',
  group: 'lookup',
  description:
    'Fills a template of extract_archetype_slots and returns its text. It writes nothing, and is refused once the source file has changed. It gives no lines.',
  input: z.object({
    artifactId: name('From extract_archetype_slots'),
    values: bySlot(z.discriminatedUnion('kind', SCALAR_VALUES)).describe(
      'Such as {"$AMOUNT$": {"kind": "number", "value": 5}}',
    ),
  }),
  async run({ artifactId, values }, context) {
    const artifact = held.get(artifactId);
    if (artifact?.folder !== context.host.folder || artifact.expires <= Date.now())
      throw notFilled('That template is unknown or has expired. Call extract_archetype_slots again.');
    const { file, slots } = artifact;
    const stranger = Object.keys(values).find((given) => !slots.some((slot) => slot.name === given));
    if (stranger) throw notFilled(`${stranger} is not among its slots: ${slots.map((slot) => slot.name).join(', ')}.`);
    for (const slot of slots) {
      const value = values[slot.name];
      if (value ? value.kind !== slot.type : slot.required)
        throw notFilled(`${slot.name} needs a value of kind ${slot.type}.`);
    }
    const changed = notFilled(`${displayPath(context, file)} has changed. Call extract_archetype_slots again.`);
    const filled = await ask(context, 'archetype', { file, name: artifact.name, values }).catch((error: unknown) => {
      const isGone = error instanceof ToolError && (error.data as { status?: string })?.status === 'not_found';
      throw isGone ? changed : error;
    });
    if (filled.sourceHash !== artifact.sourceHash) throw changed;
    // A `$NAME$` in a key or inside a word is no slot.
    const unfilled = [...new Set(filled.content.replace(/#.*/g, '').match(/\$[A-Za-z_]\w*\$/g))];
    return { success: true, content: filled.content, unfilled: unfilled.length > 0 ? unfilled : undefined };
  },
});

export const ARCHETYPE_TOOLS: readonly Tool[] = [extractArchetypeSlots, instantiateArchetype];
