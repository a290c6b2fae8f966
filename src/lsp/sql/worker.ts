/** SQLite on a thread of its own, which the server can end at any time. It lives in memory and sees no file. */
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import initSqlJs, { type Database } from 'sql.js';
import type { ChangedRows, Detail, Row, StoredTable } from '../../engine/api';
import type { SqlOutcome, SqlQuery } from '../contract';
import type { Changes, Question, WantedRows, WholeTable, WorkerData, WorkerMessage } from './messages';
import { needsOf } from './needs';
import { DETAIL_TABLES, eachIn, indexingOf, SCHEMA, STORED_COLUMNS, unindexingOf } from './schema';
import { SortedFields } from './sorted-fields';

const HEAP_BYTES = 256 * 1024 * 1024;
const MOST_CACHED_VALUES = 3_000_000;
const MOST_ANSWER_CHARACTERS = 64 * 1024 * 1024;
/** Sorting in memory puts it under the heap's limit. */
const FOR_QUERIES = 'PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000';
const ATTEMPTS = 3;
const BLANK = String.raw`(?:\s|--[^\n]*(?:\n|$)|/\*(?:[^*]|\*(?!/))*\*/)`;
const READS = new RegExp(String.raw`^${BLANK}*(select|with|values)\b`, 'i');
const NOTHING_MORE = new RegExp(`^(?:;|${BLANK})*$`);

const { answers, answered } = workerData as WorkerData;
const tell = (message: WorkerMessage): void => parentPort!.postMessage(message);

function pose(question: Question): void {
  Atomics.store(answered, 0, 0);
  tell(question);
}

/** Blocks this thread, since SQLite's functions cannot wait in any other way. */
function awaitAnswer<T>(): T {
  // The wake-up for the previous answer may come late, when that answer was seen without sleeping.
  while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
  return receiveMessageOnPort(answers)?.message as T;
}

function ask<T>(question: Question): T {
  pose(question);
  return awaitAnswer();
}

/** What queries have been told of each file since the last change to any. */
class Details {
  /** A file was edited while the query ran, so its details no longer fit its stored rows. */
  isOutdated = false;
  private readonly known = new Map<string, Row[]>();
  private values = 0;
  /** For one query alone, since these can change while no file does. */
  wholeTables: Partial<Record<WholeTable, string>> = {};

  of(detail: Detail, file: number): Row[] {
    const key = `${detail} ${file}`;
    let rows = this.known.get(key);
    if (rows) return rows;
    rows = ask<Row[] | undefined>({ ask: 'details', detail, table: DETAIL_TABLES[detail], file });
    if (!rows) {
      this.isOutdated = true;
      throw new Error('The file has changed.');
    }
    if (this.values > MOST_CACHED_VALUES) {
      this.known.clear();
      this.values = 0;
    }
    this.values = rows.reduce((sum, row) => sum + row.length, this.values);
    this.known.set(key, rows);
    return rows;
  }

  jsonOf(table: WholeTable): string {
    return (this.wholeTables[table] ??= JSON.stringify(ask({ ask: table })));
  }
}

let details = new Details();
/** Of the model, when the tables were last compared with it. */
let revision: number | undefined;
/** The tables that have been filled for every type. */
const filled = new Set<StoredTable>();

async function open(): Promise<Database> {
  const database = new (await initSqlJs()).Database();
  for (const detail of Object.keys(DETAIL_TABLES) as Detail[])
    database.create_function(detail, (file: number, n: number, column: number) => details.of(detail, file)[n][column]);
  database.create_function('fields_json', (file: number, n: number, column: number) =>
    Buffer.from(details.of('definition_fields', file)[n][column] as string),
  );
  for (const table of ['diagnostics', 'types'] as const)
    database.create_function(`all_${table}`, () => details.jsonOf(table));
  database.run(`PRAGMA journal_mode = OFF; ${FOR_QUERIES}; PRAGMA hard_heap_limit = ${HEAP_BYTES}; ${SCHEMA}`);
  return database;
}

