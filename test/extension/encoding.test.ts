import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { encodingThatReads, losslessEncoding, unsavableRuns } from '../../src/extension/documents/encoding';
import { restoreBytes } from '../../src/extension/documents/restore-bytes';

const bytes = (text: string) => Buffer.from(text, 'latin1');

/** The editor's Windows-1252 has no character for five bytes. */
function decode(content: Buffer, encoding: string) {
  const text = iconv.decode(content, encoding);
  return encoding === 'windows1252' ? text.replace(/[\x81\x8d\x8f\x90\x9d]/g, '\uFFFD') : text;
}

function encode(text: string, encoding: string) {
  return iconv.encode(encoding === 'windows1252' ? text.replaceAll('\uFFFD', '\x9d') : text, encoding);
}

/** What the editor writes after reading `before` in an encoding and making an edit. */
function restoredAfter(before: string, encoding: string, edit: (text: string) => string, writtenAs = encoding) {
  const text = edit(decode(bytes(before), encoding));
  const saved = encode(text, writtenAs);
  return (text.includes('\uFFFD') ? restoreBytes(bytes(before), text, saved) : saved).toString('latin1');
}

test('the chosen encoding gives any bytes back', () => {
  const property = fc.property(fc.uint8Array(), (content) => {
    const original = Buffer.concat([bytes('#'), content]);
    const encoding = losslessEncoding(original, 'utf8');
    expect(encode(decode(original, encoding), encoding)).toEqual(original);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a file with only ASCII takes the game's encoding", () => {
  expect(losslessEncoding(bytes('a = b'), 'windows-1252')).toBe('windows1252');
  expect(losslessEncoding(bytes('a = b'), 'utf8')).toBe('utf8');
});

test.each([
  ['a deleted line', (text) => text.replace(/^.*\n/, ''), 'b = Gen\xe8ve\nc = K\xf6ln\n'],
  ['a rename on the line', (text) => text.replace('b =', 'town ='), 'a = Qu\xe9bec\ntown = Gen\xe8ve\nc = K\xf6ln\n'],
  ['an edit in the word', (text) => text.replace('ln', 'lner'), 'a = Qu\xe9bec\nb = Gen\xe8ve\nc = K\xf6lner\n'],
  ['a moved line', (text) => text.replace(/^(.*\n)(.*\n.*\n)/, '$2$1'), 'b = Gen\xe8ve\nc = K\xf6ln\na = Qu\xe9bec\n'],
  ['a typed letter', (text) => `${text}d = Åbo`, 'a = Qu\xe9bec\nb = Gen\xe8ve\nc = K\xf6ln\nd = \xc5bo'],
])('bytes lost to UTF-8 come back after %s', (_, edit, expected) => {
  expect(restoredAfter('a = Qu\xe9bec\nb = Gen\xe8ve\nc = K\xf6ln\n', 'utf8', edit)).toBe(expected);
});

test('whichever way a file was misread, dropping a line and adding one leaves the rest', () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab \x81\x8d\x9d\xa9\xc3\xe8\xe9\xf0') });
  const property = fc.property(
    fc.array(word),
    fc.nat(),
    fc.constantFrom('utf8', 'windows1252'),
    (words, at, encoding) => {
      const before = words.map((text, line) => `key${line} = "${text}" end${line}`).join('\n');
      const edit = (text: string) =>
        text
          .split('\n')
          .toSpliced(at % (words.length + 1), 1, 'new = 1')
          .join('\n');
      expect(restoredAfter(before, encoding, edit)).toBe(edit(before));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('bytes come back when the encoding was switched between reading and writing', () => {
  const before = 'a = Qu\xe9bec \x81\x9a\n';
  expect(restoredAfter(before, 'utf8', (text) => `${text}b`, 'iso88591')).toBe(`${before}b`);
});

test.each([
  ['gbk', 'a = \xba\xba\xd7\xd6 \xff\n'],
  ['utf16le', 'a\0\xfd\xff'],
])('a save in %s is left as it is', (encoding, before) => {
  const text = decode(bytes(before), encoding);
  const saved = encode(text, encoding);
  expect(restoreBytes(bytes(before), text, saved)).toBe(saved);
});

test('exactly the letters that a save would lose are found', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'a ]\\-\néóŁź€š汉😀') });
  const property = fc.property(texts, fc.constantFrom('windows1252', 'iso88591', 'gbk'), (text, encoding) => {
    const runs = unsavableRuns(text, encoding, Infinity);
    const kept = runs.reduceRight(
      (rest, { offset, letters }) => rest.slice(0, offset) + rest.slice(offset + letters.length),
      text,
    );
    expect(decode(encode(text, encoding), encoding).replaceAll('?', '')).toBe(kept);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['a = Qu\xe9bec\r\n', 'a = Québec\n', 'windows1252'],
  ['\xef\xbb\xbfa = Qu\xc3\xa9bec', 'a = Québec', 'utf8'],
  ['a = Qu\xe9bec', 'a = Qu\uFFFDbec', 'utf8'],
  ['a = b', 'a = b', 'utf8'],
])('the bytes %j that are shown as %j were read as %s', (content, text, encoding) => {
  expect(encodingThatReads(bytes(content), text, ['utf8', 'windows1252'])).toBe(encoding);
});
