/** Declares a type for each folder of the game's script that has none. */
import { groupBy } from '../base/collections';
import { NO_NAME } from '../base/names';
import type { Project } from '../resolve/project';
import { type Tree, ROOT } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import type { RuleWriter, DraftRule } from './rule-writer';

const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/'));

export function* learnFolders(project: Project, files: readonly SourceFile[], writer: RuleWriter): Generator<void> {
  const { rules, workspace } = project;
  const folderOf = (file: SourceFile): string => parentOf(workspace.contentKey(file));
  // One definition shows that a folder has a type, so its other files need not be searched.
  const typed: string[] = [];
  for (const [folder, own] of groupBy(files, folderOf)) {
    if (own.some((file) => project.instances(file).length > 0)) typed.push(folder);
    yield;
  }
  const byFolder = groupBy(
    files.filter((file) => file.key.endsWith('.txt') && !project.tree(file).isEmpty),
    folderOf,
  );
  for (const folder of typed) byFolder.delete(folder);
  const taken = new Set<string>();
  const folderHasOthers = (folder: string): boolean => typed.some((other) => other.startsWith(`${folder}/`));
  for (const [folder, own] of byFolder) {
    const isInner = [...byFolder.keys()].some(
      (outer) => outer.includes('/') && folder.startsWith(`${outer}/`) && !folderHasOthers(outer),
    );
    // A top folder such as `common` has files that are each a kind of their own.
    if (isInner || !/^\w+(\/\w+)+$/.test(folder)) continue;
    const steps = folder.split('/');
    const candidates = steps.map((_, i) => singular(steps.slice(-i - 1).join('_')));
    const isFree = (name: string): boolean =>
      !taken.has(name) &&
      !rules.sets.get('type', name).declared &&
      rules.section(name).length === 0 &&
      !/^(type|group|amend)$/.test(name);
    const name = candidates.find(isFree);
    if (name === undefined) continue;
    taken.add(name);
    const value: DraftRule[] = [
      { key: 'path', value: `game/${folder}` },
      { key: 'path_extension', value: '.txt' },
    ];
    if (folderHasOthers(folder)) value.push({ key: 'path_strict', value: 'yes' });
    if (!holdsDefinitions(own.map((file) => project.tree(file)))) value.push({ key: 'type_per_file', value: 'yes' });
    writer.declare('types', { key: `type[${name}]`, value });
  }
}

const singular = (noun: string): string => noun.replace(/ies$/, 'y').replace(/(?<!s)s$/, '');

/** Definitions are blocks, each under a key of its own. History files repeat a few keys, and have leaves among them. */
function holdsDefinitions(trees: readonly Tree[]): boolean {
  const statements = trees.flatMap((tree) =>
    tree
      .children(ROOT)
      .flatMap((node) => (tree.keyText(node).startsWith('@') ? [] : [tree.hasBody(node) ? tree.key(node) : NO_NAME])),
  );
  return new Set(statements).size * 3 > statements.length * 2;
}
