import type { ProjectPlan } from '../base/types';
import type { Game } from '../setup/game';
import { holdsDefines, type FileKind } from './source-file';

const KINDS = new Map<string, FileKind>([
  ['txt', 'script'],
  ['gui', 'script'],
  ['gfx', 'script'],
  ['sfx', 'script'],
  ['asset', 'script'],
  ['map', 'script'],
  ['shader', 'shader'],
  ['fxh', 'shader'],
]);

/** Takes a logical path. */
export function kindOfFile(path: string, plan: ProjectPlan, game: Game): FileKind {
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  if (plan.rulesOnly) return extension === 'cwt' ? 'rules' : 'asset';
  const { localisation } = game;
  if (extension === localisation.format) {
    const folders = path.toLowerCase().split('/').slice(0, -1);
    if (folders.slice(0, 2).some((folder) => localisation.folders.includes(folder))) return 'localisation';
  }
  if (extension === 'lua') return holdsDefines(path) ? 'table' : 'asset';
  if (extension === 'csv') return /(^|\/)definition\.csv$/i.test(path) ? 'table' : 'asset';
  return KINDS.get(extension) ?? 'asset';
}
