import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, it, onTestFinished } from 'vitest';
import { decodeImage } from '../../src/engine/image-api';
import { CLI, homeEnv, served } from '../support/bridge';
import { tempFolder, writeFiles } from '../support/files';
import { COAST, FOCUSES, RULES } from './support';

const setUp = () => ({
  mod: tempFolder({ ...COAST, 'descriptor.mod': 'name = "Coast"' }),
  rules: tempFolder({ 'a.cwt': RULES }),
});

function pixelsOf(png: Buffer, colour: string) {
  return decodeImage(png)
    .data.toString('hex')
    .match(/.{8}/g)
    .filter((pixel) => pixel === `${colour}ff`).length;
}

it('renders SVG and PNG from the command line', () => {
  const { mod, rules } = setUp();
  const home = tempFolder();
  const render = (...args: string[]) =>
    spawnSync(process.execPath, [CLI, 'render', mod, ...args, '--game', 'hoi4', '--rules', rules], {
      cwd: home,
      env: homeEnv(home),
      encoding: 'utf8',
    });
  expect(render(FOCUSES, '--out', 'a.svg').stdout).toContain('Drew coast, with 4 items');
  expect(readFileSync(join(home, 'a.svg'), 'utf8')).toContain('<g id="tower"');
  expect(render('interface/coast.gui', '--out', 'a.png', '--id', 'harbour').status).toBe(0);
  expect(pixelsOf(readFileSync(join(home, 'a.png')), '00ff00')).toBe(40 * 40);
  const wrong = render(FOCUSES, '--out', 'b.svg', '--id', 'cost');
  expect([wrong.status, wrong.stderr]).toEqual([2, expect.stringContaining('Nearest: coast')]);
});

it('compresses textured art', async () => {
  const { rasterise } = createRequire(CLI)('./rasterise.cjs');
  const clouds =
    '<filter id="a"><feTurbulence baseFrequency="0.01"/></filter><rect width="400" height="300" filter="url(#a)"/>';
  const png = await rasterise(
    `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">${clouds}</svg>`,
    '#000',
  );
  expect(png.length).toBeLessThan(400 * 300 * 1.4);
});

async function agentOn({ mod, rules }: ReturnType<typeof setUp>) {
  const bridge = await served(mod, { rules, args: ['--game', 'hoi4'] });
  const client = new Client({ name: 'test', version: '1' });
  const headers = { authorization: `Bearer ${bridge.manifest.token}` };
  await client.connect(
    new StreamableHTTPClientTransport(new URL(bridge.manifest.mcpUrl), { requestInit: { headers } }),
  );
  onTestFinished(() => client.close());
  return (name: string, args: object): any =>
    client.callTool({ name: 'call_tool', arguments: { name, arguments: args } });
}

it('gives an MCP client an image, with no editor', async () => {
  const call = await agentOn(setUp());
  const { content, structuredContent } = await call('render_preview', { file: FOCUSES });
  expect(structuredContent.data.items[0]).toEqual({
    id: 'survey',
    label: 'Survey the Coast',
    line: 4,
    box: [384, 0, 160, 108],
  });
  const png = Buffer.from(content[1].data, 'base64');
  expect(pixelsOf(png, 'ff0000')).toBe(40 * 40);
  expect(pixelsOf(png, 'f0f0e8'), 'the ink of the names').toBeGreaterThan(20);
});

it('shows all that lies in a part of a wide tree, also on its edge', async () => {
  const folders = setUp();
  const focuses = [0, 19.6, 60].map((x, i) => `focus = { id = f${i} icon = GFX_lamp x = ${x} y = 0 }`);
  writeFiles(folders.mod, { [FOCUSES]: `focus_tree = { id = wide ${focuses.join(' ')} }` });
  const call = await agentOn(folders);
  const lampAround = async (around: string) => {
    const { content } = await call('render_preview', { file: FOCUSES, around });
    return pixelsOf(Buffer.from(content[1].data, 'base64'), 'ff0000');
  };
  const one = await lampAround('f2');
  expect(one).toBeGreaterThan(800);
  expect(await lampAround('f0')).toBeGreaterThan(1.3 * one);
});

it('lets an agent move and resize an element, and take that back', async () => {
  const { mod, rules } = setUp();
  const { tool } = await served(mod, { rules, args: ['--game', 'hoi4'] });
  const filePath = 'interface/coast.gui';
  const text = () => readFileSync(join(mod, filePath), 'utf8');
  await tool('gui_draft', { filePath, item: 'harbour', moveBy: { x: 5 }, resizeBy: { y: -20 } });
  expect(text()).toBe(COAST[filePath].replace('x = 100', 'x = 105').replace('height = 200', 'height = 180'));
  expect((await tool('gui_draft', { filePath, item: 'page', resizeBy: { x: 1 } })).error.code).toBe('not_resizable');
  await tool('undo_last_write');
  expect(text()).toBe(COAST[filePath]);
  expect((await tool('query_interface_knowledge', { query: 'crash' })).data.topics).toMatchObject([
    { topic: 'hiding' },
  ]);
});
