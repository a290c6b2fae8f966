import { expect, it } from 'vitest';
import { tempFolder } from '../support/files';
import { startLsp } from '../support/lsp';
import { rulesServer } from '../support/rules-server';

it('answers what needs no model while the project loads, and nothing for the rest', async () => {
  const host = await rulesServer({});
  host.misbehave = () => {};
  const file = 'events/a.txt';
  const root = tempFolder({ 'descriptor.mod': 'name = "x"', [file]: 'country_event={\nid=a.1\ncolor={ 1 2 3 }\n}\n' });
  const settings = { game: 'stellaris', rules_repository: host.repository };
  const client = await startLsp(root, { wait: false, init: { settings } });
  await client.open(file);
  const about = { ...client.at(file, 1, 4), options: { tabSize: 4, insertSpaces: false } };
  const ask = (method: string) => client.request(`textDocument/${method}`, about);

  expect(await ask('documentSymbol')).toMatchObject([{ name: 'a.1' }]);
  for (const method of ['foldingRange', 'formatting', 'documentColor']) expect(await ask(method)).not.toHaveLength(0);
  for (const method of ['hover', 'completion', 'definition', 'references']) expect(await ask(method)).toBeNull();
  await expect(ask('prepareRename')).rejects.toThrow('still loading');
  expect((await client.status()).phase).toBe('rules');
});
