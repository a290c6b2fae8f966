import { createHash } from 'node:crypto';
import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { describe, expect, it } from 'vitest';
import { envelopeOf, EXAMPLE_MOD, exampleMod, POLL } from '../support/bridge';
import { BOM, tempFolder } from '../support/files';
import { agent, agentOn, EFFECTS, ENGLISH, EVENTS, inImmediate } from './agent';
import { entry, path, value } from './operations';
import { snapshot } from './snapshot';

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
const addFlag = (flag: string) => ({
  filePath: EVENTS,
  operation: {
    operation: 'add_definition_field',
    target: 'lighthouse.1',
    path: path('immediate'),
    entry: entry('set_country_flag', flag),
  },
});

describe('a write is judged first', () => {
  it('is refused with the errors that it would add, here or in another file', async () => {
    const { refused } = await agent();
    const here = await refused('validation_failed', 'edit_script', inImmediate('set_contry_flag = x'));
    expect(here.data.diagnostics).toMatchObject([
      { file: EVENTS, line: 14, message: expect.stringContaining('set_contry_flag') },
    ]);

    const closed = await agent({}, { args: ['--closed-world'] });
    const rename = { filePath: EFFECTS, oldString: 'lighthouse_light_beacon', newString: 'renamed' };
    const elsewhere = await closed.refused('validation_failed', 'edit_script', rename);
    expect(elsewhere.data.diagnostics[0].file).toBe(EVENTS);
  });

  it('passes old errors, moved or not, and accepted codes, but never a new syntax error', async () => {
    const { done, refused, tool, auditLog } = await agent();
    const wrong = inImmediate('set_contry_flag = x');
    const { code } = (await refused('validation_failed', 'edit_script', wrong)).data.diagnostics[0];
    await refused('validation_failed', 'edit_script', { ...wrong, acceptDiagnostics: ['CW000'] });
    await done('edit_script', { ...wrong, acceptDiagnostics: [code.toLowerCase(), 'CW000'] });
    expect(auditLog()).toMatchObject([
      { tool: 'edit_script', client: expect.any(String), files: [EVENTS], accepted: [code] },
    ]);
    expect((await tool('get_diagnostics', { file: EVENTS })).data.errorCount).toBe(1);

    await done('edit_script', { filePath: EVENTS, oldString: 'namespace', newString: '# moved\n\nnamespace' });
    await refused('validation_failed', 'edit_script', {
      filePath: EVENTS,
      oldString: 'set_contry_flag = x',
      newString: 'set_contry_flag = x set_contry_flag = x',
    });
    for (const content of ['a = {', 'a = { # cwtools-ignore CW001']) {
      const broken = { filePath: 'common/scripted_effects/new.txt', content, acceptDiagnostics: ['CW001'] };
      expect((await refused('validation_failed', 'edit_script', broken)).data.diagnostics[0].code).toBe('CW001');
    }
  });

  it('previews a diff and the verdict, and writes nothing', async () => {
    const { done, read, mod } = await agent();
    const before = snapshot(mod);
    const wrong = await done('edit_script', { ...inImmediate('set_contry_flag = x'), mode: 'preview' });
    expect(wrong).toMatchObject({ validationOk: false, diff: { added: 1, removed: 0 } });
    const { candidate, validationOk } = await done('typed_pdx_write', addFlag('one'));
    expect(validationOk).toBe(true);
    expect(applyPatch(read(EVENTS), candidate.diff.unified)).toBe(candidate.content);
    expect(candidate).toMatchObject({ beforeHash: sha256(read(EVENTS)), contentHash: sha256(candidate.content) });
    expect(candidate.content.slice(candidate.targetRange.start)).toMatch(/^\t\tset_country_flag = one\n/);
    expect(snapshot(mod)).toEqual(before);
  });
});

