import { join, resolve } from 'node:path';
import type { GameCatalogue } from '../catalogue';
import type { Detection } from '../detection/detection';
import { Folder, stampOf, statOf } from '../detection/folder';
import type { Game } from '../game';
import type { ProjectPlan } from '../../base/types';
import { baseGameAt, findBaseGame, type BaseGame } from './base-game';
import { detectWith } from './detect-project';
import type { Notice, SetupInput } from './input';
import { machineOf, modCollections, type Machine } from './machine';
import { findMembers, type Member } from './members';
import { readMod, stackMods } from './mods';
import { chooseRules, type RulesSource } from './rules-source';
import { readWorkspaceSettings, Settings, SETTINGS_FILE, type EditingSettings } from './settings';
import { defaultStorage } from './storage';

/** One engine's plan, and what its user should know about it. */
export interface ProjectSetup extends RulesSource {
  plan: ProjectPlan;
  /** The opened folders that it serves. */
  folders: string[];
  supportedVersion?: string;
  editing: EditingSettings;
}

export interface WorkspaceSetup {
  /** By opened folder. */
  detections: Map<string, Detection>;
  /** One for each game in the workspace, and one for each rule set. */
  projects: ProjectSetup[];
  /** Whether a descriptor, a settings file or the rules have changed on disk since. Quick enough to poll. */
  isStale(): boolean;
}

export interface Circumstances {
  machine?: Machine;
  /** Why rules could not be downloaded, by archive address. */
  failedDownloads?: ReadonlyMap<string, string>;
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

const thisMachine = machineOf();

function settingsFor({ folders, settings, overrides }: SetupInput, games: GameCatalogue): Settings {
  const opened = resolve(folders[0] ?? '');
  const own = settings ?? readWorkspaceSettings(opened);
  if (settings || Object.keys(own).length > 0) return new Settings(own, opened, games);
  const root = detectWith(opened, new Settings({}, opened, games), overrides).matchedAt ?? opened;
  return new Settings(readWorkspaceSettings(root), root, games);
}

function chooseBaseGame(
  game: Game,
  opened: Member | undefined,
  { games, input, settings, machine }: Context,
): BaseGame {
  const { gamePath, closedWorld } = input.overrides ?? {};
  const configured = settings.gamePaths[game.id];
  if (opened) return baseGameAt(opened.root, 'The workspace', game, games);
  if (gamePath) return baseGameAt(gamePath, '--game-path', game, games);
  if (configured) return baseGameAt(configured, `The setting cwtools.cache.${game.id}`, game, games);
  return closedWorld ? { layers: [], notices: [] } : findBaseGame(game, machine, games);
}

/** Always a folder of our own, so that it can be deleted whole. */
function cacheFolderFor({ overrides, storage }: SetupInput): string | undefined {
  if (overrides?.cache === false) return undefined;
  return join(overrides?.cache ?? storage ?? defaultStorage(), 'engine-cache');
}

function planGame(game: Game, members: Member[], context: Context): ProjectSetup {
  const { input, settings, machine } = context;
  const { dependencies = settings.folders('dependencies'), closedWorld = false } = input.overrides ?? {};
  const mods = members.filter((member) => !member.isBaseGame);
  const openedGame = members.find((member) => member.isBaseGame);
  const base = chooseBaseGame(game, openedGame, context);
  const given = mods.length > 0 ? dependencies.map((path) => readMod(new Folder(path))) : [];
  const stack = stackMods(mods, given, closedWorld ? [].values() : modCollections(game, machine));
  const source = chooseRules(game, input, settings, context.failedDownloads);
  const checks = settings.checks(game);
  const top = mods.find(({ root }) => root === stack.layers.at(-1)?.root);
  return {
    ...source,
    plan: {
      game: game.id,
      layers: [...base.layers, ...stack.layers],
      rulesFolder: source.rules?.folder,
      closedWorld: closedWorld || (base.layers.length > 0 && stack.notices.length === 0),
      settings: { ...checks, reportVanilla: checks.reportVanilla || mods.length === 0 },
      cacheFolder: cacheFolderFor(input),
    },
    folders: [...new Set(members.flatMap((member) => member.folders))],
    supportedVersion: top?.descriptor?.supportedVersion,
    editing: settings.editing,
    notices: [
      ...(game.footprint ? [] : [UNKNOWN_GAME]),
      ...source.notices,
      ...base.notices,
      ...(closedWorld ? [] : stack.notices),
      ...settings.notices,
    ],
  };
}

function planRuleSet(folder: string, { games, settings }: Context): ProjectSetup {
  return {
    plan: {
      game: 'paradox',
      layers: [{ root: folder, name: new Folder(folder).name, origin: 'workspace', replacePaths: [] }],
      rulesFolder: folder,
      rulesOnly: true,
      closedWorld: true,
      settings: settings.checks(games.byId.paradox),
    },
    folders: [folder],
    editing: settings.editing,
    notices: settings.notices,
  };
}

/** Decides what to load for the opened folders. It reads the disk, but writes and downloads nothing. */
export function planWorkspace(
  games: GameCatalogue,
  input: SetupInput,
  circumstances: Circumstances = {},
): WorkspaceSetup {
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
    ...members.flatMap(({ root, descriptor }) => [root, join(root, descriptor?.file ?? '.metadata')]),
    ...projects.flatMap((project) => project.inputs ?? []),
  ];
  const stamp = (): string => stampOf(inputs.map(statOf));
  const planned = stamp();
  return { detections, projects, isStale: () => stamp() !== planned };
}
