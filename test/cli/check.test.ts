import { execFile, spawnSync } from 'node:child_process';
import { closeSync, cpSync, existsSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { describe, expect, test } from 'vitest';
import { CLI, homeEnv } from '../support/bridge';
import { corpus, hasCorpus } from '../support/corpus';
import { effect, exampleWithRules, TYPO } from '../support/example';
import { BOM, tempFolder, writeFiles } from '../support/files';
import { rulesServer } from '../support/rules-server';

const FILE = 'common/scripted_effects/效果 #1, 5%.txt';

/** Runs `check` beside the mod, with a home folder of its own. */
function check(mod: string, args: string[] = [], home = tempFolder()) {
  const options = { env: homeEnv(home), cwd: dirname(mod), maxBuffer: 1 << 26 };
  return new Promise<{ code: unknown; out: string; err: string }>((resolve) =>
    execFile(process.execPath, [CLI, 'check', mod, ...args], options, (error, out, err) =>
      resolve({ code: error?.code ?? 0, out, err }),
    ),
  );
}

async function report(mod: string, args: string[] = [], home?: string) {
  const { code, out } = await check(mod, ['--format', 'json', ...args], home);
  return { code, ...JSON.parse(out) };
}

const faultyMod = () => exampleWithRules({ [FILE]: effect('faulty', TYPO) });

test.each([[[]], [['--closed-world']]])('the example is clean, offline, with the options %j', async (args) => {
  const { code, out, err } = await check(exampleWithRules(), args);
  expect([code, err]).toEqual([0, '']);
  expect(out).toMatch(/^Stellaris mod.*\nRules: .*rules \(\d{4}-\d\d-\d\d\)\. The mod is for Stellaris v4\.\*/);
  expect(out).toMatch(/ files checked: 0 errors, 0 warnings\.\n$/);
});

test('--unused lists what nothing uses, and nothing else does', async () => {
  const mod = faultyMod();
  const codes = async (...args: string[]) =>
    new Set((await report(mod, ['--closed-world', ...args])).diagnostics.map(({ code }) => code));
  expect(await codes('--unused')).toEqual(new Set(['CW310']));
  expect(await codes()).not.toContain('CW310');
});

test.each([
  ['.metadata/metadata.json', '{\n"name": "é", "game_custom_data": {', 2, 'CW001', 'the file ends too early'],
  ['.metadata/metadata.json', `${BOM}{\n"name": "é"\n"id": "a"\n}`, 3, 'CW001', 'expected a comma'],
  ['.metadata/metadata.json', '', 1, 'CW001', 'the file ends too early'],
  ['.metadata/metadata.json', '[]', 1, 'CW001', 'Expected a JSON object'],
  ['descriptor.mod', 'name = "A"\ntags = {\n"x"\nreplace_path = "events"', 2, 'CW001', '{'],
  ['descriptor.mod', Buffer.from(`${BOM}name = "A"`, 'utf16le'), 1, 'CW277', 'UTF-16'],
  ['events/large.txt', '#'.repeat(2 ** 20 + 1), 1, 'CW277', 'the limit is 1 MB'],
])('a broken %s fails the check, and the cause is named (%#)', async (file, content, line, code, cause) => {
  const mod = exampleWithRules({ [file]: content, '.vscode/settings.json': '{ "cwtools.maxFileSize": 1 }' });
  const args = ['--game', 'stellaris', '--rules', 'rules', '--cache', tempFolder()];
  const cold = await report(mod, args);
  expect(cold).toMatchObject({ code: 1, diagnostics: [{ file, line, code, message: expect.stringContaining(cause) }] });
  expect(await report(mod, args)).toEqual(cold);
});

test('a report that is larger than a pipe holds arrives whole', async () => {
  const files = Array.from({ length: 12 }, (_, file) => [
    `common/scripted_effects/many_${file}.txt`,
    Array.from({ length: 250 }, (_, i) => effect(`faulty_${file}_${i}`, TYPO)).join('\n'),
  ]);
  const { diagnostics } = await report(exampleWithRules(Object.fromEntries(files)));
  expect(diagnostics).toHaveLength(12 * 250);
});

test.skipIf(!existsSync('/dev/full'))('a report that cannot be written is a failure to run', () => {
  const full = openSync('/dev/full', 'w');
  const { status, stderr } = spawnSync(process.execPath, [CLI, 'check', exampleWithRules()], {
    env: homeEnv(tempFolder()),
    stdio: ['ignore', full, 'pipe'],
  });
  closeSync(full);
  expect([status, String(stderr)]).toEqual([2, expect.stringMatching(/^error: The report could not be written.*\n$/)]);
});

test('text names the place, and says how to check what needs the game', async () => {
  const { code, out } = await check(
    exampleWithRules({ [FILE]: effect('faulty', `${TYPO} only_the_game_knows = yes`) }),
  );
  expect(code).toBe(1);
  expect(out).toContain(`${join('mod', FILE)}:2:2: error CW`);
  expect(out).toMatch(/--game-path[^]*Unchecked: 1 reference /);
});

test('JSON counts from 1, relative to the mod', async () => {
  const { diagnostics, summary } = await report(faultyMod());
  const place = { file: FILE, line: 2, column: 2, endLine: 2, endColumn: 17 };
  expect(diagnostics).toEqual([
    {
      ...place,
      severity: 'error',
      code: expect.stringMatching(/^CW/),
      message: expect.stringContaining('set_contry_flag'),
    },
  ]);
  expect(summary).toMatchObject({ errors: 1, projects: [{ game: 'stellaris', rules: { source: 'local' } }] });
});

test('SARIF and annotations escape the path', async () => {
  const mod = faultyMod();
  const [run] = JSON.parse((await check(mod, ['--format', 'sarif'])).out).runs;
  const { artifactLocation, region } = run.results[0].locations[0].physicalLocation;
  expect([decodeURIComponent(artifactLocation.uri), region.startLine]).toEqual([`mod/${FILE}`, 2]);
  expect(run.tool.driver.rules).toMatchObject([{ id: run.results[0].ruleId, help: { text: expect.any(String) } }]);
  expect((await check(mod, ['--format', 'github'])).out).toContain(
    '::error file=mod/common/scripted_effects/效果 #1%2C 5%25.txt,line=2,endLine=2,col=2,endColumn=17,title=CW',
  );
});

test('SARIF is valid against its schema, with odd names and no faults at all', async () => {
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false, allErrors: true })).compile(sarifSchema);
  const faulty = exampleWithRules({
    [FILE]: effect('faulty', `${TYPO} set_country_flagg = { a = b }`),
    'events/open [1].txt': 'a = {',
    'localisation/english/empty_l_english.yml': '',
  });
  for (const mod of [faulty, exampleWithRules({})]) {
    const log = JSON.parse((await check(mod, ['--format', 'sarif'])).out);
    expect([validate(log), validate.errors]).toEqual([true, null]);
    expect(log.runs[0].results.length > 2).toBe(mod === faulty);
    expect(validate({ ...log, runs: [{ ...log.runs[0], columnKind: 'bytes' }] })).toBe(false);
  }
});

