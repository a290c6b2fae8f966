/** Giving the language server a file's content, without copying megabytes through JSON. */
import { setTimeout as delay } from 'node:timers/promises';
import type { SentBytes, WhenReady } from '../../lsp/contract';
import { readyValue } from '../calls/project';
import type { ToolContext } from '../calls/tool';
import { type Change, sha256 } from './change';

/** The engine looks no further into art and sound than their headers. */
const ASSET_HEADER_BYTES = 4096;

export type Pack = (change: Omit<Change, 'file'>) => SentBytes;

const whole: Pack = ({ after, rounds, encoding }) => ({
  base64: after?.toString('base64', 0, rounds || encoding ? after.length : ASSET_HEADER_BYTES) ?? '',
});

const asSplices: Pack = (change) => {
  const { place, before, rounds } = change;
  return place === 'disk' && before && rounds ? { sha256: sha256(before), rounds } : whole(change);
};

/** Asks about what changes leave in their files. If the server finds other bytes on disk, it is sent them whole. */
export async function askAbout<T>(context: ToolContext, ask: (pack: Pack) => Promise<WhenReady<T> | null>): Promise<T> {
  return readyValue(context, (await ask(asSplices)) ?? (await ask(whole))!);
}

/** Does a job once a request has left, in the time that the server takes to answer it. */
export async function meanwhile<T, U>(answer: Promise<T>, job: () => U): Promise<[T, U]> {
  const done = delay(1).then(job);
  // Whoever waits for the answer holds the mod's turn, and must not give it up early.
  await Promise.allSettled([answer, done]);
  return [await answer, await done];
}
