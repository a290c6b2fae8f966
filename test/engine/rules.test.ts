import { describe, expect, test } from 'vitest';
import { engineOn, isFault } from '../support/engine';

const FRAME = `
scopes = {
  Country = { aliases = { country } }
  Planet = { aliases = { planet } }
  Hub = { aliases = { hub } is_subscope_of = { planet } }
}
scope_groups = { places = { planet hub } }
links = {
  owner = { input_scopes = planet output_scope = country }
  capital = { input_scopes = country output_scope = planet }
  tag = { from_data = yes data_source = enum[country_tags] output_scope = country }
  dock = { from_data = yes prefix = dock: data_source = <dock> output_scope = planet }
}
types = {
  type[thing] = { path = "game/common/things" }
  type[dock] = { path = "game/common/docks" subtype[armed] = { armed = yes } }
  type[scripted_effect] = { path = "game/common/scripted_effects" }
}
enums = {
  enum[hull] = { light "extra heavy" }
  complex_enum[country_tags] = { path = "game/common/tags" start_from_root = yes name = { enum_name = scalar } }
}
scripted_effect = { alias_name[effect] = alias_match_left[effect] }
alias[effect:scope_field] = { alias_name[effect] = alias_match_left[effect] }
alias[effect:<scripted_effect>] = yes
alias[effect:<scripted_effect>] = { enum[scripted_effect_params] = scalar }
## scope = country
alias[effect:set_country_flag] = value_set[flag]
## scope = planet
alias[effect:add_deposit] = int
alias[effect:set_ai] = bool
alias[effect:set_variable] = value_set[variable]
## push_scope = hub
alias[effect:every_hub] = { alias_name[effect] = alias_match_left[effect] }
alias[trigger:is_ai] = bool
`;
const EFFECTS = 'alias_name[effect] = alias_match_left[effect]';
const WORLD = { 'common/docks/a.txt': 'yard = { }\nfort = { armed = yes }', 'gfx/a.dds': '' };

function check(body: string, script: string, plan = {}, files = {}) {
  const rules = `${FRAME}\n## replace_scope = { this = country root = country from = planet }\nthing = {\n${body}\n}`;
  const { engine, root } = engineOn(
    { 'rules/a.cwt': rules, 'common/things/a.txt': `it = {\n${script}\n}\n@size = 1`, ...WORLD, ...files },
    { game: 'hoi4', closedWorld: true, ...plan },
  );
  return engine.diagnostics(`${root}/common/things/a.txt`).filter(isFault);
}
const codes = (...args: Parameters<typeof check>) =>
  check(...args).map(({ code, severity }) => (severity === 'error' ? code : `${code} ${severity}`));

