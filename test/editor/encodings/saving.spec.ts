import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { closeAll, notification, open, ready, root, setSetting, until } from '../harness/window';

const files = ['events', 'localisation'].flatMap((folder) =>
  readdirSync(join(root, folder)).map((name) => `${folder}/${name}`),
);
const bytesOf = (file: string) => readFileSync(join(root, file), 'latin1');
const canReopen = !vscode.version.startsWith('1.99.');
const ADDED = '# edited';

async function appendAndSave(document: vscode.TextDocument, text = ADDED) {
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, new vscode.Position(document.lineCount, 0), text);
  await until(() => vscode.workspace.applyEdit(edit));
  assert.ok(await document.save());
}

describe('saving keeps every other byte', () => {
  before(() => ready());
  afterEach(closeAll);

  if (!files.some((file) => file.includes('corpus'))) it('of files from the corpus');

  for (const file of files) {
    it(`of ${file}, opened in a tab`, async () => {
      const before = bytesOf(file);
      const { document } = await open(file);
      await until(
        () => document.languageId.startsWith('paradox') && !(canReopen && document.getText().includes('\uFFFD')),
      );
      await appendAndSave(document);
      await until(() => bytesOf(file) === before + ADDED);
    });

    it(`of ${file}, opened, edited and saved in one go`, async () => {
      const copy = file.replace('/', '/unseen-');
      const before = bytesOf(file);
      writeFileSync(join(root, copy), before, 'latin1');
      const uri = vscode.Uri.file(join(root, copy));
      const edit = new vscode.WorkspaceEdit();
      edit.insert(uri, new vscode.Position(1e6, 0), ADDED);
      assert.ok(await vscode.workspace.applyEdit(edit));
      await (await vscode.workspace.openTextDocument(uri)).save();
      await until(() => bytesOf(copy) === before + ADDED);
    });
  }

  it('of many files that one refactoring edits and saves', async () => {
    const originals = files.map(bytesOf);
    const copies = [1, 2, 3].flatMap((round) => files.map((file) => file.replace('/', `/bulk${round}-`)));
    const edit = new vscode.WorkspaceEdit();
    copies.forEach((copy, index) => {
      writeFileSync(join(root, copy), originals[index % files.length], 'latin1');
      edit.insert(vscode.Uri.file(join(root, copy)), new vscode.Position(1e6, 0), ADDED);
    });
    assert.ok(await vscode.workspace.applyEdit(edit, { isRefactoring: true }));
    await until(() => {
      assert.deepEqual(
        copies.filter((copy, index) => bytesOf(copy) !== originals[index % files.length] + ADDED),
        [],
      );
      return true;
    });
  });

  it("shows Windows-1252 letters, and writes a typed one in the file's encoding", async () => {
    writeFileSync(join(root, 'events/typed.txt'), 'a = "\x9aibenik"\n', 'latin1');
    const { document } = await open('events/typed.txt');
    if (canReopen) await until(() => document.getText().includes('šibenik'));
    await appendAndSave(document, 'b = Åbo');
    await until(() => bytesOf('events/typed.txt') === 'a = "\x9aibenik"\nb = \xc5bo');
  });

  it('marks the letters that the encoding lacks before a save loses them, and says so after it', async () => {
    writeFileSync(join(root, 'events/lodz.txt'), 'a = "Qu\xe9bec Gen\xe8ve"\n', 'latin1');
    // 1.99 guesses the encoding only of a file whose language it knows beforehand.
    await setSetting('files.associations', { 'lodz.txt': 'paradox' });
    const editor = await open('events/lodz.txt');
    const { document } = editor;
    await until(() => document.getText().includes('Québec'));
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), 'b = "Łódź"'));
    const marked = () =>
      vscode.languages
        .getDiagnostics(document.uri)
        .filter(({ message }) => message.includes('Windows-1252'))
        .map(({ range }) => document.getText(range));
    await until(() => marked().join() === 'Ł,ź');
    await document.save();
    await notification('lodz.txt has letters that were saved as "?"');
    await editor.edit((edit) => edit.replace(document.lineAt(1).range, 'b = "Lódz"'));
    await until(() => marked().length === 0);
  });

  it('and no other language is touched', () => {
    const guesses = (languageId: string) =>
      vscode.workspace.getConfiguration('files', { languageId }).get('autoGuessEncoding');
    assert.deepEqual(['paradox', 'paradox-csv', 'plaintext', 'yaml'].map(guesses), [true, true, false, false]);
  });
});
