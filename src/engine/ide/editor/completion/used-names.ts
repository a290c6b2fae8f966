import type { Name } from '../../../base/names';
import { checkedFiles } from '../../../model/declarations';
import { eachReference } from '../../../model/references';
import type { Project } from '../../../resolve/project';
import type { SourceFile } from '../../../vfs/source-file';

/** Each check of a file replaces its array of references, so their identity tells whether `bySet` is current. */
const lastGathered = new WeakMap<Project, { references: Int32Array[]; bySet: Map<Name, Set<Name>> }>();

/**
 * For each of some sets, the names that the checked files refer to, apart from the file being edited. A large mod has
 * half a million references, and typing seldom changes those of other files, so the answer is kept.
 */
export function namesUsedElsewhere(
  project: Project,
  sets: readonly Name[],
  edited: SourceFile,
): ReadonlyMap<Name, ReadonlySet<Name>> {
  const files = checkedFiles(project).filter((file) => file !== edited);
  const references = files.map((file) => project.summary(file).references);
  let known = lastGathered.get(project);
  if (known?.references.length !== references.length || known.references.some((each, i) => each !== references[i]))
    lastGathered.set(project, (known = { references, bySet: new Map() }));
  const { bySet } = known;
  const missing = new Map(sets.filter((set) => !bySet.has(set)).map((set) => [set, new Set<Name>()]));
  if (missing.size > 0)
    for (const file of files) eachReference(project, file, (set, name) => missing.get(set)?.add(name));
  for (const [set, names] of missing) bySet.set(set, names);
  return bySet;
}
