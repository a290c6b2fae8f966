import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InlineScripts } from '../../src/engine/expand/inline-scripts';
import type { LiveEngine } from '../../src/engine/live-engine';
import { engineOn } from '../support/engine';

const SCRIPTS = ['s_0', 's_1', 's_2', 'empty'];
const script = fc.constantFrom(...SCRIPTS, 's_@n', 's_$X$', 'absent');
const argument = fc.constantFrom(
  '',
  'X = 1',
  'X = 2',
  'X = $X$',
  'X = @[ n + 1 ]',
  'code = "a = $X$" X = 0',
  'X = "1 more = 2"',
);
const call = fc.tuple(script, argument).map(([name, given]) => `inline_script = { script = ${name} ${given} }`);
const statement = fc.oneof(
  call,
  call.map((inner) => `block = { before = 1 ${inner} after = 1 }`),
  fc.constantFrom('a = $X$', 'b_$X|none$ = { c = 1 }', '$code$'),
);
const body = (most: number) => fc.array(statement, { maxLength: most }).map((statements) => statements.join('\n'));
const host = fc.tuple(fc.constantFrom('', '@n = 1', '@n = 2'), body(4)).map((parts) => parts.join('\n'));

test('what a file pastes does not depend on the files that were expanded before it', () => {
  const property = fc.property(
    fc.tuple(body(2), body(2), body(2)),
    fc.array(host, { minLength: 4 }),
    (scripts, hosts) => {
      const { engine } = engineOn({
        'common/scripted_variables/a.txt': '@n = 0',
        ...Object.fromEntries(SCRIPTS.map((name, i) => [`common/inline_scripts/${name}.txt`, scripts[i] ?? ''])),
        ...Object.fromEntries(hosts.map((text, i) => [`events/${i}.txt`, text])),
      });
      engine.summary();
      const { project } = engine as LiveEngine;
      const shape = ({ tree, pastes, uncheckedCalls, sources }) => [
        tree.nodes.join(),
        sources?.join(),
        pastes,
        uncheckedCalls,
      ];
      for (const file of project.workspace.files.filter(({ key }) => key.startsWith('events/'))) {
        const alone = new InlineScripts(project, project.constants, 'common/inline_scripts').expand(
          file,
          project.tree(file),
        );
        expect(shape(project.script(file))).toEqual(shape(alone));
      }
    },
  );
  fc.assert(property, { seed: 11, numRuns: Number(process.env.PROPERTY_RUNS ?? 40) });
});

test.each(['inline_script = section', 'inline_script = { script = code code = "[[FLAG] add = 1 ]" }'])(
  'a section that is pasted by %s names a parameter',
  (call) => {
    const { problems } = engineOn({
      'rules/a.cwt': `types = { type[scripted_effect] = { path = common/scripted_effects } type[thing] = { path = common/things } }
        thing = { <scripted_effect> = { enum[scripted_effect_params] = scalar } }`,
      'game/common/things/none.txt': '',
      'common/inline_scripts/section.txt': '[[FLAG] add = 1 ]',
      'common/inline_scripts/code.txt': '$code$',
      'common/scripted_effects/a.txt': `effect = { ${call} }`,
      'common/things/a.txt': 'right = { effect = { FLAG = yes } }\nwrong = { effect = { OTHER = yes } }',
    });
    expect(problems()).toEqual(['common/things/a.txt:2 CW262']);
  },
);

test('what is remembered of pastes does not grow with the edits of a file', () => {
  const text = (n: number) => `a = { inline_script = { script = s X = 0 } inline_script = { script = s X = ${n} } }`;
  const { engine, root } = engineOn({ 'common/inline_scripts/s.txt': 'b = $X$', 'events/a.txt': text(1) });
  for (let n = 2; n < 20; n++) {
    engine.setBuffer(`${root}/events/a.txt`, text(n), true);
    engine.summary();
  }
  expect((engine as any).project.inlineScripts.memory.known.size).toBe(2);
});