describe('fields', () => {
  test.each([
    ['bool', 'YES no', 'maybe', 'CW240'],
    ['int[1..12]', '1 4.0 @size @[a+1] $N$', '0 4.5 many', 'CW240'],
    ['float[-inf..0.5]', '-9 .5 0.25f', '0.6 1,5', 'CW240'],
    ['percentage_field', '35%', '35', 'CW240'],
    ['date_field', '1836.1.1 "1.12.31"', '1836.13.1 1836', 'CW240'],
    ['enum[hull]', 'LIGHT "light"', 'heavy', 'CW240'],
    ['<dock>', 'yard Fort "" "[Pick]"', 'pier', 'CW240'],
    ['<dock.armed>', 'fort', 'yard', 'CW240 warning'],
    ['use_<dock>_enum[hull]', 'use_yard_light', 'use_pier_light yard_light', 'CW240'],
    ['scope[planet]', 'capital from root.capital dock:yard', 'root capital.owner', 'CW243'],
    ['scope_group[places]', 'capital', 'owner', 'CW245'],
    ['filepath[gfx/,.dds]', 'a', 'b', 'CW113'],
    ['filepath', '"gfx//a.dds" "gfx\\a.tga"', '"GFX/a.dds"', 'CW113 warning'],
    ['alias_keys_field[trigger]', 'is_ai', 'set_ai', 'CW267'],
    ['int_variable_field', '3', '0.5', 'CW271 warning'],
    ['variable_field_32', '0.125', '0.1255', 'CW270 warning'],
    ['localisation', '"two words" ""', 'absent', 'CW100 warning'],
  ])('%s', (field, good, bad, code) => {
    for (const value of good.match(/"[^"]*"|\S+/g)) expect(codes(`x = ${field}`, `x = ${value}`), value).toEqual([]);
    for (const value of bad.split(' ')) expect(codes(`x = ${field}`, `x = ${value}`), value).toEqual([code]);
  });

  test('a message quotes the word, says what was expected and offers the nearest name', () => {
    expect(check('x = <dock>', 'x = yerd')).toMatchObject([
      {
        message: '"yerd" is not valid for "x": expected the name of a dock. Did you mean "yard"?',
        range: { start: { line: 1, character: 4 }, end: { line: 1, character: 8 } },
        fix: { kind: 'replace', text: 'yard' },
      },
    ]);
  });

  test('a value set holds what any file sets, through a target or a parameter too', () => {
    const files = {
      'common/scripted_effects/a.txt':
        'a = { set_country_flag = one set_country_flag = met_@ROOT set_country_flag = $F$ }\nb = { a = { F = given } }',
    };
    const read = (flag: string) => codes('x = value[flag]', `x = ${flag}`, {}, files);
    expect(['one', 'one@from', 'met_GER', 'given', 'never'].map(read)).toEqual([[], [], [], [], ['CW240 warning']]);
  });
});

describe('blocks', () => {
  test.each([
    ['a = int', '', ['CW242 warning']],
    ['a = int', 'a = 1 a = 2', ['CW242 warning']],
    ['a = int', 'a = 1 [[X] a = 2 ]', []],
    ['a = int', '$KEY$ = 1', []],
    ['size = int', 'sise = 1', ['CW262']],
    ['a = int', 'a = 1 b = { } c "d" { }', ['CW263', 'CW264', 'CW263']],
    ['a = int\na = bool', 'a = yes', []],
    ['a = { float float }', 'a = { b = { 1 2 } }', ['CW263']],
    ['a = { }', 'a = { b = 1 }', ['CW262 info']],
    ['a = { }\na = { b = int }', 'a = { b = x }', ['CW240']],
    ['a = { float float }', 'a = { 1 }', ['CW242 warning']],
    ['a = colour[rgb]', 'a = rgb { 0 300 0 }', ['CW264']],
    ['## cardinality = ~1..inf\na = int\n## cardinality = ~1..inf\nb = int', 'b = 1', []],
    ['## severity = info\na = int', 'a = x', ['CW240 info']],
    ['a = yes\n## error_if_only_match = Use yes\na = no', 'a = no', ['CW272']],
    ['a = ignore_field', 'a = { any thing = { } }', []],
    ['a = $any\nb = replace_me_comparison', 'a = { b = 1 } b > 5', []],
    ['a = int[1...99]', 'a = 50', []],
    ['a = scope[planet].', 'a = capital', []],
    ['a = int[1...99]', 'a = 100', ['CW240']],
    ['a = int\na = list <dock>', 'a = 1', []],
    ['a = int\na = list <dock>', 'a = list yard', []],
    ['## cardinality = 0..1\n<dock> = int', 'yard = 1 fort = 1', []],
    ['## cardinality = 0..1\n<dock> = int', 'yard = 1 yard = 1', ['CW242 warning']],
    ['a = { <dock.armed> }', 'a = { yard }', ['CW240 warning']],
    ['a = { <dock.armed> }', 'a = { pier }', ['CW264']],
    ['a = { <dock> = int }', 'a = { [[X] ] }', []],
    ['a = filepath\na = <dock>', 'a = pier', ['CW240']],
    ['a = filepath\na = <dock>', 'a = gfx/pier.dds', ['CW113']],
  ])('%j on %j', (body, script, expected) => expect(codes(body, script)).toEqual(expected));

  test('of overloads that all fail, the closest is reported', () => {
    const body = 'a = { type = one size = int }\na = { type = two hull = enum[hull] }';
    expect(check(body, 'a = { type = two hull = huge }').map(({ message }) => message)).toEqual([
      expect.stringContaining('"huge" is not valid for "hull"'),
    ]);
  });

  test.each([
    ['every_owned_shp', 'every_owned_ship'],
    ['evry_owned_shipp', 'every_owned_ship'],
    ['every_owned_pop', undefined],
    ['hsot', 'host'],
    ['list', undefined],
  ])('the fix for %s is %s', (key, text) => {
    const body = '## cardinality = 0..1\nevery_owned_ship = int\n## cardinality = 0..1\nhost = int';
    expect(check(body, `${key} = 1`).map(({ fix }) => fix?.text)).toEqual([text]);
  });

  test('in HOI4, each slot for ideas has a modifier for its cost', () => {
    const body = 'slot = value_set[idea_slot]\nalias_name[modifier] = alias_match_left[modifier]';
    expect(codes(body, 'slot = economy economy_cost_factor = 1')).toEqual([]);
    expect(codes(body, 'slot = economy trade_cost_factor = 1')).toEqual(['CW262']);
  });

  test('a key that should be a name is told of which type', () => {
    expect(check('<dock> = int', 'pier = 1').map(({ message }) => message)).toEqual([
      '"pier" is not expected here, and is not the name of a dock',
    ]);
  });

  test('an alias may take a list by name', () => {
    const files = { 'rules/b.cwt': 'alias[paint:colour] = list <dock>' };
    const run = (script: string) =>
      codes('alias_name[paint] = alias_match_left[paint]', script, { game: 'vic3' }, files);
    expect([run('colour = list "yard"'), run('colour = list "yard" "fort"')]).toEqual([[], ['CW264']]);
  });

  test('a value that picks no overload is told about them all', () => {
    const body = 'a = { type = conquer }\na = { type = enum[hull] }';
    expect(check(body, 'a = { type = conqer }').map(({ message }) => message)).toEqual([
      '"conqer" is not valid for "type": expected "conquer" or one of light, extra heavy. Did you mean "conquer"?',
    ]);
  });

  test('a key that a file omits more often than not is asked for once', () => {
    const body = '## cardinality = 0..inf\na = { size = int }';
    expect(check(body, 'a = { }\n'.repeat(6)).map(({ message }) => message)).toEqual([
      expect.stringContaining('"a" needs "size". 5 more blocks in this file lack it too'),
    ]);
    expect(codes(body, 'a = { }\n'.repeat(4))).toHaveLength(4);
    expect(codes(body, 'a = { }\na = { size = 1 }\n'.repeat(6))).toHaveLength(6);
  });

  test('an empty file, which takes away one of the game, lacks nothing', () => {
    const { problems } = engineOn({
      'rules/a.cwt': 'types = { type[page] = { path = "game/common" type_per_file = yes } } page = { a = int b = int }',
      'common/blank.txt': '# gone',
      'common/half.txt': 'a = 1',
    });
    expect(problems()).toEqual(['common/half.txt:1 CW242']);
  });

  test('the count of unlisted diagnostics is no graver than they are', () => {
    const found = codes('## cardinality = 0..inf\n## severity = info\na = int', 'a = x\n'.repeat(301));
    expect([...new Set(found)].sort()).toEqual(['CW240 info', 'CW277 info']);
  });

  test("a trigger's own block is not mistaken for a formula", () => {
    const rules = `links = { progress = { type = value } }
      alias[trigger:progress] = { name = scalar value = value_field }
      alias[trigger:value_field] = value_field
      single_alias[formula] = { ## cardinality = 0..inf\nvalue_field = scalar }`;
    const run = (script: string) =>
      codes(
        'alias_name[trigger] = alias_match_left[trigger]',
        script,
        { game: 'vic3', closedWorld: false },
        { 'rules/b.cwt': rules },
      );
    expect([run('progress = { name = a value > 1 }'), run('progress = { nmae = a value > 1 }')]).toEqual([
      [],
      ['CW262'],
    ]);
  });

  test('overloads nested in overloads stay within a budget', () => {
    const rules = {
      'rules/b.cwt': ['planet', 'country']
        .map((scope) => `## push_scope = ${scope}\nalias[effect:deep] = { ${EFFECTS} }`)
        .join('\n'),
    };
    expect(codes(EFFECTS, `${'deep = { '.repeat(60)} set_ai = maybe ${'} '.repeat(60)}`, {}, rules)).toEqual([
      'CW277 warning',
      'CW240',
    ]);
  });
});

describe('scopes', () => {
  test.each([
    ['add_deposit = 1', ['CW247']],
    ['capital = { add_deposit = 1 prev = { set_country_flag = a } root = { set_country_flag = a } }', []],
    ['capital.owner = { prev = { add_deposit = 1 } }', ['CW247']],
    ['FROM = { add_deposit = 1 } capital? = { add_deposit = 1 }', []],
    ['every_hub = { add_deposit = 1 owner = { } }', []],
    ['owner = { set_ai = maybe }', ['CW245', 'CW240']],
    ['dock:pier = { set_ai = maybe }', ['CW248', 'CW240']],
    ['var:unset = { }', ['CW246 warning']],
    ['set_variable = kept var:kept = { add_deposit = 1 }', []],
  ])('%s', (script, expected) => expect(codes(EFFECTS, script)).toEqual(expected));

  test('a dump may name a scope in two words, and `## scopes` adds to it', () => {
    const files = {
      'rules/b.cwt': `scopes = { Port = { aliases = { country_planet } } }
        alias[effect:dredge] = yes
        ## scopes = { country }
        alias[effect:tax] = yes
        ## push_scope = country_planet
        alias[effect:port] = { ${EFFECTS} }`,
      'rules/effects.log': ['dredge', 'tax']
        .map((name) => `${'-'.repeat(20)}\n${name} - Does it\nSupported Scopes: country planet, hub\n`)
        .join(''),
    };
    const run = (script: string) => codes(EFFECTS, script, { game: 'ck3' }, files);
    expect([run('port = { dredge = yes tax = yes } tax = yes'), run('dredge = yes')]).toEqual([[], ['CW247']]);
  });

  test('a persistent event target is a scope, and a path into a built-in is a variable', () => {
    const files = { 'rules/b.cwt': 'values = { value[variable] = { constant:<dock> } }' };
    const body = 'a = scope[planet]\nb = variable_field\nc = value[variable]';
    const run = (dock: string) =>
      codes(body, `a = persistent_event_target:x.capital b = constant:${dock}.a.b c = constant:${dock}.a.b`, {}, files);
    expect([run('yard'), run('pier')]).toEqual([[], ['CW249 warning', 'CW240 warning']]);
  });

  test("the game's own dump gives the scopes that rules leave out", () => {
    const log =
      '== TRIGGER DOCUMENTATION ==\nis_ai - Checks\nSupported Scopes: country planet\n\n== EFFECT DOCUMENTATION ==\nset_ai - Sets\nset_ai = yes\nSupported Scopes: planet\n';
    expect(codes(EFFECTS, 'set_ai = yes', { game: 'stellaris' }, { 'rules/logs/trigger_docs.log': log })).toEqual([
      'CW247',
    ]);
  });
});

describe('without the base game', () => {
  test.each([
    ['from_the_game = yes from_the_game = { AMOUNT = 3 }', []],
    ['GER = { set_country_flag = a }', []],
    ['GER = { set_ai = maybe }', ['CW240']],
    ['GER = { add_deposit = 1 }', ['CW247']],
    ['some_character = { set_ai = maybe add_deposit = 1 }', ['CW240']],
    ['set_contry_flag = x', ['CW262']],
    ['set_country_flagg = { flag = x }', ['CW263 warning']],
    ['set_country_flag = { flag = x }', ['CW263']],
    ['is_ai = yes', ['CW262']],
  ])('%s', (script, expected) => expect(codes(EFFECTS, script, { closedWorld: false })).toEqual(expected));

  test('an overload that only guesses at a key does not hide a fault under that key', () => {
    const body = 'a = { <dock> = scalar }\na = { armed = bool }';
    const run = (script: string) => codes(body, script, { closedWorld: false });
    expect([run('a = { armed = maybe }'), run('a = { armed = no }'), run('a = { pier = 1 }')]).toEqual([
      ['CW240'],
      [],
      [],
    ]);
  });

  test('no game names a variable "yes"', () => {
    const run = (value: string) => codes('a = int\na = value[variable]', `a = ${value}`, { closedWorld: false });
    expect([run('yes'), run('home')]).toEqual([['CW240 warning'], []]);
  });

  test('what the game might define is counted, not reported', () => {
    const { engine, problems } = engineOn({
      'rules/a.cwt': `${FRAME} thing = { a = <dock> b = localisation c = filepath d = value[flag] }`,
      'common/things/a.txt': 'it = { a = pier b = text c = "gfx/b.dds" d = flag }',
    });
    expect([problems(), engine.summary().unchecked]).toEqual([[], 4]);
  });

  test("a miss in a namespace that is evidently the mod's own is a warning", () => {
    const events = (namespace: string) =>
      [1, 2, 3]
        .map((n) => `event = { id = ${namespace}.${n} title = ${namespace}.${n}.t next = ${namespace}.${n + 1} }`)
        .join('\n');
    const { engine, problems } = engineOn({
      'rules/a.cwt':
        'types = { type[event] = { path = "game/events" name_field = id } } event = { id = scalar title = localisation next = <event> }',
      'events/own.txt': events('own'),
      'events/copied.txt': events('copied'),
      'localisation/a_l_english.yml':
        '\uFEFFl_english:\n own.1.t: "a"\n own.2.t: "b"\n own.3.t: "c"\n copied.1.t: "changed"',
    });
    expect(problems().filter((problem) => !problem.endsWith('CW107'))).toEqual(['events/own.txt:3 CW240']);
    expect(engine.summary().errors).toBe(0);
  });
});

describe('types', () => {
  const instancesIn = (declaration: string, script: string, game = 'vic3') => {
    const { engine } = engineOn(
      { 'rules/a.cwt': `types = { ${declaration} }`, 'common/xs/file.txt': script },
      { game },
    );
    engine.summary();
    const { project } = engine as any;
    return project.instances(project.workspace.at('common/xs/file.txt')).map(({ name }) => project.names.text(name));
  };
  const PATH = 'path = "game/common/xs"';

  test.each([
    [`type[x] = { ${PATH} }`, 'a = { } b = 1 c @d = 1', ['a', 'c']],
    [`type[x] = { ${PATH} name_field = id }`, 'a = { id = one }', ['one']],
    [`type[x] = { ${PATH} type_per_file = yes }`, 'a = 1', ['file']],
    [
      `type[x] = { ${PATH} skip_root_key = { ideas any } }`,
      'ideas = { law = { a = { } } } other = { law = { b = { } } }',
      ['a'],
    ],
    [`type[x] = { ${PATH} skip_root_key != no }`, 'yes = { a = { } } no = { b = { } }', ['a']],
    [`\n## type_key_filter <> { b }\ntype[x] = { ${PATH} starts_with = a }`, 'a1 = { } b = { } c = { }', ['a1']],
    [`type[x] = { ${PATH} type_key_prefix = scripted }`, 'scripted a = { }\nb = { }', ['a']],
    [`type[x] = { ${PATH} path_extension = .gfx }`, 'a = { }', []],
    ['type[x] = { path = "game/common/x" }', 'a = { }', ['a']],
    [`type[x] = { ${PATH} }`, 'REPLACE:a = { } TRY_INJECT:b = { }', ['a', 'b']],
  ])('%s', (declaration, script, names) => expect(instancesIn(declaration, script)).toEqual(names));

  test('an injected part need not be whole, and is no duplicate', () => {
    const { problems } = engineOn(
      {
        'rules/a.cwt': `types = { type[x] = { ${PATH} unique = yes } } x = { size = int }`,
        'common/xs/a.txt': 'a = { size = 1 }\nINJECT:a = { }\nINJECT:b = { size = big }',
      },
      { game: 'vic3' },
    );
    expect(problems()).toEqual(['common/xs/a.txt:3 CW240']);
  });
});

describe('inline scripts', () => {
  const run = (script: string, scripts: Record<string, string>) =>
    engineOn(
      {
        'rules/a.cwt': `${FRAME} thing = { ${EFFECTS} }`,
        'common/things/a.txt': script,
        ...Object.fromEntries(
          Object.entries(scripts).map(([name, text]) => [`common/inline_scripts/${name}.txt`, text]),
        ),
      },
      { closedWorld: true },
    ).problems();
  const call = (inside: string) => `it = {\ninline_script = {\n${inside}\n}\n}`;

  test('a wrong argument is reported on the argument', () => {
    expect(run(call('script = a/b\nX = maybe'), { 'a/b': 'set_ai = $X$ add_deposit = $N|1$' })).toEqual([
      'common/things/a.txt:4 CW240',
    ]);
  });

  test("a fault in the script's own text is reported there, and pointed to from the call", () => {
    expect(run(call('script = a'), { a: '\nset_ai = maybe' })).toEqual([
      'common/inline_scripts/a.txt:2 CW240',
      'common/things/a.txt:2 CW274',
    ]);
  });

  test('arguments may be statements, structure, and use later arguments', () => {
    expect(run(call('script = a\ncode = "set_ai = $V$"\nV = maybe'), { a: '$code$' })).toEqual([
      'common/things/a.txt:5 CW240',
    ]);
    expect(run(call('script = a\nX = "{ set_ai = maybe }"'), { a: 'every_hub = $X$' })).toEqual([
      'common/things/a.txt:4 CW240',
    ]);
  });

  test('a path may be computed, which lets a script count down', () => {
    const scripts = {
      loop: 'inline_script = { script = step_@[ $N$ / ($N$ + 0.000001) ] N = @[ $N$ - 1 ] }',
      step_1: 'inline_script = { script = loop N = $N$ }',
      step_0: 'set_ai = $N$',
    };
    expect(run(`@times = 3\n${call('script = loop\nN = @times')}`, scripts)).toEqual(['common/things/a.txt:3 CW240']);
  });

  test('missing, cyclic and explosive calls are each one error', () => {
    expect(run(call('script = absent'), {})).toEqual(['common/things/a.txt:2 CW274']);
    expect(run(call('script = a'), { a: 'inline_script = b', b: 'inline_script = a' })).toEqual([
      'common/things/a.txt:2 CW274',
    ]);
    expect(run(call('script = a X = 1'), { a: 'inline_script = { script = a X = $X$ } '.repeat(5) })).toEqual([
      'common/things/a.txt:2 CW274',
    ]);
  });

  test("the same call gives each file what that file's constants say", () => {
    const caller = (constant: string) => `${constant}\n${call('script = outer')}`;
    const { problems } = engineOn(
      {
        'rules/a.cwt': `${FRAME} thing = { ${EFFECTS} }`,
        'common/scripted_variables/a.txt': '@level = 0',
        'common/inline_scripts/outer.txt': 'inline_script = step_@level',
        'common/inline_scripts/step_0.txt': 'set_ai = yes',
        'common/inline_scripts/step_1.txt': 'set_ai = maybe',
        'common/things/a.txt': caller(''),
        'common/things/b.txt': caller('@level = 1'),
        'common/things/c.txt': caller(''),
        'common/things/d.txt': caller('@level = 1'),
      },
      { closedWorld: true },
    );
    expect(problems().filter((problem) => problem.startsWith('common/things'))).toEqual([
      'common/things/b.txt:3 CW274',
      'common/things/d.txt:3 CW274',
    ]);
  });

  test('a call that fits at the top is still refused where its blocks would nest too deep', () => {
    const nested = (depth: number, inside: string) => 'every_hub = { '.repeat(depth) + inside + ' }'.repeat(depth);
    const scripts = { inner: nested(200, 'set_ai = yes'), outer: nested(100, 'inline_script = inner') };
    const calls = 'it = {\ninline_script = inner\ninline_script = outer\ninline_script = inner\n}';
    expect(run(calls, scripts).filter((problem) => /things.*:[234] CW274/.test(problem))).toEqual([
      'common/things/a.txt:3 CW274',
    ]);
  });

  test('a call at file level makes definitions', () => {
    const { problems } = engineOn(
      {
        'rules/a.cwt': `${FRAME} thing = { a = <dock> }`,
        'common/inline_scripts/dock.txt': 'dock_$N$ = { }',
        'common/docks/a.txt': 'inline_script = { script = dock N = 2 }',
        'common/things/a.txt': 'it = { a = dock_2 }\nother = { a = dock_3 }',
      },
      { closedWorld: true },
    );
    expect(problems()).toEqual(['common/things/a.txt:2 CW240']);
  });
});

describe('scripted effects', () => {
  const run = (script: string) =>
    engineOn({
      'rules/a.cwt': `${FRAME}\n## push_scope = country\nthing = { ${EFFECTS} }`,
      'common/scripted_effects/a.txt':
        'toggle = {\nset_ai = $ON$\n[[MORE] set_ai = $MORE$ ]\n}\nouter = { toggle = { ON = $X$ } }\nmine = { add_deposit = 1 }',
      'common/things/a.txt': `it = { ${script} }`,
    }).problems();

  test('are checked with the arguments of each call', () => {
    expect(run('toggle = { ON = yes }')).toEqual([]);
    for (const script of ['toggle = { ON = maybe }', 'outer = { X = maybe }']) {
      expect(run(script)).toEqual(['common/scripted_effects/a.txt:2 CW240', 'common/things/a.txt:1 CW278']);
    }
  });

  test('that are defined among events take parameters too', () => {
    const { problems } = engineOn(
      {
        'rules/a.cwt': `${FRAME} types = { type[local] = { path = "game/events" type_key_prefix = scripted_effect } }
          alias[effect:<local>] = { enum[scripted_effect_params] = scalar } thing = { ${EFFECTS} }`,
        'events/a.txt': 'scripted_effect pay = { set_ai = $ON$ }',
        'common/things/a.txt': 'it = { pay = { ON = yes }\npay = { ON = yes OFF = no } }',
      },
      { game: 'ck3', closedWorld: true },
    );
    expect(problems()).toEqual(['common/things/a.txt:2 CW262']);
  });

  test('work only in the scopes that their contents do', () => {
    expect([run('mine = yes'), run('capital = { mine = yes }')]).toEqual([['common/things/a.txt:1 CW247'], []]);
  });
});
