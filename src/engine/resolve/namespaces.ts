import type { FactList } from '../db/name-index';
import type { Script } from '../expand/script';
import type { Project } from './project';
import { Byte } from '../base/byte';
import type { Name, Names } from '../base/names';
import { keyTable, Kind } from '../syntax/tree';

const TEXT_KEYS = ['title', 'desc', 'name', 'text'];
const textKeysOf = new WeakMap<Names, Uint8Array>();

/** Notes, for each event namespace in a workspace file, whether its events look like the mod's own. */
export function collectNamespaces(project: Project, { file, tree }: Script, facts: FactList): void {
  const { names, sets } = project;
  const events = project.instances(file).filter(({ type }) => type.name === 'event');
  if (events.length === 0) return;
  const textKeys = textKeysOf.get(names) ?? keyTable(TEXT_KEYS.map((key) => names.id(key)));
  textKeysOf.set(names, textKeys);
  const languages = project.plan.settings.languages.map((language) => sets.localisation(language));
  const tallies = new Map<Name, { found: number; missing: number }>();
  for (const { name, node } of events) {
    const namespace = namespaceOf(project, names.fold(name));
    if (namespace === undefined) continue;
    const tally = tallies.get(namespace) ?? { found: 0, missing: 0 };
    tallies.set(namespace, tally);
    for (const leaf of tree.nodesKeyedIn(textKeys, node)) {
      if (tree.kind(leaf) !== Kind.Leaf || !names.startsWith(tree.value(leaf), namespace)) continue;
      if (hasText(project, languages, tree.value(leaf))) tally.found++;
      else tally.missing++;
    }
  }
  for (const [namespace, { found, missing }] of tallies) {
    // Events copied from the game have few of their texts in the mod, or none.
    const isOwn = found > missing;
    if (found + missing > 0) facts.add(isOwn ? sets.ownNamespace : sets.borrowedNamespace, namespace, 0);
  }
}

function hasText(project: Project, languages: readonly Name[], key: Name): boolean {
  for (let i = 0; i < languages.length; i++) if (project.has(languages[i], key)) return true;
  return false;
}

/** Whether the missing game cannot have this folded name, because its namespace is evidently the mod's. */
export function isInOwnNamespace(project: Project, name: Name): boolean {
  const namespace = namespaceOf(project, name);
  const { ownNamespace, borrowedNamespace } = project.sets;
  return namespace !== undefined && project.has(ownNamespace, namespace) && !project.has(borrowedNamespace, namespace);
}

function namespaceOf({ names }: Project, name: Name): Name | undefined {
  const dot = names.indexOf(name, Byte.Dot);
  return dot > 0 ? names.slice(name, 0, dot) : undefined;
}
