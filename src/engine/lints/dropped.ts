/** What a mod takes away from beneath the game's own script. The check of the game's file finds it. */
import { quote } from '../base/quote';
import type { Script } from '../expand/script';
import { droppedCause } from '../model/dropped';
import { type Mismatch, placeOf } from '../resolve/mismatch';
import type { Project } from '../resolve/project';
import { DESCRIPTOR } from '../setup/detection/descriptor';
import { diagnostic } from './diagnostic';
import { fault, type Report } from './report';

export interface DroppedArgs {
  type: string;
  name: string;
  /** Of the hidden file. */
  path: string;
  byFolder: boolean;
}

export const droppedButUsed = diagnostic({
  code: 'CW380',
  severity: 'warning',
  topic: 'reference',
  explanation: 'A replaced file or `replace_path` drops a definition that the game or a dependency still uses.',
  advice: 'Copy the definition into the mod, or also replace the files that use it. `overrides` lists them.',
  examples: {
    path: 'common/docks/a.txt',
    invalid: 'quay = { }',
    valid: 'quay = { } pier = { }',
    beside: {
      'game/common/docks/a.txt': 'pier = { }',
      'game/common/scripted_effects/b.txt': 'b = { build = pier }',
    },
  },
  message: ({ type, name, path, byFolder }: DroppedArgs) =>
    `${byFolder ? `replace_path hides ${path} and so drops` : 'This file replaces another and drops'} ` +
    `the ${type} ${quote(name)}, which is still used`,
  subject: ({ type, name }) => [type, name],
});

/** For a file of the game or a dependency. Each dropped name is reported once, on the mod's file that hides it. */
export function reportDroppedUses(project: Project, script: Script, mismatches: Mismatch[], report: Report): void {
  const { workspace, names, plan } = project;
  if (!plan.layers.some(({ origin }) => origin === 'workspace')) return;
  for (const mismatch of mismatches) {
    const hidden = droppedCause(project, script.tree, mismatch);
    const hider = hidden && workspace.hiderOf(hidden.file);
    if (hider?.origin !== 'workspace' || !hidden) continue;
    const ofHider = (key: string): Script['file'] | undefined =>
      workspace.stack(key).find(({ layer }) => layer === hider);
    const replacement = ofHider(hidden.file.key);
    const file = replacement ?? ofHider(DESCRIPTOR);
    const use = placeOf(project, script, mismatch);
    const args = {
      type: hidden.type.name,
      name: names.text(hidden.name),
      path: hidden.file.path,
      byFolder: !replacement,
    };
    const related = [{ ...use, message: `${use.file.layer.name} uses it here` }];
    report.addAt(file ? { file, start: 0, end: 0 } : use, fault(droppedButUsed, args, { related }));
  }
}
