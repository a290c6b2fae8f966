import { EditRefused, type ScriptEntry, type ScriptValue } from './request';
import { LINE_END } from './source';

/** How a block is spread over lines. Without one, it is printed on a single line. */
export interface Layout {
  indent: string;
  unit: string;
}

export function printEntry({ key, operator = '=', value }: ScriptEntry, layout?: Layout): string {
  return `${key} ${operator} ${printValue(value, layout)}`;
}

export function printValue(value: ScriptValue, layout?: Layout): string {
  switch (value.kind) {
    case 'identifier':
      return value.value;
    case 'string':
      return quote(value.value);
    case 'boolean':
      return value.value ? 'yes' : 'no';
    case 'number':
      return printNumber(value.value);
    case 'block':
      return braces(value.entries, printEntry, layout);
    case 'list': {
      const nested = value.values.filter(({ kind }) => kind === 'list' || kind === 'block').length;
      if (nested > 0 && nested < value.values.length) {
        throw new EditRefused(
          'A list holds plain values or blocks, not both: a value before a block reads as its key.',
        );
      }
      return braces(value.values, printValue, nested > 0 ? layout : undefined);
    }
  }
}

/** Script has no exponents. */
function printNumber(value: number): string {
  const plain = String(value);
  return plain.includes('e') ? value.toLocaleString('en-US', { useGrouping: false, maximumFractionDigits: 20 }) : plain;
}

/** A backslash is literal unless an escape could follow from it, so Windows paths stay readable. */
function quote(text: string): string {
  return `"${text.replace(/\\(?=["\\\r\n]|$)|"/g, '\\$&').replace(LINE_END, '\\n')}"`;
}

function braces<T>(items: T[], print: (item: T, layout?: Layout) => string, layout?: Layout): string {
  if (!layout || items.length === 0) return ['{', ...items.map((item) => print(item)), '}'].join(' ');
  const inner = { ...layout, indent: layout.indent + layout.unit };
  return `{\n${items.map((item) => `${inner.indent}${print(item, inner)}\n`).join('')}${layout.indent}}`;
}