describe('edit_script', () => {
  it('creates a file once, and is a conflict on a stale hash', async () => {
    const { done, refused, read } = await agent();
    const filePath = 'common/scripted_effects/more/新.txt';
    const { contentHash } = await done('edit_script', { filePath, content: 'pay = { }\n' });
    await refused('target_exists', 'edit_script', { filePath, content: '' });
    const edit = { filePath, oldString: 'pay', newString: 'give', expectedHash: contentHash };
    await done('edit_script', edit);
    await refused('conflict', 'edit_script', edit);
    expect(read(filePath)).toBe('give = { }\n');
    await refused('file_not_found', 'edit_script', { ...edit, filePath: 'events/none.txt' });
    await refused('invalid_arguments', 'edit_script', { filePath, oldString: 'give' });
    await refused('invalid_arguments', 'edit_script', { filePath: ENGLISH, oldString: 'Light it', newString: 'Go' });
  });

  it('loses none of many writes to one file at once', async () => {
    const { done, read } = await agent();
    const flags = Array.from({ length: 12 }, (_, i) => `# note ${i}.`);
    await Promise.all(
      flags.map((flag) =>
        done('edit_script', { filePath: EVENTS, oldString: 'namespace', newString: `${flag}\nnamespace` }),
      ),
    );
    for (const flag of flags) expect(read(EVENTS)).toContain(flag);
  });
});

describe('typed_pdx_write', () => {
  it('refuses arguments that could break out of their place, or are too large', async () => {
    const { refused } = await agent();
    const set = (given) => ({
      filePath: EVENTS,
      operation: { operation: 'set_definition_field', target: 'lighthouse.1', path: path('title'), value: given },
    });
    const nested = (depth) => (depth ? [nested(depth - 1)] : 1);
    for (const given of ['a } b = {', 'a#', 'a\n', '"\0', nested(8), Array(256).fill(1)]) {
      await refused('invalid_arguments', 'typed_pdx_write', set(value(given)));
    }
    await refused('invalid_arguments', 'typed_pdx_write', { ...addFlag('a'), operation: { operation: 'run' } });
    await refused('conflict', 'typed_pdx_write', { ...addFlag('a'), expectedHash: sha256('') });
    await refused('transaction_mismatch', 'typed_pdx_write', { ...addFlag('a'), mode: 'stage' });
  });
});

