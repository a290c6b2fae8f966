import { rmSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../support/files';
import { EFFECTS, EVENTS, servedFixture, STORM, TECHS } from './fixture';

const fixture = servedFixture();
const { data, error, absolute } = fixture;
const names = (items: any[], key = 'name') => items.map((item) => item[key]);

function addFile(path: string, text: string) {
  writeFiles(fixture.bridge.mod, { [path]: text });
  onTestFinished(() => rmSync(`${fixture.bridge.mod}/${path}`));
}

describe('navigation', () => {
  test('go_to_definition finds a name in any case, and the thing at a position', async () => {
    const wanted = { name: 'lighthouse_pay_out', type: 'scripted_effect', file: EFFECTS, line: 6, col: 0, endLine: 12 };
    expect(await data('go_to_definition', { symbolName: 'LIGHTHOUSE_pay_out' })).toMatchObject(wanted);
    expect(await data('go_to_definition', { file: EVENTS, line: 23, column: 4 })).toMatchObject(wanted);
    expect(await data('go_to_definition', { symbolName: 'storm/pay' })).toMatchObject({
      file: 'common/inline_scripts/storm/pay.txt',
    });
    expect(await data('go_to_definition', { symbolName: '@beacon_cost' })).toMatchObject({ file: TECHS, line: 1 });
  });

  test('go_to_definition gives the winner first, and works in files of the game', async () => {
    const base = absolute('game/common/technology/00_base.txt');
    const found = await data('go_to_definition', { symbolName: 'tech_lasers', typeName: 'technology' });
    expect(found).toMatchObject({ file: TECHS, others: [{ file: base, origin: 'vanilla' }] });
    expect(await data('go_to_definition', { file: base, line: 3, column: 22 })).toMatchObject({
      name: 'tech_optics',
      line: 6,
    });
  });

  test('a miss is a failure that says what to try', async () => {
    const miss = await fixture.bridge.tool('go_to_definition', { symbolName: 'lighthouse_payout' });
    expect(miss).toMatchObject({ ok: false, error: { code: 'definition_not_found' } });
    expect(miss.error.message).toContain('Nearest: lighthouse_pay_out');
    expect((await error('go_to_definition', { symbolName: 'add_resource' })).message).toContain('query_rules');
    expect((await error('go_to_definition', { file: EVENTS, line: 1, column: 0 })).code).toBe('nothing_at_position');
    expect((await error('go_to_definition', { file: EVENTS })).code).toBe('invalid_arguments');
    expect((await error('document_symbols', { file: '../../elsewhere.txt' })).code).toBe('outside_workspace');
  });

  test('find_references lists every use with its line and container, by the page', async () => {
    const found = await data('find_references', { identifier: 'lighthouse_pay_out' });
    expect(found.references.map(({ file, line, role, container }: any) => [file, line, role, container])).toEqual([
      [EFFECTS, 6, 'definition', 'lighthouse_pay_out'],
      ['common/scripted_effects/storm.txt', 3, 'reference', 'storm_everyone'],
      [EVENTS, 24, 'reference', 'lighthouse.1'],
      [EVENTS, 53, 'reference', 'lighthouse.3'],
      ['common/unruled/notes.txt', 1, 'word', undefined],
    ]);
    expect(found.references[2].text).toBe('lighthouse_pay_out = { AMOUNT = 250 }');
    const second = await data('find_references', { identifier: 'lighthouse_pay_out', limit: 2, cursor: 2 });
    expect(second).toMatchObject({ total: 5, nextCursor: 4, references: found.references.slice(2, 4) });
    const flag = await data('find_references', { file: EVENTS, line: 14, column: 24 });
    expect(names(flag.references, 'container')).toEqual(['lighthouse_is_unclaimed', 'lighthouse.1']);
  });

  test('find_references keeps a definition apart from a text of the same name', async () => {
    const modifier = await data('find_references', { identifier: 'lighthouse_beacon' });
    expect(names(modifier.references, 'file')).toEqual(['common/static_modifiers/lighthouse_modifiers.txt', EFFECTS]);
    expect(modifier.summary).toContain('also a localisation');
    const text = await data('find_references', { identifier: 'lighthouse_beacon', typeName: 'localisation' });
    // The modifier's name implies its text.
    expect(names(text.references, 'file').filter((file) => !file.endsWith('.yml'))).toEqual([
      'common/static_modifiers/lighthouse_modifiers.txt',
    ]);
    expect(text.total).toBeGreaterThanOrEqual(2);
  });

  test('an answer reflects a file written a moment ago', async () => {
    addFile('events/new.txt', 'country_event = { id = new.1 immediate = { lighthouse_light_beacon = yes } }');
    expect(
      names((await data('find_references', { identifier: 'lighthouse_light_beacon' })).references, 'file'),
    ).toContain('events/new.txt');
  });

  test('get_completion_at offers what fits, with its context', async () => {
    const found = await data('get_completion_at', { file: EVENTS, line: 19, column: 30 });
    expect(found.context).toMatchObject({ fieldName: 'id', tokenPrefix: 'light', scope: { thisScope: 'Country' } });
    expect(names(found.completions, 'label')).toEqual(['lighthouse.1', 'lighthouse.2']);
  });

  test('document_symbols counts from 0, and opens up a block too long for a page', async () => {
    const { symbols, lineNumberBase } = await data('document_symbols', { file: EVENTS });
    expect(lineNumberBase).toBe(0);
    expect(names(symbols)).toEqual(['lighthouse.1', 'lighthouse.2', 'lighthouse.3']);
    expect(symbols[0]).toMatchObject({ kind: 'Event', range: { startLine: 3, endLine: 25 } });
    expect(names(symbols[0].children).slice(0, 2)).toEqual(['trigger', 'immediate']);
    const sprites = Array.from(
      { length: 900 },
      (_, i) => `spriteType = { name = GFX_${i} texturefile = "gfx/storm.dds" }`,
    );
    addFile('interface/many.gfx', `spriteTypes = {\n${sprites.join('\n')}\n}`);
    const seen = [];
    for (let cursor = 0; cursor !== null;) {
      const page = await data('document_symbols', { file: 'interface/many.gfx', cursor });
      seen.push(...names(page.symbols));
      cursor = page.nextCursor;
    }
    expect(seen).toEqual(['spriteTypes', ...sprites.map((_, i) => `GFX_${i}`)]);
  });

  test('workspace_symbols puts the closest names first', async () => {
    const { symbols } = await data('workspace_symbols', { query: 'Beacon' });
    expect(names(symbols).sort()).toEqual([
      'GFX_beacon',
      'lighthouse_beacon',
      'lighthouse_light_beacon',
      'tech_beacon',
    ]);
    expect((await data('workspace_symbols', { query: 'storm.1' })).symbols[0]).toMatchObject({
      kind: 'event',
      file: STORM,
      line: 3,
      column: 6,
    });
  });

  test('get_pdx_block gives a block by id, a long one in parts, and lists the names on a miss', async () => {
    expect(await data('get_pdx_block', { file: TECHS, symbol: 'tech_beacon' })).toMatchObject({
      content: 'tech_beacon = { cost = @beacon_cost icon = GFX_becon prerequisites = { tech_lasers } }',
      startLine: 7,
      endLine: 7,
    });
    expect(await data('get_pdx_block', { file: EVENTS, symbol: 'option' })).toMatchObject({
      startLine: 18,
      otherLines: [22, 35],
    });
    expect((await error('get_pdx_block', { file: EVENTS, symbol: 'nope' })).message).toContain(
      'lighthouse.1, lighthouse.2, lighthouse.3',
    );
    const long = `long = {\n${'\tset_country_flag = a_long_enough_name\n'.repeat(1500)}}`;
    addFile('common/scripted_effects/long.txt', long);
    let text = '';
    for (let fromLine: number | undefined = 1; fromLine;) {
      const part = await data('get_pdx_block', { file: 'common/scripted_effects/long.txt', symbol: 'long', fromLine });
      text += part.content;
      fromLine = part.nextLine;
    }
    expect(text).toBe(long);
  });
});

describe('scopes', () => {
  test('query_scope shows how the scope came about, and why a statement is wrong there', async () => {
    expect(await data('query_scope', { file: STORM, line: 7, column: 5 })).toMatchObject({
      thisScope: 'Planet',
      root: 'Country',
      prevChain: ['Country'],
      trail: [
        { key: 'country_event', line: 2, scope: 'Country' },
        { key: 'capital_scope', line: 6, scope: 'Planet' },
      ],
      statement: { key: 'set_country_flag', allowedScopes: ['Country'], validHere: false },
    });
    expect((await error('query_scope', { file: EVENTS, line: 1, column: 0 })).code).toBe('scope_not_found');
  });

  test('query_scope follows an event target, and infers the scope of a scripted effect', async () => {
    expect((await data('query_scope', { file: STORM, line: 9, column: 35 })).eventTarget).toMatchObject({
      name: 'storm_eye',
      scope: 'Planet',
      certainty: 'project_unique',
      definitions: [{ file: STORM, line: 7 }],
    });
    expect((await data('query_scope', { file: EFFECTS, line: 1, column: 2 })).scopeInference).toMatchObject({
      resolvedScope: 'Country',
    });
  });

  test('query_scope says at which link a chain fails', async () => {
    addFile('events/chain.txt', 'planet_event = { id = chain.1 immediate = {\nowner.owner = { } } }');
    expect(await data('query_scope', { file: 'events/chain.txt', line: 1, column: 0 })).toMatchObject({
      summary: expect.stringContaining('owner is used from Country'),
      chain: [
        { step: 'owner', from: 'Planet', to: 'Country' },
        { step: 'owner', from: 'Country', needs: ['Planet'] },
      ],
      lineText: 'owner.owner = { } } }',
    });
  });

  test('explain_scope', async () => {
    expect(await data('explain_scope', { scope: 'PLANET' })).toMatchObject({
      canonicalName: 'Planet',
      links: { owner: 'country' },
      reachedBy: ['capital_scope'],
      source: { file: absolute('rules/scopes.cwt'), line: 3 },
    });
    expect(await error('explain_scope', { scope: 'planit' })).toMatchObject({
      code: 'scope_not_found',
      message: expect.stringContaining('Nearest: planet'),
    });
  });

  test('find_scope_bridge prefers links, and keeps to the context', async () => {
    const ways = async (context: string) =>
      names((await data('find_scope_bridge', { fromScope: 'country', toScope: 'planet', context })).paths, 'example');
    expect(await ways('effect')).toEqual(['capital_scope = { ... }', 'every_owned_planet = { ... }']);
    expect(await ways('trigger')).toEqual(['capital_scope = { ... }', 'any_owned_planet = { ... }']);
  });
});

describe('rules', () => {
  test('query_rules gives syntax, scopes and source', async () => {
    const { rules } = await data('query_rules', { category: 'effect', name: 'country_event' });
    expect(rules).toMatchObject([
      {
        description: 'Fires an event for this country.',
        scopes: ['country'],
        syntax: 'country_event = { id = <event.country> days? = int[0..36000] }',
        sourceFile: absolute('rules/effects.cwt'),
        sourceLine: 25,
        hardFacts: { valueReferences: ['<event.country>'] },
      },
    ]);
    expect((await data('query_rules', { category: 'trigger', name: 'is_ai' })).rules[0].syntax).toBe('is_ai = bool');
    expect((await data('query_rules', { category: 'modifier', name: 'speed' })).rules[0]).toMatchObject({
      syntax: 'ship_speed_mult = float',
      description: 'Category: Ships',
    });
    expect(names((await data('query_rules', { category: 'scope_change', scope: 'planet' })).rules)).toEqual([
      'owner',
      'every_country',
    ]);
  });

  test('query_rules explains an empty answer', async () => {
    expect((await data('query_rules', { category: 'effect', name: 'set_contry_flag' })).suggestions[0]).toBe(
      'set_country_flag',
    );
    expect((await data('query_rules', { category: 'effect', name: 'is_ai' })).summary).toContain('category trigger');
    expect(
      (await data('query_rules', { category: 'effect', name: 'add_resource', scope: 'planet' })).summary,
    ).toContain('scopes country');
  });

  test('search_rule_capabilities ranks by aim and scope', async () => {
    const best = async (args: object) => (await data('search_rule_capabilities', args)).candidates[0].rule.name;
    expect(await best({ intent: 'give resources' })).toBe('add_resource');
    expect(await best({ intent: 'give energy to the country' })).toBe('add_resource');
    expect(await best({ intent: 'check a country flag' })).toBe('has_country_flag');
    expect(await best({ intent: 'stockpile' })).toBe('add_resource');
    expect(await best({ intent: 'set a flag', currentScope: 'planet' })).toBe('set_planet_flag');
    expect(await best({ category: 'trigger', desiredPushScope: 'planet' })).toBe('any_owned_planet');
  });

  test('query_cwt_schema takes a folder, a file that does not exist yet, or a field', async () => {
    const found = await data('query_cwt_schema', { file: absolute('mod/events/new.txt'), includeContent: true });
    expect(found.entities).toMatchObject([
      {
        name: 'event',
        nameField: 'id',
        subtypes: ['country', 'planet'],
        typeKeyFilters: ['country_event', 'planet_event'],
        requiredKeys: ['id'],
      },
    ]);
    expect(found.matches[0]).toMatchObject({
      relativeRuleFile: 'events.cwt',
      snippet: expect.stringContaining('name = localisation'),
    });
    expect((await data('query_cwt_schema', { directory: 'Common\\Technology' })).entities[0].schemaKeys).toEqual([
      'cost',
      'tier',
      'icon',
      'prerequisites',
    ]);
    expect((await data('query_cwt_schema', { name: 'tier' })).matches).toMatchObject([{ snippet: 'tier = int' }]);
    expect((await error('query_cwt_schema', { target: 'common/tecnology' })).message).toContain(
      'Nearest: common/technology',
    );
  });

  test('query_override_modes decides for a path', async () => {
    expect(await data('query_override_modes', { path: 'common/static_modifiers/a.txt' })).toMatchObject({
      matched: { path: 'common/static_modifiers', strategy: 'DUPL' },
      decision: expect.stringContaining('Replace the whole file'),
    });
    expect(await data('query_override_modes', { path: TECHS })).toMatchObject({
      matched: null,
      matchedModeInfo: { id: 'LIOS' },
    });
    expect((await data('query_override_modes')).modes).toContainEqual({ path: 'events', strategy: 'FIOS' });
  });

  test('get_semantic_catalog', async () => {
    expect(
      await data('get_semantic_catalog', { names: ['every_owned_planet', 'nope'], definitionNames: ['technology'] }),
    ).toMatchObject({
      gameProfile: 'stellaris',
      rules: [{ name: 'every_owned_planet', category: 'effect', supportedScopes: ['country'], pushScope: 'planet' }],
      definitionTypes: [{ name: 'technology', valueReferences: ['<sprite>', '<technology>'] }],
      directoryPaths: [{ path: 'common/technology', entityTypes: ['technology'] }],
      unknownNames: ['nope'],
    });
  });
});

describe('look-ups', () => {
  test('query_types matches inside ids, and knows the real origin', async () => {
    const found = await data('query_types', { typeName: 'technology', filter: 'LASER' });
    expect(found.instances).toMatchObject([
      { id: 'tech_lasers', file: TECHS, line: 2, vanilla: false },
      { vanilla: true },
    ]);
    expect(names((await data('query_types', { typeName: 'technology', vanilla: true })).instances, 'id')).toEqual([
      'tech_lasers',
      'tech_optics',
    ]);
    expect(names((await data('query_types', { typeName: 'event.planet' })).instances, 'id')).toEqual(['lighthouse.3']);
    expect((await error('query_types', { typeName: 'technologies' })).message).toContain('Nearest: technology');
  });

  test('scripted effects and triggers come with parameters and scopes, and totalCount counts matches', async () => {
    expect(await data('query_scripted_effects', { filter: 'PAY' })).toMatchObject({
      totalCount: 1,
      effects: [
        {
          name: 'lighthouse_pay_out',
          type: 'Effect',
          scopes: ['Country'],
          parameters: ['AMOUNT'],
          file: EFFECTS,
          line: 6,
        },
      ],
    });
    expect((await data('query_scripted_triggers')).triggers).toMatchObject([
      { name: 'lighthouse_is_unclaimed', type: 'Trigger' },
    ]);
  });

  test('query_enums', async () => {
    expect((await data('query_enums', { enumName: 'resource', limit: 2 })).values).toEqual(['energy', 'minerals']);
    expect((await data('query_enums', { enumName: 'planet_flag' })).values).toEqual(['lighthouse_harbour', 'battered']);
    expect((await data('query_enums')).allEnumNames).toContain('country_bonus');
    expect((await error('query_enums', { enumName: 'resources' })).message).toContain('Nearest: resource');
  });

  test('query_static_modifiers and query_variables', async () => {
    expect((await data('query_static_modifiers', { filter: 'beacon' })).modifiers).toMatchObject([
      { tag: 'lighthouse_beacon', categories: ['Ships'], modifiers: ['ship_speed_mult = 0.1'] },
    ]);
    expect((await data('query_variables', { filter: 'cost' })).variables).toMatchObject([
      { name: '@base_cost', value: '40', visibility: 'global' },
      { name: '@beacon_cost', value: '250', visibility: 'file', file: TECHS },
    ]);
  });

  test('query_workspace_index filters, and adds references and asset chains', async () => {
    const entries = async (args: object) => (await data('query_workspace_index', args)).entries;
    expect(names(await entries({ source: 'asset', kind: 'sprite', origin: 'vanilla' }))).toEqual([
      'GFX_evt_space_storm',
    ]);
    expect(names(await entries({ name: 'tech_', prefix: true, directory: 'zz_' }))).toEqual([
      'tech_lasers',
      'tech_beacon',
    ]);
    expect(await entries({ name: 'battered', exact: true })).toMatchObject([
      { kind: 'planet_flag', container: 'storm.1', line: 9 },
    ]);
    const [lasers] = await entries({
      name: 'tech_lasers',
      origin: 'workspace',
      includeReferences: true,
      includeAssetChain: true,
    });
    expect(lasers.references).toEqual([{ file: TECHS, line: 6 }]);
    expect(lasers.assetChain).toEqual([
      { from: 'tech_lasers', kind: 'sprite', name: 'GFX_beacon', found: true },
      { from: 'GFX_beacon', kind: 'file', name: 'gfx/beacon.dds', found: false },
    ]);
  });

  test('query_localisation_index gives texts, duplicates, gaps and the audit', async () => {
    expect(
      (await data('query_localisation_index', { key: 'lighthouse.1.name', referenceStatus: true })).entries,
    ).toMatchObject([
      { value: 'The Last Lighthouse', language: 'l_english', line: 1, referenceCount: 1 },
      { value: 'Le dernier phare é', language: 'l_french' },
    ]);
    expect((await data('query_localisation_index', { key: 'LASER', contains: true })).entries).toMatchObject([
      { value: 'Lasers', origin: 'vanilla' },
    ]);
    expect(
      (await data('query_localisation_index', { key: 'LASER', contains: true, caseSensitive: true })).totalCount,
    ).toBe(0);
    expect(
      await data('query_localisation_index', {
        key: 'lighthouse',
        prefix: true,
        includeDuplicates: true,
        compareLanguages: true,
      }),
    ).toMatchObject({
      duplicates: [{ key: 'lighthouse_beacon', occurrences: [{ line: 8 }, { line: 1 }] }],
      languageGaps: [{ language: 'l_french', missingCount: 7 }],
    });
    const { semanticAudit } = await data('query_localisation_index', { key: 'storm.', prefix: true, auditMode: true });
    expect(semanticAudit.data.issues).toMatchObject([{ code: 'CW100', key: 'storm.1.name', file: STORM, line: 4 }]);
    expect((await error('query_localisation_index', { language: 'frensh' })).message).toContain('Nearest: l_french');
  });

  test('verify_pdx_identifier', async () => {
    const check = (identifier: string, more = {}) => data('verify_pdx_identifier', { identifier, ...more });
    expect(await check('tech_optics')).toMatchObject({ status: 'found', matches: [{ origin: 'vanilla' }] });
    expect(await check('tech_optics', { includeVanilla: false })).toMatchObject({
      status: 'not_found',
      canTreatAsMissing: false,
    });
    expect(await check('TECH_optics', { caseSensitive: true })).toMatchObject({ status: 'not_found' });
    expect(await check('lighthouse.3', { typeName: 'event.country' })).toMatchObject({ status: 'not_found' });
    expect(await check('tech_optic', { typeName: 'technology' })).toMatchObject({
      status: 'not_found',
      canTreatAsMissing: true,
      nearest: ['tech_optics'],
    });
    expect((await check('is_ai')).evidence).toEqual(['Built into the game, in the category trigger.']);
    expect((await check('unity')).evidence).toEqual(['The rules list it in resource.']);
  });

  test('sprite and sound candidates', async () => {
    expect(
      (await data('find_sprite_candidates', { file: TECHS, line: 6, fieldName: 'icon' })).candidates,
    ).toMatchObject([{ name: 'GFX_beacon', source: 'mod', line: 2 }]);
    expect(
      names((await data('find_sprite_candidates', { query: 'storm', searchContext: 'vanilla' })).candidates),
    ).toEqual(['GFX_evt_space_storm']);
    const textures = await data('find_sprite_candidates', { file: 'interface/beacon.gfx', line: 1, query: 'storm' });
    expect(textures.candidates).toMatchObject([{ name: 'gfx/storm.dds', kind: 'file', source: 'vanilla' }]);
    expect(names((await data('find_sound_candidates', { currentValue: 'ship_horn' })).candidates)).toEqual([
      'fog_horn',
    ]);
  });
});

describe('graphs', () => {
  const edges = (graph: any) =>
    graph.edges.map(({ sourceId, targetId, label }: any) => `${sourceId} -${label}-> ${targetId}`);

  test('explore_pdx_project follows a chain both ways, within its budget', async () => {
    const graph = await data('explore_pdx_project', { query: 'lighthouse.2', exact: true, types: ['event'] });
    expect(graph.nodes[0]).toMatchObject({
      id: 'lighthouse.2',
      displayName: 'A Light in the Dark',
      isPrimary: true,
      file: EVENTS,
      line: 29,
      subtypes: ['country'],
    });
    expect(edges(graph)).toEqual([
      'lighthouse.2 -option > planet_event-> lighthouse.3',
      'lighthouse.1 -option > country_event-> lighthouse.2',
    ]);
    expect(names(graph.edges, 'isOutgoing')).toEqual([true, false]);
    const small = await data('explore_pdx_project', { query: 'lighthouse.2', depth: 3, maxNodes: 2 });
    expect(small.budget).toMatchObject({ returnedNodes: 2, truncated: true });
    expect((await error('explore_pdx_project', {})).code).toBe('invalid_arguments');
  });

  test("explore_pdx_project reaches the game's definitions, broken references, arguments and inline scripts", async () => {
    const techs = await data('explore_pdx_project', { query: 'tech_beacon', depth: 2 });
    expect(edges(techs)).toContain('tech_lasers -prerequisites-> tech_optics');
    expect(techs.edges.at(-1)).toMatchObject({ target: 'external::GFX_becon', resolved: false });
    const storm = await data('explore_pdx_project', {
      file: STORM,
      relationshipKinds: ['inline_invocation', 'inline_expansion'],
    });
    expect(edges(storm)).toEqual(
      expect.arrayContaining([
        'storm.1 -immediate > EVENT-> base.1',
        'storm.1 -inline_script-> storm/pay',
        'storm/event -inline_script-> storm.7',
      ]),
    );
    expect(storm.fileFacts[0].savedEventTargets).toEqual([{ name: 'storm_eye', scope: 'Planet' }]);
  });

  test('a graph too long for an answer stays a graph', async () => {
    const event = (n: number) =>
      `country_event = { id = web.${n} immediate = { ${[1, 2, 3].map((step) => `country_event = { id = web.${(n + step) % 200} }`).join(' ')} } }`;
    addFile('events/web.txt', Array.from({ length: 200 }, (_, n) => event(n)).join('\n'));
    const graph = await data('explore_pdx_project', { query: 'web.', maxNodes: 100, maxEdges: 300 });
    expect(graph.budget).toMatchObject({ truncated: true, availableNodes: 200, returnedNodes: graph.nodes.length });
    expect(graph.edges.length).toBeGreaterThan(20);
    expect(names(graph.nodes, 'key')).toEqual(expect.arrayContaining([...new Set(names(graph.edges, 'target'))]));
  });

  test('query_inline_instantiation', async () => {
    const pay = await data('query_inline_instantiation', { template: 'storm/pay' });
    expect(pay.parameters).toMatchObject([
      { name: 'RESOURCE', required: true, occurrences: 2, usageKinds: ['key', 'fragment'], inferredType: 'identifier' },
      { name: 'AMOUNT', required: false },
    ]);
    expect(pay.invocations).toMatchObject([
      { callerFile: STORM, callerLine: 15, enclosingDefinition: 'storm.1' },
      { callerLine: 16 },
    ]);
    expect(pay.generatedReferences).toContainEqual({
      invocationId: 'i1',
      referenceKind: 'country_flag',
      expandedValue: 'paid_energy',
    });
    expect(pay.problems).toMatchObject([
      { invocationId: 'i2', kind: 'missing_parameter' },
      { kind: 'unused_parameter' },
    ]);
    expect((await data('query_inline_instantiation', { file: STORM, line: 19 })).expansions).toMatchObject([
      { expandedSymbolId: 'storm.7', entityType: 'event' },
    ]);
    expect((await error('query_inline_instantiation', { template: 'storm/pey' })).message).toContain(
      'Nearest: storm/pay',
    );
  });

  test('analyze_pdx_flow', async () => {
    const flow = await data('analyze_pdx_flow', { definitionId: 'storm.1' });
    expect(names(flow.issues, 'kind')).toEqual([
      'potential_unbounded_loop',
      'delayed_self_loop',
      'event_scope_type_mismatch',
    ]);
    expect(flow.costs).toMatchObject([
      { name: 'while', phase: 'immediate', frequency: 'polled', amplification: 60, line: 11 },
    ]);
    expect(flow.propagatedCosts).toMatchObject([
      { callPath: ['storm.1', 'storm_everyone'], relativeScore: 60 + 30 + 70 },
    ]);
    expect(flow.relations).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ relationType: 'calls_event', targetId: 'storm.1', delay: '30 days' }),
        expect.objectContaining({ relationType: 'sets_state', targetId: 'storm_eye' }),
        expect.objectContaining({ relationType: 'reads_state', targetId: 'storm_eye' }),
        expect.objectContaining({ relationType: 'expands_inline_script', targetId: 'storm/pay' }),
      ]),
    );
    expect(names((await data('analyze_pdx_flow', { definitionId: 'lighthouse.2' })).callers, 'sourceId')).toEqual([
      'lighthouse.1',
    ]);
    expect(
      names((await data('analyze_pdx_flow', { file: 'common/scripted_effects/storm.txt' })).issues, 'kind'),
    ).toEqual(['nested_global_iteration']);
  });

  test('compare_definition_with_vanilla, also with a file that the mod replaces whole', async () => {
    const compare = (symbolId: string) =>
      data('compare_definition_with_vanilla', { entityType: 'technology', symbolId });
    expect(await compare('tech_lasers')).toMatchObject({
      resolution: 'last_in_only_served',
      winner: { file: TECHS },
      modified: [{ field: 'cost', vanillaValue: '100', workspaceValue: '80', workspaceSource: { line: 3 } }],
      added: [
        { field: 'icon', value: 'GFX_beacon' },
        { field: 'prerequisites', value: 'tech_sails' },
      ],
      removed: [{ field: 'tier', value: '1' }],
    });
    expect(await compare('tech_sails')).toMatchObject({
      resolution: 'cwtools_single_active',
      modified: [],
      orderChanged: [{ vanillaOrder: ['cost', 'tier'], workspaceOrder: ['tier', 'cost'] }],
    });
    expect(await compare('tech_laser')).toMatchObject({
      workspace: { present: false },
      vanilla: { present: false },
      nearest: ['tech_lasers'],
    });
  });

  test('get_entity_info', async () => {
    const info = await data('get_entity_info', { file: EVENTS });
    expect(info.referencedTypes).toContainEqual({ typeGroup: 'event', name: 'lighthouse.2', resolved: true });
    expect(info.definedVars).toEqual([
      { varType: 'country_flag', name: 'lighthouse_found' },
      { varType: 'planet_flag', name: 'lighthouse_harbour' },
    ]);
    expect(info.triggerBlocks).toEqual([{ key: 'trigger', line: 10 }]);
    expect(info.effectBlocks[0]).toEqual({ key: 'immediate', line: 14 });
  });
});

