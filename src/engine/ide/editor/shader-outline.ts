import type { OutlineEntry } from './outline';
import { Lines } from '../../base/lines';
import { parseShader } from '../../shaders/syntax/parser';

/** In the words that editors have icons for. */
const KINDS: Record<string, string | undefined> = {
  macro: 'constant',
  maincode: 'function',
  hlsl_function: 'function',
  hlsl_variable: 'variable',
  sampler: 'variable',
  resource: 'variable',
};

/** Declarations, nested as they are written. */
export function shaderOutline(text: string, most: number): OutlineEntry[] {
  const lines = new Lines(Buffer.from(text), 'utf8');
  const { declarations } = parseShader(lines.bytes, 'utf8');
  const top: OutlineEntry[] = [];
  const open: { end: number; children: OutlineEntry[] }[] = [];
  for (const { name, kind, detail, start, end, whole } of declarations.slice(0, most)) {
    while (open.length > 0 && open[open.length - 1].end < whole.end) open.pop();
    const entry = {
      name: name.trim() || '""',
      detail,
      kind: KINDS[kind] ?? kind,
      range: lines.range(whole.start, whole.end),
      nameRange: lines.range(start, end),
      children: [],
    };
    (open.at(-1)?.children ?? top).push(entry);
    if (open.length < 2) open.push({ end: whole.end, children: entry.children });
  }
  return top;
}
