/** The overrides and the game's log, with a summary. Tools page them, and the command line prints them. */
import type { QueryParams } from '../../lsp/contract';
import { type Answer, ask } from '../calls/model';
import type { ToolContext } from '../calls/tool';
import { count } from '../calls/wording';

export function overridesSummary(context: ToolContext, totals: Answer<'overrides'>['totals']): string {
  const hasGame = context.status?.layers.some(({ origin }) => origin === 'vanilla');
  return (
    `${count(totals.files, 'file')} replaced or hidden, ${totals.identical} by an identical copy. ` +
    `${count(totals.dropped, 'definition')} dropped, ${totals.stillUsed} still used. ` +
    `${count(totals.definitions, 'definition')} and ${count(totals.keys, 'localisation key')} of the checked languages in several layers.` +
    (hasGame ? '' : ' The game is not loaded, so nothing was compared with it.')
  );
}

export async function logReport(
  context: ToolContext,
  request: QueryParams<'gameLog'>,
): Promise<{ summary: string } & Pick<Answer<'gameLog'>, 'logFile' | 'entries' | 'totalCount'>> {
  let answer;
  do answer = await ask(context, 'gameLog', request);
  while (!answer.isComplete);
  const { logFile, entries, totalCount, totals, omitted } = answer;
  const summary =
    `${count(totals.messages, 'different message')}, ${totals.withFile} with a file. ` +
    `${totals.inMod} in the mod, of which ${totals.unpredicted} have no diagnostic of ours on their line.` +
    (omitted > 0 ? ` ${omitted} more were left out, past the limit on different messages.` : '');
  return { summary, logFile, entries, totalCount };
}
