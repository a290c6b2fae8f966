import { posix } from 'node:path';
import type { Game } from '../setup/game';
import { csvCell, parseCsv, parseYml, type Entry, type LocalisationTable } from '../syntax/localisation';
import type { Names } from '../base/names';
import { EditRefused, type EditPlan, type LocalisationEdit, type LocalisationText, type Splice } from './request';
import { BOM_BYTES, LINE_END, type Source } from './source';

/** What differs between YML and CSV. */
interface Format {
  table: LocalisationTable;
  /** What the file lacks before any entry counts. */
  opening: Splice[];
  replace(entry: Entry, text: LocalisationText): Splice[];
  line(text: LocalisationText): string;
}

/** Replaces known keys where they stand, wherever they repeat, and adds new ones at the end. */
export function localise(source: Source, edit: LocalisationEdit, game: Game): EditPlan {
  requireFitting(edit, game);
  const { names } = source.parsed;
  const format =
    game.localisation.format === 'csv'
      ? csv(
          source,
          names,
          edit.languages.map((language) => game.localisation.languages.indexOf(language)),
        )
      : yml(source, names, edit);

  const wanted = new Map(edit.entries.map((text) => [names.spelling(text.key), text]));
  const updated = new Set<LocalisationText>();
  const splices = [...format.opening];
  for (let entry = 0; entry < format.table.count; entry++) {
    const text = wanted.get(format.table.key(entry));
    if (!text) continue;
    updated.add(text);
    splices.push(...format.replace(entry, text));
  }
  const added = [...wanted.values()].filter((text) => !updated.has(text));
  if (added.length > 0) splices.push(source.appendLines(added.map(format.line)));
  return { splices, summary: `Localise ${listed(edit.entries)}`, updated: [...updated].map(({ key }) => key) };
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
    replace(entry, { value, number }) {
      const colon = bytes.indexOf(':', table.keyStart(entry)) + 1;
      const textEnd = table.textEnd(entry);
      const version = /^[\d \t]*/.exec(source.slice(colon, textEnd))?.[0] ?? '';
      const end = source.slice(textEnd, textEnd + 1) === '"' ? textEnd + 1 : textEnd;
      return [source.splice(colon, end, (number === undefined ? version : `${number} `) + quoted(value))];
    },
    line: ({ key, value, number = 0, comment }) =>
      `${commentLines(comment, indent)}${indent}${key}:${number} ${quoted(value)}`,
  };
}

const escapeUnlessEscaped = (match: string): string => (match.length === 2 ? match : `\\${match}`);

function csv(source: Source, names: Names, columns: number[]): Format {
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
  return {
    table,
    opening: [],
    replace(entry, text) {
      const content = row(entry).replace(/;x$/i, '');
      const present = content.split(';').length - 1;
      const end = table.keyStart(entry) + content.length;
      const replaced = columns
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
    .replaceAll('\t', '\\t')
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'");
}

function commentLines(comment: string | undefined, indent: string): string {
  const lines = comment?.trim() ? comment.trim().split(LINE_END) : [];
  return lines.map((line) => `${indent}${line.trim().replace(/^(?!#)/, '# ')}\n`).join('');
}
