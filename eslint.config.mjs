import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const layer = (name) => `(^|/)${name}(/|$)`;
const VSCODE = { regex: '^vscode(-languageclient.*)?$', message: 'Only src/extension knows the editor.' };
const PROTOCOLS = {
  regex: '^(vscode-languageserver|vscode-jsonrpc|express|@modelcontextprotocol/)',
  message: 'The engine knows no LSP, HTTP or MCP.',
};
const upwards = (...names) => ({ regex: `^\\..*${layer(`(${names.join('|')})`)}`, message: 'Imports run one way.' });
const SERVER_INTERNALS = { regex: '^\\..*/lsp/(?!contract)', message: 'Clients see only the contract of the server.' };
const ENGINE_INTERNALS = {
  regex: '^\\..*/engine/(?!(api|setup-api)$)',
  message: 'Use engine/api or engine/setup-api.',
};
const ENGINE_FACADE = { regex: '^\\..*/engine/api$', message: 'The engine runs in the language server.' };

const forbid = (folder, ...patterns) => ({
  files: [`src/${folder}/**`],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default tseslint.config(
  { ignores: ['dist', 'build', '.vscode-test'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  forbid('engine', VSCODE, PROTOCOLS, upwards('lsp', 'bridge', 'cli', 'extension')),
  forbid('lsp', VSCODE, ENGINE_INTERNALS, upwards('bridge', 'cli', 'extension')),
  forbid('bridge', VSCODE, SERVER_INTERNALS, upwards('engine', 'cli', 'extension')),
  forbid('cli', VSCODE, ENGINE_INTERNALS, upwards('extension')),
  forbid('extension', SERVER_INTERNALS, ENGINE_INTERNALS, ENGINE_FACADE, upwards('cli')),
);
