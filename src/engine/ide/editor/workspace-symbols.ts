import type { Name } from '../../base/names';
import type { Location } from '../../base/types';
import { Fact } from '../../db/name-index';
import { Phase } from '../../db/summary';
import { isNavigable, kindOf, locationOf, occurrenceAt, symbolSet } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { Shortlist } from './shortlist';

export interface FoundSymbol extends Location {
  name: string;
  kind: string;
}

export const MOST_SYMBOLS = 100;
/** A fact is told from the others by its file's id times this, plus its index. */
const FILE_SPAN = 2 ** 31;

/** Definitions first, then flags and the like, then localisation keys; of each, the mod's own before the game's. */
export function workspaceSymbols(project: Project, { query }: { query: string }): FoundSymbol[] {
  const list = new Shortlist<{ file: SourceFile; facts: Int32Array }>(project.names, query.trim(), MOST_SYMBOLS);
  const ranks = new Map<Name, number>();
  for (const file of project.workspace.files) {
    for (const facts of project.summary(file).loaded
      ? [project.summary(file).facts[Phase.Define], project.summary(file).facts[Phase.Collect]]
      : []) {
      const source = { file, facts };
      const isLower = Number(file.layer.origin !== 'workspace');
      let set = -1;
      let rank = -1;
      for (let i = 0; i < facts.length; i += Fact.Width) {
        if (facts[i + Fact.Set] !== set) {
          set = facts[i + Fact.Set];
          if (!ranks.has(set)) ranks.set(set, rankOf(project, set));
          rank = ranks.get(set) as number;
        }
        if (rank >= 0) list.add(facts[i + Fact.Name], rank + isLower, source, false, file.id * FILE_SPAN + i);
      }
    }
  }
  return list.take().map(({ label, spelling, identity, value: { file, facts } }) => ({
    name: label,
    kind: kindOf(project, symbolSet(project, facts[(identity % FILE_SPAN) + Fact.Set])),
    ...locationOf(project, occurrenceAt(project, file, facts[(identity % FILE_SPAN) + Fact.Offset], spelling)),
  }));
}

/** Below 0 for what is not listed. */
function rankOf(project: Project, set: Name): number {
  const { rules, sets, plan } = project;
  if (set === sets.localisation(plan.settings.languages[0])) return 4;
  const declared = rules.sets.find(set);
  if (declared?.base || !isNavigable(project, set)) return -1;
  return declared && declared.kind !== 'type' ? 2 : 0;
}
