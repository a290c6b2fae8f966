import { type Machine, applicationData, localApplicationData } from '../../bridge/manifests/locations';
import type { StdioCommand } from './launcher';

export const SERVER_NAME = 'cwtools';
export const TOKEN_VARIABLE = 'CWTOOLS_TOKEN';

/** An MCP client, as far as its configuration goes. */
export interface Client {
  name: string;
  /** Paths in parts. The first that exists is used, else the last. */
  userFiles(machine: Machine): string[][];
  /** Relative to the opened folder, chosen likewise. */
  projectFiles?: string[];
  /** The table of servers in a configuration. By default `mcpServers`. */
  table?(configuration: Record<string, unknown>): string[];
  /** How an entry for all projects learns of the one in hand: from its working folder, or from this variable. */
  findsProject?: 'cwd' | '${workspaceFolder}';
  stdio(command: StdioCommand): object;
  /** Without `token`, the entry refers to {@link TOKEN_VARIABLE}. A client without this has no HTTP transport. */
  http?(url: string, token?: string): object;
}

const bearer = (token: string): object => ({ Authorization: `Bearer ${token}` });
const typed = (command: StdioCommand): object => ({ type: 'stdio', ...command });
const asIs = (command: StdioCommand): object => command;

function xdgConfig({ home, env }: Machine): string[] {
  return env.XDG_CONFIG_HOME ? [env.XDG_CONFIG_HOME] : [home, '.config'];
}

/** On Windows it is an MSIX package, which reads its private copy of a file where there is one. */
function claudeDesktopData(machine: Machine): string[][] {
  const packaged = [localApplicationData(machine), 'Packages', 'Claude_pzs8sxrjxfjjc', 'LocalCache', 'Roaming'];
  return [...(machine.platform === 'win32' ? [packaged] : []), [applicationData(machine)]];
}

export const CLIENTS: readonly Client[] = [
  {
    name: 'Claude Code',
    userFiles: ({ home, env }) => [[env.CLAUDE_CONFIG_DIR || home, '.claude.json']],
    projectFiles: ['.mcp.json'],
    findsProject: 'cwd',
    stdio: typed,
    http: (url, token = `\${${TOKEN_VARIABLE}}`) => ({ type: 'http', url, headers: bearer(token) }),
  },
  {
    name: 'Claude Desktop',
    userFiles: (machine) => claudeDesktopData(machine).map((data) => [...data, 'Claude', 'claude_desktop_config.json']),
    stdio: asIs,
  },
  {
    name: 'Codex',
    userFiles: ({ home, env }) => [[...(env.CODEX_HOME ? [env.CODEX_HOME] : [home, '.codex']), 'config.toml']],
    projectFiles: ['.codex/config.toml'],
    table: () => ['mcp_servers'],
    findsProject: 'cwd',
    stdio: asIs,
    http: (url, token) =>
      token ? { url, http_headers: bearer(token) } : { url, bearer_token_env_var: TOKEN_VARIABLE },
  },
  {
    name: 'Cursor',
    userFiles: ({ home }) => [[home, '.cursor', 'mcp.json']],
    projectFiles: ['.cursor/mcp.json'],
    findsProject: '${workspaceFolder}',
    stdio: typed,
    http: (url, token = `\${env:${TOKEN_VARIABLE}}`) => ({ url, headers: bearer(token) }),
  },
  {
    name: 'Antigravity',
    userFiles: ({ home }) =>
      ['config', 'antigravity', 'config'].map((folder) => [home, '.gemini', folder, 'mcp_config.json']),
    stdio: asIs,
    http: (serverUrl, token) => ({ serverUrl, headers: bearer(token!) }),
  },
  {
    name: 'OpenCode',
    userFiles: (machine) =>
      ['opencode.jsonc', 'opencode.json'].map((name) => [...xdgConfig(machine), 'opencode', name]),
    projectFiles: ['opencode.jsonc', 'opencode.json'],
    // Version 2 added a level, and still reads the older form.
    table: ({ mcp }) => ((mcp as { servers?: unknown } | undefined)?.servers ? ['mcp', 'servers'] : ['mcp']),
    findsProject: 'cwd',
    stdio: ({ command, args, env }) => ({
      type: 'local',
      command: [command, ...args],
      ...(env && { environment: env }),
    }),
    http: (url, token = `{env:${TOKEN_VARIABLE}}`) => ({ type: 'remote', url, oauth: false, headers: bearer(token) }),
  },
  {
    name: 'Gemini CLI',
    userFiles: ({ home }) => [[home, '.gemini', 'settings.json']],
    projectFiles: ['.gemini/settings.json'],
    findsProject: 'cwd',
    stdio: asIs,
    http: (httpUrl, token = `\${${TOKEN_VARIABLE}}`) => ({ httpUrl, headers: bearer(token) }),
  },
  {
    name: 'Windsurf',
    userFiles: ({ home }) => [[home, '.codeium', 'windsurf', 'mcp_config.json']],
    stdio: asIs,
    http: (serverUrl, token) => ({ serverUrl, headers: bearer(token!) }),
  },
];
