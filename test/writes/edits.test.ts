import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { spliced } from '../../src/lsp/contract/splices';
import { planEdit } from '../../src/engine/ide/edits/plan-edit';
import { Names } from '../../src/engine/base/names';
import { parseScript } from '../../src/engine/syntax/parser';
import { ROOT } from '../../src/engine/syntax/tree';
import { BOM } from '../support/files';
import { entry, path, value } from './operations';

/** The file afterwards, or the code and message of the refusal. Text in gives text out; bytes give bytes. */
function edited(content, edit, game = 'stellaris') {
  const bytes = Buffer.from(content);
  const plan = planEdit({ file: 'a.txt', game, edit, bytes });
  if ('refused' in plan) return `${plan.refused.code}: ${plan.refused.message}`;
  const after = spliced(bytes, plan.splices);
  return typeof content === 'string' ? after.toString() : after;
}

const typed = (content, operation, rest, game?) =>
  edited(content, { kind: 'typed', operation: { operation, target: 'a', ...rest } }, game);
const add = (content, key, given, game?) =>
  typed(content, 'add_definition_field', { path: [], entry: entry(key, given) }, game);
const set = (content, steps, given) =>
  typed(content, 'set_definition_field', { path: path(...steps), value: value(given) });
const remove = (content, ...steps) => typed(content, 'delete_definition_field', { path: path(...steps) });
const latin1 = (text) => Buffer.from(text, 'latin1');

describe('adding a field', () => {
  it.each([
    ['a block on several lines', 'a = {\n\tx = 1\n}\n', 'a = {\n\tx = 1\n\tn = {\n\t\tk = 2\n\t}\n}\n'],
    ['a block on one line', 'a = { x = 1 }\nb = {}', 'a = { x = 1 n = { k = 2 } }\nb = {}'],
    ['a tight block', 'a={x=1}', 'a={x=1 n = { k = 2 } }'],
    ['an empty block', 'a = {}', 'a = { n = { k = 2 } }'],
    ['a trailing brace', 'a = {\n\tx = 1 } # }', 'a = {\n\tx = 1 n = { k = 2 } } # }'],
    ['a comment before the brace', 'a = {\n\t# }\n}', 'a = {\n\t# }\n\tn = {\n\t\tk = 2\n\t}\n}'],
    [
      'CRLF, spaces and a BOM',
      `${BOM}a = {\r\n  x = 1\r\n}`,
      `${BOM}a = {\r\n  x = 1\r\n  n = {\r\n    k = 2\r\n  }\r\n}`,
    ],
  ])('goes inside %s', (_name, before, after) => expect(add(before, 'n', { k: 2 })).toBe(after));

  it('goes into the block that the path names, and not its parent', () => {
    const operation = { path: path('b'), entry: entry('n', true) };
    expect(typed('a = { b = { } }', 'add_definition_field', operation)).toBe('a = { b = { n = yes } }');
    expect(typed('a = { b = 1 }', 'add_definition_field', operation)).toMatch(/"b" holds a plain value/);
  });

  it('prints each kind of value', () => {
    expect(add('a = {}', 'n', [1e-7, -0.5, false, 'w', '"two words'])).toBe(
      'a = { n = { 0.0000001 -0.5 no w "two words" } }',
    );
    expect(add('a = {}', 'n', '"gfx\\ships\\a.dds')).toBe('a = { n = "gfx\\ships\\a.dds" }');
    expect(add('a = {}', 'n', '"say "hi" # }\r\nend\\')).toBe('a = { n = "say \\"hi\\" # }\\nend\\\\" }');
    expect(add('a = {}', 'n', ['w', [1]])).toMatch(/not both/);
  });

  it('keeps any string as one value', () => {
    const nasty = fc.string({ unit: fc.constantFrom(...'"\\{}#= \t\r\n[]$aé'), maxLength: 12 });
    fc.assert(
      fc.property(nasty, (text) => {
        const tree = parseScript(add(Buffer.from('a = { } z = 1'), 'n', `"${text}`) as Buffer, new Names('utf8'));
        expect(tree.problems).toEqual([]);
        const [a, z] = tree.children(ROOT);
        expect([...tree.children(a), z].map((node) => tree.keyText(node))).toEqual(['n', 'z']);
      }),
      { seed: 6, numRuns: 500 },
    );
  });
});

