import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { formatText } from '../../src/engine/api';
import { Lexer, Token } from '../../src/engine/syntax/lexer';
import { Names } from '../../src/engine/base/names';
import { corpus, hasCorpus, SHARED } from '../support/corpus';
import { exampleEditor, SCRATCH } from './support';

const TABS = { insertSpaces: false, tabSize: 4 };

function format(text: string, options = {}, file = 'a.txt') {
  const edits = formatText({ file, text }, { ...TABS, ...options }).map(({ range, text: newText }) => ({
    range,
    newText,
  }));
  return TextDocument.applyEdits(TextDocument.create('', '', 0, text), edits);
}

/** Every token is the same, and between them every comment, separator and line break. */
function hasSameContent(before: string, after: string, file: string) {
  const names = new Names('utf8');
  const [a, b] = [before, after].map((text) => {
    const bytes = Buffer.from(text);
    return {
      raw: bytes.toString('latin1'),
      lexer: new Lexer(bytes, names, file.endsWith('.cwt') ? 'rules' : 'script', true),
    };
  });
  const bare = (gap: string) => gap.replace(/(#[^\r\n]*)|[ \t]+/g, '$1');
  for (let token; token !== Token.End;) {
    const [fromA, fromB] = [a.lexer.end, b.lexer.end];
    token = a.lexer.next();
    if (b.lexer.next() !== token || a.lexer.name !== b.lexer.name || a.lexer.operator !== b.lexer.operator)
      return false;
    const [gapA, gapB] = [a.raw.slice(fromA, a.lexer.start), b.raw.slice(fromB, b.lexer.start)];
    if (gapA !== gapB && bare(gapA) !== bare(gapB)) return false;
  }
  return true;
}

function isSound(text: string, file = 'a.txt') {
  const once = format(text, {}, file);
  return once === text || (hasSameContent(text, once, file) && formatText({ file, text: once }, TABS).length === 0);
}

describe('formatting', () => {
  it('makes one edit of very many', () => {
    const text = `# é\r\n${'a={\r\n  b="港" }#c\r\n'.repeat(400)}z = 1`;
    expect(formatText({ file: 'a.txt', text }, TABS)).toHaveLength(1);
    expect(format(text)).toBe(`# é\r\n${'a = {\r\n\tb = "港" } #c\r\n'.repeat(400)}z = 1`);
  });

  it("follows the editor's indentation, and keeps literals and comments", async () => {
    const tabbed = 'fc_outer = {\n\tfc_inner = {\n\t\tfc_size = 1.50 # keep\n\t}\n}\n';
    const editor = await exampleEditor({ [SCRATCH]: tabbed });
    const edits = (options: object) =>
      editor.request('textDocument/formatting', { ...editor.document(SCRATCH), options });
    const spaces = { insertSpaces: true, tabSize: 2 };
    expect(await edits({ insertSpaces: false, tabSize: 2 })).toEqual([]);
    const spaced = editor.edited(SCRATCH, await edits(spaces));
    expect(spaced).toBe('fc_outer = {\n  fc_inner = {\n    fc_size = 1.50 # keep\n  }\n}\n');
    await editor.type(SCRATCH, spaced);
    expect(await edits(spaces)).toEqual([]);
  });

  it('says which syntax error keeps it from formatting, and is silent on a sound file', async () => {
    const editor = await exampleEditor({ [SCRATCH]: 'a = {\n\tb = 1\n}\n' });
    const edits = () => editor.request('textDocument/formatting', { ...editor.document(SCRATCH), options: TABS });
    expect([await edits(), editor.sent('window/showMessage')]).toEqual([[], []]);
    await editor.type(SCRATCH, 'a={\nb=1\n}\n}\n');
    expect(await edits()).toEqual([]);
    expect(editor.sent('window/showMessage')).toMatchObject([
      { message: 'scratch.txt was not formatted, because of the syntax error on line 4.' },
    ]);
  });

  it('formats only the lines of a range', async () => {
    const editor = await exampleEditor({ [SCRATCH]: 'a={\nb=1\nc="港"d=2\ne=3\n}' });
    const range = { start: { line: 2, character: 1 }, end: { line: 3, character: 0 } };
    const edits = await editor.request('textDocument/rangeFormatting', {
      ...editor.document(SCRATCH),
      range,
      options: TABS,
    });
    expect(editor.edited(SCRATCH, edits)).toBe('a={\nb=1\n\tc = "港"d = 2\ne=3\n}');
  });

  it.each([
    ['a={b>=1 c   =  {}}  \r\n\r\n', 'a = { b >= 1 c = {} }\r\n\r\n'],
    ['owner? ={x?=y}', 'owner? = { x ?= y }'],
    ['a = {#note \n  # inner\n      }', 'a = { #note \n\t# inner\n}'],
    [
      'a = {\n[[X]\nb=@[ 1+  2 ]\n]\nc_[[Y]d] = "two\n  lines"\n}',
      'a = {\n\t[[X]\n\t\tb = @[ 1+  2 ]\n\t]\n\tc_[[Y]d] = "two\n  lines"\n}',
    ],
    ['a = {\nb=1', 'a = {\nb=1'],
  ])('formats %j', (text, wanted) => expect(format(text)).toBe(wanted));

  it("follows the editor's choices about the end of a file", () => {
    const options = { insertFinalNewline: true, trimFinalNewlines: true };
    const texts = ['a = b  ', 'a = b\n\n \n', 'a = b\r\n# c', 'a = b\n'];
    expect(texts.map((text) => format(text, options))).toEqual(['a = b\n', 'a = b\n', 'a = b\r\n# c\r\n', 'a = b\n']);
  });

  it('changes nothing but spaces, once, in any text', () => {
    const pieces = [
      'a',
      'é',
      '1,',
      ';',
      '"q  "',
      '=',
      '?=',
      '<',
      '>',
      '<t>',
      '!',
      '?',
      '@[ a ]',
      '[[P]',
      ']',
      '[',
      '$P$',
      '# c ',
      ' ',
      '\t',
      '\n',
      '\r\n',
      '\r',
    ];
    const run = fc
      .array(fc.constantFrom(...pieces, 'a=b', 'k = v ', '\n'), { maxLength: 5 })
      .map((parts) => parts.join(''));
    const text = fc.tuple(run, run, run).map(([a, b, c]) => `${a}{${b}}${c}`);
    fc.assert(fc.property(text, fc.constantFrom('a.txt', 'a.cwt'), isSound), { seed: 7, numRuns: 1000 });
  });
});

describe.skipIf(!hasCorpus)('formatting the corpus', () => {
  const archives = hasCorpus
    ? readdirSync(join(SHARED, 'corpus')).flatMap((file) => /^((?:mod|rules)-[\w-]+)\./.exec(file)?.[1] ?? [])
    : [];

  it.each(archives)(
    'keeps the tokens and comments of %s, and a second run changes nothing',
    { timeout: 300_000 },
    async (name) => {
      const root = corpus(name);
      const files = (readdirSync(root, { recursive: true }) as string[]).filter((file) =>
        /\.(txt|gui|gfx|sfx|asset|cwt)$/i.test(file),
      );
      expect(files.length).toBeGreaterThan(0);
      const unsound = [];
      for (const file of files)
        if (!isSound(new TextDecoder().decode(await readFile(join(root, file))), file)) unsound.push(file);
      expect(unsound).toEqual([]);
    },
  );
});
