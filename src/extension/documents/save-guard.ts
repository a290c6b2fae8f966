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
  /** The bytes of each document that the editor could not read whole. */
  const originals = new WeakMap<TextDocument, Buffer>();
  const logged =
    (step: (document: TextDocument) => void) =>
    (document: TextDocument): void => {
      try {
        step(document);
      } catch (error) {
        session.log.error(`${document.fileName}: ${(error as Error).message}`);
      }
    };

  // As early as can be, since a save does not wait long for a busy extension host.
  const remember = logged((document) => {
    originals.delete(document);
    if (document.uri.scheme !== 'file' || !document.getText().includes('\uFFFD')) return;
    if (placementOf(document, session)) originals.set(document, readFileSync(document.fileName));
  });

  const restore = logged((document) => {
    const original = originals.get(document);
    if (!original) return;
    const saved = readFileSync(document.fileName);
    const restored = restoreBytes(original, document.getText(), saved);
    // In place, as the editor itself saves, so that links and permissions stay.
    if (!restored.equals(saved)) writeFileSync(document.fileName, restored);
    originals.set(document, restored);
  });

  return Disposable.from(
    workspace.onDidOpenTextDocument((document) => originals.has(document) || remember(document)),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0 && !document.isDirty) remember(document);
    }),
    workspace.onWillSaveTextDocument(({ document }) => originals.has(document) || remember(document)),
    workspace.onDidSaveTextDocument(restore),
  );
}
