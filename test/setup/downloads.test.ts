import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { isDownloadDue, planWorkspace, updateRules } from '../../src/engine/setup-api';
import { archive, REVISION_DATE } from '../support/archive';
import { tempFolder } from '../support/files';
import { ageDownloads, listen, rulesServer } from '../support/rules-server';

async function start(settings = {}) {
  const host = await rulesServer({ 'config/a.cwt': 'first', 'script-docs/b.log': '', 'tool.sh': '' });
  const home = tempFolder({ 'mod/descriptor.mod': '' });
  const storage = join(home, 'storage');
  const input = { folders: [join(home, 'mod')], storage, settings: { rules_repository: host.repository, ...settings } };
  const project = () => planWorkspace(input).projects[0];
  const text = () => readFileSync(join(project().plan.rulesFolder!, 'config/a.cwt'), 'utf8');
  return { host, home, storage, project, text, remote: project().remote! };
}

test('downloads, then asks only for changes, then swaps', async () => {
  const { host, storage, project, text, remote } = await start();
  expect(await updateRules(remote)).toEqual({ changed: true });
  const { rules } = project();
  expect([text(), rules?.date, isDownloadDue(remote)]).toEqual(['first', REVISION_DATE, false]);
  expect(readdirSync(rules!.folder).sort()).toEqual(['config', 'script-docs']);

  ageDownloads(storage);
  expect(isDownloadDue(remote)).toBe(true);
  expect(await updateRules(remote)).toEqual({ changed: false });
  expect([host.statuses, isDownloadDue(remote)]).toEqual([[200, 304], false]);

  host.body = archive({ 'config/a.cwt': 'second' });
  expect(await updateRules(remote)).toEqual({ changed: true });
  expect([text(), readFileSync(join(rules!.folder, 'config/a.cwt'), 'utf8')]).toEqual(['second', 'first']);

  utimesSync(rules!.folder, 0, 0);
  await updateRules(remote);
  expect(readdirSync(remote.store)).toHaveLength(2);
});

const hasGit = spawnSync('git', ['--version']).status === 0;

test.runIf(hasGit)("takes git's own archive from a second host, as GitHub serves it", async () => {
  const { host, project, text, remote } = await start();
  const long = `config/${'深'.repeat(50)}/b.cwt`;
  const cwd = tempFolder({ 'config/a.cwt': 'from git', [long]: '' });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', ...args], { cwd });
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'a', '--no-gpg-sign'],
  ])
    git(...args);
  const second = await rulesServer({});
  second.body = git('archive', '--format=tar.gz', '--prefix=rules-main/', 'HEAD');
  host.misbehave = (_, response) => response.writeHead(302, { location: second.repository }).end();

  expect([await updateRules(remote), await updateRules(remote)]).toEqual([{ changed: true }, { changed: false }]);
  expect([text(), readFileSync(join(project().rules!.folder, long), 'utf8')]).toEqual(['from git', '']);
  expect(second.statuses).toEqual([200, 304]);
});

const status =
  (code: number): RequestListener =>
  (_, response) =>
    response.writeHead(code).end('no');
const sends =
  (body: () => Buffer): RequestListener =>
  (_, response) =>
    response.end(body());
const whole = archive({ 'a.cwt': 'x'.repeat(5000) });

const FAULTS: Record<string, [RequestListener, RegExp]> = {
  'not found': [status(404), /no such repository/],
  'a rate limit': [status(429), /rate limit/],
  'a refusal': [status(403), /rate limit/],
  offline: [(request) => request.socket.destroy(), /closed|reset/i],
  'a cut connection': [
    (request, response) =>
      response.writeHead(200, { 'content-length': 999 }).write('abc', () => request.socket.destroy()),
    /closed|length/i,
  ],
  'a cut archive': [sends(() => whole.subarray(0, -20)), /damaged/],
  'a cut entry': [sends(() => gzipSync(gunzipSync(whole).subarray(0, 2048))), /damaged/],
  'a login page': [sends(() => Buffer.from('<html>')), /damaged/],
  'an oversized archive': [sends(() => Buffer.alloc(65 << 20)), /larger than 64 MB/],
  'an archive that unpacks to too much': [
    sends(() => Buffer.concat(Array(257).fill(gzipSync(Buffer.alloc(1 << 20))))),
    /more than 256 MB/,
  ],
  'an entry that escapes': [sends(() => archive({ 'a.cwt': '', '../../../out.cwt': '' })), /outside its folder/],
  'an entry that escapes on Windows': [sends(() => archive({ '..\\..\\out.cwt': '' })), /outside its folder/],
  'no rules': [sends(() => archive({ 'README.md': '' })), /no \.cwt file/],
};

