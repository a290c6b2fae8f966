import type { Project } from '../../project';
import { IntList } from '../../syntax/int-list';
import type { SourceFile } from '../../workspace/source-file';
import type { Report } from '../report';
import { checkEntries } from './entries';
import { checkHeader } from './header';

const references = new IntList();

/** Returns the file's references. */
export function checkLocalisation(project: Project, file: SourceFile, report: Report): Int32Array {
  const table = project.table(file);
  for (const problem of table.problems) {
    report.add(problem.kind === 'syntax' ? 'CW001' : 'CW268', problem, () => problem.message);
  }
  if (project.game.localisation.format === 'yml') checkHeader(project, file, report);
  references.length = 0;
  checkEntries(project, file, 0, table.count, report, references);
  return references.cut();
}
