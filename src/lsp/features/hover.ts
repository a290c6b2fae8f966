import { MarkupKind } from 'vscode-languageserver';
import type { Feature } from './feature';

export const hover: Feature = {
  capabilities: { hoverProvider: true },
  register({ connection, askOnceIndexed }) {
    connection.onHover(({ textDocument: { uri }, position }) => {
      const found = askOnceIndexed(uri, ({ engine, file }) => engine.query('hover', { file, position }));
      return found && { range: found.range, contents: { kind: MarkupKind.Markdown, value: found.markdown } };
    });
  },
};
