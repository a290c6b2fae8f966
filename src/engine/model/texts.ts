/** What localisation files say and mention. */
import { type Name, NO_NAME } from '../base/names';
import { Commands } from '../resolve/localisation/commands';
import type { Project } from '../resolve/project';
import { isLineEnd } from '../syntax/lexer';
import { csvCell, type Entry, parseCsv, parseYml } from '../syntax/localisation';
import { Markup, MarkupScanner } from '../syntax/markup';
import type { SourceFile } from '../vfs/source-file';
import type { Mention } from './position';
import { type Declaration, outcomeOf } from './declarations';
import { definitionOf } from './definitions';
import type { SymbolId } from './symbol';

/** The symbols in a localisation entry: its key first. */
export function textMentions(project: Project, file: SourceFile, entry: Entry): Mention[] {
  const { names, sets, rules, index } = project;
  const { bytes } = project.workspace.content(file);
  const table = project.table(file);
  const found: Mention[] = [];
  const add = (set: Name, start: number, end: number, role: Mention['role'] = 'reference'): void => {
    found.push({ symbol: { set, name: names.intern(bytes, start, end) }, role, start, end });
  };
  add(
    sets.localisationKey,
    table.keyStart(entry),
    table.keyStart(entry) + names.length(table.key(entry)),
    'definition',
  );
  const scanner = new MarkupScanner(bytes).open(table.textStart(entry), table.textEnd(entry));
  for (let markup = scanner.next(); markup !== Markup.None; markup = scanner.next()) {
    const { nameStart: start, nameEnd: end } = scanner;
    if (markup === Markup.Reference) add(sets.localisationKey, start, end);
    else if (markup === Markup.Constant)
      found.push({
        symbol: { set: sets.constant, name: names.intern(bytes, start, end) },
        role: 'reference',
        start: start + 1,
        end,
      });
    else if (markup === Markup.Concept) {
      const concepts = rules.sets.get('type', 'game_concept').id;
      if (index.has(concepts, names.fold(names.intern(bytes, start, end)))) add(concepts, start, end);
    } else {
      const { steps, references } = Commands.of(project).at(bytes, start, end);
      for (const { set, step } of references) add(set, start + steps[step].start, start + steps[step].end);
    }
  }
  return found;
}

export interface LocalisedText {
  language: string;
  text: string;
}

/** The text of one entry. Only its line is parsed. */
export function entryText(project: Project, { file, start }: Declaration, language: string): string {
  const { bytes } = project.workspace.content(file);
  const { format, languages } = project.game.localisation;
  let end = start;
  while (end < bytes.length && !isLineEnd(bytes[end])) end++;
  const line = bytes.subarray(start, end);
  const table = (format === 'csv' ? parseCsv : parseYml)(line, project.names);
  if (table.count === 0) return '';
  const span =
    format === 'csv'
      ? csvCell(line, table, 0, languages.indexOf(language))
      : { start: table.textStart(0), end: table.textEnd(0) };
  return project.lines(file).text(start + span.start, start + span.end);
}

/** The text that the game shows for a key, in each selected language that has one. */
export function textsOf(project: Project, key: Name): LocalisedText[] {
  return project.plan.settings.languages.flatMap((language) => {
    const [entry] = outcomeOf(project, { set: project.sets.localisation(language), name: key }).ranked;
    if (entry) project.fileAt(entry.file.key);
    return entry ? [{ language, text: entryText(project, entry, language) }] : [];
  });
}

/** The mod's own text for a key. Of a CSV file, only the checked languages are in the index, so its row is read. */
export function ownText(project: Project, key: Name, language: string): string | undefined {
  const indexed = project.game.localisation.format === 'csv' ? project.plan.settings.languages[0] : language;
  const { ranked } = outcomeOf(project, { set: project.sets.localisation(indexed), name: key });
  const entry = ranked.find(({ file }) => file.layer.origin === 'workspace');
  const text = entry && entryText(project, entry, language);
  return indexed !== language && (text === '' || text === 'x') ? undefined : text;
}

const TITLE_FIELDS = ['title', 'name'];

/** The keys whose texts the game shows for a symbol, its title first. */
export function shownKeys(project: Project, symbol: SymbolId): Name[] {
  const { names, rules, sets } = project;
  if (symbol.set === sets.localisationKey) return [symbol.name];
  const type = rules.typeOfSet.get(symbol.set);
  if (!type) return [];
  const entries = type.localisation.toSorted((a, b) => Number(b.primary) - Number(a.primary));
  const valueOf = (field: string): Name =>
    names.spelling(definitionOf(project, symbol)?.statement.valueAt(field) ?? '');
  const keys = entries.map(({ field, prefix, suffix }) =>
    field === undefined ? names.join(prefix, symbol.name, suffix) : valueOf(names.text(field)),
  );
  if (keys.length === 0 && type.name === 'event') keys.push(...TITLE_FIELDS.map(valueOf));
  if (keys.length === 0 && project.dialect.vocabulary.titledByName?.includes(type.name))
    keys.push(valueOf('name') || symbol.name);
  return [...new Set(keys)].filter((key) => key !== NO_NAME);
}

/** The first text of these keys as a player reads it: with other texts filled in, and without colours and icons. */
export function plainText(project: Project, keys: Name[], depth: number = 0): string | undefined {
  const [first] = keys.flatMap((key) => textsOf(project, key));
  const fill = (whole: string, key: string): string =>
    (depth < 2 ? plainText(project, [project.names.spelling(key)], depth + 1) : undefined) ?? whole;
  return first?.text
    .slice(0, 300)
    .replace(/\$([\w.-]+)(\|[^$\s]*)?\$/g, fill)
    .replace(/§.|£[\w|]+£?|#!|#[a-zA-Z][\w;:]* /g, '')
    .replace(/(\\n|\s)+/g, ' ')
    .trim();
}

/** What players see a definition as: its title or name, else the text under its own id. */
export function displayName(project: Project, symbol: SymbolId): string | undefined {
  return plainText(project, [...shownKeys(project, symbol).slice(0, 1), symbol.name]) || undefined;
}
