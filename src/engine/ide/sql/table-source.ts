import { relative } from 'node:path';
import type { FileDiagnostics } from '../../base/types';
import { filesDeclaring } from '../../model/declarations';
import { revisionOf } from '../../model/revision';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { DETAILS, layerOf, STORED_ROWS, type Detail, type Row, type StoredTable } from './rows';

/** Few enough that a keystroke does not wait long for them. */
const BATCH_ROWS = 8000;

/** Rows that differ only in their last column. SQLite takes these in far less time than a list for each row. */
interface RowGroup {
  shared: Row;
  /** A JSON object of the last column, by the row's number. */
  last: string;
}

/** Rows that a file now has in a table. */
export interface ChangedRows {
  table: StoredTable;
  file: number;
  layer: string;
  groups: RowGroup[];
  /** Those that were given before no longer hold. */
  replaces: boolean;
}

interface WantedRows {
  tables: readonly StoredTable[];
  /** Whether `files` must also have those that are not loaded, such as art. */
  everyFile: boolean;
  /** In lower case. The files that define none of this type may be left out, and so may references to other types. */
  type?: string;
}

function grouped(rows: Row[]): RowGroup[] {
  const groups = new Map<unknown, { shared: Row; members: string[] }>();
  rows.forEach((row, number) => {
    const key = row.length === 2 ? row[0] : JSON.stringify(row.slice(0, -1));
    let group = groups.get(key);
    if (!group) groups.set(key, (group = { shared: row.slice(0, -1), members: [] }));
    group.members.push(`"${number}":${JSON.stringify(row.at(-1))}`);
  });
  return Array.from(groups.values(), ({ shared, members }) => ({ shared, last: `{${members.join()}}` }));
}

/** Of references. */
type Types = readonly string[] | 'all';

const isAmong = (type: string | undefined, types: Types): boolean =>
  types === 'all' || (type !== undefined && types.includes(type));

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
  /** A game has millions of references, so a type's are given only once it has been asked about. */
  private askedTypes: Types = [];
  /** By file: what `askedTypes` was when its references were last given. */
  private readonly givenTypes: Types[] = [];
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
  changes(wanted: WantedRows): { changed: ChangedRows[]; revision: number } {
    const { project } = this;
    const { tables, everyFile, type } = wanted;
    if (everyFile) project.workspace.withMedia();
    if (tables.includes('refs') && !isAmong(type, this.askedTypes))
      this.askedTypes = type === undefined ? 'all' : [...this.askedTypes, type];
    const rest = this.cursor > 0 ? this.batch(wanted) : [];
    // Files that were passed earlier may have changed since.
    const changed = rest.length > 0 ? rest : this.batch(wanted);
    return { changed, revision: revisionOf(project) };
  }

  private batch({ tables, everyFile, type }: WantedRows): ChangedRows[] {
    const definers = type === undefined || tables.includes('refs') ? undefined : this.definersOf(type);
    const { files } = this.project.workspace;
    const changed: ChangedRows[] = [];
    for (let size = 0; this.cursor < files.length; this.cursor++) {
      if (size >= BATCH_ROWS) return changed;
      const file = files[this.cursor];
      const isNeeded = definers ? definers.has(file) : this.project.summary(file).loaded;
      for (const table of tables) {
        const isNew = this.given[table][file.id] === undefined;
        if (isNew && !isNeeded && !(everyFile && table === 'files')) continue;
        const isCurrent = this.isCurrent(table, file);
        if (isCurrent && (table !== 'refs' || this.givenTypes[file.id] === this.askedTypes)) continue;
        this.given[table][file.id] = this.versionOf(file);
        const rows =
          table === 'refs' ? this.missingReferences(file, isCurrent) : STORED_ROWS[table](this.project, file);
        const groups = grouped(rows);
        changed.push({ table, file: file.id, layer: layerOf(file), groups, replaces: !isNew && !isCurrent });
        size += rows.length + 1;
      }
    }
    this.cursor = 0;
    return changed;
  }

  /** `isCurrent`: those that were given still hold. */
  private missingReferences(file: SourceFile, isCurrent: boolean): Row[] {
    const { askedTypes } = this;
    const given = isCurrent ? this.givenTypes[file.id] : [];
    this.givenTypes[file.id] = askedTypes;
    return STORED_ROWS.refs(this.project, file, (type) => isAmong(type, askedTypes) && !isAmong(type, given));
  }

  /** One row for each that the file has in `table`. Undefined when the file has changed since those were given. */
  details(detail: Detail, table: StoredTable, id: number): Row[] | undefined {
    const file = this.project.workspace.files[id];
    if (!this.isCurrent(table, file)) return undefined;
    const wants = (type: string): boolean => isAmong(type, this.askedTypes);
    return this.project.borrowing(file, () => DETAILS[detail](this.project, file, wants));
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

  private definersOf(type: string): Set<SourceFile> {
    const sets = this.project.rules.sets.labelled([`<${type}>`]).map(({ id }) => id);
    return new Set(filesDeclaring(this.project, sets));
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
