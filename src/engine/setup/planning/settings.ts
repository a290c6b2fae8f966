import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { GameCatalogue } from '../catalogue';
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
  private readonly mismatches = new Set<string>();

  /** Relative paths start at `base`. */
  constructor(
    private readonly values: UserSettings,
    private readonly base: string,
    readonly games: GameCatalogue,
  ) {}

  get notices(): Notice[] {
    return [...this.mismatches].map((message) => ({ id: 'badSetting', message }));
  }

  read<T>(key: string, expected: string, accepts: (value: unknown) => value is T): T | undefined {
    const value = lookUp(this.values, key) ?? '';
    if (value === '') return undefined;
    if (accepts(value)) return value;
    this.mismatches.add(
      `The setting ${SECTION}.${key} is ignored: expected ${expected}, not ${JSON.stringify(value)}.`,
    );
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

  path(key: string): string | undefined {
    const path = this.text(key);
    return path && this.resolve(path);
  }

  folders(key: string): string[] {
    const paths = this.list(key)?.map((path) => this.resolve(path)) ?? [];
    const absent = paths.filter((path) => !isFolder(path));
    for (const path of absent) this.mismatches.add(`The setting ${SECTION}.${key} names ${path}, which is no folder.`);
    return paths.filter((path) => !absent.includes(path));
  }

  get game(): GameId | undefined {
    const expected = `auto or one of ${this.games.known.map(({ id }) => id).join(', ')}`;
    const isChoice = (value: unknown): value is string => value === 'auto' || this.games.named(value) !== undefined;
    return this.games.named(this.read('game', expected, isChoice))?.id;
  }

  get gamePaths(): GamePaths {
    return Object.fromEntries(this.games.known.map(({ id }) => [id, this.path(`cache.${id}`)]));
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

  /** Explorer's "Copy as path" adds quotes. */
  private resolve(path: string): string {
    const bare = path.trim().replace(/^"(.*)"$/, '$1');
    const expanded = bare.replace(/^~(?=[\\/]|$)/, homedir).replace('${workspaceFolder}', () => this.base);
    return resolve(this.base, expanded);
  }
}
