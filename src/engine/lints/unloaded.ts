/** Diagnostics about what no check sees: rules, descriptors, and folders that were not entered. */
import type { Diagnostic, FileDiagnostics } from '../base/types';
import type { Project } from '../resolve/project';
import { isContentName } from '../setup/detection/content';
import type { KnownGame } from '../setup/catalogue';
import { leadsOutside } from '../setup/reach';
import { unreadableRules } from './rule-files/unreadable';
import { skippedTexts } from './script/skipped-folders';
import { aboutFile, notChecked } from './whole-file';

/** A link such as `logs` is the user's convenience, and the game reads nothing through it. */
function refusedFolders({ game, plan, workspace }: Project): FileDiagnostics[] {
  const known = game.footprint ? [game as KnownGame] : [];
  return Array.from(workspace.refusedFolders, ([file, path]) => {
    const severity = isContentName(path.split('/')[0], { known }) ? 'error' : 'info';
    return { file, diagnostics: [aboutFile(notChecked, { why: 'folder', detail: leadsOutside(plan) }, severity)] };
  });
}

export function faultsOfUnloaded(project: Project): FileDiagnostics[] {
  const { descriptorFaults = [], settings } = project.plan;
  const isShown = ({ code }: Diagnostic): boolean => !settings.ignoredCodes.includes(code);
  const inMods = [...descriptorFaults, ...refusedFolders(project)];
  return [
    ...unreadableRules(project),
    ...skippedTexts(project),
    ...inMods.map(({ file, diagnostics }) => ({ file, diagnostics: diagnostics.filter(isShown) })),
  ];
}
