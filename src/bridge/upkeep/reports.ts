/** The overrides and the game's log, with a summary. Tools page them, and the command line prints them. */
import type { QueryParams } from '../../lsp/contract';
import { type Answer, ask } from '../calls/model';
import type { ToolContext } from '../calls/tool';
import { count } from '../calls/wording';

export async function overridesReport(context: ToolContext): Promise<{ summary: string } & Answer<'overrides'>> {
  const { files, definitions } = await ask(context, 'overrides', undefined);
  const dropped = files.flatMap((file) => file.dropped);
  const keys = definitions.filter(({ language }) => language).length;
  const hasGame = context.status?.layers.some(({ origin }) => origin === 'vanilla');
  const summary =
    `${count(files.length, 'file')} replaced or hidden, ${files.filter(({ identical }) => identical).length} by an identical copy. ` +
    `${count(dropped.length, 'definition')} dropped, ${dropped.filter(({ usedBy }) => usedBy.length > 0).length} still used. ` +
    `${count(definitions.length - keys, 'definition')} and ${count(keys, 'localisation key')} of the checked languages in several layers.` +
    (hasGame ? '' : ' The game is not loaded, so nothing was compared with it.');
  return { summary, files, definitions };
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
