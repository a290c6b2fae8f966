import { z } from 'zod';
import { pageArguments, paged } from '../calls/paging';
import { tool } from '../calls/tool';
import { runSql, SQL_TABLES } from '../knowledge/sql';

/** With the time to fill the tables, this has to fit in that of a read. */
const SECONDS = 10;

export const querySql = tool({
  name: 'query_sql',
  group: 'lookup',
  access: 'read',
  description: `Read-only SQLite over the live model of mod, dependencies and game. Use it to list, filter, count or join. Lines are 1-based. Tables:
${SQL_TABLES}
layer is mod, dependency or game. type is the rules' name, such as event or focus. parent is the key of the block around a definition. fields has every value in a definition, path being its keys joined by dots; number is NULL unless value is one. Always give fields a type or id. refs has each use of (type, id), in the definition from_id; role is read, write or call. variables has where flags, variables and saved scopes are set, and enums the other names that script declares, such as country_tags. status is only, wins, loses, merges or unknown. language is such as english.
SELECT DISTINCT id FROM fields a JOIN fields b USING (type, id, layer, file) WHERE type='focus' AND a.path='cost' AND a.number>10 AND b.path LIKE '%.add_political_power'
Unused events, scripts and flags: SELECT subject FROM diagnostics WHERE code='CW310' AND subject LIKE 'event %'
Others: SELECT group_concat(id, ' ') FROM definitions d WHERE layer='mod' AND type='idea' AND parent='country' AND NOT EXISTS (SELECT 1 FROM refs r WHERE r.id=d.id AND r.type=d.type)`,
  input: z.object({
    sql: z.string().trim().min(1).max(20_000).describe('One SELECT'),
    ...pageArguments(200, 5000),
  }),
  async run({ sql, limit, cursor }, context) {
    const { columns, rows, totalCount } = await runSql(context, { sql, limit, skip: cursor, seconds: SECONDS });
    const { items, counts } = paged(context, { items: rows, totalCount }, { cursor });
    return { data: { columns, rows: items, ...(counts.truncated || cursor > 0 ? counts : {}) } };
  },
});
