import { statSync } from 'node:fs';
import { type Disposable, type TextDocument, commands, workspace } from 'vscode';
import type { LanguageClient, Middleware } from 'vscode-languageclient/node';
import type { Notifications } from '../../lsp/contract';

export interface BufferStates extends Disposable {
  middleware: Middleware;
  /** Resolves when the server has been told of every change so far. */
  told(): Promise<unknown>;
}

/** When each unsaved buffer's file was last written, as of its first edit. This outlives any one server. */
const writtenAt = new WeakMap<TextDocument, number | undefined>();

function lastWritten({ uri }: TextDocument): number | undefined {
  try {
    return statSync(uri.fsPath).mtimeMs;
  } catch {
    return undefined;
  }
}

function noteState(document: TextDocument): void {
  if (!document.isDirty) writtenAt.delete(document);
  else if (!writtenAt.has(document)) writtenAt.set(document, lastWritten(document));
}

workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === 'file' && noteState(document));

/** Tells the server which buffers have unsaved changes, right behind each message that opens or changes one. */
export function reportBufferState(client: () => LanguageClient): BufferStates {
  const synced = new Set<TextDocument>();
  let pending: Promise<unknown> = Promise.resolve();
  const report = async (document: TextDocument, inConflict?: boolean): Promise<void> => {
    if (!synced.has(document)) return;
    const state: Notifications['cwtools/bufferState'] = {
      uri: document.uri.toString(),
      version: document.version,
      dirty: document.isDirty,
      inConflict,
    };
    // A server that has just gone is told everything again when it is back.
    await client()
      .sendNotification('cwtools/bufferState', state)
      .catch(() => {});
  };
  // The first keystroke arrives marked clean, like a reload, and its flag follows. A round trip tells the two apart.
  const reportOnceCertain = async (document: TextDocument): Promise<void> => {
    await commands.executeCommand('noop').then(undefined, () => {});
    await report(document);
  };
  // Saving and reverting change the flag alone, in an event that LSP drops.
  const flagChanges = workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (contentChanges.length === 0) void report(document);
  });
  return {
    dispose: () => flagChanges.dispose(),
    told: () => pending,
    middleware: {
      async didOpen(document, next) {
        synced.add(document);
        noteState(document);
        const inConflict = document.isDirty && writtenAt.get(document) !== lastWritten(document);
        await Promise.all([next(document), report(document, inConflict)]);
      },
      // Until it hears otherwise, the server takes a change for an unsaved one.
      didChange(event, next) {
        if (!event.document.isDirty) pending = reportOnceCertain(event.document);
        return next(event);
      },
      didClose(document, next) {
        synced.delete(document);
        return next(document);
      },
    },
  };
}
