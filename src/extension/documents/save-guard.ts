import { readFileSync, writeFileSync } from 'node:fs';
import { Disposable, type TextDocument, workspace } from 'vscode';
import type { Session } from '../session';
import { placementOf } from './placement';

/**
 * A file can be edited before its encoding is corrected: a rename or a search-and-replace opens, edits and saves in
 * one go, and VS Code 1.99 cannot reopen a file at all. No API can stop such a save, so the lost bytes are put back.
 */
export function guardSaves(session: Session): Disposable {
  const before = new WeakMap<TextDocument, Buffer>();
  const logged = (document: TextDocument, step: () => Promise<void>): Promise<void> =>
    step().catch((error: Error) => session.log.error(`${document.fileName}: ${error.message}`));

  return Disposable.from(
    workspace.onWillSaveTextDocument(({ document }) => {
      before.delete(document);
      if (!placementOf(document, session) || !document.getText().includes('\uFFFD')) return;
      void logged(document, async () => void before.set(document, readFileSync(document.fileName)));
    }),
    workspace.onDidSaveTextDocument((document) => {
      const original = before.get(document);
      if (!original) return;
      before.delete(document);
      void logged(document, async () => {
        const { restoreBytes } = await import('./restore-bytes');
        const saved = readFileSync(document.fileName);
        const restored = restoreBytes(original, saved);
        if (!restored.equals(saved)) writeFileSync(document.fileName, restored);
      });
    }),
  );
}
