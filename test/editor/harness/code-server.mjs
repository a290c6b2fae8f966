import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';

const LIMIT_MS = 15 * 60_000;
const BROWSER_ARGS = [
  '--disable-gpu',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--remote-debugging-port=0',
];

/** code-server from a conda prefix, in headless Chromium: the real workbench and a real extension host. */
export function codeServer(prefix) {
  const node = join(prefix, 'bin/node');
  const home = join(prefix, 'share/code-server');
  const { version } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));

  async function run({ vsix, suite, window, profile }) {
    const env = {
      ...profile.env,
      PATH: `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`,
      EXTENSIONS_GALLERY: '{}',
    };
    const args = [join(home, 'out/node/entry.js'), ...profile.args, '--disable-telemetry', '--disable-update-check'];
    execFileSync(node, [...args, '--install-extension', vsix], { env });

    const browserData = join(profile.scratch, 'browser');
    const browser = await chromium.launchPersistentContext(browserData, {
      executablePath: process.env.CWTOOLS_TEST_CHROMIUM ?? execFileSync('which', ['chromium']).toString().trim(),
      args: BROWSER_ARGS,
      viewport: { width: 1280, height: 760 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    const serve = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy', '--ignore-last-opened'];
    const server = spawn(node, [...args, ...serve, ...(window.askTrust ? [] : ['--disable-workspace-trust'])], {
      env: { ...env, CWTOOLS_TEST_BROWSER_DATA: browserData },
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    // The group holds the extension hosts, which outlive their pages.
    const end = () => server.exitCode === null && process.kill(-server.pid, 'SIGKILL');
    process.once('exit', end);
    try {
      await runSuite(browser.pages()[0], await addressOf(server), suite, window.open);
    } finally {
      await browser.close();
      process.off('exit', end);
      if (end()) await once(server, 'exit');
    }
  }
  return { name: `code-server-${version}`, run };
}

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (!address) continue;
    setImmediate(() => server.stdout.resume());
    return address;
  }
  throw new Error('code-server ended before it listened.');
}

async function runSuite(page, address, suite, open) {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  await page.exposeFunction('codeAutomationLog', () => {});
  await page.exposeFunction('codeAutomationExit', finish);
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', `vscode-remote://${address}${suite.extension}`],
    ['extensionTestsPath', `vscode-remote://${address}${suite.tests}`],
  ]);
  const kind = open.endsWith('.code-workspace') ? 'workspace' : 'folder';
  await page.goto(`http://${address}/?${kind}=${encodeURIComponent(open)}&payload=${encodeURIComponent(payload)}`, {
    timeout: 120_000,
  });
  await Promise.race([finished, setTimeout(LIMIT_MS, undefined, { ref: false })]);
}
