/**
 * The mods that the launcher has enabled. It reads the list that the launcher hands to the game, and never the
 * launcher's database, which may be locked and whose layout changes.
 */
import { resolve } from 'node:path';
import { compare } from '../../base/compare';
import type { Layer } from '../../base/types';
import type { GameCatalogue } from '../catalogue';
import { readModFile, type Descriptor } from '../detection/descriptor';
import { isModOrGame } from '../detection/detection';
import { Folder, isFolder, isObject, statOf, type JsonObject } from '../detection/folder';
import type { Game } from '../game';
import { isSameFolder, type Reach } from '../reach';
import { unpackedMod } from './archive';
import type { Notice } from './input';
import { readMod, stackMods, type Mod } from './mods';

export interface Playset {
  /** Lowest first. */
  mods: Mod[];
  notices: Notice[];
  /** The files that decide it. */
  inputs: string[];
}

export interface PlaysetContext {
  game: Game;
  games: GameCatalogue;
  reach: Reach;
  /** Where zipped mods are unpacked. */
  archives: string;
}

const objects = (value: unknown): JsonObject[] | undefined =>
  Array.isArray(value) ? value.filter(isObject) : undefined;

/** By the name of a list: its entries, which are `.mod` files or folders. */
const LISTS: Record<string, (json: JsonObject) => unknown> = {
  'dlc_load.json': (json) => json.enabled_mods,
  'content_load.json': (json) => objects(json.enabledMods)?.map(({ path }) => path),
  'playsets.json': (json) =>
    objects(objects(json.playsets)?.find(({ isActive }) => isActive)?.orderedListMods)
      ?.filter(({ isEnabled }) => isEnabled)
      .map(({ path }) => path),
};

const notice = (message: string): Notice => ({ id: 'playset', message });

/** Throws why the mod cannot be loaded. */
function modAt(user: Folder, entry: string, { games, reach, archives }: PlaysetContext): Mod {
  const isLauncherFile = /\.mod$/i.test(entry);
  const descriptor: Partial<Descriptor> | undefined = isLauncherFile ? readModFile(user, entry) : { path: entry };
  const place = descriptor?.path ?? descriptor?.archive;
  if (!place) throw new Error(descriptor ? 'it names no folder or archive' : 'there is no such file');
  const path = resolve(user.path, place);
  if (reach.isOnOtherShare(path)) throw new Error(`${path} is on a network share`);
  const root = descriptor?.path ? path : unpackedMod(path, archives);
  if (!isFolder(root)) throw new Error(`there is no folder ${root}`);
  if (!reach.permitsFolder(root, (real) => isModOrGame(real, games))) throw new Error(`${path} holds no mod`);
  const mod = readMod(new Folder(root));
  // The game goes by the launcher's file, and not by the mod's own descriptor.
  return isLauncherFile ? { root, name: descriptor?.name ?? mod.name, descriptor: descriptor as Descriptor } : mod;
}

export function readPlayset(userFolders: string[], context: PlaysetContext): Playset {
  const { game } = context;
  const lists = userFolders.flatMap((path) =>
    Object.keys(LISTS).map((name) => ({ user: new Folder(path), name, file: resolve(path, name) })),
  );
  const inputs = lists.map(({ file }) => file);
  const modified = ({ file }: { file: string }): number => statOf(file)?.mtimeMs ?? 0;
  const [list] = lists.filter(modified).sort((a, b) => modified(b) - modified(a));
  const entries = list && LISTS[list.name](list.user.json(list.name) ?? {});
  if (!Array.isArray(entries)) {
    const why = list
      ? `${list.file} cannot be read, or has an unknown layout`
      : `${game.title} has no list of enabled mods`;
    return {
      mods: [],
      inputs,
      notices: [notice(`The playset is not loaded: ${why}. Start the game from its launcher.`)],
    };
  }

  const notices: Notice[] = [];
  const order = game.footprint?.modOrder;
  const paths = entries.map((entry) => String(entry).replaceAll('\\', '/'));
  const mods = (order === 'lastFileName' ? paths.sort(compare) : paths).flatMap((entry) => {
    try {
      return modAt(list.user, entry, context);
    } catch (error) {
      notices.push(notice(`The playset's mod ${entry} is not loaded: ${(error as Error).message}.`));
      return [];
    }
  });
  if (order === 'firstName') mods.sort((a, b) => compare(b.name, a.name));
  // Where the game sorts the mods itself, it also puts each above those that it depends on.
  const roots = order ? stackMods([], mods, [].values()).layers.map(({ root }) => root) : [];
  return { mods: mods.sort((a, b) => roots.indexOf(a.root) - roots.indexOf(b.root)), notices, inputs };
}

/**
 * Puts the planned layers into the playset. Each takes the place of an enabled mod in its folder or of its name, such
 * as its own Workshop copy. Other dependencies go beneath the playset, and other opened mods above it.
 */
export function withPlayset(planned: Layer[], { mods }: Playset): Layer[] {
  const enabled = mods.map(
    ({ root, name, descriptor }): Layer =>
      planned.find((layer) => isSameFolder(layer.root, root) || layer.name === name) ?? {
        root,
        name,
        origin: 'dependency',
        replacePaths: descriptor?.replacePaths ?? [],
        isOnlyInPlayset: true,
      },
  );
  const others = (origin: Layer['origin']): Layer[] =>
    planned.filter((layer) => layer.origin === origin && !enabled.includes(layer));
  return [...others('dependency'), ...new Set(enabled), ...others('workspace')];
}