describe('setting and deleting a field', () => {
  it('counts occurrences from 1, at every step', () => {
    const text = 'a = { o = { x = 1 } o = { x = 2 x = 3 } }';
    expect(set(text, ['o#1', 'x'], 9)).toBe('a = { o = { x = 9 } o = { x = 2 x = 3 } }');
    expect(set(text, ['o#2', 'x#2'], 9)).toBe('a = { o = { x = 1 } o = { x = 2 x = 9 } }');
    expect(set(text, ['o', 'x'], 9)).toMatch(/2 of "o".*occurrence from 1 to 2/);
    expect(set(text, ['o#3', 'x'], 9)).toMatch(/occurrence from 1 to 2/);
  });

  it.each([
    ['a = { X >= 1 # why\n}', 2, 'a = { X >= 2 # why\n}'],
    ['a = { x="1"y=2 }', 'w', 'a = { x=w y=2 }'],
    ['a = { x = rgb { 1 2 3 } }', [4, 5, 6], 'a = { x = rgb { 4 5 6 } }'],
    ['a = { x = rgb { 1 2 3 } }', 'red', 'a = { x = red }'],
    ['a = { x { y = 1 } }', 2, 'a = { x = 2 }'],
  ])('sets in %j', (before, given, after) => expect(set(before, ['x'], given)).toBe(after));

  it.each([
    ['a = {\r\n\tx = {\r\n\t}\r\n\ty = 2\r\n}', 'a = {\r\n\ty = 2\r\n}'],
    ['a = {\n\tx = 1 # stays\n}', 'a = {\n\t# stays\n}'],
    ['a = { w = 0 x = 1 y = 2 }', 'a = { w = 0 y = 2 }'],
    ['a = { w=0"x"={}y=2 }', 'a = { w=0 y=2 }'],
  ])('deletes in %j', (before, after) => expect(remove(before, 'x')).toBe(after));

  it('says what is there when a name is wrong, ambiguous or broken', () => {
    expect(remove('a = { cost = 1 }', 'cots')).toMatch(/no field "cots". Nearest: cost/);
    expect(remove('e = { id = aa } e = { id = b }', 'x')).toMatch(/Nearest: aa/);
    expect(remove('a = { x = 1 } e = { id = a }', 'x')).toMatch(/2 blocks/);
    expect(remove('a = {\n\tx = 1\n', 'x')).toMatch(/^syntax_error/);
    expect(remove('a = { x = 1 }\nb = {', 'x')).toBe('a = { }\nb = {');
  });
});

