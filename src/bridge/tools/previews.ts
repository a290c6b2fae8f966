import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Drawing } from '../../lsp/contract';
import { ask } from '../calls/model';
import { displayPath, existingFile } from '../calls/paths';
import { FILE, flag, name } from '../calls/read-tool';
import { type Tool, tool, type ToolAnswer, type ToolContext, ToolError } from '../calls/tool';
import { count, suggest } from '../calls/wording';
import { pngOf, type Region, touches } from '../previews/svg';
import { queryInterfaceKnowledge } from './interface-knowledge';

/** Clients shrink a larger image. */
const LONGEST_SIDE = 1568;
/** The most of a drawing in which names can still be read at that size. */
const LEGIBLE = { width: 2000, height: 1400 };
const MOST_LISTED = 150;

const viewArguments = {
  id: name("Of the tree, technology folder or window. By default, the file's main one").optional(),
  around: name('The id of an item to put in the middle').optional(),
  whole: flag(false, 'Show all of a large drawing, though its names may be too small to read'),
  switches: z.record(z.string(), z.boolean()).optional().describe('Conditions and parts to turn on or off, by name'),
  theme: z.enum(['dark', 'light']).default('dark'),
};

type View = z.output<z.ZodObject<typeof viewArguments>>;

function regionOf({ bounds, items }: Drawing, { around, whole }: View): Region {
  if (whole || items.length === 0) return bounds;
  const centre = items.find(({ id }) => around === undefined || id === around);
  if (!centre) {
    const hint = suggest(
      around ?? '',
      items.map(({ id }) => id),
    );
    throw new ToolError('unknown_item', `The drawing has no item of that id.${hint}`);
  }
  const width = Math.min(bounds.width, LEGIBLE.width);
  const height = Math.min(bounds.height, LEGIBLE.height);
  return {
    x: Math.max(bounds.x, Math.min(centre.x + (centre.width - width) / 2, bounds.x + bounds.width - width)),
    y: Math.max(bounds.y, Math.min(centre.y + (centre.height - height) / 2, bounds.y + bounds.height - height)),
    width,
    height,
  };
}

async function preview(
  context: ToolContext,
  given: string,
  view: View,
): Promise<ToolAnswer & { data: object; png: Buffer }> {
  const file = await existingFile(context, given);
  const drawing = await ask(context, 'drawing', { file, id: view.id, switches: view.switches, theme: view.theme });
  const { id, kind, ids, bounds, items, switches, missingArt } = drawing;
  const region = regionOf(drawing, view);
  const inside = items.filter((item) => touches(region, item));
  const outside = items.filter((item) => !touches(region, item)).map((item) => item.id);
  const unknown = Object.keys(view.switches ?? {}).filter((key) => !switches.some((each) => each.name === key));
  return {
    png: await pngOf(drawing, region, LONGEST_SIDE),
    data: {
      summary: `The image shows ${inside.length} of ${count(items.length, 'item')} in ${id}.`,
      id,
      kind,
      ids: ids.slice(0, MOST_LISTED),
      bounds,
      region,
      items: inside.slice(0, MOST_LISTED).map((item) => ({
        id: item.id,
        label: item.label === item.id ? undefined : item.label,
        file: item.file === file ? undefined : displayPath(context, item.file),
        line: item.range.start.line + 1,
        box: [item.x, item.y, item.width, item.height].map(Math.round),
      })),
      outside: outside.slice(0, MOST_LISTED),
      switches: switches.slice(0, MOST_LISTED),
      missingArtCount: missingArt.length,
      missingArt: missingArt.slice(0, 10),
    },
    warnings: unknown.map((key) => `This drawing has no switch "${key.slice(0, 80)}".`),
    nextSteps: outside.length > 0 ? ['Give one of `outside` as `around` to see that part, or `whole`.'] : undefined,
  };
}

const renderPreview = tool({
  name: 'render_preview',
  group: 'preview',
  access: 'read',
  description:
    'A PNG image of a HOI4 focus tree or technology folder, an EU4 mission tree, Stellaris technologies or an ' +
    'old-style .gui window, with its icons and names. Solid links are required, dashed ones are alternatives, red ones ' +
    'exclude. Lists up to 150 items with their 1-based lines and their boxes as x, y, width, height.',
  input: z.object({ file: FILE, ...viewArguments }),
  run: ({ file, ...view }, context) => preview(context, file, view),
});

const captureGuiPreview = tool({
  name: 'capture_gui_preview',
  group: 'editor',
  access: 'read',
  needsEditor: true,
  description:
    'Like render_preview, for an old-style .gui window. It also says whether the image differs from an earlier one.',
  input: z.object({
    file: name('A .gui file. By default, the active file').optional(),
    baselineArtifactId: name('The artifactId of an earlier capture').optional(),
    ...viewArguments,
  }),
  async run({ file, baselineArtifactId, ...view }, context) {
    const path = file ?? context.host.editor?.view().active?.file;
    if (!path || !/\.gui$/i.test(path)) throw new ToolError('invalid_arguments', 'Give a .gui file as `file`.');
    const answer = await preview(context, path, view);
    const artifactId = createHash('sha256').update(answer.png).digest('hex').slice(0, 16);
    const changed = baselineArtifactId === undefined ? undefined : artifactId !== baselineArtifactId;
    return { ...answer, data: { success: true, artifactId, changed, ...answer.data } };
  },
});

export const PREVIEW_TOOLS: Tool[] = [renderPreview, captureGuiPreview, queryInterfaceKnowledge];
