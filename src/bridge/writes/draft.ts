import type { Edit, EditPlan, Splice } from '../../lsp/contract';
import { displayPath, fileNotFound } from '../paths';
import { query } from '../project';
import { type ToolContext, ToolError } from '../tools/tool';
import { type Change, conflict, currentContent, diskContent, sha256 } from './change';
import { WRITE_LIMITS } from './limits';
import { textOf } from './text';

/** One edit, worked out and not yet made. */
export interface Draft {
  change: Change;
  /** What the edit was applied to: the staged content if there is any, else `change.before`. */
  base: Buffer | null;
  plan: EditPlan;
}

export interface DraftOptions {
  /** Earlier edits of the same file, which this one builds on. */
  staged?: Change;
  expectedHash?: string;
}

export async function draft(context: ToolContext, file: string, edit: Edit, options: DraftOptions): Promise<Draft> {
  const { host } = context;
  const { staged, expectedHash } = options;
  const { place, bytes: before } = staged
    ? { place: staged.place, bytes: staged.before }
    : await currentContent(host, file);
  const base = staged ? staged.after : before;
  if (!base && (edit.kind === 'typed' || edit.kind === 'replace')) throw fileNotFound(context, file);
  if (base && edit.kind === 'create') {
    const message = `${displayPath(context, file)} exists already. Change it with oldString and newString.`;
    throw new ToolError('target_exists', message);
  }
  if (base && base.length > WRITE_LIMITS.textBytes) {
    const message = `${displayPath(context, file)} is larger than ${WRITE_LIMITS.textBytes >> 20} MB, too large to edit.`;
    throw new ToolError('file_oversized', message);
  }

  const plan = await query(context, 'planEdit', {
    file,
    game: context.status?.detection.gameId ?? 'paradox',
    edit,
    base64: base?.toString('base64') ?? '',
    savedBase64: place === 'buffer' ? ((await diskContent(host, file))?.toString('base64') ?? '') : undefined,
  });
  const { encoding } = plan;
  // A stale read explains most failed edits, so it is reported first.
  const hashes = (): string[] => (base ? [sha256(textOf({ place, encoding }, base)), sha256(base)] : []);
  if (expectedHash && !hashes().includes(expectedHash.toLowerCase())) throw conflict(host, file);
  if ('refused' in plan)
    throw new ToolError(plan.refused.code, `${displayPath(context, file)}: ${plan.refused.message}`);

  const after = spliced(base ?? Buffer.alloc(0), plan.splices);
  const syntaxErrorsAdded = (staged?.syntaxErrorsAdded ?? 0) + (plan.syntaxErrorsAdded ?? 0);
  return { change: { file, place, before, after, encoding, syntaxErrorsAdded }, base, plan };
}

export function spliced(bytes: Buffer, splices: readonly Splice[]): Buffer {
  const parts = splices.flatMap((splice, index) => [
    bytes.subarray(splices[index - 1]?.end ?? 0, splice.start),
    Buffer.from(splice.bytes, 'latin1'),
  ]);
  return Buffer.concat([...parts, bytes.subarray(splices.at(-1)?.end ?? 0)]);
}
