/** The Link phase: the lints that follow calls from file to file. They read the steps that every check has left. */
import type { Reported } from '../../db/summary';
import type { Flow } from '../../model/flow/flow';
import { bodiesIn } from '../../model/flow/steps';
import { gravity } from '../../resolve/mismatch';
import type { SourceFile } from '../../vfs/source-file';
import { kindOf } from '../diagnostic';
import { Report } from '../report';
import { callArguments } from './arguments';
import { endlessRecursion } from './recursion';
import { scopeTypes } from './scope-types';
import { unsavedScopes } from './unsaved-scopes';
import { unusedNames } from './unused';
import { FlowView, type FlowLint } from './view';

export const FLOW_LINTS: readonly FlowLint[] = [
  callArguments,
  endlessRecursion,
  scopeTypes,
  unsavedScopes,
  unusedNames,
];
const KINDS = new Set(FLOW_LINTS.flatMap(({ reports }) => reports));

const startOf = ({ range: { start } }: Reported): string => `${start.line} ${start.character}`;

export function linkFile(flow: Flow, file: SourceFile): void {
  const { project } = flow;
  const summary = project.summary(file);
  const report = new Report(project, file);
  const view = new FlowView(flow, report);
  const lints = FLOW_LINTS.filter(({ needsGame }) => project.plan.closedWorld || !needsGame);
  for (const body of bodiesIn(project, file)) for (const lint of lints) lint.check(view, body);
  const checked = summary.reported.filter((each) => !KINDS.has(kindOf(each)));
  const linked = report.finish();
  if (linked.length === 0 && checked.length === summary.reported.length) return;
  // A word that the check has found fault with gets no second diagnostic.
  const taken = new Set(
    checked.filter((each) => !each.in && gravity(each.severity) >= gravity('warning')).map(startOf),
  );
  summary.reported = [...checked, ...linked.filter((each) => !taken.has(startOf(each)))];
}
