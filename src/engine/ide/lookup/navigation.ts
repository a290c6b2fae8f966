/** Definitions and uses by name or by position, each with the line that it stands on. */
import { uniqueBy, tally } from '../../base/collections';
import type { Name } from '../../base/names';
import type { Origin, Position } from '../../base/types';
import { modFirst } from '../../model/declarations';
import { enclosingDefinition } from '../../model/definitions';
import { wordsLike, placesDefining, placesUsing } from '../../model/occurrences';
import { symbolAtPosition, likeliestSymbols } from '../../model/position';
import { referencesNamed } from '../../model/references';
import {
  isNavigable,
  kindOf,
  symbolKey,
  symbolSet,
  type Occurrence,
  type SymbolId,
  placeKey,
} from '../../model/symbol';
import { usesIn } from '../../model/uses';
import type { Project } from '../../resolve/project';
import { distinct } from '../editor/navigation';
import {
  clip,
  isMiss,
  listing,
  miss,
  originOf,
  siteAt,
  type Listing,
  type Miss,
  type Paging,
  type Site,
} from '../answer';
import { nearestMembers, openWorldNote } from './members';
import { namedSets } from './workspace-index';

/** A name wins over a position. */
export interface Target {
  name?: string;
  /** Limits a name to these kinds, such as `event` or `country_flag`. */
  types?: string[];
  file?: string;
  position?: Position;
}

interface Hit extends Site {
  text: string;
  /** The definition that it stands in. */
  container?: string;
}

export interface DefinitionHit extends Hit {
  name: string;
  type: string;
  origin: Origin;
  /** The last line of the whole definition. */
  endLine?: number;
}

const MOST_DEFINITIONS = 20;
const LINE_REACH = 160;

/** Definitions before flags and the like, and localisation keys last. */
export function symbolsNamed(project: Project, text: string): SymbolId[] {
  const { names, index, rules, sets, inlineScripts, workspace } = project;
  const spellings = [text, ...(project.plan.rulesOnly ? [`trigger:${text}`, `effect:${text}`] : [])].map((each) =>
    names.spelling(each),
  );
  const searchable = new Set(namedSets(project));
  const found = spellings.flatMap((given) =>
    index
      .about(names.fold(given))
      .map(({ set, spelling }): SymbolId => ({ set: symbolSet(project, set), name: spelling })),
  );
  const rank = ({ set, name }: SymbolId): number =>
    2 * (set === sets.localisationKey ? 2 : rules.typeOfSet.has(set) ? 0 : 1) + Number(!spellings.includes(name));
  const file = inlineScripts?.fileNamed(spellings[0]) ?? workspace.at(text.toLowerCase());
  const symbols = found
    .filter(({ set }) => searchable.has(set) || set === sets.localisationKey)
    .sort((a, b) => rank(a) - rank(b));
  const own = text.startsWith('@') ? localConstants(project, spellings[0]) : [];
  return [
    ...uniqueBy(symbols, ({ set }) => set),
    ...own,
    ...(file ? [{ set: sets.file, name: names.id(file.key) }] : []),
  ];
}

function localConstants(project: Project, name: Name): SymbolId[] {
  const holders = new Set(Array.from(wordsLike(project, name), ({ file }) => file));
  return [...holders]
    .filter((file) => !project.holdsConstants(file) && project.constants.of(file).has(project.names.fold(name)))
    .map((file) => ({
      set: project.sets.constant,
      name,
      within: { file, start: 0, end: project.lines(file).bytes.length },
    }));
}

/** What script takes a name for that no loaded file defines: most often, something of the missing game. */
export function symbolsUsed(project: Project, text: string): SymbolId[] {
  const name = project.names.spelling(text);
  const sets = new Set(referencesNamed(project, name).map(({ set }) => set));
  return [...sets].filter((set) => isNavigable(project, set)).map((set) => ({ set, name }));
}