describe('a transaction', () => {
  it('adds its edits up, judges them together, keeps the BOM, and is one undo', async () => {
    const original = `${BOM}${readFileSync(join(EXAMPLE_MOD, EVENTS), 'utf8').replaceAll('\n', '\r\n')}`;
    const { done, refused, begin, finish, read, mod } = await agent(
      { [EVENTS]: original },
      { args: ['--closed-world'] },
    );
    const before = snapshot(mod);
    const transactionId = await begin();
    const call = {
      operation: 'add_scripted_effect_call',
      target: 'lighthouse.1',
      script: 'greet',
      containerPath: ['immediate'],
    };
    await done('typed_pdx_write', { ...addFlag('one'), mode: 'stage', transactionId });
    await done('typed_pdx_write', { filePath: EVENTS, operation: call, mode: 'stage', transactionId });
    await refused('transaction_not_validated', 'candidate_transaction', { action: 'commit', transactionId });
    const failed = await refused('validation_failed', 'candidate_transaction', { action: 'validate', transactionId });
    expect(failed.data).toMatchObject({ validationOk: false, files: [EVENTS] });
    await refused('validation_failed', 'candidate_transaction', {
      action: 'commit',
      transactionId,
      validationPassed: true,
    });

    await done('edit_script', { filePath: 'common/scripted_effects/greet.txt', content: 'greet = { }', transactionId });
    expect(snapshot(mod)).toEqual(before);
    expect(await finish(transactionId)).toMatchObject({ state: 'committed', commit: { committed: true } });
    expect(read(EVENTS)).toBe(
      original.replace('found\r\n', 'found\r\n\t\tset_country_flag = one\r\n\t\tgreet = yes\r\n'),
    );
    expect(await done('candidate_transaction', { action: 'status', transactionId })).toMatchObject({
      state: 'committed',
    });
    await refused('transaction_inactive', 'candidate_transaction', { action: 'discard', transactionId });

    await done('undo_last_write');
    expect(snapshot(mod)).toEqual(before);
  });

  it('ends on a conflict, a veto or a discard, and may be empty', async () => {
    const { done, refused, begin, finish, mod } = await agent();
    const [stale, vetoed, dropped, empty] = [await begin(), await begin(), await begin(), await begin()];
    for (const transactionId of [stale, vetoed, dropped]) {
      await done('typed_pdx_write', { ...addFlag('one'), mode: 'stage', transactionId });
      await done('candidate_transaction', { action: 'validate', transactionId });
    }
    await refused('validation_failed', 'candidate_transaction', {
      action: 'commit',
      transactionId: vetoed,
      validationPassed: false,
    });
    await done('candidate_transaction', { action: 'discard', transactionId: dropped });
    appendFileSync(join(mod, EVENTS), '# mine\n');
    await refused('conflict', 'candidate_transaction', { action: 'commit', transactionId: stale });
    for (const transactionId of [stale, vetoed, dropped]) {
      await refused('transaction_inactive', 'candidate_transaction', { action: 'commit', transactionId });
    }
    expect(await finish(empty)).toMatchObject({ state: 'committed', writtenFiles: [] });
  });

  it("belongs to the agent that began it, and undo takes back one's own write", async () => {
    const { done, begin, finish, mcp, read } = await agent();
    const client = await mcp();
    const other = async (name, args) => envelopeOf(await client.callTool({ name, arguments: args }));
    const transactionId = await begin();
    await done('typed_pdx_write', { ...addFlag('mine'), mode: 'stage', transactionId });
    for (const action of ['validate', 'commit', 'discard']) {
      for (const args of [{ action }, { action, transactionId }]) {
        expect((await other('candidate_transaction', args)).error.code).toBe('transaction_mismatch');
      }
    }
    expect((await other('typed_pdx_write', { ...addFlag('theirs'), mode: 'stage', transactionId })).error.code).toBe(
      'transaction_mismatch',
    );
    expect(JSON.stringify(await other('candidate_transaction', { action: 'status' }))).not.toContain(transactionId);
    await finish(transactionId);
    expect((await other('edit_script', { filePath: 'events/theirs.txt', content: '# theirs' })).ok).toBe(true);
    await done('undo_last_write');
    expect(read(EVENTS)).not.toContain('mine');
    expect(read('events/theirs.txt')).toBe('# theirs');
  });
});

describe('write_localisation', () => {
  const entries = [
    { key: 'lighthouse_beacon', value: 'The "Old" Beacon' },
    { key: 'fresh', value: 'Één\nTwee', comment: '# new' },
  ];

  it('writes every language, all or none', async () => {
    const german = 'localisation/german/lighthouse_l_german.yml';
    const { done, refused, read } = await agent({ [german]: `${BOM}l_polish:\n` });
    const before = read(ENGLISH);
    const args = { filePath: ENGLISH, language: 'l_english', entries };
    await refused('language_mismatch', 'write_localisation', { ...args, languages: ['l_french', 'l_german'] });
    expect(await done('write_localisation', { ...args, languages: ['l_french', 'l_english'] })).toMatchObject({
      added: 1,
      updated: 1,
      keys: ['lighthouse_beacon', 'fresh'],
      relativePath: ENGLISH,
    });
    const added = ' # new\n fresh:0 "Één\\nTwee"\n';
    expect(read(ENGLISH)).toBe(before.replace('Ancient', 'The \\"Old\\"') + added);
    expect(read('localisation/french/lighthouse_l_french.yml')).toBe(
      `${BOM}l_french:\n lighthouse_beacon:0 "The \\"Old\\" Beacon"\n${added}`,
    );
  });

  it('names what is wrong with a path or key', async () => {
    const { refused } = await agent();
    const to = (filePath) => ({ filePath, language: 'l_english', entries });
    await refused('not_yml', 'write_localisation', to('localisation/a.txt'));
    await refused('scratch_path', 'write_localisation', to('.cwtools/localisation/a_l_english.yml'));
    await refused('not_localisation_directory', 'write_localisation', to('events/a_l_english.yml'));
    await refused('not_localisation_directory', 'write_localisation', to('localisation/../events/a_l_english.yml'));
    await refused('language_mismatch', 'write_localisation', to('localisation/a_l_french.yml'));
    await refused('invalid_arguments', 'write_localisation', {
      ...to(ENGLISH),
      entries: [{ key: 'a:0 "x"\n b', value: '' }],
    });
  });
});

