import type { DocumentSymbol } from 'vscode-languageserver';
import { outlineOfText, type OutlineEntry } from '../../engine/api';
import type { Feature } from './feature';
import { toSymbolKind } from './locations';
import { HAS_OUTLINE, plainText } from './plain-text';

function toSymbol({ name, detail, kind, range, nameRange, children }: OutlineEntry): DocumentSymbol {
  return { name, detail, kind: toSymbolKind(kind), range, selectionRange: nameRange, children: children.map(toSymbol) };
}

export const outline: Feature = {
  capabilities: { documentSymbolProvider: true },
  register({ connection, workspace, ask }) {
    connection.onDocumentSymbol(({ textDocument: { uri } }) => {
      const known = ask(uri, ({ engine, file }) => engine.query('outline', { file }));
      const text = known ? undefined : plainText(workspace, uri, HAS_OUTLINE);
      return (text ? outlineOfText(text) : known)?.map(toSymbol);
    });
  },
};
