import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkEntries } from '../../src/engine/lints/localisation/entries';
import { Report } from '../../src/engine/lints/report';
import type { LiveEngine } from '../../src/engine/live-engine';
import { IntList } from '../../src/engine/base/int-list';
import { commandSteps, Markup, MarkupScanner } from '../../src/engine/syntax/markup';
import { engineOn } from '../support/engine';
import { BOM } from '../support/files';
import { diagnosticsOf, ENGLISH, expectMarked, inLanguages, yml } from './support';

const CLOSED = { closedWorld: true };

describe('markup', () => {
  function scan(text: string) {
    const bytes = Buffer.from(text);
    const scanner = new MarkupScanner(bytes).open(0, bytes.length);
    const found: [Markup, string][] = [];
    for (let kind; (kind = scanner.next());)
      found.push([kind, bytes.toString('utf8', scanner.nameStart, scanner.nameEnd)]);
    return found;
  }

  test.each<[string, ...[Markup, string][]]>([
    ['$a$$b|Y$ $@c$', [Markup.Reference, 'a'], [Markup.Reference, 'b'], [Markup.Constant, '@c']],
    ['costs $5 or $6, [[Root.GetName] a ] [ b'],
    ['$5 for $key$', [Markup.Reference, 'key']],
    ['[?fuel|1]', [Markup.Command, '?fuel']],
    ["[Add(A, '$k|+$]')|0]", [Markup.Command, "Add(A, '$k|+$]')"], [Markup.Reference, 'k']],
    ["['concept_a', [Root.GetName]]", [Markup.Concept, 'concept_a'], [Markup.Command, 'Root.GetName']],
  ])('%s', (text, ...expected) => expect(scan(text)).toEqual(expected));

  test('steps leave out arguments', () => {
    const text = "A.B('x.y', C.D).E";
    const steps = commandSteps(Buffer.from(text), 0, text.length);
    expect(steps.map(({ start, end }) => text.slice(start, end))).toEqual(['A', 'B', 'E']);
  });
});

describe('files', () => {
  test('the mark, the name and the header', () => {
    const { engine } = expectMarked({
      'localisation/bare_l_english.yml': 'l_english: #! CW254\n a: "x"',
      'localisation/nameless.yml': `${BOM}l_english: #! CW255\n b: "x"`,
      'localisation/headless_l_english.yml': `${BOM}# note\n c: "x" #! CW256`,
      'localisation/odd_l_english.yml': `${BOM}l_klingon: #! CW256\n d: "x"`,
      'localisation/other_l_french.yml': `${BOM}l_english: #! CW257\n e: "x"`,
      'localisation/Case_L_English.yml': `${BOM}\r\nL_English:\r\n f: "x"`,
      'localisation/emptied_l_english.yml': '',
      'localisation/languages.yml': 'l_english:\n l_english:0 "English"',
      'localisation_synced/names.yml': `${BOM}l_default:\n g: "x"`,
    });
    expect(diagnosticsOf(engine).find(({ code }) => code === 'CW254')?.fix).toEqual({ kind: 'addBom' });
  });

  test('keys, placeholders and characters', () => {
    const { engine } = expectMarked({
      [ENGLISH]: yml(
        'english',
        'o\'neil.2-a_é: "tab\t한국어 中文 Ёж „“ … €"',
        'two words: "x" #! CW276',
        'todo: "REPLACE_ME" #! CW234',
        'talk: "REPLACE_ME is a placeholder"',
        'bell: "★ a\x07b" #! CW275',
        'star: "★" #! CW275',
        'escaped: "\x10ab" #! CW275',
      ),
    });
    const odd = diagnosticsOf(engine).filter(({ code }) => code === 'CW275');
    expect(odd.map(({ severity, range }) => `${severity} ${range.start.character}`)).toEqual([
      'warning 11',
      'hint 8',
      'warning 11',
    ]);
  });

  test('bytes that are not UTF-8', () => {
    const bytes = Buffer.concat([Buffer.from(yml('english')), Buffer.from(' a: "caf\xe9"\n b: "fine"', 'latin1')]);
    expect(engineOn({ [ENGLISH]: bytes }).problems()).toEqual([`${ENGLISH}:2 CW275`]);
  });

  test('EU4 escapes Chinese with control bytes', () => {
    expectMarked(
      { [ENGLISH]: yml('english', 'a: "\x10\x01ƒ\x13\x07\x7f"', 'b: "\x10ab\x07" #! CW275') },
      { game: 'eu4' },
    );
  });

  test('CSV has no header, and each selected column is checked', () => {
    const files = { 'localisation/a.csv': '#CODE;EN;FR;DE\na key;$b$;$no_such$;$no_such$;x\nb;\x07;REPLACE_ME;b;x' };
    const { problems } = engineOn(files, { game: 'ck2', ...CLOSED, ...inLanguages('english', 'french') });
    expect(problems()).toEqual([
      'localisation/a.csv:2 CW225',
      'localisation/a.csv:3 CW275',
      'localisation/a.csv:3 CW234',
    ]);
  });
});