describe('writes are confined', () => {
  it.each(['directly', 'through links'])("to the mod's content, %s", async (how) => {
    const mod = exampleMod({
      '.git/info/a.txt': '',
      'source.txt': '',
      'base/common/a.txt': '',
      'base/events/a.txt': '',
    });
    const outside = tempFolder({ 'a.txt': '' });
    if (how === 'through links') {
      symlinkSync(outside, join(mod, 'out'), 'junction');
      symlinkSync(join(outside, 'unmade'), join(mod, 'dangling'), 'junction');
      symlinkSync(join(mod, '.git'), join(mod, 'common/git'), 'junction');
    }
    const { refused } = await agentOn(mod, { args: ['--dependency', join(mod, 'base')] });
    const linked = {
      outside_workspace: ['out/b.txt', 'OUT/b.txt', 'dangling/b.txt'],
      not_mod_content: ['common/git/b.txt'],
    };
    const direct = {
      outside_workspace: ['../a.txt', '..\\a.txt', join(outside, 'b.txt')],
      not_mod_content: [
        '.git/b.txt',
        '.GIT/b.txt',
        '.vscode/tasks.json',
        '.github/workflows/a.yml',
        'base/events/b.txt',
        'AGENTS.md',
        'requirements.txt',
        'a.code-workspace',
        'events/run.bat',
      ],
      invalid_target: [
        'events/CON.txt',
        'nul/a.txt',
        'events./a.txt',
        'events/a.txt:stream.txt',
        'events/a?.txt',
        'events',
        `${EVENTS}/a.txt`,
      ],
    };
    for (const [code, paths] of Object.entries(how === 'directly' ? direct : linked)) {
      for (const target of paths) {
        await refused(code, 'deploy_mod_asset', {
          sourcePath: 'source.txt',
          targetRelativePath: target,
          overwrite: true,
        });
        if (target !== 'events') await refused(code, 'edit_script', { filePath: target, content: '' });
      }
    }
    await refused('outside_workspace', 'deploy_mod_asset', {
      sourcePath: how === 'directly' ? join(outside, 'a.txt') : 'out/a.txt',
      targetRelativePath: 'events/b.txt',
    });
    expect(readdirSync(outside)).toEqual(['a.txt']);
  });

  it('to the spelling that exists, so that no twin is made', async () => {
    const { done, refused, mod } = await agent();
    await refused('target_exists', 'edit_script', { filePath: EVENTS.toUpperCase(), content: '' });
    expect((await done('edit_script', { filePath: 'Events\\New.txt', content: '' })).writtenFiles).toEqual([
      'events/New.txt',
    ]);
    expect(readdirSync(mod)).not.toContain('Events');
  });

  it('away from an opened game', async () => {
    const game = join(tempFolder(), 'steamapps/common/Stellaris');
    mkdirSync(game, { recursive: true });
    for (const folder of ['common', 'events', 'localisation'])
      cpSync(join(EXAMPLE_MOD, folder), join(game, folder), { recursive: true });
    for (const file of ['stellaris.exe', 'checksum_manifest.txt']) appendFileSync(join(game, file), '');
    const { refused, manifest } = await agentOn(game);
    expect(manifest.project.kind).toBe('vanilla');
    await refused('not_mod_content', 'edit_script', inImmediate(''));
  });
});

