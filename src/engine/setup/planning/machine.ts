/** Where Steam and the games keep their files on each platform. */
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { parse } from 'vdf-parser';
import { launcherFiles } from '../detection/descriptor';
import { Folder, isFolder, isObject } from '../detection/folder';
import type { Game } from '../game';
import { dataFolder } from '../detection/install';
import { exportRegistryKey, registryValue } from './registry';

/** Both lists are lazy, as asking the registry is slow. */
export interface Machine {
  /** Folders that may hold `steamapps`. */
  steamRoots(): Iterable<string>;
  /** Folders that may hold `Paradox Interactive`. */
  documents(): Iterable<string>;
}

/** A path, or the registry value that holds one. */
type Place = string | { key: string; name: string };

interface Places {
  steam: Place[];
  documents: Place[];
}

const FLATPAK_DATA = '~/.var/app/com.valvesoftware.Steam/.local/share';

const PLACES: Partial<Record<NodeJS.Platform, Places>> & { linux: Places } = {
  win32: {
    steam: [
      'C:/Program Files (x86)/Steam',
      'C:/Program Files/Steam',
      'D:/Steam',
      'D:/SteamLibrary',
      { key: 'HKLM\\SOFTWARE\\WOW6432Node\\Valve\\Steam', name: 'InstallPath' },
      { key: 'HKLM\\SOFTWARE\\Valve\\Steam', name: 'InstallPath' },
    ],
    documents: [
      { key: 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Explorer\\Shell Folders', name: 'Personal' },
      '~/Documents',
      '~/OneDrive/Documents',
    ],
  },
  darwin: { steam: ['~/Library/Application Support/Steam'], documents: ['~/Documents'] },
  linux: {
    steam: [
      '~/.steam/steam',
      '~/.local/share/Steam',
      '~/.steam/debian-installation',
      '~/snap/steam/common/.local/share/Steam',
      `${FLATPAK_DATA}/Steam`,
    ],
    documents: ['~/.local/share', '~/Documents', FLATPAK_DATA],
  },
};

export function machineOf(platform = process.platform, home = homedir(), exportKey = exportRegistryKey): Machine {
  const { steam, documents } = PLACES[platform] ?? PLACES.linux;
  const exported: Record<string, string> = {};
  function* paths(places: Place[]): Generator<string> {
    for (const place of places) {
      const path =
        typeof place === 'string'
          ? place.replace(/^~/, () => home)
          : registryValue((exported[place.key] ??= exportKey(place.key)), place.name);
      if (path) yield path;
    }
  }
  return { steamRoots: () => paths(steam), documents: () => paths(documents) };
}

function listedLibraries(root: Folder): string[] {
  try {
    // The parser takes the end of "E:\\" for an escaped quote. Windows accepts either slash.
    const text = new TextDecoder().decode(root.read('steamapps/libraryfolders.vdf')).replaceAll('\\\\', '/');
    const [listing] = Object.values(parse<object>(text, { types: false, arrayify: false }));
    return Object.entries(listing as object)
      .filter(([key]) => /^\d+$/.test(key))
      .map(([, library]) => String(isObject(library) ? library.path : library));
  } catch {
    return [];
  }
}

/** A mod from the Workshop, or inside an install, shows the way to a library that Steam's own files may not. */
function* steamLibraries(machine: Machine, mods: string[]): Generator<Folder> {
  for (const mod of mods) {
    const library = /^(.*[\\/])steamapps[\\/]/i.exec(mod)?.[1];
    if (library) yield new Folder(library);
  }
  for (const path of machine.steamRoots()) {
    const root = new Folder(path);
    yield root;
    yield* listedLibraries(root).map((library) => new Folder(library));
  }
}

/** `mods` are the roots of the opened mods. */
export function findSteamInstall(game: Game, machine: Machine, mods: string[]): Folder | undefined {
  for (const library of steamLibraries(machine, mods)) {
    for (const name of game.footprint?.installFolders ?? []) {
      const install = library.folder(`steamapps/common/${name}`);
      if (install && dataFolder(install, game)) return install;
    }
  }
  return undefined;
}

const inDocuments = ({ footprint }: Game, documents: string): string[] =>
  footprint?.userFolders.map((name) => join(documents, 'Paradox Interactive', name)) ?? [];

/** Proton keeps a Windows profile for each game. */
const protonDocuments = (library: Folder, { footprint }: Game): string =>
  join(library.path, 'steamapps/compatdata', String(footprint?.steamAppId), 'pfx/drive_c/users/steamuser/Documents');

/** The folders that may hold other mods: those around the opened `mods`, the user's own, then the subscriptions. */
export function* modCollections(game: Game, machine: Machine, mods: string[]): Generator<Folder> {
  // Only a launcher's folder counts: elsewhere, a neighbour of the right name may be any old copy.
  const around = mods.flatMap((mod) => new Folder(mod).parent ?? []);
  yield* around.filter((folder) => folder.name.toLowerCase() === 'mod' || launcherFiles(folder).length > 0);
  if (!game.footprint) return;
  const userMods = (documents: string): Folder[] =>
    inDocuments(game, documents).map((folder) => new Folder(join(folder, 'mod')));
  for (const documents of machine.documents()) yield* userMods(documents);
  for (const library of steamLibraries(machine, mods)) {
    yield* userMods(protonDocuments(library, game));
    yield new Folder(join(library.path, 'steamapps/workshop/content', String(game.footprint.steamAppId)));
  }
}

export const thisMachine = machineOf();

/** The folders in which the game may keep its logs and the launcher its playset: first the one that holds a mod. */
export function userFolders(game: Game, layers: readonly { root: string }[], machine: Machine = thisMachine): string[] {
  const roots = layers.map(({ root }) => root);
  const around = roots.flatMap((root) =>
    basename(dirname(root)).toLowerCase() === 'mod' ? dirname(dirname(root)) : [],
  );
  const proton = Array.from(steamLibraries(machine, roots), (library) => protonDocuments(library, game));
  const usual = [...machine.documents(), ...proton].flatMap((documents) => inDocuments(game, documents));
  return [...new Set([...around, ...usual])].filter(isFolder);
}
