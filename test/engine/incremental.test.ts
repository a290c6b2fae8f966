import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openEngine, type Engine } from '../../src/engine/api';
import { FLOW_LINTS } from '../../src/engine/lints/flow/link';
import type { LiveEngine } from '../../src/engine/live-engine';
import { engineOn } from '../support/engine';
import { BOM, writeFiles } from '../support/files';
import { FLOW_RULES } from '../support/flow-rules';
import { checkOnce, DOCK_RULES, later, stateOf } from './docks';

const name = fc.constantFrom('ant', 'bee', 'cow', 'Bee');
const from = (...templates: string[]) =>
  fc.tuple(fc.constantFrom(...templates), name, name).map(([text, a, b]) => text.replaceAll('%', a).replaceAll('&', b));
const lines = (line: fc.Arbitrary<string>) => fc.array(line, { maxLength: 4 }).map((each) => each.join('\n'));
const effects = lines(
  from(
    'set_flag = %',
    'clear_flag = %',
    'set_flag = $X$',
    'set_flag = %_$X$',
    'clear_flag = %_&',
    'build = %',
    'home = { build = % }',
    'fire = %',
    'fire = $X$',
    'inherit = %',
    'moor = %',
    'call = n.%',
    'show = "gfx/%.dds"',
    'do_% = yes',
    'do_% = { X = & }',
    'at:% = { set_flag = & }',
    'inline_script = %',
    'inline_script = { script = % X = & }',
    'inline_script = step_@[ % ]',
    'set_flga = %',
    'build = %s',
    'do_%s = maybe',
    'inline_script = step_@%',
    'moor = @%',
    '# cwtools-ignore CW240',
    '',
  ),
);
const blocks = (head: string, body: fc.Arbitrary<string>) =>
  lines(fc.tuple(from(head), body, fc.constantFrom('}', '}', '}', '}', '')).map((parts) => parts.join('\n')));
const texts = lines(from(' %: "$&$"', ' %_hint: "x"', ' n.%.t: "[%]"', ' %: "open', '%')).map(
  (body) => `${BOM}l_english:\n${body}\n`,
);
const CONTENTS: [string[], fc.Arbitrary<string>][] = [
  [['events/a.txt', 'events/b.txt'], blocks('country_event = { id = n.% title = n.&.t', effects)],
  [
    ['common/docks/a.txt', 'common/docks/deep/b.txt'],
    blocks('% = {', lines(from('armed = yes', 'like = %', 'berth = %', 'share = 1', '%_speed = 1'))),
  ],
  [['common/scripted_effects/a.txt', 'common/scripted_effects/b.txt'], blocks('do_% = {', effects)],
  [['ant', 'bee', 'step_1'].map((script) => `common/inline_scripts/${script}.txt`), effects],
  [['common/scripted_variables/a.txt'], lines(from('@% = 1', '@% = 2'))],
  [['localisation/a_l_english.yml', 'localisation/b_l_english.yml'], texts],
  [['gfx/ant.dds', 'gfx/bee.dds'], fc.constant('')],
];
const file = fc.oneof(
  ...CONTENTS.map(([paths, text]) =>
    fc.record({ path: fc.constantFrom(...paths), other: fc.constantFrom(...paths), text }),
  ),
);
const change = fc.record({
  file,
  how: fc.constantFrom('write', 'write', 'write', 'type', 'delete', 'rename', 'judge', 'commit', 'commit another'),
});

