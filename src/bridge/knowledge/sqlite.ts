/** A bundle of its own: SQLite as WebAssembly loads only when a pack is written. It finds `sql-wasm.wasm` beside itself. */
import initSqlJs, { type SqlJsStatic } from 'sql.js';

let loading: Promise<SqlJsStatic> | undefined;

export const loadSqlite = (): Promise<SqlJsStatic> => (loading ??= initSqlJs());