it('deploy_mod_asset copies bytes, overwrites only when asked, and is undone', async () => {
  const art = Buffer.from([0, 255, 13, 10, 200]);
  const { done, refused, mod } = await agent({
    '.cwtools/new.dds': art,
    'gfx/a.dds': 'old',
    'broken.txt': 'a = {',
    '.agent/keys.txt': 'key = secret',
  });
  const before = snapshot(mod);
  const args = { sourcePath: '.cwtools/new.dds', targetRelativePath: 'gfx/a.dds' };
  await refused('target_exists', 'deploy_mod_asset', args);
  for (const sourcePath of ['.vscode/settings.json', '.agent/keys.txt']) {
    await refused('not_mod_content', 'deploy_mod_asset', { sourcePath, targetRelativePath: 'gfx/b.txt' });
  }
  await refused('source_not_found', 'deploy_mod_asset', { ...args, sourcePath: 'none.dds' });
  await refused('validation_failed', 'deploy_mod_asset', {
    sourcePath: 'broken.txt',
    targetRelativePath: 'events/b.txt',
  });
  expect(await done('deploy_mod_asset', { ...args, overwrite: true })).toMatchObject({
    finalPath: 'gfx/a.dds',
    writtenFiles: ['gfx/a.dds'],
  });
  expect(readFileSync(join(mod, 'gfx/a.dds'))).toEqual(art);
  await done('undo_last_write');
  expect(snapshot(mod)).toEqual(before);
});

describe('remove_ignored_diagnostic', () => {
  const SETTINGS = '.vscode/settings.json';
  const settings = (list: string) =>
    `${BOM}{\r\n  // é\r\n  "cwtools.game": "stellaris",\r\n  "cwtools.errors.ignore": ${list},\r\n}`;
  const remove = { diagnosticKey: 'CW001', reason: 'Braces matter' };

  it.each([
    ['["CW001"]', '[]'],
    ['["cw001", "CW100", "CW001"]', '["CW100"]'],
    ['[\r\n    "CW001",\r\n    // why\r\n    "CW100"\r\n  ]', '[\r\n    // why\r\n    "CW100"\r\n  ]'],
    ['[\r\n    "CW100", // why\r\n    "CW001"\r\n  ]', '[\r\n    "CW100" // why\r\n  ]'],
  ])('takes it out of %j, and the diagnostic shows again', async (before, after) => {
    const { done, refused, read, tool, auditLog } = await agent({ [SETTINGS]: settings(before), 'events/b.txt': '}' });
    const errors = async () => (await tool('get_diagnostics', { file: 'events/b.txt' })).data?.errorCount;
    expect(await errors()).toBe(0);
    await done('remove_ignored_diagnostic', remove);
    expect(read(SETTINGS)).toBe(settings(after));
    // New settings load the project again.
    await expect.poll(errors, POLL).toBe(1);
    expect(auditLog()[0].summary).toContain('Braces matter');
    await refused('not_ignored', 'remove_ignored_diagnostic', remove);
    await done('undo_last_write');
    expect(read(SETTINGS)).toBe(settings(before));
  });
});

it('undo survives a restart, and read-only refuses every write tool', async () => {
  const [mod, storage] = [exampleMod(), tempFolder()];
  const before = snapshot(mod);
  const first = await agentOn(mod, { storage });
  await first.done('edit_script', inImmediate(''));
  const writeTools = (await first.rpc('tools/list')).result.tools.filter(
    ({ annotations }) => !annotations.readOnlyHint,
  );
  expect(writeTools.length).toBeGreaterThanOrEqual(9);
  await first.stop();

  const readOnly = await agentOn(mod, { storage, args: ['--read-only'] });
  for (const { name } of writeTools) await readOnly.refused('read_only', name);
  await readOnly.stop();

  await (await agentOn(mod, { storage })).done('undo_last_write');
  expect(snapshot(mod)).toEqual(before);
});

it('the record of a new script names its file', async () => {
  const { done, auditLog } = await agent();
  await done('edit_script', { filePath: 'events/harbour.txt', content: '# new' });
  expect(auditLog()[0].summary).toBe('Create harbour.txt');
});
