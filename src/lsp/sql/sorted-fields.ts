import type { Database } from 'sql.js';
import type { Needs } from './needs';
import { EACH_FIELD, fieldColumns, PATH } from './schema';

/** About 40 MB. */
const MOST_FIELDS = 250_000;

/**
 * One type's fields with an index on their paths. Sorting is most of the time of a query that groups by path, so its
 * outcome is kept for the next pages and the next questions about that type.
 */
export class SortedFields {
  private kept?: { type: string; version: object; isWhole: boolean };

  /** In a database of their own, which has a journal: an edit may end the copying half way. */
  constructor(private readonly database: Database) {
    database.run("ATTACH ':memory:' AS sorted");
  }

  /**
   * What to put before a query so that its `fields` are these. Empty where they would not help.
   * `version` is another object once any file has changed.
   */
  prefixFor({ type, byPath }: Needs, version: object): string {
    if (type === undefined || byPath === undefined) return '';
    if (this.kept?.type !== type || this.kept.version !== version) {
      if (byPath !== 'groups') return '';
      this.keep(type, version);
    }
    if (!this.kept?.isWhole) return '';
    return `WITH fields AS (SELECT ${fieldColumns('s', 's.i', PATH)} FROM sorted.by_path s) `;
  }

  private keep(type: string, version: object): void {
    const { database } = this;
    this.kept = undefined;
    try {
      database.run(`PRAGMA query_only = OFF; DETACH sorted; ATTACH ':memory:' AS sorted;
        CREATE TABLE sorted.by_path (
          type TEXT COLLATE NOCASE, id TEXT COLLATE NOCASE, layer TEXT, file, n, i, key COLLATE NOCASE, atom)`);
      database.run(
        `INSERT INTO sorted.by_path SELECT s.type, s.id, s.layer, s.file, s.n, j.rowid, j.key, j.atom
         FROM ${EACH_FIELD} WHERE s.type = ? LIMIT ${MOST_FIELDS}`,
        [type],
      );
      const isWhole = database.getRowsModified() < MOST_FIELDS;
      database.run(isWhole ? 'CREATE INDEX sorted.paths ON by_path (type, key)' : 'DROP TABLE sorted.by_path');
      this.kept = { type, version, isWhole };
    } finally {
      database.run('PRAGMA query_only = ON');
    }
  }
}
