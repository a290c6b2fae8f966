import { z } from 'zod';
import type { ProjectStatus } from '../../../lsp/contract';
import { isLoading, statusAfterLoad } from '../../calls/loading';
import { modRoot } from '../../calls/paths';
import { notReady } from '../../calls/project';
import { tool } from '../../calls/tool';
import { count } from '../../calls/wording';

const LONGEST_WAIT_MS = 20_000;

/** The fields that the public clients read. */
export function validationStatus(status: ProjectStatus): object {
  const { phase, busy, epoch, error, progress, summary } = status;
  const loading = isLoading(status);
  return {
    epoch,
    inProgress: loading || busy,
    queueDepth: busy ? 1 : 0,
    debounceQueueDepth: 0,
    freshness: loading || busy ? 'pending' : 'fresh',
    totalFiles: summary?.files,
    modelReadyForKnowledgeExport: phase === 'ready',
    loading: { inProgress: loading, phase: phase === 'idle' ? 'not_started' : phase, progress, lastError: error },
  };
}

export const getLspStatus = tool({
  name: 'get_lsp_status',
  group: 'project',
  access: 'read',
  description:
    'Whether the project has loaded, and what it is checked against: game, rules and their date, base game and dependencies, with counts of problems.',
  input: z.object({
    timeoutMs: z.number().min(0).default(0).describe(`Wait this long, up to ${LONGEST_WAIT_MS}, for loading to end`),
  }),
  async run({ timeoutMs }, context) {
    const status = await statusAfterLoad(context, Math.min(timeoutMs, LONGEST_WAIT_MS));
    if (status.phase === 'failed' || status.phase === 'idle') throw notReady(status);

    const { detection, rules, layers, supportedVersion, summary: counts } = status;
    const found =
      counts &&
      `: ${count(counts.files, 'file')}, ${count(counts.errors, 'error')}, ${count(counts.warnings, 'warning')}`;
    return {
      status: isLoading(status) ? 'loading' : undefined,
      data: {
        summary: isLoading(status) ? notReady(status).message : `Ready${found ?? ''}.`,
        root: modRoot(context),
        project: { kind: detection.kind, gameId: detection.gameId, reason: detection.reason, supportedVersion },
        rules,
        layers: layers.map(({ name, origin, root }) => ({ name, origin, root })),
        counts,
        ...validationStatus(status),
      },
    };
  },
});
