import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

/** Wraps the specs in an empty extension, so that the one under test runs from its VSIX, as it does for users. */
export async function buildSuite(folder, specs, id = 'test.suite') {
  const [publisher, name] = id.split('.');
  const contents = `
    const { runSpecs } = require('./mocha.ts');
    exports.run = () => runSpecs([${specs.map((spec) => `() => require(${JSON.stringify(spec)})`)}]);`;
  const tests = join(folder, 'suite.cjs');
  await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    outfile: tests,
    bundle: true,
    platform: 'node',
    packages: 'external',
    logLevel: 'warning',
  });
  const manifest = { name, publisher, version: '0.0.0', engines: { vscode: '^1.99.0' } };
  writeFileSync(join(folder, 'main.cjs'), '');
  writeFileSync(
    join(folder, 'package.json'),
    JSON.stringify({ ...manifest, extensionKind: ['workspace'], main: 'main.cjs' }),
  );
  return { extension: folder, tests };
}
