/** Faults that a call causes in the text that it calls. They are reported on the call, and where they show. */
import { addTo } from '../base/add-to';
import type { Expansion, Script } from '../expand/script';
import { type CallFaults, MAX_FILE_BYTES } from '../resolve/calls';
import { gravity, placeOf, type Site } from '../resolve/mismatch';
import type { Project } from '../resolve/project';
import { Flag, type Node, type Span, type Tree } from '../syntax/tree';
import type { Place } from '../vfs/source-file';
import { diagnostic, messageOf, subjectOf, type Coded, type DiagnosticKind } from './diagnostic';
import { faultOf } from './mismatches/fault-of';
import { severityOf, type Fault, type Report } from './report';
import { notChecked } from './whole-file';

/** The gravest fault that a call causes, the file that it shows in, and how many more there are. */
interface Caused {
  cause: Coded;
  path: string;
  more: number;
}

const describe = ({ cause, path, more }: Caused): string =>
  `${path}: ${messageOf(cause)}${more > 0 ? ` (and ${more} more)` : ''}`;
const subjectOfCause = ({ cause, path }: Caused): string[] => [path, cause.code, ...subjectOf(cause)];

const faultyInlineScript = diagnostic({
  code: 'CW274',
  severity: 'error',
  topic: 'reference',
  explanation: 'An inline script is missing, cyclic, too deep, or has faults where this call pastes it.',
  advice: "Check the script's path and the call's arguments, then the related place in the script.",
  examples: {
    invalid: 'a = { inline_script = pya }',
    valid: 'a = { inline_script = pay }',
    beside: { 'common/inline_scripts/pay.txt': 'add_gold = 5' },
  },
  message: (args: Caused | { problem: string }) =>
    'problem' in args ? args.problem : `This call pastes a fault from ${describe(args)}`,
  subject: (args) => ('problem' in args ? [/"(.*?)"/.exec(args.problem)?.[1]] : subjectOfCause(args)),
});

const faultyArguments = diagnostic({
  code: 'CW278',
  severity: 'error',
  explanation: 'The arguments of a call make the scripted effect or trigger faulty.',
  advice: 'Look at the related place to see what the argument is used as, and pass a value that fits there.',
  examples: {
    invalid: 'a = { pay = { SUM = much } }',
    valid: 'a = { pay = { SUM = 5 } }',
    beside: { 'common/scripted_effects/pay.txt': 'pay = { add_gold = $SUM$ }' },
  },
  message: (args: Caused) => `These arguments cause a fault in ${describe(args)}`,
  subject: subjectOfCause,
});

export type ScriptFault = Fault & Site;
type Placed = { place: Place; fault: Fault };

const keyOfCall = (start: number): Span => ({ start, end: start + 'inline_script'.length });

export function reportExpansionProblems({ expansions }: Script, report: Report): void {
  for (const { start, problem } of expansions)
    if (problem) report.add(faultyInlineScript, keyOfCall(start), { problem });
}

/** A fault in an expanded statement goes to whoever wrote the offending word. */
export function reportScriptFaults(project: Project, script: Script, faults: ScriptFault[], report: Report): void {
  const expanded = new Map<Expansion, Placed[]>();
  for (const fault of faults) {
    const place = placeOf(project, script, fault);
    const expansion = script.expansionOf(fault.node);
    if (!expansion) report.addAt(place, fault);
    else if (script.tree.has(fault.node, Flag.Substituted)) {
      const related = [{ ...place, message: 'The inline script puts it here' }];
      report.addAt(argumentIn(project, script, expansion, fault), { ...fault, related, edits: undefined });
    } else addTo(expanded, expansion, { place, fault });
  }
  for (const [{ start }, caused] of expanded) {
    reportCaused(project, faultyInlineScript, keyOfCall(start), caused, 'Pasted by this call', report);
  }
}

export function reportCallFaults(project: Project, script: Script, calls: CallFaults, report: Report): void {
  for (const { call, faults } of calls.faulty) {
    if (report.isFull) break;
    const span = script.expansionOf(call) ? keyOfCall(script.offsetOf(call)) : blamedIn(script.tree, call, faults);
    const caused = faults.map(({ script: called, mismatch }) => ({
      place: placeOf(project, called, mismatch),
      fault: faultOf(project, called.tree, mismatch),
    }));
    reportCaused(project, faultyArguments, span, caused, 'With the arguments of this call', report);
  }
  if (calls.stoppedAt === undefined) return;
  const start = script.offsetOf(calls.stoppedAt);
  report.add(notChecked, { start, end: start }, { why: 'calls', detail: `${MAX_FILE_BYTES / 2 ** 20} MB` });
}

/** The argument that the gravest fault spells out, or failing that the call's key. */
function blamedIn(tree: Tree, call: Node, faults: CallFaults['faulty'][number]['faults']): Span {
  const { script, mismatch } = faults.reduce((a, b) =>
    gravity(b.mismatch.severity) > gravity(a.mismatch.severity) ? b : a,
  );
  const word = mismatch.at === 'key' ? script.tree.keyText(mismatch.node) : script.tree.valueText(mismatch.node);
  const [argument] = tree
    .children(call)
    .filter((child) => tree.valueText(child) !== '' && word.includes(tree.valueText(child)))
    .sort((a, b) => tree.valueText(b).length - tree.valueText(a).length);
  return argument === undefined
    ? { start: tree.start(call), end: tree.keyEnd(call) }
    : { start: tree.valueStart(argument), end: tree.end(argument) };
}

function reportCaused(
  project: Project,
  kind: DiagnosticKind,
  span: Span,
  all: Placed[],
  note: string,
  report: Report,
): void {
  const call = { file: report.file, ...span };
  const worst = all.reduce((a, b) => (gravity(severityOf(b.fault)) > gravity(severityOf(a.fault)) ? b : a));
  const severity = severityOf(worst.fault);
  if (gravity(severity) >= gravity('warning')) {
    const args = { path: worst.place.file.path, more: all.length - 1 };
    const related = [{ ...worst.place, message: 'The fault shows here' }];
    report.addAt(call, { kind, args, severity, related, cause: worst.fault });
  }
  const related = [{ ...call, message: note }];
  for (const { place, fault } of all) {
    if (project.isReported(place.file)) report.addAt(place, { ...fault, related, edits: undefined });
  }
}

/** The offending word among the arguments of a call, or failing that the call's key. */
function argumentIn({ names, workspace }: Project, { file, tree }: Script, call: Span, { node, at }: Site): Place {
  const word = at === 'key' ? tree.keySpelling(node) : tree.valueSpelling(node);
  const text = workspace.content(file).bytes.subarray(call.start, call.end);
  const length = names.length(word);
  const offset = length === 0 ? -1 : text.lastIndexOf(names.pool.subarray(names.start(word), names.end(word)));
  const start = call.start + offset;
  return { file, ...(offset < 0 ? keyOfCall(call.start) : { start, end: start + length }) };
}
