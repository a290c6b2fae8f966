/** The rows of the knowledge pack, a batch of files at a time, so that other requests get their turn. */
import type { Origin } from '../../base/types';
import { overrideModeOf } from '../../db/overrides';
import { declarationsIn } from '../../model/declarations';
import { enclosingDefinition } from '../../model/definitions';
import { referencesIn } from '../../model/references';
import { kindOf } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { lineAt, originOf } from '../answer';
import { categoryOf } from '../lookup/workspace-index';

export interface FileRows {
  logicalPath: string;
  origin: Origin;
  layer: string;
  domain: string;
  strategy: string;
  definitions: [entityType: string, id: string, line: number][];
  subtypes: [entityType: string, id: string, subtype: string][];
  references: [
    sourceType: string | null,
    sourceId: string | null,
    targetType: string,
    targetId: string,
    line: number,
    resolved: number,
  ][];
}

const BATCH_MS = 25;

/** `cursor` is a file's id, which stays the same while the engine lives. */
export function knowledgeRows(
  project: Project,
  { cursor, domains }: { cursor: number; domains: string[] },
): { files: FileRows[]; nextCursor: number | null } {
  const { files } = project.workspace;
  const deadline = performance.now() + BATCH_MS;
  const rows: FileRows[] = [];
  let id = cursor;
  do {
    const file = files[id++];
    if (!file || !project.summary(file).loaded || !file.visible || file.kind !== 'script') continue;
    const domain = categoryOf(project, file);
    if (domains.length === 0 || domains.some((wanted) => domain.includes(wanted.toLowerCase())))
      rows.push(rowsOf(project, file, domain));
  } while (id < files.length && performance.now() < deadline);
  return { files: rows, nextCursor: id < files.length ? id : null };
}

function rowsOf(project: Project, file: SourceFile, domain: string): FileRows {
  const { names, rules, index } = project;
  const rows: FileRows = {
    logicalPath: file.path,
    origin: originOf(file),
    layer: file.layer.name,
    domain,
    strategy: overrideModeOf(project, file.key).code,
    definitions: [],
    subtypes: [],
    references: [],
  };
  for (const { set, name, start } of declarationsIn(project, file)) {
    const type = rules.typeOfSet.get(set);
    if (type?.set.id === set) rows.definitions.push([type.name, names.text(name), lineAt(project, file, start)]);
    else if (type) rows.subtypes.push([type.name, names.text(name), kindOf(project, set).slice(type.name.length + 1)]);
  }
  if (!project.isReported(file)) return rows;
  for (const { set, name, start } of referencesIn(project, file, (each) => rules.typeOfSet.has(each))) {
    const source = enclosingDefinition(project, file, start);
    const target = [kindOf(project, set), names.text(name)] as const;
    const resolved = Number(index.has(set, names.fold(name)));
    rows.references.push([source?.type ?? null, source?.id ?? null, ...target, lineAt(project, file, start), resolved]);
  }
  return rows;
}
