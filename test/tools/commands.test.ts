import { expect, test } from 'vitest';
import { EFFECTS, EVENTS, servedFixture, STORM, TECHS } from './fixture';

const fixture = servedFixture();
const command = (name: string, ...args: unknown[]) => fixture.bridge.command(name, ...args);
const uri = (path: string) => fixture.bridge.uri(path);
const inMod = (path: string) => fixture.absolute(`mod/${path}`);

test('getCompletionContext', async () => {
  expect(await command('getCompletionContext', uri(EVENTS), 23, 34)).toMatchObject({
    ok: true,
    file: inMod(EVENTS),
    currentVersion: -1,
    fieldName: 'AMOUNT',
    expectedValueType: 'parameter_value',
    scope: { thisScope: 'Country' },
  });
});

test('getScopeAtPosition', async () => {
  expect(await command('getScopeAtPosition', uri(EVENTS), 38, 3)).toMatchObject({
    ok: true,
    thisScope: 'Planet',
    currentScope: 'Planet',
    root: 'Country',
    prevChain: ['Country'],
    fromChain: [],
    eventTarget: null,
  });
  expect(await command('getScopeAtPosition', uri(EVENTS), 1, 0)).toMatchObject({ ok: false, thisScope: 'unknown' });
});

test('queryDefinition counts lines from 1', async () => {
  expect(await command('queryDefinition', uri(EVENTS), 23, 4)).toMatchObject({
    ok: true,
    kind: 'definition',
    file: inMod(EFFECTS),
    line: 6,
    col: 0,
  });
  expect(await command('queryDefinition', uri(EVENTS), 1, 0)).toMatchObject({ ok: false, kind: 'none' });
});

test('queryDefinitionByName gives a position that textDocument/references takes as it is', async () => {
  const found = await command('queryDefinitionByName', 'LIGHTHOUSE.2');
  expect(found).toMatchObject({
    ok: true,
    name: 'lighthouse.2',
    type: 'event',
    file: inMod(EVENTS),
    line: 29,
    column: 6,
    lineNumberBase: 0,
  });
  const params = { textDocument: { uri: uri(EVENTS) }, position: { line: found.line, character: found.column } };
  const { result } = await fixture.bridge.native('cwtools/lspRequest', { method: 'textDocument/references', params });
  expect(result.map(({ range }: any) => range.start.line)).toEqual([29, 19]);
  expect(await command('queryDefinitionByName', 'nothing_here')).toMatchObject({
    ok: false,
    error: expect.stringContaining('nothing_here'),
  });
});

test('getEntityInfo', async () => {
  expect(await command('getEntityInfo', uri(STORM))).toMatchObject({
    ok: true,
    file: inMod(STORM),
    eventTargets: [{ name: 'storm_eye', scope: 'Planet' }],
  });
  expect((await command('getEntityInfo', uri('descriptor.mod'))).ok).toBe(false);
});

test('the lists take null and "" for what is left out', async () => {
  expect(await command('queryTypes', 'event', 'lighthouse.', 1, null)).toMatchObject({
    ok: true,
    typeName: 'event',
    totalCount: 3,
    instances: [{ id: 'lighthouse.1', file: inMod(EVENTS), line: 5, vanilla: false }],
  });
  expect((await command('queryTypes', 'event', '', null, true)).instances).toMatchObject([
    { id: 'base.1', vanilla: true },
  ]);
  expect((await command('queryScriptedEffects', 'beacon', 50)).effects).toMatchObject([
    { name: 'lighthouse_light_beacon', scopes: ['Country'], type: 'Effect' },
  ]);
  expect((await command('queryScriptedTriggers', null, null)).triggers).toMatchObject([
    { name: 'lighthouse_is_unclaimed' },
  ]);
  expect(await command('queryEnums', 'country_bonus', 500)).toMatchObject({
    values: ['ship_speed_mult', 'ship_hull_mult'],
    totalCount: 2,
  });
  expect((await command('queryEnums', '', 1)).allEnumNames).toEqual(
    expect.arrayContaining(['country_bonus', 'resource']),
  );
  expect((await command('queryEnums', 'nope', 1)).ok).toBe(false);
  expect((await command('queryStaticModifiers', '', 300)).modifiers).toMatchObject([
    { tag: 'lighthouse_beacon', categories: ['Ships'] },
  ]);
  expect((await command('queryVariables', 'base')).variables).toMatchObject([{ name: '@base_cost', value: '40' }]);
  expect(await command('queryOverrideModes', 'events/a.txt', 250)).toMatchObject({
    source: 'activeRules',
    matched: { path: 'events', strategy: 'FIOS' },
  });
});

