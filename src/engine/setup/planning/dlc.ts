/** The DLC that is installed with a game, as folders and as zips. */
import { basename, parse } from 'node:path';
import type { GameCatalogue } from '../catalogue';
import { hasContent } from '../detection/content';
import { readModFile } from '../detection/descriptor';
import { Folder } from '../detection/folder';

/** Lowest first. */
const DLC_FOLDERS = ['builtin_dlc', 'integrated_dlc', 'dlc'];

export interface Dlc {
  name: string;
  /** Its folder or its zip. */
  path: string;
  isZipped: boolean;
  /** What the launcher's files may call it, in lower case. */
  ids: string[];
}

const parentsIn = (data: Folder): Folder[] => DLC_FOLDERS.flatMap((name) => data.folder(name) ?? []);

/** `place` is the folder's path within the game. */
function describedIn(data: Folder, folder: Folder, place: string): { ids: string[]; zip?: string }[] {
  return folder.files
    .filter((file) => /\.dlc$/i.test(file))
    .map((file) => {
      const { name = [], id = [], archive } = readModFile(folder, file) ?? {};
      const zip = archive && (data.file(archive) ?? folder.file(basename(archive)));
      return { ids: [`${place}/${file}`, name, id].flat(), zip };
    });
}

/** Lowest first. A descriptor whose zip is absent stands for DLC that is not installed. */
export function installedDlc(data: Folder, games: GameCatalogue): Dlc[] {
  const dlc = (name: string, path: string, isZipped: boolean, ids: string[]): Dlc => {
    return { name, path, isZipped, ids: [name, ...ids].map((id) => id.toLowerCase()) };
  };
  return parentsIn(data).flatMap((parent) => [
    // Crusader Kings II has no folder for each.
    ...describedIn(data, parent, parent.name).flatMap(({ ids, zip }) =>
      zip ? dlc(parse(zip).name, zip, true, ids) : [],
    ),
    ...parent.folders.flatMap((folder) => {
      const described = describedIn(data, folder, `${parent.name}/${folder.name}`);
      const ids = described.flatMap((each) => each.ids);
      return [
        ...described.flatMap(({ zip }) => (zip ? dlc(folder.name, zip, true, ids) : [])),
        ...(hasContent(folder, games) ? [dlc(folder.name, folder.path, false, ids)] : []),
      ];
    }),
  ]);
}

/** The folders whose stamps change when a DLC comes or goes. */
export function dlcFoldersOf(root: string): string[] {
  return parentsIn(new Folder(root))
    .flatMap((parent) => [parent, ...parent.folders])
    .map(({ path }) => path);
}
