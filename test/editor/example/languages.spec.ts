import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { closeAll, open, root, until } from '../harness/window';

async function created(path: string) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), '');
  return (await open(path)).document;
}

describe('languages', () => {
  after(closeAll);

  for (const [path, language] of [
    ['events/empty.txt', 'paradox'],
    ['Interface/EMPTY.GUI', 'paradox'],
    ['Localisation/languages.yml', 'paradox-localisation'],
    ['gfx/FX/empty.shader', 'pdx-shader'],
  ]) {
    it(`${path} becomes ${language}`, async () => {
      const document = await created(path);
      await until(() => document.languageId === language);
    });
  }

  it("leaves alone what is not the mod's content, and a language that the user chose", async () => {
    const others = [await created('../notes.txt'), await created('README.txt'), await created('.github/ci.yml')];
    const script = await created('events/chosen.txt');
    await until(() => script.languageId === 'paradox');
    await vscode.languages.setTextDocumentLanguage(script, 'plaintext');
    const later = await created('events/later.txt');
    await until(() => later.languageId === 'paradox');
    assert.deepEqual(
      [...others, script].map(({ languageId }) => languageId),
      ['plaintext', 'plaintext', 'yaml', 'plaintext'],
    );
  });
});
