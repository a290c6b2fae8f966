import type { Encoding } from '../base/encoding';
import type { GameId } from '../base/types';

export interface LocalisationFormat {
  format: 'yml' | 'csv';
  encoding: Encoding;
  folders: readonly string[];
  /** Header names without `l_`. For CSV, in column order after the key, with `''` for an unused column. */
  languages: readonly string[];
}

/** How a game and its mods show on disk. Folders are in lower case, with forward slashes. */
export interface Footprint {
  steamAppId: number;
  /** Its name in `launcher-settings.json` and `metadata.json`. */
  launcherId: string;
  /** Under `steamapps/common`. */
  installFolders: readonly string[];
  /** Under `Paradox Interactive`. */
  userFolders: readonly string[];
  /** Without an extension. */
  executable: string;
  /** Its mods describe themselves in `.metadata/metadata.json`, and not in `descriptor.mod`. */
  usesMetadata?: true;
  /** Which enabled mod wins, where it is not the last in the list: by its `.mod` file's name, or by its own. */
  modOrder?: 'lastFileName' | 'firstName';
  /** Words that point to it in a path or descriptor, besides the names above. */
  hints: readonly string[];
  /** Folders that no other game has. */
  ownFolders: readonly string[];
  /** Folders that are typical of it, though other games have them too. */
  typicalFolders: readonly string[];
}

/** Which folders hold what, whatever the rules say. They are in lower case, and include their subfolders. */
export interface Layout {
  /** All in these is script. Elsewhere a `.txt` that no rule claims may be prose or a table. */
  script: readonly string[];
  /** Texts that script works out, which localisation calls by name. */
  scriptedTexts: readonly string[];
  /** Definitions that may have `$PARAMETERS$`. */
  callables: readonly string[];
  /** Characters, with their ids as the keys inside each top-level block. */
  characters?: readonly string[];
  /** Events, and what starts them. */
  eventChains: readonly string[];
  /** Definitions that require each other, such as technologies. */
  techTrees: readonly string[];
}

/** What differs from game to game. Code asks a record; it does not test a game's id. */
export interface Game {
  id: GameId;
  title: string;
  scriptEncoding: Encoding;
  /** The game warns about a script file with no byte order mark, so new ones get it. */
  scriptBom?: true;
  localisation: LocalisationFormat;
  /** Folders of a mod or install that are each a root of their own, as EU5's `in_game`. */
  contentRoots: readonly string[];
  layout: Layout;
  /** The unknown game has neither of these. */
  footprint?: Footprint;
  /**
   * Where it documents its script. With `commands`, which the user runs in its console, the folders are in the user's
   * folder; an empty list means that the game writes them by itself. Otherwise they ship in the install.
   */
  dumps?: { folders: readonly string[]; commands?: readonly string[] };
  /** The community's rules, as `owner/name` on GitHub. */
  rules?: { repository: string; branch: string };
}
