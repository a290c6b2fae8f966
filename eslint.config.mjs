import { dirname, relative, resolve, sep } from 'node:path';
import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { folderCycles } from './scripts/folder-cycles.mjs';

const layer = (name) => `(^|/)${name}(/|$)`;
const VSCODE = { regex: '^vscode(-languageclient.*)?$', message: 'Only src/extension knows the editor.' };
const PROTOCOLS = {
  regex: '^(vscode-languageserver|vscode-jsonrpc|express|@modelcontextprotocol/)',
  message: 'The engine knows no LSP, HTTP or MCP.',
};
const upwards = (...names) => ({ regex: `^\\..*${layer(`(${names.join('|')})`)}`, message: 'Imports run one way.' });
const SERVER_INTERNALS = { regex: '^\\..*/lsp/(?!contract)', message: 'Clients see only the contract of the server.' };
const ENGINE_INTERNALS = {
  regex: '^\\..*/engine/(?!(api|setup-api|catalogue-api|image-api)$)',
  message: 'Use a facade: engine/api or another of the *api files.',
};
const ENGINE_FACADE = { regex: '^\\..*/engine/api$', message: 'The engine runs in the language server.' };

/** Each folder of the engine may import only those before it, types included. The files beside them import any. */
const ENGINE_LAYERS =
  'base images syntax setup vfs schema db expand resolve learning model lints games shaders ide'.split(' ');

/** Resolves each import, since `../syntax` means another folder inside `shaders` than beside it. */
const engineOrder = {
  create(context) {
    const folderOf = (path) => relative(resolve(import.meta.dirname, 'src/engine'), path).split(sep)[0];
    const own = folderOf(context.filename);
    const check = ({ source }) => {
      if (!source?.value?.startsWith('.')) return;
      const target = folderOf(resolve(dirname(context.filename), source.value));
      if (!ENGINE_LAYERS.slice(0, ENGINE_LAYERS.indexOf(own) + 1).includes(target))
        context.report({
          node: source,
          message: `engine/${own} may import only the folders before it, not ${target}.`,
        });
    };
    const imports = ['ImportDeclaration', 'ImportExpression', 'TSImportType'];
    return { [[...imports, 'ExportNamedDeclaration', 'ExportAllDeclaration'].join()]: check };
  },
};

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
    plugins: { folders: { rules: { 'no-cycles': folderCycles } } },
    rules: {
      'folders/no-cycles': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  forbid('engine', VSCODE, PROTOCOLS, upwards('lsp', 'bridge', 'cli', 'extension')),
  {
    files: ['src/engine/*/**'],
    plugins: { layers: { rules: { 'engine-order': engineOrder } } },
    rules: { 'layers/engine-order': 'error' },
  },
  {
    files: ['src/engine/ide/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ImportDeclaration[source.value=/name-index$/], ImportSpecifier[imported.name="Slot"]',
          message: 'Ask the model, which hides the packed arrays.',
        },
      ],
    },
  },
  forbid('lsp', VSCODE, ENGINE_INTERNALS, upwards('bridge', 'cli', 'extension')),
  forbid('bridge', VSCODE, SERVER_INTERNALS, upwards('engine', 'cli', 'extension')),
  forbid('cli', VSCODE, ENGINE_INTERNALS, upwards('extension')),
  forbid('extension', SERVER_INTERNALS, ENGINE_INTERNALS, ENGINE_FACADE, upwards('cli')),
);
