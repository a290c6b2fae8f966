import { posix } from 'node:path';
import type { Names } from '../../base/names';
import type { Game } from '../../setup/game';
import { csvCell, parseCsv, parseYml, type Entry, type LocalisationTable } from '../../syntax/localisation';
import {
  EditRefused,
  type EditPlan,
  type LocalisationEdit,
  type LocalisationText,
  type Splice,
  type TextHolder,
} from './request';
import { BOM_BYTES, LINE_END, type Source } from './source';

const MOST_NAMED = 10;

/** What differs between YML and CSV. */
interface Format {
  table: LocalisationTable;
  /** What the file lacks before any entry counts. */
  opening: Splice[];
  /** Whether an entry has a text in this language. */
  has(entry: Entry, language: string): boolean;
  replace(entry: Entry, text: LocalisationText, languages: string[]): Splice[];
  line(text: LocalisationText): string;
}

/**
 * Replaces known keys where they stand, wherever they repeat, and adds new ones at the end.
 * `holders` are the other files that define the edit's keys.
 */
export function localise(source: Source, edit: LocalisationEdit, game: Game, holders: TextHolder[] = []): EditPlan {
  requireFitting(edit, game);
  const { path, languages, fillOnly = [] } = edit;
  const { names } = source.parsed;
  const isCsv = game.localisation.format === 'csv';
  const format = isCsv ? csv(source, names, edit, game) : yml(source, names, edit);

  const wanted = new Map(edit.entries.map((text) => [names.spelling(text.key), text]));
  const present = new Set<string>();
  const kept: { key: string; language: string }[] = [];
  const splices: Splice[] = [];
  for (let entry = 0; entry < format.table.count; entry++) {
    const text = wanted.get(format.table.key(entry));
    if (!text) continue;
    present.add(text.key);
    const translated = languages.filter((language) => fillOnly.includes(language) && format.has(entry, language));
    kept.push(...translated.map((language) => ({ key: text.key, language })));
    const written = languages.filter((language) => !translated.includes(language));
    if (written.length > 0) splices.push(...format.replace(entry, text, written));
  }

  const keys = new Set(edit.entries.map(({ key }) => key));
  const staged = (edit.stagedElsewhere ?? []).filter(
    ({ key, language }) => keys.has(key) && (isCsv || language === languages[0]),
  );
  const others = [...holders, ...staged];
  const onlyFills = fillOnly.includes(languages[0]);
  const onlyElsewhere = others.filter(({ key }) => !present.has(key));
  if (onlyFills) kept.push(...onlyElsewhere.map(({ key, language }) => ({ key, language })));
  else refuseDuplicates(path, onlyElsewhere);
  const skipped = new Set(onlyFills ? onlyElsewhere.map(({ key }) => key) : []);
  const added = [...wanted.values()].filter(({ key }) => !present.has(key) && !skipped.has(key));
  if (added.length > 0) splices.push(source.appendLines(added.map(format.line)));
  return {
    splices: splices.length > 0 ? [...format.opening, ...splices] : [],
    summary: `Localise ${listed(edit.entries)}`,
    texts: {
      added: added.map(({ key }) => ({ key, language: languages[0], path })),
      kept,
      alsoIn: onlyFills ? [] : others,
    },
  };
}

/** Of two texts in one mod the game shows either, unless just one is in a `replace` folder. Then that one wins. */
function refuseDuplicates(path: string, holders: TextHolder[]): void {
  const replaces = (file: string): boolean => /\/replace\//i.test(file);
  const clashes = holders.filter((other) => other.layer === undefined && (replaces(other.path) || !replaces(path)));
  if (clashes.length === 0) return;
  const places = clashes.slice(0, MOST_NAMED).map((other) => `${other.key} in ${other.path}`);
  const more = clashes.length > MOST_NAMED ? `, and ${clashes.length - MOST_NAMED} more` : '';
  const message = `The mod already has ${places.join(', ')}${more}. Write each key to the file that has it.`;
  throw new EditRefused(message, 'duplicate_key');
}

function listed(entries: LocalisationText[]): string {
  return entries.length > 1 ? `${entries[0].key} and ${entries.length - 1} more` : entries[0].key;
}

/** The game passes over a file in the wrong folder, format or language without a word. */
function requireFitting({ path, languages }: LocalisationEdit, { title, localisation, contentRoots }: Game): void {
  const { format, folders } = localisation;
  if (posix.extname(path).toLowerCase() !== `.${format}`) {
    throw new EditRefused(`${title} keeps its localisation in .${format} files.`, 'not_yml');
  }
  const [first, second] = path.toLowerCase().split('/');
  if (!folders.includes(contentRoots.includes(first) ? second : first)) {
    throw new EditRefused(
      `${title} reads localisation only under ${folders.join('/ or ')}/.`,
      'not_localisation_directory',
    );
  }
  const unknown = languages.find((language) => !localisation.languages.includes(language));
  if (unknown !== undefined) {
    const known = localisation.languages.filter(Boolean).map((language) => `l_${language}`);
    throw new EditRefused(`${title} has no language l_${unknown}. It has ${known.join(', ')}.`);
  }
}

