import { writeFile } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import { ask } from '../../bridge/calls/model';
import { existingFile } from '../../bridge/calls/paths';
import { count } from '../../bridge/calls/wording';
import { pngOf, svgOf } from '../../bridge/previews/svg';
import type { OnceOptions } from '../bridge-options';
import { runOnce } from './run-once';

export interface RenderOptions extends OnceOptions {
  out: string;
  id?: string;
  theme: 'dark' | 'light';
}

const LONGEST_SIDE = 8192;

export async function render(folder: string, path: string, options: RenderOptions): Promise<void> {
  const out = resolve(options.out);
  const extension = extname(out).toLowerCase();
  if (extension !== '.svg' && extension !== '.png') throw new Error('--out must end in .svg or .png.');
  await runOnce(
    folder,
    options,
    async (context) => {
      const file = await existingFile(context, path);
      const drawing = await ask(context, 'drawing', { file, id: options.id, theme: options.theme });
      await writeFile(out, extension === '.svg' ? svgOf(drawing) : await pngOf(drawing, drawing.bounds, LONGEST_SIDE));
      const { id, kind, ids, items, missingArt } = drawing;
      return { out, id, kind, ids, items: items.length, missingArt };
    },
    ({ id, items, missingArt: { length } }) =>
      `Drew ${id}, with ${count(items, 'item')}, to ${out}.${length > 0 ? ` ${count(length, 'picture')} could not be shown.` : ''}`,
  );
}