describe('the named operations', () => {
  it.each([
    ['add_event_call', { callType: 'country_event', eventId: 'e.2', days: 3 }, 'country_event = { id = e.2 days = 3 }'],
    ['add_event_option', { name: 'e.b', fields: [entry('x', 1)] }, 'option = { name = e.b x = 1 }'],
    ['append_trigger_condition', { condition: { ...entry('age', 3), operator: '>' } }, 'trigger = { age > 3 }'],
    [
      'instantiate_inline_script',
      { script: 'j/k', arguments: [entry('N', 2)] },
      'inline_script = { script = "j/k" N = 2 }',
    ],
    ['add_scripted_effect_call', { script: 'pay', arguments: [entry('N', 2)] }, 'pay = { N = 2 }'],
    ['add_scripted_trigger_call', { script: 'can_pay' }, 'can_pay = yes'],
    ['add_on_action_entry', { entry: entry('events', ['e.1']) }, 'events = { e.1 }'],
    ['bind_event_target', { eventTarget: 't' }, 'save_event_target_as = t'],
    [
      'add_variable_transition',
      { transition: 'set_variable', variable: 'v', value: value(2) },
      'set_variable = { which = v value = 2 }',
    ],
  ])('%s', (operation, rest, text) => expect(typed('e = { id = a }', operation, rest)).toBe(`e = { id = a ${text} }`));

  const variable = (transition) => ['add_variable_transition', { transition, variable: 'v', value: value(2) }] as const;
  it.each([
    ['ck3', 'bind_event_target', { eventTarget: 't' }, 'save_scope_as = t'],
    ['vic3', 'clear_event_target', { eventTarget: 't' }, 'clear_saved_scope = t'],
    ['ck2', 'clear_event_target', { eventTarget: 't' }, 'clear_event_target = t'],
    ['ck3', 'add_event_call', { callType: 'character_event', eventId: 'e.2' }, 'trigger_event = { id = e.2 }'],
    ['ck3', ...variable('set_variable'), 'set_variable = { name = v value = 2 }'],
    ['ck3', ...variable('change_variable'), 'change_variable = { name = v add = 2 }'],
    ['vic3', ...variable('divide_variable'), 'change_variable = { name = v divide = 2 }'],
    ['hoi4', ...variable('change_variable'), 'add_to_variable = { var = v value = 2 }'],
    ['eu4', ...variable('multiply_variable'), 'multiply_variable = { which = v value = 2 }'],
  ])('in %s, %s %j has the words of that game', (game, operation, rest, text) =>
    expect(typed('a = { }', operation, rest, game)).toBe(`a = { ${text} }`),
  );

  it.each([
    ['hoi4', 'instantiate_inline_script', { script: 'j/k' }],
    ['stellaris', 'clear_event_target', { eventTarget: 't' }],
    ['paradox', 'bind_event_target', { eventTarget: 't' }],
    ['vic2', ...variable('divide_variable')],
  ])('in %s, %s is refused, since no such effect is known', (game, operation, rest) =>
    expect(typed('a = { }', operation, rest, game)).toMatch(/^invalid_arguments: No way to .* is known for/),
  );

  it('follows containerPath, and uses the trigger that is there', () => {
    const bind = { eventTarget: 't', containerPath: ['i', 'owner'] };
    expect(typed('a = { i = { owner = { } } }', 'bind_event_target', bind)).toBe(
      'a = { i = { owner = { save_event_target_as = t } } }',
    );
    const condition = entry('is_ai', false);
    expect(typed('a = { trigger = { } }', 'append_trigger_condition', { condition })).toBe(
      'a = { trigger = { is_ai = no } }',
    );
  });

  it('refuses an option name that is taken', () => {
    expect(typed('a = { option = { name = "o" } }', 'add_event_option', { name: 'o' })).toMatch(/already an option/);
  });

  it('clones with comments and 8-bit bytes, under a new id, applying overrides in turn', () => {
    const source = 'e = {\r\n\tid = "a" # caf\xe9\r\n\tx = 1\r\n\ty = 2\r\n} # end';
    const overrides = [
      { action: 'append', path: [], entry: entry('z', 3) },
      { action: 'set', path: path('z'), value: value(4) },
      { action: 'delete', path: path('x') },
    ];
    expect(typed(latin1(source), 'clone_definition', { source: 'a', newSymbol: 'b', overrides }, 'eu4')).toEqual(
      latin1(`${source}\r\n\r\ne = {\r\n\tid = "b" # caf\xe9\r\n\ty = 2\r\n\tz = 4\r\n}`),
    );
  });

  it('clones under a new key, which must be free', () => {
    const clone = (newSymbol) =>
      typed('scripted_trigger a = { } c = { }', 'clone_definition', { source: 'a', newSymbol });
    expect(clone('b')).toBe('scripted_trigger a = { }\n\nscripted_trigger b = { } c = { }');
    expect(clone('C')).toMatch(/already defined/);
  });
});

describe('encodings', () => {
  const named = (bytes, text, game) => add(bytes, 'n', `"${text}`, game);

  it("follows the file's bytes, and the game where they say nothing", () => {
    expect(named(latin1('a = {}'), 'é€', 'eu4')).toEqual(latin1('a = { n = "\xe9\x80" }'));
    expect(named(latin1('a = {} #\xfc'), 'é', 'eu4')).toEqual(latin1('a = { n = "\xe9" } #\xfc'));
    expect(named('a = {} #ü', '赤', 'eu4')).toBe('a = { n = "赤" } #ü');
    expect(named(`${BOM}a = {}`, 'é', 'eu4')).toBe(`${BOM}a = { n = "é" }`);
    expect(named('a = {}', '赤😀', 'hoi4')).toBe('a = { n = "赤😀" }');
  });

  it('refuses what the file cannot hold, or might not', () => {
    expect(named('a = {}', '赤', 'eu4')).toMatch(/^encoding_cannot_hold.*赤/);
    expect(named('a = {}', '\uFFFD', 'eu4')).toMatch(/^encoding_cannot_hold/);
    expect(named('a = {}', '\ud83d', 'hoi4')).toMatch(/^encoding_cannot_hold/);
    expect(named(latin1('a = {} #\xb3\xe0'), 'é', 'hoi4')).toMatch(/^encoding_ambiguous/);
    expect(named(latin1('a = {} #\xb3\xe0'), 'e', 'hoi4')).toEqual(latin1('a = { n = "e" } #\xb3\xe0'));
    expect(named(Buffer.from(`${BOM}a = {}`, 'utf16le'), 'e', 'hoi4')).toMatch(/^encoding_unsupported/);
  });

  it('holds a buffer to the encoding that it will be saved in', () => {
    const plan = (text) =>
      planEdit({
        file: 'a.txt',
        game: 'eu4',
        edit: { kind: 'replace', oldString: 'ü', newString: text },
        bytes: Buffer.from('#ü'),
        saved: latin1('#\xfc'),
      });
    expect(spliced(Buffer.from('#ü'), plan('é').splices).toString()).toBe('#é');
    expect(plan('赤').refused.code).toBe('encoding_cannot_hold');
  });

  it('gives a new script the BOM where the game wants one', () => {
    expect(edited('', { kind: 'create', content: 'a = é' }, 'ck3')).toBe(`${BOM}a = é`);
    expect(edited('', { kind: 'create', content: 'a = é' }, 'hoi4')).toBe('a = é');
    expect(edited(latin1(''), { kind: 'create', content: `${BOM}a = é` }, 'eu4')).toEqual(latin1('a = \xe9'));
  });
});

