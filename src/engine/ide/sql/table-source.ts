import { relative } from 'node:path';
import type { FileDiagnostics } from '../../base/types';
import { revisionOf } from '../../model/revision';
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
  /** The table has had none of this file before. */
  isNew: boolean;
}

interface WantedRows {
  tables: readonly StoredTable[];
  /** Whether `files` must also have those that are not loaded, such as art. */
  everyFile: boolean;
  /** In lower case. The files that define none of this type may be left out. */
  type?: string;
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

  /**
   * Some of what has changed since it was last given. None once the tables are current.
   * Details depend on other files too, and hold for as long as `revision` stays the same.
   */
  changes(wanted: WantedRows): { replaced: ReplacedRows[]; revision: number } {
    const { project } = this;
    if (wanted.everyFile) project.workspace.withMedia();
    const rest = this.cursor > 0 ? this.batch(wanted) : [];
    // Files that were passed earlier may have changed since.
    const replaced = rest.length > 0 ? rest : this.batch(wanted);
    return { replaced, revision: revisionOf(project) };
  }

  private batch({ tables, everyFile, type }: WantedRows): ReplacedRows[] {
    const definers = type === undefined ? undefined : this.definersOf(type);
    const { files } = this.project.workspace;
    const replaced: ReplacedRows[] = [];
    for (let size = 0; this.cursor < files.length; this.cursor++) {
      if (size >= BATCH_ROWS) return replaced;
      const file = files[this.cursor];
      const isNeeded = definers ? definers.has(file.id) : this.project.summary(file).loaded;
      for (const table of tables) {
        const given = this.given[table];
        const isNew = given[file.id] === undefined;
        const isDue = isNew ? isNeeded || (everyFile && table === 'files') : !this.isCurrent(table, file);
        if (!isDue) continue;
        given[file.id] = this.versionOf(file);
        const rows = STORED_ROWS[table](this.project, file);
        replaced.push({ table, file: file.id, layer: layerOf(file), rows, isNew });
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

  private definersOf(type: string): Set<number> {
    const { rules, index } = this.project;
    const ids = new Set<number>();
    for (const { id } of rules.sets.labelled([`<${type}>`])) index.eachMember(id, (_, file) => ids.add(file));
    return ids;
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
