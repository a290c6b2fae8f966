import type { Connection } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { EditorBuffer } from '../engine/api';
import type { Notifications } from './contract';
import { fileKey, toPath } from './paths';

export interface OpenFile {
  readonly file: string;
  readonly document: TextDocument;
  /** All engines share it, and it outlives them. */
  readonly buffer: EditorBuffer;
}

export interface DocumentEvents {
  bufferChanged(open: OpenFile): void;
  bufferClosed(file: string): void;
  filesChanged(files: string[]): void;
}

type BufferState = Notifications['cwtools/bufferState'];

const isCleanOpening = ({ dirty, inConflict }: BufferState): boolean => !dirty && inConflict === false;

/** The editor's open files. */
export class Documents {
  private readonly byKey = new Map<string, OpenFile>();
  /** A buffer's state may arrive just before the text that it describes. */
  private readonly announced = new Map<string, BufferState>();

  get all(): OpenFile[] {
    return [...this.byKey.values()];
  }

  get(file: string | undefined): OpenFile | undefined {
    return file === undefined ? undefined : this.byKey.get(fileKey(file));
  }

  listen(connection: Connection, events: DocumentEvents): void {
    const touch = (open: OpenFile, presumedDirty: boolean): void => {
      const announced = this.announced.get(fileKey(open.file));
      const state = announced?.version === open.document.version ? announced : undefined;
      open.buffer.update(open.document.getText(), state?.dirty ?? presumedDirty);
      if (state?.inConflict) open.buffer.markConflict();
      else if (state && isCleanOpening(state)) open.buffer.markOpened();
      events.bufferChanged(open);
    };

    connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, version, text } }) => {
      const file = toPath(uri);
      if (!file) return;
      const document = TextDocument.create(uri, languageId, version, text);
      const open = { file, document, buffer: new EditorBuffer(file, text, false) };
      this.byKey.set(fileKey(file), open);
      touch(open, false);
    });
    connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
      const open = this.get(toPath(uri));
      if (!open || contentChanges.length === 0) return;
      TextDocument.update(open.document, contentChanges, version);
      touch(open, true);
    });
    connection.onDidSaveTextDocument(({ textDocument: { uri } }) => {
      const open = this.get(toPath(uri));
      if (!open) return;
      this.announced.delete(fileKey(open.file));
      open.buffer.markSaved();
      events.bufferChanged(open);
      events.filesChanged([open.file]);
    });
    connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
      const open = this.get(toPath(uri));
      if (!open) return;
      this.byKey.delete(fileKey(open.file));
      this.announced.delete(fileKey(open.file));
      events.bufferClosed(open.file);
    });
    connection.onNotification('cwtools/bufferState', (state: BufferState) => {
      const file = toPath(state.uri);
      if (!file) return;
      this.announced.set(fileKey(file), state);
      const open = this.get(file);
      if (open?.document.version !== state.version) return;
      if (open.buffer.dirty !== state.dirty || isCleanOpening(state)) touch(open, state.dirty);
    });
  }
}
