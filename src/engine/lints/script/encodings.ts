/** Bytes that an editor hides, and that the game reads as something else. */
import { isAscii, isUtf8 } from 'node:buffer';
import { contentStart } from '../../base/encoding';
import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { CheckView } from '../view';

const MARK = Buffer.from('\uFEFF');
/** In a text that was read as Latin-1: a comment, or a word or quoted text, which is captured. */
const TOKEN = /#[^\r\n]*|("[^"\r\n]*"|[^\t\r\n {}=#"]+)/g;

const strayMark = diagnostic({
  code: 'CW345',
  severity: 'warning',
  topic: 'syntax',
  explanation:
    'A byte order mark stands after the start of a file, or before the first key in a game that reads Windows-1252.',
  advice: 'Remove it: the game takes it for a part of the next word.',
  examples: { invalid: '\uFEFF\uFEFFa = { }', valid: '\uFEFFa = { }' },
  message: ({ isFirst }: { isFirst: boolean }) =>
    isFirst
      ? 'This game takes a byte order mark for a part of the first word: save the file as Windows-1252'
      : 'An invisible byte order mark stands here, and the game takes it for a part of a word',
  subject: () => [],
  editsTitle: () => 'Remove the byte order mark',
});

const garbledWord = diagnostic({
  code: 'CW346',
  severity: 'warning',
  topic: 'syntax',
  isStyle: true,
  explanation: 'A name is saved as UTF-8, in a game that reads script as Windows-1252.',
  advice: 'Save the file as Windows-1252, with **Change File Encoding**.',
  examples: { game: 'ck2', invalid: 'a = { name = "Lefèvre" }', valid: 'a = { name = "Moreau" } # Lefèvre' },
  message: ({ word }: { word: string }) => `${quote(word)} is saved as UTF-8, so the game will show it garbled`,
  subject: ({ word }) => [word],
});

const missingMark = diagnostic({
  code: 'CW368',
  severity: 'warning',
  topic: 'syntax',
  explanation:
    "Script lacks the byte order mark that the game asks for. It is reported where the game's file of that path has one, or a word is not ASCII.",
  advice: 'Save the file as **UTF-8 with BOM**.',
  examples: { game: 'ck3', invalid: 'a = { name = "Lefèvre" }', valid: '\uFEFFa = { name = "Lefèvre" }' },
  isAboutWholeFile: true,
  message: () => 'This file has no byte order mark, for which the game logs an error: save it as "UTF-8 with BOM"',
  subject: () => [],
});

export const encodings: Lint = {
  reports: [strayMark, garbledWord, missingMark],
  check(view) {
    const { bytes } = view;
    const start = contentStart(bytes);
    // The games' own interface files have UTF-8 in them.
    const isEightBit = view.ask(({ game }) => game.scriptEncoding !== 'utf8') && !view.isIn('interface');
    if (isEightBit && start > 0 && /\w/.test(bytes.toString('latin1', start, start + 1)))
      view.reportAt(strayMark, { start, end: start }, { isFirst: true });
    if (start === 0 && needsMark(view)) view.reportAt(missingMark, { start, end: start }, {});
    const rest = bytes.subarray(start);
    if (!isAscii(rest) && (isEightBit ? isUtf8(rest) : rest.includes(MARK))) checkWords(view, start, isEightBit);
  },
};

function checkWords(view: CheckView, from: number, isEightBit: boolean): void {
  for (const { 1: token, index } of view.bytes.toString('latin1', from).matchAll(TOKEN)) {
    if (token === undefined || !/[\x80-\xff]/.test(token)) continue;
    const span = { start: from + index, end: from + index + token.length };
    const bytes = view.bytes.subarray(span.start, span.end);
    const mark = token.startsWith('"') ? -1 : bytes.indexOf(MARK);
    if (mark >= 0) {
      const place = { start: span.start + mark, end: span.start + mark + MARK.length };
      view.reportAt(strayMark, place, { isFirst: false }, { edits: [{ ...place, text: '' }] });
    } else if (isEightBit) view.reportAt(garbledWord, span, { word: bytes.toString().replaceAll('"', '') });
  }
}

function needsMark(view: CheckView): boolean {
  const { bytes, file } = view;
  if (!view.ask(({ game }) => game.scriptBom) || !(view.isIn('common') || view.isIn('events'))) return false;
  if (view.overridesFile && view.blocks.length > 0)
    return view.ask((project) => {
      const [lowest] = project.workspace.stack(file.key);
      return project.borrowing(lowest, () => contentStart(project.workspace.content(lowest).bytes) > 0);
    });
  const tokens = isAscii(bytes) ? [] : bytes.toString('latin1').matchAll(TOKEN);
  return [...tokens].some(({ 1: token }) => /[\x80-\xff]/.test(token ?? ''));
}
