import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { reachableFrom } from '../../src/engine/model/calls';
import { definitionsOfType } from '../../src/engine/model/definitions';
import { usesIn, usesOf } from '../../src/engine/model/uses';
import { engineOn } from '../support/engine';
import { BOM } from '../support/files';

const RULES = `types = {
    type[scripted_effect] = { path = "game/common/scripted_effects" }
    type[decision] = { path = "game/common/decisions" localisation = { desc = "$_desc" } }
  }
  scripted_effect = { alias_name[effect] = alias_match_left[effect] }
  decision = { effect = { alias_name[effect] = alias_match_left[effect] } }
  alias[effect:<scripted_effect>] = yes
  alias[effect:set_flag] = value_set[flag]
  alias[effect:needs_flag] = value[flag]`;

function modOn(files: Record<string, string>) {
  const { engine, folder, root } = engineOn({ 'rules/a.cwt': RULES, ...files }, { game: 'stellaris' });
  const ask = (query: any, params: object): any => engine.query(query, params);
  const path = (file: string) => relative(folder, file).replaceAll('\\', '/');
  return { ask, path, root, engine };
}

test("uses come from every layer, the mod's first, and a name implies its text", () => {
  const { ask, path } = modOn({
    'game/common/scripted_effects/a.txt': 'pay = { }\nunused = { }',
    'game/common/decisions/a.txt': 'trade = { effect = { pay = yes } }',
    'game/localisation/a_l_english.yml': `${BOM}l_english:\n trade_desc: "Trade"\n`,
    'common/decisions/z.txt': 'bribe = { effect = { pay = yes } }',
  });
  const uses = (name: string) =>
    ask('findUses', { name, limit: 10 })
      .items.filter(({ role }: any) => role !== 'definition')
      .map(({ file, container }: any) => `${path(file)} ${container}`);
  expect(uses('pay')).toEqual(['mod/common/decisions/z.txt bribe', 'game/common/decisions/a.txt trade']);
  expect(uses('trade_desc')).toEqual(['game/common/decisions/a.txt trade']);
  expect(uses('unused')).toEqual([]);
  const text = ask('texts', { key: 'trade_desc', mode: 'exact', referenceStatus: true, limit: 1 });
  expect(text.items[0].referenceCount).toBe(1);
  const { callers } = ask('flow', { definitionId: 'pay', limit: 10 });
  expect(callers.map(({ sourceId }: any) => sourceId)).toEqual(['bribe', 'trade']);
});

test('each use has its role', () => {
  const { ask } = modOn({ 'common/scripted_effects/a.txt': 'a = { set_flag = f needs_flag = f b = yes }\nb = { }' });
  const { relations } = ask('flow', { definitionId: 'a', limit: 10 });
  expect(relations.map((each: any) => each.relationType)).toEqual([
    'calls_scripted_effect',
    'sets_state',
    'reads_state',
  ]);
});

test('a rename refuses a name that the game uses', () => {
  const { ask, root } = modOn({
    'game/common/decisions/a.txt': 'trade = { effect = { hook_effect = yes } }',
    'common/scripted_effects/a.txt': 'hook_effect = { }',
  });
  const at = { file: `${root}/common/scripted_effects/a.txt`, position: { line: 0, character: 1 } };
  expect(ask('rename', { ...at, newName: 'other' }).refused).toContain('game uses it');
});

test('inline scripts count their own calls, and a missing one is not called recursive', () => {
  const { ask, root } = modOn({
    'game/common/inline_scripts/once.txt': 'set_flag = a',
    'common/inline_scripts/twice.txt': 'set_flag = b',
    'common/inline_scripts/outer.txt': 'inline_script = absent',
    'common/inline_scripts/loop.txt': 'inline_script = loop',
    'common/scripted_effects/a.txt': 'a = { inline_script = once inline_script = twice inline_script = twice }',
    'common/scripted_effects/b.txt': 'b = { inline_script = outer inline_script = absent inline_script = loop }',
  });
  const request = { name: 'a', exact: true, depth: 0, maxNodes: 9, maxEdges: 9 };
  const { nodes } = ask('explore', { ...request, relationshipKinds: ['inline_invocation'] });
  expect(nodes.map(({ id, referenceCount }: any) => `${id} ${referenceCount}`)).toEqual(['a 0', 'once 1', 'twice 2']);
  const { items } = ask('inlineGraph', { file: `${root}/common/scripted_effects/b.txt`, limit: 9 });
  const kinds = items.map(({ problems }: any) => problems[0].kind);
  expect(kinds).toEqual(['unresolved_template', 'unresolved_template', 'recursive_template']);
});

test('the model gives fields by path, uses with their containers, and chains of calls', () => {
  const { engine } = modOn({
    'game/common/scripted_effects/a.txt': 'pay = { tax = yes }\ntax = { set_flag = taxed pay = yes }',
    'common/inline_scripts/mark.txt': 'set_flag = marked',
    'common/decisions/a.txt': 'trade = { Effect = { pay = yes inline_script = mark } tags = { x y } }',
    'localisation/a_l_english.yml': `${BOM}l_english:\n trade_desc: "Trade"\n`,
  });
  engine.allDiagnostics();
  const { project } = engine as any;
  const [trade] = definitionsOfType(project, 'decision');
  expect(trade.statement.valueAt('effect.set_flag')).toBe('marked');
  expect(Array.from(trade.statement.fields(), ({ path, statement }) => `${path}=${statement.valueText}`)).toEqual([
    'Effect.pay=yes',
    'Effect.set_flag=marked',
    'tags=x',
    'tags=y',
  ]);
  const roles = usesIn(project, trade).map(({ role, name }) => `${role} ${project.names.text(name)}`);
  expect(roles).toEqual(['implied trade_desc', 'call pay', 'write marked']);
  const [, pay, tax, ...rest] = reachableFrom(project, trade);
  expect([tax.path.map(({ container }) => container.id), rest]).toEqual([['trade', 'pay'], []]);
  expect(Array.from(usesOf(project, pay.definition), (use) => use.container?.id)).toEqual(['trade', 'tax']);
});
