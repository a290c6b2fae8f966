import { Fact } from '../db/name-index';
import { Phase } from '../db/summary';
import type { Project } from '../resolve/project';
import { findMentions } from '../resolve/rule-files/mentions';
import type { SourceFile } from '../vfs/source-file';
import type { Mention } from './spot';
import { occurrenceAt } from './symbol';

/** The declarations and mentions of a rule file that are near an offset. */
export function ruleMentions(project: Project, file: SourceFile, offset: number): Mention[] {
  const { names, sets } = project;
  const found: Mention[] = [];
  const facts = project.summary(file).facts[Phase.Define];
  for (let i = 0; i < facts.length; i += Fact.Width) {
    const [set, name, at] = facts.subarray(i, i + Fact.Detail);
    if (at > offset || offset > at + names.length(name)) continue;
    const { start, end } = occurrenceAt(project, file, at, name);
    found.push({ symbol: { set, name }, role: 'definition', start, end });
  }
  for (const { kind, name, start, end } of findMentions(project.tree(file))) {
    if (start > offset || offset > end) continue;
    found.push({ symbol: { set: sets.ruleFiles[kind], name: names.spelling(name) }, role: 'reference', start, end });
  }
  // In `alias[effect:x]`, the group lies inside the alias.
  return found.sort((a, b) => a.end - a.start - (b.end - b.start));
}
