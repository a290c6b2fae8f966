/** `knowledge.sqlite`: the tables of `query_sql`, copied into the public clients' format. No tool here reads it. */
import type { SqlValue } from 'sql.js';
import type { ToolContext } from '../calls/tool';
import { KNOWLEDGE_SCHEMA } from './profile';
import { runSql } from './sql';

const SCHEMA = `
  PRAGMA user_version = ${KNOWLEDGE_SCHEMA};
  CREATE TABLE metadata (key TEXT PRIMARY KEY, value TEXT);
  CREATE TABLE files (id INTEGER PRIMARY KEY, logical_path TEXT, origin TEXT, layer TEXT, domain TEXT, override_mode TEXT);
  CREATE TABLE definitions (file_id INTEGER REFERENCES files, entity_type TEXT, symbol_id TEXT, line INTEGER);
  CREATE TABLE definition_subtypes (file_id INTEGER REFERENCES files, entity_type TEXT, symbol_id TEXT, subtype TEXT);
  CREATE TABLE references_graph (
    file_id INTEGER REFERENCES files, source_type TEXT, source_id TEXT, target_type TEXT, target_id TEXT,
    line INTEGER, resolved INTEGER);
  CREATE VIEW domains AS SELECT domain AS id, count(*) AS file_count FROM files GROUP BY domain;
  CREATE VIEW override_modes AS SELECT DISTINCT domain AS path, override_mode AS strategy FROM files;
  CREATE VIEW definition_stacks AS
    SELECT entity_type, symbol_id, count(*) AS copies FROM definitions GROUP BY 1, 2 HAVING copies > 1;
  CREATE VIEW unresolved AS SELECT * FROM references_graph WHERE NOT resolved;
  CREATE VIEW event_nodes AS SELECT * FROM definitions WHERE entity_type = 'event';
  CREATE VIEW event_edges AS SELECT * FROM references_graph WHERE target_type = 'event';`;

const FILES = `
  SELECT file, CASE layer WHEN 'mod' THEN 'workspace' WHEN 'game' THEN 'vanilla' ELSE layer END,
    layer_name, domain, override_mode
  FROM files WHERE kind = 'script' AND NOT hidden AND domain IS NOT NULL`;

/** Each starts with the file's path, which becomes its id. No two files that load have one path. */
const CONTENTS = {
  definitions: 'SELECT file, type, id, line FROM definitions',
  definition_subtypes: 'SELECT file, type, id, subtype FROM subtypes',
  references_graph: `
    SELECT file, from_type, from_id, type, id, line,
      EXISTS (SELECT 1 FROM definitions d WHERE d.type = r.type AND d.id = r.id) AS resolved
    FROM refs r WHERE layer = 'mod' AND type IN (SELECT type FROM types)
      -- A set of flags or an enum may have a type's name.
      AND (resolved OR type NOT IN (SELECT type FROM variables UNION SELECT type FROM enums))`,
};

const SECONDS = 300;

export interface Pack {
  bytes: Buffer;
  counts: { files: number; definitions: number; references: number };
  domains: { id: string }[];
  /** False when the mod changed while it was being read. */
  isConsistent: boolean;
}

export async function buildDatabase(context: ToolContext, domains: string[], game: string): Promise<Pack> {
  const epochs = new Set<number | undefined>();
  const select = async (sql: string): Promise<SqlValue[][]> => {
    let all: SqlValue[][] = [];
    for (;;) {
      const query = { sql, limit: Number.MAX_SAFE_INTEGER, skip: all.length, seconds: SECONDS };
      const { rows, totalCount } = await runSql(context, query);
      epochs.add(context.status?.epoch);
      all = all.concat(rows);
      if (all.length >= totalCount) return all;
    }
  };
  const isWanted = (domain: string): boolean =>
    domains.length === 0 || domains.some((wanted) => domain.includes(wanted.toLowerCase()));
  const files = (await select(FILES)).filter(([, , , domain]) => isWanted(String(domain)));
  const ids = new Map(files.map(([path], index) => [path, index + 1]));

  const { loadSqlite } = await import('./sqlite');
  const database = new (await loadSqlite()).Database();
  const insert = (table: string, rows: SqlValue[][]): number => {
    if (rows.length === 0) return 0;
    const statement = database.prepare(`INSERT INTO ${table} VALUES (${rows[0].map(() => '?').join()})`);
    for (const row of rows) statement.run(row);
    statement.free();
    return rows.length;
  };
  const copy = async (table: keyof typeof CONTENTS): Promise<number> => {
    const rows = (await select(CONTENTS[table])).filter(([path]) => ids.has(path));
    for (const row of rows) row[0] = ids.get(row[0]) as number;
    return insert(table, rows);
  };
  try {
    database.run(`${SCHEMA} BEGIN;`);
    insert('metadata', [
      ['schema_version', String(KNOWLEDGE_SCHEMA)],
      ['game', game],
      ['line_base', '1'],
    ]);
    const counts = {
      files: insert(
        'files',
        files.map((row, index) => [index + 1, ...row]),
      ),
      definitions: await copy('definitions'),
      references: await copy('references_graph'),
    };
    await copy('definition_subtypes');
    database.run('COMMIT');
    return {
      bytes: Buffer.from(database.export()),
      counts,
      domains: [...new Set(files.map(([, , , domain]) => String(domain)))].sort().map((id) => ({ id })),
      isConsistent: epochs.size === 1,
    };
  } finally {
    database.close();
  }
}
