/** Where Steam and the games keep their files on each platform. */
import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'vdf-parser';
import { Folder, isObject } from '../detection/folder';
import type { Game } from '../game';
import { dataFolder } from '../detection/install';

export interface Machine {
  /** Folders that may hold `steamapps`. Lazy, as asking the registry is slow. */
  steamRoots(): Iterable<string>;
  /** Folders that may hold `Paradox Interactive`. */
  documents: string[];
}

interface Places {
  steam: string[];
  documents: string[];
}

const PLACES: Partial<Record<NodeJS.Platform, Places>> & { linux: Places } = {
  win32: {
    steam: ['C:/Program Files (x86)/Steam', 'C:/Program Files/Steam', 'D:/Steam', 'D:/SteamLibrary'],
    documents: ['~/Documents', '~/OneDrive/Documents'],
  },
  darwin: { steam: ['~/Library/Application Support/Steam'], documents: ['~/Documents'] },
  linux: {
    steam: [
      '~/.steam/steam',
      '~/.local/share/Steam',
      '~/.steam/debian-installation',
      '~/snap/steam/common/.local/share/Steam',
      '~/.var/app/com.valvesoftware.Steam/.local/share/Steam',
    ],
    documents: ['~/.local/share', '~/Documents'],
  },
};

function queryRegistry(): string {
  const program = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
  const query = ['query', 'HKLM\\SOFTWARE\\Valve\\Steam', '/v', 'InstallPath', '/reg:32'];
  try {
    return execFileSync(program, query, { encoding: 'utf8', stdio: 'pipe', windowsHide: true, timeout: 2000 });
  } catch {
    return '';
  }
}

export function machineOf(platform = process.platform, home = homedir(), askRegistry = queryRegistry): Machine {
  const places = PLACES[platform] ?? PLACES.linux;
  const expand = (path: string): string => (path.startsWith('~') ? join(home, path.slice(1)) : path);
  let registry: string | undefined;
  return {
    documents: places.documents.map(expand),
    *steamRoots() {
      yield* places.steam.map(expand);
      if (platform === 'win32') yield* /REG_SZ\s+(.*\S)/.exec((registry ??= askRegistry()))?.slice(1) ?? [];
    },
  };
}

function listedLibraries(root: Folder): string[] {
  try {
    const text = new TextDecoder().decode(root.read('steamapps/libraryfolders.vdf'));
    const [listing] = Object.values(parse<object>(text, { types: false, arrayify: false }));
    return Object.entries(listing as object)
      .filter(([key]) => /^\d+$/.test(key))
      .map(([, library]) => String(isObject(library) ? library.path : library).replaceAll('\\\\', '\\'));
  } catch {
    return [];
  }
}

function* steamLibraries(machine: Machine): Generator<Folder> {
  for (const path of machine.steamRoots()) {
    const root = new Folder(path);
    yield root;
    yield* listedLibraries(root).map((library) => new Folder(library));
  }
}

export function findSteamInstall(game: Game, machine: Machine): Folder | undefined {
  for (const library of steamLibraries(machine)) {
    for (const name of game.footprint?.installFolders ?? []) {
      const install = library.folder(`steamapps/common/${name}`);
      if (install && dataFolder(install, game)) return install;
    }
  }
  return undefined;
}

/** The folders that hold the user's own mods and subscriptions, in that order. */
export function* modCollections({ footprint }: Game, machine: Machine): Generator<Folder> {
  if (!footprint) return;
  for (const documents of machine.documents) {
    yield* footprint.userFolders.map((name) => new Folder(join(documents, 'Paradox Interactive', name, 'mod')));
  }
  for (const { path } of steamLibraries(machine)) {
    yield new Folder(join(path, 'steamapps/workshop/content', String(footprint.steamAppId)));
  }
}
