import type { Edit, EditPlan } from '../../lsp/contract';
import { spliced } from '../../lsp/contract/splices';
import { request } from '../backend';
import type { Host } from '../host';
import { displayPath, fileNotFound } from '../calls/paths';
import { type ToolContext, ToolError } from '../calls/tool';
import { type Change, conflict, currentContent, diskContent, sha256 } from './change';
import { WRITE_LIMITS } from './limits';
import { askAbout } from './send';
import { textHash } from './text';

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
  const { host, backend, signal } = context;
  const { staged, expectedHash } = options;
  const soFar = staged ?? (await unchanged(host, file));
  const { place, before, after: base, rounds = [] } = soFar;
  if (!base && (edit.kind === 'typed' || edit.kind === 'replace')) throw fileNotFound(context, file);
  if (base && edit.kind === 'create') {
    const message = `${displayPath(context, file)} exists already. Change it with oldString and newString.`;
    throw new ToolError('target_exists', message);
  }
  if (base && base.length > WRITE_LIMITS.textBytes) {
    const message = `${displayPath(context, file)} is larger than ${WRITE_LIMITS.textBytes >> 20} MB, too large to edit.`;
    throw new ToolError('file_oversized', message);
  }

  const game = context.status?.detection.gameId ?? 'paradox';
  const savedBase64 = place === 'buffer' ? ((await diskContent(host, file))?.toString('base64') ?? '') : undefined;
  const plan = await askAbout(context, (pack) =>
    request(
      backend,
      'cwtools/planEdit',
      { folder: host.folder, file, game, edit, bytes: pack(soFar), savedBase64 },
      signal,
    ),
  );
  const { encoding } = plan;
  // A stale read explains most failed edits, so it is reported first.
  const hashes = (): string[] => (base ? [textHash({ place, encoding }, base), sha256(base)] : []);
  if (expectedHash && !hashes().includes(expectedHash.toLowerCase())) throw conflict(host, file);
  if ('refused' in plan)
    throw new ToolError(plan.refused.code, `${displayPath(context, file)}: ${plan.refused.message}`);

  const after = plan.splices.length > 0 ? spliced(base ?? Buffer.alloc(0), plan.splices) : base;
  const added = plan.syntaxErrorsAdded ?? 0;
  const syntaxErrorsAdded = added === 'clean' ? 0 : (soFar.syntaxErrorsAdded ?? 0) + added;
  const textsAdded = [...(soFar.textsAdded ?? []), ...(plan.texts?.added ?? [])];
  const change = {
    file,
    place,
    before,
    after,
    encoding,
    rounds: [...rounds, plan.splices],
    syntaxErrorsAdded,
    textsAdded,
    renames: edit.kind === 'ranges' ? edit.renames : undefined,
  };
  return { change, base, plan };
}

async function unchanged(host: Host, file: string): Promise<Change> {
  const { place, bytes } = await currentContent(host, file);
  return { file, place, before: bytes, after: bytes, rounds: [] };
}
