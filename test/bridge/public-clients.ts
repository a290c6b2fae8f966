// What the two public cwtools-mcp clients demand of a bridge, written from their wire protocol and sharing no code with ours.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';

const REQUIRED = `getValidationStatus getDiagnosticsFresh getAllDiagnostics revalidateFiles getCompletionContext
  getScopeAtPosition queryDefinition queryDefinitionByName getEntityInfo queryTypes exploreProject exploreInlineGraph
  analyzePdxFlow compareDefinitionWithVanilla parseFragment queryProjectKnowledgeDb queryLocalisationAudit
  queryScriptedEffects queryScriptedTriggers queryEnums queryStaticModifiers queryVariables shader.symbols
  shader.compileUnit shader.variants shader.callers shader.reachability shader.validate shader.compareVanilla
  validateOverlay exportProjectKnowledge queryOverrideModes`.split(/\s+/);

function discover(home: string, workspace: string) {
  const bases: Record<string, string> = { win32: 'AppData/Roaming', darwin: 'Library/Application Support' };
  const file = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Antigravity']
    .map((host) =>
      join(
        home,
        bases[process.platform] ?? '.config',
        host,
        'User/globalStorage/foreverskywalker.foreverskywalker-stellaris-cwtools/mcp/bridge-manifest.json',
      ),
    )
    .find((path) => existsSync(path));
  const manifest = JSON.parse(readFileSync(file!, 'utf8'));
  expect(manifest.token).toMatch(/./);
  expect(resolve(manifest.workspaceRoot)).toBe(resolve(workspace));
  return manifest;
}

async function send(url: string, token: string, message?: object) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(url, {
    headers,
    ...(message && { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', ...message }) }),
  });
  const text = await response.text();
  expect(response.ok).toBe(true);
  expect(text.length).toBeLessThanOrEqual(1_000_000);
  expect(JSON.parse(text).error).toBeUndefined();
  return JSON.parse(text);
}

/** The stdio proxy, which reads the manifest for every request. */
export function publicProxy(home: string, workspace: string) {
  return async (method: string, params: object = {}) => {
    const manifest = discover(home, workspace);
    expect(manifest).toMatchObject({
      kind: 'cwtools-mcp-extension-bridge',
      protocolVersion: 1,
      project: expect.any(Object),
    });
    const { result } = await send(manifest.rpcUrl, manifest.token, {
      id: 'a1',
      method,
      params: { ...params, allowDomainWrites: true },
    });
    for (const item of result.content ?? []) expect(item).toEqual({ type: 'text', text: expect.any(String) });
    return result;
  };
}

/** The native client: discovery, health and handshake, then commands. */
export async function nativeClient(home: string, workspace: string) {
  const { pid, token, cwtoolsNativeRpcUrl, cwtoolsNativeHealthUrl } = discover(home, workspace);
  for (const url of [cwtoolsNativeRpcUrl, cwtoolsNativeHealthUrl]) expect(new URL(url).protocol).toBe('http:');
  expect(Number.isInteger(pid) && pid > 0 && process.kill(pid, 0)).toBe(true);
  expect(await send(cwtoolsNativeHealthUrl, token)).toMatchObject({
    protocolVersion: 1,
    active: true,
    workspaceRoot: resolve(workspace),
  });

  const command = async (name: string, ...args: unknown[]) =>
    (
      await send(cwtoolsNativeRpcUrl, token, {
        id: 1,
        method: 'cwtools/executeCommand',
        params: { command: `cwtools.ai.${name}`, args },
      })
    ).result;
  expectHandshake(await command('getHostCapabilities'));
  const uri = (file: string) =>
    `file://${encodeURI(
      join(workspace, file)
        .replaceAll('\\', '/')
        .replace(/^(?!\/)/, '/'),
    ).replaceAll('#', '%23')}`;
  return { command, uri };
}

export function expectHandshake(result: any) {
  expect(new Set(REQUIRED).size).toBe(32);
  expect(result).toEqual({
    ok: true,
    protocolVersion: 1,
    serverVersion: expect.stringMatching(/\S/),
    commands: expect.arrayContaining(REQUIRED.map((name) => `cwtools.ai.${name}`)),
  });
}
