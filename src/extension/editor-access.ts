import { relative } from 'node:path';
import { type Position, Range, type TextDocument, WorkspaceEdit, window, workspace } from 'vscode';
import type { EditorAccess, EditorView, GraphKind, OpenDocument } from '../bridge/host';

/** The window's graph views, which are built on the session and so are handed to it. */
export interface GraphViews {
  readonly open: EditorView['graphs'];
  kindOf(folder: string, file: string): GraphKind | undefined;
  showActiveFile(): void;
  showForAgent(folder: string, kind: GraphKind, file: string, line?: number): Promise<void>;
}

const isFile = ({ uri }: TextDocument): boolean => uri.scheme === 'file';
const plain = ({ line, character }: Position): { line: number; character: number } => ({ line, character });

/** `relative` compares as the system does, so on Windows without regard to case. */
function openDocument(file: string): TextDocument | undefined {
  return workspace.textDocuments.find((document) => isFile(document) && relative(document.fileName, file) === '');
}

function summarise({ fileName, languageId, lineCount }: TextDocument): OpenDocument {
  return { file: fileName, languageId, lineCount };
}

export const editorAccess = (graphs: GraphViews, folder: string): EditorAccess => ({
  buffer(file) {
    const document = openDocument(file);
    return document && { text: document.getText(), dirty: document.isDirty, version: document.version };
  },

  async edit(file, version, edits) {
    const document = openDocument(file);
    if (document?.version !== version) return false;
    const change = new WorkspaceEdit();
    for (const { range, text } of edits) {
      const { start, end } = range;
      change.replace(document.uri, new Range(start.line, start.character, end.line, end.character), text);
    }
    return workspace.applyEdit(change);
  },

  view() {
    const unsaved = workspace.textDocuments.filter((document) => isFile(document) && document.isDirty).map(summarise);
    const editor = window.activeTextEditor;
    if (!editor || !isFile(editor.document)) return { unsaved, graphs: graphs.open };
    const { document, selection } = editor;
    const active = {
      ...summarise(document),
      dirty: document.isDirty,
      cursor: plain(selection.active),
      selection: { start: plain(selection.start), end: plain(selection.end) },
      selectedText: document.getText(selection),
    };
    return { active, unsaved, graphs: graphs.open };
  },

  graphKindOf: (file) => graphs.kindOf(folder, file),
  openGraph: (kind, file, line) => graphs.showForAgent(folder, kind, file, line),
});
