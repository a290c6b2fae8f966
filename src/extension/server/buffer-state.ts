import { type Disposable, type TextDocument, workspace } from 'vscode';
import type { LanguageClient, Middleware } from 'vscode-languageclient/node';
import type { Notifications } from '../../lsp/contract';

/** Tells the server which buffers have unsaved changes, right behind each message that opens or changes one. */
export function reportBufferState(client: () => LanguageClient): Disposable & { middleware: Middleware } {
  const synced = new Set<TextDocument>();
  const report = async (document: TextDocument): Promise<void> => {
    const state: Notifications['cwtools/bufferState'] = {
      uri: document.uri.toString(),
      version: document.version,
      dirty: document.isDirty,
    };
    // A server that has just gone is told everything again when it is back.
    await client()
      .sendNotification('cwtools/bufferState', state)
      .catch(() => {});
  };
  // Saving, reverting and the first keystroke change the flag alone, in an event that LSP drops.
  const flagChanges = workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (contentChanges.length === 0 && synced.has(document)) void report(document);
  });
  return {
    dispose: () => flagChanges.dispose(),
    middleware: {
      async didOpen(document, next) {
        synced.add(document);
        await Promise.all([next(document), report(document)]);
      },
      async didChange(event, next) {
        await Promise.all([next(event), report(event.document)]);
      },
      didClose(document, next) {
        synced.delete(document);
        return next(document);
      },
    },
  };
}
