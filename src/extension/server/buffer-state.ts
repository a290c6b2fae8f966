import { readFileSync } from 'node:fs';
import { type Disposable, type TextDocument, commands, workspace } from 'vscode';
import type { LanguageClient, Middleware } from 'vscode-languageclient/node';
import type { Notifications } from '../../lsp/contract';

export interface BufferStates extends Disposable {
  middleware: Middleware;
  /** Resolves when the server has been told of every change so far. */
  told(): Promise<unknown>;
}

/** What each unsaved buffer's file held at the first edit: `null` if it was missing. This outlives any one server. */
const bases = new WeakMap<TextDocument, Buffer | null>();

/** Undefined when the file cannot be read just now. */
function bytesOnDisk({ uri }: TextDocument): Buffer | null | undefined {
  try {
    return readFileSync(uri.fsPath);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? null : undefined;
  }
}

/** The documents that some server has been told of. No other file is read. */
const followed = new WeakSet<TextDocument>();

function noteState(document: TextDocument): void {
  if (!document.isDirty) bases.delete(document);
  else if (followed.has(document) && !bases.has(document)) {
    const bytes = bytesOnDisk(document);
    if (bytes !== undefined) bases.set(document, bytes);
  }
}

/** A file that was only touched, or cannot be read, is not known to differ. */
function hasDiskMoved(document: TextDocument): boolean {
  const base = bases.get(document);
  const now = base === undefined ? undefined : bytesOnDisk(document);
  return now !== undefined && (base && now ? !base.equals(now) : base !== now);
}

workspace.onDidChangeTextDocument(({ document }) => noteState(document));
workspace.onDidSaveTextDocument((document) => bases.delete(document));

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
        if (document.uri.scheme === 'file') followed.add(document);
        noteState(document);
        await Promise.all([next(document), report(document, hasDiskMoved(document))]);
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
