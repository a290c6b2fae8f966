import type { GameCatalogue } from '../catalogue';
import type { Detection } from '../detection/detection';
import { Folder } from '../detection/folder';
import type { GameId } from '../../base/types';
import { dependsOn, readMod, type Mod } from './mods';

/** A mod or a base game in the workspace. */
export interface Member extends Mod {
  game: GameId;
  isBaseGame: boolean;
  /** Something in it tells its game. */
  isDecided: boolean;
  /** The opened folders that lead to it. */
  folders: string[];
}

/** The projects in the opened folders, each once. A mod of an unknown game takes that of a mod it is declared with. */
export function findMembers(
  detections: Map<string, Detection>,
  detect: (folder: string) => Detection,
  games: GameCatalogue,
): Member[] {
  const byRoot = new Map<string, Member>();
  for (const [folder, detection] of detections) {
    for (const { kind, gameId: game, matchedAt: root, isAssumed } of detection.candidates?.map(detect) ?? [detection]) {
      if (!game || !root) continue;
      const folders = [...(byRoot.get(root)?.folders ?? []), folder];
      const isDecided = game !== 'paradox' && !isAssumed;
      byRoot.set(root, { ...readMod(new Folder(root)), game, isBaseGame: kind === 'vanilla', isDecided, folders });
    }
  }

  const members = [...byRoot.values()];
  const decided = members.filter(({ isDecided }) => isDecided);
  for (const known of decided) {
    for (const member of members) {
      if (decided.includes(member) || !(dependsOn(member, known) || dependsOn(known, member))) continue;
      member.game = known.game;
      decided.push(member);
      const reason = `${games.byId[known.game].title} mod, going by its dependency link with "${known.name}".`;
      for (const [folder, detection] of detections) {
        if (detection.matchedAt === member.root) detections.set(folder, { ...detection, gameId: known.game, reason });
      }
    }
  }
  return members;
}
