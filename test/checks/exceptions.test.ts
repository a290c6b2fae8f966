/** What looks like a fault to a lint, and is none. */
import { expect, test } from 'vitest';
import { engineOn } from '../support/engine';
import { BOM } from '../support/files';
import { FLOW_RULES } from '../support/flow-rules';
import { diagnosticsOf, ENGLISH, expectMarked, yml } from './support';

const EFFECTS = 'common/scripted_effects/a.txt';
const VIC3 = { game: 'vic3' as const, closedWorld: true };
const marked = (files: Record<string, string>) => expectMarked({ ...FLOW_RULES, ...files }, VIC3);

test('a flag may be set through a key with a parameter', () => {
  expectMarked(
    {
      'rules/a.cwt': `types = { type[scripted_effect] = { path = game/common/scripted_effects } }
        scripted_effect = { alias_name[effect] = alias_match_left[effect] }
        alias[effect:set_country_flag] = value_set[country_flag]
        alias[effect:remove_country_flag] = value[country_flag]`,
      [EFFECTS]: `a = { set_$SCOPE$_flag = seen set_$SCOPE$_flag = cached_$WHAT$ }
        b = { remove_country_flag = seen remove_country_flag = cached_size
          remove_country_flag = unseen } #! CW240`,
    },
    { closedWorld: true },
  );
});

test('a parameter may have a percent sign in its name', () => {
  marked({ [EFFECTS]: 'pay = { add_treasury = $SHARE_%$ }\na = { pay = { SHARE_% = 1 }\npay = yes } #! CW300' });
});

test('a definition may log its own name', () => {
  marked({ 'rules/log.cwt': 'alias[effect:debug_log] = scalar', [EFFECTS]: 'pay = { debug_log = pay }' });
});

test('an empty branch that holds a comment, or only tests a variable, is information', () => {
  const branches = ['exists = owner }', 'exists = owner } # later\n', 'exists = var:shown }'];
  const text = `a = { ${branches.map((rest) => `if = { limit = { ${rest} }`).join('\n')} }`;
  const { engine } = engineOn({ ...FLOW_RULES, [EFFECTS]: text }, VIC3);
  const found = diagnosticsOf(engine).filter(({ code }) => code === 'CW121');
  expect(found.map(({ severity }) => severity)).toEqual(['warning', 'info', 'info']);
});

test('defines in Lua are no table of provinces, and focuses without a place do not overlap', () => {
  expectMarked(
    {
      'common/defines/a.lua': 'NDefines.A = {\n2, -- one\n7, -- two\n}\n2;0;0;0\n7;0;0;0',
      'common/national_focus/a.txt': 'focus_tree = { focus = { id = a } focus = { id = b } }',
    },
    { game: 'hoi4' },
  );
});

test('a byte order mark is missed where the replaced file has one, and not in an emptied or plain file', () => {
  expectMarked(
    {
      'game/common/a/kept.txt': `${BOM}a = { }`,
      'game/common/a/emptied.txt': `${BOM}b = { }`,
      'common/a/kept.txt': 'a = { } #! CW368',
      'common/a/emptied.txt': '',
      'common/a/plain.txt': 'c = { } # café',
    },
    { game: 'ck3' },
  );
});

test('a colour may start twice when it ends afterwards', () => {
  expectMarked({ [ENGLISH]: yml('english', 'a: "§Yone §Ytwo§!"', 'b: "§Yone§Y" #! CW367') }, { game: 'hoi4' });
});

test('`prev` has a scope in a scripted trigger among events', () => {
  expectMarked(
    {
      'events/a.txt':
        'scripted_trigger b = { OR = { prev = { } } }\na.1 = { trigger = { OR = { prev = { } } } } #! CW363',
    },
    { game: 'ck3' },
  );
});

test('a data function fetches only what is defined', () => {
  const text = (call: string) => `${BOM}l_english:\n a: "[GetLawType('tolls').GetName]"\n b: "[${call}]" #! CW347`;
  const { said } = expectMarked(
    {
      'rules/a.cwt': 'types = { type[law] = { path = game/common/laws } }',
      'game/common/laws/a.txt': 'tolls = { }',
      'localization/a_l_english.yml': text("GetLawType('tols').GetName"),
    },
    { game: 'vic3' },
  );
  expect(said).toEqual(['There is no law "tols". Did you mean "tolls"?']);
});
