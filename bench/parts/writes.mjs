import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { connectAgent } from './agent.mjs';
import { filesOf, median, ms, timed } from './figures.mjs';
import { eventsFile } from './language-server.mjs';

const ROUNDS = 9;

/** Every kind of validated write, one call straight after another. Each figure is a median. */
export async function timeWrites(bench) {
  const { mod, row } = bench;
  const { call, isReady, stop } = await connectAgent(bench);
  let times = {};

  /** Undefined, and not counted, for an operation that the game does not have. */
  async function timeCall(label, name, input) {
    let answer;
    const time = await timed(async () => (answer = await call(name, input)));
    if (/ is known for /.test(answer.error?.message ?? '')) return undefined;
    (times[label] ??= []).push(time);
    if (!answer.ok) throw new Error(`${name}: ${JSON.stringify(answer.error)}`);
    return answer.data;
  }

  /** Sets a file up, times the calls that `work` makes, and puts the file back. */
  async function inFile(what, filePath, ending, work) {
    const original = readFileSync(filePath);
    writeFileSync(filePath, Buffer.concat([original, Buffer.from(ending)]));
    await call('get_diagnostics', {});
    times = {};
    await work(filePath, original.toString('latin1'));
    const figures = Object.entries(times).map(([label, all]) => `${label} ${ms(median(all))}`);
    row(`${what} (${basename(filePath)}, ${Math.round(original.length / 1000)} KB)`, figures.join(', '));
    writeFileSync(filePath, original);
  }

  async function localise(filePath, text) {
    const keys = Array.from(text.matchAll(/^ *([\w.]+):\d* *"/gm), ([, key]) => key);
    // A small file has fewer keys than there are rounds.
    const keyAt = (index) => keys[index] ?? 'bench_0';
    for (let i = 0; i < ROUNDS; i++) {
      const input = (key) => ({ filePath, language: 'l_english', entries: [{ key, value: `Text ${i}` }] });
      await timeCall('preview', 'write_localisation', { ...input(`bench_${i}`), mode: 'preview' });
      await timeCall('new key', 'write_localisation', input(`bench_${i}`));
      await timeCall('changed key', 'write_localisation', input(keyAt(Math.floor((i * keys.length) / ROUNDS))));
      await timeCall('undo', 'undo_last_write', {});
      const farApart = [keyAt(i), `bench_last_${i}`].flatMap((key) => input(key).entries);
      await timeCall('a key at each end', 'write_localisation', { ...input(''), entries: farApart });
    }
  }

  async function replace(filePath) {
    for (let i = 0; i < ROUNDS; i++) {
      const input = { filePath, oldString: `# step ${i}\n`, newString: `# step ${i + 1}\n` };
      await timeCall('preview', 'edit_script', { ...input, mode: 'preview' });
      await timeCall('write', 'edit_script', input);
      await timeCall('undo', 'undo_last_write', {});
      await timeCall('write', 'edit_script', input);
    }
  }

  /** The operations need not suit the file, so whatever errors they add are accepted. */
  async function typed(filePath) {
    for (const operation of OPERATIONS) {
      const preview = await timeCall('preview', 'typed_pdx_write', { filePath, operation });
      if (!preview) continue;
      const acceptDiagnostics = [...new Set(preview.diagnostics.map(({ code }) => code))];
      const { transactionId } = (await call('candidate_transaction', { action: 'begin' })).data;
      const staged = { filePath, operation, mode: 'stage', transactionId, acceptDiagnostics };
      await timeCall('stage', 'typed_pdx_write', staged);
      for (const action of ['validate', 'commit'])
        await timeCall(action, 'candidate_transaction', { action, transactionId });
      await timeCall('undo', 'undo_last_write', {});
    }
  }

  const largest = (pattern) => filesOf(mod, pattern).sort((a, b) => b.size - a.size)[0]?.path;
  try {
    while (!(await isReady())) await pause(20);
    await pause(1000);
    const texts = largest(/_l_english\.yml$/);
    const scripts = [
      largest(/(^|\/)(common|events)\/.*\.txt$/),
      largest(/(^|\/)common\/scripted_triggers\/.*\.txt$/),
      largest(/\/.*\.txt$/),
    ].filter(Boolean);
    if (texts) await inFile('`write_localisation`', texts, '', localise);
    for (const file of new Set([eventsFile(mod), ...scripts]))
      await inFile('`edit_script`', file, '\n# step 0\n', replace);
    for (const file of new Set(scripts)) await inFile('`typed_pdx_write`', file, TARGET, typed);
  } finally {
    await stop();
  }
}

const TARGET = '\nbench_target = {\n\tbench_field = yes\n}\n';
const value = { kind: 'boolean', value: false };
const entry = { key: 'always', value };
const path = [{ key: 'bench_field' }];
const OPERATIONS = [
  { operation: 'clone_definition', source: 'bench_target', newSymbol: 'bench_clone' },
  ...Object.entries({
    set_definition_field: { path, value },
    delete_definition_field: { path },
    add_definition_field: { entry },
    add_event_call: { callType: 'country_event', eventId: 'bench.1' },
    add_event_option: { name: 'bench.1.a' },
    append_trigger_condition: { condition: entry },
    instantiate_inline_script: { script: 'bench/script' },
    add_scripted_effect_call: { script: 'bench_effect' },
    add_scripted_trigger_call: { script: 'bench_trigger' },
    add_on_action_entry: { entry },
    bind_event_target: { eventTarget: 'bench' },
    clear_event_target: { eventTarget: 'bench' },
    add_variable_transition: { transition: 'set_variable', variable: 'bench', value: 1 },
  }).map(([operation, rest]) => ({ operation, target: 'bench_target', ...rest })),
];