describe('references', () => {
  test('with the game, every miss in a selected language is reported', () => {
    expectMarked({
      'rules/a.cwt': 'types = { type[thing] = { path = "game/common/things" } }\nmodifiers = { speed_mult = all }',
      'common/things/a.txt': 'my_thing = { }',
      'game/localisation/g_l_english.yml': yml('english', 'of_game: "x"'),
      [ENGLISH]: yml(
        'english',
        'a: "$of_game$ $Of_Game|Y$ $VALUE$ $@cost$ $my_thing$ $mod_speed_mult$ $5 and $6"',
        'b: "$no_such$" #! CW225',
        'c: "$c$" #! CW259',
        'COST: "$COST$"',
        'd: "$no_such$" # cwtools-ignore CW225',
      ),
      'localisation/a_l_german.yml': yml('german', 'a: "$no_such$"'),
    });
  });

  test('without it a miss is unchecked, unless the mod owns the namespace', () => {
    const { engine } = expectMarked({
      'rules/a.cwt': 'types = { type[event] = { path = "game/events" name_field = id } }',
      'events/a.txt': 'namespace = own\nevent = { id = own.1 is_triggered_only = yes title = own.1.name }',
      [ENGLISH]: yml('english', 'own.1.name: "$of_game$ $game.1.name$"', 'own.1.desc: "$own.1.intro$" #! CW225'),
    });
    expect(engine.summary().unchecked).toBe(2);
  });

  test('a key typed in another file settles a reference', () => {
    const { engine, root, problems } = expectMarked({ [ENGLISH]: yml('english', 'a: "$new_key$" #! CW225') }, CLOSED);
    engine.setBuffer(`${root}/localisation/b_l_english.yml`, yml('english', 'new_key: "x"'), true);
    expect(problems()).toEqual([]);
  });

  test('are recorded in every language, at the name', () => {
    const text = yml('german', 'a: "é $b|Y$"');
    const { engine, root, problems } = engineOn({ 'localisation/a_l_german.yml': text });
    problems();
    const { project } = engine as LiveEngine;
    const { workspace, sets, names } = project;
    const { references } = project.summary(workspace.find(`${root}/localisation/a_l_german.yml`)!);
    expect([...references]).toEqual([sets.localisationKey, names.spelling('b'), Buffer.from(text).indexOf('b|')]);
  });
});

const COMMAND_RULES = {
  'rules/a.cwt': `
    types = { type[event] = { path = "game/events" } type[job] = { path = "game/common/pop_jobs" } }
    event = { is_triggered_only = bool save_event_target_as = value_set[event_target] set_variable = value_set[variable] }
    localisation_commands = { GetName = any GetAdjective = country }
    localisation_links = {
      Capital = { input_scopes = { country } output_scope = planet }
      Owner = { input_scopes = { planet } output_scope = country }
    }`,
  'rules/logs/localizations.log': '--Country--\r\nPromotions:\r\n Heir\r\nProperties\r\n GetIcon\r\n',
  'events/a.txt': 'event = { is_triggered_only = yes save_event_target_as = rival set_variable = fuel }',
  'common/pop_jobs/a.txt': 'miner = { }',
  'common/scripted_loc/a.txt': 'defined_text = { name = GetMood }',
};

