import { relative } from 'node:path';
import type { FileDiagnostics } from '../../base/types';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { DETAILS, layerOf, STORED_ROWS, type Detail, type Row, type StoredTable } from './rows';

/** Few enough that a keystroke does not wait long for them. */
const BATCH_ROWS = 8000;

/** All the rows that a file now has in a table. */
export interface ReplacedRows {
  table: StoredTable;
  file: number;
  layer: string;
  rows: Row[];
}

/** Feeds one SQL database, and remembers what that has been given. The model must have no work pending. */
export class TableSource {
  private readonly given: Record<StoredTable, unknown[][]> = {
    files: [],
    definitions: [],
    subtypes: [],
    variables: [],
    enums: [],
    refs: [],
    texts: [],
  };
  /** The id of the file at which the next batch starts. */
  private cursor = 0;

  constructor(
    private readonly project: Project,
    private readonly everyDiagnostic: () => FileDiagnostics[],
  ) {}

  /** Some of what has changed since it was last given. Empty once the tables are current. */
  changes(tables: readonly StoredTable[], withMedia: boolean = true): ReplacedRows[] {
    if (withMedia) this.project.workspace.withMedia();
    const rest = this.cursor > 0 ? this.batch(tables) : [];
    // Files that were passed earlier may have changed since.
    return rest.length > 0 ? rest : this.batch(tables);
  }

  private batch(tables: readonly StoredTable[]): ReplacedRows[] {
    const { files } = this.project.workspace;
    const replaced: ReplacedRows[] = [];
    for (let size = 0; this.cursor < files.length; this.cursor++) {
      if (size >= BATCH_ROWS) return replaced;
      const file = files[this.cursor];
      for (const table of tables) {
        const given = this.given[table];
        if (given[file.id] ? this.isCurrent(table, file) : table !== 'files' && !this.project.summary(file).loaded)
          continue;
        given[file.id] = this.versionOf(file);
        const rows = STORED_ROWS[table](this.project, file);
        replaced.push({ table, file: file.id, layer: layerOf(file), rows });
        size += rows.length + 1;
      }
    }
    this.cursor = 0;
    return replaced;
  }

  /** One row for each that the file has in `table`. Undefined when the file has changed since those were given. */
  details(detail: Detail, table: StoredTable, id: number): Row[] | undefined {
    const file = this.project.workspace.files[id];
    if (!this.isCurrent(table, file)) return undefined;
    return this.project.borrowing(file, () => DETAILS[detail](this.project, file));
  }

  /** Every type that the rules declare, with its folders. */
  types(): Row[] {
    return this.project.rules.types.flatMap(({ name, paths }) => paths.folders.map((folder) => [name, folder]));
  }

  diagnostics(): Row[] {
    const { workspace, plan } = this.project;
    const modRoot = plan.layers.at(-1)?.root ?? '';
    return this.everyDiagnostic().flatMap(({ file, diagnostics }) => {
      const path = workspace.find(file)?.path ?? relative(modRoot, file).replaceAll('\\', '/');
      return diagnostics.map(({ code, severity, message, range, subject }) => [
        code,
        severity,
        message,
        path,
        range.start.line + 1,
        subject?.join(' ') || null,
      ]);
    });
  }

  private isCurrent(table: StoredTable, file: SourceFile): boolean {
    const given = this.given[table][file.id];
    return given !== undefined && this.versionOf(file).every((part, i) => part === given[i]);
  }

  /** Each analysis of a file replaces these arrays, so comparing their identity is enough. */
  private versionOf(file: SourceFile): unknown[] {
    const { facts, references } = this.project.summary(file);
    return [file.path, file.exists, file.visible, references, ...facts];
  }
}
