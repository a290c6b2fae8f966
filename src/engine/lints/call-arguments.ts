import type { Script } from '../expand/script';
import { type CallFaults, MAX_FILE_BYTES } from '../resolve/calls';
import type { Project } from '../resolve/project';
import type { Report } from './report';

export function reportCallFaults(
  project: Project,
  script: Script,
  { faulty, stoppedAt }: CallFaults,
  report: Report,
): void {
  for (const { call, faults } of faulty) {
    const start = script.offsetOf(call);
    const span = { start, end: script.expansionOf(call) ? start + 'inline_script'.length : script.tree.keyEnd(call) };
    report.addSummary('CW278', span, 'These arguments cause a fault in', faults);
    for (const { place, finding } of faults) {
      if (project.isReported(place.file)) report.addElsewhere(place, finding, span, 'With the arguments of this call');
    }
  }
  if (stoppedAt === undefined) return;
  const start = script.offsetOf(stoppedAt);
  const message = `Calls in this file expand to over ${MAX_FILE_BYTES / 2 ** 20} MB; arguments from here on are not checked`;
  report.add('CW277', { start, end: start }, () => message);
}
