import { z } from 'zod';
import {
  conflictWarnings,
  diagnosticsReport,
  type Finding,
  findings,
  flatDiagnostic,
  judgeTexts,
  severityCounts,
} from '../calls/findings';
import { displayPath, fileNotFound, kindOf, pathInMod, readablePath } from '../calls/paths';
import { notReady, projectStatus } from '../calls/project';
import { within } from '../real-paths';
import { analyzeDiagnosticError } from './diagnostic-routes';
import { newSinceLastCall } from './new-findings';
import { pageArguments, pageOfList } from '../calls/paging';
import { type Tool, tool, type ToolContext, ToolError } from '../calls/tool';
import { count } from '../calls/wording';

/** A finding as tools show it: a short path, 0-based positions, and `information` as the public tools spell it. */
function shownFinding(context: ToolContext, { file, diagnostic }: Finding): object {
  const related = diagnostic.related?.slice(0, 5).map(({ file, range, message }) => ({
    file: displayPath(context, file),
    line: range.start.line,
    message,
  }));
  const severity = diagnostic.severity === 'info' ? 'information' : diagnostic.severity;
  return { file: displayPath(context, file), ...flatDiagnostic(diagnostic), severity, source: 'cwtools', related };
}

/** The most frequent first. */
function tally(keys: string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function overview(context: ToolContext, matches: Finding[]): { summary: string; byCode?: object; byFile?: object } {
  if (matches.length === 0) return { summary: 'No problems.' };
  const codes = tally(matches.map(({ diagnostic }) => diagnostic.code));
  const files = tally(matches.map(({ file }) => file));
  const { errorCount, warningCount } = severityCounts(matches);
  const [topCode, topCount] = codes[0];
  const share = topCount > 1 ? `, ${topCount.toLocaleString('en-US')} of them ${topCode}` : '';
  return {
    summary: `${count(matches.length, 'problem')} in ${count(files.length, 'file')}${share}; ${count(errorCount, 'error')}, ${count(warningCount, 'warning')}.`,
    byCode: Object.fromEntries(codes.slice(0, 20)),
    byFile: Object.fromEntries(files.slice(0, 10).map(([file, amount]) => [displayPath(context, file), amount])),
  };
}

const STANDARD_LIMIT = 500;
/** With many problems, a model does better to read the counts and then filter. */
const BRIEF_LIMIT = 25;

const getDiagnostics = tool({
  name: 'get_diagnostics',
  group: 'diagnostics',
  access: 'read',
  cwtOnly: true,
  description:
    'Current problems in a file, a folder or the whole mod, errors first. It sees unsaved edits and files written a moment ago, so call it right after an edit. Lines and columns are 0-based. Status "loading" means that there is no answer yet.',
  input: z.object({
    file: z.string().optional().describe('A file or folder, relative to the mod; leave out for the whole mod'),
    severity: z.enum(['error', 'warning', 'info', 'hint', 'all']).default('all').describe('Only this severity'),
    code: z.string().optional().describe('Only these codes, such as "CW100" or "CW240, CW262"'),
    onlyNew: z
      .boolean()
      .default(false)
      .describe('Only what your last call with the same file and filters did not have'),
    ...pageArguments(STANDARD_LIMIT, 2000),
  }),
  async run({ file: given, severity, code, onlyNew, ...paging }, context) {
    const path = given?.trim() ? await readablePath(context, given) : undefined;
    const kind = path && kindOf(path);
    const file = kind === 'folder' ? undefined : path;
    const report = await diagnosticsReport(context, file);
    if (file && !kind && report.state?.status !== 'checked') throw fileNotFound(context, file);

    const files = path && !file ? report.files.filter((entry) => within(path, entry.file) !== undefined) : report.files;
    const all = findings(files);
    const codes = code?.toUpperCase().match(/\w+/g);
    const filtered = all.filter(
      ({ diagnostic }) =>
        (severity === 'all' || diagnostic.severity === severity) && (!codes || codes.includes(diagnostic.code)),
    );
    const question = JSON.stringify([context.host.folder, context.client, path, severity, codes]);
    const added = newSinceLastCall(question, filtered, paging.cursor === 0);
    const matches = onlyNew && added ? added : filtered;
    const isOverview = context.isBrief && !path && !codes && paging.limit === STANDARD_LIMIT && matches.length > 100;
    if (isOverview && paging.cursor === 0) paging.limit = BRIEF_LIMIT;
    const { items, counts } = pageOfList(context, matches, paging, (finding) => shownFinding(context, finding));

    const shown = overview(context, matches);
    const warnings = conflictWarnings(context, report);
    const skipped = file && report.state && report.state.status !== 'checked';
    if (skipped) {
      shown.summary = `${displayPath(context, file)} was not checked: ${report.state?.reason ?? 'the game does not load it from there.'}`;
      warnings.push(shown.summary);
    } else if (onlyNew) {
      shown.summary = added
        ? `New since your last call: ${shown.summary} ${count(filtered.length - added.length, 'older problem')} left out.`
        : `This is your first such call, so all are shown. ${shown.summary}`;
    } else if (matches.length < all.length) {
      shown.summary += ` The filter hides ${count(all.length - matches.length, 'other')}.`;
    }
    const { summary, epoch } = context.status ?? {};
    return {
      status: skipped ? 'partial' : undefined,
      data: {
        ...shown,
        status: 'fresh',
        ...counts,
        ...severityCounts(all),
        suppressedCount: path ? undefined : total(summary?.suppressed),
        uncheckedCount: report.state?.unchecked ?? summary?.unchecked,
        textSource: report.state?.source,
        freshness: { value: 'fresh', pendingKinds: [], epoch },
        lineNumberBase: 0,
        diagnostics: items,
      },
      warnings,
      nextSteps: counts.truncated
        ? [`Filter by file, code or severity, or go on with cursor ${counts.nextCursor}.`]
        : undefined,
    };
  },
});

function total(counts: Record<string, number> = {}): number {
  return Object.values(counts).reduce((sum, amount) => sum + amount, 0);
}

const checkEdit = tool({
  name: 'check_edit',
  group: 'diagnostics',
  access: 'read',
  description:
    'Judges proposed text for one or more files together, without writing anything, and returns the diagnostics that it would add and remove anywhere in the project. Old problems that only move are in neither list. Lines and columns are 0-based, in the proposed text for added ones.',
  input: z.object({
    files: z
      .array(
        z.object({
          file: z.string().describe('Relative to the mod; it may be new'),
          content: z.string().optional().describe('The whole proposed text'),
          delete: z.boolean().optional().describe('Judge deleting the file'),
        }),
      )
      .min(1)
      .max(100)
      .describe('Each is {file, content}, or {file, delete: true}'),
    ...pageArguments(100, 500),
  }),
  async run({ files, ...paging }, context) {
    const changes = files.map(({ file, content, delete: deleted = false }) => {
      if (deleted === (content !== undefined))
        throw new ToolError('invalid_arguments', `Give ${file} either content or delete: true.`);
      return { file: pathInMod(context, file), text: content };
    });
    const verdict = await judgeTexts(context, changes);
    const [added, removed] = [findings(verdict.added), findings(verdict.removed)];
    const show = (finding: Finding): object => shownFinding(context, finding);
    const { items, counts } = pageOfList(context, added, paging, show, 18_000);
    const { errorCount } = severityCounts(added);
    return {
      data: {
        summary: `It would add ${count(added.length, 'problem')} (${count(errorCount, 'error')}) and remove ${removed.length}. Nothing was written.`,
        addsErrors: errorCount > 0,
        addedCount: added.length,
        removedCount: removed.length,
        truncated: counts.truncated,
        nextCursor: counts.nextCursor,
        lineNumberBase: 0,
        added: items,
        removed: pageOfList(context, removed, { limit: paging.limit }, show, 7_000).items,
      },
    };
  },
});

const getIgnoredDiagnostics = tool({
  name: 'get_ignored_diagnostics',
  group: 'diagnostics',
  access: 'read',
  description:
    'The codes that the setting cwtools.errors.ignore or a "# cwtools-ignore" comment hides, each with how many diagnostics it hides now.',
  input: z.object({}),
  async run(_input, context) {
    // The counts are those of the last check, so one is asked for first.
    await diagnosticsReport(context);
    const status = await projectStatus(context);
    if (!status.summary) throw notReady(status);
    const { suppressed } = status.summary;
    const listed = status.ignoredCodes ?? [];
    const ignored = [...new Set([...listed, ...Object.keys(suppressed)])].map((key) => ({
      key,
      hitCount: suppressed[key] ?? 0,
      inSettings: listed.includes(key),
    }));
    const summary = `${count(total(suppressed), 'diagnostic')} hidden, under ${count(ignored.length, 'code')}.`;
    return { data: { summary, ignored } };
  },
});

export const DIAGNOSTIC_TOOLS: Tool[] = [getDiagnostics, checkEdit, analyzeDiagnosticError, getIgnoredDiagnostics];
