import { join, resolve } from 'node:path';
import type { GameCatalogue } from '../catalogue';
import { DESCRIPTOR, METADATA } from '../detection/descriptor';
import type { Detection } from '../detection/detection';
import { checkDescriptors } from '../detection/descriptor-faults';
import { Folder, stampOf, statOf, withFailedReads } from '../detection/folder';
import type { Game } from '../game';
import type { Layer, ProjectPlan } from '../../base/types';
import { baseGameAt, missingGame, type BaseGame, type DlcChoices } from './base-game';
import { detectWith } from './detect-project';
import { dlcFoldersOf } from './dlc';
import { findOwnDumps } from './dumps';
import { olderGame } from './game-version';
import type { Notice, SetupInput, UserSettings } from './input';
import type { LauncherDatabaseReader } from './launcher';
import { findSteamInstall, modCollections, thisMachine, userFolders, type Machine } from './machine';
import { findMembers, type Member } from './members';
import { modsIn, readMod, stackMods } from './mods';
import { readPlayset, withPlayset } from './playset';
import { chooseRules, type RulesSource } from './rules-source';
import { readWorkspaceSettings, Settings, SETTINGS_FILE, type EditingSettings } from './settings';
import { cacheFolder, defaultStorage } from './storage';

/** One engine's plan, and what its user should know about it. */
export interface ProjectSetup extends RulesSource {
  plan: ProjectPlan;
  /** The opened folders that it serves. */
  folders: string[];
  /** False while nothing in its files tells the game, which new files may do. */
  isGameDecided: boolean;
  supportedVersion?: string;
  editing: EditingSettings;
  /** Its playset is in the launcher's database. Plan again with `readLauncherDatabase`. */
  needsDatabaseReader?: boolean;
}

export interface WorkspaceSetup {
  /** By opened folder. */
  detections: Map<string, Detection>;
  /** One for each game in the workspace, and one for each rule set. */
  projects: ProjectSetup[];
  /** Whether a descriptor, a settings file, the DLC or the rules have changed since, or can now be read. Quick enough to poll. */
  isStale(): boolean;
}

export interface Circumstances {
  machine?: Machine;
  /** Why rules could not be downloaded, by archive address. */
  failedDownloads?: ReadonlyMap<string, string>;
  readLauncherDatabase?: LauncherDatabaseReader;
}

interface Context extends Circumstances {
  games: GameCatalogue;
  input: SetupInput;
  settings: Settings;
  machine: Machine;
}

const UNKNOWN_GAME: Notice = {
  id: 'unknownGame',
  message: 'Nothing tells which game this mod is for. Name it with the setting cwtools.game or with --game.',
};

function settingsFor({ folders, settings, overrides, inEditor }: SetupInput, games: GameCatalogue): Settings {
  const [opened, ...others] = (folders.length > 0 ? folders : ['']).map((folder) => resolve(folder));
  const at = (root: string, values: UserSettings): Settings =>
    new Settings(values, [root, ...others], games, overrides?.allow, inEditor);
  const own = settings ?? readWorkspaceSettings(opened);
  if (settings || Object.keys(own).length > 0) return at(opened, own);
  const root = detectWith(opened, at(opened, {}), overrides).matchedAt ?? opened;
  return at(root, readWorkspaceSettings(root));
}

/** `mods` are the roots of all mods in the plan. */
function chooseBaseGame(game: Game, members: Member[], mods: string[], dlc: DlcChoices, context: Context): BaseGame {
  const { games, input, settings, machine } = context;
  const at = (path: string, source: string, isModsChoice = false): BaseGame => {
    const reach = isModsChoice || settings.reach.isInOpenedFolder(path) ? settings.reach : undefined;
    return baseGameAt({ path, source, reach }, game, games, mods, dlc);
  };
  const { gamePath, closedWorld } = input.overrides ?? {};
  const opened = members.find((member) => member.isBaseGame);
  const [key, configured] = [`cache.${game.id}`, settings.gamePaths[game.id]];
  if (opened) return at(opened.root, 'The workspace', true);
  if (gamePath) return at(gamePath, '--game-path');
  if (configured) return at(configured, `The setting cwtools.${key}`, settings.isModsOwn(key));
  if (closedWorld || !game.footprint) return { layers: [], notices: [] };
  const install = findSteamInstall(game, machine, mods);
  return install ? at(install.path, 'Steam') : missingGame(game);
}

