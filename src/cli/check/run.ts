import { relative, sep } from 'node:path';
import {
  capped,
  openChecker,
  tuneRuntime,
  type Diagnostic,
  type FileDiagnostics,
  type Severity,
  type Summary,
} from '../../engine/api';
import {
  isDownloadDue,
  loadLauncherDatabaseReader,
  planWorkspace,
  updateRules,
  type Overrides,
  type SetupInput,
  type WorkspaceSetup,
} from '../../engine/setup-api';
import { readBaseline, writeBaseline } from './baseline';
import { loadWithProgress, showActivity } from './progress-bar';
import { SEVERITIES, type Finding, type Format, type ReportSummary, type Writer } from './report';
import { writeGithub } from './writers/github';
import { writeJson } from './writers/json';
import { writeSarif } from './writers/sarif';
import { writeText } from './writers/text';

const WRITERS: Record<Format, Writer> = { text: writeText, json: writeJson, sarif: writeSarif, github: writeGithub };
const UNUSED_CODES = ['CW239', 'CW310'];
/** With a copy at hand, a slow network is not worth more of a wait. */
const REFRESH_PATIENCE_MS = 10_000;

export interface CheckOptions {
  format: Format;
  minSeverity: Severity;
  unused?: boolean;
  baseline?: string;
  writeBaseline?: string;
}

/** A download may turn out to be another game's rules, and so call for one more. */
async function planWithRules(
  input: SetupInput,
  failedDownloads = new Map<string, string>(),
  tried = new Set<string>(),
): Promise<WorkspaceSetup> {
  let setup = planWorkspace(input, { failedDownloads });
  if (setup.projects.some(({ needsDatabaseReader }) => needsDatabaseReader))
    setup = planWorkspace(input, { failedDownloads, readLauncherDatabase: await loadLauncherDatabaseReader() });
  const due = setup.projects.filter(({ remote }) => remote && !tried.has(remote.archiveUrl) && isDownloadDue(remote));
  for (const { remote, rules } of due) {
    tried.add(remote!.archiveUrl);
    showActivity(`downloading ${remote!.label}`);
    const { failure } = await updateRules(remote!, { signal: rules && AbortSignal.timeout(REFRESH_PATIENCE_MS) });
    if (failure) failedDownloads.set(remote!.archiveUrl, failure);
  }
  return due.length > 0 ? planWithRules(input, failedDownloads, tried) : setup;
}

function toFindings({ file, diagnostics }: FileDiagnostics): Finding[] {
  return diagnostics.map(({ range: { start, end }, severity, code, message }) => ({
    file,
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
    severity,
    code,
    message,
  }));
}

function narrowed(
  files: FileDiagnostics[],
  keep: (file: string, list: Diagnostic[]) => Diagnostic[],
): FileDiagnostics[] {
  return files.map(({ file, diagnostics }) => ({ file, diagnostics: keep(file, diagnostics) }));
}

const count = (files: FileDiagnostics[]): number => files.reduce((sum, { diagnostics }) => sum + diagnostics.length, 0);

function totals(summaries: Summary[], shown: Finding[]): Summary {
  const countOf = (severity: Severity): number => shown.filter((finding) => finding.severity === severity).length;
  const suppressed: Summary['suppressed'] = {};
  for (const [code, n] of summaries.flatMap((summary) => Object.entries(summary.suppressed))) {
    suppressed[code] = (suppressed[code] ?? 0) + n;
  }
  return {
    files: summaries.reduce((sum, { files }) => sum + files, 0),
    errors: countOf('error'),
    warnings: countOf('warning'),
    infos: countOf('info'),
    hints: countOf('hint'),
    suppressed,
    unchecked: summaries.reduce((sum, { unchecked }) => sum + unchecked, 0),
  };
}

function print(report: string): Promise<void> {
  // The callback hears of the same error.
  process.stdout.on('error', () => {});
  return new Promise((resolve, reject) =>
    process.stdout.write(report, (error?: NodeJS.ErrnoException | null) => {
      // A reader such as `head` may leave early.
      if (!error || error.code === 'EPIPE') resolve();
      else reject(new Error(`The report could not be written (${error.message}).`));
    }),
  );
}

/** Checks a project and prints the report. Resolves to the exit code once all is written; rejects when it cannot run. */
export async function check(folder: string, overrides: Overrides, options: CheckOptions): Promise<number> {
  tuneRuntime();
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  const { detections, projects } = await planWithRules({ folders: [folder], overrides });
  const { reason, matchedAt: root = folder } = detections.get(folder)!;
  if (projects.length === 0) throw new Error(`${reason} To check ${folder} anyway, name its game with --game.`);

  const engines = projects.map(({ plan }) => openChecker(plan, options.unused));
  engines.forEach(loadWithProgress);
  const isAsked = ({ code, severity }: Diagnostic): boolean =>
    options.unused ? UNUSED_CODES.includes(code) : severity !== 'hint' || !UNUSED_CODES.includes(code);
  const all = engines
    .flatMap((engine) => (options.unused ? engine.withEveryUnusedName() : engine.everyDiagnostic()))
    .map(({ file, diagnostics }) => ({
      file: relative(root, file).replaceAll(sep, '/'),
      diagnostics: diagnostics.filter(isAsked),
    }));
  const wanted = SEVERITIES.slice(0, SEVERITIES.indexOf(options.minSeverity) + 1);
  const severeOf = (_file: string, list: Diagnostic[]): Diagnostic[] =>
    list.filter(({ severity }) => wanted.includes(severity));
  const severe = narrowed(all, severeOf);
  if (options.writeBaseline !== undefined) await writeBaseline(options.writeBaseline, severe);
  const fresh = options.writeBaseline !== undefined ? [] : baseline ? narrowed(severe, baseline) : severe;
  const diagnostics = narrowed(fresh, (file, list) => severeOf(file, capped(list))).flatMap(toFindings);

  const summary: ReportSummary = {
    ...totals(
      engines.map((engine) => engine.summary()),
      diagnostics,
    ),
    belowMinSeverity: count(all) - count(severe),
    baselined: count(severe) - count(fresh),
    projects: projects.map(({ plan: { game }, supportedVersion, rules, notices }) => ({
      game,
      reason,
      supportedVersion,
      rules,
      notices,
    })),
  };
  const written = print(`${WRITERS[options.format]({ root, diagnostics, summary })}\n`);
  for (const engine of engines) engine.saveCache();
  await written;
  return summary.errors > 0 ? 1 : 0;
}
