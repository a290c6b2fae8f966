/** Each limit of docs/limits.md that a file can reach, through the real command under a cap on memory and CPU time. */
import { execFile } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { askEverything, open } from '../fuzz/targets';
import { CLI, homeEnv } from '../support/bridge';
import { effect, exampleWithRules, TYPO } from '../support/example';
import { BOM, tempFolder } from '../support/files';

const MB = 2 ** 20;
const CAPS = process.platform === 'linux' ? ['sh', '-c', 'ulimit -t 40 && ulimit -d 1200000 && exec "$@"', 'sh'] : [];
const EFFECTS = 'common/scripted_effects';
const times = (count: number, make: (i: number) => string) => Array.from({ length: count }, (_, i) => make(i)).join('');
const scripts = (name: string, count: number, body: (next: string) => string) =>
  Object.fromEntries(
    Array.from({ length: count + 1 }, (_, i) => [
      `common/inline_scripts/${name}${i}.txt`,
      i < count ? body(`${name}${i + 1}`) : 'set_country_flag = $X$',
    ]),
  );

/** The diagnostics by file name. Fails unless an ordinary fault in another file is still found. */
async function check(files: Record<string, string | Buffer>, sizes: Record<string, number> = {}) {
  const mod = exampleWithRules({ ...files, [`${EFFECTS}/z.txt`]: effect('ordinary', TYPO) });
  for (const [path, size] of Object.entries(sizes)) truncateSync(join(mod, path), size);
  const [program, ...args] = [...CAPS, process.execPath, '--max-old-space-size=512', CLI];
  const { code, stdout } = await promisify(execFile)(program, [...args, 'check', mod, '--format', 'json'], {
    env: homeEnv(tempFolder()),
  }).catch((failed) => failed);
  expect(code).toBe(1);
  const found: Record<string, string[]> = {};
  for (const { file, code, message } of JSON.parse(stdout).diagnostics)
    (found[basename(file)] ??= []).push(`${code} ${message}`);
  const { 'z.txt': ordinary, ...rest } = found;
  expect(ordinary).toEqual(saying('set_contry_flag'));
  return rest;
}

const saying = (...parts: string[]) => parts.map((part) => expect.stringContaining(part));

test('braces, size, UTF-16, and one endless word or line', async () => {
  const files = {
    [`${EFFECTS}/nested.txt`]: `nested = { ${'root = {'.repeat(200_000)}`,
    [`${EFFECTS}/stray.txt`]: '}\n'.repeat(200_000),
    [`${EFFECTS}/large.txt`]: '',
    [`${EFFECTS}/wide.txt`]: Buffer.from(BOM + effect('wide', TYPO), 'utf16le'),
    [`${EFFECTS}/word.txt`]: effect('word', `${'owner.'.repeat(5 * MB)}owner = { }`),
    'localisation/english/line_l_english.yml': `${BOM}l_english:\n long:0 "${'$a$'.repeat(10 * MB)}"\n b:0 "$long$`,
  };
  expect(await check(files, { [`${EFFECTS}/large.txt`]: 100 * MB })).toEqual({
    'nested.txt': saying('more than 256 deep'),
    'stray.txt': saying('closes nothing'),
    'large.txt': saying('it has 100 MB, and the limit is 32 MB'),
    'wide.txt': saying('UTF-16'),
    'word.txt': saying('longer than 2048 bytes'),
    'line_l_english.yml': saying('longer than 64 KB', 'no closing quote'),
  });
});

test('30 MB of faults on one line', async () => {
  const { 'line.txt': found } = await check({ [`${EFFECTS}/line.txt`]: effect('line', `é ${'x '.repeat(15 * MB)}`) });
  expect(found).toHaveLength(301);
  expect(found).toEqual(expect.arrayContaining(saying('statement 1,000,000; the rest', 'more problems in this file')));
});

test('inline scripts that multiply calls, statements, text or depth', async () => {
  const calling = (name: string, given: string) => ({
    [`${EFFECTS}/${name}.txt`]: effect(name, `inline_script = { script = ${name}0 ${given} }`),
  });
  const doubling = (gap: string) => times(60, (i) => `P${i || ''} = "$P${i + 1}$${gap}$P${i + 1}$" `) + 'P60 = a';
  const found = await check({
    ...calling('calls', ''),
    ...scripts('calls', 40, (next) => `inline_script = ${next} `.repeat(2)),
    ...calling('statements', ''),
    ...scripts(
      'statements',
      3,
      (next) => `owner = { } inline_script = ${next} `.repeat(90) + 'owner = { } '.repeat(200),
    ),
    ...calling('text', 'X = ab'),
    ...scripts('text', 40, (next) => `inline_script = { script = ${next} X = $X$$X$$X$ }`),
    ...calling('later', doubling('')),
    ...scripts('later', 1, () => 'set_country_flag = $P$'),
    ...calling('fragments', doubling(' ')),
    ...scripts('fragments', 1, () => '$P$'),
    ...calling('blocks', ''),
    ...scripts('blocks', 40, (next) => `${'owner = { '.repeat(200)} inline_script = ${next} ${'}'.repeat(200)}`),
    ...calling('endless', 'X = a'),
    ...scripts('endless', 1, () => 'inline_script = { script = endless0 X = $X$ }'),
  });
  expect(found).toEqual({
    'calls.txt': saying('more than 500,000 calls'),
    'statements.txt': saying('more than 1,000,000 statements'),
    'text.txt': saying('a word or script of more than 4 MB'),
    'later.txt': saying('a word or script of more than 4 MB'),
    'fragments.txt': saying('more than 500,000 calls'),
    'blocks.txt': saying('nest blocks more than 256 deep'),
    'endless.txt': saying('more than 1,000 deep'),
  });
});

