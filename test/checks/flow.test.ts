import { describe, expect, test } from 'vitest';
import { engineOn } from '../support/engine';
import { FLOW_RULES } from '../support/flow-rules';
import { diagnosticsOf, expectMarked } from './support';

const VIC3 = { game: 'vic3' as const, closedWorld: true };
const EFFECTS = 'common/scripted_effects/a.txt';
const ON_ACTIONS = 'common/on_actions/a.txt';
const EVENTS = 'events/a.txt';
const START = { [ON_ACTIONS]: 'on_start = { events = { q.1 } }' };
const marked = (files: Record<string, string>) => expectMarked({ ...FLOW_RULES, ...files }, VIC3);
const events = (...bodies: string[]) =>
  `namespace = q\n${bodies.map((body, i) => `q.${i + 1} = { immediate = {\n${body}\n} }`).join('\n')}`;

describe('calls', () => {
  test('must pass each parameter that is needed, and no other', () => {
    const { engine } = marked({
      'game/common/scripted_effects/pay.txt': 'pay = { add_treasury = $FARE$ [[TIP] add_treasury = $TIP$ ] }',
      [EFFECTS]: `a = {
        pay = { FARE = 1 }
        pay = { fare = 1 TIP = 2 }
        pay = yes #! CW300
        pay = { FAER = 1 } #! CW301
        pay = { FARE = 1 TOLL = 2 } #! CW301
        pay = { $WHICH$ = 1 }
      }`,
    });
    expect(diagnosticsOf(engine)[1].fix).toEqual({ kind: 'replace', text: 'FARE' });
  });

  test('are judged by the definition that wins', () => {
    marked({
      'game/common/scripted_effects/00.txt': 'pay = { add_treasury = $FARE$ }',
      [EFFECTS]: 'pay = { add_port = 1 }\na = { capital = { pay = yes } }',
    });
  });

  test('must not always lead back to their caller', () => {
    marked({
      [EFFECTS]: `a = { b = yes } #! CW302
        b = { a = yes } #! CW302
        c = { a = yes if = { limit = { exists = owner } c = yes } }`,
    });
  });
});

test('a namespace may be declared in any file, and the quick fix declares it', () => {
  const { engine } = marked({
    'game/events/b.txt': 'namespace = old',
    [EVENTS]: 'old.1 = { }\r\nnew.1 = { } #! CW305',
  });
  expect(diagnosticsOf(engine)[0].fix).toMatchObject({ edits: [{ text: 'namespace = new\r\n' }] });
});

describe('a scope keeps its type', () => {
  test('through a saved name, a scripted effect and a fired event', () => {
    marked({
      ...START,
      [EFFECTS]: 'pay = { add_treasury = 1 }\nbuild = { scope:seat = { add_port = 1 } }',
      [EVENTS]: events(
        `capital = { save_scope_as = seat }
        scope:seat = { add_treasury = 1 } #! CW303
        scope:seat.owner = { add_treasury = 1 }
        scope:seat.capital = { } #! CW303
        annex = scope:seat #! CW303
        scope:seat = { pay = yes } #! CW303
        capital = { pay = yes } #! CW247
        pay = yes build = yes
        capital = { trigger_event = q.2 } #! CW247
        trigger_event = q.2`,
        'scope:seat = { add_treasury = 1 } #! CW303',
      ),
    });
  });

  test('into the game’s scripts, with the chain of calls as related places', () => {
    const { engine } = marked({
      'game/common/scripted_effects/b.txt': 'outer = { inner = yes }\ninner = {\nscope:payer = { add_treasury = 1 } }',
      [EVENTS]: events('capital = { save_scope_as = payer }\nouter = yes #! CW303'),
    });
    expect(diagnosticsOf(engine)[0].related!.map(({ range, message }) => `${range.start.line + 1} ${message}`)).toEqual(
      ['3 It is saved here', '1 outer calls inner', '3 This needs country'],
    );
  });

  test('from an on_action, by the dump or by what the game does there', () => {
    marked({
      'game/common/on_actions/b.txt': 'on_harbour = { effect = { add_port = 1 } }',
      [ON_ACTIONS]: `on_state_pulse = { on_actions = { pays } } #! CW247
        on_harbour = { effect = { add_treasury = 1 } } #! CW247 CW333
        on_unknown = { on_actions = { pays } }
        pays = { effect = { add_treasury = 1 } }`,
    });
  });

  test('but branches that disagree serve several scopes', () => {
    const branch = (effect: string) => `if = { limit = { exists = this } ${effect} = 1 }`;
    marked({
      [EFFECTS]: `either = { ${branch('add_port')} ${branch('add_treasury')} }\nports = { ${branch('add_port')} }`,
      [EVENTS]: events('either = yes capital = { either = yes }\nports = yes #! CW247'),
    });
  });
});

