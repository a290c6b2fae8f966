/** `knowledge.sqlite`, for clients that want to run SQL. No tool here reads it. */
import type { SqlValue } from 'sql.js';
import { type Answer, ask } from '../calls/model';
import type { ToolContext } from '../calls/tool';
import { KNOWLEDGE_SCHEMA } from './profile';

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

export interface Pack {
  bytes: Buffer;
  counts: { files: number; definitions: number; references: number };
  domains: { id: string }[];
  /** False when the mod changed while it was being read. */
  isConsistent: boolean;
}

export async function buildDatabase(context: ToolContext, domains: string[], game: string): Promise<Pack> {
  const { loadSqlite } = await import('./sqlite');
  const database = new (await loadSqlite()).Database();
  const insert = (table: string, rows: SqlValue[][]): void => {
    if (rows.length === 0) return;
    const statement = database.prepare(`INSERT INTO ${table} VALUES (${rows[0].map(() => '?').join()})`);
    for (const row of rows) statement.run(row);
    statement.free();
  };
  try {
    database.run(`${SCHEMA} BEGIN;`);
    insert('metadata', [
      ['schema_version', String(KNOWLEDGE_SCHEMA)],
      ['game', game],
      ['line_base', '1'],
    ]);
    const counts = { files: 0, definitions: 0, references: 0 };
    const seen = new Set<string>();
    const epochs = new Set<number | undefined>();
    for (let cursor: number | null = 0; cursor !== null;) {
      const batch: Answer<'knowledgeRows'> = await ask(context, 'knowledgeRows', { cursor, domains });
      epochs.add(context.status?.epoch);
      for (const { logicalPath, origin, layer, domain, strategy, definitions, subtypes, references } of batch.files) {
        const id = ++counts.files;
        insert('files', [[id, logicalPath, origin, layer, domain, strategy]]);
        insert(
          'definitions',
          definitions.map((row) => [id, ...row]),
        );
        insert(
          'definition_subtypes',
          subtypes.map((row) => [id, ...row]),
        );
        insert(
          'references_graph',
          references.map((row) => [id, ...row]),
        );
        counts.definitions += definitions.length;
        counts.references += references.length;
        seen.add(domain);
      }
      cursor = batch.nextCursor;
    }
    database.run('COMMIT');
    return {
      bytes: Buffer.from(database.export()),
      counts,
      domains: [...seen].sort().map((id) => ({ id })),
      isConsistent: epochs.size === 1,
    };
  } finally {
    database.close();
  }
}
