import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { diagnosticsOf, expectMarked } from '../checks/support';
import { engineOn } from '../support/engine';

const RULES = `
types = {
  type[dock] = { path = common/docks }
  type[idea] = { path = common/ideas should_be_used = yes }
  type[sprite] = { path = interface }
  type[sound] = { path = sound }
}
dock = { alias_name[part] = alias_match_left[part] }
alias[part:picture] = filepath
alias[part:icon] = <sprite>
alias[part:horn] = <sound>
alias[part:idea] = <idea>
alias[part:idea] = value[variable]
alias[part:read] = value[variable]
`;
const SCRIPT_ONLY = {
  'rules/a.cwt': RULES,
  'game/common/ideas/a.txt': 'steel_boom = { built_in_word = yes }',
  'game/interface/a.gfx': 'GFX_harbour_1 = { }',
};
const WHOLE = { ...SCRIPT_ONLY, 'game/gfx/a.dds': '', 'game/sound/a.txt': 'bell = { }' };
const dock = (...lines: string[]) => ({ 'common/docks/a.txt': `a = {\n${lines.join('\n')}\n}` });

test('what a copy of the game lacks altogether is unchecked, but for a slip in a known name', () => {
  const { engine } = expectMarked({
    ...SCRIPT_ONLY,
    ...dock(
      'picture = gfx/b.dds horn = gong icon = GFX_of_a_dlc icon = GFX_harbour_2',
      'icon = GFX_harbuor_1 #! CW240',
      'picture = gxf/b.dds #! CW113',
    ),
  });
  expect(engine.summary()).toMatchObject({ errors: 1, warnings: 1, unchecked: 4 });
});

test('a whole game leaves nothing unchecked', () => {
  expectMarked({ ...WHOLE, ...dock('picture = gfx/b.tga #! CW113', 'horn = gong #! CW240', 'icon = GFX_x #! CW240') });
});

test('results follow when the first art comes and the last goes', () => {
  const { engine, folder, problems } = engineOn({ ...SCRIPT_ONLY, ...dock('picture = gfx/b.dds', 'icon = GFX_x') });
  const art = `${folder}/game/gfx/a.dds`;
  expect(problems()).toEqual([]);
  mkdirSync(`${folder}/game/gfx`);
  writeFileSync(art, '');
  engine.refresh([art]);
  expect(problems()).toEqual(['common/docks/a.txt:2 CW113', 'common/docks/a.txt:3 CW240']);
  rmSync(art);
  engine.refresh([art]);
  expect(problems()).toEqual([]);
});

test('a missing dependency leaves on the checks that it could not affect', () => {
  expectMarked(
    {
      ...WHOLE,
      ...dock('icon = GFX_of_the_dependency', 'idea = steel_bom #! CW240', 'picture = gfx/A.dds #! CW113'),
      'common/ideas/b.txt': 'idle = { } #! CW239',
    },
    { closedWorld: false },
  );
});

test('a name that nothing defines is an error where a definition could stand', () => {
  const { engine } = engineOn({ ...WHOLE, ...dock('idea = steel_bom', 'read = steel_bom') });
  expect(diagnosticsOf(engine).map(({ severity }) => severity)).toEqual(['error', 'warning']);
});

test('a word that the game writes, or that its missing art may define, is not known to be missing', () => {
  const { engine } = engineOn({ ...SCRIPT_ONLY, ...dock() });
  const verify = (identifier: string, typeName: string) =>
    engine.query('verifyIdentifier', { identifier, typeName, includeVanilla: true, caseSensitive: false, limit: 1 });
  expect(verify('built_in_word', 'effect')).toMatchObject({ usedByGameIn: 'common/ideas/a.txt' });
  expect(verify('built_in', 'idea')).toMatchObject({ usedByGameIn: undefined, closedWorld: true });
  expect(verify('GFX_x', 'sprite')).toMatchObject({ closedWorld: false });
});
