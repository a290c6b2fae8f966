/** What tells that a folder holds CWT rules, and for which game. */
import type { GameCatalogue } from '../catalogue';
import type { Game } from '../game';
import { isRulesInput } from '../rule-files';
import { readSmallFile, type Folder } from './folder';

const RULE_FILES_NEEDED = 6;
const RULE_FILES_AT_TOP = 3;
const SEARCH_ENTRIES = 5000;
/** Hand-written rules may borrow one folder from another game. */
const OWN_FOLDERS_NEEDED = 2;
const TYPE_PATH = /^[^#\n]*?\bpath\s*=\s*"?(?:game\/)?([\w/]+)/gim;

export const isRuleFile = (name: string): boolean => /\.cwt$/i.test(name);

/** The names of the files below a folder, nearest first, up to a few thousand. */
function namesBelow(root: Folder): string[] {
  const [queue, names] = [[root], [] as string[][]];
  let entries = 0;
  for (const { files, folders } of queue) {
    names.push(files);
    entries += files.length + folders.length;
    if (entries > SEARCH_ENTRIES) break;
    queue.push(...folders);
  }
  return names.flat();
}

export function isRuleSet(root: Folder): boolean {
  const names = namesBelow(root).filter((name) => /\.(cwt|log)$/i.test(name));
  return names.length >= RULE_FILES_NEEDED && names.some(isRuleFile);
}

/** Whether the folder itself is a set of rules, and does not merely have one somewhere below it. */
export function isRulesCheckout(root: Folder): boolean {
  const atTop = [root, root.folder('config')].flatMap((folder) => folder?.files ?? []);
  if (atTop.filter(isRuleFile).length >= RULE_FILES_AT_TOP) return true;
  const names = namesBelow(root);
  return names.some(isRuleFile) && names.filter(isRulesInput).length * 2 >= names.length;
}

/** The other game that these rule files are written for, going by the folders that their types name. */
export function otherGameOfRules(files: string[], game: Game, games: GameCatalogue): Game | undefined {
  if (!game.footprint) return undefined;
  const paths: string[] = [];
  const ownFoldersNamed = ({ footprint }: Game): number =>
    footprint?.ownFolders.filter((own) => paths.some((path) => `${path}/`.startsWith(`${own}/`))).length ?? 0;
  for (const file of files.filter(isRuleFile)) {
    const text = readSmallFile(file)?.toString('latin1') ?? '';
    for (const [, path] of text.matchAll(TYPE_PATH)) paths.push(path.toLowerCase());
    if (ownFoldersNamed(game) > 0) return undefined;
  }
  return games.known.find((other) => ownFoldersNamed(other) >= OWN_FOLDERS_NEEDED);
}