function resolve(
  project: Project,
  { name, types, file, position }: Target,
): { word: string; symbols: SymbolId[]; setAside?: SymbolId[] } | Miss {
  if (name) {
    const defined = symbolsNamed(project, name);
    const all = defined.length > 0 ? defined : symbolsUsed(project, name);
    const wanted = types?.map((type) => type.toLowerCase().replace(/\..*/, ''));
    // An event and its title often share a name. The text is seldom what is meant.
    const isMeant = ({ set }: SymbolId): boolean =>
      wanted?.length ? wanted.includes(kindOf(project, set)) : set !== project.sets.localisationKey || all.length === 1;
    return { word: name, symbols: all.filter(isMeant), setAside: all.filter((symbol) => !isMeant(symbol)) };
  }
  const here = file !== undefined && position && symbolAtPosition(project, { file, position });
  if (!here) return miss('file_not_in_model', 'That is no script, localisation or rule file of the project.');
  const symbols = likeliestSymbols(here);
  const word = symbols[0]?.name ?? here.word?.spelling;
  if (word !== undefined) return { word: project.names.text(word), symbols };
  const line = clip(project.lines(here.file).lineText(position.line), LINE_REACH);
  return miss(
    'nothing_at_position',
    `There is no word at that position. Both count from 0; line ${position.line} reads: ${JSON.stringify(line)}.`,
  );
}

function hitAt(project: Project, { file, start }: Occurrence): Hit {
  const site = siteAt(project, file, start);
  const line = project.lines(file).lineText(site.line - 1);
  const text = clip(line.slice(line.length > LINE_REACH ? Math.max(0, site.column - 60) : 0).trim(), LINE_REACH);
  const holder = enclosingDefinition(project, file, start);
  return { ...site, text, container: holder?.id };
}

function definitionHit(project: Project, symbol: SymbolId, place: Occurrence): DefinitionHit {
  const { file, start } = place;
  const named = { name: project.names.text(symbol.name), type: kindOf(project, symbol.set), origin: originOf(file) };
  if (file.kind === 'asset') return { ...named, file: file.absolute, line: 1, column: 0, text: '' };
  const hit = hitAt(project, place);
  const holder =
    hit.container?.toLowerCase() === named.name.toLowerCase() ? enclosingDefinition(project, file, start) : undefined;
  return holder
    ? { ...named, ...hit, container: undefined, endLine: siteAt(project, file, holder.end).line }
    : { ...named, ...hit };
}

export function definitionHits(
  project: Project,
  symbols: SymbolId[],
  limit: number = MOST_DEFINITIONS,
): DefinitionHit[] {
  const places = symbols.flatMap((symbol) =>
    placesDefining(project, symbol, limit).map((place) => ({ symbol, place })),
  );
  return places.slice(0, limit).map(({ symbol, place }) => definitionHit(project, symbol, place));
}

/** The categories in which the rules know a word as one of the game's own. */
export function builtInAs({ rules, names }: Project, word: string): string[] {
  const name = names.id(word);
  const groups = ['trigger', 'effect', 'modifier'].filter((group) => rules.group(group).literals.has(name));
  return rules.links.named.has(name) ? [...groups, 'scope_change'] : groups;
}

function notDefined(project: Project, word: string, symbols: SymbolId[]): Miss {
  const [category] = builtInAs(project, word);
  if (category)
    return miss(
      'definition_not_found',
      `"${word}" is built into the game. query_rules with category ${category} describes it.`,
    );
  const use =
    symbols.length > 0
      ? ` The mod uses it as: ${symbols.map(({ set }) => kindOf(project, set)).join(', ')}; find_references shows where.`
      : '';
  const nearest = nearestMembers(project, word, new Set(namedSets(project)));
  return miss('definition_not_found', `No loaded file defines "${word}".${openWorldNote(project)}${use}`, nearest);
}

