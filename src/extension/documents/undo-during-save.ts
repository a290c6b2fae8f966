import { setTimeout } from 'node:timers/promises';
import {
  Disposable,
  Range,
  TabInputText,
  type TextDocument,
  type Uri,
  WorkspaceEdit,
  commands,
  window,
  workspace,
} from 'vscode';
import { statOf } from '../../engine/setup-api';
import type { Session } from '../session';
import { placementOf } from './placement';

const POLL_MS = 200;
const LONGEST_SAVE_MS = 5 * 60_000;

/** A save that has begun and not ended. */
interface Save {
  /** When the file was last written before it. */
  writtenAt?: number;
  /** The text that it writes. */
  text: string;
  isUndone: boolean;
}

/**
 * When an undo returns to the last saved text while a save is running, the editor marks the file as saved, and the
 * save then writes the text that was undone. A rename invites this, as it saves all its files by itself.
 */
export function saveAgainAfterUndo(session: Session): Disposable {
  const saves = new WeakMap<TextDocument, Save>();
  const whenOver = (mend: (document: TextDocument, save: Save) => Promise<void>) => (document: TextDocument) => {
    const save = saves.get(document);
    saves.delete(document);
    if (!save?.isUndone || document.getText() === save.text) return;
    mend(document, save).catch((error: Error) => session.log.error(`${document.fileName}: ${error.message}`));
  };
  return Disposable.from(
    workspace.onWillSaveTextDocument(({ document }) => {
      if (!placementOf(document, session)) return;
      saves.set(document, { writtenAt: statOf(document.fileName)?.mtimeMs, text: document.getText(), isUndone: false });
    }),
    workspace.onDidChangeTextDocument(({ document, contentChanges, reason }) => {
      const save = saves.get(document);
      if (!save || contentChanges.length === 0) return;
      // Only an undo or a redo has a reason. Any other edit may be the save's own, such as formatting.
      save.isUndone = reason !== undefined;
      if (!save.isUndone) save.text = document.getText();
    }),
    workspace.onDidSaveTextDocument(whenOver(({ uri }) => saveShownText(uri))),
    // A change of language is announced as a closing too.
    workspace.onDidCloseTextDocument((document) => document.isClosed && whenOver(undoOnDisk)(document)),
  );
}

/** `TextDocument.save` skips a file that the editor takes for saved. `workspace.save` does not, but needs a tab. */
async function saveShownText(uri: Uri): Promise<void> {
  const tab = window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .find(({ input }) => input instanceof TabInputText && input.uri.toString() === uri.toString());
  if (tab?.isDirty) return;
  if (!tab) await commands.executeCommand('vscode.open', uri, { background: true, preview: false });
  await workspace.save(uri);
}

/** The editor drops a file that has no tab as soon as it looks saved, and then never says that its save has ended. */
async function undoOnDisk(closed: TextDocument, save: Save): Promise<void> {
  const deadline = Date.now() + LONGEST_SAVE_MS;
  do await setTimeout(POLL_MS);
  while (statOf(closed.fileName)?.mtimeMs === save.writtenAt && Date.now() < deadline);
  // The write may have only begun.
  await setTimeout(POLL_MS);
  const document = await workspace.openTextDocument(closed.uri);
  if (document.isDirty || document.getText() !== save.text) return;
  const edit = new WorkspaceEdit();
  edit.replace(document.uri, new Range(0, 0, document.lineCount, 0), closed.getText());
  if (await workspace.applyEdit(edit)) await document.save();
}
