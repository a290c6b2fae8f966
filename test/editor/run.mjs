// Runs the specs in a real editor against the packaged VSIX. Each folder here with a `workspace.ts` is one window.
// Usage: npm run test:editor -- [--no-package] [--grep TITLE] [--patience SECONDS] [part of a spec's path ...]
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import '../support/copy-fix.mjs';
import { buildSuite } from './harness/build-suite.mjs';
import { codeServer } from './harness/code-server.mjs';
import { desktop } from './harness/desktop.mjs';
import { createProfile } from './harness/profile.mjs';

/** Where `.ci/run` installs the newer code-server. */
const INSTALLED = '/opt/cs-new';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'no-package': { type: 'boolean' }, grep: { type: 'string' }, patience: { type: 'string', default: '90' } },
});
const prefix = process.env.CWTOOLS_TEST_CODE_SERVER ?? (existsSync(INSTALLED) ? INSTALLED : '');
const editor = prefix ? codeServer(prefix) : await desktop(process.env.CWTOOLS_TEST_VSCODE ?? 'stable');

if (!values['no-package']) execSync('npm run --silent package', { stdio: ['ignore', 'ignore', 'inherit'] });
const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
const vsix = resolve(`${name}-${version}.vsix`);
const output = resolve('build/editor', editor.name);
const totals = { passed: 0, failed: 0, skipped: 0 };

for (const group of readdirSync(import.meta.dirname)) {
  const source = join(import.meta.dirname, group);
  if (!existsSync(join(source, 'workspace.ts'))) continue;
  const specs = readdirSync(source)
    .filter((file) => file.endsWith('.spec.ts'))
    .filter(
      (file) => positionals.length === 0 || positionals.some((part) => `test/editor/${group}/${file}`.includes(part)),
    );
  if (specs.length === 0) continue;
  console.log(`\n${editor.name}: ${group}`);
  const result = await runGroup(group, source, specs);
  for (const key of Object.keys(totals)) totals[key] += result[key] ?? 0;
}

console.log(`\n${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
process.exit(totals.failed > 0 || totals.passed + totals.skipped === 0 ? 1 : 0);

async function runGroup(group, source, specs) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'cwtools-editor-')));
  const logs = join(output, 'logs', group);
  rmSync(logs, { recursive: true, force: true });
  try {
    // Every window's path has what real ones have.
    const folder = join(scratch, 'my mod 模组');
    mkdirSync(folder);
    const outfile = join(output, 'suites', group, 'workspace.mjs');
    buildSync({
      entryPoints: [join(source, 'workspace.ts')],
      outfile,
      bundle: true,
      platform: 'node',
      format: 'esm',
      packages: 'external',
    });
    const { default: prepare } = await import(pathToFileURL(outfile));
    const window = { open: folder, ...(await prepare(folder, scratch)) };
    if (window.skip) {
      console.log(`  skipped: ${window.skip}`);
      return { skipped: specs.length };
    }
    const report = join(scratch, 'report.json');
    const profile = createProfile(scratch, window.settings);
    Object.assign(profile.env, window.env);
    const suite = await buildSuite(
      join(output, 'suites', group),
      specs.map((file) => join(source, file)),
      window.suiteId,
    );
    profile.env.CWTOOLS_TEST_RUN = JSON.stringify({
      scratch,
      report,
      output,
      userData: profile.userData,
      grep: values.grep,
      patienceMs: values.patience * 1000,
    });
    await editor.run({ vsix, suite, window, profile }).catch((error) => console.error(error.message));
    if (existsSync(join(profile.userData, 'logs'))) cpSync(join(profile.userData, 'logs'), logs, { recursive: true });
    if (!existsSync(report)) {
      console.error(`  The suite did not finish. The editor's logs are in ${logs}`);
      return { failed: 1 };
    }
    const result = JSON.parse(readFileSync(report, 'utf8'));
    console.log(result.lines.join('\n'));
    return result;
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
  }
}