test('queryLocalisationAudit', async () => {
  expect(
    await command('queryLocalisationAudit', { key: 'storm.', prefix: true, contains: null, limit: 100 }),
  ).toMatchObject({
    version: 3,
    issues: [{ code: 'CW100', key: 'storm.1.name', file: inMod(STORM), line: 4, dynamic: false, inlineTemplate: null }],
    coverage: { truncated: false },
  });
});

test('exploreProject', async () => {
  expect(await command('exploreProject', '', uri(TECHS), 'technology', false, 0, 30, 80, false)).toMatchObject({
    ok: true,
    status: 'ready',
    nodes: [
      { id: 'tech_lasers', entityType: 'technology', origin: 'workspace', file: inMod(TECHS), line: 2 },
      { id: 'tech_beacon' },
    ],
    edges: [{ sourceId: 'tech_beacon', targetId: 'tech_lasers', kind: 'typed_reference' }],
    budget: { truncated: false },
  });
});

test('exploreInlineGraph takes a path and a line from 1', async () => {
  expect(await command('exploreInlineGraph', { file: STORM, line: 15, limit: 50 })).toMatchObject({
    version: 3,
    templates: [{ templateId: 'storm/pay', file: inMod('common/inline_scripts/storm/pay.txt') }],
    invocations: [{ callerFile: inMod(STORM), callerLine: 15 }],
    arguments: [{ name: 'RESOURCE', resolvedValue: 'energy' }],
  });
});

test('analyzePdxFlow', async () => {
  const flow = await command('analyzePdxFlow', { definitionId: 'lighthouse.2', limit: 100 });
  expect(flow).toMatchObject({
    version: 4,
    costModel: { relativeWeights: { galaxy: 100 } },
    freshness: { status: 'fresh' },
  });
  expect(flow.relations[1]).toMatchObject({
    relationType: 'calls_event',
    targetId: 'lighthouse.3',
    file: inMod(EVENTS),
    line: 39,
  });
});

test('compareDefinitionWithVanilla', async () => {
  expect(await command('compareDefinitionWithVanilla', 'technology', 'tech_lasers')).toMatchObject({
    version: 2,
    workspace: { present: true, file: inMod(TECHS) },
    modified: [{ field: 'cost' }],
    ambiguous: false,
  });
  expect(await command('compareDefinitionWithVanilla', 'technology', 'nowhere')).toMatchObject({
    ok: true,
    workspace: { present: false },
  });
});

test('queryProjectKnowledgeDb needs no database', async () => {
  expect(
    await command('queryProjectKnowledgeDb', { databasePath: inMod('none.sqlite'), identifiers: ['storm.7'] }),
  ).toMatchObject({ ok: true, status: 'ready', evidence: [{ id: 'storm.7', file: inMod(STORM) }] });
});

test('getSemanticCatalog', async () => {
  const catalog = await command('getSemanticCatalog', [], []);
  expect(catalog.rules).toContainEqual({
    name: 'is_ai',
    category: 'trigger',
    supportedScopes: ['country'],
    valueReferences: [],
  });
  expect(catalog.definitionTypes).toContainEqual(
    expect.objectContaining({ name: 'event', paths: ['events'], nameField: 'id' }),
  );
});
