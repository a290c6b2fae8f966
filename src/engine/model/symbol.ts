import { Byte } from '../base/byte';
import type { Name } from '../base/names';
import type { Location } from '../base/types';
import type { Project } from '../resolve/project';
import type { SourceFile, Place } from '../vfs/source-file';

/** Something that files define and refer to: a name in a set of the index, or one of the engine's own sets. */
export interface SymbolId {
  /** A type's set, and never a subtype's. For a localisation key it is `sets.localisationKey`, whatever the language. */
  set: Name;
  /** As spelt. */
  name: Name;
  /** For a file's own constant and for a parameter: the text in which it means something. */
  within?: Place;
}

/** Where a symbol's name is written. */
export interface Occurrence extends Place {
  /** The name is not written here as such: it is a file's name, or put together from parameters. */
  indirect?: true;
}

/** Equal for the same symbol, whatever the letter case of its name. */
export const symbolKey = ({ names }: Project, { set, name }: SymbolId): number => set * 2 ** 26 + names.fold(name);

/** Equal for places that start at the same offset of the same file. */
export const placeKey = ({ file, start }: Pick<Place, 'file' | 'start'>): number => file.id * 2 ** 31 + start;

/** Turns a subtype's set into its type's, and a language's set into that of all localisation keys. */
export function symbolSet(project: Project, set: Name): Name {
  const known = project.rules.sets.find(set);
  if (known) return (known.base ?? known).id;
  return project.names.text(set).startsWith('{localisation') ? project.sets.localisationKey : set;
}

/** In words, such as `scripted_effect`, `country_flag` or `localisation`. */
export function kindOf(project: Project, set: Name): string {
  return project.rules.sets.find(set)?.name ?? project.names.text(set).replace(/[{}]|rule /g, '');
}

/** Whether a set holds names that users write. The other sets are the index's own bookkeeping. */
export function isNavigable({ rules, sets }: Project, set: Name): boolean {
  const declared = rules.sets.find(set);
  if (declared) return !declared.name.startsWith('scripted_effect_params');
  if (set === sets.guiType || set === sets.guiTemplate || Object.values(sets.ruleFiles).includes(set)) return true;
  return [sets.localisationKey, sets.constant, sets.scriptedLocalisation, sets.file, sets.named].includes(set);
}

/** Localisation keys are the one kind of name in which letter case counts. */
export function isSameName(project: Project, { set, name }: SymbolId, spelling: Name): boolean {
  const { names, sets } = project;
  return set === sets.localisationKey ? spelling === name : names.fold(spelling) === names.fold(name);
}

export const bytesOfName = ({ names }: Project, name: Name): Buffer =>
  Buffer.from(names.pool.subarray(names.start(name), names.end(name)));

export function locationOf(project: Project, { file, start, end }: Place): Location {
  return { file: file.absolute, range: project.lines(file).range(start, end) };
}

const ENDS_WORD = new Uint8Array(256).map((_, byte) =>
  Number(byte <= 0x20 || /[{}="#<>]/.test(String.fromCharCode(byte))),
);
const JOINS_WORD = new Uint8Array(256).map((_, byte) =>
  Number(byte > 0x7f || /[a-z\d]/i.test(String.fromCharCode(byte))),
);

/** The word or quoted text that starts at an offset, without its quotes. */
export function tokenAt(project: Project, file: SourceFile, offset: number): Place {
  const { bytes } = project.workspace.content(file);
  const isQuoted = bytes[offset] === Byte.Quote;
  const start = offset + Number(isQuoted);
  let end = start;
  while (end < bytes.length && (isQuoted ? bytes[end] !== Byte.Quote && bytes[end] >= 0x20 : !ENDS_WORD[bytes[end]]))
    end++;
  return { file, start, end };
}

/** Each place where a name stands in a span, other than inside a longer run of letters. */
export function placesOfName(project: Project, { file, start, end }: Place, name: Name): Place[] {
  const { names } = project;
  const { bytes } = project.workspace.content(file);
  const { pool } = names;
  const from = names.start(name);
  const length = names.length(name);
  const found: Place[] = [];
  for (let at = start; length > 0 && at + length <= end; at++) {
    let i = 0;
    while (i < length && bytes[at + i] === pool[from + i]) i++;
    const standsAlone = (at === start || !JOINS_WORD[bytes[at - 1]]) && (at + i === end || !JOINS_WORD[bytes[at + i]]);
    if (i === length && standsAlone) found.push({ file, start: at, end: at + length });
  }
  return found;
}

/** Facts and references know only the token that holds a name. This finds the name in it. */
export function occurrenceAt(project: Project, file: SourceFile, offset: number, name: Name): Occurrence {
  if (file.kind === 'rules') {
    // Of `type.subtype`, only the last part is at the offset.
    const { names } = project;
    const whole = { file, start: offset, end: offset + names.length(name) };
    return placesOfName(project, whole, name)[0] ?? { ...whole, end: whole.end - names.indexOf(name, Byte.Dot) - 1 };
  }
  const token = tokenAt(project, file, offset);
  const reach = { file, start: token.start, end: Math.max(token.end, token.start + project.names.length(name)) };
  // A name comes after its prefix, as in `event_target:target`.
  return placesOfName(project, reach, name).at(file.kind === 'localisation' ? 0 : -1) ?? { ...token, indirect: true };
}
