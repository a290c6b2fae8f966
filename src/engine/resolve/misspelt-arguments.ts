/** An argument may end up where no rule sees it, such as in a key. A slip of a name that other calls pass is still wrong. */
import { Phase } from '../db/summary';
import type { Script } from '../expand/script';
import { Kind } from '../syntax/tree';
import { Trait } from '../syntax/words';
import { type CallFaults, callsIn } from './calls';
import { mismatch, type Mismatch } from './mismatch';
import type { Project } from './project';

/** `references` are those of the script's walk. Calls that have a fault already are left out. */
export function misspeltArguments(
  project: Project,
  { tree }: Script,
  references: Int32Array,
  { faulty }: CallFaults,
): Mismatch[] {
  if (!project.plan.closedWorld) return [];
  const { suggestions } = project.matcher(Phase.Check);
  const told = new Set(faulty.map(({ call }) => call));
  return callsIn(project, tree, references)
    .flatMap(({ node }) => (told.has(node) ? [] : tree.children(node)))
    .flatMap((node) => {
      const word = tree.value(node);
      const isPlain = tree.kind(node) === Kind.Leaf && !project.words.is(word, Trait.Dynamic | Trait.Chained);
      const type = isPlain ? suggestions.typeOfMisspeltArgument(word) : undefined;
      if (!type) return [];
      const fields = [project.rules.fields.parse(type.label)];
      return mismatch({ kind: 'wrongValue', fields }, node, 'value', 'warning');
    });
}
