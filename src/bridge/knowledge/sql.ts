import type { SqlOutcome, SqlQuery } from '../../lsp/contract';
import { request } from '../backend';
import { readyValue } from '../calls/project';
import { type ToolContext, ToolError } from '../calls/tool';

/** As the tool's description and a misspelt name's error give them. */
export const SQL_TABLES = `types(type, folder)
definitions(type, id, layer, file, line, status, parent)
subtypes(type, id, subtype, layer, file)
fields(type, id, path, value, number, operator, layer, file, line)
refs(type, id, role, from_type, from_id, layer, file, line)
variables(type, id, layer, file, line)
enums(type, id, layer, file, line)
texts(key, language, text, layer, file, line)
files(file, layer, root, kind, hidden, layer_name, domain, override_mode)
overrides(type, id, layer, file, line, status, parent)
diagnostics(code, severity, message, file, line, subject)`;

export async function runSql(context: ToolContext, query: SqlQuery): Promise<Exclude<SqlOutcome, { failed: string }>> {
  const { backend, host, signal } = context;
  const outcome = readyValue(context, await request(backend, 'cwtools/sql', { folder: host.folder, ...query }, signal));
  if (!('failed' in outcome)) return outcome;
  const tables = /^no such (table|column)/.test(outcome.message) ? ` The tables are:\n${SQL_TABLES}` : '';
  throw new ToolError(outcome.failed, outcome.message + tables);
}
