import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const EDITOR_ONLY = [
  'extension.cjs',
  'language-client.cjs',
  'connect-agent.cjs',
  'image-viewer.cjs',
  'graph-painter.cjs',
  'pages',
];

/**
 * `build/cwtools-bridge.cjs`: the command line as one file to download. The bundles start each other as processes and
 * load each other on demand, so it unpacks them into the user's cache folder on first use.
 */
export async function buildSingleFile(root) {
  const names = readdirSync(join(root, 'dist')).filter((name) => !EDITOR_ONLY.includes(name));
  const files = JSON.stringify(names.map((name) => [name, readFileSync(join(root, 'dist', name), 'base64')]));
  const contents = `
    import { existsSync, mkdirSync } from 'node:fs';
    import { createRequire } from 'node:module';
    import { join } from 'node:path';
    import { sync as writeFileAtomic } from 'write-file-atomic';
    import { defaultStorage } from './src/engine/setup/planning/storage';

    const folder = join(defaultStorage(), 'cli', '${createHash('sha256').update(files).digest('hex').slice(0, 16)}');
    mkdirSync(folder, { recursive: true });
    for (const [name, base64] of ${files}) {
      if (!existsSync(join(folder, name))) writeFileAtomic(join(folder, name), Buffer.from(base64, 'base64'));
    }
    createRequire(__filename)(join(folder, 'cli.cjs'));`;
  await build({
    stdin: { contents, resolveDir: root },
    outfile: join(root, 'build/cwtools-bridge.cjs'),
    banner: { js: '#!/usr/bin/env node' },
    bundle: true,
    platform: 'node',
    target: 'node20',
    logLevel: 'warning',
  });
}
