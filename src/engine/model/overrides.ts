import { inLoadOrder } from '../db/database';
import type { Project } from '../resolve/project';
import type { RuleSet } from '../schema/rule-set';
import type { SourceFile } from '../vfs/source-file';
import { normalisePath } from '../vfs/workspace';

/** What the game does with two definitions of one name in a folder. */
export interface OverrideMode {
  path: string;
  /** In upper case. `LIOS`: the last loaded wins. `FIOS`: the first. With any other, such as `ORDERED`, none wins. */
  strategy: string;
}

const USUAL: OverrideMode[] = [
  { path: 'events', strategy: 'FIOS' },
  { path: 'common/event_chains', strategy: 'FIOS' },
  { path: 'common/scripted_variables', strategy: 'FIOS' },
  { path: 'common/on_actions', strategy: 'ORDERED' },
];
const declared = new WeakMap<RuleSet, OverrideMode[]>();

/** The rules' `priorities`. */
export function declaredOverrideModes(rules: RuleSet): OverrideMode[] {
  let modes = declared.get(rules);
  if (!modes) {
    modes = rules.section('priorities').flatMap(({ file: { tree }, node }) =>
      tree.children(node).map((entry) => ({
        path: normalisePath(tree.keyText(entry)),
        strategy: tree.valueText(entry).toUpperCase(),
      })),
    );
    declared.set(rules, modes);
  }
  return modes;
}

/** For a logical path: the mode of the innermost folder that has one. Undefined means LIOS. */
export function overrideModeOf({ rules }: Project, key: string): OverrideMode | undefined {
  const holders = [...declaredOverrideModes(rules), ...USUAL].filter(({ path }) => `${key}/`.startsWith(`${path}/`));
  return holders.sort((a, b) => b.path.length - a.path.length)[0];
}

export function strategyOf(project: Project, file: SourceFile): string {
  const mode = overrideModeOf(project, file.key) ?? overrideModeOf(project, project.workspace.contentKey(file));
  return mode?.strategy ?? 'LIOS';
}

/** Sorts definitions of one name so that the one the game uses comes first. */
export function winnerFirst<T extends { file: SourceFile; start: number }>(project: Project, definitions: T[]): T[] {
  if (definitions.length < 2) return definitions;
  definitions.sort((a, b) => (a.file === b.file ? a.start - b.start : inLoadOrder(a.file, b.file)));
  if (definitions[0].file.kind !== 'localisation') {
    return strategyOf(project, definitions[0].file) === 'LIOS' ? definitions.reverse() : definitions;
  }
  const { languages } = project.plan.settings;
  const languageRank = ({ file }: T): number =>
    languages.indexOf(project.languageInName(file) ?? languages[0]) + 1 || languages.length + 1;
  const replaces = ({ file }: T): number => Number(file.key.includes('/replace/'));
  return definitions.sort(
    (a, b) => languageRank(a) - languageRank(b) || replaces(b) - replaces(a) || b.file.rank - a.file.rank,
  );
}