test('an inline script may count to 400 by recursion', async () => {
  const found = await check({
    [`${EFFECTS}/count.txt`]: effect('count', 'inline_script = { script = loop N = 400 }'),
    'common/inline_scripts/loop.txt': 'inline_script = { script = step_@[ $N$ / ($N$ + 0.000001) ] N = @[ $N$ - 1 ] }',
    'common/inline_scripts/step_1.txt': 'inline_script = { script = loop N = $N$ }',
    'common/inline_scripts/step_0.txt': 'set_country_flag = done',
  });
  expect(found).toEqual({});
});

test('scripted effects and constants that multiply', async () => {
  const chain = (name: string, calls: (next: string) => string) =>
    times(6, (i) => effect(`${name}${i}`, `set_country_flag = $X$ ${calls(`${name}${i + 1}`)}`));
  const found = await check({
    [`${EFFECTS}/long.txt`]:
      effect('long', 'long0 = { X = ab }') + chain('long', (next) => `${next} = { X = ${'$X$'.repeat(600)} }`),
    [`${EFFECTS}/fan.txt`]:
      effect('fan', 'set_country_flag = a ' + times(100, (i) => `fan0 = { X = a${i} } `)) +
      chain('fan', (next) => times(100, (i) => `${next} = { X = $X$_${i}_${'x'.repeat(200)} } `)),
    [`${EFFECTS}/constants.txt`]:
      times(8, (i) => `@c${i} = @[ ${`c${i + 1}+`.repeat(200)}1 ]\n`) +
      `@c8 = 1\n${effect('constants', 'inline_script = s_@[c0]')}`,
  });
  expect(found).toEqual({ 'fan.txt': saying('expand to over 64 MB') });
});

test('rules that are cyclic, too large or UTF-16', async () => {
  const word = 'x_'.repeat(60);
  const files = {
    '../rules/cyclic.cwt': `
      single_alias[a] = single_alias_right[b]
      single_alias[b] = single_alias_right[a]
      alias[effect:aliased] = single_alias_right[a]
      enums = { enum[a] = { enum[a] enum[b] x_enum[a] enum[a]enum[a] } enum[b] = { enum[a] } }
      single_alias[fan] = { ${times(8, (i) => `int[0..${i}] = single_alias_right[fan] `)} k = value_set[x] }
      alias[effect:fan] = single_alias_right[fan]
      links = { self = { from_data = yes data_source = scope[any] output_scope = country } }
      alias[effect:listed] = enum[a]
      alias[effect:divided] = ${'<static_modifier>_'.repeat(14)}z`,
    '../rules/many.cwt': times(150_000, (i) => `alias[other:a${i}] = int enums = { }\n`),
    '../rules/wide.cwt': Buffer.from(`${BOM}alias[effect:wide] = yes`, 'utf16le'),
    '../rules/triggers.log': `Supported Scopes: a\n${'\n'.repeat(4 * MB)}a - b\n`,
    '../rules/effects.log': '',
    [`${EFFECTS}/uses.txt`]: effect('uses', `aliased = 1 listed = ${word} divided = ${word}z`),
  };
  expect(await check(files, { '../rules/effects.log': 100 * MB })).toEqual({
    'uses.txt': saying('expected one of enum[a]'),
    'wide.cwt': saying('UTF-16'),
    'effects.log': saying('it has 100 MB, and the limit is 32 MB'),
  });
});

// At these sizes, quadratic work would time out.
test('editor queries on a name that one call pastes 30,000 times, and on a line of escaped quotes', () => {
  const mod = exampleWithRules({ [`${EFFECTS}/caller.txt`]: effect('caller', 'inline_script = many') });
  const engine = open({ game: 'stellaris', mod, rules: join(mod, '../rules') });
  const edit = (path: string, text: string, offset: number) => {
    engine.setBuffer(join(mod, path), text, true);
    askEverything(engine, join(mod, path), text, offset);
    return join(mod, path);
  };
  const file = edit('common/inline_scripts/many.txt', 'set_country_flag = often\n'.repeat(30_000), 21);
  const position = { line: 0, character: 21 };
  expect(engine.query('references', { file, position, includeDeclaration: true })).toHaveLength(2000);
  edit('localisation/english/quotes_l_english.yml', `l_english:\n${'[\\"#'.repeat(MB)}`, 4 * MB);
});

test('100,000 copies of one definition', () => {
  const mod = exampleWithRules({ 'events/copies.txt': 'country_event = { id = copy.1 }\n'.repeat(100_000) });
  const engine = open({ game: 'stellaris', mod, rules: join(mod, '../rules') });
  const file = join(mod, 'events/copies.txt');
  expect(engine.diagnostics(file).map(({ code }) => code)).toContain('CW261');
  expect(engine.query('rename', { file, position: { line: 0, character: 24 }, newName: 'copy.2' })).toEqual({
    refused: expect.stringContaining('more than 1000 times'),
  });
});

test('200,000 wrong values in a block that has overloads', async () => {
  const { 'wrong.txt': found } = await check({
    '../rules/twice.cwt': 'alias[effect:twice] = { n = int }\nalias[effect:twice] = { n = bool }',
    [`${EFFECTS}/wrong.txt`]: effect('wrong', `twice = { ${'n = x '.repeat(200_000)}}`),
  });
  expect(found).toHaveLength(301);
});
