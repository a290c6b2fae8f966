import { relative, sep } from 'node:path';
import type { GameCatalogue } from '../catalogue';
import { contentFolders, contentRoots, hasContent, hasPayload, isContentName, markerFolders } from './content';
import { launcherFiles, readMetadata, readModDescriptor } from './descriptor';
import { Folder, isFolder, isObject } from './folder';
import type { GameId } from '../../base/types';
import type { Reach } from '../reach';
import { dataFolder, installedAround, modAround, workshopGame } from './install';
import { isRuleFile, isRuleSet } from './rule-sets';
import { guessGame, type GameGuess, type GamePaths } from './scoring';

type ProjectKind = 'mod' | 'vanilla' | 'cwt-only' | 'ambiguous' | 'unsupported';

export interface Detection {
  kind: ProjectKind;
  /** For `mod` and `vanilla`; `paradox` when the game is unknown. */
  gameId?: GameId;
  /** The project's root, which may lie above or below the opened folder. */
  matchedAt?: string;
  /** One sentence for a person: what was recognised and why, or what was looked for. */
  reason: string;
  evidence: string[];
  /** For `ambiguous`: the folders that each hold a project. */
  candidates?: string[];
  /** Nothing in the mod tells its game, which is taken from the game folder that the user gave. */
  isAssumed?: true;
}

export interface DetectionHints {
  games: GameCatalogue;
  reach: Reach;
  gamePaths: GamePaths;
  /** The game folder given on the command line, which may be of any game. */
  gamePath?: string;
  /** The user's choice, which beats all evidence. */
  game?: GameId;
  /** The user says that this is a mod. */
  insist?: boolean;
}

interface Match {
  folder: Folder;
  kind: 'mod' | 'vanilla';
  /** `declared` by a descriptor or the like; `strong` from a game's typical folders; `composite` from common ones. */
  strength: 'declared' | 'strong' | 'composite';
  evidence: string[];
  gameId?: GameId;
}

const MAX_ANCESTORS = 6;
const MAX_CHILDREN = 256;
const EVIDENCE_QUOTED = 4;

function matchWorkshopItem(folder: Folder, games: GameCatalogue): Match | undefined {
  const gameId = workshopGame(folder, games);
  return gameId && { folder, kind: 'mod', strength: 'declared', evidence: ['its Steam Workshop path'], gameId };
}

function matchInstall(folder: Folder, gamePaths: GamePaths, games: GameCatalogue): Match | undefined {
  const configured = games.known.filter((game) => {
    const path = gamePaths[game.id];
    const data = path && dataFolder(new Folder(path), game);
    return data && [path, data.path].some((root) => relative(root, folder.path) === '');
  });
  const installed = installedAround(folder, games);
  if (!installed && (configured.length === 0 || modAround(folder, games))) return undefined;
  const evidence = [installed ? "the game's own files" : 'the game folder setting'];
  const gameId = installed ?? (configured.length === 1 ? configured[0].id : undefined);
  return { folder, kind: 'vanilla', strength: 'declared', evidence, gameId };
}

/** The project profile that another CWTools extension leaves in a mod. */
function matchProfile(folder: Folder, games: GameCatalogue): Match | undefined {
  const file = '.cwtools/project/profile.json';
  const profile = folder.json(file);
  if (profile?.schemaVersion !== 4 || !['paradox_mod', 'mixed'].includes(String(profile.workspaceKind))) return;
  const game = isObject(profile.game) ? games.named(profile.game.id) : undefined;
  if (!game || relative(String(profile.workspaceRoot), folder.path) !== '') return undefined;
  return { folder, kind: 'mod', strength: 'declared', evidence: [file], gameId: game.footprint && game.id };
}

function matchMod(folder: Folder, games: GameCatalogue): Match | undefined {
  const mod = (strength: Match['strength'], evidence: string[]): Match => ({ folder, kind: 'mod', strength, evidence });
  const descriptor = readModDescriptor(folder);
  // Launcher files with no content beside them describe other folders, as in the user's `mod` folder.
  if (descriptor && (hasContent(folder, games) || !launcherFiles(folder).includes(descriptor))) {
    return mod('declared', [descriptor.file]);
  }
  const content = contentFolders(folder);
  const filled = content.some((path) => hasPayload(folder, path));
  const metadata = readMetadata(folder);
  if (metadata && (filled || games.named(metadata.game) || contentRoots(folder, games).length > 0))
    return mod('declared', [metadata.file]);
  // Rule sets mirror a game's folders, and keep notes in them.
  if (folder.files.some(isRuleFile) && isRuleSet(folder)) return undefined;
  const markers = markerFolders(folder, games);
  if (markers.length > 0 && markers.length + content.length > 1) return mod('strong', markers);
  return filled && content.length > 1 ? mod('composite', content) : undefined;
}

function classify(
  folder: Folder,
  { games, gamePaths }: Pick<DetectionHints, 'games' | 'gamePaths'>,
): Match | undefined {
  return (
    matchWorkshopItem(folder, games) ??
    matchInstall(folder, gamePaths, games) ??
    matchProfile(folder, games) ??
    matchMod(folder, games)
  );
}

