/** Characters that a key or a text should not hold. */
import type { Encoding } from '../../base/encoding';
import { viewOf } from '../../base/four-bytes';
import { quote } from '../../base/quote';
import type { Span } from '../../syntax/tree';
import { diagnostic } from '../diagnostic';
import { textExamples } from '../text-examples';

interface OddCharacter extends Span {
  /** `broken`: not UTF-8, or the mark that an earlier conversion left. `rare`: the game's fonts may lack it. */
  kind: 'control' | 'broken' | 'rare';
  codePoint: number;
}

const TAB = 0x09;
const DELETE = 0x7f;
const REPLACEMENT = 0xfffd;
/** Community patches that add Chinese to 8-bit games write a character as one of these and two more. */
const FIRST_ESCAPE = 0x10;
const LAST_ESCAPE = 0x13;
/** Of the scripts and punctuation of the games' languages. */
const USUAL_RANGES = [
  [0x00a0, 0x024f],
  [0x0401, 0x045f],
  [0x0490, 0x0491],
  [0x1100, 0x11ff],
  [0x1e00, 0x1eff],
  [0x2013, 0x2044],
  [0x20ac, 0x20ac],
  [0x2116, 0x2116],
  [0x2122, 0x2122],
  [0x2460, 0x24ff],
  [0x3000, 0x30ff],
  [0x3130, 0x318f],
  [0x4e00, 0x9fff],
  [0xac00, 0xd7af],
  [0xfe30, 0xfe4f],
  [0xff00, 0xffef],
];
const IS_USUAL = new Uint8Array(0x10000);
for (const [first, last] of USUAL_RANGES) IS_USUAL.fill(1, first, last + 1);

const IN_KEY = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte > DELETE || /[\w.'-]/.test(String.fromCharCode(byte))),
);

export class Characters {
  private readonly view: DataView;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly encoding: Encoding,
    private readonly takesEscapes: boolean,
  ) {
    this.view = viewOf(bytes);
  }

  /** The offset of the first byte that does not belong in a key, or -1. */
  findOddKeyByte(start: number, end: number): number {
    const { bytes, view } = this;
    const inKey = IN_KEY;
    let i = start;
    for (; i + 4 <= end; i += 4) {
      const four = view.getInt32(i, true);
      if ((inKey[four & 255] & inKey[(four >> 8) & 255] & inKey[(four >> 16) & 255] & inKey[four >>> 24]) === 0) break;
    }
    while (i < end && inKey[bytes[i]] === 1) i++;
    return i < end ? i : -1;
  }

  /** The first control or broken character of a text, or failing that its first rare one. */
  findOdd(start: number, end: number): OddCharacter | undefined {
    const { bytes } = this;
    let rare: OddCharacter | undefined;
    let escaped = 0;
    for (let i = start; i < end;) {
      if (escaped === 0 && bytes[i] < DELETE && (i = this.skipPrintable(i, end)) === end) break;
      const lead = bytes[i];
      const isWide = lead > DELETE && this.encoding === 'utf8';
      const width = !isWide ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      const codePoint = isWide ? this.decode(i, width, end) : lead;
      const isControl = (codePoint < 0x20 && codePoint !== TAB) || codePoint === DELETE || (isWide && codePoint < 0xa0);
      if (codePoint === REPLACEMENT) return { kind: 'broken', codePoint, start: i, end: i + (lead === 0xef ? 3 : 1) };
      if (escaped > 0) escaped--;
      else if (this.takesEscapes && lead >= FIRST_ESCAPE && lead <= LAST_ESCAPE) escaped = 2;
      else if (isControl) return { kind: 'control', codePoint, start: i, end: i + width };
      else if (isWide && (codePoint > 0xffff || IS_USUAL[codePoint] === 0)) {
        rare ??= { kind: 'rare', codePoint, start: i, end: i + width };
      }
      i += width;
    }
    return rare;
  }

  /** Four bytes at a time: a sum overflows into a top bit only if some byte is below 0x20 or above 0x7e. */
  private skipPrintable(from: number, end: number): number {
    const { bytes, view } = this;
    let i = from;
    for (; i + 4 <= end; i += 4) {
      const four = view.getInt32(i, true);
      if (((four | (four - 0x20202020) | (four + 0x01010101)) & 0x80808080) !== 0) break;
    }
    while (i < end && bytes[i] >= 0x20 && bytes[i] < DELETE) i++;
    return i;
  }

  private decode(at: number, width: number, end: number): number {
    const { bytes } = this;
    if (bytes[at] < 0xc2 || bytes[at] > 0xf4 || at + width > end) return REPLACEMENT;
    let codePoint = bytes[at] & (0xff >> (width + 1));
    for (let i = at + 1; i < at + width; i++) {
      if ((bytes[i] & 0xc0) !== 0x80) return REPLACEMENT;
      codePoint = (codePoint << 6) | (bytes[i] & 0x3f);
    }
    return codePoint;
  }
}

export const oddCharacter = diagnostic({
  code: 'CW275',
  severity: 'warning',
  topic: 'localisation',
  explanation:
    'A text has a control character, or bytes that are not UTF-8. A hint for a character outside the scripts that the games are translated into.',
  advice: 'Type the character again, or replace it with a plain one.',
  examples: textExamples('a: "Caf\uFFFD"', 'a: "Café"'),
  message: ({ kind, codePoint }: Pick<OddCharacter, 'kind' | 'codePoint'> & { key: string }) => {
    const number = `U+${codePoint.toString(16).toUpperCase().padStart(4, '0')}`;
    if (kind === 'control') return `This text has the control character ${number}`;
    if (kind === 'broken') return 'This text has a character that is not UTF-8, or was lost in a change of encoding';
    return `This text has the character ${number}, which the game's fonts may lack`;
  },
  subject: ({ key }) => [key],
});

export const oddKey = diagnostic({
  code: 'CW276',
  severity: 'warning',
  topic: 'localisation',
  explanation: 'A localisation key has a character that the game does not take in keys.',
  advice: 'Rename the key, here and where it is used.',
  examples: textExamples('a&b: "Both"', 'a_b: "Both"'),
  message: ({ key, character }: { key: string; character: string }) =>
    `The key ${quote(key)} has ${quote(character)}; use letters, digits and _ . - '`,
  subject: ({ key }) => [key],
});