function store(database: Database, table: StoredTable, changed: ChangedRows[]): void {
  const shared = '?, '.repeat(STORED_COLUMNS[table].length - 1);
  const remove = database.prepare(`DELETE FROM stored_${table} WHERE file = ?`);
  const insert = database.prepare(`INSERT INTO stored_${table} SELECT ?, ?, key, ${shared} atom FROM ${eachIn('?')}`);
  for (const { file, layer, groups, replaces } of changed.filter((each) => each.table === table)) {
    if (replaces) remove.run([file]);
    for (const group of groups) insert.run([file, layer, ...group.shared, Buffer.from(group.last)]);
  }
  remove.free();
  insert.free();
}

function refresh(database: Database, wanted: WantedRows): void {
  const { tables, type } = wanted;
  database.run('PRAGMA query_only = OFF; BEGIN');
  for (const table of type === undefined ? tables : []) {
    if (!filled.has(table)) database.run(unindexingOf(table));
    filled.add(table);
  }
  let changes = ask<Changes>({ ask: 'changes', wanted });
  for (; changes.changed.length > 0; changes = awaitAnswer()) {
    // The server makes the next rows while these are stored.
    pose({ ask: 'changes', wanted });
    for (const table of tables) store(database, table, changes.changed);
    // The details of references cover only the types that had been given.
    if (changes.changed.some(({ table }) => table === 'refs')) details = new Details();
  }
  if (changes.revision !== revision) details = new Details();
  revision = changes.revision;
  // Sorting a game's references for their index takes more memory than a query is allowed. Short runs sort quickest.
  database.run(`COMMIT; PRAGMA temp_store = FILE; PRAGMA cache_size = -2000; ${tables.map(indexingOf).join('')}`);
  database.run(`${FOR_QUERIES}; PRAGMA query_only = ON`);
}

function select(database: Database, { sql, limit, skip = 0 }: SqlQuery): SqlOutcome {
  // A PRAGMA acts as soon as it is compiled, so nothing else may get that far.
  if (!READS.test(sql)) throw new Error('The tables are read-only. Begin with SELECT or WITH');
  const statement = database.prepare(sql);
  try {
    if (!NOTHING_MORE.test(sql.slice(statement.getSQL().length))) throw new Error('Give one statement at a time');
    const rows: Row[] = [];
    let [totalCount, characters] = [0, 0];
    for (; statement.step(); totalCount++) {
      if (totalCount < skip || rows.length >= limit || characters > MOST_ANSWER_CHARACTERS) continue;
      const row = statement
        .get()
        .map((cell) => (cell instanceof Uint8Array ? Buffer.from(cell).toString('hex') : cell));
      for (const cell of row) characters += String(cell).length;
      if (characters > MOST_ANSWER_CHARACTERS && rows.length === 0) throw new Error('A row is too large to return');
      rows.push(row);
    }
    return { columns: statement.getColumnNames(), rows, totalCount };
  } finally {
    statement.free();
  }
}

function answer(database: Database, sorted: SortedFields, query: SqlQuery): SqlOutcome {
  const needs = needsOf(query.sql);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    refresh(database, needs);
    tell({ running: true });
    try {
      return select(database, { ...query, sql: sorted.prefixFor(needs, details) + query.sql });
    } catch (error) {
      const message = `${error instanceof Error ? error.message : String(error)}.`;
      if (!details.isOutdated) return { failed: 'sql_error', message };
    } finally {
      if (details.isOutdated) details = new Details();
      else details.wholeTables = {};
    }
  }
  return { failed: 'conflict', message: 'The mod kept changing while the query ran. Ask again.' };
}

void open().then((database) => {
  const sorted = new SortedFields(database);
  parentPort!.on('message', (query: SqlQuery) => tell({ outcome: answer(database, sorted, query) }));
});
