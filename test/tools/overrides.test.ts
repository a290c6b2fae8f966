import { relative } from 'node:path';
import { expect, test } from 'vitest';
import type { GameId } from '../../src/engine/base/types';
import { engineOn } from '../support/engine';
import { BOM } from '../support/files';

/** One type, `thing`, in the folder of the first file, whose copies all define `x`. */
function copiesOn(game: GameId, files: Record<string, string>) {
  const [first] = Object.keys(files);
  const folder = first.replace(/^game\/|\/[^/]*$/g, '');
  const rules = `types = { type[thing] = { path = "game/${folder}" path_extension = ${first.replace(/^.*\./, '.')} } }`;
  const { engine, folder: top } = engineOn({ 'rules/a.cwt': rules, ...files }, { game });
  const shown = (file?: string) =>
    file &&
    relative(top, file)
      .replaceAll('\\', '/')
      .replace(/^mod\//, '');
  return { engine, top, shown };
}

function verdict(game: GameId, files: Record<string, string>) {
  const { engine, top, shown } = copiesOn(game, files);
  const comparison: any = engine.query('compareWithVanilla', { entityType: 'thing', symbolId: 'x' });
  const [[path, text]] = Object.entries(files);
  const at = { file: `${top}/${path}`, position: { line: 0, character: text.indexOf('x') } };
  if (comparison.winner) expect(engine.query('definition', at)[0].file).toBe(comparison.winner.file);
  const relations = engine.query('hover', at)!.markdown.match(/(?<= {2}\n)[A-Z][\w ]+(?= \[)/g);
  return [comparison.resolution, shown(comparison.winner?.file), ...(relations ?? [])];
}

const X = 'x = { }';
const twice = (folder: string, extension = 'txt') => ({
  [`game/${folder}/a.${extension}`]: X,
  [`${folder}/z.${extension}`]: X,
});

test.each([
  ['ck3', 'common/on_action', 'merged_definitions', undefined, 'Merged with'],
  ['eu5', 'in_game/common/on_action', 'merged_definitions', undefined, 'Merged with'],
  ['hoi4', 'common/on_actions', 'merged_definitions', undefined, 'Merged with'],
  ['ck3', 'history/provinces', 'merged_definitions', undefined, 'Merged with'],
  ['ck3', 'history/characters', 'duplicate_definitions', undefined, 'Clashes with'],
  ['ck3', 'events', 'duplicate_definitions', undefined, 'Clashes with'],
  ['hoi4', 'common/ideas', 'duplicate_definitions', undefined, 'Clashes with'],
  ['hoi4', 'history/states', 'first_in_only_served', 'game/history/states/a.txt', 'Wins over'],
  ['vic3', 'common/goods', 'by_prefix', 'game/common/goods/a.txt', 'Wins over'],
  ['stellaris', 'common/special_projects', 'first_in_only_served', 'game/common/special_projects/a.txt', 'Wins over'],
  ['stellaris', 'common/buildings', 'last_in_only_served', 'common/buildings/z.txt', 'Overrides'],
  ['eu4', 'common/buildings', 'ambiguous', undefined, 'Also in'],
  ['ck2', 'events', 'ambiguous', undefined, 'Also in'],
] as const)('%s: one name in both layers of %s', (game, folder, ...expected) => {
  expect(verdict(game, twice(folder))).toEqual(expected);
});

test('the first GUI type wins in CK3, and the last sprite in HOI4', () => {
  expect(verdict('ck3', twice('gui', 'gui'))[1]).toBe('game/gui/a.gui');
  expect(verdict('hoi4', twice('interface', 'gfx'))[1]).toBe('interface/z.gfx');
  expect(verdict('hoi4', twice('interface', 'gui'))[1]).toBeUndefined();
});

test('capitals load first, and subfolders after the files of their parent', () => {
  const [game, sub] = ['game/common/scripted_effects/a_x.txt', 'common/scripted_effects/0/0.txt'];
  expect(verdict('ck3', { [game]: X, 'common/scripted_effects/Z_x.txt': X })[1]).toBe(game);
  expect(verdict('vic3', { [game]: X, [sub]: X })[1]).toBe(sub);
});

test('prefixes extend or replace, by kind before file name', () => {
  const base = 'game/common/goods/m.txt';
  const goods = (a: string, z?: string) =>
    verdict('vic3', { [base]: X, 'common/goods/a.txt': `${a}:${X}`, ...(z && { 'common/goods/z.txt': `${z}:${X}` }) });
  expect(goods('INJECT')).toEqual(['merged_definitions', base, 'Extended in']);
  expect(goods('REPLACE')).toEqual(['by_prefix', 'common/goods/a.txt', 'Overrides']);
  expect(goods('REPLACE', 'TRY_REPLACE')[1]).toBe('common/goods/a.txt');
  expect(goods('REPLACE', 'INJECT')).toEqual(['by_prefix', 'common/goods/a.txt', 'Overrides', 'Overrides']);
  const effects = { 'game/common/scripted_effects/m.txt': X, 'common/scripted_effects/a.txt': `INJECT:${X}` };
  expect(verdict('vic3', effects)[1]).toBe('common/scripted_effects/a.txt');
});

test('in CK3 the first text wins, unless another is in a replace folder', () => {
  const shownText = (...paths: string[]) => {
    const files = Object.fromEntries(
      paths.map((path) => [`${path}_l_english.yml`, `${BOM}l_english:\n x: "${path}"\n`]),
    );
    const { engine, top } = copiesOn('ck3', files);
    const { markdown } = engine.query('hover', {
      file: `${top}/${paths[0]}_l_english.yml`,
      position: { line: 1, character: 1 },
    })!;
    return /^> (.*)/m.exec(markdown)![1].replaceAll('\\', '');
  };
  const [game, plain] = ['game/localization/english/a', 'localization/english/z'];
  const [inner, outer] = ['localization/english/replace/a', 'localization/replace/english/z'];
  expect(shownText(game, plain)).toBe(game);
  expect(shownText(game, plain, inner)).toBe(inner);
  expect(shownText(game, inner, outer)).toBe(outer);
});

test('constants and the checks of calls take the same winner', () => {
  const { engine, root, problems } = engineOn(
    {
      'rules/a.cwt': `types = { type[scripted_effect] = { path = "game/common/scripted_effects" } }
        scripted_effect = { alias_name[effect] = alias_match_left[effect] }
        alias[effect:count] = int
        alias[effect:<scripted_effect>] = { scalar = scalar }`,
      'game/common/scripted_variables/a.txt': '@n = 1',
      'common/scripted_variables/Z.txt': '@n = 2',
      'game/common/scripted_effects/a.txt': 'pay = { count = $N$ }',
      'common/scripted_effects/Z.txt': 'pay = { }\nuse = { count = @n pay = { N = many } }',
    },
    { game: 'stellaris' },
  );
  const at = { file: `${root}/common/scripted_effects/Z.txt`, position: { line: 1, character: 18 } };
  expect(engine.query('hover', at)!.markdown).toContain('@n = 2');
  expect(problems()).toEqual([
    'common/scripted_effects/Z.txt:1 CW331',
    expect.stringContaining('common/scripted_effects/Z.txt:2'),
  ]);
});