function planGame(game: Game, members: Member[], context: Context): ProjectSetup {
  const { games, input, settings, machine } = context;
  const { dependencies = settings.dependencies, closedWorld = false } = input.overrides ?? {};
  const mods = members.filter((member) => !member.isBaseGame);
  const given = mods.length > 0 ? dependencies.map((path) => readMod(new Folder(path))) : [];
  const rootsOf = (some: { root: string }[]): string[] => some.map(({ root }) => root);
  const collections = closedWorld ? [] : modCollections(game, machine, rootsOf(mods));
  const stack = stackMods(mods, given, modsIn(collections, settings.reach, games));
  const source = chooseRules(game, input, settings, context.failedDownloads);
  const archives = join(input.overrides?.cache || (input.storage ?? defaultStorage()), 'archives');
  const playset =
    mods.length > 0 && (input.overrides?.playset ?? settings.flag('playset'))
      ? readPlayset(userFolders(game, stack.layers, machine), {
          game,
          games,
          reach: settings.reach,
          archives,
          readDatabase: context.readLauncherDatabase,
        })
      : undefined;
  const dlc = { archives, disabled: playset?.disabledDlc ?? [] };
  const base = chooseBaseGame(game, members, rootsOf(stack.layers), dlc, context);
  const layers = [...base.layers, ...(playset ? withPlayset(stack.layers, playset) : stack.layers)];
  const dumps = findOwnDumps(game, layers, source.rules, machine);
  const checks = settings.checks(game);
  const descriptors = mods.flatMap(({ root }) => checkDescriptors(new Folder(root)));
  const top = mods.find(({ root }) => root === stack.layers.at(-1)?.root);
  const lacks = [...stack.notices, ...olderGame(game, base.layers, top?.descriptor?.supportedVersion)];
  return {
    ...source,
    inputs: [
      ...(source.inputs ?? []),
      ...(base.inputs ?? []),
      ...dumps.inputs,
      ...descriptors.map(({ file }) => file),
      ...(playset?.inputs ?? []),
    ],
    plan: {
      game: game.id,
      layers,
      descriptorFaults: descriptors.filter(({ diagnostics }) => diagnostics.length > 0),
      allowedFolders: settings.reach.allowedFolders,
      inEditor: settings.reach.inEditor,
      rulesFolder: source.rules?.folder,
      dumps: dumps.files,
      closedWorld: closedWorld || (base.layers.length > 0 && lacks.length === 0),
      settings: { ...checks, reportVanilla: checks.reportVanilla || mods.length === 0 },
      cacheFolder: cacheFolder('engine-cache', input),
    },
    folders: [...new Set(members.flatMap((member) => member.folders))],
    isGameDecided: members.some(({ isDecided }) => isDecided),
    needsDatabaseReader: playset?.needsDatabaseReader,
    supportedVersion: top?.descriptor?.supportedVersion,
    editing: settings.editing,
    notices: [
      ...(game.footprint ? [] : [UNKNOWN_GAME]),
      ...source.notices,
      ...base.notices,
      ...dumps.notices,
      ...(closedWorld ? [] : lacks),
      ...(playset?.notices ?? []),
      ...settings.notices,
    ],
  };
}

function planRuleSet(folder: string, { games, settings }: Context): ProjectSetup {
  return {
    plan: {
      game: 'paradox',
      layers: [{ root: folder, name: new Folder(folder).name, origin: 'workspace', replacePaths: [] }],
      allowedFolders: settings.reach.allowedFolders,
      inEditor: settings.reach.inEditor,
      rulesFolder: folder,
      rulesOnly: true,
      closedWorld: true,
      settings: settings.checks(games.byId.paradox),
    },
    folders: [folder],
    isGameDecided: false,
    editing: settings.editing,
    notices: settings.notices,
  };
}

/** The paths that decide how a layer beneath the opened mods is planned. */
function inputsOf({ root, origin, archive }: Layer): string[] {
  if (origin === 'workspace' || archive) return [];
  return [root, ...(origin === 'vanilla' ? dlcFoldersOf(root) : [join(root, DESCRIPTOR), join(root, METADATA)])];
}

/** Decides what to load for the opened folders. It reads the disk, downloads nothing, and writes only unpacked zips. */
export function planWorkspace(
  games: GameCatalogue,
  input: SetupInput,
  circumstances: Circumstances = {},
): WorkspaceSetup {
  const [setup, failedReads] = withFailedReads(() => planFolders(games, input, circumstances));
  return { ...setup, isStale: () => setup.isStale() || failedReads.anySucceeds() };
}

function planFolders(games: GameCatalogue, input: SetupInput, circumstances: Circumstances): WorkspaceSetup {
  const context: Context = {
    machine: thisMachine,
    ...circumstances,
    games,
    input,
    settings: settingsFor(input, games),
  };
  const detect = (folder: string): Detection => detectWith(folder, context.settings, input.overrides);
  const detections = new Map(input.folders.map((folder) => [resolve(folder), detect(folder)]));
  const members = findMembers(detections, detect, games);
  const byGame = [...new Set(members.map(({ game }) => game))].map((id) =>
    planGame(
      games.byId[id],
      members.filter(({ game }) => game === id),
      context,
    ),
  );
  const ruleSets = [...detections].filter(([, { kind }]) => kind === 'cwt-only');
  const projects = [...byGame, ...ruleSets.map(([folder]) => planRuleSet(folder, context))];
  const inputs = [
    ...[...detections.keys()].flatMap((folder) => [folder, join(folder, SETTINGS_FILE)]),
    ...members.flatMap(({ root }) => [root, join(root, '.metadata')]),
    ...projects.flatMap((project) => project.inputs ?? []),
    ...new Set(projects.flatMap(({ plan }) => plan.layers).flatMap(inputsOf)),
    ...context.settings.refusedFolders,
  ];
  const stamp = (): string => stampOf(inputs.map(statOf));
  const planned = stamp();
  return { detections, projects, isStale: () => stamp() !== planned };
}
