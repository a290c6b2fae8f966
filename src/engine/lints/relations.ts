/** What one file says about a name for the checks of others, kept in the index so that nobody reads its tree. */
import type { FactList } from '../db/name-index';
import type { Project } from '../resolve/project';
import { NO_NAME, type Name } from '../base/names';

/** A name that no other lint uses, such as `sectionSlots`. */
export type Relation = string;

/** The object of a relation that only says that its subject exists. */
const present = ({ names }: Project): Name => names.id('{present}');

const keyOf = ({ names }: Project, relation: Relation, subject: Name): Name =>
  names.join(names.id(relation), names.id('}'), subject);

/** The subject takes the place of the fact's name, and the object that of its set, so one look-up lists the objects. */
export function relate(
  project: Project,
  facts: FactList,
  relation: Relation,
  subject: Name,
  object: Name = present(project),
): void {
  if (subject !== NO_NAME && object !== NO_NAME) facts.add(object, keyOf(project, relation, subject), 0);
}

/** Subjects and objects are folded names. The order is not stable between loads. */
export function related(project: Project, relation: Relation, subject: Name): Name[] {
  const key = keyOf(project, relation, subject);
  project.tracker.note(key);
  return project.index.setsWith(key);
}

export function holds(project: Project, relation: Relation, subject: Name, object: Name = present(project)): boolean {
  return project.has(object, keyOf(project, relation, subject));
}
