import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { GameCatalogue } from '../catalogue';
import { howToAllow, isHostAddress, Reach } from '../reach';
import { isModOrGame } from '../detection/detection';
import { isRulesCheckout } from '../detection/rule-sets';
import { Folder, isFolder, isObject } from '../detection/folder';
import type { Game } from '../game';
import type { GamePaths } from '../detection/scoring';
import type { CheckSettings, GameId } from '../../base/types';
import type { Notice, UserSettings } from './input';

export const SETTINGS_FILE = '.vscode/settings.json';
const SECTION = 'cwtools';
const DEFAULT_MAX_FILE_MB = 32;
const DEFAULT_IGNORED_FILES = [
  'README.txt',
  'credits.txt',
  'credits_l_simp_chinese.txt',
  'reference.txt',
  'startup_info.txt',
];
const DEFAULT_IGNORE_PATTERNS = ['**/99_README**.txt'];

/** Choices about editor features. They change nothing in the model. */
export interface EditingSettings {
  hints: { texts: boolean; scopes: boolean };
  /** What follows the key in a new localisation entry. */
  textTemplate: string;
}

/** The `cwtools` section of a folder's `.vscode/settings.json`. */
export function readWorkspaceSettings(folder: string): UserSettings {
  const { [SECTION]: nested, ...flat } = new Folder(folder).json(SETTINGS_FILE) ?? {};
  const ours = Object.entries(flat).filter(([key]) => key.startsWith(`${SECTION}.`));
  return {
    ...(isObject(nested) ? nested : {}),
    ...Object.fromEntries(ours.map(([key, value]) => [key.slice(SECTION.length + 1), value])),
  };
}

/** Editors nest settings, files spell them with dots, and people mix the two. */
function lookUp(section: unknown, key: string): unknown {
  if (!isObject(section)) return undefined;
  const dot = key.indexOf('.');
  return section[key] ?? (dot < 0 ? undefined : lookUp(section[key.slice(0, dot)], key.slice(dot + 1)));
}

const isText = (value: unknown): value is string => typeof value === 'string';

/** Checked access to the user's settings. A bad value gives a notice and the default. */
export class Settings {
  private readonly messages = new Set<string>();
  /** Folders that were refused. A change in one may make it acceptable. */
  readonly refusedFolders = new Set<string>();
  readonly reach: Reach;
  /** The sections that came with the mod, and not from the user. */
  private readonly modsOwn: unknown[];
  private knownGamePaths?: GamePaths;

  /** Relative paths start at the first of `roots`, the opened folders. `allow` is from the command line. */
  constructor(
    private readonly values: UserSettings,
    private readonly roots: string[],
    readonly games: GameCatalogue,
    allow: string[] = [],
    inEditor?: boolean,
  ) {
    this.modsOwn = [values.fromWorkspace, ...roots.map(readWorkspaceSettings)];
    const allowed = (this.list('allow') ?? []).filter(
      (place) => place.trim() !== '' && !this.isModsOwn('allow', place),
    );
    this.reach = new Reach(
      roots,
      [...allow, ...allowed.map((place) => (isHostAddress(place) ? place : this.resolve(place)))],
      inEditor,
    );
  }

  get notices(): Notice[] {
    return [...this.messages].map((message) => ({ id: 'badSetting', message }));
  }

  read<T>(key: string, expected: string, accepts: (value: unknown) => value is T): T | undefined {
    const value = lookUp(this.values, key) ?? '';
    if (value === '') return undefined;
    if (accepts(value)) return value;
    this.messages.add(`The setting ${SECTION}.${key} is ignored: expected ${expected}, not ${JSON.stringify(value)}.`);
    return undefined;
  }

  text(key: string, expected = 'a string', shape = /./): string | undefined {
    return this.read(key, expected, (value): value is string => isText(value) && shape.test(value));
  }

  list(key: string): string[] | undefined {
    return this.read(key, 'a list of strings', (value) => Array.isArray(value) && value.every(isText));
  }

  flag(key: string, usual = false): boolean {
    return this.read(key, 'true or false', (value) => typeof value === 'boolean') ?? usual;
  }

