import type { Name } from '../../base/names';
import type { Location } from '../../base/types';
import { type Declaration, eachDeclaration } from '../../model/declarations';
import { isNavigable, kindOf, locationOf, occurrenceAt, symbolSet } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import { Shortlist } from './shortlist';

export interface FoundSymbol extends Location {
  name: string;
  kind: string;
}

const MOST_SYMBOLS = 100;

/** Definitions first, then flags and the like, then localisation keys; of each, the mod's own before the game's. */
export function workspaceSymbols(project: Project, { query }: { query: string }): FoundSymbol[] {
  const list = new Shortlist<Declaration>(project.names, query.trim(), MOST_SYMBOLS);
  // Declarations come in runs of one set, and each run is asked about first.
  let rank = -1;
  let count = 0;
  const sets = { has: (set: Name): boolean => (rank = rankOf(project, set)) >= 0 };
  eachDeclaration(project, { sets, files: project.loadedFiles() }, (set, name, file, start) => {
    const place = rank + Number(file.layer.origin !== 'workspace');
    if (list.wants(name, place)) list.add(name, place, { set, name, file, start }, false, count++);
  });
  return list.take().map(({ label, value: { set, name, file, start } }) => ({
    name: label,
    kind: kindOf(project, symbolSet(project, set)),
    ...locationOf(project, occurrenceAt(project, file, start, name)),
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