describe('a saved scope', () => {
  test('is saved by script, by the game’s code, through a parameter or by the interface', () => {
    const { engine } = marked({
      'game/common/scripted_effects/b.txt': 'reads = { annex = scope:given }\nkeep = { save_scope_as = $NAME$ }',
      'gui/a.gui': `a = { onclick = "[GuiScope.AddScope('clicked', X)]" }`,
      [EFFECTS]: `a = { save_scope_as = boatman keep = { NAME = kept }
        annex = scope:boatman annex = scope:actor annex = scope:given annex = scope:kept annex = scope:clicked
        annex = scope:baotman #! CW220
        if = { limit = { exists = scope:nobody } add_port = 1 } #! CW221
      }`,
    });
    const [{ fix, range }] = diagnosticsOf(engine);
    expect([fix, range.end.character - range.start.character]).toEqual([{ kind: 'replace', text: 'boatman' }, 7]);
  });

  test('is missed at the call that lacks it, or at the read when all do', () => {
    marked({
      [ON_ACTIONS]: 'on_start = { events = { q.1 q.2 q.3 } }',
      [EFFECTS]: `fight = { annex = scope:foe }
        flee = { annex = scope:foe } #! CW220
        maybe = { if = { limit = { exists = scope:foe } annex = scope:foe } }
        find = { save_scope_as = foe }`,
      [EVENTS]: events('find = yes fight = yes', 'fight = yes #! CW220\nflee = yes', 'maybe = yes'),
    });
  });

  test('that is temporary does not reach a delayed event', () => {
    const { said } = marked({
      ...START,
      [EVENTS]: events(
        'save_temporary_scope_as = foe trigger_event = q.2 trigger_event = { id = q.3 days = 2 }',
        'annex = scope:foe',
        'annex = scope:foe #! CW220',
      ),
    });
    expect(said[0]).toContain('temporary');
  });

  test('is not missed without the game', () => {
    expectMarked({ ...FLOW_RULES, [EFFECTS]: 'a = { annex = scope:foe }' }, { game: 'vic3' });
  });
});

test('what nothing uses is faded, and uses that no rule sees count', () => {
  const { engine } = engineOn(
    {
      ...FLOW_RULES,
      ...START,
      'game/common/scripted_effects/00.txt': 'of_game = { }',
      'common/unknown/a.txt': 'a = { run = { by_unknown = yes fire = q.3 has_flag = read } }',
      [EFFECTS]: 'spare = { }\nof_game = { }\nby_unknown = { }\ngive_gold = { }\nused = { give_$WHAT$ = yes }',
      [EVENTS]: `${events('used = { WHAT = x } set_flag = read set_flag = idle', 'trigger_event = q.2', '')}\nq.4 = { orphan = yes }`,
    },
    VIC3,
  );
  const faded = engine.allDiagnostics().flatMap(({ diagnostics }) => diagnostics.filter(({ fades }) => fades));
  expect(faded.map(({ subject }) => subject.join(' '))).toEqual(['scripted_effect spare', 'flag idle', 'event q.2']);
});

describe('the editor', () => {
  const ask = (query: string, line: number, character: number): any => {
    const { engine, root } = engineOn(
      {
        ...FLOW_RULES,
        [EFFECTS]:
          'build = { add_treasury = 1 save_scope_as = payer\nscope:seat = { add_port = 1 } }\nb = { save_scope_as = apart }',
        [EVENTS]: events('capital = { save_scope_as = seat }\nbuild = yes'),
      },
      VIC3,
    );
    engine.summary();
    return engine.query(query as any, { file: `${root}/${EFFECTS}`, position: { line, character } });
  };

  test('says what a scripted effect needs and saves, and what a saved scope is', () => {
    expect(ask('hover', 0, 2).markdown).toContain('Runs in country scope\n\nNeeds: `seat` (state)\n\nSaves: `payer`');
    expect(ask('hover', 1, 8).markdown).toContain('Saved as state');
  });

  test('offers first the scopes that are saved on the way', () => {
    const { items } = ask('completion', 1, 6);
    expect(items.map(({ label }) => label)).toEqual(['payer', 'seat', 'apart', 'actor']);
    expect(items[1].detail).toBe('state, saved on the way here');
  });

  test('tells agents the same', () => {
    expect(ask('scopeAt', 1, 8).savedScopes).toContainEqual({ name: 'seat', scopes: ['State'] });
  });
});
