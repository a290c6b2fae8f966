/** What makes the game pass over a whole YML file. */
import { contentStart } from '../../base/encoding';
import { anyOf, quote } from '../../base/quote';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { diagnostic } from '../diagnostic';
import type { Report } from '../report';
import { ENGLISH_FILE, englishFile } from '../text-examples';

const OF_THE_FILE = {
  severity: 'error',
  topic: 'localisation',
  isAboutWholeFile: true,
  subject: (): string[] => [],
} as const;
const valid = englishFile('a: "Hello"');

const noBom = diagnostic({
  ...OF_THE_FILE,
  code: 'CW254',
  explanation: 'A `.yml` file has no UTF-8 byte order mark, so the game does not read it.',
  advice: 'Save it as "UTF-8 with BOM".',
  examples: { path: ENGLISH_FILE, invalid: valid.slice(1), valid },
  message: () => 'This file has no byte order mark, so the game will not read it: save it as "UTF-8 with BOM"',
  fix: () => ({ kind: 'addBom' }),
});

const noLanguageInName = diagnostic({
  ...OF_THE_FILE,
  code: 'CW255',
  explanation: 'The name of a `.yml` file has no `l_<language>`.',
  advice: 'Rename the file so that its name ends like `_l_english.yml`.',
  examples: { path: 'localisation/a.yml', invalid: valid, valid: '' },
  message: ({ language }: { language: string }) =>
    `The game will not read this file: end its name with _l_${language}.yml`,
});

const noHeader = diagnostic({
  ...OF_THE_FILE,
  code: 'CW256',
  explanation: 'A `.yml` file does not start with the header of a known language.',
  advice: 'Make its first line a header such as `l_english:`.',
  examples: { path: ENGLISH_FILE, invalid: valid.replace('english', 'elvish'), valid },
  message: ({ game, language, expected }: { game: string; language?: string; expected: readonly string[] }) => {
    const fault = language === undefined ? 'This file has no header' : `${game} has no language ${quote(language)}`;
    return `${fault}. Its first line should be ${anyOf(expected.map((each) => `l_${each}:`))}`;
  },
  subject: ({ language }) => [language],
});

const twoLanguages = diagnostic({
  ...OF_THE_FILE,
  code: 'CW257',
  explanation: 'The name and the header of a `.yml` file give different languages.',
  advice: 'Change the one that does not match the texts.',
  examples: { path: ENGLISH_FILE, invalid: valid.replace('english', 'french'), valid },
  message: ({ language, named }: { language: string; named: string }) =>
    `The header says l_${language}, but the file's name says l_${named}`,
});

export function checkHeader(project: Project, file: SourceFile, report: Report): void {
  const table = project.table(file);
  const { header } = table;
  const name = file.key.slice(file.key.lastIndexOf('/') + 1);
  // An empty file is how a mod removes one of the game's.
  if (name === 'languages.yml' || (table.count === 0 && table.problems.length === 0)) return;
  const first = Math.min(table.count > 0 ? table.keyStart(0) : Infinity, table.problems[0]?.start ?? Infinity);
  const place = header ?? { start: first, end: first };

  if (contentStart(project.workspace.content(file).bytes) === 0) report.add(noBom, place, {});
  const { languages } = project.game.localisation;
  if (header?.language === 'default' && file.key.startsWith('localisation_synced/')) return;
  const named = languages.filter((language) => name.includes(`l_${language}`));
  if (!header || !languages.includes(header.language)) {
    const expected = named.length > 0 ? named : languages;
    report.add(noHeader, place, { game: project.game.title, language: header?.language, expected });
  } else if (named.length === 0) report.add(noLanguageInName, place, { language: header.language });
  else if (!named.includes(header.language))
    report.add(twoLanguages, place, { language: header.language, named: named[0] });
}
