/** Reading single localisation entries, without parsing their files. */
import type { Name } from '../../base/names';
import { Fact } from '../../db/name-index';
import { Phase } from '../../db/summary';
import { factsOfNames } from '../../model/definitions';
import { winnerFirst } from '../../model/overrides';
import type { SymbolId } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import { isLineEnd } from '../../syntax/lexer';
import { csvCell, parseCsv, parseYml } from '../../syntax/localisation';
import { plainWords, shownKeys } from '../editor/titles';
import type { Member } from './members';

export function entryText(project: Project, { file, start }: Member, language: string): string {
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

/** The text that the game shows for a key, in the first selected language. */
function shownText(project: Project, key: Name): string | undefined {
  const [language] = project.plan.settings.languages;
  const set = project.sets.localisation(language);
  const entries = project.index.about(project.names.fold(key), set).flatMap((fact): Member[] => {
    if (fact.spelling !== key) return [];
    const file = project.workspace.files[fact.file];
    const facts = project.summary(file).facts[Phase.Define];
    const [at] = factsOfNames(facts, [key]);
    return at === undefined ? [] : [{ set, name: key, file, start: facts[at + Fact.Offset] }];
  });
  return entries.length > 0 ? entryText(project, winnerFirst(project, entries)[0], language) : undefined;
}

/** What players see a definition as: its title or name, else the text under its own id. */
export function displayName(project: Project, symbol: SymbolId): string | undefined {
  const [title = symbol.name] = shownKeys(project, symbol);
  const text = shownText(project, title) ?? shownText(project, symbol.name);
  return text ? plainWords(project, text.slice(0, 300)) : undefined;
}