describe('commands', () => {
  const sound = [
    'a: "[Root.Capital.Owner.GetName] [root.getname|U] [From.From.Heir.GetIcon] [rival.GetMood] [miner.GetIcon]"',
    'b: "[?fuel|1] [Root.fuel] [?var:x.y^2] [event_target:z.GetName] [$WHO$.GetName] [some prose] [[GetNmae]"',
    'c: "[Root.Capital.Capital.GetName]" #! CW260',
    'd: "[Root.GetNmae]" #! CW226',
  ];

  test('with the game', () => {
    const entries = [...sound, 'e: "[stranger.GetName]" #! CW226', 'f: "[Root.GetFeeling] [?water]" #! CW226 CW226'];
    const { engine } = expectMarked({ ...COMMAND_RULES, [ENGLISH]: yml('english', ...entries) }, CLOSED);
    expect(diagnosticsOf(engine)[1]).toMatchObject({
      range: { start: { character: 11 }, end: { character: 18 } },
      fix: { kind: 'replace', text: 'GetName' },
    });
  });

  test('without it, only a slip in a built-in word shows', () => {
    const text = yml('english', ...sound, 'e: "[stranger.GetName] [Root.GetFeeling]"');
    expect(expectMarked({ ...COMMAND_RULES, [ENGLISH]: text }).engine.summary().unchecked).toBe(2);
  });

  test('follow an edit to script', () => {
    const files = { ...COMMAND_RULES, [ENGLISH]: yml('english', 'a: "[rival.GetMood]"') };
    const { engine, root, problems } = expectMarked(files, CLOSED);
    engine.setBuffer(`${root}/common/scripted_loc/a.txt`, '', true);
    expect(problems()).toEqual([`${ENGLISH}:2 CW226`]);
  });

  const paragraph = (name: string, kind: string, type: string) =>
    `${name}\r\nDefinition type: ${kind}\r\nReturn type: ${type}\r\n\r\n-----\r\n\r\n`;
  test.each([
    [
      'data_types.log',
      'Global Promotes = {\n\tGetPlayer -> Country\n}\nTypes = {\n\tCountry = {\n\t\tGetName -> CString\n\t\tGetGod -> [unregistered]\n\t}\n\tScope = {\n\t\tvar -> Scope\n\t}\n}',
    ],
    [
      'data_types_script.txt',
      paragraph('GetPlayer', 'Global promote', 'Country') +
        paragraph('Country.GetName', 'Function', 'CString') +
        paragraph('Country.GetGod( Arg0 )', 'Function', '[unregistered]') +
        paragraph('Scope.var', 'Promote', 'Scope'),
    ],
  ])('data types from %s', (name, dump) => {
    const text = (mark: string) =>
      yml(
        'english',
        'a: "[GetPlayer.GetName|v] [Country.GetGod(\'x\').Any] [saved.Any] [concept_x]"',
        `b: "[GetPlayer.GetNmae]" ${mark}`,
      );
    const plan = { game: 'vic3' as const, ...CLOSED };
    expectMarked({ [`rules/${name}`]: dump, 'localization/a_l_english.yml': text('#! CW266') }, plan);
    expectMarked({ 'rules/a.cwt': '', 'localization/a_l_english.yml': text('') }, plan);
  });
});

test('any split of a file into ranges of entries gives the same results', () => {
  const piece = fc.constantFrom(...'$ [ ] \' ( ) | . ? a_b Root GetName GetNmae rival \x07 é ★ "'.split(' '), ' ');
  const texts = fc.array(fc.array(piece, { maxLength: 12 }), { minLength: 1, maxLength: 8 });
  const { engine, root, problems } = engineOn({ ...COMMAND_RULES, [ENGLISH]: yml('english') }, CLOSED);
  const { project } = engine as LiveEngine;
  fc.assert(
    fc.property(texts, fc.nat(), (entries, cut) => {
      engine.setBuffer(
        `${root}/${ENGLISH}`,
        yml('english', ...entries.map((text, i) => `k${i}: "${text.join('')}"`)),
        true,
      );
      expect(problems().join()).not.toContain('CW277');
      const file = project.workspace.find(`${root}/${ENGLISH}`)!;
      const [report, references] = [new Report(project, file), new IntList()];
      const outcomes = new Int32Array(entries.length);
      checkEntries(project, file, 0, cut % entries.length, report, references, outcomes);
      checkEntries(project, file, cut % entries.length, entries.length, report, references, outcomes);
      expect([report.finish(), references.cut()]).toEqual([
        project.summary(file).reported,
        project.summary(file).references,
      ]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
