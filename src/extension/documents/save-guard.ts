import { readFileSync, writeFileSync } from 'node:fs';
import { Disposable, type TextDocument, workspace } from 'vscode';
import type { Session } from '../session';
import { placementOf } from './placement';
import { restoreBytes } from './restore-bytes';

/**
 * A file can be edited before its encoding is corrected: a rename or a search-and-replace opens, edits and saves in
 * one go, and VS Code 1.99 cannot reopen a file at all. No API can stop such a save, so the lost bytes are put back.
 */
export function guardSaves(session: Session): Disposable {
  const before = new WeakMap<TextDocument, Buffer>();
  const logged = (document: TextDocument, step: () => void): void => {
    try {
      step();
    } catch (error) {
      session.log.error(`${document.fileName}: ${(error as Error).message}`);
    }
  };

  return Disposable.from(
    workspace.onWillSaveTextDocument(({ document }) => {
      before.delete(document);
      if (!placementOf(document, session) || !document.getText().includes('\uFFFD')) return;
      logged(document, () => before.set(document, readFileSync(document.fileName)));
    }),
    workspace.onDidSaveTextDocument((document) => {
      const original = before.get(document);
      if (!original) return;
      before.delete(document);
      logged(document, () => {
        const saved = readFileSync(document.fileName);
        const restored = restoreBytes(original, document.getText(), saved);
        if (!restored.equals(saved)) writeFileSync(document.fileName, restored);
      });
    }),
  );
}
