import { Byte } from '../../base/byte';
import type { Name } from '../../base/names';
import type { Memo } from '../../db/dependency-tracker';
import { Phase } from '../../db/summary';
import type { RuleSet } from '../../schema/rule-set';
import { commandSteps } from '../../syntax/markup';
import type { Span } from '../../syntax/tree';
import type { Matcher } from '../matcher';
import type { Project } from '../project';
import { namesInCommand } from './command-names';
import { CommandWords } from './command-words';
import { dataCommands } from './data-commands';
import { dataTypesOf } from './data-types';
import { ScopeCommands } from './scope-commands';
import type { Judge, Verdict } from './verdict';

export interface Command extends Verdict {
  /** From the start of the command's name. After its steps come the names that are only part of one. */
  steps: (Span & { name: Name })[];
}

/** Anything else in brackets is prose, or is put together at run time. */
const STEP = /^[\w:@^?-]+$/;
const UNJUDGED: Command = { steps: [], unchecked: false, references: [] };

const judgesOfRules = new WeakMap<RuleSet, (project: Project) => Judge | undefined>();
const ofMatchers = new WeakMap<Matcher, Commands>();

/** Judges each distinct `[command]` once, until the index changes. */
export class Commands {
  private readonly known = new Map<Name, Memo<Command>>();
  private readonly judge?: Judge;

  static of(project: Project): Commands {
    const matcher = project.matcher(Phase.Check);
    let commands = ofMatchers.get(matcher);
    if (!commands) ofMatchers.set(matcher, (commands = new Commands(project)));
    return commands;
  }

  private constructor(private readonly project: Project) {
    const { rules } = project;
    let judgeFor = judgesOfRules.get(rules);
    if (!judgeFor) judgesOfRules.set(rules, (judgeFor = readJudge(rules)));
    this.judge = judgeFor(project);
  }

  at(bytes: Buffer, start: number, end: number): Command {
    const { project } = this;
    if (!project.dialect.hasTextCommands) return UNJUDGED;
    const { names, tracker } = project;
    const written = names.intern(bytes, start, end);
    const known = this.known.get(written);
    if (known) return tracker.recall(known);
    return tracker.memo(this.known, written, () => {
      const { steps, ...verdict } = this.judged(bytes, start, end);
      const references = [...verdict.references];
      for (const { set, ...found } of namesInCommand(project, bytes, start, end)) {
        const isNoted = references.some((each) => each.set === set && steps[each.step].start === found.start);
        if (!isNoted) references.push({ set, step: steps.push(found) - 1 });
      }
      return { ...verdict, references, steps };
    });
  }

  /** With only the references that whole steps make. */
  judged(bytes: Buffer, start: number, end: number): Command {
    const { judge } = this;
    const { names } = this.project;
    const steps = commandSteps(bytes, start, end).map((step) => ({
      start: step.start - start,
      end: step.end - start,
      name: names.intern(bytes, step.start, step.end),
    }));
    const words = steps.map(({ name }) => name);
    const isJudged = judge && words.every((word) => STEP.test(names.text(word)));
    return { ...(isJudged ? judge(words, bytes[start] === Byte.Question) : UNJUDGED), steps };
  }
}

/** Rules that say nothing about commands leave them unjudged. */
function readJudge(rules: RuleSet): (project: Project) => Judge | undefined {
  if (!rules.dialect.hasTextCommands) return () => undefined;
  if (rules.dialect.jomini) {
    const dump = dataTypesOf(rules);
    return () => dump && dataCommands(rules.names, dump);
  }
  const words = new CommandWords(rules);
  return (project) => {
    const commands = new ScopeCommands(project, words);
    return words.commands.size > 0 ? commands.judge.bind(commands) : undefined;
  };
}
