import { dirname, relative, resolve } from 'node:path';
import { launcherFiles, readDescriptor, type DeclaredDependency, type Descriptor } from '../detection/descriptor';
import type { GameCatalogue } from '../catalogue';
import { isLink, type Reach } from '../reach';
import { isModOrGame } from '../detection/detection';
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

/** The mods in each collection, with those that its launcher files place elsewhere. */
export function* modsIn(collections: Iterable<Folder>, reach: Reach, games: GameCatalogue): Generator<Mod[]> {
  const isPermitted = (path: string): boolean => reach.permitsFolder(path, (real) => isModOrGame(real, games));
  for (const collection of collections) {
    // A launcher file's relative path starts at the user folder.
    const elsewhere = launcherFiles(collection)
      .flatMap(({ path }) => (path ? resolve(collection.path, '..', path) : []))
      .filter((path) => dirname(path) !== collection.path && isPermitted(path) && isFolder(path));
    const here = collection.folders.filter(({ path }) => !isLink(path) || isPermitted(path));
    yield [...here, ...elsewhere.map((path) => new Folder(path))].map(readMod).filter((mod) => mod.descriptor);
  }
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
export function stackMods(workspace: Mod[], given: Mod[], collections: Iterator<Mod[]>): ModStack {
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
      known.push(...next.value);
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
  return { id: 'missingDependency', message, subject: wanted.name };
}
