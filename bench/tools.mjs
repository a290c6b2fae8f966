// Times every read tool over MCP on a mod, with arguments drawn from that mod.
// Usage: node bench/tools.mjs MOD [--rules DIR] [--game ID] [--game-path DIR] [--calls 40] [--only NAME] [--scale 1].
// Prints a table; exits 1 when a 95th percentile is above 100 ms times `scale`, or a tool fails.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const TARGET_MS = 100;
const PASSED_ON = ['rules', 'game', 'game-path'];
const options = Object.fromEntries([...PASSED_ON, 'calls', 'only', 'scale'].map((name) => [name, { type: 'string' }]));
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const mod = resolve(positionals[0] ?? 'examples/mod');
const calls = Number(values.calls ?? 40);

const storage = mkdtempSync(join(tmpdir(), 'cwtools-bench-'));
const flags = PASSED_ON.flatMap((name) => (values[name] ? [`--${name}`, values[name]] : []));
const cli = resolve(import.meta.dirname, '../dist/cli.cjs');
const serve = spawn(
  process.execPath,
  [cli, 'serve', mod, '--storage', storage, '--read-only', '--tools', 'full', ...flags],
  { stdio: ['ignore', 'pipe', 'inherit'] },
);
const closed = once(serve, 'close');
const client = new Client({ name: 'bench', version: '1' });

async function call(name, args = {}) {
  const { content } = await client.callTool({ name, arguments: args });
  return { ...JSON.parse(content[0].text), characters: content[0].text.length };
}

/** Spread evenly over a list, and over again when it is short. */
const pick = (list, i) => list[Math.floor((i * list.length) / calls + (list.length < calls ? i : 0)) % list.length];

async function sample(typeName) {
  const { totalCount = 0 } = (await call('query_types', { typeName, limit: 0 })).data ?? {};
  const found = [];
  for (let i = 0; i < Math.min(calls, totalCount); i++) {
    const cursor = Math.floor((i * totalCount) / Math.min(calls, totalCount));
    found.push({ ...(await call('query_types', { typeName, limit: 1, cursor })).data.instances[0], typeName });
  }
  return found;
}

/** For each tool, the arguments of its call number `i`. Misses are among them, since finding the nearest names is work. */
async function workload() {
  const { byTypeCounts } = (await call('query_project_profile', { section: 'identifiers' })).data.data;
  const types = [...new Set(['event', 'scripted_effect', ...Object.keys(byTypeCounts).slice(0, 3)])];
  const samples = [];
  for (const type of types) samples.push(...(await sample(type)));
  const thing = (i) => pick(samples, i);
  const slipped = (text, i) => (i % 5 === 4 ? `${text.slice(0, -2)}q${text.slice(-1)}` : text);
  const id = (i) => slipped(thing(i).id, i);
  const part = (i) => (i % 4 === 0 ? thing(i).id.slice(0, 2) : id(i).slice(2, 12) || 'a');
  const at = (i) => {
    const lines = readFileSync(resolve(mod, thing(i).file), 'latin1').split('\n');
    const line = Math.min(thing(i).line + (i % 7), lines.length - 1);
    return { file: thing(i).file, line, column: Math.max(0, lines[line].search(/\S/)) + 2 };
  };
  const rules = (await call('query_rules', { category: 'effect', limit: 80 })).data.rules;
  const scopes = [...new Set(rules.flatMap((rule) => rule.scopes))];
  const files = readdirSync(mod, { recursive: true }).map((path) => path.replaceAll('\\', '/'));
  const templates = files.filter((path) => /inline_scripts\/.*\.txt$/.test(path));
  const shaders = files.filter((path) => path.endsWith('.shader'));
  const effects = (await call('query_shader_symbol', { kind: 'effect' })).data?.symbols ?? [];
  const ifAny = (list, args) => (list.length > 0 ? (i) => args(pick(list, i), i) : undefined);
  const shaderFile = ifAny(shaders, (file) => ({ file }));
  const shaderEffect = ifAny(effects, ({ name }) => ({ effectName: name }));
  const intents = [
    'give money to a country',
    'create a new leader',
    'check if at war',
    'remove a flag',
    'research speed',
  ];
  const filtered = (i) => (i % 2 ? { filter: part(i) } : {});
  return {
    get_diagnostics: (i) => (i % 2 ? { file: thing(i).file } : {}),
    check_edit: (i) => ({ files: [{ file: 'events/bench.txt', content: `# ${i}\n` }] }),
    analyze_diagnostic_error: () => ({ errorCode: 'CW247', message: 'wrong scope' }),
    get_ignored_diagnostics: () => ({}),
    get_lsp_status: () => ({}),
    parse_pdx_fragment: () => ({ code: 'a = { b = 1' }),
    go_to_definition: (i) => (i % 3 ? { symbolName: id(i) } : at(i)),
    find_references: (i) => (i % 3 ? { identifier: id(i) } : at(i)),
    get_completion_at: at,
    document_symbols: (i) => ({ file: thing(i).file }),
    workspace_symbols: (i) => ({ query: part(i) }),
    get_pdx_block: (i) => ({ file: thing(i).file, symbol: id(i) }),
    query_rules: (i) => ({
      category: ['effect', 'trigger', 'scope_change', 'modifier'][i % 4],
      name: slipped(pick(rules, i).name.slice(0, 3 + i), i),
    }),
    search_rule_capabilities: (i) => ({ intent: pick(intents, i), currentScope: pick(scopes, i) }),
    query_cwt_schema: (i) => ({ target: thing(i).file, includeContent: i % 2 === 0 }),
    query_override_modes: (i) => ({ path: thing(i).file }),
    get_semantic_catalog: (i) =>
      i % 2 ? { cursor: i * 10 } : { names: [pick(rules, i).name], definitionNames: types },
    query_scope: at,
    explain_scope: (i) => ({ scope: pick(scopes, i) }),
    find_scope_bridge: (i) => ({ fromScope: pick(scopes, i), toScope: pick(scopes, i + 1), context: 'effect' }),
    query_types: (i) => ({ typeName: thing(i).typeName, ...filtered(i) }),
    query_scripted_effects: filtered,
    query_scripted_triggers: filtered,
    query_enums: (i) => ({ enumName: ['', 'country_flag', 'variable'][i % 3] }),
    query_static_modifiers: filtered,
    query_variables: filtered,
    query_workspace_index: (i) => ({ name: part(i), includeReferences: i % 2 === 0, includeAssetChain: i % 3 === 0 }),
    query_localisation_index: (i) => ({
      key: i % 2 ? part(i) : id(i),
      contains: i % 2 === 1,
      includeDuplicates: i % 3 === 0,
      compareLanguages: i % 4 === 0,
      referenceStatus: i % 5 === 0,
      auditMode: i % 6 === 0,
    }),
    verify_pdx_identifier: (i) => ({ identifier: id(i) }),
    find_sprite_candidates: (i) => ({ currentValue: `GFX_${thing(i).id}` }),
    find_sound_candidates: (i) => ({ query: pick(['battle horn', 'event_default', 'click'], i) }),
    explore_pdx_project: (i) =>
      [{ query: id(i), depth: 2 }, { file: thing(i).file }, { typeName: thing(i).typeName }][i % 3],
    query_inline_instantiation: ifAny(templates, (template, i) => (i % 2 ? { template } : { file: thing(i).file })),
    analyze_pdx_flow: (i) => (i % 3 ? { definitionId: id(i) } : { file: thing(i).file }),
    compare_definition_with_vanilla: (i) => ({ entityType: thing(i).typeName, symbolId: id(i) }),
    get_entity_info: (i) => ({ file: thing(i).file }),
    query_project_profile: (i) => ({ section: i % 2 ? 'all' : 'summary' }),
    query_project_knowledge: (i) =>
      [{ intent: pick(intents, i) }, { identifiers: [id(i)] }, { entityTypes: [thing(i).typeName] }][i % 3],
    query_shader_symbol: filtered,
    query_shader_compile_unit: shaderFile,
    query_shader_platform_variants: shaderFile,
    validate_shader: shaderFile,
    query_shader_callers: shaderEffect,
    explain_shader_reachability: shaderEffect,
    compare_shader_with_vanilla: shaderEffect,
  };
}