/** Whether this very folder is a mod or a game, on evidence that a user's private folder would not give by chance. */
export function isModOrGame(path: string, games: GameCatalogue): boolean {
  const match = classify(new Folder(path), { games, gamePaths: {} });
  return match !== undefined && (match.strength !== 'composite' || match.evidence.includes('common'));
}

/** The project that this folder is a part of. One that looks like a mod itself must lie among that project's content. */
function matchAbove(folder: Folder, hints: DetectionHints, own: Match | undefined): Match | undefined {
  let ancestor = folder.parent;
  for (let level = 0; ancestor && level < MAX_ANCESTORS; level++, ancestor = ancestor.parent) {
    const match = classify(ancestor, hints);
    if (!match || match.strength === 'composite') continue;
    const [top] = relative(ancestor.path, folder.path).toLowerCase().split(sep);
    // The older games keep their mods inside the install.
    if (match.kind === 'vanilla') return top === 'mod' ? undefined : match;
    return !own || isContentName(top, hints.games) || match.gameId ? match : undefined;
  }
  return undefined;
}

function matchesBelow(folder: Folder, hints: DetectionHints): Match[] {
  const children = (container: Folder): Match[] =>
    container.folders
      .slice(0, MAX_CHILDREN)
      .flatMap((child) => classify(child, hints) ?? [])
      .filter((match) => hints.reach.permitsFolder(match.folder.path, (real) => isModOrGame(real, hints.games)));
  const direct = children(folder);
  const userMods = folder.folder('mod');
  return direct.length === 0 && userMods ? children(userMods) : direct;
}

/** The game of a folder that is given as an install or a copy of one. */
function gameIn(path: string, games: GameCatalogue): GameId | undefined {
  const install = new Folder(path);
  const data = games.known.map((game) => dataFolder(install, game)).find(Boolean);
  if (!data || modAround(data, games)) return undefined;
  const gameId = installedAround(install, games) ?? guessGame(data, {}, games).gameId;
  return gameId === 'paradox' ? undefined : gameId;
}

/** For a mod that does not tell its game: that of the given game folder, or of the only configured one that fits. */
function assumeGame(possible: GameId[], { games, gamePath, gamePaths }: DetectionHints): GameGuess | undefined {
  const given = gamePath && gameIn(gamePath, games);
  if (given) return { gameId: given, evidence: ['the given game folder'] };
  const [only, ...others] = possible.filter((id) => gamePaths[id]);
  return only && others.length === 0 ? { gameId: only, evidence: [`the setting cwtools.cache.${only}`] } : undefined;
}

function describe(match: Match, hints: DetectionHints): Detection {
  const decided = hints.game ?? match.gameId;
  const own: GameGuess = decided
    ? { gameId: decided, evidence: [] }
    : guessGame(match.folder, hints.gamePaths, hints.games);
  const assumed = own.possible && assumeGame(own.possible, hints);
  const guess = assumed ?? own;
  const evidence = [...new Set([...(hints.game ? ['the chosen game'] : []), ...match.evidence, ...guess.evidence])];
  const grounds = evidence.slice(0, EVIDENCE_QUOTED).join(', ');
  const game = hints.games.byId[guess.gameId];
  const reason = game.footprint
    ? `${game.title} ${match.kind === 'mod' ? 'mod' : 'base game'}, going by ${grounds}.`
    : `A Paradox project, going by ${grounds}, but nothing tells which game it is for.`;
  return {
    kind: match.kind,
    gameId: game.id,
    matchedAt: match.folder.path,
    reason,
    evidence,
    ...(assumed && { isAssumed: true }),
  };
}

/** Finds the project at, above or below a folder. Structure decides whether there is one; scoring only picks the game. */
export function detect(path: string, hints: DetectionHints): Detection {
  const folder = new Folder(path);
  if (!isFolder(folder.path)) return { kind: 'unsupported', reason: `${folder.path} is not a folder.`, evidence: [] };
  const insisted: Match | undefined = hints.insist
    ? { folder, kind: 'mod', strength: 'declared', evidence: [] }
    : undefined;
  const own = classify(folder, hints);
  if (own?.strength === 'declared') return describe(own, hints);
  if (insisted && hasContent(folder, hints.games)) return describe(own ?? insisted, hints);

  const ruleSet = !own && isRuleSet(folder);
  const enclosing = ruleSet ? undefined : (matchAbove(folder, hints, own) ?? own);
  const matches = enclosing ? [enclosing] : matchesBelow(folder, hints);
  if (matches.length > 1) {
    const names = matches.map((match) => match.folder.name);
    const quoted = names.slice(0, EVIDENCE_QUOTED).join(', ') + (names.length > EVIDENCE_QUOTED ? ', …' : '');
    const candidates = matches.map((match) => match.folder.path);
    return { kind: 'ambiguous', reason: `Holds ${names.length} projects: ${quoted}.`, evidence: names, candidates };
  }
  const match = matches[0] ?? insisted;
  if (match) return describe(match, hints);
  if (ruleSet) return { kind: 'cwt-only', matchedAt: folder.path, reason: 'A set of CWT rules.', evidence: ['*.cwt'] };
  return {
    kind: 'unsupported',
    reason:
      'No Paradox project here: looked for descriptor.mod, .metadata/metadata.json, ' +
      'and game files in folders such as common and events.',
    evidence: [],
  };
}
