import { createHash } from 'node:crypto';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

import { thirdPartyNotices } from './notices.mjs';
import { buildSingleFile } from './single-file.mjs';

/** Each becomes `dist/<name>.cjs`. An `import()` of one of these modules loads that file, so start-up stays small. */
const BUNDLES = {
  extension: 'src/extension/main.ts',
  'language-client': 'src/extension/server/connection.ts',
  'connect-agent': 'src/extension/agents/connect.ts',
  server: 'src/lsp/main.ts',
  cli: 'src/cli/main.ts',
  check: 'src/cli/check/run.ts',
  'language-server': 'src/lsp/server.ts',
  'rules-download': 'src/engine/setup/downloads/download.ts',
  'launcher-database': 'src/engine/setup/planning/launcher-database.ts',
  bridge: 'src/bridge/start.ts',
  sqlite: 'src/bridge/knowledge/sqlite.ts',
  'sql-worker': 'src/lsp/sql/worker.ts',
  sql: 'src/cli/headless/sql.ts',
  rasterise: 'src/bridge/previews/rasterise.ts',
  'image-viewer': 'src/extension/preview/image-viewer.ts',
  'graph-painter': 'src/extension/graph/painter.ts',
  upkeep: 'src/cli/headless/upkeep.ts',
  learned: 'src/cli/headless/learned.ts',
  render: 'src/cli/headless/render.ts',
  serve: 'src/cli/headless/serve.ts',
  proxy: 'src/cli/mcp/proxy.ts',
};

/** Copied to `dist/<name>`, where the bundles look for them. */
const ASSETS = {
  'sql-wasm.wasm': 'node_modules/sql.js/dist/sql-wasm.wasm',
  'resvg.wasm': 'node_modules/@resvg/resvg-wasm/index_bg.wasm',
  'preview-font.ttf': 'node_modules/dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf',
};

const root = resolve(import.meta.dirname, '..');
const entries = Object.entries(BUNDLES);
const bundleOf = new Map(entries.map(([name, source]) => [resolve(root, source), name]));

const siblingBundles = {
  name: 'sibling-bundles',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      const name = kind === 'dynamic-import' && bundleOf.get(resolve(resolveDir, `${path}.ts`));
      return name ? { path: `./${name}.cjs`, external: true } : undefined;
    });
  },
};

/** Data that libraries carry and nothing here uses: East Asian code pages, and zod's messages in other languages. */
const unusedData = {
  name: 'unused-data',
  setup(bundler) {
    const filter =
      /[\\/](iconv-lite[\\/].*encodings[\\/](dbcs-data|dbcs-codec|eucjp|iso2022jp)|zod[\\/]v4[\\/]locales[\\/]index)\.c?js$/;
    bundler.onLoad({ filter }, () => ({ contents: 'export default {};' }));
  },
};

/** Parts of Node that take milliseconds to load, and that a start from the cache never calls. They load on first use. */
const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:(child_process|crypto)$/ }, ({ path, namespace }) =>
      namespace === 'lazy' ? { path, external: true } : { path, namespace: 'lazy' },
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, async ({ path }) => {
      const names = Object.keys((await import(path)).default);
      const getter = `{ enumerable: true, get: () => require('${path}')[name] }`;
      return {
        contents: `for (const name of ${JSON.stringify(names)}) Object.defineProperty(exports, name, ${getter});`,
      };
    });
  },
};

/** Part of the disk cache's identity, so that no other build's results are ever served. */
function engineHash() {
  const folder = resolve(root, 'src/engine');
  const sources = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.ts'));
  return sources
    .sort()
    .reduce((hash, path) => hash.update(readFileSync(resolve(folder, path))), createHash('sha256'))
    .digest('hex');
}

rmSync(resolve(root, 'dist'), { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: Object.fromEntries(entries),
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  supported: { 'dynamic-import': false },
  external: ['vscode'],
  // express's readers would each bring a copy of their own.
  alias: { 'iconv-lite': 'iconv-lite' },
  define: { 'process.env.CWTOOLS_ENGINE_BUILD': JSON.stringify(engineHash()) },
  minify: !process.argv.includes('--readable'),
  plugins: [siblingBundles, unusedData, lazyBuiltins],
  logLevel: 'warning',
  metafile: true,
});
for (const [name, source] of Object.entries(ASSETS)) copyFileSync(resolve(root, source), resolve(root, 'dist', name));
const pages = await build({
  absWorkingDir: root,
  entryPoints: ['src/extension/panel/page/page.ts', 'src/extension/panel/page/page.css'],
  entryNames: '[name]',
  outdir: 'dist/pages',
  bundle: true,
  target: 'es2023',
  minify: !process.argv.includes('--readable'),
  logLevel: 'warning',
  metafile: true,
});
const outputs = { ...metafile.outputs, ...pages.metafile.outputs };
writeFileSync(resolve(root, 'dist/THIRD-PARTY-NOTICES.txt'), thirdPartyNotices(root, outputs, Object.values(ASSETS)));
if (process.argv.includes('--single-file')) await buildSingleFile(root);
