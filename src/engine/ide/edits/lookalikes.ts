/** Where a name may be used although the rules do not say so. Rules have gaps, so a rename asks about these. */
import type { Name } from '../../base/names';
import { loadedFiles } from '../../model/declarations';
import { ownersOfKey } from '../../model/derived-keys';
import { placesDefining, placesUsing } from '../../model/occurrences';
import { symbolAtOffset } from '../../model/position';
import { bytesOfName, symbolKey, symbolSet, type Occurrence, type SymbolId, placeKey } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import { isLineEnd } from '../../syntax/lexer';
import { Markup, MarkupScanner } from '../../syntax/markup';
import type { Span } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import { EditRefused } from './request';

/** Each costs a walk. Later ones are all taken for lookalikes. */
const MOST_WEIGHED = 300;
const MOST_LOOKALIKES = 5000;
const KEY_SUFFIXES = ['', '_desc', '_DESC', '_adj', '_ADJ', '_DEF', '_plural', '_tooltip', '_tt'];
const SPRITE_SUFFIXES = ['', '_medium', '_small', '_shine', '_bg', '_btn'];

export function lookalikes(project: Project, symbol: SymbolId, sure: ReadonlyMap<number, unknown>): Occurrence[] {
  if (symbol.within || symbol.set === project.sets.constant) return [];
  const isDefinition = project.rules.typeOfSet.has(symbol.set);
  const derived = isDefinition ? [...usualKeys(project, symbol.name), ...usualSprites(project, symbol)] : [];
  const found = new Map(derived.map((place) => [placeKey(place), place]));
  const spelt = bytesOfName(project, symbol.name).toString('latin1').replace(/\W/g, '\\$&');
  const pattern = new RegExp(spelt, symbol.set === project.sets.localisationKey ? 'g' : 'gi');
  let weighed = 0;
  // The game also reads script in folders that no rule describes.
  const scripts = project.workspace.files.filter(
    ({ visible, kind, key }) => visible && kind === 'script' && key.includes('/'),
  );
  for (const file of new Set([
    ...loadedFiles(project, 'script'),
    ...scripts,
    ...loadedFiles(project, 'localisation'),
  ])) {
    if (file.layer.origin !== 'workspace') continue;
    const text = project.workspace.content(file).bytes.toString('latin1');
    for (const { 0: word, index: start } of text.matchAll(pattern)) {
      const place = { file, start, end: start + word.length };
      if (sure.has(placeKey(place)) || !isWholeName(text, place)) continue;
      const isIcon = text[start - 1] === '£';
      if (!isIcon && !(file.kind === 'script' ? isInCode(text, place) : isInMarkup(project, place))) continue;
      if (weighed++ >= MOST_WEIGHED || isUnexplained(project, symbol, place)) found.set(placeKey(place), place);
    }
    if (found.size > MOST_LOOKALIKES)
      throw new EditRefused(`More than ${MOST_LOOKALIKES} words are spelt like this name and may or may not mean it.`);
  }
  return [...found.values()].filter((place) => !sure.has(placeKey(place)) && place.file.layer.origin === 'workspace');
}

/** The name's part of keys such as `name_desc`, which the games derive more often than the rules say. */
function usualKeys(project: Project, name: Name): Occurrence[] {
  const { names, sets } = project;
  return KEY_SUFFIXES.flatMap((suffix) => {
    const key = { set: sets.localisationKey, name: names.join(name, names.spelling(suffix)) };
    return ownersOfKey(project, key.name).length > 0 ? [] : partOf(project, key, 0, name);
  });
}

/** The name's part of sprites such as `GFX_name`, by which the games find a definition's icon. */
function usualSprites(project: Project, { set: own, name }: SymbolId): Occurrence[] {
  const { names, index, rules } = project;
  const prefixes = ['GFX_', ...(project.dialect.vocabulary.spritePrefixes ?? [])];
  // Where `name_small` is a definition too, `GFX_name_small` is its icon.
  const isAnothers = (sprite: Name): boolean =>
    prefixes.some((prefix) => {
      if (!names.startsWith(sprite, names.spelling(prefix))) return false;
      const rest = names.fold(names.slice(sprite, prefix.length));
      return rest !== names.fold(name) && index.has(own, rest);
    });
  return prefixes.flatMap((prefix) =>
    SPRITE_SUFFIXES.flatMap((suffix) => {
      const sprite = names.join(names.spelling(prefix), name, names.spelling(suffix));
      const sets = new Set(index.about(names.fold(sprite)).map(({ set }) => symbolSet(project, set)));
      return [...sets]
        .filter((set) => rules.typeOfSet.has(set) && !isAnothers(sprite))
        .flatMap((set) => partOf(project, { set, name: sprite }, prefix.length, name));
    }),
  );
}

/** Where a name stands, `at` bytes into another symbol's. Uses change only along with the mod's own definition. */
function partOf(project: Project, whole: SymbolId, at: number, name: Name): Occurrence[] {
  const definitions = placesDefining(project, whole);
  if (!definitions.some(({ file }) => file.layer.origin === 'workspace')) return [];
  return [...definitions, ...placesUsing(project, whole, { writtenOnly: true })].flatMap(({ file, start, indirect }) =>
    indirect ? [] : [{ file, start: start + at, end: start + at + project.names.length(name) }],
  );
}

/** Not a part of a longer word or of a path, and not a constant. After a word, `@` starts a target. `£` marks an icon. */
function isWholeName(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - 3), start);
  if (!before.endsWith('\xc2£') && /([\w\x80-\xff/\\]|\w-|(?<![\w$])@)$/.test(before)) return false;
  return !/^((?!\xc2[£§])[\w\x80-\xff/]|-\w|\.\d)/.test(text.slice(end, end + 2));
}

/** Not in a comment. */
function isInCode(text: string, { start }: Span): boolean {
  let from = start;
  while (from > 0 && !isLineEnd(text.charCodeAt(from - 1))) from--;
  return !text
    .slice(from, start)
    .replace(/"[^"]*("|$)/g, '')
    .includes('#');
}

/** In a `[command]` or a `$reference$` of a text, and not in its prose. */
function isInMarkup(project: Project, { file, start, end }: Occurrence): boolean {
  const table = project.table(file);
  const entry = table.entryAt(start);
  if (entry < 0) return false;
  const scanner = new MarkupScanner(project.workspace.content(file).bytes);
  scanner.open(table.textStart(entry), table.textEnd(entry));
  while (scanner.next() !== Markup.None) if (scanner.start <= start && end <= scanner.end) return true;
  return false;
}

/** It is neither prose, a built-in key, nor the name of something else that exists. */
function isUnexplained(project: Project, symbol: SymbolId, { file, start, end }: Occurrence): boolean {
  const { names, words, index } = project;
  const { word, visit, mentions } = symbolAtOffset(project, file, start);
  const isProse = word && words.is(word.spelling, Trait.HasSpace) && !/[[=(]/.test(names.text(word.spelling));
  if (isProse || (word && !word.inValue && visit?.block?.literal(names.fold(word.spelling)))) return false;
  const exists = ({ set, name, within }: SymbolId): boolean =>
    within !== undefined ||
    set === project.sets.file ||
    index.about(names.fold(name)).some((fact) => symbolSet(project, fact.set) === set);
  const meanings = mentions.filter((each) => each.role !== 'guess' && each.end >= end).map((each) => each.symbol);
  return meanings.some((each) => symbolKey(project, each) === symbolKey(project, symbol)) || !meanings.some(exists);
}
