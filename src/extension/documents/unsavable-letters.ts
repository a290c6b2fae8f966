import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Diagnostic, Disposable, Range, type TextDocument, l10n, languages, workspace } from 'vscode';
import type { Session } from '../session';
import { showWarning } from '../status/problem';
import { encodingOf } from './adopt';
import { encodingThatReads, unsavableRuns } from './encoding';
import { placementOf } from './placement';
import { retry } from './retry';

const MOST_REPORTED = 100;
const NAMES: Record<string, string> = { windows1252: 'Windows-1252', iso88591: 'ISO 8859-1' };

/**
 * The editor saves a letter that the file's encoding lacks as `?`, and goes on showing the letter. Only the editor
 * knows which encoding it will use, so this is not among the server's checks.
 */
export function reportUnsavableLetters(session: Session): Disposable {
  const collection = languages.createDiagnosticCollection('cwtools-encoding');
  /** For an editor that does not tell encodings: what each document was read in, going by its bytes. */
  const inferred = new WeakMap<TextDocument, string | undefined>();
  const watched = new WeakSet<TextDocument>();

  const check = (document: TextDocument): void => {
    const encoding = encodingOf(document) ?? inferred.get(document) ?? 'utf8';
    if (encoding.startsWith('utf')) return collection.delete(document.uri);
    const diagnostics = unsavableRuns(document.getText(), encoding, MOST_REPORTED).map(({ offset, letters }) => {
      const range = new Range(document.positionAt(offset), document.positionAt(offset + letters.length));
      const message = l10n.t(
        '"{0}" is saved as "?": this file is in {1}, which lacks it.',
        letters,
        NAMES[encoding] ?? encoding,
      );
      return Object.assign(new Diagnostic(range, message), { source: 'cwtools' });
    });
    collection.set(document.uri, diagnostics);
  };

  const infer = (document: TextDocument): void => {
    if (encodingOf(document)) return;
    const text = document.getText();
    const candidates = [workspace.getConfiguration('files', document).get('encoding', 'utf8'), 'utf8', 'windows1252'];
    const read = (): void => {
      inferred.set(
        document,
        encodingThatReads(readFileSync(document.fileName), text, candidates) ?? inferred.get(document),
      );
      if (!document.isClosed) check(document);
    };
    retry(read, ({ message }) => session.log.warn(`${document.fileName}: ${message}`));
  };

  const watch = (document: TextDocument): void => {
    if (watched.has(document) || !placementOf(document, session)) return;
    watched.add(document);
    infer(document);
    check(document);
  };

  return Disposable.from(
    collection,
    workspace.onDidOpenTextDocument(watch),
    session.onDidChange(() => workspace.textDocuments.forEach(watch)),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (!watched.has(document)) return;
      if (contentChanges.length > 0 && !document.isDirty) infer(document);
      check(document);
    }),
    // A change of language closes a document and opens it again.
    workspace.onDidCloseTextDocument((document) => {
      watched.delete(document);
      collection.delete(document.uri);
    }),
    // With auto-save, the diagnostic alone comes too late to be read.
    workspace.onDidSaveTextDocument(({ uri, fileName }) => {
      const first = collection.get(uri)?.at(0);
      if (!first) return;
      const show = {
        title: l10n.t('Show the letters'),
        command: 'vscode.open',
        args: [uri, { selection: first.range }],
      };
      showWarning(
        l10n.t('{0} has letters that were saved as "?". Replace them before you close it.', basename(fileName)),
        [show],
      );
    }),
  );
}
