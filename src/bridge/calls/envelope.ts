/** The one shape in which every tool answers, on every route. */
import type { Detection, ProjectStatus } from '../../lsp/contract';
import { LIMITS } from '../limits';
import { StillLoading } from './project';
import { shrink } from '../shrink';
import { type ToolAnswer, ToolError } from './tool';
import { count } from './wording';

export type Envelope = {
  ok: boolean;
  status: 'ready' | 'partial' | 'success' | 'loading' | 'stale' | 'denied' | 'unavailable' | 'error';
  source?: string;
  error?: { code: string; message: string };
  data?: unknown;
  warnings?: string[];
  nextSteps?: string[];
  readiness?: { ready: boolean; phase?: string; inProgress?: boolean; reason?: string };
  vanillaCache?: { available: boolean; source: 'mod_plus_vanilla' | 'mod_only'; gamePath?: string; reason?: string };
};

type Image = { type: 'image'; mimeType: string; data: string };

export type ToolResult = {
  content: [{ type: 'text'; text: string }, ...Image[]];
  structuredContent: Envelope;
  isError: boolean;
};

const SOURCE = 'cwtools-bridge';

export function success(answer: Omit<ToolAnswer, 'png'>, wrote: boolean): Envelope {
  const { status = wrote ? 'success' : 'ready', ...rest } = answer;
  return { ok: true, status, source: SOURCE, ...rest };
}

export function failure(error: unknown): Envelope {
  if (error instanceof StillLoading) {
    const canWait = error.status.detection.kind !== 'cwt-only';
    const nextSteps = canWait ? ['get_lsp_status with timeoutMs waits until the project has loaded.'] : undefined;
    return { ok: true, status: 'loading', source: SOURCE, warnings: [error.message], nextSteps };
  }
  const { code, message, status, data } =
    error instanceof ToolError
      ? error
      : new ToolError('internal_error', error instanceof Error ? error.message : String(error));
  const envelope: Envelope = { ok: false, status, source: SOURCE, error: { code, message }, data };
  if (code === 'lsp_unavailable') envelope.readiness = { ready: false, reason: code };
  return envelope;
}

/** Adds what limits the answer: loading, an unknown game, no rules, no base game. */
export function withProjectState(envelope: Envelope, detection: Detection, status?: ProjectStatus): Envelope {
  const warnings = [...(envelope.warnings ?? []), ...caveats(status?.detection ?? detection, status)];
  const result = { ...envelope, warnings: warnings.length > 0 ? warnings : undefined };
  if (!status) return result;

  const { phase } = status;
  const inProgress = phase === 'rules' || phase === 'loading';
  result.readiness ??= {
    ready: phase === 'ready',
    phase,
    inProgress,
    reason: inProgress ? `loading:${phase}` : undefined,
  };
  if (status.layers.length > 0 && detection.kind !== 'cwt-only') {
    const gamePath =
      detection.kind === 'vanilla'
        ? detection.matchedAt
        : status.layers.find(({ origin }) => origin === 'vanilla')?.root;
    result.vanillaCache = gamePath
      ? { available: true, source: 'mod_plus_vanilla', gamePath }
      : { available: false, source: 'mod_only', reason: 'The base game is not loaded.' };
  }
  return result;
}

function caveats(detection: Detection, status?: ProjectStatus): string[] {
  const notices = status?.notices ?? [];
  // Only the user can make a dump, so the status says it once and no answer repeats it.
  const warnings = notices.filter(({ id }) => id !== 'noDump').map(({ message }) => message);
  if (detection.gameId === 'paradox' && !notices.some(({ id }) => id === 'unknownGame')) {
    warnings.push('The game is unknown, so no game rules apply. Pick it in the editor, or pass --game.');
  }
  const unchecked = status?.summary?.unchecked;
  if (unchecked) {
    // The notices beside it say which is missing, and how to add it.
    warnings.push(
      `${count(unchecked, 'reference')} went unchecked: only the base game or a missing dependency could confirm them.`,
    );
  }
  return warnings;
}

/** Compact JSON within the bound, as text and as structured content. */
export function toolResult(whole: Envelope, png?: Buffer): ToolResult {
  const { value: envelope, cut } = shrink(whole, LIMITS.answerCharacters - 400);
  if (cut.length > 0) {
    if (envelope.status === 'ready') envelope.status = 'partial';
    const warning = `The answer was too long, so ${cut.join(', ').slice(0, 200)} was cut short. Narrow the request.`;
    envelope.warnings = [...(envelope.warnings ?? []), warning];
  }
  return packaged(envelope, png ? [{ type: 'image', mimeType: 'image/png', data: png.toString('base64') }] : []);
}

export function withWarning(
  { structuredContent: envelope, content: [, ...images] }: ToolResult,
  warning: string,
): ToolResult {
  return packaged({ ...envelope, warnings: [warning, ...(envelope.warnings ?? [])] }, images);
}

function packaged(envelope: Envelope, images: Image[]): ToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify(envelope) }, ...images],
    structuredContent: envelope,
    isError: !envelope.ok,
  };
}
