import { quote } from '../../base/quote';
import type { FileDiagnostics } from '../../base/types';
import { fixedFolderOf, foldersOfGame, foldersOfRules, meantFolder } from '../../db/folders';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import { isHidden } from '../suppression';
import { aboutFile } from '../whole-file';

interface Skipped {
  folder: string;
  meant: string;
}

const skippedFolder = diagnostic({
  code: 'CW344',
  severity: 'warning',
  explanation: 'A file lies in a misspelt or misplaced folder, which the game does not read.',
  advice: 'Move the file, or rename its folder.',
  examples: { path: 'common/scripted_effect/a.txt', invalid: 'a = { }', valid: '' },
  isAboutWholeFile: true,
  message: ({ folder, meant }: Skipped) => `The game does not read ${quote(folder)}; it reads ${quote(meant)}`,
  subject: ({ folder }) => [folder],
});

export const skippedFolders: Lint = {
  reports: [skippedFolder],
  check(view) {
    const skipped = view.ask(whySkipped, view.file);
    if (!skipped || view.blocks.length === 0) return;
    view.reportAt(skippedFolder, { start: 0, end: 0 }, skipped);
  },
};

function whySkipped(project: Project, file: SourceFile): Skipped | undefined {
  const folder = fixedFolderOf(project.workspace.contentKey(file));
  const [ofRules, ofGame] = [foldersOfRules(project.rules), foldersOfGame(project.workspace)];
  if (folder === '' || !file.key.endsWith('.txt') || ofGame.has(folder)) return undefined;
  const { ownFolders = [], typicalFolders = [] } = project.game.footprint ?? {};
  if ([...ownFolders, ...typicalFolders].includes(folder) && !ofRules.has(folder) && ofGame.size === 0)
    return undefined;
  // Rules may name a folder that the game has since respelt.
  const respelt = ofRules.has(folder) && ofGame.size > 0 ? meantFolder(folder, ofGame) : undefined;
  if (ofRules.has(folder) && (respelt === undefined || ofRules.has(respelt))) return undefined;
  const meant = respelt ?? meantFolder(folder, ofGame) ?? meantFolder(folder, ofRules);
  if (meant === undefined) return undefined;
  // A patch of the game may bring the folder.
  if (ofGame.size > 0) project.tracker.note(project.names.id('{script files}'));
  return { folder, meant };
}

const TEXTS = /^(?:[^/]+\/)?(locali[sz]ations?)\/.*l_[a-z_]+\.yml$/;
const strayTexts = new WeakMap<Project, { seen: number; files: SourceFile[] }>();

/** Texts under another spelling of the localisation folder. No check sees them, since they are never read. */
export function skippedTexts(project: Project): FileDiagnostics[] {
  const { workspace, game, plan } = project;
  const known = strayTexts.get(project) ?? { seen: 0, files: [] };
  strayTexts.set(project, known);
  for (; known.seen < workspace.files.length; known.seen++) {
    const file = workspace.files[known.seen];
    if (file.kind === 'asset' && file.layer.origin === 'workspace' && TEXTS.test(file.key)) known.files.push(file);
  }
  if (game.localisation.format !== 'yml' || plan.rulesOnly) return [];
  return known.files
    .filter((file) => file.visible && !isHidden(plan.settings, file, skippedFolder.code))
    .map(({ absolute, key }) => {
      const args = { folder: TEXTS.exec(key)?.[1] ?? '', meant: game.localisation.folders[0] };
      return { file: absolute, diagnostics: [aboutFile(skippedFolder, args)] };
    });
}
