import { quote } from '../../base/quote';
import { optionWords, parseSeverity } from '../../schema/options';
import { diagnostic } from '../diagnostic';
import type { Report } from '../report';

const unreadableOption = diagnostic({
  code: 'CW603',
  severity: 'warning',
  explanation: 'A `##` option cannot be read.',
  advice: 'Write it in the form that the message shows.',
  examples: { path: 'a.cwt', invalid: '## cardinality = 1..0\na = int', valid: '## cardinality = 0..1\na = int' },
  message: ({ option, form }: { option: string; form: string }) => `Cannot read ${quote(option)}: write ${form}`,
  subject: ({ option }) => [option],
});

/** Other words after `##` are prose, and so are these when no `=` follows. */
const OPTION =
  /^([^#"\r\n]*##(?!#)[ \t]*)(cardinality(?=[ \t]*[=~\d])|(?:severity|scope|push_scope|replace_scopes?|type_key_filter|only_if_not|starts_with)(?=[ \t]*=))([^#\r\n]*)/gim;
const RANGE = /^~?(-?\d+)\.\.(-?\d+|inf)$/;
const PAIRS = /^\{(\s*[\w.]+\s*=\s*("[^"]*"|[^\s={}"]+)(?=[\s}]))*\s*\}$/;

/** Stricter than our own reading of options, since the rules are shared with engines that drop a slip in silence. */
export function checkOptions(bytes: Buffer, report: Report): void {
  for (const { 1: lead, 2: name, 3: rest, index } of bytes.toString('latin1').matchAll(OPTION)) {
    const written = rest.trim();
    const form = expectedForm(name.toLowerCase(), written.startsWith('=') ? written.slice(1).trim() : '');
    if (form === undefined) continue;
    const start = index + lead.length;
    const end = start + name.length + rest.trimEnd().length;
    report.add(unreadableOption, { start, end }, { option: bytes.toString('utf8', start, end), form });
  }
}

/** Undefined when the value is in good form. */
function expectedForm(name: string, value: string): string | undefined {
  if (name === 'cardinality') {
    const [, min, max] = RANGE.exec(value) ?? [];
    const isGood = min !== undefined && !(Number(max) >= 0 && Number(min) > Number(max));
    return isGood ? undefined : 'cardinality = 0..1 or 1..inf, with the minimum first';
  }
  if (name === 'severity') return parseSeverity(value) ? undefined : 'severity = error, warning, info or hint';
  if (name.startsWith('replace_scope')) {
    return PAIRS.test(value) ? undefined : `${name} = { this = country root = country }`;
  }
  const isGood = optionWords(value).length > 0 && value.includes('{') === value.includes('}');
  return isGood ? undefined : `${name} = word, or ${name} = { word word }`;
}
