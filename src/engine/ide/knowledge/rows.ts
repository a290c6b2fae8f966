/** The rows of the knowledge pack, a batch of files at a time, so that other requests get their turn. */
import type { Origin } from '../../base/types';
import { Fact, Reference } from '../../db/name-index';
import { Phase } from '../../db/summary';
import { strategyOf } from '../../model/overrides';
import { kindOf } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { definitionsIn, type Definition } from '../graph/uses';
import { lineAt, originOf } from '../lookup/answer';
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
    strategy: strategyOf(project, file),
    definitions: [],
    subtypes: [],
    references: [],
  };
  for (const facts of [project.summary(file).facts[Phase.Define], project.summary(file).facts[Phase.Collect]]) {
    for (let i = 0; i < facts.length; i += Fact.Width) {
      const type = rules.typeOfSet.get(facts[i + Fact.Set]);
      if (!type) continue;
      const id = names.text(facts[i + Fact.Name]);
      if (type.set.id === facts[i + Fact.Set])
        rows.definitions.push([type.name, id, lineAt(project, file, facts[i + Fact.Offset])]);
      else rows.subtypes.push([type.name, id, kindOf(project, facts[i + Fact.Set]).slice(type.name.length + 1)]);
    }
  }
  const { references } = project.summary(file);
  const definitions = references.length > 0 ? definitionsIn(project, file) : [];
  let source: Definition | undefined;
  let next: Definition | undefined;
  for (let i = 0; i < references.length; i += Reference.Width) {
    const [set, name, offset] = references.subarray(i, i + Reference.Width);
    if (!rules.typeOfSet.has(set)) continue;
    // References come in runs of one definition, and a nested definition follows the one around it.
    if (!source || offset < source.start || offset > source.end || (next && offset >= next.start)) {
      const at = definitions.findLastIndex(({ start, end }) => start <= offset && offset <= end);
      [source, next] = [definitions[at], definitions[at + 1]];
    }
    const from = [source?.instance.type.name ?? null, source ? names.text(source.symbol.name) : null] as const;
    rows.references.push([
      ...from,
      kindOf(project, set),
      names.text(name),
      lineAt(project, file, offset),
      Number(index.has(set, names.fold(name))),
    ]);
  }
  return rows;
}