test.each(Object.entries(FAULTS))('%s is named, and loses no earlier copy', async (_, [fault, reason]) => {
  const { host, home, project, text, remote } = await start();
  host.misbehave = fault;
  expect(await updateRules(remote)).toEqual({ changed: false, failure: expect.stringMatching(reason) });
  expect(project().notices.map(({ id }) => id)).toContain('noRules');
  expect(readdirSync(home, { recursive: true }).filter((path) => /\.cwt$|staging/.test(String(path)))).toEqual([]);

  host.misbehave = undefined;
  await updateRules(remote);
  host.misbehave = fault;
  await updateRules(remote);
  expect(text()).toBe('first');
  expect(project().notices).toContainEqual({ id: 'staleRules', message: expect.stringMatching(reason) });
});

test('rival downloads leave one whole copy', async () => {
  const { text, remote } = await start();
  const updates = await Promise.all([1, 2, 3, 4].map(() => updateRules(remote)));
  expect(updates.filter(({ failure }) => failure)).toEqual([]);
  for (const name of readdirSync(remote.store)) utimesSync(join(remote.store, name), 0, 0);
  await updateRules(remote);
  expect([text(), readdirSync(remote.store).length]).toEqual(['first', 2]);
});

test('a garbled record means a new download', async () => {
  const { text, remote } = await start();
  await updateRules(remote);
  writeFileSync(join(remote.store, 'current.json'), '{"format": 1, "snap');
  expect(isDownloadDue(remote)).toBe(true);
  await updateRules(remote);
  expect(text()).toBe('first');
});

test('stable rules stay as they were downloaded', async () => {
  const { storage, remote } = await start({ rules_version: 'stable' });
  await updateRules(remote);
  ageDownloads(storage);
  expect(isDownloadDue(remote)).toBe(false);
});

const PROXY_SOURCES = ['the environment', 'the editor'].flatMap((source) =>
  ['http://', ''].map((scheme) => [source, scheme]),
);

test.each(PROXY_SOURCES)('goes through the proxy of %s, written with the scheme "%s"', async (source, scheme) => {
  const { host, text, remote } = await start();
  const target = new URL(host.repository);
  const tunnels: unknown[] = [];
  const address = await listen(
    createServer().on('connect', (request, client) => {
      tunnels.push(request.url);
      const upstream = connect(Number(target.port), target.hostname, () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      client
        .on('error', () => upstream.destroy())
        .pipe(upstream)
        .on('error', () => client.destroy())
        .pipe(client);
    }),
  );
  const proxy = address.replace('http://', scheme);
  if (source === 'the environment') vi.stubEnv('HTTP_PROXY', proxy);
  await updateRules(remote, source === 'the editor' ? { proxy } : {});
  expect([text(), tunnels[0]]).toEqual(['first', target.host]);
});

test('rules that version 0.1.0 downloaded still serve, and need no new download', () => {
  const address = 'https://github.com/cwtools/cwtools-hoi4-config/archive/master.tar.gz';
  const store = `storage/rules/${createHash('sha256').update(address).digest('hex').slice(0, 12)}`;
  const [snapshot, date] = ['9a62016b1a03971dAW2cyc', '2027-01-01T12:00:00.000Z'];
  const home = tempFolder({
    'mod/descriptor.mod': '',
    [`${store}/current.json`]: JSON.stringify({ snapshot, date, etag: '"v1"', format: 1, nextCheck: Date.now() + 1e6 }),
    [`${store}/${snapshot}/config/a.cwt`]: 'released',
  });
  const input = { folders: [join(home, 'mod')], storage: join(home, 'storage'), settings: { game: 'hoi4' } };
  const [{ plan, rules, remote }] = planWorkspace(input).projects;
  expect(readFileSync(join(plan.rulesFolder!, 'config/a.cwt'), 'utf8')).toBe('released');
  expect([rules?.date, isDownloadDue(remote!)]).toEqual([date, false]);
});
