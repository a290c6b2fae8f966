import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLIENTS } from '../../src/extension/agents/clients';
import { entryName, mergeEntry, targetsFor } from '../../src/extension/agents/configuration';
import { WouldLose } from '../../src/extension/agents/formats/format';
import { BOM } from '../support/files';
import { readIndependently, Typist } from './client-files';

const [MOD, OTHER_MOD] = [resolve('/mods/demo'), resolve('/mods/other')];
const machine = { platform: 'linux' as const, home: resolve('/nobody'), env: {} };
const env = { ELECTRON_RUN_AS_NODE: '1' };
const stdio = { kind: 'stdio' as const, proxy: { command: 'C:\\模组\\Code.exe', args: ['proxy.cjs', '--stdio'], env } };
const http = { kind: 'http' as const, url: 'http://127.0.0.1:20001/mcp', token: 'token-a' };

function connecting(name: string, route: any = stdio, scope = 'user', folder = MOD) {
  const client = CLIENTS.find((each) => each.name === name);
  const target = targetsFor(client, route, folder, machine).find((each) => each.scope === scope);
  const servers = (text: string) => {
    const { mcpServers, mcp_servers, mcp } = readIndependently(target.file, text);
    return mcpServers ?? mcp_servers ?? mcp;
  };
  return {
    target,
    servers,
    merge: (text: string, entry?: string) => mergeEntry(client, target, text, entry),
    name: (text: string, endpoint = route) => entryName(client, target, text, endpoint),
  };
}

