/** Finds the dumps of its own documentation that the installed game ships, or has written for this user. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { DumpFile, Layer } from '../../base/types';
import { Folder, statOf } from '../detection/folder';
import type { Game } from '../game';
import { isLinkToOtherKind } from '../reach';
import type { Notice, RulesInfo } from './input';
import { type Machine, userFolders } from './machine';

/** The game's other logs lie in the same folder. */
const DUMP =
  /^((triggers|effects|modifiers|scopes|localizations|event_targets|event_scopes|on_actions)\.log|data_types\w*\.(log|txt)|script_documentation\.json)$/i;

export interface OwnDumps {
  files: DumpFile[];
  /** The paths at which one may come or change. */
  inputs: string[];
  notices: Notice[];
}

function dumpsIn(root: Folder, folders: readonly string[]): string[] {
  const paths = folders.flatMap((path) => {
    const folder = root.folder(path);
    return folder?.files.filter((name) => DUMP.test(name)).map((name) => join(folder.path, name)) ?? [];
  });
  return paths.filter((path) => statOf(path)?.size && !isLinkToOtherKind(path));
}

/** The time of day with which Stellaris starts a file is no part of it. */
function digestOf(path: string): string | undefined {
  try {
    const bytes = readFileSync(path).subarray('[00:00:00]'.length);
    return `${bytes.length} ${crc32(bytes)}`;
  } catch {
    // Loading the rules reports it.
    return undefined;
  }
}

/** When this version was installed. Every patch rewrites the version in the launcher's settings, and the program. */
function installedAt(data: Folder, { footprint }: Game): number {
  const program = `binaries/${footprint?.executable}`;
  const paths = ['launcher-settings.json', 'launcher/launcher-settings.json', `${program}.exe`, program];
  const [file] = paths.flatMap((path) => data.file(path) ?? data.parent?.file(path) ?? []);
  return statOf(file ?? data.path)?.mtimeMs ?? 0;
}

export function findOwnDumps(game: Game, layers: Layer[], rules: RulesInfo | undefined, machine: Machine): OwnDumps {
  const { dumps } = game;
  const root = layers.find(({ origin, name }) => origin === 'vanilla' && name === game.title)?.root;
  if (!dumps || root === undefined || !rules) return { files: [], inputs: [], notices: [] };
  const data = new Folder(root);
  const gameTime = installedAt(data, game);
  const homes = dumps.commands ? userFolders(game, layers, machine) : [root];
  const [paths = []] = homes.map((home) => dumpsIn(new Folder(home), dumps.folders)).filter(({ length }) => length > 0);
  const files = paths.map((path) => ({
    path,
    digest: digestOf(path),
    isCurrent: !dumps.commands || (statOf(path)?.mtimeMs ?? 0) >= gameTime,
  }));
  const rulesTrail = rules.date !== undefined && Date.parse(rules.date) < gameTime;
  const helps = dumps.commands?.length && homes.length > 0 && rulesTrail && !files.some(({ isCurrent }) => isCurrent);
  const commands = dumps.commands?.join(', ');
  const message =
    `The rules are older than ${game.title}. To add all its triggers and effects to them, start the game with ` +
    `-debug_mode and run in its console: ${commands}.`;
  return {
    files,
    inputs: [...paths, ...homes.map((home) => join(home, dumps.folders[0], 'triggers.log'))],
    notices: helps ? [{ id: 'noDump', message, subject: commands }] : [],
  };
}
