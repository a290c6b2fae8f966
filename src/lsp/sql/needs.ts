/** What a query can read, as far as its text tells. This may give too much and never too little. */
import type { StoredTable } from '../../engine/api';
import type { WantedRows } from './messages';

export interface Needs extends WantedRows {
  /** Where it reads the fields of every definition of `type`: how it would use their order by path. */
  byPath?: 'groups' | 'seeks';
}

/** A table cannot be read without its name. */
const WORDS_NEEDING: Record<StoredTable, RegExp> = {
  files: /^/,
  definitions: /definitions|fields|overrides/i,
  subtypes: /subtypes/i,
  variables: /variables/i,
  enums: /enums/i,
  refs: /refs/i,
  texts: /texts/i,
};

const STRING = /'((?:[^']|'')*)'/g;
/** Comments and quoted names may hide anything, and a second SELECT or an `IN table` may read any row. */
const UNCLEAR = /--|\/\*|["`[]|\bselect\b.*\bselect\b|\bin\s+\w/is;
const INNERMOST_BRACKETS = /\([^()]*\)/g;
const FROM_ONE_TABLE =
  /^\s*select\b.*?\bfrom\s+(definitions|overrides|fields|refs)(?:\s+(?:as\s+)?\w+)?\s+where\b(.*?)(\b(?:group|having|window|order|limit)\b.*|;\s*)?$/is;
/** Beside these, what stands between two ANDs need not hold for a row. */
const LOOSENS = /\b(?:or|between|case)\b/i;
const EQUALS_STRING = /^\s*(?:\w+\.)?(\w+)\s*==?\s*'(\d+)'\s*$/;
const PICKS_DEFINITIONS = /\bwhere\b.*\b(?:id|file|layer)\b/is;
const GROUPS_BY_PATH = /^group\s+by\s+(?:\w+\.)?path\b/i;

export function needsOf(sql: string): Needs {
  const tables = (Object.keys(WORDS_NEEDING) as StoredTable[]).filter((table) => WORDS_NEEDING[table].test(sql));
  return { tables, everyFile: /files/i.test(sql), ...narrowingOf(sql) };
}

/** Only for a SELECT from one table, whose WHERE is a list of ANDs with `type = '…'` among them. */
function narrowingOf(sql: string): Pick<Needs, 'type' | 'byPath'> {
  const strings: string[] = [];
  const code = sql.replace(STRING, (_, text: string) => `'${strings.push(text.replaceAll("''", "'")) - 1}'`);
  const parts = UNCLEAR.test(code) ? null : FROM_ONE_TABLE.exec(withoutBrackets(code));
  if (!parts) return {};
  const [, table, where, rest = ''] = parts;
  if (LOOSENS.test(where + rest)) return {};
  const fixed = new Map<string, string>();
  for (const condition of where.split(/\band\b/i)) {
    const [, column, index] = EQUALS_STRING.exec(condition) ?? [];
    if (column) fixed.set(column.toLowerCase(), strings[Number(index)]);
  }
  const type = fixed.get('type')?.toLowerCase();
  if (type === undefined || table.toLowerCase() !== 'fields' || PICKS_DEFINITIONS.test(code)) return { type };
  return { type, byPath: fixed.has('path') ? 'seeks' : GROUPS_BY_PATH.test(rest) ? 'groups' : undefined };
}

function withoutBrackets(code: string): string {
  let outer = code;
  for (let before; outer !== before;) [before, outer] = [outer, outer.replace(INNERMOST_BRACKETS, ' ? ')];
  return outer;
}