async function time(name, argumentsOf) {
  const times = [];
  const row = { answered: 0, cut: 0, failed: 0, characters: 0 };
  for (let i = 0; i < calls; i++) {
    const args = argumentsOf(i);
    const start = performance.now();
    const { ok, status, error, characters } = await call(name, args);
    times.push(performance.now() - start);
    if (ok) row.answered++;
    if (status === 'partial') row.cut++;
    if (['internal_error', 'invalid_arguments', 'timeout', 'lsp_unavailable'].includes(error?.code)) {
      if (row.failed++ === 0) console.error(name, JSON.stringify(args), error.message);
    }
    row.characters = Math.max(row.characters, characters);
  }
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share) => Number(sorted[Math.ceil(share * calls) - 1].toFixed(1));
  return { median: at(0.5), p95: at(0.95), worst: at(1), ...row };
}

try {
  await Promise.race([once(serve.stdout, 'data'), closed]);
  const manifest = JSON.parse(readFileSync(join(storage, 'mcp/bridge-manifest.json'), 'utf8'));
  const requestInit = { headers: { authorization: `Bearer ${manifest.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(manifest.mcpUrl), { requestInit }));
  while ((await call('get_lsp_status', { timeoutMs: 20_000 })).status === 'loading');
  const plans = await workload();
  const rows = {};
  const untimed = [];
  for (const { name } of (await client.listTools()).tools) {
    if (values.only && !new RegExp(values.only).test(name)) continue;
    if (plans[name]) rows[name] = await time(name, plans[name]);
    else untimed.push(name);
  }
  console.table(rows);
  if (untimed.length > 0) console.log(`This mod has nothing to ask of: ${untimed.join(', ')}.`);
  const missed = Object.keys(rows).filter(
    (name) => rows[name].failed > 0 || rows[name].p95 > TARGET_MS * Number(values.scale ?? 1),
  );
  if (missed.length > 0) console.log(`Missed the target: ${missed.join(', ')}.`);
  process.exitCode = Number(missed.length > 0);
} finally {
  await client.close();
  serve.kill();
  await closed;
  rmSync(storage, { recursive: true, force: true });
}
