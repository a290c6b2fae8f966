/** Format 1 of a baseline has messages. These patterns read its wording, which is fixed whatever today's is. */
import { quote, without, type Diagnostic } from '../../engine/api';

export interface MessageEntry {
  code: string;
  message: string;
}

/** The groups of the first that matches are the words that a fault is about. */
const SUBJECTS = [
  /"(.*?)" has no (.*?) localisation/,
  /"(.*?)" names no (.*?) text/,
  /"(.*?)" (?:is not valid for|has no slot|in) "(.*?)"/,
  /(?:"(.*?)"|This \w+) (?:needs(?: at least \d+ of)?|has \d+ of) "([^"]*)"(?:$|, and|\. | \()/,
  /This (?:file|block) needs/,
  /"(.*?)"/,
];
/** What their messages quote is not the mod's. */
const WITHOUT_WORDS = /^CW(001|108|223|254|268|269|272|277|600|FX[14]\d\d)$/;
const UNLISTED = /^(\d+) more problems in this file/;

const plain = (word: string): string => quote(word).toLowerCase().replaceAll('_', ' ');
const wholeMessage = ({ code, message }: MessageEntry): string => `${code} ${message}`;

function wordsOf({ code, message }: MessageEntry): string[] {
  const text = WITHOUT_WORDS.test(code) ? '' : String(message).replace(/\. Did you mean .*/, '');
  const groups =
    SUBJECTS.map((pattern) => pattern.exec(text))
      .find(Boolean)
      ?.slice(1) ?? [];
  return groups.filter(Boolean).map(plain);
}

/** Takes the diagnostics and the entries of one file. */
export function notInFormat1(diagnostics: Diagnostic[], entries: MessageEntry[]): Diagnostic[] {
  const reworded = without(entries, diagnostics, wholeMessage)
    .map((entry) => ({ code: entry.code, words: wordsOf(entry) }))
    .sort((a, b) => b.words.length - a.words.length);
  const left = without(diagnostics, entries, wholeMessage).filter(({ code, subject }) => {
    const own = subject.map(plain);
    const index = reworded.findIndex((entry) => entry.code === code && entry.words.every((word) => own.includes(word)));
    if (index >= 0) reworded.splice(index, 1);
    return index < 0;
  });
  // Past 300 in a file, format 1 has only a count. It excuses that many, the last and least grave first.
  const unlisted = entries.reduce((sum, { message }) => sum + Number(UNLISTED.exec(message)?.[1] ?? 0), 0);
  const errorsFirst = left.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  const kept = new Set(errorsFirst.slice(0, Math.max(0, left.length - unlisted)));
  return left.filter((each) => kept.has(each));
}