describe('replacing text', () => {
  const replace = (content, oldString, newString) => edited(content, { kind: 'replace', oldString, newString });

  it("matches any line ends, keeps the shared ones and writes the file's", () => {
    expect(replace('#\r\n#\r\na\nb\rc\r\nd', 'a\nb\nc', 'a\nb\nx\nc')).toBe('#\r\n#\r\na\nb\rx\r\nc\r\nd');
  });

  it("takes on the file's indentation", () => {
    expect(replace('a = {\n\tx = 1\n}', 'x = 1', 'x = {\n        y = 1\n    }')).toBe(
      'a = {\n\tx = {\n\t\ty = 1\n\t}\n}',
    );
    expect(replace('a = {\n  x = 1\n}', 'x = 1', 'x = 1\n\ty = 1')).toBe('a = {\n  x = 1\n  y = 1\n}');
  });

  it('finds the same match as a search of the whole file with its line ends made alike', () => {
    const text = (maxLength) =>
      fc.string({ unit: fc.constantFrom('a', 'b', 'cc', '\n', '\r\n', '\r'), minLength: 1, maxLength, size: 'max' });
    const alike = (given) => given.replace(/\r\n?/g, '\n');
    const agrees = (content, oldString) => {
      const [whole, wanted] = [alike(content), alike(oldString)];
      const result = edited(content, { kind: 'replace', oldString, newString: 'X' });
      if (!whole.includes(wanted)) expect(result).toMatch(/^text_not_found/);
      else if (whole.indexOf(wanted) < whole.lastIndexOf(wanted)) expect(result).toMatch(/^text_not_unique/);
      else expect(alike(result)).toBe(whole.replace(wanted, 'X'));
    };
    fc.assert(fc.property(text(60), text(4), agrees), { seed: 6, numRuns: 2000 });
  });

  it('needs exactly one match, and treats $ as text', () => {
    expect(replace('aaa', 'aa', 'b')).toMatch(/^text_not_unique/);
    expect(replace('aaa', 'c', 'b')).toMatch(/^text_not_found/);
    expect(replace('x = 1', '1', "$&$'")).toBe("x = $&$'");
  });
});

