/** Definitions that the game never sees, because a mod replaces their file or folder and does not repeat them. */
import { groupBy, uniqueBy } from '../base/collections';
import { NO_NAME, type Name } from '../base/names';
import { findInstances } from '../resolve/instances';
import type { Mismatch } from '../resolve/mismatch';
import type { Project } from '../resolve/project';
import type { Field } from '../schema/field';
import type { TypeDefinition } from '../schema/types';
import type { Tree } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';

export interface HiddenDefinition {
  file: SourceFile;
  type: TypeDefinition;
  /** As spelt. */
  name: Name;
}

const ofFiles = new WeakMap<SourceFile, HiddenDefinition[]>();
const byName = new WeakMap<Project, Map<Name, HiddenDefinition[]>>();

export const isHidden = (file: SourceFile): boolean => file.exists && !file.visible;

/** Call it when a file has changed, or has been hidden or uncovered. */
export function forgetHidden(project: Project, file: SourceFile): void {
  if (ofFiles.delete(file) || !file.visible) byName.delete(project);
}

function hiddenIn(project: Project, file: SourceFile): HiddenDefinition[] {
  let found = ofFiles.get(file);
  if (found) return found;
  const isClaimed = file.kind === 'script' && project.claims(project.rules.typeClaims, file).length > 0;
  const instances = isClaimed && !project.isInlineScript(file) ? findInstances(project, file, project.tree(file)) : [];
  if (!file.buffer) file.content = undefined;
  found = instances.filter(({ name }) => name !== NO_NAME).map(({ type, name }) => ({ file, type, name }));
  ofFiles.set(file, found);
  return found;
}

/** Folded. None for a file that the game reads. */
export const namesHiddenIn = (project: Project, file: SourceFile): Name[] =>
  isHidden(file) ? hiddenIn(project, file).map(({ name }) => project.names.fold(name)) : [];

const isDefined = (project: Project, { type, name }: HiddenDefinition): boolean =>
  project.has(type.set.id, project.names.fold(name));

/** What a hidden file defines and no loaded file does. A name comes once, though several types may claim it. */
export function droppedWith(project: Project, file: SourceFile): HiddenDefinition[] {
  const dropped = hiddenIn(project, file).filter((each) => !isDefined(project, each));
  return uniqueBy(dropped, ({ name }) => name);
}

/** The fields in which the rules looked for a word in vain. */
function fieldsTried({ reason }: Mismatch): readonly Field[] {
  if ('fields' in reason) return reason.fields;
  if (reason.kind === 'unknownData') return reason.step.sources;
  if (reason.kind !== 'unexpected') return [];
  const { own, groups, bareValues } = reason.block;
  const keys = [own, ...groups].flatMap(({ patterns }) => patterns.map(({ key }) => key));
  return [...keys, ...bareValues.map(({ value }) => value)];
}

/** The dropped definition whose absence causes a mismatch, if there is one. */
export function droppedCause(project: Project, tree: Tree, mismatch: Mismatch): HiddenDefinition | undefined {
  const { names, workspace, plan } = project;
  const { reason, node, at } = mismatch;
  const isAboutName = 'fields' in reason || reason.kind === 'unknownData' || reason.kind === 'unexpected';
  if (!isAboutName || !plan.closedWorld || plan.layers.length < 2) return undefined;
  let index = byName.get(project);
  if (!index) {
    const hidden = workspace.files.filter(isHidden).sort((a, b) => b.rank - a.rank || (a.key < b.key ? -1 : 1));
    const all = hidden.flatMap((file) => hiddenIn(project, file));
    byName.set(project, (index = groupBy(all, ({ name }) => names.fold(name))));
  }
  let word = at === 'key' ? tree.key(node) : tree.value(node);
  if (reason.kind === 'unknownData') word = names.id(names.text(reason.step.name).replace(/^[^:]*:/, ''));
  for (const hidden of index.get(word) ?? []) {
    project.fileAt(hidden.file.key);
    const isWanted = fieldsTried(mismatch).some(({ set }) => (set?.base ?? set) === hidden.type.set);
    if (isWanted && !isDefined(project, hidden)) return hidden;
  }
  return undefined;
}
