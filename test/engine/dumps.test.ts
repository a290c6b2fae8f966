import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openEngine } from '../../src/engine/api';
import type { LiveEngine } from '../../src/engine/live-engine';
import { expectMarked } from '../checks/support';
import { planIn } from '../setup/support';
import { problemsOf } from '../support/engine';
import { BOM, tempFolder, writeFiles } from '../support/files';
import { checkOnce, later } from './docks';

const script = (group: string) => `{ alias_name[${group}] = alias_match_left[${group}] }`;
const RULES = `
scopes = { Character = { aliases = { character } } Province = { aliases = { province } } }
types = { type[deed] = { path = common/deeds } type[bond] = { path = common/bonds } }
modifiers = { health = character }
links = { liege = { input_scopes = character output_scope = character } }
## replace_scope = { this = character root = character }
deed = { alias_name[part] = alias_match_left[part] }
alias[part:effect] = ${script('effect')}
alias[part:trigger] = ${script('trigger')}
alias[part:modifier] = ${script('modifier')}
alias[effect:scope_field] = ${script('effect')}
alias[effect:set_relation_<bond>] = scope[character]
## scope = province
alias[effect:add_toll] = int
`;

const log = (...entries: string[]) => `Documentation:\r\n\r\n${entries.join('\r\n\r\n--------------------\r\n\r\n')}`;
const EFFECTS = log(
  'add_toll - Adds a toll\nSupported Scopes: character, province',
  'pitch_tent - Pitches one\nSupported Scopes: camp',
  'set_relation_friend - Befriends\nSupported Scopes: character',
  'every_camp - Iterates\nevery_camp = { size = x limit = { <triggers> } <effects> }\nSupported Scopes: character\nSupported Targets: camp',
);
const DUMP = {
  'effects.log': EFFECTS,
  'triggers.log': log(
    'is_weary - Weary?\nTraits: yes/no \nSupported Scopes: character',
    'miles - Miles\nTraits: <, <=, =, !=, >, >=\nSupported Scopes: character',
    'follows - Follows?\nTraits: character target \nSupported Scopes: character',
  ),
  'event_targets.log': log(
    'home_camp - Its camp\nInput Scopes: character\nOutput Scopes: camp',
    'yes - A literal\nGlobal Link: yes\nOutput Scopes: boolean',
    'Event Targets Saved from Code:\n\nguide\n',
  ),
  'event_scopes.log': 'Scope Types:\n\nnone:\nSave Token: none\n\ncamp:\nSave Token: camp\n',
  'modifiers.log': 'Tag: stamina\nUse areas: character\n\nTag: $BOND_TYPE$_opinion\nUse areas: character\n',
  'on_actions.log': log('on_arrival:\nFrom Code: Yes\nExpected Scope: camp'),
};
const under = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const deed = (...lines: string[]) => ({ 'common/deeds/a.txt': `${BOM}a = {\n${lines.join('\n')}\n}` });
const WITH_DUMP = {
  'rules/a.cwt': RULES,
  ...under('rules/script-docs', DUMP),
  'common/bonds/a.txt': `${BOM}friend = { }`,
};
const PLAN = { game: 'ck3', closedWorld: true } as const;

test('a dump adds triggers, effects, links, scopes and modifiers, and they are checked', () => {
  const { engine } = expectMarked(
    {
      ...WITH_DUMP,
      ...deed(
        'trigger = { is_weary = yes miles > 2 follows = liege }',
        'trigger = { is_weary = 2 } #! CW240',
        'trigger = { follows = home_camp } #! CW243',
        'effect = { home_camp = { pitch_tent = { any = thing } } }',
        'effect = { pitch_tent = yes } #! CW247',
        'effect = { every_camp = { size = big limit = { } pitch_tent = yes } }',
        'effect = { every_camp = { pitch_tnet = yes } } #! CW262',
        'effect = { set_relation_friend = home_camp } #! CW243',
        'effect = { add_toll = 1 } #! CW247',
        'modifier = { stamina = 1 friend_opinion = 2 }',
        'modifier = { foe_opinion = 2 } #! CW262',
      ),
    },
    PLAN,
  );
  const { documentation, links, names } = (engine as LiveEngine).project.rules;
  expect([...documentation.onActions]).toEqual([['on_arrival', { root: 'camp', isFromCode: true }]]);
  expect(documentation.savedScopes).toEqual(['guide']);
  expect(links.named.has(names.id('yes'))).toBe(false);
});

