/** What users install, tried outside the checkout. It needs the npm registry, so `npm test` leaves it out. */
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { readVSIXPackage } from '@vscode/vsce/out/zip';
import { describe, expect, onTestFinished, test } from 'vitest';
import { name, version } from '../../package.json';
import { tempFolder } from '../support/files';

const shell = (command: string, cwd = '.') => execSync(command, { cwd, stdio: 'pipe' });

function installed(source: string) {
  const project = tempFolder({ 'package.json': '{}' });
  shell(`npm install --no-audit --no-fund --prefer-offline "${source}"`, project);
  expect(shell(`npm exec --no -- ${name} --version`, project).toString().trim()).toBe(version);
  return join(project, 'node_modules', name, 'dist/cli.cjs');
}

function installedGlobally(source: string) {
  const prefix = tempFolder();
  const npm = (command: string) => shell(`npm ${command} --global --prefix "${prefix}"`, prefix).toString().trim();
  npm(`install --no-audit --no-fund --prefer-offline "${source}"`);
  const command = join(prefix, process.platform === 'win32' ? '' : 'bin', name);
  expect(shell(`"${command}" --version`).toString().trim()).toBe(version);
  return join(npm('root'), name, 'dist/cli.cjs');
}

const GIT_URL = `git+${pathToFileURL(resolve('.'))}`;
const ROUTES = {
  'npm pack'() {
    const folder = tempFolder();
    shell(`npm pack --pack-destination "${folder}"`);
    return installed(join(folder, `${name}-${version}.tgz`));
  },
  'a git URL': () => installed(GIT_URL),
  'a global install of a git URL': () => installedGlobally(GIT_URL),
  'the single file'() {
    execFileSync(process.execPath, ['scripts/build.mjs', '--single-file']);
    const copy = join(tempFolder(), `${name}.cjs`);
    cpSync(`build/${name}.cjs`, copy);
    return copy;
  },
};

test.each(Object.keys(ROUTES))(
  'the command line from %s checks the example and serves MCP',
  { timeout: 900_000 },
  async (route) => {
    const cli = ROUTES[route]();
    const cwd = tempFolder();
    cpSync('examples', cwd, { recursive: true });
    writeFileSync(join(cwd, 'mod/common/scripted_effects/typo.txt'), 'typo = { set_contry_flag = x }');
    const home = tempFolder();
    const env = { HOME: home, USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home };

    const check = spawnSync(process.execPath, [cli, 'check', 'mod'], { cwd, env, encoding: 'utf8' });
    expect(check.stdout).toContain('set_contry_flag');
    expect(check.status).toBe(1);

    const client = new Client({ name: 'release-test', version });
    const args = [cli, 'mcp', '--stdio', '--standalone', '--workspace', 'mod'];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
    onTestFinished(() => client.close());
    const diagnostics = async () => (await client.callTool({ name: 'get_diagnostics', arguments: {} })).content[0].text;
    await expect.poll(diagnostics, { timeout: 60_000 }).toContain('set_contry_flag');
  },
);

describe('the VSIX', () => {
  test("is within our size limit and the stores' limits, and names what it bundles", async () => {
    shell('npm run package');
    const file = `${name}-${version}.vsix`;
    expect(statSync(file).size).toBeLessThanOrEqual(4_000_000);
    const { manifest, xmlManifest } = await readVSIXPackage(file);
    expect(xmlManifest.PackageManifest.Metadata[0].Tags[0].split(',').length).toBeLessThanOrEqual(30);
    expect(manifest.version).toMatch(/^\d+\.\d+\.\d+$/);
    expect(readFileSync(manifest.icon).readUInt32BE(16)).toBeGreaterThanOrEqual(128);
    expect(readFileSync('CHANGELOG.md', 'utf8')).toContain(`\n## ${version}\n`);
    const notices = readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8');
    for (const library of ['express', 'vscode-languageclient', 'zod']) expect(notices).toContain(`\n${library} `);
    expect(notices).not.toContain('\nvitest ');
  });
});
