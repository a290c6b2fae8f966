/** One mod, saved in the ways that users save files, gives the same ranges through the command line, LSP and MCP. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode, encode } from '../../src/engine/base/encoding';
import { Lines } from '../../src/engine/base/lines';
import { CLI, envelopeOf, homeEnv, served } from '../support/bridge';
import { exampleWithRules } from '../support/example';
import { BOM, tempFolder } from '../support/files';
import { startLsp } from '../support/lsp';

const WRONG = 'wrong_here';
const script = (name: string, text: string) =>
  `# note\n${name} = {\n\tset_country_flag = "${text}"\tadd_resource = { energy = ${WRONG} }\n}\n`;
const yml = (name: string, text: string) => `${BOM}l_english:\n # note\n\t${name}:0 "${text}" ${WRONG}\n`;

const SAVED: Record<string, (text: string) => string> = {
  lf: (text) => text,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  cr: (text) => text.replaceAll('\n', '\r'),
  stray: (text) => text.replace('note\n', 'note\r'),
  upper: (text) => text.replace(/set_country_flag|add_resource|energy|l_english/g, (word) => word.toUpperCase()),
};

/** From 0, in UTF-16 units, as an editor counts. */
function placeOfFault(text: string) {
  const lines = text.slice(0, text.indexOf(WRONG)).split(/\r\n?|\n/);
  return [lines.length - 1, lines.at(-1).length];
}

test.each([
  { game: 'stellaris', encoding: 'utf8', words: '港口 😀 é' },
  { game: 'eu4', encoding: 'windows-1252', words: 'Šibenik € é' },
] as const)('$game', async ({ game, encoding, words }) => {
  const files: Record<string, Buffer> = {};
  const shown: Record<string, string> = {};
  const add = (path: string, bytes: Buffer, readAs = encoding) => (shown[path] = decode((files[path] = bytes), readAs));
  for (const [name, save] of Object.entries(SAVED)) {
    add(`common/scripted_effects/效果 #${name} 5%20.txt`, encode(save(script(name, words)), encoding));
    add(`localisation/文本 #${name} 5%_l_english.yml`, Buffer.from(save(yml(name, '港口\t😀 é'))), 'utf8');
  }
  add('Common/Scripted_Effects/BOM.TXT', Buffer.from(BOM + script('bom', 'a')), 'utf8');
  add(
    'common/scripted_effects/8-bit.txt',
    Buffer.from(script('bits', 'a').replace('note', 'caf\xe9 \x81\xff'), 'latin1'),
  );
  const mod = exampleWithRules(files, 'my mods #1 50%25 模组');
  const rules = join(mod, '../rules');
  const args = ['--game', game];

  const command = [CLI, 'check', mod, '--format', 'json', '--rules', rules, ...args];
  const checking = promisify(execFile)(process.execPath, command, { env: homeEnv(tempFolder()) });
  const { diagnostics } = JSON.parse((await checking.catch((failed) => failed)).stdout);
  const lsp = await startLsp(mod, { args: ['--rules', rules, ...args] });
  const agent = await (await served(mod, { rules, args })).mcp();
  const isPlanted = ({ code }) => code === 'CW240' || code === 'CW268';

  for (const [file, text] of Object.entries(shown)) {
    const [line, column] = placeOfFault(text);
    const range = { start: { line, character: column }, end: { line, character: column + WRONG.length } };
    const inEditor = async () => (await lsp.diagnostics(file)).files[0].diagnostics.filter(isPlanted);
    // Where names are case-blind, a folder keeps the spelling that it was made with.
    const printed = diagnostics.filter((each) => each.file.toLowerCase() === file.toLowerCase() && isPlanted(each));
    expect(printed, file).toMatchObject([{ line: line + 1, column: column + 1 }]);
    const { data } = envelopeOf(await agent.callTool({ name: 'get_diagnostics', arguments: { file } }));
    expect(data.diagnostics.filter(isPlanted), file).toMatchObject([{ line, column }]);
    expect(await inEditor(), file).toMatchObject([{ range }]);
    await lsp.open(file, text);
    expect(await inEditor(), file).toMatchObject([{ range }]);

    // Typed text need not fit the game's encoding.
    const typed = text.replace(/"/, '"名😀');
    await lsp.change(file, typed);
    expect(await inEditor(), file).toMatchObject([{ range: { start: { line, character: column + 3 } } }]);
  }
});

test('columns are right anywhere on a line of any length, asked in any order', () => {
  const line = fc.array(fc.constantFrom('a', '\t', 'é', '港', '😀', BOM), { minLength: 300, maxLength: 900 });
  const property = fc.property(line, fc.array(fc.nat(900)), (letters, places) => {
    const lines = new Lines(Buffer.from(`first\n${letters.join('')}`), 'utf8');
    for (const before of places.map((place) => letters.slice(0, place).join(''))) {
      const [offset, position] = [6 + Buffer.byteLength(before), { line: 1, character: before.length }];
      expect([lines.position(offset), lines.offset(position)]).toEqual([position, offset]);
    }
  });
  fc.assert(property, { seed: 3 });
});
