/**
 * The tables that users see are views. Each stands on a small stored table, and calls a function for whatever needs a
 * file's text. SQLite applies `WHERE type = 'focus'` first, so only the files of focuses are ever read.
 */
import type { Detail, StoredTable } from '../../engine/api';

/** The stored table whose rows each function describes. It is called as `name(file, n, column)`. */
export const DETAIL_TABLES: Record<Detail, StoredTable> = {
  file_loading: 'files',
  definition_parent: 'definitions',
  definition_line: 'definitions',
  definition_status: 'definitions',
  definition_fields: 'definitions',
  variable_line: 'variables',
  enum_line: 'enums',
  ref_place: 'refs',
  ref_role: 'refs',
  text_entry: 'texts',
};

/** The columns of each stored table, after `file`, its `layer` and the row's number `n` in that file. */
export const STORED_COLUMNS: Record<StoredTable, string[]> = {
  files: ['path TEXT COLLATE NOCASE', 'root TEXT', 'kind TEXT', 'hidden INTEGER'],
  definitions: ['type TEXT COLLATE NOCASE', 'id TEXT COLLATE NOCASE'],
  subtypes: ['type TEXT COLLATE NOCASE', 'id TEXT COLLATE NOCASE', 'subtype TEXT COLLATE NOCASE'],
  variables: ['type TEXT COLLATE NOCASE', 'id TEXT COLLATE NOCASE'],
  enums: ['type TEXT COLLATE NOCASE', 'id TEXT COLLATE NOCASE'],
  refs: ['type TEXT COLLATE NOCASE', 'id TEXT COLLATE NOCASE'],
  texts: ['language TEXT', 'key TEXT'],
};

/** Each is made once its table has been filled, which is several times quicker than keeping it up meanwhile. */
const INDEXES: Record<StoredTable, string[]> = {
  files: ['path'],
  definitions: ['type, id', 'id, type'],
  subtypes: ['id, type'],
  variables: ['id, type'],
  enums: ['id, type'],
  refs: ['id, type'],
  texts: ['key, language'],
};

export const indexingOf = (table: StoredTable): string =>
  INDEXES[table]
    .map((columns, i) => `CREATE INDEX IF NOT EXISTS ${table}_${i} ON stored_${table} (${columns});`)
    .join('');

export const unindexingOf = (table: StoredTable): string =>
  INDEXES[table].map((_, i) => `DROP INDEX IF EXISTS ${table}_${i};`).join('');

const stored = Object.entries(STORED_COLUMNS).map(
  ([table, columns]) =>
    `CREATE TABLE stored_${table} (file INTEGER, layer TEXT, n INTEGER, ${columns.join()}, PRIMARY KEY (file, n)) WITHOUT ROWID;`,
);
/** No join, since SQLite would work out all of a view that has one before it could `LEFT JOIN` it. */
export const PATH = '(SELECT path FROM stored_files f WHERE f.file = s.file AND f.n = 0) COLLATE NOCASE';
/** The same value, compared as a NUMERIC column is: both `value > 9` and `value = '10'` hold for 10. */
const numeric = (value: string): string => `(SELECT ${value} UNION ALL SELECT CAST(0 AS NUMERIC) LIMIT 1)`;

/** Long JSON is handed over as bytes, since sql.js encodes a string one character at a time. */
export const eachIn = (bytes: string): string => `json_each(CAST(${bytes} AS TEXT))`;

/** f.n is 0. Naming it makes SQLite test a row's layer and file before it asks for the fields. */
export const EACH_FIELD = `stored_definitions s JOIN stored_files f ON f.file = s.file AND f.n = 0,
  ${eachIn('fields_json(s.file, s.n, f.n)')} j`;

/** For a definition `s`. `field` has a `key` and an `atom`, and `index` is its place among that definition's. */
export const fieldColumns = (field: string, index: string, file: string): string => `
  s.type, s.id, ${field}.key COLLATE NOCASE AS path, ${numeric(`${field}.atom`)} COLLATE NOCASE AS value,
  iif(typeof(${field}.atom) = 'text', NULL, ${field}.atom) AS number,
  definition_fields(s.file, s.n, 2 * ${index} + 2) AS operator, s.layer, ${file} AS file,
  definition_fields(s.file, s.n, 2 * ${index} + 1) AS line`;

export const SCHEMA = `
  ${stored.join('\n')}
  CREATE VIEW files AS
    SELECT path AS file, layer, root, kind, hidden, file_loading(s.file, s.n, 0) AS layer_name,
      file_loading(s.file, s.n, 1) AS domain, file_loading(s.file, s.n, 2) AS override_mode
    FROM stored_files s;
  CREATE VIEW types AS SELECT (value ->> 0) COLLATE NOCASE AS type, value ->> 1 AS folder FROM json_each(all_types());
  CREATE VIEW subtypes AS SELECT type, id, subtype, layer, ${PATH} AS file FROM stored_subtypes s;
  CREATE VIEW definitions AS
    SELECT type, id, layer, ${PATH} AS file, definition_line(s.file, s.n, 0) AS line,
      definition_status(s.file, s.n, 0) AS status, definition_parent(s.file, s.n, 0) COLLATE NOCASE AS parent
    FROM stored_definitions s;
  CREATE VIEW overrides AS SELECT * FROM definitions WHERE status <> 'only';
  CREATE VIEW fields AS SELECT ${fieldColumns('j', 'j.rowid', 'f.path')} FROM ${EACH_FIELD};
  CREATE VIEW refs AS
    SELECT type, id, ref_role(s.file, s.n, 0) AS role, ref_place(s.file, s.n, 1) COLLATE NOCASE AS from_type,
      ref_place(s.file, s.n, 2) COLLATE NOCASE AS from_id, layer, ${PATH} AS file, ref_place(s.file, s.n, 0) AS line
    FROM stored_refs s;
  CREATE VIEW variables AS
    SELECT type, id, layer, ${PATH} AS file, variable_line(s.file, s.n, 0) AS line FROM stored_variables s;
  CREATE VIEW enums AS SELECT type, id, layer, ${PATH} AS file, enum_line(s.file, s.n, 0) AS line FROM stored_enums s;
  CREATE VIEW texts AS
    SELECT key, language, text_entry(s.file, s.n, 1) AS text, layer, ${PATH} AS file, text_entry(s.file, s.n, 0) AS line
    FROM stored_texts s;
  CREATE VIEW diagnostics AS
    SELECT value ->> 0 AS code, value ->> 1 AS severity, value ->> 2 AS message, (value ->> 3) COLLATE NOCASE AS file,
      value ->> 4 AS line, value ->> 5 AS subject
    FROM json_each(all_diagnostics());`;
