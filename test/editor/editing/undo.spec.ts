import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { closeAll, isCodeServer, open, ready, root, until } from '../harness/window';

const textOf = (name: string) => `${name} = { set_country_flag = old_name }\n`;
const pathOf = (name: string) => `common/scripted_effects/${name}.txt`;
const uriOf = (name: string) => vscode.Uri.file(join(root, pathOf(name)));
const onDisk = (name: string) => readFileSync(uriOf(name).fsPath, 'utf8');

describe('an undo while the save after a rename is running', () => {
  before(async function () {
    if (!isCodeServer) this.skip();
    await ready();
  });
  afterEach(closeAll);

  it('leaves the old name on disk too, in a file with a tab and in one without', async () => {
    const names = ['with_tab', 'without_tab'];
    for (const name of names) writeFileSync(uriOf(name).fsPath, textOf(name));
    const { document } = await open(pathOf('with_tab'));
    await until(() => document.languageId === 'paradox');
    const edit = new vscode.WorkspaceEdit();
    for (const name of names) {
      const start = textOf(name).indexOf('old_name');
      edit.replace(uriOf(name), new vscode.Range(0, start, 0, start + 3), 'new');
    }

    // The parent of this extension host is the code-server of this test, which does the writing.
    let saving = 0;
    let saved = false;
    const listeners = vscode.Disposable.from(
      vscode.workspace.onWillSaveTextDocument(() => ++saving === 1 && process.kill(process.ppid, 'SIGSTOP')),
      vscode.workspace.onDidSaveTextDocument(() => (saved = true)),
    );
    try {
      void vscode.workspace.applyEdit(edit, { isRefactoring: true });
      await until(() => saving === names.length);
      // No event says that the editor has taken the text to write.
      await setTimeout(2000);
      void vscode.commands.executeCommand('undo');
      await until(() => document.getText() === textOf('with_tab') && !document.isDirty);
      await setTimeout(500);
    } finally {
      process.kill(process.ppid, 'SIGCONT');
    }
    await until(() => saved);
    listeners.dispose();
    await setTimeout(1000);
    await until(() => names.every((name) => onDisk(name) === textOf(name)));
  });
});
