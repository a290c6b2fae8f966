/** Definitions that the game never sees, because a mod replaces their file or folder and does not repeat them. */
import { uniqueBy } from '../base/collections';
import { NO_INTS } from '../base/int-list';
import { NameMap } from '../base/name-map';
import { NO_NAME, type Name } from '../base/names';
import { Fact } from '../db/name-index';
import { Phase } from '../db/summary';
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
/** By folded name: the hidden files that may define it, highest first. */
const byName = new WeakMap<Project, NameMap<SourceFile[]>>();

export const isHidden = (file: SourceFile): boolean => file.exists && !file.visible;

/** Call it when a file has changed, or has been hidden or uncovered. */
export function forgetHidden(project: Project, file: SourceFile): void {
  ofFiles.delete(file);
  if (project.summary(file).hiddenNames?.length || !file.visible) byName.delete(project);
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

/** Folded. None for a file that the game reads, or while a missing layer may define them too. */
export function namesHiddenIn(project: Project, file: SourceFile): Int32Array {
  if (!isHidden(file) || !project.plan.closedWorld) return NO_INTS;
  byName.delete(project);
  return Int32Array.from(hiddenIn(project, file), ({ name }) => project.names.fold(name));
}

/** For a file that has just been hidden and is otherwise as it was: its facts spare reading it again. */
export function keepHiddenNames(project: Project, file: SourceFile): void {
  const summary = project.summary(file);
  if (!summary.loaded || file.kind !== 'script' || !project.plan.closedWorld) return;
  const facts = summary.facts[Phase.Define];
  summary.hiddenNames = new Int32Array(facts.length / Fact.Width).map((_, i) =>
    project.names.fold(facts[i * Fact.Width + Fact.Name]),
  );
}

function hiddenFilesByName(project: Project): NameMap<SourceFile[]> {
  let index = byName.get(project);
  if (index) return index;
  byName.set(project, (index = new NameMap()));
  const hidden = project.workspace.files.filter(isHidden).sort((a, b) => b.rank - a.rank || (a.key < b.key ? -1 : 1));
  for (const file of hidden) {
    // Most names are in one file, and share this list until they turn up in a second.
    const alone = [file];
    for (const name of project.summary(file).hiddenNames ?? NO_INTS) {
      const files = index.get(name);
      if (!files) index.set(name, alone);
      else if (files.at(-1) === file) continue;
      else if (files.length === 1) index.set(name, [files[0], file]);
      else files.push(file);
    }
  }
  return index;
}

const isDefined = (project: Project, { type, name }: HiddenDefinition): boolean =>
  project.has(type.set.id, project.names.fold(name));

/** Most hidden files are repeated in full, and their summaries can show that without a reading. */
function isKnownToBeRepeated(project: Project, file: SourceFile): boolean {
  const { hiddenNames } = project.summary(file);
  if (!hiddenNames || !project.plan.closedWorld) return false;
  // The summary does not say which of the file's types a name has.
  const claims = project.claims(project.rules.typeClaims, file);
  return claims.every(({ owner }) => hiddenNames.every((name) => project.has(owner.set.id, name)));
}

/** What a hidden file defines and no loaded file does. A name comes once, though several types may claim it. */
export function droppedWith(project: Project, file: SourceFile): HiddenDefinition[] {
  if (isKnownToBeRepeated(project, file)) return [];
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
  const { names, plan } = project;
  const { reason, node, at } = mismatch;
  const isAboutName = 'fields' in reason || reason.kind === 'unknownData' || reason.kind === 'unexpected';
  if (!isAboutName || !plan.closedWorld || plan.layers.length < 2) return undefined;
  let word = at === 'key' ? tree.key(node) : tree.value(node);
  if (reason.kind === 'unknownData') word = names.id(names.text(reason.step.name).replace(/^[^:]*:/, ''));
  for (const file of hiddenFilesByName(project).get(word) ?? []) {
    project.fileAt(file.key);
    for (const hidden of hiddenIn(project, file)) {
      if (names.fold(hidden.name) !== word) continue;
      const isWanted = fieldsTried(mismatch).some(({ set }) => (set?.base ?? set) === hidden.type.set);
      if (isWanted && !isDefined(project, hidden)) return hidden;
    }
  }
  return undefined;
}