function apply(engine: Engine, root: string, { file: { path, other, text }, how }) {
  const absolute = join(root, path);
  if (how === 'judge') return void engine.judge([{ file: absolute, content: text }]);
  if (how.startsWith('commit')) {
    const judged = { [other]: text, [path]: text };
    engine.judge(Object.keys(judged).map((each) => ({ file: join(root, each), content: Buffer.from(text) })));
    writeFiles(root, how === 'commit' ? judged : { [other]: text, [path]: text.slice(0, text.length / 2) });
    return engine.refresh([absolute, join(root, other)], true);
  }
  if (how === 'delete') rmSync(absolute, { force: true });
  else if (how === 'rename') {
    writeFiles(root, { [other]: '' });
    if (existsSync(absolute)) renameSync(absolute, join(root, other));
  } else {
    if (how === 'type') {
      engine.setBuffer(absolute, text.slice(0, text.length / 2), true);
      engine.summary();
      engine.setBuffer(absolute, text, true);
      engine.summary();
    }
    writeFiles(root, { [path]: text });
    engine.closeBuffer(absolute);
  }
  engine.refresh();
}

const BASE = {
  'game/common/docks/a.txt': 'ant = { armed = yes }\ncow = { }',
  'game/common/inline_scripts/bee.txt': 'fire = cow',
  // What these resolve to depends on the mod.
  'game/events/b.txt': 'country_event = { id = n.cow call = n.ant set_flag = cow }',
  'game/events/own.txt': `country_event = { id = n.game title = n.bee.t inline_script = bee inline_script = ant
    do_ant = { X = cow } do_bee = yes home = { build = bee } clear_flag = ant moor = bee show = "gfx/ant.dds" }`,
  'game/common/docks/own.txt': 'heir = { like = bee }',
  'game/localisation/own_l_english.yml': `${BOM}l_english:\n own: "$ant$"`,
};

describe.each([
  ['without the game', {}],
  ['with the game', BASE],
])('%s', (_, base) => {
  const numRuns = Number(process.env.PROPERTY_RUNS ?? 25);
  const scenario = [
    fc.array(file, { minLength: 6, maxLength: 14 }),
    fc.array(change, { minLength: 4, maxLength: 10 }),
  ] as const;
  const start = (files) =>
    engineOn({
      'rules/a.cwt': DOCK_RULES,
      ...base,
      ...Object.fromEntries(files.map(({ path, text }) => [path, text])),
    });

  test('after random changes, the state equals a fresh load', () => {
    const property = fc.property(...scenario, (files, changes) => {
      const { engine, root } = start(files);
      engine.summary();
      for (const each of changes) {
        apply(engine, root, each);
        expect(stateOf(engine)).toEqual(stateOf(openEngine(engine.plan)));
      }
    });
    fc.assert(property, { seed: 7, numRuns, endOnFailure: true });
  });

  test('after random changes between runs, a cached run equals an uncached one', () => {
    const property = fc.property(...scenario, (files, changes) => {
      const { engine, root, folder } = start(files);
      const plan = { ...engine.plan, cacheFolder: join(folder, 'cache') };
      later(() => checkOnce(plan));
      expect(readdirSync(plan.cacheFolder)).toHaveLength(base === BASE ? 2 : 1);
      for (const each of changes) {
        apply(engine, root, each);
        expect(later(() => checkOnce(plan)).state).toEqual(stateOf(openEngine(engine.plan)));
      }
    });
    fc.assert(property, { seed: 11, numRuns, endOnFailure: true });
  });

  test('typing at any point of a first load shows what a fresh load would, and leaves a cache that does too', () => {
    const typed = fc.array(fc.record({ file, afterSteps: fc.nat(40) }), { minLength: 3, maxLength: 8 });
    // These need the checks of other files.
    const linked = ['CW380', ...FLOW_LINTS.flatMap(({ reports }) => reports.map(({ code }) => code))];
    const ofCheck = (all) => all?.filter(({ code, fades }) => !fades && !linked.includes(code));
    let shownEarly = 0;
    const property = fc.property(scenario[0], typed, (files, edits) => {
      const { engine: plain, root, folder } = start(files);
      const plan = { ...plain.plan, cacheFolder: join(folder, 'cache') };
      const engine = later(() => openEngine(plan));
      for (const { file, afterSteps } of edits) {
        const path = join(root, file.path);
        for (const each of [engine, plain]) each.setBuffer(path, file.text, true);
        later(() => Array.from({ length: afterSteps }, () => engine.work(0)));
        const soFar = engine.isIndexed && engine.loading ? ofCheck(engine.diagnosticsSoFar(path)) : undefined;
        // Its callers report in an inline script, and their checks come later.
        if (!soFar || path.includes('inline_scripts')) continue;
        expect(soFar).toEqual(ofCheck(plain.diagnostics(path)));
        shownEarly++;
      }
      expect(later(() => stateOf(engine))).toEqual(stateOf(plain));
      later(() => engine.saveCache());
      expect(later(() => checkOnce(plan)).state).toEqual(stateOf(openEngine(plain.plan)));
    });
    fc.assert(property, { seed: 13, numRuns, endOnFailure: true });
    expect(shownEarly).toBeGreaterThan(0);
  });
});