test("the game's script wins over a dump, and fills in its placeholders", () => {
  const uses = 'effect = { pitch_tent = yes }\n'.repeat(3);
  expectMarked(
    {
      ...WITH_DUMP,
      'game/common/deeds/g.txt': `g = { ${uses} }`,
      ...deed('effect = { pitch_tent = yes }', 'effect = { pitch_tent = 7 } #! CW240'),
    },
    PLAN,
  );
});

test('a dump that is older than the rules brings back no removed name', () => {
  const newer = Array.from({ length: 11 }, (_, i) => `alias[effect:newer_${i}] = bool\n`).join('');
  expectMarked({ ...WITH_DUMP, 'rules/b.cwt': newer, ...deed('trigger = { is_weary = yes } #! CW262') }, PLAN);
});

describe("the user's own dump", () => {
  const LOGS = '.local/share/Paradox Interactive/Crusader Kings III/logs';
  const age = (path: string, year: number) => utimesSync(path, new Date(year, 0), new Date(year, 0));

  function installed() {
    const home = tempFolder({
      'rules/a.cwt': RULES,
      'ck3/launcher/launcher-settings.json': '{ "gameId": "ck3" }',
      'ck3/game/common/deeds/g.txt': '',
      'mod/descriptor.mod': 'name = "M"',
      ...under('mod', deed('trigger = { is_weary = yes }', 'effect = { add_toll = 1 }')),
      [`${LOGS}/error.log`]: 'x',
      [`${LOGS}/triggers.log`]: '',
    });
    age(join(home, 'rules/a.cwt'), 2020);
    age(join(home, 'ck3/launcher/launcher-settings.json'), 2022);
    const overrides = { game: 'ck3', rules: join(home, 'rules'), gamePath: join(home, 'ck3') };
    const plan = () => planIn(home, ['mod'], { overrides });
    const codes = () => problemsOf(later(() => checkOnce(plan().plan)).engine, home).map((each) => each.slice(-5));
    return { home, plan, codes };
  }

  test('is asked for, found when it comes, and part of the cache', () => {
    const { home, plan, codes } = installed();
    const before = plan();
    expect(before.said('noDump')).toEqual([expect.stringContaining('script_docs')]);
    expect(codes()).toEqual(['CW262', 'CW247']);
    writeFiles(home, under(LOGS, DUMP));
    expect([before.isStale(), plan().said('noDump'), codes()]).toEqual([true, [], []]);
    writeFiles(home, { [`${LOGS}/effects.log`]: EFFECTS.replace('character, province', 'province') });
    expect(codes()).toEqual(['CW247']);
  });

  test('adds names but overrules nothing when it is older than the game', () => {
    const { home, plan, codes } = installed();
    writeFiles(home, under(LOGS, DUMP));
    for (const name of Object.keys(DUMP)) age(join(home, LOGS, name), 2021);
    expect([plan().said('noDump').length, codes()]).toEqual([1, ['CW247']]);
  });

  test('is not asked for where the game has never run', () => {
    const { home, plan } = installed();
    rmSync(join(home, '.local'), { recursive: true });
    expect(plan().said('noDump')).toEqual([]);
  });
});

test("HOI4's dump ships in the install", () => {
  const effects = { pitch_tent: { supported_scope: ['CHARACTER'], description: 'Pitches one' } };
  const home = tempFolder({
    'rules/a.cwt': RULES,
    'hoi4/common/deeds/g.txt': '',
    'hoi4/documentation/script_documentation.json': JSON.stringify({ effects, modifiers: [{ name: 'stamina' }] }),
    'mod/descriptor.mod': 'name = "M"',
    ...under('mod', deed('effect = { pitch_tent = yes }', 'modifier = { stamina = 1 }', 'effect = { pitch = yes }')),
  });
  const overrides = { game: 'hoi4', rules: join(home, 'rules'), gamePath: join(home, 'hoi4'), cache: false };
  const { plan } = planIn(home, ['mod'], { overrides });
  expect(problemsOf(openEngine(plan), home)).toEqual(['mod/common/deeds/a.txt:4 CW262']);
});
