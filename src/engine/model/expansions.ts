import type { Project } from '../resolve/project';
import type { Name } from '../base/names';
import { Flag, Slot } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import { occurrenceAt, placesOfName, tokenAt, type Occurrence } from './symbol';

/**
 * Facts and references put whatever an inline script produces at its call. This finds where the name is really
 * written: in the script, or among the call's arguments. Empty when no call starts at the offset.
 */
export function placesInExpansion(project: Project, file: SourceFile, offset: number, name: Name): Occurrence[] {
  if (file.kind !== 'script' || !project.inlineScripts) return [];
  const { names, workspace } = project;
  const script = project.script(file);
  const expansion = script.expansions.find(({ start }) => start === offset);
  if (!expansion) return [];
  const { tree } = script;
  const text = names.text(name);
  const holdsName = (word: Name): boolean =>
    word === name ||
    (names.length(word) > text.length &&
      names
        .text(word)
        .split(/[.:|?^@]/)
        .includes(text));
  const found: Occurrence[] = [];
  let comesFromCall = false;
  for (let node = expansion.first; node < expansion.after; node += Slot.Width) {
    for (const inValue of [false, true]) {
      if (!holdsName(inValue ? tree.valueSpelling(node) : tree.keySpelling(node))) continue;
      const source = workspace.files[script.sourceOf(node)];
      const written = occurrenceAt(project, source, inValue ? tree.valueStart(node) : tree.start(node), name);
      if (!written.indirect) found.push(written);
      else if (tree.has(node, Flag.Substituted)) comesFromCall = true;
    }
  }
  if (found.length > 0 && !comesFromCall) return found;
  const { bytes } = workspace.content(file);
  const isWhole = ({ start, end }: Occurrence): boolean => bytes[start - 1] !== 0x5f && bytes[end] !== 0x5f;
  const given = placesOfName(project, { file, start: expansion.start, end: expansion.end }, name).filter(isWhole);
  return [...found, ...(given.length > 0 ? given : [{ ...tokenAt(project, file, offset), indirect: true as const }])];
}