describe('generated files', () => {
  const NEIGHBOURS = {
    docs: { command: 'x', args: ['a # b', 'http://c', '/* d */'], env: { KEY: 'v' } },
    github: { url: 'http://127.0.0.1:1/mcp', limits: [1, 2] },
  };
  const SETTINGS = { my_model: 'x', 'my notes': '[mcp_servers.cwtools]', 'my.table': { cwtools: { a: [[1], []] } } };

  /** An entry as it may be found, and what is left of it for the user. Neither comes from the code under test. */
  function existingEntry(typist: Typist, route: typeof stdio | typeof http, headers: string) {
    const own = typist.table({}, { disabled_tools: ['edit_script', 'undo_last_write'], my_timeout: 30 });
    const extra = typist.chance() ? { my_variable: 'x' } : undefined;
    if (route.kind === 'http') {
      const found = typist.table({
        url: 'http://127.0.0.1:2/mcp',
        ...own,
        [headers]: typist.table({ ...extra }, { Authorization: 'old' }),
      });
      return { found, own: { ...own, [headers]: { ...extra, Authorization: 'Bearer token-a' } } };
    }
    if (typist.chance(0.2))
      return { found: typist.table({ url: 'old', [headers]: { Authorization: 'old' }, ...own }), own };
    const flags = typist.oneOf([], ['--read-only'], ['--read-only', '--tools', 'full']);
    const launch = typist.oneOf([], ['old.cjs'], ['-y', 'cwtools-mcp']);
    const found = typist.table({
      command: 'old',
      args: [...launch, ...typist.oneOf([], ['--stdio']), ...flags],
      ...own,
      ...((extra || typist.chance()) && { env: typist.table({ ...extra }, env) }),
    });
    return { found, own: { ...own, args: ['proxy.cjs', '--stdio', ...flags], env: { ...extra, ...env } } };
  }

  test.each([
    ['Codex', 'mcp_servers', 'http_headers'],
    ['Claude Code', 'mcpServers', 'headers'],
  ])('%s: only our own settings change', (client, table, headers) => {
    for (let seed = 0; seed < 600; seed++) {
      const typist = new Typist(seed);
      const route = typist.oneOf(stdio, stdio, http);
      const { target, merge } = connecting(client, route);
      const entry = typist.chance(0.7) ? existingEntry(typist, route, headers) : undefined;
      const servers = { [table]: typist.table(entry ? { cwtools: entry.found } : {}, NEIGHBOURS) };
      const value = entry ? typist.table(servers, SETTINGS) : typist.table({}, { ...servers, ...SETTINGS });
      const before = typist.file(target.file, value);
      const read = (text: string) => readIndependently(target.file, text, typist.trailingCommas);
      expect(read(before), before).toEqual(value);

      let after: string;
      try {
        after = merge(before);
      } catch (error) {
        // A comment inside the headers has nowhere to go when the entry turns to stdio.
        if (error instanceof WouldLose && entry?.found.url === 'old' && /^[#/]/.test(error.items[0])) continue;
        throw new Error(`Seed ${seed}:\n${before}`, { cause: error });
      }
      const shown = `Seed ${seed}:\n${before}\nbecame\n${after}\n`;
      const cwtools = { ...target.entry, ...entry?.own };
      expect(read(after), shown).toEqual({ ...value, [table]: { ...value[table], cwtools } });
      const bare = (text: string) => text.replace(/ *,/g, '');
      expect(
        typist.untouchable.filter((text) => !bare(after).includes(bare(text))),
        shown,
      ).toEqual([]);
      expect(after.startsWith(BOM), shown).toBe(before.startsWith(BOM));
      expect(after, shown).not.toMatch(before.includes('\r\n') ? /(?<!\r)\n/ : /\r/);
      expect(merge(after), shown).toBe(after);
    }
  });
});

describe('TOML', () => {
  const { merge, servers } = connecting('Codex');
  const DOCS = '[mcp_servers.docs]\ncommand = "x"\nargs = [\n  "a",\n]\n';
  const OURS = `[mcp_servers.cwtools]
command = "C:\\\\模组\\\\Code.exe"
args = ["proxy.cjs", "--stdio"]
env = { ELECTRON_RUN_AS_NODE = "1" }
`;

  test('gets a table of its own after an array that ends in a comma', () => {
    expect(merge(DOCS)).toBe(`${DOCS}\n${OURS}`);
  });

  test('is mended where version 0.1.0 wrote an inline table that TOML 1.0 refuses', () => {
    const broken = `mcp_servers.cwtools = { command = "l", args = [ "--stdio", ], env = { ELECTRON_RUN_AS_NODE = "1", }, }\n\n${DOCS}`;
    expect(() => servers(broken)).toThrow();
    expect(merge(broken)).toBe(`\n${DOCS}\n${OURS}`);
  });

  test('keeps numbers, dates and arrays of tables as they are written', () => {
    const text =
      'limit = 1.0\nbig = 9007199254740993\nday = 2026-01-02\nnone = nan\n[[hooks]]\na = 1\n[[hooks]]\na = 2';
    expect(merge(text)).toBe(`${text}\n\n${OURS}`);
  });

  test("keeps the user's flags, keys and comments in our entry", () => {
    const entry = (program: string) => `[mcp_servers.cwtools] # mine
command = ${program} # moved once
args = [
  "proxy.cjs", "--stdio",
  "--read-only", # to be safe
]
disabled_tools = ['call_write_tool']

[mcp_servers.cwtools.env]
ELECTRON_RUN_AS_NODE = '1'
`;
    expect(merge(entry("'old'"))).toBe(entry(JSON.stringify(stdio.proxy.command)));
  });
});

describe('JSON', () => {
  const { merge } = connecting('Gemini CLI', { kind: 'stdio', proxy: { command: 'c', args: ['--stdio'] } });

  test('leaves a neighbour and its comment as they are, and indents as the file does', () => {
    const file = (end: string) => `{\n\t"mcpServers": {\n\t\t"github": { "command": "x" }${end}\n\t}\n}\n`;
    const ours = '"cwtools": {\n\t"command": "c",\n\t"args": [\n\t\t"--stdio"\n\t]\n}';
    expect(merge(file(' // note'))).toBe(file(`, // note\n${ours}`.replaceAll('\n', '\n\t\t')));
  });

  test.each(['', '{}\n', '// later'])('fills %j', (text) => {
    const filled = JSON.stringify({ mcpServers: { cwtools: { command: 'c', args: ['--stdio'] } } }, null, 2);
    expect(merge(text)).toBe(`${text.startsWith('//') ? `${text}\n` : ''}${filled}\n`);
  });

  test('edits the one of two equal keys that counts', () => {
    const text = merge('{"mcpServers": {"a": {}}, "mcpServers": {"b": {}}}');
    expect(Object.keys(JSON.parse(text).mcpServers)).toEqual(['b', 'cwtools']);
  });
});

describe('an entry that exists', () => {
  const withEntry = (cwtools: object) => JSON.stringify({ mcpServers: { cwtools } });

  test.each(CLIENTS.filter((client) => client.http))('$name: changes its transport cleanly', ({ name }) => {
    const [overStdio, overHttp] = [connecting(name), connecting(name, http)];
    expect(overStdio.servers(overStdio.merge(overHttp.merge('')))).toEqual({ cwtools: overStdio.target.entry });
    expect(overHttp.servers(overHttp.merge(overStdio.merge('')))).toEqual({ cwtools: overHttp.target.entry });
  });

  test.each([
    [http, { command: 'c', args: ['--stdio', '--read-only'] }, ['--read-only']],
    [http, { command: 'c', env: { MINE: '1', ...env }, cwd: '/' }, ['env.MINE', 'cwd']],
    [stdio, { url: 'u', headers: { Authorization: 'a', Mine: 'b' } }, ['headers.Mine']],
    [stdio, { command: 'cwtools-bridge', args: ['mcp', '--standalone'] }, ['--standalone']],
  ])("is left alone when the user's settings could not stay, case %#", (route, entry, items) => {
    expect(() => connecting('Cursor', route).merge(withEntry(entry))).toThrow(new WouldLose(items));
  });

  test.each([
    ['project', ['--workspace', OTHER_MOD, '--read-only'], ['--workspace', MOD, '--read-only']],
    ['project', [`--workspace=${OTHER_MOD}`], ['--workspace', MOD]],
    ['project', ['--workspace', '.'], ['--workspace', '.']],
    ['user', ['--workspace', MOD], ['--workspace', MOD]],
  ])('in a %s file, with %j', (scope, args, expected) => {
    const { merge, servers } = connecting('Claude Code', stdio, scope);
    expect(servers(merge(withEntry({ command: 'c', args }))).cwtools.args).toEqual([...stdio.proxy.args, ...expected]);
  });

  test("keeps the user's flags in OpenCode's one list", () => {
    const { merge, servers } = connecting('OpenCode');
    const text = JSON.stringify({ mcp: { cwtools: { command: ['npx', '--yes', 'cwtools-mcp', '--read-only'] } } });
    expect(servers(merge(text)).cwtools.command).toEqual([stdio.proxy.command, ...stdio.proxy.args, '--read-only']);
  });

  test.each([
    ['Cursor', '{\n"mcpServers": {'],
    ['Cursor', '{ "mcpServers": [] }'],
    ['Cursor', '{ "mcpServers": { "cwtools": 1 } }'],
    ['Cursor', '[]'],
    ['Codex', 'model = '],
    ['Codex', 'mcp_servers = "all"'],
    ['Codex', '[[mcp_servers]]'],
  ])('%s refuses %j', (name, text) => expect(() => connecting(name).merge(text)).toThrow(/line \d|is not a table/));
});

describe("a second mod in the user's own file", () => {
  const httpB = { ...http, url: 'http://127.0.0.1:20002/mcp', token: 'token-b' };

  test.each([
    ...CLIENTS.filter((client) => client.http).map(({ name }) => [name, http, httpB]),
    ['Claude Desktop', stdio, stdio],
  ])('%s gets an entry for each, and finds each again (case %#)', (client, routeA, routeB) => {
    const [a, b] = [connecting(client, routeA), connecting(client, routeB, 'user', OTHER_MOD)];
    const first = a.merge('');
    expect(b.name(first)).toEqual({ name: 'cwtools-2', isExtra: true });
    const both = b.merge(first, 'cwtools-2');
    expect(b.servers(both)).toEqual({ cwtools: a.target.entry, 'cwtools-2': b.target.entry });
    expect([a.name(both), b.name(both)]).toEqual(['cwtools', 'cwtools-2'].map((name) => ({ name, isExtra: false })));
  });

  test('a moved port or a new token is still the same mod, and an entry for all projects serves any', () => {
    const { merge, name } = connecting('Codex', http);
    const own = { name: 'cwtools', isExtra: false };
    expect(name(merge(''), { ...http, url: httpB.url })).toEqual(own);
    expect(name(merge(''), { ...http, token: httpB.token })).toEqual(own);
    expect(connecting('Cursor', stdio, 'user', OTHER_MOD).name(connecting('Cursor').merge(''))).toEqual(own);
  });
});
