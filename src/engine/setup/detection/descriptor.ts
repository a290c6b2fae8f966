import { relative } from 'node:path';
import { Names } from '../../base/names';
import { parseScript } from '../../syntax/parser';
import { ROOT } from '../../syntax/tree';
import { isObject, type Folder } from './folder';

export const METADATA = '.metadata/metadata.json';
export const DESCRIPTOR = 'descriptor.mod';

export interface DeclaredDependency {
  name: string;
  id?: string;
}

/** What a mod says about itself, in either format. A broken file says as much as can be read of it. */
export interface Descriptor {
  /** Relative to the mod. */
  file: string;
  name?: string;
  /** From a mod's metadata, or a DLC's `pops_id`. */
  id?: string;
  /** The launcher's id of its game. */
  game?: string;
  /** Where a launcher file says that the mod is. */
  path?: string;
  /** The zip that a launcher file names in place of a folder. */
  archive?: string;
  supportedVersion?: string;
  tags: string[];
  replacePaths: string[];
  dependencies: DeclaredDependency[];
}

const text = (value: unknown): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined);
const word = (value: unknown): string | undefined => text(value)?.trim().toLowerCase();
const items = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const texts = (value: unknown): string[] => items(value).flatMap((item) => text(item) ?? []);
const logicalPath = (path: string): string =>
  path
    .split(/[\\/]/)
    .filter((segment) => segment !== '' && segment !== '.')
    .join('/');

export function readModFile(folder: Folder, file: string): Descriptor | undefined {
  const path = folder.file(file);
  if (!path) return undefined;
  const bytes = folder.read(file) ?? Buffer.alloc(0);
  // The launcher writes UTF-8, whatever the game's own encoding.
  const tree = parseScript(bytes, new Names('utf8'));
  const values = (key: string): string[] =>
    tree
      .children(ROOT)
      .filter((node) => tree.keyText(node).toLowerCase() === key)
      .flatMap((node) => (tree.hasBody(node) ? tree.children(node) : [node]))
      .map((node) => tree.valueText(node).replace(/^\\"|\\"$/g, ''))
      .filter((value) => value !== '');
  return {
    file: relative(folder.path, path),
    name: values('name')[0],
    id: values('pops_id')[0],
    path: values('path')[0]
      ?.replace(/[\\/]+/g, '/')
      .replace(/\/$/, ''),
    archive: values('archive')[0]?.replace(/[\\/]+/g, '/'),
    supportedVersion: values('supported_version')[0],
    tags: values('tags'),
    replacePaths: values('replace_path').map(logicalPath),
    dependencies: values('dependencies').map((name) => ({ name })),
  };
}

export function readMetadata(folder: Folder): Descriptor | undefined {
  if (!folder.file(METADATA)) return undefined;
  const json = folder.json(METADATA) ?? {};
  return {
    file: METADATA,
    name: text(json.name),
    id: text(json.id),
    game: text(json.game_id),
    supportedVersion: text(json.supported_game_version),
    tags: texts(json.tags),
    replacePaths: texts(isObject(json.game_custom_data) && json.game_custom_data.replace_paths).map(logicalPath),
    dependencies: items(json.relationships)
      .filter(isObject)
      .filter(
        (relation) => word(relation.rel_type) === 'dependency' && (word(relation.resource_type) ?? 'mod') === 'mod',
      )
      .map((relation) => ({ name: text(relation.display_name) ?? String(relation.id), id: text(relation.id) })),
  };
}

const launcherFilesOf = new WeakMap<Folder, Descriptor[]>();

/** The `<name>.mod` files of a folder. Other programs use that extension too, so each must look the part. */
export function launcherFiles(folder: Folder): Descriptor[] {
  const found =
    launcherFilesOf.get(folder) ??
    folder.files
      .filter((file) => /\.mod$/i.test(file) && file.toLowerCase() !== DESCRIPTOR)
      .flatMap((file) => readModFile(folder, file) ?? [])
      .filter(({ name, path, supportedVersion }) => name && (path ?? supportedVersion));
  launcherFilesOf.set(folder, found);
  return found;
}

function launcherFileBeside(mod: Folder): Descriptor | undefined {
  const pointsHere = ({ path }: Descriptor): boolean =>
    path?.split('/').at(-1)?.toLowerCase() === mod.name.toLowerCase();
  const found = mod.parent && launcherFiles(mod.parent).find(pointsHere);
  return found && { ...found, file: `../${found.file}` };
}

/** A mod's descriptor in script syntax: its own, or a launcher file inside or beside it. */
export function readModDescriptor(mod: Folder): Descriptor | undefined {
  return readModFile(mod, DESCRIPTOR) ?? launcherFileBeside(mod) ?? launcherFiles(mod)[0];
}

export function readDescriptor(mod: Folder): Descriptor | undefined {
  const metadata = readMetadata(mod);
  return metadata?.game ? metadata : (readModDescriptor(mod) ?? metadata);
}
