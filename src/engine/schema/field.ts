import { Byte } from '../base/byte';
import { NO_NAME, type Name, type Names } from '../base/names';
import type { NameSet, NameSets } from './name-sets';
import type { ScopeList, ScopeTable } from './scopes';

export const enum FieldKind {
  Literal,
  Scalar,
  Bool,
  Number,
  Percentage,
  Date,
  /** A member of `set`. */
  Member,
  /** Text around members: see `parts`. */
  Template,
  /** Anything, and adds it to `set`. */
  SetWrite,
  Scope,
  Variable,
  Value,
  Localisation,
  File,
  /** A key of the alias group `argument`. */
  AliasKey,
  NameFormat,
  /** Text that fits `pattern`. */
  Pattern,
  /** `label:` and then the first of `parts`. */
  Prefixed,
}

/** What a key or value may be. One class for every kind keeps the matcher's property reads fast. */
export class Field {
  /** A literal, folded. */
  name: Name = NO_NAME;
  set?: NameSet = undefined;
  parts?: Field[] = undefined;
  scopes: ScopeList = undefined;
  min = -Infinity;
  max = Infinity;
  /** The defines that give the maximum, or that may raise a finite one. */
  maxFrom?: string = undefined;
  whole = false;
  /** A localisation key, or in quotes the text itself. */
  isInline = false;
  /** The group of an alias key, the variant of a localisation, date or variable field, or the folder of a file. */
  argument = '';
  extension = '';
  pattern?: RegExp = undefined;
  /** Of a template: its first and last byte where those are plain text, else 0. They rule out most words at once. */
  firstByte = 0;
  lastByte = 0;

  constructor(
    readonly kind: FieldKind,
    /** As the rules write it. */
    readonly text: string,
  ) {}
}

// Some rules forget the closing bracket, or end in a full stop.
const CALL = /^(\$?\w+)(?:\[(.*)\]\.?|\[([\d.-]+))?$/;
const PLACEHOLDER = /<([\w.-]+)>|(enum|value)\[([^\]]+)\]/g;
const INT_LIMIT = 2 ** 31;

