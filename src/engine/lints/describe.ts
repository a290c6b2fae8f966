import { anyOf, quote } from '../base/quote';
import { Phase } from '../db/summary';
import { FieldKind, type Field } from '../schema/field';
import type { NameSet } from '../schema/name-sets';
import type { Project } from '../resolve/project';

const LISTED_MEMBERS = 8;
const LISTED_LENGTH = 140;

const withArticle = (noun: string): string => `${/^(?!uni)[aeiou]/i.test(noun) ? 'an' : 'a'} ${noun}`;

/** Alternatives, as many as a line holds. */
export function describeFields(project: Project, fields: readonly Field[]): string {
  const forms = [...new Set(fields.map((field) => describeField(project, field)))];
  let listed = forms.length;
  while (listed > 1 && forms.slice(0, listed).join().length > LISTED_LENGTH) listed--;
  const more = forms.length - listed;
  return anyOf(more > 1 ? [...forms.slice(0, listed), `${more} more forms`] : forms);
}

/** What a field takes, in words for a message. */
export function describeField(project: Project, field: Field): string {
  const { names, rules } = project;
  switch (field.kind) {
    case FieldKind.Literal:
      return quote(field.text);
    case FieldKind.Bool:
      return 'yes or no';
    case FieldKind.Number:
      return describeNumber(project, field);
    case FieldKind.Variable:
      return `${describeNumber(project, field)} or a variable`;
    case FieldKind.Value:
      return `${describeNumber(project, field)}, variable or script value`;
    case FieldKind.Percentage:
      return 'a percentage';
    case FieldKind.Date:
      return 'a date';
    case FieldKind.Member: {
      const set = field.set as NameSet;
      if (set.kind === 'value') return `${withArticle(set.name)} that is set somewhere`;
      if (set.kind === 'type') return `the name of ${withArticle(set.name)}`;
      if (set.fromScript || set.fixed.size === 0) return `one of ${set.label}`;
      const members = [...set.fixed].slice(0, LISTED_MEMBERS).map((member) => names.text(member));
      const more = set.fixed.size - members.length;
      return `one of ${members.join(', ')}${more > 0 ? ` (and ${more} more in ${set.label})` : ''}`;
    }
    case FieldKind.Scope:
      return field.scopes
        ? `${withArticle(anyOf(field.scopes.map((scope) => rules.scopes.name(scope))))} scope`
        : 'a scope';
    case FieldKind.Localisation:
      return 'a localisation key';
    case FieldKind.File:
      return 'a file';
    case FieldKind.AliasKey:
      return `the name of ${withArticle(field.argument)}`;
    case FieldKind.Scalar:
    case FieldKind.SetWrite:
      return 'a single value';
    default:
      return field.text === 'qualified_field' ? 'a name with a prefix' : field.text;
  }
}

function describeNumber(project: Project, field: Field): string {
  const { whole, argument } = field;
  const { defines } = project.matcher(Phase.Check);
  const [min, max] = [defines.minOf(field), defines.maxOf(field)];
  const noun = whole ? 'a whole number' : argument === '32' ? 'a number with at most 3 decimals' : 'a number';
  const hasMin = min > -1e9;
  const hasMax = max < 1e9;
  if (hasMin && hasMax) return `${noun} from ${min} to ${max}`;
  return hasMin ? `${noun} of at least ${min}` : hasMax ? `${noun} of at most ${max}` : noun;
}