test('a word that is found by name alone leads to a definition first, whichever file was indexed last', () => {
  const files = {
    'common/docks/a.txt': 'ant = { }',
    'events/a.txt': 'country_event = { id = n.1 set_flag = ant }',
    'events/b.txt': 'country_event = { id = n.2 odd = ant }',
  };
  const { engine, root } = engineOn({ 'rules/a.cwt': DOCK_RULES, ...files });
  const place = { file: join(root, 'events/b.txt'), position: { line: 0, character: 34 } };
  for (const path of ['common/docks/a.txt', 'events/a.txt']) {
    for (const text of ['', files[path]]) {
      engine.setBuffer(join(root, path), text, true);
      engine.summary();
    }
    expect(engine.query('definition', place)[0].file).toBe(join(root, 'common/docks/a.txt'));
  }
});

describe('only what an edit affects is checked again', () => {
  const rechecked = (text: string) => {
    const { engine, root } = engineOn({
      'rules/a.cwt': DOCK_RULES,
      'common/docks/a.txt': 'ant = { }',
      'events/uses_ant.txt': 'country_event = { id = n.1 fire = ant }',
      'events/uses_bee.txt': 'country_event = { id = n.2 fire = bee }',
    });
    engine.summary();
    const { project } = engine as LiveEngine;
    const { files } = project.workspace;
    const before = files.map((each) => project.summary(each).reported);
    engine.setBuffer(join(root, 'common/docks/a.txt'), text, true);
    engine.summary();
    return files
      .filter((each, i) => project.summary(each).reported !== before[i])
      .map((each) => each.path)
      .sort();
  };

  test('a comment touches no other file', () => expect(rechecked('# note\nant = { }')).toEqual(['common/docks/a.txt']));
  test('a new subtype touches the files that name the definition', () =>
    expect(rechecked('ant = { armed = yes }')).toEqual(['common/docks/a.txt', 'events/uses_ant.txt']));
});