test('a minimum severity hides the rest, and counts it', async () => {
  const mod = exampleWithRules({ [FILE]: effect('faulty', `${TYPO} set_country_flagg = { a = b }`) });
  const { summary } = await report(mod, ['--min-severity', 'error']);
  expect(summary).toMatchObject({ errors: 1, warnings: 0, belowMinSeverity: 1 });
});

test('a baseline of format 1 survives other wording, and each entry excuses one fault', async () => {
  const folder = tempFolder();
  cpSync('test/cli/released', folder, { recursive: true });
  const script = 'mod/common/scripted_effects/a.txt';
  const read = (path: string) => readFileSync(join(folder, path), 'utf8');
  // The rules change what is expected, a new name becomes a suggestion, and the other messages differ by a space.
  writeFiles(folder, {
    'rules/a.cwt': read('rules/a.cwt').replace('= int', '= float'),
    'baseline.json': read('baseline.json')
      .replace('known effect', 'known  effect')
      .replace('localisation"', 'localisation "'),
    [script]: `${read(script)}harbor = { }\n`,
  });
  const run = () =>
    report(join(folder, 'mod'), [
      '--game',
      'stellaris',
      '--rules',
      'rules',
      '--closed-world',
      '--baseline',
      'baseline.json',
    ]);
  expect(await run()).toMatchObject({ code: 0, diagnostics: [], summary: { baselined: 5 } });
  writeFiles(folder, { [script]: read(script).replace('much', 'more').replace('run = harbour', '$& $&') });
  expect((await run()).diagnostics.map(({ message }: any) => message.split(' ')[0])).toEqual(['"more"', '"harbour"']);
}, 60_000);

test('a baseline sees past the faults that a file lists', async () => {
  const faults = (count: number) => ({ [FILE]: effect('faulty', `${TYPO}\n`.repeat(count)) });
  const mod = exampleWithRules(faults(310));
  await check(mod, ['--write-baseline', 'known.json']);
  writeFiles(mod, faults(311));
  expect(await report(mod, ['--baseline', 'known.json'])).toMatchObject({
    code: 1,
    summary: { errors: 1, baselined: 310 },
  });
}, 60_000);

test('a baseline survives moved lines, but not one more of the same fault', async () => {
  const mod = faultyMod();
  expect((await check(mod, ['--write-baseline', 'known.json'])).code).toBe(0);
  writeFiles(mod, { [FILE]: `\n\n${effect('faulty', TYPO)}` });
  expect(await report(mod, ['--baseline', 'known.json'])).toMatchObject({ code: 0, summary: { baselined: 1 } });
  writeFiles(mod, { [FILE]: effect('faulty', TYPO) + effect('another', TYPO) });
  expect(await report(mod, ['--baseline', 'known.json'])).toMatchObject({ code: 1, diagnostics: [{ line: 5 }] });
});