const KINDS: Record<string, [FieldKind, Partial<Field>?]> = {
  scalar: [FieldKind.Scalar],
  bool: [FieldKind.Bool],
  int: [FieldKind.Number, { whole: true, min: -INT_LIMIT, max: INT_LIMIT - 1 }],
  float: [FieldKind.Number],
  percentage_field: [FieldKind.Percentage],
  date_field: [FieldKind.Date],
  datetime_field: [FieldKind.Date, { argument: 'hour' }],
  scope_field: [FieldKind.Scope],
  variable_field: [FieldKind.Variable],
  int_variable_field: [FieldKind.Variable, { whole: true }],
  variable_field_32: [FieldKind.Variable, { argument: '32' }],
  int_variable_field_32: [FieldKind.Variable, { whole: true, argument: '32' }],
  value_field: [FieldKind.Value],
  value_float: [FieldKind.Value],
  int_value_field: [FieldKind.Value],
  math_expr: [FieldKind.Variable],
  localisation: [FieldKind.Localisation],
  localisation_inline: [FieldKind.Localisation, { isInline: true }],
  localisation_synced: [FieldKind.Localisation, { argument: 'synced' }],
  filepath: [FieldKind.File],
  ignore_field: [FieldKind.Scalar],
  qualified_field: [FieldKind.Pattern, { pattern: /[.:@^?[]/ }],
  portrait_dna_field: [FieldKind.Pattern, { pattern: /^[a-z0]{11}$/i }],
  portrait_properties_field: [FieldKind.Pattern, { pattern: /^[a-z0]{0,39}$/i }],
  ir_family_name_field: [FieldKind.Pattern, { pattern: /^[^.]*(\.[^.]*){3}$/ }],
};

export const FIELD_WORDS = Object.keys(KINDS);

/** Reads the words of rule files as fields. Equal words share one object. */
export class FieldParser {
  private readonly known = new Map<string, Field>();

  constructor(
    private readonly names: Names,
    private readonly sets: NameSets,
    private readonly scopes: ScopeTable,
  ) {}

  parse(text: string): Field {
    let field = this.known.get(text);
    if (!field) this.known.set(text, (field = this.keyword(text) ?? this.template(text)));
    return field;
  }

  literal(text: string): Field {
    const field = new Field(FieldKind.Literal, text);
    field.name = this.names.id(text);
    return field;
  }

  /** Whether a word has a `<` or a `[`. Asking first spares making text of the many that are plain. */
  mayBeTemplate(word: Name): boolean {
    return this.names.indexOf(word, Byte.Less) >= 0 || this.names.indexOf(word, Byte.OpenBracket) >= 0;
  }

  /** Only `<type>`, `enum[x]` and `value[x]` are special here, so a word such as `int` stays a word. */
  template(text: string): Field {
    if (!text.includes('<') && !text.includes('[')) return this.literal(text);
    const parts: Field[] = [];
    let end = 0;
    for (const match of text.matchAll(PLACEHOLDER)) {
      if (match.index > end) parts.push(this.literal(text.slice(end, match.index)));
      const set = this.sets.get(match[2] === 'enum' ? 'enum' : match[2] ? 'value' : 'type', match[1] ?? match[3]);
      parts.push(make(FieldKind.Member, match[0], { set }));
      end = match.index + match[0].length;
    }
    if (end < text.length) parts.push(this.literal(text.slice(end)));
    if (parts.length === 1) return parts[0];
    const { names } = this;
    const last = parts[parts.length - 1].name;
    return make(FieldKind.Template, text, {
      parts,
      firstByte: names.byteAt(parts[0].name, 0),
      lastByte: names.byteAt(last, names.length(last) - 1),
    });
  }

  private keyword(text: string): Field | undefined {
    if (text === 'ir_country_tag_field') return this.parse('enum[country_tags]');
    if (!text.includes('[') && !text.startsWith('$') && !Object.hasOwn(KINDS, text)) return undefined;
    const [, word, closed, unclosed] = CALL.exec(text) ?? [];
    const argument = closed ?? unclosed;
    if (word === undefined) return undefined;
    // `$name` fields belong to other tools' dialects of the rule language; what they accept is not ours to judge.
    if (word.startsWith('$')) return new Field(FieldKind.Scalar, text);

    const simple = Object.hasOwn(KINDS, word) ? KINDS[word] : undefined;
    if (argument === undefined) return simple && make(simple[0], text, simple[1]);
    switch (word) {
      case 'value_set':
        return make(FieldKind.SetWrite, text, { set: this.sets.get('value', argument) });
      case 'scope':
      case 'event_target':
        return make(FieldKind.Scope, text, { scopes: this.scopes.list([argument]) });
      case 'scope_group': {
        const group = this.scopes.group(argument);
        return group ? make(FieldKind.Scope, text, { scopes: this.scopes.list(group) }) : this.parse('scalar');
      }
      case 'filepath': {
        const [folder, extension = ''] = argument.split(',');
        return make(FieldKind.File, text, { argument: folder, extension });
      }
      case 'icon':
        return make(FieldKind.File, text, { argument: `${argument}/`, extension: '.dds' });
      case 'alias_keys_field':
        return make(FieldKind.AliasKey, text, { argument: argument.toLowerCase() });
      case 'stellaris_name_format':
        return make(FieldKind.NameFormat, text, { set: this.sets.get('value', argument) });
      case 'prefix_field':
        return make(FieldKind.Prefixed, text, { parts: [this.parse(argument)] });
      case 'filename':
      case 'name_format':
        return new Field(FieldKind.Scalar, text);
      default:
        return simple && make(simple[0], text, { ...simple[1], ...parseRange(argument), maxFrom: definesIn(argument) });
    }
  }
}

function make(kind: FieldKind, text: string, details?: Partial<Field>): Field {
  return Object.assign(new Field(kind, text), details);
}

/** The upper bound of a range such as `0..MAX_WIDTH-1`, if it names defines. */
export const definesIn = (range: string): string | undefined => /\.\.([A-Z]+_[A-Z_*]+(?:[+-]\d+)?)$/.exec(range)?.[1];

function parseRange(range: string): Partial<Field> {
  const [min, max] = range.split(/\.{2,}/).map((bound) => parseFloat(bound));
  return { min: Number.isNaN(min) ? -Infinity : min, max: max === undefined || Number.isNaN(max) ? Infinity : max };
}
