import { expect, test, vi } from 'vitest';
import { registerWithEditorAgent } from '../../src/extension/editor-agent';

// Cursor cannot be run here, so this holds our calls against its documented API.
const { servers, registerProvider } = vi.hoisted(() => ({ servers: new Map(), registerProvider: vi.fn() }));
vi.mock('vscode', () => ({
  cursor: {
    mcp: {
      registerServer: ({ name, server }) => servers.set(name, server),
      unregisterServer: (name) => servers.delete(name),
    },
  },
  lm: { registerMcpServerDefinitionProvider: registerProvider },
  Disposable: { from: (...parts) => ({ dispose: () => parts.forEach((part) => part.dispose()) }) },
}));
vi.mock('../../src/extension/settings', () => ({ bridgeSettings: () => ({ toolListing: 'progressive' }) }));

test('Cursor gets a stdio server for each bridge through its own API, and loses it with the bridge', () => {
  const bridge = { mcpUrl: 'http://127.0.0.1:50123/mcp', token: 'secret' };
  const all = new Map([
    ['first', bridge],
    ['second', bridge],
  ]);
  let changed;
  const registration = registerWithEditorAgent({
    bridges: { all },
    context: { globalStorageUri: { fsPath: 'storage' }, extension: { packageJSON: { version: '1.0.0' } } },
    onDidChange: (listener) => ((changed = listener), { dispose() {} }),
  });
  const workspaces = () => [...servers].map(([name, { args }]) => [name, args.at(-1)]);

  changed();
  expect(workspaces()).toEqual([
    ['cwtools', 'first'],
    ['cwtools-2', 'second'],
  ]);
  expect(JSON.stringify([...servers])).not.toContain('secret');
  all.delete('first');
  changed();
  expect(workspaces()).toEqual([['cwtools', 'second']]);
  registration.dispose();
  expect(workspaces()).toEqual([]);
  expect(registerProvider).not.toHaveBeenCalled();
});
