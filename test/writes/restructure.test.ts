import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXAMPLE_RULES } from '../support/bridge';
import { BOM, tempFolder } from '../support/files';
import { agent, ENGLISH, EVENTS } from './agent';
import { snapshot } from './snapshot';

const GERMAN = 'localisation/german/more_l_german.yml';
const latin1 = (text: string) => Buffer.from(text, 'latin1');

test('rename_symbol changes script and texts as one write, keeps every other byte, and lists doubtful places', async () => {
  const odd = 'common/scripted_effects/odd.txt';
  const call = (id: string) => latin1(`odd = { set_country_flag = "caf\xe9" country_event = { id = ${id} } }\r\n`);
  const notes = 'common/unruled/notes.txt';
  const { done, refused, read, mod } = await agent({
    [odd]: call('lighthouse.2'),
    [notes]: 'a = { b = lighthouse.2 }',
  });
  const before = snapshot(mod);
  const rename = { name: 'lighthouse.2', newName: 'lighthouse.20' };
  expect((await done('rename_symbol', { ...rename, mode: 'preview' })).diffs.join()).toContain('+\tid = lighthouse.20');
  expect(snapshot(mod)).toEqual(before);

  expect((await done('rename_symbol', rename)).doubtful).toEqual([{ file: notes, line: 1, text: read(notes) }]);
  expect(readFileSync(join(mod, odd))).toEqual(call('lighthouse.20'));
  expect(read(ENGLISH)).toContain('lighthouse.20.name:');
  expect(read(EVENTS) + read(ENGLISH)).not.toMatch(/lighthouse\.2\b/);
  await done('undo_last_write');
  expect(snapshot(mod)).toEqual(before);

  await done('rename_symbol', { ...rename, includeDoubtful: true });
  expect(read(notes)).toBe('a = { b = lighthouse.20 }');
  await refused('rename_refused', 'rename_symbol', { name: 'lighthouse.1', newName: 'lighthouse.3' });
  await refused('definition_not_found', 'rename_symbol', rename);
});

test('an error that the old name had does not stop its rename', async () => {
  const file = 'events/twice.txt';
  const twice = (id: string) =>
    `namespace = sea\n${`country_event = { id = ${id} is_triggered_only = yes }\n`.repeat(2)}`;
  const { tool, done, read } = await agent({ [file]: twice('sea.1') });
  expect((await tool('get_diagnostics', { file, severity: 'error' })).data.diagnostics[0].message).toContain('sea.1');
  await done('rename_symbol', { name: 'sea.1', newName: 'sea.2' });
  expect(read(file)).toBe(twice('sea.2'));
});

test('a definition moves with its namespace and constants, and is deleted only when unused', async () => {
  const event =
    'country_event = { id = sea.1 is_triggered_only = yes immediate = { country_event = { id = sea.2 days = @wait } } } # first';
  const second = 'country_event = { id = sea.2 is_triggered_only = yes }\n';
  const head = 'namespace = sea\n@wait = 5\n@other = 1\n';
  const { done, refused, read } = await agent({
    'events/sea.txt': `${head}${event}\n${second}`,
    'events/clash.txt': '@wait = 6\n',
  });
  await refused('invalid_arguments', 'move_definition', { name: 'sea.1', newPath: 'events/clash.txt' });
  await refused('invalid_arguments', 'move_definition', { name: 'sea.1', newPath: 'common/scripted_effects/a.txt' });
  await done('move_definition', { name: 'sea.1', newPath: 'events/new.txt' });
  expect([read('events/sea.txt'), read('events/new.txt')]).toEqual([
    head + second,
    `namespace = sea\n@wait = 5\n${event}\n`,
  ]);

  expect((await refused('still_used', 'delete_definition', { name: 'sea.2' })).error.message).toContain(
    'events/new.txt:3',
  );
  await refused('still_used', 'delete_file', { filePath: 'events/sea.txt' });
  await done('delete_definition', { name: 'sea.1' });
  await done('delete_definition', { name: 'sea.2' });
  expect(read('events/sea.txt')).toBe(head);
});

test('files move and go, and undo brings them back', async () => {
  const { done, refused, read, mod } = await agent({ 'events/empty.txt': '# nothing\n' });
  const [before, text] = [snapshot(mod), read(EVENTS)];
  await refused('target_exists', 'move_file', { filePath: EVENTS, newPath: 'events/empty.txt' });
  await refused('outside_workspace', 'move_file', { filePath: EVENTS, newPath: '../away.txt' });
  await done('move_file', { filePath: EVENTS, newPath: 'events/moved.txt' });
  await done('delete_file', { filePath: 'events/empty.txt' });
  expect([read('events/moved.txt'), existsSync(join(mod, EVENTS)), existsSync(join(mod, 'events/empty.txt'))]).toEqual([
    text,
    false,
    false,
  ]);
  await done('undo_last_write');
  await done('undo_last_write');
  expect(snapshot(mod)).toEqual(before);
});