describe('localisation', () => {
  const yml = (content, entries, path = 'localisation/a_l_english.yml', game = 'stellaris', language = 'english') =>
    edited(content, { kind: 'localise', path, languages: [language], entries }, game);

  it('makes a file with its BOM and header, and adds a header that is missing', () => {
    expect(yml('', [{ key: 'k', value: 'é' }])).toBe(`${BOM}l_english:\n k:0 "é"\n`);
    expect(yml(`${BOM} a:0 "x"\n`, [{ key: 'a', value: 'y' }])).toBe(`${BOM}l_english:\n a:0 "y"\n`);
  });

  it('replaces on the line and appends at the end, leaving all else', () => {
    const entries = [
      { key: 'a', value: 'new' },
      { key: 'b', value: 'two', number: 2 },
      { key: 'c', value: 'three', comment: '# one\nx:0 "two"' },
    ];
    expect(yml(`${BOM}L_English:\r\n  a:12 "o"l"d" # note\r\n  b: "open\r\n  ab:0 "x"`, entries)).toBe(
      `${BOM}L_English:\r\n  a:12 "new" # note\r\n  b:2 "two"\r\n  ab:0 "x"\r\n  # one\r\n  # x:0 "two"\r\n  c:0 "three"\r\n`,
    );
  });

  it('keeps a value on one line and inside its quotes', () => {
    expect(yml('l_english:\n', [{ key: 'k', value: '"a" \\"b\\" “c” #\r\n\td\\n\\' }])).toBe(
      'l_english:\n k:0 "\\"a\\" \\"b\\" “c” #\\n\\td\\n\\\\"\n',
    );
  });

  it('keeps typographic quotes', () => {
    const entries = [{ key: 'k', value: '„Hallo“ “a” ‘b’ it’s' }];
    expect(yml('l_english:\n', entries)).toBe('l_english:\n k:0 "„Hallo“ “a” ‘b’ it’s"\n');
    const edit = { kind: 'localise', path: 'localisation/a.csv', languages: ['english'], entries };
    expect(edited(latin1('k;a;x'), edit, 'ck2')).toEqual(latin1('k;\x84Hallo\x93 \x93a\x94 \x91b\x92 it\x92s;x'));
  });

  it.each([
    ['"old"', ' # was "older"'],
    ['"old"', '#was "older", then "oldest"'],
    ['"old"', '\t# 5" tall'],
    ['"5" tall"', ' # was "short"'],
    ['""', ' #"old"'],
    ['"a "b" c"', ' # "d" # "e"'],
    ['"a \\" # b"', ' # "c"'],
    ['"a "b" #bold c#! d"', ''],
    ['"say "#bold this#!""', ' # "e"'],
    ['"we are "#1" here"', ''],
    ['"#bold a#!"', ''],
    ['"#EMP so "it" is"#!""', ''],
    ['""#EMP Come in.""', ''],
    ['"„Ahoi“" #– a sailor"', ''],
    ['"old"', '#TODO shorten'],
  ])('replaces all of the text %s, and none of the comment%s', (text, comment) => {
    expect(yml(`l_english:\n k:0 ${text}${comment}\n`, [{ key: 'k', value: 'new' }])).toBe(
      `l_english:\n k:0 "new"${comment}\n`,
    );
  });

  it('fills only the empty cells of the other languages in a CSV row', () => {
    const entries = ['a', 'b', 'c'].map((key) => ({ key, value: 'new' }));
    const fillOnly = ['french', 'german'];
    const edit = {
      kind: 'localise',
      path: 'localisation/a.csv',
      languages: ['english', ...fillOnly],
      fillOnly,
      entries,
    };
    expect(edited('a;old;;alt;x\nb;old;vieux;x\n', edit, 'ck2')).toBe(
      'a;new;new;alt;x\nb;new;vieux;new;x\nc;new;new;new;x\n',
    );
  });

  it('refuses what the game would not read', () => {
    const entries = [{ key: 'k', value: 'v' }];
    expect(yml('l_french:\n', entries)).toMatch(/^language_mismatch/);
    expect(yml('', entries, 'localization/a_l_english.yml')).toMatch(/^not_localisation_directory/);
    expect(yml('', entries, 'localisation/a.csv')).toMatch(/^not_yml/);
    expect(yml('', entries, undefined, 'eu4', 'korean')).toMatch(/no language l_korean/);
    expect(yml('', entries, 'main_menu/localization/english/a_l_english.yml', 'eu5')).toContain('k:0 "v"');
  });

  it('sets the cells of a CSV row', () => {
    const csv = (content, entries, languages) =>
      edited(latin1(content), { kind: 'localise', path: 'localisation/a.csv', languages, entries }, 'ck2');
    const entries = ['a', 'b', 'c'].map((key) => ({ key, value: 'é' }));
    expect(csv('b;old;x\r\na;1;2;\xfc;;5;;x\r\n', entries, ['spanish', 'english'])).toEqual(
      latin1('b;\xe9;;;;\xe9;x\r\na;\xe9;2;\xfc;;\xe9;;x\r\nc;\xe9;;;;\xe9;;x\r\n'),
    );
    expect(csv('', [{ key: 'a', value: 'x;y' }], ['english'])).toMatch(/ends a CSV cell/);
  });
});
