import { readFileSync, writeFileSync } from 'node:fs';
import { Disposable, l10n, type TextDocument, window, workspace } from 'vscode';
import type { Session } from '../session';
import { placementOf } from './placement';
import { restoreBytes } from './restore-bytes';
import { retry } from './retry';

/** The editor's text of a file that it could not read whole, and the file's bytes once they could be read. */
interface Original {
  text: string;
  bytes?: Buffer;
}

/** For each document, what ends the attempts that are under way on its file. */
type Attempts = WeakMap<TextDocument, () => void>;

/**
 * A file can be edited before its encoding is corrected: a rename or a search-and-replace opens, edits and saves in
 * one go, and VS Code 1.99 cannot reopen a file at all. No API can stop such a save, so the lost bytes are put back.
 */
export function guardSaves(session: Session): Disposable {
  /** Null for a document that the editor could read whole. */
  const originals = new WeakMap<TextDocument, Original | null>();
  const displaced = new WeakMap<TextDocument, { version: number; original?: Original | null }>();
  const reading: Attempts = new WeakMap();
  const mending: Attempts = new WeakMap();
  const keepTrying = (attempts: Attempts, document: TextDocument, step: () => void, giveUp?: () => void): void => {
    attempts.get(document)?.();
    const stop = retry(step, ({ message }) => {
      session.log.error(`${document.fileName}: ${message}`);
      giveUp?.();
    });
    attempts.set(document, stop);
  };

  const readOriginal = (document: TextDocument): void => {
    const original = originals.get(document);
    if (original && !original.bytes)
      keepTrying(reading, document, () => (original.bytes = readFileSync(document.fileName)));
  };
  const remember = (document: TextDocument): void => {
    const text = document.uri.scheme === 'file' ? document.getText() : '';
    reading.get(document)?.();
    originals.set(document, text.includes('\uFFFD') ? { text } : null);
    readOriginal(document);
  };
  // As early as can be, since a save does not wait long for a busy extension host.
  const rememberOnce = (document: TextDocument): unknown => originals.has(document) || remember(document);

  const restore = (document: TextDocument): void => {
    const original = originals.get(document);
    if (!original || !placementOf(document, session)) return;
    const [before, text] = [original.bytes, document.getText()];
    if (!before) {
      warnOfLoss(document);
      return remember(document);
    }
    const mend = (): void => {
      const saved = readFileSync(document.fileName);
      if (text !== original.text && saved.equals(before)) warnOfLoss(document);
      const bytes = restoreBytes(before, text, saved);
      // In place, as the editor itself saves, so that links and permissions stay.
      if (!bytes.equals(saved)) writeFileSync(document.fileName, bytes);
      originals.set(document, { bytes, text });
    };
    keepTrying(mending, document, mend, () => warnOfLoss(document));
  };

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
      if (isDirty && earlier?.version === version && earlier.original?.bytes) originals.set(document, earlier.original);
      displaced.delete(document);
    }),
    workspace.onWillSaveTextDocument(({ document }) => readOriginal(document)),
    workspace.onDidSaveTextDocument(restore),
  );
}

/** The file could not be read before the save, or not be mended after it. */
function warnOfLoss({ fileName }: TextDocument): void {
  void window.showWarningMessage(
    l10n.t(
      '{0} was saved while it or the editor was busy, and may have lost accented letters. Compare it with an earlier copy.',
      fileName,
    ),
  );
}
