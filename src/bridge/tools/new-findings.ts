import type { Finding } from '../calls/findings';

const MOST_REMEMBERED = 64;

type Tally = Map<string, number>;

/** For each caller and question: the findings at its last call, and at the one before, which later pages need. */
const seen = new Map<string, { last: Tally; before?: Tally }>();

/** Without its place, so that a fault which only moves is not new. */
const identityOf = ({ file, diagnostic: { code, subject, message } }: Finding): string =>
  `${file}\n${code}\n${subject?.length ? subject : message}`;

/** Remembers a first page's findings. Returns those that the previous call did not have, or undefined if there was none. */
export function newSinceLastCall(question: string, all: Finding[], isFirstPage: boolean): Finding[] | undefined {
  if (isFirstPage) {
    const last: Tally = new Map();
    for (const identity of all.map(identityOf)) last.set(identity, (last.get(identity) ?? 0) + 1);
    const before = seen.get(question)?.last;
    seen.delete(question);
    seen.set(question, { last, before });
    if (seen.size > MOST_REMEMBERED) seen.delete(seen.keys().next().value as string);
  }
  const before = seen.get(question)?.before;
  if (!before) return undefined;
  const left = new Map(before);
  return all.filter((finding) => {
    const identity = identityOf(finding);
    const count = left.get(identity) ?? 0;
    left.set(identity, count - 1);
    return count <= 0;
  });
}
