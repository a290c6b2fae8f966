import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { identityPath, newToken, saveIdentity } from '../../../src/bridge/manifests/identity';
import { findManifest, manifest, storage } from '../harness/agent';
import {
  closeAll,
  closeWindow,
  isCodeServer,
  notification,
  openWindow,
  page,
  pick,
  ready,
  root,
  run,
  screenshot,
  setSetting,
  until,
} from '../harness/window';

async function connect(...answers: string[]) {
  void vscode.commands.executeCommand('cwtoolsBridge.connectAgent');
  for (const answer of answers) await pick(answer);
}

describe('connect an agent', () => {
  before(() => ready());
  afterEach(async () => {
    await closeAll();
    await setSetting('cwtools.bridge.mcpEnabled', undefined);
  });

  it('shows the change, merges it and tries it over stdio', async () => {
    const file = join(homedir(), '.codex/config.toml');
    const before = '# my model\nmodel = "mine"\n';
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, before);
    await connect('Codex', 'stdio', 'My own settings');
    await (await page()).locator('.monaco-diff-editor .modified', { hasText: 'mcp_servers.cwtools' }).first().waitFor();
    await (await page()).getByText('Make this change').waitFor();
    await screenshot('connect-diff');
    assert.equal(readFileSync(file, 'utf8'), before);
    await pick('Apply');
    await notification(/The connection works: \d+ tools/);
    assert.ok(readFileSync(file, 'utf8').startsWith(before));
    assert.match(readFileSync(file, 'utf8'), /\[mcp_servers\.cwtools\]\ncommand = /);
  });

  it('keeps the token out of a project file, and in a private one of the user', async () => {
    await connect('Claude Code', 'HTTP', 'This project');
    await pick('Apply');
    await notification(/The connection works.*CWTOOLS_TOKEN/);
    const { mcpUrl, token } = await manifest();
    assert.deepEqual(JSON.parse(readFileSync(join(root, '.mcp.json'), 'utf8')).mcpServers.cwtools, {
      type: 'http',
      url: mcpUrl,
      headers: { Authorization: 'Bearer ${CWTOOLS_TOKEN}' },
    });
    rmSync(join(root, '.mcp.json'));

    await connect('Windsurf', 'HTTP', 'My own settings');
    await pick('Apply');
    const file = join(homedir(), '.codeium/windsurf/mcp_config.json');
    await until(() => readFileSync(file, 'utf8').includes(token));
    if (process.platform !== 'win32') assert.equal(statSync(file).mode & 0o777, 0o600);
    await notification(/The connection works.*Windsurf/);
  });

  it("adds an entry beside that of another mod, and keeps the user's read-only flag", async () => {
    const file = join(homedir(), '.cursor/mcp.json');
    const theirs = '"cwtools": { "url": "http://127.0.0.1:1/mcp", "headers": { "Authorization": "Bearer other" } }';
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `{\n  "mcpServers": {\n    ${theirs} // mod A\n  }\n}\n`);
    await connect('Cursor', 'HTTP', 'My own settings');
    await (await page()).getByText('is for another mod').waitFor();
    await screenshot('connect-second-mod');
    await pick('Add "cwtools-2"');
    await pick('Apply');
    await notification(/The connection works.*Cursor/);
    assert.ok(readFileSync(file, 'utf8').includes(`${theirs}, // mod A\n    "cwtools-2": {`));

    const readOnly = '{ "mcpServers": { "cwtools": { "command": "old", "args": ["--stdio", "--read-only"] } } }';
    writeFileSync(file, readOnly);
    await connect('Cursor', 'HTTP', 'My own settings');
    await notification('has no place for --read-only');
    assert.equal(readFileSync(file, 'utf8'), readOnly);
    rmSync(file);
  });

  it('says when the remembered port is taken, and connects again from there', async function () {
    if (!isCodeServer) this.skip();
    const squatter = createServer().listen(0, '127.0.0.1');
    await once(squatter, 'listening');
    const { port } = squatter.address() as AddressInfo;
    const [mod, token] = [join(run.scratch, 'port taken'), newToken()];
    cpSync(root, mod, { recursive: true });
    saveIdentity(identityPath(storage, mod), { token, port });
    const file = join(homedir(), '.gemini/settings.json');
    const entry = (httpUrl) => ({
      mcpServers: { cwtools: { httpUrl, headers: { Authorization: `Bearer ${token}` } } },
    });
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify(entry(`http://127.0.0.1:${port}/mcp`)));
    await setSetting('cwtools.bridge.mcpEnabled', true);

    const other = await openWindow(mod);
    try {
      const warning = other.locator('.notification-list-item', { hasText: `has taken port ${port}` });
      await warning.waitFor();
      await screenshot('port-taken', other);
      await warning.getByRole('button', { name: 'Connect an agent' }).click();
      for (const answer of ['Gemini CLI', 'HTTP', 'My own settings', 'Apply']) await pick(answer, other);
      await other.getByText('The connection works').first().waitFor();
      assert.deepEqual(JSON.parse(readFileSync(file, 'utf8')), entry((await manifest(mod)).mcpUrl));
    } finally {
      rmSync(file);
      squatter.close();
      await closeWindow(other);
      await until(() => !findManifest(mod));
    }
  });

  it('writes nothing when cancelled, or when the file is broken', async () => {
    const file = join(root, 'opencode.json');
    await connect('OpenCode', 'stdio', 'This project');
    await pick('Cancel');
    await (await page()).locator('.monaco-diff-editor').waitFor({ state: 'hidden' });
    assert.ok(!existsSync(file));

    writeFileSync(file, '{ "mcp": ');
    await connect('OpenCode', 'stdio', 'This project');
    await notification('was left as it is');
    assert.equal(readFileSync(file, 'utf8'), '{ "mcp": ');
    rmSync(file);
  });

  it('copies a snippet, and reports a transport that a client lacks', async () => {
    await connect('Claude Desktop', 'HTTP');
    await notification('cannot connect to a local server over HTTP');
    await connect('Claude Desktop', 'stdio', 'Copy it');
    await notification('The connection works');
    assert.equal(JSON.parse(await vscode.env.clipboard.readText()).mcpServers.cwtools.args.at(-1), root);
  });

  for (const transport of ['stdio', 'HTTP']) {
    it(`the editor's own MCP client lists our tools and calls one over ${transport}`, async function () {
      if (!vscode.lm.registerMcpServerDefinitionProvider) this.skip();
      // The listing tells the servers apart: only the full one has this tool.
      const overHttp = transport === 'HTTP';
      await setSetting('cwtools.bridge.mcpEnabled', overHttp);
      await setSetting('cwtools.bridge.toolListing', overHttp ? 'full' : undefined);
      const ours = () => vscode.lm.tools.map(({ name }) => name).filter((name) => name.startsWith('mcp_cwtools'));
      await until(async () => {
        await vscode.commands.executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true });
        return ours().length > 0 && ours().some((name) => name.endsWith('_get_ignored_diagnostics')) === overHttp;
      });
      const name = ours().find((each) => each.endsWith('_get_diagnostics'));
      const { content } = await vscode.lm.invokeTool(name, { input: {}, toolInvocationToken: undefined });
      assert.match(JSON.stringify(content), /errorCount/);
      await setSetting('cwtools.bridge.toolListing', undefined);
    });
  }
});
