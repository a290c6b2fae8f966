import { createScanner, findNodeAtLocation, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { z } from 'zod';
import { type Change, currentContent } from '../../writes/change';
import { settingsFile } from '../../writes/confine';
import { exclusively, bufferWarnings, outcome, write } from '../../writes/write';
import { ToolError } from '../../calls/tool';
import { writeTool } from '../../writes/write-tool';

/** Each list, in every way that a settings file may nest its key. */
const LISTS = ['ignore', 'ignorefiles'].flatMap((list) => [
  [`cwtools.errors.${list}`],
  ['cwtools', `errors.${list}`],
  ['cwtools.errors', list],
  ['cwtools', 'errors', list],
]);

export const removeIgnoredDiagnostic = writeTool({
  name: 'remove_ignored_diagnostic',
  access: 'destructive',
  description:
    "Takes one code or file name off the ignore lists in the workspace's .vscode/settings.json, so that it is " +
    'reported again. No tool adds to those lists.',
  input: z.strictObject({
    diagnosticKey: z.string().trim().min(1).max(256).describe('A code such as CW100, or a file name'),
    reason: z.string().trim().min(1).max(500).describe('For the person; it goes into the audit log'),
  }),
  run: ({ diagnosticKey, reason }, context) =>
    exclusively(context, async () => {
      const file = settingsFile(context.host);
      const { place, bytes: before } = await currentContent(context.host, file);
      const after = before && withoutEntry(before, diagnosticKey);
      if (!after) {
        const message = `${diagnosticKey} is not on an ignore list in .vscode/settings.json. Only the person can change other settings.`;
        throw new ToolError('not_ignored', message);
      }
      const changes: Change[] = [{ file, place, before, after, encoding: 'utf8' }];
      const summary = `Report ${diagnosticKey} again: ${reason}`;
      const written = await write(context, { tool: 'remove_ignored_diagnostic', summary, changes, unjudged: true });
      return {
        data: {
          ...outcome(context, written),
          diagnosticKey,
          message: `${diagnosticKey} is no longer on the ignore list.`,
        },
        warnings: bufferWarnings(context, changes),
      };
    }),
});

/** Undefined when no list has it. The library's own `modify` would drop the comments around the entry. */
function withoutEntry(settings: Buffer, key: string): Buffer | undefined {
  const raw = settings.toString('latin1');
  const errors: ParseError[] = [];
  const root = parseTree(raw.replace(/^\xEF\xBB\xBF/, '   '), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  if (errors.length > 0)
    throw new ToolError('invalid_settings', '.vscode/settings.json is not valid JSON. It was left alone.');
  const matches = ({ value }: Node): boolean =>
    typeof value === 'string' && Buffer.from(value, 'latin1').toString().trim().toLowerCase() === key.toLowerCase();
  const entry = LISTS.flatMap((path) => (root && findNodeAtLocation(root, path)?.children) ?? []).find(matches);
  if (!entry) return undefined;
  const rest = Buffer.from(cut(raw, entry), 'latin1');
  return withoutEntry(rest, key) ?? rest;
}

/** Takes out an element and one comma beside it, and its line if nothing else is on it. */
function cut(raw: string, entry: Node): string {
  const commaAfter = ({ offset, length }: Node): number | undefined => {
    const scanner = createScanner(raw, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return raw[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const siblings = entry.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(entry) - 1];
  const comma = commaAfter(entry) ?? (previous && commaAfter(previous)) ?? -1;
  const without = (start: number, end: number): string =>
    comma >= start && comma < end ? raw.slice(start, comma) + raw.slice(comma + 1, end) : raw.slice(start, end);
  const head = without(0, entry.offset);
  const tail = without(entry.offset + entry.length, raw.length).replace(/^[ \t]+/, '');
  const isAlone = /\n[ \t]*$/.test(head) && /^\r?\n/.test(tail);
  if (isAlone) return head.replace(/[ \t]*$/, '') + tail.replace(/^\r?\n/, '');
  return (tail.startsWith(']') ? head.replace(/(?<=\S)[ \t]+$/, '') : head) + tail;
}
