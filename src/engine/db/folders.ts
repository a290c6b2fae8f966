/** Which folders a game reads, as far as its rules and its install show. Folders are in lower case. */
import { distance } from 'fastest-levenshtein';
import type { RuleSet } from '../schema/rule-set';
import type { Workspace } from '../vfs/workspace';

/** Each folder directly in these has a fixed name. Deeper down, and elsewhere, mods choose their own. */
const FIXED_PARENTS = ['common', 'history'];

/** The part of a file's folder whose name the game fixes. */
export function fixedFolderOf(key: string): string {
  const steps = key.split('/').slice(0, -1);
  return steps.slice(0, FIXED_PARENTS.includes(steps[0]) ? 2 : 1).join('/');
}

const ofRules = new WeakMap<RuleSet, Set<string>>();
const ofGames = new WeakMap<Workspace, { seen: number; folders: Set<string> }>();

export function foldersOfRules(rules: RuleSet): ReadonlySet<string> {
  let folders = ofRules.get(rules);
  if (!folders) {
    const paths = rules.types.flatMap(({ paths }) => paths.folders);
    ofRules.set(rules, (folders = new Set(paths.map((path) => fixedFolderOf(`${path}/`)))));
  }
  return folders;
}

/** Those of the base game that hold script, also where a mod hides it. */
export function foldersOfGame(workspace: Workspace): ReadonlySet<string> {
  const known = ofGames.get(workspace) ?? { seen: 0, folders: new Set() };
  ofGames.set(workspace, known);
  for (; known.seen < workspace.files.length; known.seen++) {
    const file = workspace.files[known.seen];
    if (file.layer.origin === 'vanilla' && file.kind === 'script')
      known.folders.add(fixedFolderOf(workspace.contentKey(file)));
  }
  return known.folders;
}

/** The known folder that an unknown one was probably meant to be: the same name elsewhere, or a slip away. */
export function meantFolder(folder: string, known: Iterable<string>): string | undefined {
  const lastStep = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
  const letters = (path: string): string => [...path].sort().join('');
  const isSlip = (other: string): boolean => {
    const edits = other.length > 4 && Math.abs(folder.length - other.length) <= 1 ? distance(folder, other) : Infinity;
    return edits <= 1 || (edits === 2 && letters(folder) === letters(other));
  };
  const candidates = [...known].sort();
  const [top, ...rest] = folder.split('/');
  const parent = FIXED_PARENTS.find((each) => each !== top && distance(top, each) === 1);
  if (parent) return [parent, ...rest].join('/');
  return candidates.find(isSlip) ?? candidates.find((other) => lastStep(other) === lastStep(folder));
}
