import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { codeServer } from '../../test/editor/harness/code-server.mjs';
import { createProfile } from '../../test/editor/harness/profile.mjs';

/** The editor's own figures for our activation, and the size of the package. */
export async function timeActivation({ mod, scratch, rules, row }) {
  execSync('npm run --silent package', { stdio: 'ignore' });
  const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const vsix = resolve(`${name}-${version}.vsix`);
  row('VSIX', `${(statSync(vsix).size / 1e6).toFixed(2)} MB`);

  const prefix = process.env.CWTOOLS_TEST_CODE_SERVER;
  if (!prefix) return row('`activate()`', 'not measured: set CWTOOLS_TEST_CODE_SERVER to a code-server prefix');
  const extension = join(scratch, 'probe');
  const tests = join(extension, 'probe.cjs');
  const report = join(scratch, 'activation.txt');
  mkdirSync(extension);
  copyFileSync(join(import.meta.dirname, 'editor-probe.cjs'), tests);
  const manifest = {
    name: 'probe',
    publisher: 'bench',
    version: '1.0.0',
    engines: { vscode: '*' },
    extensionKind: ['workspace'],
    main: 'probe.cjs',
  };
  writeFileSync(join(extension, 'package.json'), JSON.stringify(manifest));
  const profile = createProfile(scratch, { 'cwtools.rules_folder': resolve(rules) });
  profile.env.CWTOOLS_BENCH_REPORT = report;
  await codeServer(prefix).run({ vsix, suite: { extension, tests }, window: { open: mod }, profile });
  if (!existsSync(report)) throw new Error('The editor gave no activation times');
  const [, , , loadCode, callActivate] = readFileSync(report, 'utf8')
    .split('|')
    .map((cell) => cell.trim());
  row('`activate()` in the editor', `${callActivate} ms, after ${loadCode} ms to load the code`);
}