/** The one that the game uses comes first. */
export function findDefinitions(project: Project, target: Target): DefinitionHit[] | Miss {
  const found = resolve(project, target);
  if (isMiss(found)) return found;
  const hits = definitionHits(project, found.symbols);
  return hits.length > 0 ? hits : notDefined(project, found.word, found.symbols);
}

export interface Uses extends Listing<Hit & { role: 'definition' | 'reference' | 'word'; sets?: true }> {
  identifier: string;
  kinds: string[];
  /** What else has this name, and was left out. */
  otherKinds: string[];
  definitionCount: number;
  /** Places with the role `word`: spelt the same, where the rules do not say what is meant. */
  wordCount: number;
  fileCount: number;
  topFiles: { file: string; count: number }[];
}

/** Definitions first, then uses by layer, file and line, the mod's first. */
export function findUses(project: Project, target: Target & Paging): Uses | Miss {
  const found = resolve(project, target);
  if (isMiss(found)) return found;
  const { word, symbols, setAside = [] } = found;
  const isScripted = ({ set }: SymbolId): boolean => project.rules.sets.find(set)?.kind !== 'value';
  const definitions = distinct(
    symbols.filter(isScripted).flatMap((symbol) => placesDefining(project, symbol, MOST_DEFINITIONS)),
  );
  const uses = symbols.flatMap((symbol) => placesUsing(project, symbol));
  // A file's check knows nothing of a use in a block that no rule covers, or in an inline script that nothing calls.
  const isLocal = symbols.length > 0 && symbols.every(({ within }) => within);
  const spelling = symbols[0]?.name ?? project.names.spelling(word);
  const wantsWords = !isLocal && (target.name !== undefined || symbols.length === 0);
  const words = wantsWords ? [...wordsLike(project, spelling)] : [];
  const otherMeanings = setAside.flatMap((symbol) => [
    ...placesDefining(project, symbol, MOST_DEFINITIONS),
    ...placesUsing(project, symbol),
  ]);
  const explained = new Set([...definitions, ...uses, ...otherMeanings].map(placeKey));
  const [defining, referring] = [definitions, uses].map((places) => new Set(places.map(placeKey)));
  const byPlace = (a: Occurrence, b: Occurrence): number =>
    a.file === b.file ? a.start - b.start : modFirst(a.file, b.file);
  const unexplained = words.filter((place) => !explained.has(placeKey(place)));
  const all = uniqueBy([...definitions, ...uses.sort(byPlace), ...unexplained.sort(byPlace)], placeKey);
  if (all.length === 0 && symbols.length === 0) return notDefined(project, word, symbols);
  const values = new Set(symbols.filter((symbol) => !isScripted(symbol)).map((symbol) => symbolKey(project, symbol)));
  const isSetThere = ({ file, start, end }: Occurrence): boolean => {
    const container = values.size > 0 ? enclosingDefinition(project, file, start) : undefined;
    return (container ? usesIn(project, container) : []).some(
      (use) =>
        use.role === 'write' &&
        values.has(symbolKey(project, use)) &&
        use.statement !== undefined &&
        use.start < end &&
        start < use.statement.span.end,
    );
  };
  const files = tally(all, ({ file }) => file.absolute);
  return {
    identifier: word,
    kinds: [...new Set(symbols.map(({ set }) => kindOf(project, set)))],
    otherKinds: setAside.map(({ set }) => kindOf(project, set)),
    definitionCount: definitions.length,
    wordCount: unexplained.length,
    fileCount: files.length,
    topFiles: files.slice(0, 5).map(([file, count]) => ({ file, count })),
    ...listing(all, target, (place) => ({
      ...(place.file.kind === 'asset'
        ? { file: place.file.absolute, line: 1, column: 0, text: '' }
        : hitAt(project, place)),
      role: defining.has(placeKey(place)) ? 'definition' : referring.has(placeKey(place)) ? 'reference' : 'word',
      sets: isSetThere(place) || undefined,
    })),
  };
}
