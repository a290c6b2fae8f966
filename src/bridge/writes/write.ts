/** The one way into a mod: take a turn, build the changes, judge them, commit them. */
import { displayPath } from '../calls/paths';
import type { ToolContext } from '../calls/tool';
import { type Change, hashOf, sameBytes } from './change';
import { commit, type Intent, requireWritesOn } from './commit';
import { judge, type Judgement, NOTHING_FOUND, report, requirePassed } from './judge';
import { recover } from './recovery';
import { meanwhile } from './send';
import { inTurn } from './store';

export interface Proposal extends Pick<Intent, 'tool' | 'summary'> {
  changes: readonly Change[];
  /** Codes of errors that may be added. */
  accept?: string[];
  /** For a file that the engine does not check. */
  unjudged?: boolean;
}

export interface Written {
  /** For `undo_last_write`. Undefined when the files already had this content. */
  writeId?: string;
  changes: readonly Change[];
  judgement: Judgement;
}

/** Runs a job that reads the mod in order to change it. No other write to the mod runs meanwhile. */
export function exclusively<T>(context: ToolContext, job: () => Promise<T>): Promise<T> {
  return inTurn(context, async () => {
    requireWritesOn(context);
    await recover(context);
    return job();
  });
}

/** Call it {@link exclusively}, together with the reading that the proposal rests on. */
export async function write(context: ToolContext, proposal: Proposal): Promise<Written> {
  const { tool, summary, accept, unjudged } = proposal;
  const changes = proposal.changes.filter(({ before, after }) => !sameBytes(before, after));
  if (changes.length === 0) return { changes, judgement: NOTHING_FOUND };
  const hashForJournal = (): void => changes.forEach(({ after }) => hashOf(after));
  const [judgement] = unjudged
    ? [NOTHING_FOUND]
    : await meanwhile(judge(context, changes, accept, true), hashForJournal);
  requirePassed(judgement);
  const accepted = judgement.accepted.length > 0 ? judgement.accepted : undefined;
  const { id } = await commit(context, { tool, summary, accepted }, changes);
  return { writeId: id, changes, judgement };
}

/** What every answer says about a write. */
export function outcome(context: ToolContext, { writeId, changes, judgement }: Written): Record<string, unknown> {
  const paths = (place: Change['place']): string[] =>
    changes.filter((change) => change.place === place).map(({ file }) => displayPath(context, file));
  return { success: true, writeId, writtenFiles: paths('disk'), unsavedFiles: paths('buffer'), ...report(judgement) };
}

export function bufferWarnings(context: ToolContext, changes: readonly Change[]): string[] {
  return changes
    .filter(({ place }) => place === 'buffer')
    .map(
      ({ file }) =>
        `${displayPath(context, file)} has unsaved changes, so it was edited in the editor and is not saved.`,
    );
}
