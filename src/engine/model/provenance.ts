/** Where a rule came from. */
import { Lines } from '../base/lines';
import type { Project } from '../resolve/project';
import { readOptions, type RuleFile, type RuleOrigin, type RuleSource } from '../schema/options';

export interface Provenance {
  origin: RuleOrigin;
  /** Where the community's rules write it, or where the game uses what was learned. The line counts from 1. */
  place?: { label: string; file: string; line: number };
}

export const ORIGIN_NOTES: Record<RuleOrigin, string> = {
  cwt: 'From the rules',
  correction: "From CWTools Bridge's corrections to the rules",
  dump: "From the game's own documentation",
  learned: "Learned from the game's script",
};

const linesOfFile = new WeakMap<RuleFile, Lines>();

export function ruleLines(file: RuleFile): Lines {
  let lines = linesOfFile.get(file);
  if (!lines) linesOfFile.set(file, (lines = new Lines(file.bytes, 'utf8')));
  return lines;
}

export const lineOfRule = ({ file, node }: RuleSource): number => ruleLines(file).lineAt(file.tree.start(node)) + 1;

/** Undefined unless the rule is in a file on disk. */
export function placeOfRule(source: RuleSource | undefined): { file: string; line: number } | undefined {
  return source?.file.origin === 'cwt' ? { file: source.file.path, line: lineOfRule(source) } : undefined;
}

export function provenanceOf({ workspace }: Project, source: RuleSource): Provenance {
  const { origin } = source.file;
  const written = placeOfRule(source);
  if (written) return { origin, place: { ...written, label: written.file.replace(/^.*[\\/]/, '') } };
  // Options are read byte by byte.
  const example = Buffer.from(readOptions(source).get('example') ?? '', 'latin1').toString();
  const [, path = '', line] = /^(.*):(\d+)$/.exec(example) ?? [];
  const file = workspace.stack(path.toLowerCase()).findLast(({ layer }) => layer.origin === 'vanilla');
  return { origin, place: file && { label: file.path, file: file.absolute, line: Number(line) } };
}

/** Adds to a rule's documentation where it came from, unless that is the community's rules, as for most. */
export function withProvenance(project: Project, documentation: string, source: RuleSource | undefined): string {
  if (!source || source.file.origin === 'cwt') return documentation;
  const { origin, place } = provenanceOf(project, source);
  const note = ORIGIN_NOTES[origin] + (place ? `: ${place.label}:${place.line}` : '');
  return documentation ? `${documentation}\n${note}` : note;
}
