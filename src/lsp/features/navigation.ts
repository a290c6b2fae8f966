import { DocumentHighlightKind } from 'vscode-languageserver';
import type { Feature } from './feature';
import { toLspLocations, toSymbolKind } from './locations';

export const navigation: Feature = {
  capabilities: {
    definitionProvider: true,
    referencesProvider: true,
    documentHighlightProvider: true,
    workspaceSymbolProvider: true,
  },
  register({ connection, workspace, ask, askOnceIndexed }) {
    connection.onDefinition(({ textDocument: { uri }, position }) =>
      toLspLocations(askOnceIndexed(uri, ({ engine, file }) => engine.query('definition', { file, position }))),
    );
    connection.onReferences(({ textDocument: { uri }, position, context }) => {
      const includeDeclaration = context?.includeDeclaration ?? true;
      return toLspLocations(
        ask(uri, ({ engine, file }) => engine.query('references', { file, position, includeDeclaration })),
      );
    });
    connection.onDocumentHighlight(({ textDocument: { uri }, position }) =>
      ask(uri, ({ engine, file }) =>
        engine.query('highlights', { file, position }).map(({ range, defines }) => ({
          range,
          kind: defines ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
        })),
      ),
    );
    connection.onWorkspaceSymbol(({ query }) => {
      const ready = workspace.projects.filter(({ phase }) => phase === 'ready');
      const found = ready.flatMap(({ engine }) => engine!.query('workspaceSymbols', { query }));
      const locations = toLspLocations(found)!;
      return found.map(({ name, kind }, i) => ({
        name,
        kind: toSymbolKind(kind),
        containerName: kind,
        location: locations[i],
      }));
    });
  },
};
