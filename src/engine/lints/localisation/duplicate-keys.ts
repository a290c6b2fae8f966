import type { Name } from '../../base/names';
import { quote } from '../../base/quote';
import { inLoadOrder, whoWins } from '../../db/overrides';
import type { Project } from '../../resolve/project';
import type { Entry } from '../../syntax/localisation';
import type { SourceFile } from '../../vfs/source-file';
import { diagnostic } from '../diagnostic';
import type { Report } from '../report';
import { textExamples } from '../text-examples';

const duplicateKey = diagnostic({
  code: 'CW332',
  severity: 'warning',
  topic: 'localisation',
  explanation:
    "A key has two texts in one language of the mod, or loses to the game's. A hint when one file has the same text twice.",
  advice: 'Remove one of them. A text that is to override another belongs in a `replace` folder.',
  examples: textExamples('a: "One"\n a: "Two"', 'a: "One"\n b: "Two"'),
  message: ({ key, path, isLower }: { key: string; path?: string; isLower?: boolean }) =>
    isLower
      ? `The text of ${quote(key)} in ${path} wins over this one; move this one to a "replace" folder`
      : `${quote(key)} already has a text in ${path ?? 'this file'}`,
  subject: ({ key }) => [key],
  editsTitle: () => 'Remove this line',
});

const isReplacing = ({ key }: SourceFile): boolean => key.includes('/replace/');

export function checkDuplicateKeys(project: Project, file: SourceFile, report: Report): void {
  const { names, index, tracker } = project;
  // A CSV file has every language.
  const isCsv = project.game.localisation.format === 'csv';
  const language = (isCsv ? project.plan.settings.languages[0] : project.languageOf(file)) ?? '';
  if (!project.plan.settings.languages.includes(language) || file.key.endsWith('/languages.yml')) return;
  const set = project.sets.localisation(language);
  const table = project.table(file);
  const firstEntries = new Map<Name, Entry>();
  for (let entry = 0; entry < table.count; entry++) {
    const spelling = table.key(entry);
    const name = names.fold(spelling);
    tracker.note(name);
    if (index.count(set, name) < 2 || (isCsv && !/^\w/.test(names.text(name)))) continue;
    const span = { start: table.keyStart(entry), end: table.keyStart(entry) + names.length(spelling) };
    const first = firstEntries.get(spelling);
    if (first === undefined) {
      firstEntries.set(spelling, entry);
      // With no `replace` folder, a second CSV file is the way to override a text.
      const rival = isCsv ? undefined : rivalOf(project, file, set, spelling);
      if (!rival) continue;
      report.add(duplicateKey, span, { key: names.text(spelling), path: rival.path, isLower: rival.rank < file.rank });
      continue;
    }
    const lines = project.lines(file);
    const [before, now] = [first, entry].map((each) => lines.text(table.textStart(each), table.textEnd(each)));
    const line = lines.lineAt(span.start);
    const removal = { start: lines.lineEnd(line - 1), end: lines.lineEnd(line), text: '' };
    const related = [{ file, start: table.keyStart(first), end: table.textEnd(first), message: 'The first text' }];
    const extras = before === now ? { severity: 'hint' as const, edits: [removal] } : {};
    report.add(duplicateKey, span, { key: names.text(spelling) }, { related, ...extras });
  }
}

/** An earlier file of the same mod with the key, or a lower layer's file that is known to win. */
function rivalOf(project: Project, file: SourceFile, set: Name, spelling: Name): SourceFile | undefined {
  const name = project.names.fold(spelling);
  const others = project.index
    .about(name, set)
    .filter((fact) => fact.spelling === spelling && fact.file !== file.id)
    .map((fact) => project.workspace.files[fact.file]);
  if (others.length === 0 || (!isReplacing(file) && others.some(isReplacing))) return undefined;
  const peers = others.filter((other) => isReplacing(other) === isReplacing(file)).sort(inLoadOrder);
  const twin = peers.find((other) => other.layer === file.layer && inLoadOrder(other, file) < 0);
  if (twin || peers.length === 0) return twin;
  const candidates = [file, ...peers].map((each) => ({ file: each, start: 0 }));
  const winner = whoWins(project, name, candidates).winner?.file;
  return winner && winner.rank < file.rank ? winner : undefined;
}
