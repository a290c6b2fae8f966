import { describe, expect, it } from 'vitest';
import { exampleWithRules } from '../support/example';
import { editorOn } from './support';

const rulesEditor = () => editorOn(exampleWithRules().replace(/mod$/, 'rules'));

describe('rule files', () => {
  it('goes to declarations and lists their uses', async () => {
    const editor = await rulesEditor();
    const places = async (method: string, file: string, marked: string) =>
      editor.places(await editor.ask(method, file, marked, { context: { includeDeclaration: false } }));
    expect(await places('definition', 'effects.cwt', 'enum[res¦ource]')).toEqual(['common.cwt:19 resource']);
    expect(await places('definition', 'effects.cwt', '<ev¦ent.planet>')).toEqual(['events.cwt:2 event']);
    expect(await places('definition', 'effects.cwt', '<event.pl¦anet>')).toEqual(['events.cwt:15 planet']);
    expect(await places('references', 'events.cwt', 'subtype[pl¦anet]')).toEqual(['effects.cwt:34 planet']);
    expect(await places('references', 'triggers.cwt', 'value[country_f¦lag]')).toContain('effects.cwt:3 country_flag');
  });

  it('outlines them, and finds their declarations by name', async () => {
    const editor = await rulesEditor();
    const names = (symbols: any[]) => symbols.map(({ name }) => name);
    const outline = await editor.request('textDocument/documentSymbol', editor.document('events.cwt'));
    expect([names(outline), names(outline[0].children)]).toEqual([['types', 'event'], ['type[event]']]);
    expect(names(await editor.request('textDocument/documentSymbol', editor.document('triggers.cwt')))).toContain(
      'alias[trigger:is_ai]',
    );
    expect(names(await editor.request('workspace/symbol', { query: 'static_mod' }))).toEqual(['static_modifier']);
  });

  it.each([
    ['a = { b = <stat¦ }', 'static_modifier'],
    ['a = { b = enum[res¦] }', 'resource'],
    ['a = { b = value[planet¦] }', 'planet_flag'],
    ['a = { alias_name[e¦] }', 'effect'],
    ['a = { b = locali¦ }', 'localisation'],
    ['event = { subtype[p¦] }', 'planet'],
    ['types = { type[a] = { name_¦ } }', 'name_field'],
    ['## card¦', 'cardinality'],
    ['## push_scope = p¦', 'planet'],
  ])('completes %s', async (text, label) => {
    const editor = await rulesEditor();
    const { items } = await editor.request('textDocument/completion', await editor.type('new.cwt', text));
    expect(items[0].label).toBe(label);
  });
});
