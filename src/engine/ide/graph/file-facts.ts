/** What one file defines, refers to, sets and saves. */
import type { Instance } from '../../resolve/instances';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { lineAt, notInModel, uniqueBy, type Miss } from '../lookup/answer';
import { scopeTitle } from '../rulebook/entries';
import { kindOf } from '../../model/symbol';
import { isSure } from './definition-graph';
import { isWrite, namedInstances, Reader, symbolKey, type Use } from './uses';

export interface FileFacts {
  file: string;
  logicalPath: string;
  definitions: { name: string; type: string; line: number }[];
  referencedTypes: { typeGroup: string; name: string; resolved: boolean }[];
  definedVars: { varType: string; name: string }[];
  effectBlocks: { key: string; line: number }[];
  triggerBlocks: { key: string; line: number }[];
  eventTargets: { name: string; scope: string }[];
  /** The whole length of each list. */
  totals: Record<string, number>;
  truncated: boolean;
}

export function entityInfo(
  project: Project,
  request: { file: string; limit: number; cursor?: number },
): FileFacts | Miss {
  const file = project.workspace.find(request.file);
  if (!file?.exists || file.kind !== 'script') return notInModel();
  return factsOf(project, file, namedInstances(project, file), request.limit, request.cursor);
}

export function factsOf(
  project: Project,
  file: SourceFile,
  definitions: Instance[],
  limit: number,
  cursor: number = 0,
): FileFacts {
  const { names, rules, sets, index } = project;
  const script = project.script(file);
  const reader = new Reader(project, file);
  const uses: Use[] = [];
  for (const instance of definitions) for (const use of reader.read(instance).uses) uses.push(use);
  const once = (some: Use[]): Use[] => uniqueBy(some, (use) => symbolKey(project, use));
  const writes = uses.filter(isWrite);
  const isTarget = ({ set }: { set: number }): boolean => kindOf(project, set).endsWith('event_target');
  const totals: Record<string, number> = {};
  const page = <T, Shown>(name: string, all: T[], show: (item: T) => Shown): Shown[] => {
    totals[name] = all.length;
    return all.slice(cursor, cursor + limit).map(show);
  };
  const blocks = (name: string, set: number): { key: string; line: number }[] =>
    page(
      name,
      uses.filter((use) => use.set === set),
      (use) => ({ key: names.text(use.name), line: lineAt(project, file, script.offsetOf(use.node)) }),
    );
  return {
    file: file.absolute,
    logicalPath: file.path,
    definitions: page('definitions', definitions, (instance) => ({
      name: names.text(instance.name),
      type: instance.type.name,
      line: lineAt(project, file, script.offsetOf(instance.node)),
    })),
    referencedTypes: page(
      'referencedTypes',
      once(
        uses.filter(
          (use) => rules.typeOfSet.has(use.set) && (index.has(use.set, names.fold(use.name)) || isSure(project, use)),
        ),
      ),
      ({ set, name }) => ({
        typeGroup: kindOf(project, set),
        name: names.text(name),
        resolved: index.has(set, names.fold(name)),
      }),
    ),
    definedVars: page(
      'definedVars',
      once(writes).filter((use) => !isTarget(use)),
      ({ set, name }) => ({ varType: kindOf(project, set), name: names.text(name) }),
    ),
    effectBlocks: blocks('effectBlocks', sets.effectBlock),
    triggerBlocks: blocks('triggerBlocks', sets.triggerBlock),
    eventTargets: page(
      'eventTargets',
      uniqueBy(writes.filter(isTarget), ({ name, visit }) => `${name} ${visit?.context.current}`),
      ({ name, visit }) => ({
        name: names.text(name),
        scope: scopeTitle(project, visit?.context.current),
      }),
    ),
    totals,
    truncated: Object.values(totals).some((total) => total > cursor + limit),
  };
}
