import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { request } from '../../backend';
import {
  conflictWarnings,
  diagnosticsReport,
  type Finding,
  findings,
  flatDiagnostic,
  judgeTexts,
  SEVERITIES,
  severityCounts,
} from '../../calls/findings';
import { fileNotFound, forwardSlashes, kindOf, pathInMod, readablePath } from '../../calls/paths';
import { notReady, projectStatus, StillLoading } from '../../calls/project';
import { validationStatus } from '../tools/status';
import { parseFragment } from '../tools/syntax';
import { type Command, command } from './command';
import { sha256 } from '../../writes/change';

const MOST_REVALIDATED = 1000;

const shown = ({ file, diagnostic }: Finding): object => ({
  file: forwardSlashes(file),
  ...flatDiagnostic(diagnostic),
});

/** The client reads null from the two diagnostics commands as "still loading". */
function nullWhileLoading(error: unknown): null {
  if (error instanceof StillLoading) return null;
  throw error;
}

async function matchesDisk(file: string, baseHash: string | undefined): Promise<boolean> {
  if (!baseHash) return true;
  const text = await readFile(file, 'utf8').catch(() => '');
  return sha256(text.replace(/^\uFEFF/, '')) === baseHash.toLowerCase();
}

const OVERLAY = z.object({
  files: z.array(z.object({ uri: z.string(), content: z.string(), baseHash: z.string().nullish() })).max(100),
});

export const DIAGNOSTIC_COMMANDS: Record<string, Command> = {
  getValidationStatus: command([], async (_args, context) => {
    const status = await projectStatus(context);
    // The client takes any finished phase for ready, so a failed load must not say ok.
    const failed = status.phase === 'failed' && { status: 'error', error: notReady(status).message };
    return { ok: !failed, ...failed, ...validationStatus(status) };
  }),

  getDiagnosticsFresh: command([z.string()], async ([uri], context) => {
    const file = await readablePath(context, uri);
    const report = await diagnosticsReport(context, file).catch(nullWhileLoading);
    if (!report) return null;
    const validated = (report.state?.status ?? 'checked') === 'checked';
    if (!validated && kindOf(file) !== 'file') throw fileNotFound(context, file);
    const all = findings(report.files);
    return {
      ok: true,
      file: forwardSlashes(file),
      validated,
      reason: report.state?.reason,
      freshness: validated || all.length > 0 ? 'fresh' : 'stale',
      epoch: context.status?.epoch,
      pendingGlobalKinds: [],
      updatedAtUnixMs: Date.now(),
      ...severityCounts(all),
      warnings: conflictWarnings(context, report),
      diagnostics: all.map(shown),
    };
  }),

  getAllDiagnostics: command(
    [
      z.enum(['error', 'warning', 'info', 'information', 'hint', 'all', '']).default('all'),
      z.number().min(0).default(1000),
    ],
    async ([threshold, limit], context) => {
      const report = await diagnosticsReport(context).catch(nullWhileLoading);
      if (!report) return null;
      const all = findings(report.files);
      const last = SEVERITIES.findIndex((severity) => threshold.startsWith(severity));
      const matches = last < 0 ? all : all.filter(({ diagnostic }) => SEVERITIES.indexOf(diagnostic.severity) <= last);
      return {
        ok: true,
        freshness: 'fresh',
        epoch: context.status?.epoch,
        pendingGlobalKinds: [],
        totalCount: matches.length,
        truncated: matches.length > limit,
        ...severityCounts(all),
        uncheckedCount: context.status?.summary?.unchecked,
        warnings: conflictWarnings(context, report),
        diagnostics: matches.slice(0, limit).map(shown),
      };
    },
  ),

  revalidateFiles: {
    async run(args, context) {
      const uris = args.flat().filter((uri) => typeof uri === 'string');
      // For very many files, one look at the whole workspace is cheaper and misses none.
      const files =
        uris.length > MOST_REVALIDATED ? undefined : await Promise.all(uris.map((uri) => readablePath(context, uri)));
      const { backend, host, signal } = context;
      const { baselineEpoch } = await request(backend, 'cwtools/refresh', { folder: host.folder, files }, signal);
      return { ok: true, baselineEpoch, requested: uris.length, truncated: false };
    },
  },

  validateOverlay: command([OVERLAY], async ([{ files }], context) => {
    const changes = files.map(({ uri, content }) => ({ file: pathInMod(context, uri), text: content }));
    const verdict = await judgeTexts(context, changes);
    const judged = files.map(async ({ uri, content, baseHash }, index) => {
      const current = await matchesDisk(changes[index].file, baseHash ?? undefined);
      return {
        uri,
        ok: current,
        ...(!current && { status: 'base_hash_mismatch', error: 'The file has changed since it was read.' }),
        contentHash: sha256(content),
        diagnostics: findings([verdict.files[index]]).map(({ diagnostic }) => flatDiagnostic(diagnostic)),
      };
    });
    return {
      ok: true,
      validationLevel: 'whole-project',
      limitations: [],
      files: await Promise.all(judged),
      addedInProject: findings(verdict.added).slice(0, 200).map(shown),
    };
  }),

  parseFragment: command([z.string()], async ([code], context) => ({
    ok: true,
    ...(await parseFragment(code, context)),
  })),
};
