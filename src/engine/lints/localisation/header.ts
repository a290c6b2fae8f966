/** What makes the game pass over a whole YML file. */
import { contentStart } from '../../base/encoding';
import { quote } from '../../base/quote';
import { anyOf } from '../../resolve/finding';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import type { Report } from '../report';

export function checkHeader(project: Project, file: SourceFile, report: Report): void {
  const table = project.table(file);
  const { header } = table;
  const name = file.key.slice(file.key.lastIndexOf('/') + 1);
  // An empty file is how a mod removes one of the game's.
  if (name === 'languages.yml' || (table.count === 0 && table.problems.length === 0)) return;
  const first = Math.min(table.count > 0 ? table.keyStart(0) : Infinity, table.problems[0]?.start ?? Infinity);
  const place = header ?? { start: first, end: first };

  if (contentStart(project.workspace.content(file).bytes) === 0) {
    const message = 'This file has no byte order mark, so the game will not read it: save it as "UTF-8 with BOM"';
    report.add('CW254', place, () => ({ message, fix: { kind: 'addBom' } }));
  }
  const { languages } = project.game.localisation;
  if (header?.language === 'default' && file.key.startsWith('localisation_synced/')) return;
  const named = languages.filter((language) => name.includes(`l_${language}`));
  if (!header || !languages.includes(header.language)) {
    const expected = anyOf((named.length > 0 ? named : languages).map((language) => `l_${language}:`));
    const fault = header
      ? `${project.game.title} has no language ${quote(header.language)}`
      : 'This file has no header';
    report.add('CW256', place, () => `${fault}. Its first line should be ${expected}`);
  } else if (named.length === 0) {
    report.add('CW255', place, () => `The game will not read this file: end its name with _l_${header.language}.yml`);
  } else if (!named.includes(header.language)) {
    report.add('CW257', place, () => `The header says l_${header.language}, but the file's name says l_${named[0]}`);
  }
}
