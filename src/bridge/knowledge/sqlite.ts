/** A bundle of its own: SQLite as WebAssembly loads only when a pack is written. */
import type { SqlJsStatic } from 'sql.js';
// @ts-expect-error This build, which carries its WebAssembly inside, has no types of its own.
import initSqlJs from 'sql.js/dist/sql-wasm-inline.js';

let loading: Promise<SqlJsStatic> | undefined;

export const loadSqlite = (): Promise<SqlJsStatic> => (loading ??= initSqlJs() as Promise<SqlJsStatic>);
