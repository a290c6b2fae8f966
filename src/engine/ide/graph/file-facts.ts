/** What one file defines, refers to, sets and saves. */
import { uniqueBy } from '../../base/collections';
import { definitionsIn, type Definition } from '../../model/definitions';
import { kindOf, symbolKey } from '../../model/symbol';
import { contentsOf, type ScriptUse } from '../../model/uses';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { lineAt, listing, notInModel, type Miss } from '../answer';
import { scopeTitle } from '../rulebook/entries';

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
  return factsOf(project, file, definitionsIn(project, file), request.limit, request.cursor);
}

export function factsOf(
  project: Project,
  file: SourceFile,
  definitions: Definition[],
  limit: number,
  cursor: number = 0,
): FileFacts {
  const { names, rules } = project;
  const contents = definitions.map((definition) => contentsOf(project, definition));
  const uses = contents.flatMap((each) => each.uses);
  const once = (some: ScriptUse[]): ScriptUse[] => uniqueBy(some, (use) => symbolKey(project, use));
  const isTarget = ({ set }: ScriptUse): boolean => kindOf(project, set).endsWith('event_target');
  const writes = uses.filter(({ role }) => role === 'write');
  const types = once(uses.filter(({ set }) => rules.typeOfSet.has(set)));
  const variables = once(writes.filter((use) => !isTarget(use)));
  const targets = uniqueBy(writes.filter(isTarget), ({ name, visit }) => `${name} ${visit?.context.current}`);
  const totals: Record<string, number> = {};
  const page = <T, Shown>(name: string, all: T[], show: (item: T) => Shown): Shown[] => {
    totals[name] = all.length;
    return listing(all, { limit, cursor }, show).items;
  };
  const blocks = (name: string, holds: string): FileFacts['effectBlocks'] => {
    const all = contents.flatMap((each) => each.blocks).filter((block) => block.holds === holds);
    return page(name, all, ({ statement }) => ({
      key: statement.keyText,
      line: lineAt(project, file, statement.start),
    }));
  };
  return {
    file: file.absolute,
    logicalPath: file.path,
    definitions: page('definitions', definitions, ({ id, type, start }) => ({
      name: id,
      type,
      line: lineAt(project, file, start),
    })),
    referencedTypes: page('referencedTypes', types, ({ set, name, resolved }) => ({
      typeGroup: kindOf(project, set),
      name: names.text(name),
      resolved,
    })),
    definedVars: page('definedVars', variables, (use) => ({
      varType: kindOf(project, use.set),
      name: names.text(use.name),
    })),
    effectBlocks: blocks('effectBlocks', 'effects'),
    triggerBlocks: blocks('triggerBlocks', 'triggers'),
    eventTargets: page('eventTargets', targets, ({ name, visit }) => ({
      name: names.text(name),
      scope: scopeTitle(project, visit?.context.current),
    })),
    totals,
    truncated: Object.values(totals).some((total) => total > cursor + limit),
  };
}