describe('project', () => {
  test('the profile needs no set-up', async () => {
    const profile = await data('query_project_profile', { section: 'identifiers', guidance: 'assets' });
    expect(profile.summary.split('\n')).toHaveLength(6);
    expect(profile.summary).toContain('The Last Lighthouse, for Stellaris v4.*');
    expect(profile.data.namespaceDetails).toMatchObject([
      { namespace: 'lighthouse', nextFreeId: 'lighthouse.4', file: EVENTS },
      { nextFreeId: 'storm.8' },
    ]);
    expect(profile.data.byTypeCounts).toMatchObject({ event: 5, technology: 3 });
    expect(profile.guidanceCard[0]).toContain('find_sprite_candidates');
    expect((await data('query_project_profile', { section: 'all' })).profile.localisation.languages).toEqual([
      'l_english',
      'l_french',
    ]);
  });

  test('so do the two resources', async () => {
    expect(await fixture.bridge.resource('cwtools://project/profile')).toMatchObject({
      schemaVersion: 4,
      game: { id: 'stellaris' },
    });
    expect(await fixture.bridge.resource('cwtools://project/knowledge-manifest')).toMatchObject({
      schemaVersion: 7,
      status: 'ready',
      domains: expect.arrayContaining([{ id: 'events' }]),
    });
  });

  test('and the knowledge', async () => {
    const lasers = await data('query_project_knowledge', { intent: 'a technology for lasers' });
    expect(lasers.evidence.slice(0, 2)).toMatchObject([
      {
        kind: 'project_pattern',
        id: 'tech_lasers',
        displayName: 'Lasers',
        fields: ['cost', 'icon', 'prerequisites'],
        referenceCount: 1,
      },
      { kind: 'vanilla_archetype', id: 'tech_lasers' },
    ]);
    expect(lasers.definitionStacks).toMatchObject([
      { id: 'tech_lasers', strategy: 'LIOS', candidates: [{ origin: 'workspace' }, { origin: 'vanilla' }] },
    ]);
    expect(lasers.unresolved).toMatchObject([{ id: 'GFX_becon', usedBy: 'tech_beacon' }]);
    const chain = await data('query_project_knowledge', {
      identifiers: ['lighthouse.', 'nope'],
      includeVanillaArchetypes: false,
    });
    expect(names(chain.eventEdges, 'targetId')).toEqual(['lighthouse.2', 'lighthouse.3']);
    expect(chain.unresolved).toEqual([{ id: 'nope', entityType: 'unknown' }]);
  });
});

test('thousands of definitions of one name are one node, and a bounded list of copies', async () => {
  addFile('common/scripted_effects/many.txt', 'echo = { echo = yes }\n'.repeat(15_000));
  expect(names((await data('explore_pdx_project', { query: 'echo', exact: true })).nodes, 'id')).toEqual(['echo']);
  const copies = await data('compare_definition_with_vanilla', { entityType: 'scripted_effect', symbolId: 'echo' });
  expect([copies.candidateCount, copies.candidates.length]).toEqual([15_000, 50]);
});
