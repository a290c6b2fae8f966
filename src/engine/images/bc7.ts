/** BC7, as the Khronos Data Format Specification describes it under "BPTC". The tables are part of the format. */
import { toByte } from './bitmap';
import type { BlockDecoder } from './dxt';

/** Widths in bits, but for `subsets`, and `lowBits`: how many extra low bits the two ends of a subset have. */
// prettier-ignore
const MODES = [
  { subsets: 3, partition: 4, rotation: 0, swap: 0, colour: 4, alpha: 0, lowBits: 2, index: 3, secondIndex: 0 },
  { subsets: 2, partition: 6, rotation: 0, swap: 0, colour: 6, alpha: 0, lowBits: 1, index: 3, secondIndex: 0 },
  { subsets: 3, partition: 6, rotation: 0, swap: 0, colour: 5, alpha: 0, lowBits: 0, index: 2, secondIndex: 0 },
  { subsets: 2, partition: 6, rotation: 0, swap: 0, colour: 7, alpha: 0, lowBits: 2, index: 2, secondIndex: 0 },
  { subsets: 1, partition: 0, rotation: 2, swap: 1, colour: 5, alpha: 6, lowBits: 0, index: 2, secondIndex: 3 },
  { subsets: 1, partition: 0, rotation: 2, swap: 0, colour: 7, alpha: 8, lowBits: 0, index: 2, secondIndex: 2 },
  { subsets: 1, partition: 0, rotation: 0, swap: 0, colour: 7, alpha: 7, lowBits: 2, index: 4, secondIndex: 0 },
  { subsets: 2, partition: 6, rotation: 0, swap: 0, colour: 5, alpha: 5, lowBits: 2, index: 2, secondIndex: 0 },
];

const hexadecimals = (list: string): number[] => list.split(/\s+/).map((each) => parseInt(each, 16));

/** For each partition, the subset of every pixel: one bit each with two subsets, and two bits with three. */
const TWO_SUBSETS = hexadecimals(`cccc 8888 eeee ecc8 c880 feec fec8 ec80 c800 ffec fe80 e800 ffe8 ff00 fff0 f000
  f710 008e 7100 08ce 008c 7310 3100 8cce 088c 3110 6666 366c 17e8 0ff0 718e 399c
  aaaa f0f0 5a5a 33cc 3c3c 55aa 9696 a55a 73ce 13c8 324c 3bdc 6996 c33c 9966 0660
  0272 04e4 4e40 2720 c936 936c 39c6 639c 9336 9cc6 817e e718 ccf0 0fcc 7744 ee22`);
const THREE_SUBSETS = hexadecimals(`aa685050 6a5a5040 5a5a4200 5450a0a8 a5a50000 a0a05050 5555a0a0 5a5a5050
  aa550000 aa555500 aaaa5500 90909090 94949494 a4a4a4a4 a9a59450 2a0a4250
  a5945040 0a425054 a5a5a500 55a0a0a0 a8a85454 6a6a4040 a4a45000 1a1a0500
  0050a4a4 aaa59090 14696914 69691400 a08585a0 aa821414 50a4a450 6a5a0200
  a9a58000 5090a0a8 a8a09050 24242424 00aa5500 24924924 24499224 50a50a50
  500aa550 aaaa4444 66660000 a5a0a5a0 50a050a0 69286928 44aaaa44 66666600
  aa444444 54a854a8 95809580 96969600 a85454a8 80959580 aa141414 96960000
  aaaa1414 a05050a0 a0a5a5a0 96000000 40804080 a9a8a9a8 aaaaaa44 2a4a5254`);

/** By the count of subsets: for each later subset, a digit per partition that names the pixel with a shorter index. */
const ANCHORS = [
  [],
  ['fffffffffffffffff282288f28228822ff6828ff28222ff66268ff22fffff22f'],
  [
    '33ff83ff88666533338f336a588685ff8f356a8ff3f5ffff3f55585a5a8dfc33',
    'f883ff38fffffff8f8f3f8f83f6affa8f3faa89a6f8f3668f3ffffffffff3ff8',
  ],
].map((subsets) => subsets.map((digits) => Array.from(digits, (digit) => parseInt(digit, 16))));

const ends = new Uint8Array(6 * 4);
const weights = new Uint8Array(2 * 16);

export const decodeBc7: BlockDecoder = (bytes, at, pixels) => {
  const modeNumber = 31 - Math.clz32(bytes[at] & -bytes[at]);
  const mode = MODES[modeNumber];
  if (!mode) return void pixels.fill(0);
  let position = modeNumber + 1;
  const read = (count: number): number => {
    const byte = at + (position >> 3);
    const value = ((bytes[byte] | (bytes[byte + 1] << 8)) >> (position & 7)) & ((1 << count) - 1);
    position += count;
    return value;
  };
  const partition = read(mode.partition);
  const rotation = read(mode.rotation);
  const swap = read(mode.swap);

  const widthOf = (channel: number): number => (channel < 3 ? mode.colour : mode.alpha);
  for (let channel = 0; channel < 4; channel++)
    for (let end = 0; end < 2 * mode.subsets; end++) ends[4 * end + channel] = read(widthOf(channel));
  const extra = Math.sign(mode.lowBits);
  for (let end = 0, lowBit = 0; end < 2 * mode.subsets; end++) {
    if (mode.lowBits > end % 2) lowBit = read(1);
    for (let channel = 0, i = 4 * end; channel < 4; channel++, i++)
      ends[i] = widthOf(channel) ? toByte((ends[i] << extra) | lowBit, widthOf(channel) + extra) : 255;
  }

  const anchors = ANCHORS[mode.subsets - 1].map((subset) => subset[partition]);
  const readWeights = (bits: number, from: number): void => {
    for (let i = 0; i < 16; i++)
      weights[from + i] = Math.round((64 * read(i === 0 || anchors.includes(i) ? bits - 1 : bits)) / ((1 << bits) - 1));
  };
  readWeights(mode.index, 0);
  if (mode.secondIndex) readWeights(mode.secondIndex, 16);

  for (let i = 0; i < 16; i++) {
    let subset = 0;
    if (mode.subsets === 2) subset = (TWO_SUBSETS[partition] >> i) & 1;
    if (mode.subsets === 3) subset = (THREE_SUBSETS[partition] >>> (2 * i)) & 3;
    for (let channel = 0; channel < 4; channel++) {
      const weight = weights[mode.secondIndex && (channel === 3) !== (swap === 1) ? 16 + i : i];
      const first = 8 * subset + channel;
      // A rotation exchanges alpha with one colour.
      const target = rotation === 0 ? channel : channel === 3 ? rotation - 1 : channel === rotation - 1 ? 3 : channel;
      pixels[4 * i + target] = ((64 - weight) * ends[first] + weight * ends[first + 4] + 32) >> 6;
    }
  }
};
