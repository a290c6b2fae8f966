import type { Range } from '../../../base/types';
import { isProse } from '../../../model/definitions';
import { type FilePosition, readableFile, symbolAtOffset } from '../../../model/position';
import type { Project } from '../../../resolve/project';
import { cursorAt } from './cursor';
import { gatherInLocalisation } from './localisation';
import type { Completion } from './offers';
import { gatherInRules } from './rule-file';
import { gatherInScript } from './script';

export interface Completions {
  /** What is valid here comes first. */
  items: Completion[];
  /** What an item replaces: the word, or the step of a chain or path, at the cursor. */
  range: Range;
  isIncomplete: boolean;
}

export function completion(project: Project, { file: path, position }: FilePosition): Completions | null {
  const file = readableFile(project, path);
  if (!file || isProse(project, file)) return null;
  const lines = project.lines(file);
  const offset = lines.offset(position);
  const cursor = cursorAt(lines, offset, file.kind !== 'rules');
  const gather =
    file.kind === 'localisation' ? gatherInLocalisation : file.kind === 'rules' ? gatherInRules : gatherInScript;
  const gathered = gather(project, symbolAtOffset(project, file, offset), cursor);
  if (!gathered) return null;
  const { offers, rest } = gathered;
  const { line, character } = lines.position(offset);
  const start = { line, character: character - offers.typed.length };
  const end = { line, character: character + (rest.exec(cursor.after)?.[0].length ?? 0) };
  return { items: offers.take(), range: { start, end }, isIncomplete: offers.isIncomplete };
}
