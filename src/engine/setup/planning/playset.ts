/** The mods that the launcher has enabled, in the order in which the game loads them. */
import { resolve } from 'node:path';
import { compare } from '../../base/compare';
import type { Layer } from '../../base/types';
import type { GameCatalogue } from '../catalogue';
import { readModFile, type Descriptor } from '../detection/descriptor';
import { isModOrGame } from '../detection/detection';
import { Folder, isFolder } from '../detection/folder';
import type { Game } from '../game';
import { isSameFolder, type Reach } from '../reach';
import { unpacked } from './archive';
import type { Notice } from './input';
import { readLauncher, type LauncherChoice, type LauncherDatabaseReader } from './launcher';
import { readMod, stackMods, type Mod } from './mods';

export interface Playset extends Pick<LauncherChoice, 'inputs' | 'needsDatabaseReader'> {
  /** Lowest first. */
  mods: Mod[];
  disabledDlc: string[];
  notices: Notice[];
}

export interface PlaysetContext {
  game: Game;
  games: GameCatalogue;
  reach: Reach;
  /** Where zipped mods are unpacked. */
  archives: string;
  readDatabase?: LauncherDatabaseReader;
}

const notice = (message: string): Notice => ({ id: 'playset', message });

/** Throws why the mod cannot be loaded. */
function modAt(user: Folder, entry: string, { games, reach, archives }: PlaysetContext): Mod {
  const isLauncherFile = /\.mod$/i.test(entry);
  const direct =
    /\.(zip|bin)$/i.test(entry) && !isFolder(resolve(user.path, entry)) ? { archive: entry } : { path: entry };
  const descriptor: Partial<Descriptor> | undefined = isLauncherFile ? readModFile(user, entry) : direct;
  const place = descriptor?.path ?? descriptor?.archive;
  if (!place) throw new Error(descriptor ? 'it names no folder or archive' : 'there is no such file');
  const path = resolve(user.path, place);
  if (reach.isOnOtherShare(path)) throw new Error(`${path} is on a network share`);
  const root = descriptor?.path ? path : unpacked(path, archives);
  if (!isFolder(root)) throw new Error(`there is no folder ${root}`);
  if (!reach.permitsFolder(root, (real) => isModOrGame(real, games))) throw new Error(`${path} holds no mod`);
  const mod = readMod(new Folder(root));
  // The game goes by the launcher's file, and not by the mod's own descriptor.
  return isLauncherFile ? { root, name: descriptor?.name ?? mod.name, descriptor: descriptor as Descriptor } : mod;
}

export function readPlayset(userFolders: string[], context: PlaysetContext): Playset {
  const { game } = context;
  const { list, faults, ...sources } = readLauncher(userFolders, context.readDatabase);
  if (!list) {
    const why = faults.join(', and ') || `${game.title} has no list of enabled mods`;
    const notices = [notice(`The playset is not loaded: ${why}. Start the game from its launcher.`)];
    return { ...sources, mods: [], disabledDlc: [], notices };
  }

  const notices = faults.map((fault) => notice(`${fault}, so the playset is the one in ${list.file}.`));
  const order = game.footprint?.modOrder;
  const paths = list.mods.map((entry) => entry.replaceAll('\\', '/'));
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
  mods.sort((a, b) => roots.indexOf(a.root) - roots.indexOf(b.root));
  return { ...sources, mods, disabledDlc: list.disabledDlc, notices };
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
