import module from 'node:module';
import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { cacheFolder, GAMES, isFolder, isHostAddress, type GameId, type Overrides } from '../engine/catalogue-api';

/** As commander hands them to an action. */
export interface ProjectOptions {
  game?: GameId;
  rules?: string;
  gamePath?: string;
  dependency?: string[];
  allow?: string[];
  closedWorld?: boolean;
  playset?: boolean;
  cache?: string | false;
}

/** Parses an argument that must name a folder, to its absolute path. */
export function existingFolder(path: string): string {
  if (!isFolder(path)) throw new InvalidArgumentError('There is no such folder.');
  return resolve(path);
}

/** Adds the options that say what a project is made of. */
export function withProjectOptions(command: Command): Command {
  return command
    .addOption(new Option('--game <id>', 'the game, instead of detecting it').choices(Object.keys(GAMES)))
    .option('--rules <dir>', 'a checkout of CWT rules, or its rules folder; nothing is downloaded', existingFolder)
    .option('--game-path <dir>', 'the installed game', existingFolder)
    .option(
      '--dependency <dir>',
      'another mod beneath this one; repeat it, lowest first',
      (path, earlier: string[] = []) => [...earlier, existingFolder(path)],
    )
    .option(
      '--allow <place>',
      "a folder, or a host as https://host, that the mod's links and settings may lead to; repeat it",
      (place, earlier: string[] = []) => [...earlier, isHostAddress(place) ? place : existingFolder(place)],
    )
    .option('--playset', 'also load the mods that the launcher has enabled, in the order of the game')
    .option('--closed-world', 'the given layers are all there is: every unresolved name is wrong')
    .option('--cache <dir>', 'where the cache lives', (path) => resolve(path))
    .option('--no-cache', 'neither read nor write a cache');
}

/** Call it before loading the engine. */
export function cacheCompiledCode(options: ProjectOptions): void {
  const folder = cacheFolder('code-cache', { overrides: options });
  if (folder) (module as { enableCompileCache?(folder: string): void }).enableCompileCache?.(folder);
}

export function toOverrides(options: ProjectOptions): Overrides {
  const { game, rules, gamePath, dependency, allow, closedWorld, playset, cache } = options;
  return { game, rules, gamePath, dependencies: dependency, allow, closedWorld, playset, cache };
}
