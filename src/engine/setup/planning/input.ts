import type { GameId } from '../../base/types';

/**
 * The editor's `cwtools` section, nested, as users write it. Values are unchecked until a plan is made. Under
 * `fromWorkspace`, an editor repeats those that the workspace set, and not the user.
 */
export type UserSettings = Record<string, unknown>;

/** Command-line choices. They beat settings and detection. */
export interface Overrides {
  game?: GameId;
  rules?: string;
  gamePath?: string;
  /** Lowest first. */
  dependencies?: string[];
  /** Folders, and addresses of hosts, that the mod's links and own settings may lead to. */
  allow?: string[];
  closedWorld?: boolean;
  /** Also load the mods that the launcher has enabled. */
  playset?: boolean;
  /** `false` turns the cache off. */
  cache?: string | false;
}

export interface SetupInput {
  /** The opened folders. */
  folders: string[];
  /** Left out, they are read from the first folder's `.vscode/settings.json`. */
  settings?: UserSettings;
  overrides?: Overrides;
  /** Where rules and caches are kept. By default, the user's cache folder. */
  storage?: string;
  /** False keeps a workspace's own settings from choosing downloads. */
  trusted?: boolean;
  /** The editor's `http.proxy`, for downloads. By default, the proxy in the environment. */
  proxy?: string;
  /** The user has our editor and no command line, so advice names no flags. */
  inEditor?: boolean;
}

/** Something that limits the results, with what the user can do about it. */
export interface Notice {
  id:
    | 'unknownGame'
    | 'noRules'
    | 'staleRules'
    | 'otherRules'
    | 'noDump'
    | 'noGame'
    | 'badGamePath'
    | 'olderGame'
    | 'badDlc'
    | 'missingDependency'
    | 'playset'
    | 'badSetting'
    | 'otherServer';
  message: string;
  /** The name of what is missing, for a client that words its own message. */
  subject?: string;
}

export interface RulesInfo {
  folder: string;
  /** A repository and revision, or `local`. */
  source: string;
  /** ISO 8601. */
  date?: string;
}