function yml(source: Source, names: Names, { path, languages: [language] }: LocalisationEdit): Format {
  const { bytes, start } = source;
  const table = source.parsed.table ?? parseYml(bytes, names);
  if (table.header && table.header.language !== language) {
    throw new EditRefused(`The file is l_${table.header.language}, not l_${language}.`, 'language_mismatch');
  }
  if (!table.header && !posix.basename(path).toLowerCase().includes(`l_${language}`)) {
    throw new EditRefused(`The game reads this file only if its name ends in l_${language}.yml.`, 'language_mismatch');
  }
  const bom = bytes.length === 0 && !source.style.isBuffer ? BOM_BYTES : '';
  const header = `${bom}l_${language}:${source.style.lineEnd}`;
  const indent = table.count > 0 ? source.indentAt(table.keyStart(table.count - 1)) : ' ';
  const quoted = (value: string): string => `"${oneLine(value).replace(/\\[^]|\\$|"/g, escapeUnlessEscaped)}"`;
  return {
    table,
    opening: table.header ? [] : [{ start, end: start, bytes: header }],
    has: () => true,
    replace(entry, { value, number }) {
      const colon = bytes.indexOf(':', table.keyStart(entry)) + 1;
      const textEnd = table.textEnd(entry);
      const version = /^[\d \t]*/.exec(source.slice(colon, textEnd))?.[0] ?? '';
      const from = colon + version.length;
      const isClosed = source.slice(textEnd, textEnd + 1) === '"';
      const close = quoteBeforeComment(source.slice(from, source.lineEnd(from)));
      const end = close === undefined ? textEnd + Number(isClosed) : from + close + 1;
      return [source.splice(colon, end, (number === undefined ? version : `${number} `) + quoted(value))];
    },
    line: ({ key, value, number = 0, comment }) =>
      `${commentLines(comment, indent)}${indent}${key}:${number} ${quoted(value)}`,
  };
}

/**
 * The offset of the quote that ends a text, if a comment follows it. The table takes a text to run to the last quote of
 * its line, which in `"old" # was "older"` lies in the comment. A `#` after a quote can also be part of the text, as
 * in `"a "b" #1"`, or markup, as in `"say "#bold this"#!"`.
 */
function quoteBeforeComment(line: string): number | undefined {
  const quotes = [...line.matchAll(/\\.|"/g)].filter(([match]) => match === '"');
  const endsWithQuote = line.trimEnd().endsWith('"');
  return quotes.find(({ index }, before) => {
    const rest = line.slice(index + 1);
    if (index === 0 || !/^[ \t]*#(?!!)/.test(rest)) return false;
    const after = quotes.length - before - 1;
    if (after === 0) return true;
    const quotesPairUp = after % 2 === 0 || (before % 2 === 1 && !endsWithQuote);
    const opensMarkup = /^#\w/.test(rest) && (line[index - 1] === ' ' || /^#[A-Z]+ |#!/.test(rest));
    return quotesPairUp && !opensMarkup;
  })?.index;
}

const escapeUnlessEscaped = (match: string): string => (match.length === 2 ? match : `\\${match}`);

function csv(source: Source, names: Names, edit: LocalisationEdit, game: Game): Format {
  const columnOf = (language: string): number => game.localisation.languages.indexOf(language);
  const columns = edit.languages.map(columnOf);
  const table = source.parsed.table ?? parseCsv(source.bytes, names);
  const cells = (count: number, { key, value }: LocalisationText, from: number = 0): string => {
    if (value.includes(';'))
      throw new EditRefused(`The text of ${key} has a ";", which ends a CSV cell. Leave it out.`);
    return Array.from({ length: count - from }, (_, i) => `;${columns.includes(from + i) ? oneLine(value) : ''}`).join(
      '',
    );
  };
  const row = (entry: Entry): string => source.slice(table.keyStart(entry), table.textEnd(entry));
  const usualWidth = table.count > 0 ? row(table.count - 1).split(';').length - 2 : CSV_CELLS;
  const width = Math.max(...columns) + 1;
  const content = (entry: Entry): string => row(entry).replace(/;x$/i, '');
  return {
    table,
    opening: [],
    has: (entry, language) => Boolean(content(entry).split(';')[columnOf(language) + 1]),
    replace(entry, text, languages) {
      const present = content(entry).split(';').length - 1;
      const end = table.keyStart(entry) + content(entry).length;
      const replaced = languages
        .map(columnOf)
        .filter((column) => column < present)
        .sort((a, b) => a - b)
        .map((column) => {
          const cell = csvCell(source.bytes, table, entry, column);
          return source.splice(cell.start - 1, cell.end, cells(column + 1, text, column));
        });
      return present < width ? [...replaced, source.splice(end, end, cells(width, text, present))] : replaced;
    },
    line: (text) => `${commentLines(text.comment, '')}${text.key}${cells(Math.max(width, usualWidth), text)};x`,
  };
}

/** Between the key and the closing `x` in the games' own files. */
const CSV_CELLS = 13;

function oneLine(value: string): string {
  return value
    .replace(/\\(?=[\r\n\t])/g, '\\\\')
    .replace(LINE_END, '\\n')
    .replaceAll('\t', '\\t');
}

function commentLines(comment: string | undefined, indent: string): string {
  const lines = comment?.trim() ? comment.trim().split(LINE_END) : [];
  return lines.map((line) => `${indent}${line.trim().replace(/^(?!#)/, '# ')}\n`).join('');
}