test('nested definitions are edited, cloned, moved and deleted by their names', async () => {
  const rules = tempFolder({
    'nested.cwt': `types = {
      type[focus] = { path = "game/common/focus" skip_root_key = tree name_field = id ## type_key_filter = focus
      }
      type[idea] = { path = "game/common/ideas" skip_root_key = { ideas any } }
    }`,
  });
  cpSync(EXAMPLE_RULES, rules, { recursive: true });
  const [filePath, ideas] = ['common/focus/a.txt', 'common/ideas/a.txt'];
  const tree = (...focuses: string[]) =>
    `tree = {\n\tid = t\n${focuses.map((each) => `\tfocus = { ${each} }\n`).join('\n')}}\n`;
  const { done, refused, read, begin, finish } = await agent(
    { [filePath]: tree('id = a cost = 1'), [ideas]: 'ideas = {\n\tcountry = {\n\t\tcalm = { }\n\t}\n}\n' },
    { rules },
  );
  const transactionId = await begin();
  for (const operation of [
    { operation: 'clone_definition', source: 'a', newSymbol: 'b' },
    { operation: 'set_definition_field', target: 'b', path: [{ key: 'cost' }], value: { kind: 'number', value: 2 } },
  ])
    await done('typed_pdx_write', { filePath, operation, mode: 'stage', transactionId });
  await finish(transactionId);
  expect(read(filePath)).toBe(tree('id = a cost = 1', 'id = b cost = 2'));

  await refused('invalid_arguments', 'move_definition', { name: 'b', newPath: 'common/focus/b.txt' });
  await done('delete_definition', { name: 'b' });
  expect(read(filePath)).toBe('tree = {\n\tid = t\n\tfocus = { id = a cost = 1 }\n\n}\n');
  const original = read(ideas);
  await done('move_definition', { name: 'calm', newPath: 'common/ideas/b.txt' });
  expect(read('common/ideas/b.txt')).toBe(original);
});

test('apply_quick_fix mends a diagnostic', async () => {
  const filePath = 'common/scripted_effects/typo.txt';
  const { done, refused, read } = await agent({ [filePath]: 'typo = {\n\tset_contry_flag = a\n}\n' });
  await refused('fix_not_found', 'apply_quick_fix', { filePath, line: 0 });
  const { error } = await refused('fix_not_found', 'apply_quick_fix', { filePath, line: 1, title: 'Other' });
  expect(error.message).toContain('"Change to set_country_flag"');
  expect(await done('apply_quick_fix', { filePath, line: 1 })).toMatchObject({ removedCount: 1 });
  expect(read(filePath)).toBe('typo = {\n\tset_country_flag = a\n}\n');
});

test('missing translations are listed, checked against their source, and written beside it', async () => {
  const source = '§YPay§! $AMOUNT|0$ to [Root.GetName] for $done$';
  const { tool, done, refused, read } = await agent({
    [ENGLISH]: `${BOM}l_english:\n done:0 "Done"\n copy:0 "Copy"\n other:0 "Other"\n`,
    'localisation/english/more_l_english.yml': `${BOM}l_english:\n pay:0 "${source}"\n`,
    'localisation/german/old_l_german.yml': `${BOM}l_german:\n copy:0 "Copy"\n other:0 "Andere"\n`,
  });
  const work = async (more = {}) => (await tool('get_translation_work', { language: 'german', ...more })).data.entries;
  expect(await work()).toEqual([
    { key: 'done', value: 'Done' },
    { key: 'pay', value: source },
  ]);
  expect(await work({ includeCopies: true })).toContainEqual({ key: 'copy', value: 'Copy' });

  const write = (...entries: string[][]) => ({
    language: 'l_german',
    entries: entries.map(([key, value]) => ({ key, value })),
  });
  const { error } = await refused('markup_mismatch', 'write_localisation', write(['pay', 'Zahle $BETRAG$ für $done$']));
  expect(error.message).toContain('pay lacks §Y, lacks §!, lacks $AMOUNT$, lacks [Root.GetName], adds $BETRAG$');
  const pay = ['pay', '[Root.GetName] $AMOUNT|0$ für $done$ §Yzahlen§!'];
  expect((await tool('write_localisation', write(pay, ['copy', 'Kopie']))).warnings.join()).toContain(
    'pay shows $done$',
  );
  expect(read(GERMAN)).toBe(`${BOM}l_german:\n pay:0 "${pay[1]}"\n`);
  expect(read('localisation/german/old_l_german.yml')).toContain('copy:0 "Kopie"');
  await done('write_localisation', { ...write(['done', 'Fertig $X$']), acceptMarkupChanges: true });
  expect(await work({ includeCopies: true })).toEqual([]);
  await refused('invalid_arguments', 'write_localisation', write(['unheard_of', 'Neu']));
});
