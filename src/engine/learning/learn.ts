/**
 * Learns rules from the game's own script. Each round walks it with the rules so far, and writes as CWT what would make
 * the misfits fit. What lies inside a newly learned block shows only in the next round.
 *
 * It learns the language: keys, shapes, the types of values, counts and scopes. It never learns that a name, a text or
 * a file may be missing, and nothing from a file with a syntax error, whose nesting is wrong.
 */
import { groupBy } from '../base/collections';
import { compare } from '../base/compare';
import type { Progress } from '../base/types';
import type { Project } from '../resolve/project';
import { type Node, Kind } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import { learnCommands } from './commands';
import { Evidence, type Misfit } from './evidence';
import { learnFolders } from './folders';
import { learnKeys } from './keys';
import { LearnerMemory, Lesson } from './lesson';
import { learnAllowedForms, learnValues, learnCounts, learnScopes } from './limits';
import { learnLinks } from './links';
import { learnCallingScopes, learnProvidedScopes, learnUsualNames } from './names';
import { RuleWriter, withoutExamples } from './rule-writer';

const MAX_ROUNDS = 5;

/** Gives a project of the game alone, scanned, with the learned rules as its last source. All share their files and index. */
export type Open = (learned: string) => Generator<void, Project>;

/** Returns the learned rules. */
export function* learnRules(open: Open, progress: Progress): Generator<void, string> {
  let project = yield* open('');
  // The dump of modifiers is not among the texts that were read before.
  if (!project.rules.failedReads.isEmpty) return '';
  const memory = new LearnerMemory();
  const learned = new Set<string>();
  function* keep(writer: RuleWriter): Generator<void, boolean> {
    const { size } = learned;
    for (const text of yield* writer.write()) learned.add(text);
    return learned.size > size;
  }
  const reopen = (): Generator<void, Project> => open(withoutExamples([...learned].join('')));
  const files = project.workspace.files.filter((file) => file.visible && project.loads(file)).sort(inPathOrder);
  const teachers: SourceFile[] = [];
  progress.total = 3 * files.length;
  for (const file of files) {
    if (teaches(project, file)) teachers.push(file);
    yield void progress.done++;
  }
  function* learnTypes(): Generator<void, boolean> {
    const writer = new RuleWriter(project, memory.setNames);
    yield* learnFolders(project, teachers, writer);
    return yield* keep(writer);
  }
  if (yield* learnTypes()) project = yield* reopen();

  for (const file of files) {
    memory.facts.define(project, file);
    yield void progress.done++;
  }
  let unsettled = new Map<SourceFile, Node[] | undefined>(teachers.map((file) => [file, undefined]));
  /** A function of its own, so that one round's evidence is gone before the next gathers any. */
  function* learnMore(round: number): Generator<void, boolean> {
    for (const file of round === 0 ? files : unsettled.keys()) yield memory.facts.collect(project, file);
    const evidence = new Evidence(project, memory.callingScopes);
    const examined = unsettled;
    unsettled = new Map();
    for (const [file, only] of examined) {
      const nodes = yield* evidence.examine(file, only);
      if (nodes.length > 0) unsettled.set(file, nodes);
      yield void (progress.done += Number(round === 0));
    }
    const lesson = new Lesson(project, evidence, memory);
    yield* draw(lesson, evidence);
    yield* learnUsualNames(lesson);
    for (const name of evidence.savedScopes) memory.savedScopes.add(name);
    return yield* keep(lesson.writer);
  }
  for (let round = 0; (yield* learnMore(round)) && ++round < MAX_ROUNDS;) project = yield* reopen();
  const last = new RuleWriter(project, memory.setNames);
  learnProvidedScopes(project, memory.savedScopes, last);
  learnCallingScopes(project, memory.callingScopes, last);
  yield* learnCommands(project, files, last);
  yield* keep(last);
  return [...learned].join('');
}

const inPathOrder = (a: SourceFile, b: SourceFile): number => compare(a.key, b.key);

function teaches(project: Project, file: SourceFile): boolean {
  if (file.kind !== 'script' || project.isInlineScript(file) || project.holdsConstants(file)) return false;
  // The newer games' interface is a language of its own, with types that script declares.
  return !(project.dialect.jomini && file.key.endsWith('.gui')) && project.tree(file).problems.length === 0;
}

function* draw(lesson: Lesson, { misfits, undescribed }: Evidence): Generator<void> {
  for (const [{ name }, samples] of undescribed)
    lesson.writer.add('', yield* lesson.shapes.rules(name, name, samples, {}));
  const byKind = groupBy(yield* learnLinks(lesson, misfits), ({ reason, block, kind }) => {
    const isWrongItem = reason.kind === 'unexpected' && kind === Kind.BareValue;
    return isWrongItem && block?.bareValues.length ? learnValues : LEARNERS[reason.kind];
  });
  for (const learn of [learnKeys, learnValues, learnCounts, learnScopes, learnAllowedForms]) {
    yield;
    yield* learn(lesson, byKind.get(learn) ?? []);
  }
}

const LEARNERS: Partial<
  Record<Misfit['reason']['kind'], (lesson: Lesson, misfits: readonly Misfit[]) => Generator<void>>
> = {
  unexpected: learnKeys,
  undescribed: learnKeys,
  otherSubtype: learnKeys,
  probableTypo: learnKeys,
  placeholder: learnKeys,
  wrongValue: learnValues,
  fraction: learnValues,
  tooPrecise: learnValues,
  notNumber: learnValues,
  notAliasKey: learnValues,
  notScope: learnValues,
  scopeOrNumber: learnValues,
  wrongTarget: learnValues,
  wrongSubtype: learnValues,
  undeclaredSet: learnValues,
  unquoted: learnValues,
  missingText: learnValues,
  forbidden: learnAllowedForms,
  tooFew: learnCounts,
  tooMany: learnCounts,
  wrongScope: learnScopes,
  misplacedLink: learnScopes,
};