  /** Whether the mod has chosen this value, or this item of a list. */
  isModsOwn(key: string, value: unknown = lookUp(this.values, key)): boolean {
    return this.modsOwn.some((section) => [lookUp(section, key)].flat().includes(value));
  }

  refuse(key: string, place: string, why: string): void {
    this.messages.add(
      `The setting ${SECTION}.${key} names ${place}, which is ignored: ${why}. ${howToAllow(this.reach)}`,
    );
  }

  get rulesFolder(): string | undefined {
    return this.folder('rules_folder', 'rule set', (real) => isRulesCheckout(new Folder(real)));
  }

  get dependencies(): string[] {
    const key = 'dependencies';
    const paths = (this.list(key) ?? []).flatMap(
      (text) => this.folder(key, 'mod', (real) => isModOrGame(real, this.games), text) ?? [],
    );
    const absent = paths.filter((path) => !isFolder(path));
    for (const path of absent) this.messages.add(`The setting ${SECTION}.${key} names ${path}, which is no folder.`);
    return paths.filter((path) => !absent.includes(path));
  }

  get game(): GameId | undefined {
    const expected = `auto or one of ${this.games.known.map(({ id }) => id).join(', ')}`;
    const isChoice = (value: unknown): value is string => value === 'auto' || this.games.named(value) !== undefined;
    return this.games.named(this.read('game', expected, isChoice))?.id;
  }

  get gamePaths(): GamePaths {
    const isGame = (real: string): boolean => isModOrGame(real, this.games);
    return (this.knownGamePaths ??= Object.fromEntries(
      this.games.known.map(({ id }) => [id, this.folder(`cache.${id}`, 'game', isGame)]),
    ));
  }

  get editing(): EditingSettings {
    return {
      hints: { texts: this.flag('inlayHints.locTitles', true), scopes: this.flag('inlayHints.scopes', true) },
      textTemplate: this.text('localisation.generated_strings') ?? ':0 "REPLACE_ME"',
    };
  }

  checks(game: Game): CheckSettings {
    const languages = (this.list('localisation.languages') ?? [])
      .map((name) => name.toLowerCase().replace(/^chinese$/, 'simp_chinese'))
      .filter((name) => name !== '' && game.localisation.languages.includes(name));
    const isSize = (value: unknown): value is number => typeof value === 'number' && value >= 1;
    return {
      languages: languages.length > 0 ? [...new Set(languages)] : ['english'],
      ignoredCodes: (this.list('errors.ignore') ?? []).map((code) => code.trim().toUpperCase()),
      ignoredFiles: this.list('errors.ignorefiles') ?? DEFAULT_IGNORED_FILES,
      ignorePatterns: (this.list('ignore_patterns') ?? DEFAULT_IGNORE_PATTERNS).filter((glob) => glob !== ''),
      reportVanilla: this.flag('errors.vanilla'),
      maxFileBytes: (this.read('maxFileSize', 'megabytes, 1 or more', isSize) ?? DEFAULT_MAX_FILE_MB) * 2 ** 20,
    };
  }

  /** Undefined when the mod has chosen the path, or may have made it a link, and it leads to no genuine `kind`. */
  private folder(
    key: string,
    kind: string,
    isGenuine: (real: string) => boolean,
    text = this.text(key),
  ): string | undefined {
    if (text === undefined) return undefined;
    const path = this.resolve(text);
    if (!this.isModsOwn(key, text) && !this.reach.isInOpenedFolder(path)) return path;
    // A missing folder gives nothing away, and gets a message of its own.
    if (this.reach.permitsFolder(path, (real) => !isFolder(real) || isGenuine(real))) return path;
    const isShare = this.reach.isOnOtherShare(path);
    if (!isShare) this.refusedFolders.add(path);
    this.refuse(key, path, isShare ? 'a mod may not choose a network share' : `it is no ${kind}`);
    return undefined;
  }

  /** Explorer's "Copy as path" adds quotes. */
  private resolve(path: string): string {
    const bare = path.trim().replace(/^"(.*)"$/, '$1');
    const expanded = bare.replace(/^~(?=[\\/]|$)/, homedir).replace('${workspaceFolder}', () => this.roots[0]);
    return resolve(this.roots[0], expanded);
  }
}