test.each([
  [['--format', 'xml'], /Allowed choices/],
  [['--game', 'chess'], /Allowed choices/],
  [['--rules', 'absent'], /no such folder/],
  [['--baseline', 'mod/descriptor.mod'], /Cannot read the baseline/],
])('%j cannot run', async (args, message) => {
  expect(await check(exampleWithRules(), args)).toEqual({ code: 2, out: '', err: expect.stringMatching(message) });
});

test('a folder that is no mod cannot be checked, unless its game is named', async () => {
  const folder = tempFolder({ 'events/a.txt': 'open = {' });
  expect(await check(folder)).toMatchObject({ code: 2, err: expect.stringContaining('--game') });
  const { diagnostics, summary } = await report(folder, ['--game', 'hoi4']);
  expect(diagnostics).toMatchObject([{ file: 'events/a.txt', code: 'CW001' }]);
  expect(summary.projects[0].notices[0]).toMatchObject({ id: 'noRules' });
});

test('a long report is complete when piped, and the same on a second run', async () => {
  const files = Array.from({ length: 100 }, (_, n) => [
    `common/scripted_effects/${n}.txt`,
    effect(`e${n}`, `${TYPO}\n`.repeat(50)),
  ]);
  const [mod, cache] = [exampleWithRules(Object.fromEntries(files)), tempFolder()];
  const cold = await report(mod, ['--cache', cache]);
  expect(cold.diagnostics).toHaveLength(5000);
  expect(await report(mod, ['--cache', cache])).toEqual(cold);
});

test('rules are downloaded once, by two processes at a time too, and never when they are given', async () => {
  const host = await rulesServer({ 'a.cwt': 'types = { }' });
  const mod = exampleWithRules({
    '.vscode/settings.json': JSON.stringify({ 'cwtools.rules_repository': host.repository }),
  });
  const allow = ['--allow', new URL(host.repository).origin];
  await report(mod, ['--rules', 'rules', ...allow]);
  expect(host.statuses).toEqual([]);
  const home = tempFolder();
  for (const { summary } of await Promise.all([report(mod, allow, home), report(mod, allow, home)])) {
    expect(summary.projects[0].rules.source).toMatch(/team\/rules@HEAD$/);
  }
  const requests = host.statuses.length;
  await report(mod, allow, home);
  expect(host.statuses).toHaveLength(requests);
});

describe.skipIf(!hasCorpus)('layers, on the real HOI4 rules', () => {
  const faults = async (mod: string, game: string, args: string[] = []) => {
    const rules = ['--game', 'hoi4', '--rules', corpus('rules-hoi4'), '--no-cache'];
    const { diagnostics, summary } = await report(mod, [...rules, '--game-path', game, ...args]);
    return { messages: diagnostics.map(({ message }) => message), ...summary, ...summary.projects[0] };
  };
  const sprite = (name: string) => `spriteTypes = { spriteType = { name = ${name} texturefile = "gfx/fc/badge.dds" } }`;

  test('a DLC folder is one more root of the game', async () => {
    const game = tempFolder({
      'common/empty.txt': '',
      'gfx/own.dds': '',
      'interface/own.gfx': '',
      'dlc/dlc900_fc/gfx/fc/badge.dds': '',
      'dlc/dlc900_fc/interface/fc.gfx': sprite('GFX_fc_dlc'),
    });
    const mod = tempFolder({
      'interface/mod.gfx': sprite('GFX_fc_mod'),
      'events/fc.txt': `add_namespace = fc
        country_event = { id = fc.1 hidden = yes is_triggered_only = yes picture = GFX_fc_dlc }`,
    });
    expect((await faults(mod, game)).messages).toEqual([]);
    rmSync(join(game, 'dlc'), { recursive: true });
    expect((await faults(mod, game)).messages).toEqual([
      expect.stringContaining('GFX_fc_dlc'),
      expect.stringContaining('badge.dds'),
    ]);
  });

  test('a submod sees its parent, or says that it is not loaded', async () => {
    const game = tempFolder({ 'common/empty.txt': '' });
    const both = tempFolder({
      'base/descriptor.mod': 'name = "FC Base"',
      'base/common/scripted_effects/base.txt': effect('fc_grant', 'add_political_power = 10'),
      'addon/descriptor.mod': 'name = "FC Addon" dependencies = { "FC Base" }',
      'addon/common/scripted_effects/addon.txt': effect('fc_grant_more', 'fc_grant = yes'),
    });
    const clean = { messages: [], unchecked: 0, notices: [] };
    expect(await faults(both, game)).toMatchObject(clean);
    expect(await faults(join(both, 'addon'), game, ['--dependency', join(both, 'base')])).toMatchObject(clean);
    expect(await faults(join(both, 'addon'), game)).toMatchObject({
      unchecked: 1,
      notices: [{ message: expect.stringContaining('"FC Base"') }],
    });
  });
});
