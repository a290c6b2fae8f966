/** What a hover says of the scopes that flow through a definition, or into a saved scope. */
import type { Name } from '../../base/names';
import { Phase } from '../../db/summary';
import { scopeNames } from '../../model/documentation';
import { Flow, type NamedScope } from '../../model/flow/flow';
import { isCalled } from '../../model/uses';
import type { Project } from '../../resolve/project';
import type { NameSet } from '../../schema/name-sets';
import type { SourceFile } from '../../vfs/source-file';
import { code, prose } from './markdown';

const MOST_NAMES = 8;

export function aboutFlow(project: Project, set: NameSet, name: Name, file: SourceFile, offset: number): string[] {
  if (!project.isLoaded) return [];
  const flow = new Flow(project);
  if (project.matcher(Phase.Check).membership.savedScopes.includes(set)) {
    const saved = flow.savedAt(file, offset).find((each) => project.names.id(each.name) === project.names.fold(name));
    return saved?.scopes ? [`Saved as ${prose(scopeNames(project, saved.scopes))} on the way here`] : [];
  }
  if (!isCalled(project, set.id)) return [];
  const list = (label: string, all: NamedScope[]): string => {
    const shown = all
      .slice(0, MOST_NAMES)
      .map(({ name, scopes }) => (scopes ? `${code(name)} (${prose(scopeNames(project, scopes))})` : code(name)));
    const more = all.length > MOST_NAMES ? ` and ${all.length - MOST_NAMES} more` : '';
    return all.length > 0 ? `${label}: ${shown.join(', ')}${more}` : '';
  };
  const scopes = flow.scopesOf(set, name);
  const { needs, gives } = flow.savedScopesOf(set, name);
  return [
    scopes ? `Runs in ${prose(scopeNames(project, scopes))} scope` : '',
    list('Needs', needs),
    list('Saves', gives),
  ];
}
