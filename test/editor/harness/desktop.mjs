import { execFileSync } from 'node:child_process';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath, runTests } from '@vscode/test-electron';

/** Desktop VS Code, downloaded on first use. */
export async function desktop(version) {
  const vscodeExecutablePath = await downloadAndUnzipVSCode(version);

  async function run({ vsix, suite, window, profile }) {
    // On Windows the command line is a batch file, which needs a shell.
    const shell = process.platform === 'win32';
    const install = [
      resolveCliPathFromVSCodeExecutablePath(vscodeExecutablePath),
      ...profile.args,
      '--install-extension',
      vsix,
    ];
    const [cli, ...args] = shell ? install.map((word) => `"${word}"`) : install;
    execFileSync(cli, args, { env: profile.env, shell });
    await runTests({
      vscodeExecutablePath,
      extensionDevelopmentPath: suite.extension,
      extensionTestsPath: suite.tests,
      extensionTestsEnv: { ...profile.env, CWTOOLS_TEST_BROWSER_DATA: profile.userData },
      launchArgs: [window.open, ...profile.args, '--remote-debugging-port=0', '--use-inmemory-secretstorage'],
    });
  }
  return { name: `vscode-${version}`, run };
}
