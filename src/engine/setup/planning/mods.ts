import { isAbsolute, relative } from 'node:path';
import { launcherFiles, readDescriptor, type DeclaredDependency, type Descriptor } from '../detection/descriptor';
import { Folder, isFolder } from '../detection/folder';
import type { Layer } from '../../base/types';
import type { Notice } from './input';

export interface Mod {
  root: string;
  name: string;
  descriptor?: Descriptor;
}

export function readMod(folder: Folder): Mod {
  const descriptor = readDescriptor(folder);
  return { root: folder.path, name: descriptor?.name ?? folder.name, descriptor };
}

const declaredBy = (mod: Mod): DeclaredDependency[] => mod.descriptor?.dependencies ?? [];
const isAmong = (mods: Mod[], mod: Mod): boolean => mods.some(({ root }) => relative(root, mod.root) === '');
const sortKey = (name: string): string => name.trim().toLowerCase();

function satisfies(mod: Mod, { id, name }: DeclaredDependency): boolean {
  return id && mod.descriptor?.id ? sortKey(id) === sortKey(mod.descriptor.id) : sortKey(name) === sortKey(mod.name);
}

export const dependsOn = (mod: Mod, other: Mod): boolean => declaredBy(mod).some((wanted) => satisfies(other, wanted));

/** The mods in a collection, with those that its launcher files place elsewhere. */
function modsIn(collection: Folder): Mod[] {
  const elsewhere = launcherFiles(collection).flatMap(({ path }) =>
    path && isAbsolute(path) && isFolder(path) ? new Folder(path) : [],
  );
  return [...collection.folders, ...elsewhere].map(readMod).filter((mod) => mod.descriptor);
}

export interface ModStack {
  /** Lowest first. */
  layers: Layer[];
  /** One for each declared dependency that was not found. */
  notices: Notice[];
}

/**
 * Puts every mod above those that it depends on. Otherwise the `given` dependencies come first, in their order, then
 * the workspace's mods by name. `collections` are searched for whatever else is declared.
 */
export function stackMods(workspace: Mod[], given: Mod[], collections: Iterator<Folder>): ModStack {
  const byName = workspace.toSorted((a, b) => (sortKey(a.name) < sortKey(b.name) ? -1 : 1));
  const known = [...byName, ...given];
  const stack: ModStack = { layers: [], notices: [] };
  const placed: Mod[] = [];

  function find(wanted: DeclaredDependency): Mod | undefined {
    for (;;) {
      const found = known.find((mod) => satisfies(mod, wanted));
      if (found) return found;
      const next = collections.next();
      if (next.done) return undefined;
      known.push(...modsIn(next.value));
    }
  }

  function place(mod: Mod): void {
    if (isAmong(placed, mod)) return;
    placed.push(mod);
    for (const wanted of declaredBy(mod)) {
      const dependency = find(wanted);
      if (dependency) place(dependency);
      else stack.notices.push(missing(mod, wanted));
    }
    const origin = isAmong(workspace, mod) ? 'workspace' : 'dependency';
    stack.layers.push({ root: mod.root, name: mod.name, origin, replacePaths: mod.descriptor?.replacePaths ?? [] });
  }

  [...given, ...byName].forEach(place);
  return stack;
}

function missing(mod: Mod, wanted: DeclaredDependency): Notice {
  const message =
    `"${mod.name}" depends on "${wanted.name}", which is not loaded, so names that it may define are not checked. ` +
    'Add its folder to the workspace, to the setting cwtools.dependencies or with --dependency.';
  return { id: 'missingDependency', message };
}