test('typing in a localisation file gives the same as reading it afresh', () => {
  const piece = fc.constantFrom(
    '\n',
    '\r\n',
    ' ant: "',
    ' bee:0 "$ant$"\n',
    '"',
    '$cow$',
    '$bee$',
    '[Root.Nope]',
    '#',
    ':',
    'l_english:',
    '\u0007',
    '名',
    '',
  );
  const keystroke = fc.record({ at: fc.nat(), removed: fc.nat(6), piece });
  const property = fc.property(
    fc.boolean(),
    fc.array(keystroke, { minLength: 5, maxLength: 25 }),
    (closedWorld, keystrokes) => {
      const path = 'localisation/a_l_english.yml';
      let text = 'l_english:\n ant: "a $bee$"\n bee: "b $gone$"\n odd line\n cow: "c $cow$"\n last: "$ant$"';
      const { engine, root } = engineOn({ 'rules/a.cwt': DOCK_RULES, [path]: BOM + text }, { closedWorld });
      for (const { at, removed, piece } of keystrokes) {
        engine.summary();
        text = text.slice(0, at % (text.length + 1)) + piece + text.slice((at % (text.length + 1)) + removed);
        const fresh = openEngine(engine.plan);
        for (const each of [engine, fresh]) each.setBuffer(join(root, path), text, true);
        expect(stateOf(engine)).toEqual(stateOf(fresh));
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: Number(process.env.PROPERTY_RUNS ?? 40), endOnFailure: true });
});

test('changes far apart in a large localisation file give the same as reading it afresh', () => {
  const path = 'localisation/a_l_english.yml';
  const line = (i) => (i % 97 === 0 ? 'odd line' : ` key_${i}: "$key_${(i * 7) % 1520}$ ${'text '.repeat(40)}"`);
  const piece = fc.constantFrom('', '\n', '"', ' new: "$gone$"\n', '\r\n odd\r\n');
  const splice = fc.record({ at: fc.nat(999), removed: fc.constantFrom(0, 3, 700), piece });
  const writes = fc.array(fc.array(splice, { minLength: 2, maxLength: 24, size: 'max' }), {
    minLength: 2,
    maxLength: 2,
  });
  const property = fc.property(fc.boolean(), writes, (closedWorld, all) => {
    let text = `l_english:\n${Array.from({ length: 1500 }, (_, i) => line(i)).join('\n')}`;
    const { engine, root } = engineOn({ 'rules/a.cwt': DOCK_RULES, [path]: BOM + text }, { closedWorld });
    for (const splices of all) {
      engine.summary();
      for (const { at, removed, piece } of splices) {
        const offset = Math.ceil(((at + 1) / 1000) * text.length);
        text = text.slice(0, offset) + piece + text.slice(offset + removed);
      }
      writeFiles(root, { [path]: BOM + text });
      engine.refresh();
      expect(stateOf(engine)).toEqual(stateOf(openEngine(engine.plan)));
    }
  });
  fc.assert(property, { seed: 5, numRuns: Number(process.env.PROPERTY_RUNS ?? 12), endOnFailure: true });
});

describe('an edit checks again only the files that it can affect', () => {
  const rechecked = (engine: Engine, root: string, path: string, text: string) => {
    engine.summary();
    const { project } = engine as LiveEngine;
    const { files } = project.workspace;
    const before = files.map((file) => project.summary(file).reported);
    engine.setBuffer(join(root, path), text, true);
    engine.summary();
    return files
      .filter((file, i) => project.summary(file).loaded && project.summary(file).reported !== before[i])
      .map((file) => file.path)
      .sort();
  };

  test('a new name matters to a wrong word only when it could be suggested for it', () => {
    const docks = 'common/docks/a.txt';
    const { engine, root } = engineOn(
      { 'rules/a.cwt': DOCK_RULES, [docks]: '', 'events/a.txt': 'event = { id = a home = { build = harbuor } }' },
      { closedWorld: true },
    );
    const message = () => engine.diagnostics(join(root, 'events/a.txt')).find(({ code }) => code === 'CW240')!.message;
    expect(rechecked(engine, root, docks, 'lighthouse = { }')).toEqual([docks]);
    expect(rechecked(engine, root, docks, 'Harbour = { }')).toEqual([docks, 'events/a.txt']);
    expect(message()).toContain('Did you mean "Harbour"?');
    expect(rechecked(engine, root, docks, 'lighthouse = { }')).toEqual([docks, 'events/a.txt']);
    expect(message()).not.toContain('Did you mean');
  });

  test('an edit of a scripted effect matters to its callers when it changes the scopes that it needs', () => {
    const effects = 'common/scripted_effects/a.txt';
    const { engine, root, problems } = engineOn({
      'rules/a.cwt': DOCK_RULES,
      [effects]: 'mark = { set_flag = a }',
      'events/a.txt': 'event = { id = e is_triggered_only = yes mark = yes }',
    });
    expect(rechecked(engine, root, effects, 'mark = { set_flag = b set_flag = c }')).toEqual([effects]);
    expect(problems()).toEqual([]);
    expect(rechecked(engine, root, effects, 'mark = { build = pier }')).toEqual([effects, 'events/a.txt']);
    expect(problems()).toEqual(['events/a.txt:1 CW247']);
  });

  test('a constant matters to the inline scripts whose path is worked out from it', () => {
    const constants = 'common/scripted_variables/a.txt';
    const { engine, root, problems } = engineOn(
      {
        'rules/a.cwt': DOCK_RULES,
        [constants]: '@level = @base @base = 0',
        'common/inline_scripts/step_0.txt': '',
        'events/a.txt': 'event = { id = a is_triggered_only = yes inline_script = step_@level }',
      },
      { closedWorld: true },
    );
    expect(rechecked(engine, root, constants, '@level = @base @base = 0 @other = 1')).toEqual([constants]);
    expect(problems()).toEqual([]);
    expect(rechecked(engine, root, constants, '@level = @base @base = 1')).toEqual([constants, 'events/a.txt']);
    expect(problems()).toEqual(['events/a.txt:1 CW274']);
  });
});

test('after random changes to calls and saved scopes, the state equals a fresh load, cached or not', () => {
  const steps = fc
    .array(
      from(
        'save_scope_as = %',
        'capital = { save_scope_as = % }',
        'save_temporary_scope_as = %',
        'scope:% = { add_port = 1 }',
        'annex = scope:%',
        'capital = { save_scope_as = % } annex = scope:%',
        'if = { limit = { exists = scope:% has_flag = & } do_& = yes }',
        'do_% = yes',
        'capital = { do_% = { X = & } }',
        'do_$X$ = yes',
        'add_treasury = 1',
        'add_port = $X$',
        'set_flag = %',
        'trigger_event = n.%',
        'capital = { trigger_event = { id = n.% days = 1 } }',
      ),
      { maxLength: 4 },
    )
    .map((each) => each.join('\n'));
  const kinds: [string, string, string][] = [
    ['events', 'n.% = { immediate = {', '} }'],
    ['common/scripted_effects', 'do_% = {', '}'],
    ['common/on_actions', 'on_% = { events = { n.& } effect = {', '} }'],
  ];
  const flowFile = fc.oneof(
    ...kinds.map(([folder, head, tail]) => {
      const path = fc.constantFrom(`${folder}/a.txt`, `${folder}/b.txt`);
      const text = lines(fc.tuple(from(head), steps).map((parts) => `${parts.join('\n')}\n${tail}`));
      return fc.record({ path, other: path, text });
    }),
  );
  const changes = fc.array(fc.record({ file: flowFile, how: fc.constantFrom('write', 'type', 'delete', 'rename') }), {
    minLength: 4,
    maxLength: 8,
  });
  const codes = new Set<string>();
  const property = fc.property(fc.array(flowFile, { minLength: 8, maxLength: 12 }), changes, (files, all) => {
    const { engine, root, folder } = engineOn(
      {
        ...FLOW_RULES,
        'game/common/scripted_effects/00.txt':
          'do_cow = { annex = scope:cow do_ant = yes }\ndo_ant = { }\ndo_bee = { }',
        ...Object.fromEntries(files.map(({ path, text }) => [path, text])),
      },
      { game: 'vic3' },
    );
    const cached = { ...engine.plan, cacheFolder: join(folder, 'cache') };
    engine.summary();
    for (const each of all) {
      apply(engine, root, each);
      const fresh = stateOf(openEngine(engine.plan));
      expect(stateOf(engine)).toEqual(fresh);
      expect(later(() => checkOnce(cached)).state).toEqual(fresh);
      for (const { code } of fresh.diagnostics.flatMap(({ diagnostics }) => diagnostics)) codes.add(code);
    }
  });
  fc.assert(property, { seed: 3, numRuns: Number(process.env.PROPERTY_RUNS ?? 15), endOnFailure: true });
  expect([...codes]).toEqual(expect.arrayContaining(['CW220', 'CW247', 'CW300', 'CW302', 'CW303', 'CW310']));
});
