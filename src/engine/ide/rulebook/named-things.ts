/** Players say "civilian factory" where the rules say `<building>`. The game's own texts connect the two. */
import { groupBy } from '../../base/collections';
import { findDeclarations } from '../../model/declarations';
import { plainText } from '../../model/texts';
import type { Project } from '../../resolve/project';

export interface NamedThing {
  type: string;
  id: string;
  /** What players see it as. */
  title: string;
}

/** The kinds of thing that commands are about have few members. Events and focuses are named anything. */
const MOST_MEMBERS = 150;

/** The members of small types whose titles pass a test. */
export function thingsTitled(project: Project, test: (title: string) => boolean): NamedThing[] {
  const { names, rules } = project;
  const sets = new Set(rules.types.map(({ set }) => set.id));
  const small = [...groupBy(findDeclarations(project, { sets }), ({ set }) => set).values()].filter(
    (members) => members.length <= MOST_MEMBERS,
  );
  return small.flat().flatMap(({ set, name }) => {
    const title = plainText(project, [name]);
    return title && test(title) ? { type: rules.typeOfSet.get(set)!.name, id: names.text(name), title } : [];
  });
}
