import { quote } from '../../base/quote';
import { optionWords, parseSeverity } from '../../schema/options';
import type { Report } from '../report';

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
    report.add(
      'CW603',
      { start, end },
      () => `Cannot read ${quote(bytes.toString('utf8', start, end))}: write ${form}`,
    );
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
