import { relative } from 'node:path';
import type { FileDiagnostics } from '../../base/types';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { DETAILS, STORED_ROWS, type Detail, type Row, type StoredTable } from './rows';

/** Short enough that a keystroke does not notice it. */
const SLICE_MS = 8;

/** All the rows that a file now has in a table. */
export interface ReplacedRows {
  table: StoredTable;
  file: number;
  rows: Row[];
}

/** Feeds one SQL database, and remembers what that has been given. The model must have no work pending. */
export class TableSource {
  private readonly given = new Map<StoredTable, unknown[][]>();

  constructor(
    private readonly project: Project,
    private readonly everyDiagnostic: () => FileDiagnostics[],
  ) {}

  /** Some of what has changed since it was last given. Empty once the tables are current. */
  changes(tables: readonly StoredTable[]): ReplacedRows[] {
    const deadline = performance.now() + SLICE_MS;
    const replaced: ReplacedRows[] = [];
    for (const table of tables) {
      const given = this.given.get(table) ?? [];
      this.given.set(table, given);
      for (const file of this.project.workspace.files) {
        if (table !== 'files' && !given[file.id] && !this.project.summary(file).loaded) continue;
        if (this.isCurrent(table, file)) continue;
        given[file.id] = this.versionOf(file);
        replaced.push({ table, file: file.id, rows: STORED_ROWS[table](this.project, file) });
        if (performance.now() > deadline) return replaced;
      }
    }
    return replaced;
  }

  /** One row for each that the file has in `table`. Undefined when the file has changed since those were given. */
  details(detail: Detail, table: StoredTable, id: number): Row[] | undefined {
    const file = this.project.workspace.files[id];
    if (!this.isCurrent(table, file)) return undefined;
    return this.project.borrowing(file, () => DETAILS[detail](this.project, file));
  }

  diagnostics(): Row[] {
    const { workspace, plan } = this.project;
    const modRoot = plan.layers.at(-1)?.root ?? '';
    return this.everyDiagnostic().flatMap(({ file, diagnostics }) => {
      const path = workspace.find(file)?.path ?? relative(modRoot, file).replaceAll('\\', '/');
      return diagnostics.map(({ code, severity, message, range }) => [
        code,
        severity,
        message,
        path,
        range.start.line + 1,
      ]);
    });
  }

  private isCurrent(table: StoredTable, file: SourceFile): boolean {
    const given = this.given.get(table)?.[file.id];
    return given !== undefined && this.versionOf(file).every((part, i) => part === given[i]);
  }

  /** Each analysis of a file replaces these arrays, so comparing their identity is enough. */
  private versionOf(file: SourceFile): unknown[] {
    const { facts, references } = this.project.summary(file);
    return [file.path, file.exists, file.visible, references, ...facts];
  }
}
