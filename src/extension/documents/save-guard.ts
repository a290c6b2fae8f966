import { readFileSync, writeFileSync } from 'node:fs';
import { Disposable, l10n, type TextDocument, window, workspace } from 'vscode';
import type { Session } from '../session';
import { placementOf } from './placement';
import { restoreBytes } from './restore-bytes';

/** A file's bytes, and the editor's text when they were read. */
interface Original {
  bytes: Buffer;
  text: string;
}

/**
 * A file can be edited before its encoding is corrected: a rename or a search-and-replace opens, edits and saves in
 * one go, and VS Code 1.99 cannot reopen a file at all. No API can stop such a save, so the lost bytes are put back.
 */
export function guardSaves(session: Session): Disposable {
  /** Of each document that the editor could not read whole; null for one that it could. */
  const originals = new WeakMap<TextDocument, Original | null>();
  const displaced = new WeakMap<TextDocument, { version: number; original?: Original | null }>();
  const logged =
    (step: (document: TextDocument) => void) =>
    (document: TextDocument): void => {
      try {
        step(document);
      } catch (error) {
        session.log.error(`${document.fileName}: ${(error as Error).message}`);
      }
    };

  const remember = logged((document) => {
    originals.set(document, null);
    const text = document.uri.scheme === 'file' ? document.getText() : '';
    if (text.includes('\uFFFD')) originals.set(document, { bytes: readFileSync(document.fileName), text });
  });
  // As early as can be, since a save does not wait long for a busy extension host.
  const rememberOnce = (document: TextDocument): unknown => originals.has(document) || remember(document);

  const restore = logged((document) => {
    const original = originals.get(document);
    if (!original || !placementOf(document, session)) return;
    const [saved, text] = [readFileSync(document.fileName), document.getText()];
    if (text !== original.text && saved.equals(original.bytes)) warnOfLoss(document);
    const bytes = restoreBytes(original.bytes, text, saved);
    // In place, as the editor itself saves, so that links and permissions stay.
    if (!bytes.equals(saved)) writeFileSync(document.fileName, bytes);
    originals.set(document, { bytes, text });
  });

  workspace.textDocuments.forEach(rememberOnce);
  return Disposable.from(
    workspace.onDidOpenTextDocument(rememberOnce),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const { version, isDirty } = document;
      if (contentChanges.length > 0 && !isDirty) {
        displaced.set(document, { version, original: originals.get(document) });
        return remember(document);
      }
      // That was no reload but a first keystroke, whose flag comes after it. By now the disk may hold its save.
      const earlier = displaced.get(document);
      if (isDirty && earlier?.version === version && earlier.original) originals.set(document, earlier.original);
      displaced.delete(document);
    }),
    workspace.onDidSaveTextDocument(restore),
  );
}

/** The save came before the file could be read at all. */
function warnOfLoss({ fileName }: TextDocument): void {
  void window.showWarningMessage(
    l10n.t(
      '{0} was saved while the editor was busy, and may have lost accented letters. Compare it with an earlier copy.',
      fileName,
    ),
  );
}
