import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openEngine } from '../../src/engine/api';
import { engineOn } from '../support/engine';
import { tempFolder } from '../support/files';
import { planFor } from '../support/plan';
import { diagnosticsOf, expectMarked } from './support';

const RULES_ONLY = { game: 'paradox', rulesOnly: true, closedWorld: true } as const;
const DECLARATIONS = `
  types = { type[dock] = { path = "game/common/docks" subtype[armed] = { } } }
  enums = { enum[hull] = { light } complex_enum[slot] = { name = { enum_name } } }
  single_alias[tree] = { branch = single_alias_right[tree] }
  alias[effect:build] = <dock>`;

test('names that no file declares', () => {
  const { engine } = expectMarked(
    {
      'types.cwt': DECLARATIONS,
      'docks.cwt': `dock = {
        a = <Dock> b = <dock.armed> c = x_enum[slot]_y d = single_alias_right[tree] e = value[anything]
        f = <modifier> g = enum[scripted_effect_params] alias_name[effect] = alias_match_left[effect]
        h = pre_<dokc> #! CW601
        <dock.arms> = enum[hul] #! CW601 CW601
        i = <port.armed> #! CW601
        j = single_alias_right[bush] #! CW601
        alias_name[trigger] = alias_match_left[trigger] #! CW601
      }
      alias[effect:<port>] = bool #! CW601`,
    },
    RULES_ONLY,
  );
  const [type, subtype] = diagnosticsOf(engine);
  expect(type).toMatchObject({ range: { start: { character: 17 }, end: { character: 21 } }, fix: { text: 'dock' } });
  expect(subtype.fix).toEqual({ kind: 'replace', text: 'armed' });
});

test('options, cycles and syntax', () => {
  expectMarked(
    {
      'a.cwt': `single_alias[a] = single_alias_right[b] #! CW602
        single_alias[c] = single_alias_right[a]
        x = {
          ## cardinality = ~1..inf # fine
          ## scope of this rule is prose, and so is cardinality here
          ### cardinality = documentation
          ## replace_scopes = { THIS = country from = "unit leader" }
          ## type_key_filter <> { a b }
          ## cardinality 0..1 #! CW603
          ## cardinality = 2..1 #! CW603
          ## severity = loud #! CW603
          ## replace_scope = { this } #! CW603
          ## scope = { country #! CW603
          y = int
        }
        } #! CW001`,
      'b.cwt': 'single_alias[b] = single_alias_right[a] #! CW602',
    },
    RULES_ONLY,
  );
});

test('unsaved buffers count', () => {
  const files = {
    'a.cwt': 'single_alias[a] = single_alias_right[b]\nx = { y = <port> } #! CW601',
    'b.cwt': 'single_alias[b] = int',
  };
  const { engine, root, problems } = expectMarked(files, RULES_ONLY);
  engine.setBuffer(`${root}/b.cwt`, 'types = { type[port] = { } }\nsingle_alias[b] = single_alias_right[a]', true);
  expect(problems()).toEqual(['a.cwt:1 CW602', 'b.cwt:2 CW602']);
});

test('a rule file that is not text', () => {
  expect(engineOn({ 'a.cwt': Buffer.from('\uFEFFx = int', 'utf16le') }, RULES_ONLY).problems()).toEqual([
    'a.cwt:1 CW600',
  ]);
});

test("a mod's rules folder that cannot be read", () => {
  const rulesFolder = join(tempFolder(), 'gone');
  const { engine } = engineOn({ 'events/a.txt': '' }, { rulesFolder });
  expect(engine.allDiagnostics()).toMatchObject([{ file: rulesFolder, diagnostics: [{ code: 'CW600' }] }]);
  expect(engine.summary().errors).toBe(1);
  expect(engine.takeChangedFiles()).toContain(rulesFolder);
  expect(engine.diagnostics(rulesFolder)).toHaveLength(1);
});

test.skipIf(process.platform === 'win32')('one unreadable rule file leaves the others in force', () => {
  const folder = tempFolder({
    'rules/a.cwt': 'types = { type[event] = { path = "game/events" } }\nevent = { }',
    'mod/events/a.txt': 'event = { is_triggered_only = yes }',
  });
  symlinkSync(join(folder, 'nowhere'), join(folder, 'rules/b.cwt'));
  const engine = openEngine(planFor(join(folder, 'mod'), { rulesFolder: join(folder, 'rules') }));
  expect(diagnosticsOf(engine).map(({ code }) => code)).toEqual(['CW262', 'CW600']);
});
