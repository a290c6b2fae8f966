/** Where a name may be used although the rules do not say so. Rules have gaps, so a rename asks about these. */
import type { Name } from '../../base/names';
import { checkedFiles } from '../../model/declarations';
import { ownersOfKey } from '../../model/derived-keys';
import { placesDefining, placesUsing } from '../../model/occurrences';
import { symbolAtOffset } from '../../model/position';
import { bytesOfName, symbolSet, type Occurrence, type SymbolId, placeKey } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import type { Span } from '../../syntax/tree';
import { Trait } from '../../syntax/words';

/** Each costs a walk. Later ones are all taken for lookalikes. */
const MOST_WEIGHED = 300;
const MOST_LOOKALIKES = 2000;
const KEY_SUFFIXES = ['', '_desc', '_DESC', '_adj', '_ADJ', '_DEF', '_plural', '_tooltip', '_tt'];
const SPRITE_PREFIXES = ['GFX_', 'GFX_idea_', 'GFX_decision_', 'GFX_decision_category_', 'GFX_trait_', 'GFX_text_'];
const SPRITE_SUFFIXES = ['', '_medium', '_small', '_shine', '_bg', '_btn'];

export function lookalikes(project: Project, symbol: SymbolId, sure: ReadonlyMap<number, unknown>): Occurrence[] {
  if (symbol.within || symbol.set === project.sets.constant) return [];
  const isDefinition = project.rules.typeOfSet.has(symbol.set);
  const derived = isDefinition ? [...usualKeys(project, symbol.name), ...usualSprites(project, symbol)] : [];
  const found = new Map(derived.map((place) => [placeKey(place), place]));
  const name = bytesOfName(project, symbol.name);
  let weighed = 0;
  for (const file of checkedFiles(project)) {
    if (file.kind !== 'script' && file.kind !== 'localisation') continue;
    const { bytes } = project.workspace.content(file);
    for (let start = bytes.indexOf(name); start >= 0; start = bytes.indexOf(name, start + 1)) {
      const place = { file, start, end: start + name.length };
      if (found.size >= MOST_LOOKALIKES) break;
      if (sure.has(placeKey(place))) continue;
      const use = useAt(bytes, place);
      const isInScript = use === 'word' && file.kind === 'script';
      if (use === 'argument' || (isInScript && (weighed++ >= MOST_WEIGHED || isUnexplained(project, place))))
        found.set(placeKey(place), place);
    }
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
  // Where `name_small` is a definition too, `GFX_name_small` is its icon.
  const isAnothers = (sprite: Name): boolean =>
    SPRITE_PREFIXES.some((prefix) => {
      if (!names.startsWith(sprite, names.spelling(prefix))) return false;
      const rest = names.fold(names.slice(sprite, prefix.length));
      return rest !== names.fold(name) && index.has(own, rest);
    });
  return SPRITE_PREFIXES.flatMap((prefix) =>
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

/** A `part` of a longer word, an `argument` as in `[GetScriptedGui('name')]`, or any other whole `word`. */
function useAt(bytes: Buffer, { start, end }: Span): 'part' | 'argument' | 'word' {
  const before = bytes.toString('latin1', Math.max(0, start - 3), start);
  const after = bytes.toString('latin1', end, end + 2);
  if (/[\w\x80-\xff@$/-]$/.test(before) || /^([\w\x80-\xff/-]|\.\d)/.test(after)) return 'part';
  return /[(,[] ?'$/.test(before) && after.startsWith("'") ? 'argument' : 'word';
}

/** It is in script, and is neither prose, a built-in key nor a name of something else. */
function isUnexplained(project: Project, { file, start }: Occurrence): boolean {
  const { word, visit, mentions } = symbolAtOffset(project, file, start);
  if (!word || project.words.is(word.spelling, Trait.HasSpace)) return false;
  const isBuiltIn = !word.inValue && visit?.block?.literal(project.names.fold(word.spelling));
  return !isBuiltIn && mentions.every(({ role }) => role === 'guess');
}
