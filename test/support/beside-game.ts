/** Loads a mod on an installed game as the command line would, and measures what is reported. */
import { cpSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { openEngine, type GameId } from '../../src/engine/api';
import type { LiveEngine } from '../../src/engine/live-engine';
import { type Overrides, planWorkspace } from '../../src/engine/setup-api';
import { corpus } from './corpus';

export function besideGame(game: GameId, mod: string, overrides: Overrides = {}) {
  const rules = corpus(game === 'stellaris' ? 'rules-stellaris-aa' : `rules-${game}`);
  const given: Overrides = { game, rules, gamePath: corpus(`game-${game}`), cache: false, ...overrides };
  return openEngine(planWorkspace({ folders: [mod], settings: {}, overrides: given }).projects[0].plan) as LiveEngine;
}

/** Copies a game to `folder/game`, but every fifth script file to `folder/mod`. Like an install, it keeps every folder. */
export function holdOut(game: string, folder: string, offset: number) {
  const scripts = readdirSync(game, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.(txt|gui|gfx|asset)$/.test(path) && dirname(path) !== '.')
    .sort();
  const fifth = new Set(scripts.filter((_, i) => i % 5 === offset));
  const kept = new Set(scripts.filter((path) => !fifth.has(path)).map(dirname));
  const held = new Set([...fifth].filter((path) => kept.has(dirname(path))));
  const [gamePath, mod] = [join(folder, 'game'), join(folder, 'mod')];
  cpSync(game, gamePath, { recursive: true, filter: (path) => !held.has(relative(game, path)) });
  for (const path of held) cpSync(join(game, path), join(mod, path));
  return { gamePath, mod };
}

/** Per 1,000 lines of the mod's script, with no limit for a file. */
export function rates(engine: LiveEngine) {
  const all = engine.everyDiagnostic().flatMap(({ diagnostics }) => diagnostics);
  const { project } = engine;
  const lines = project
    .loadedFiles()
    .filter((file) => project.isReported(file) && file.kind === 'script')
    .reduce((sum, file) => sum + project.lines(file).count, 0);
  const rateOf = (wanted: string) => (all.filter(({ severity }) => severity === wanted).length / lines) * 1000;
  return { lines, errors: rateOf('error'), warnings: rateOf('warning') };
}
