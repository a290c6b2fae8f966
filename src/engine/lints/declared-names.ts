/** Look-ups by name, in the rules' types and in the sets that a lint's `facts` declare, such as the colours of texts. */
import { distance } from 'fastest-levenshtein';
import { isTypo } from '../base/nearest';
import { Phase } from '../db/summary';
import { Match } from '../resolve/match';
import type { Project } from '../resolve/project';

/** A name in braces, such as `{text colour}`. */
export type OwnSet = `{${string}}`;

export const isDeclared = (project: Project, set: OwnSet, name: string): boolean =>
  project.has(project.names.id(set), project.names.id(name));

/** Whether no layer defines a name of a type that the rules have, and none that is missing could. */
export function lacksDefinition(project: Project, typeName: string, name: string): boolean {
  const set = project.rules.typeNamed(typeName)?.set;
  const { membership } = project.matcher(Phase.Check);
  return set !== undefined && membership.test(set, project.names.spelling(name)) === Match.No;
}

/** The member that a wrong name was probably meant to be. */
export function nearestIn(project: Project, set: OwnSet | `<${string}>`, name: string): string | undefined {
  return project.matcher(Phase.Check).suggestions.member(project.names.id(set), project.names.id(name));
}

/** The same, but only where the name is a slip of the fingers, and not one more of a family of names. */
export function slipIn(project: Project, set: OwnSet, name: string): string | undefined {
  const nearest = nearestIn(project, set, name);
  const [word, text] = [name.toLowerCase(), nearest?.toLowerCase() ?? ''];
  return word.length > 4 && isTypo(word, { text, distance: distance(word, text) }) ? nearest : undefined;
}
