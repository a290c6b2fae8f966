import type { CallHierarchyItem } from 'vscode-languageserver';
import type { Call, Callable } from '../../engine/api';
import { toUri } from '../paths';
import type { Feature } from './feature';
import { toSymbolKind } from './locations';

function toItem({ name, kind, file, range, nameRange }: Callable): CallHierarchyItem {
  return { name, kind: toSymbolKind(kind), detail: kind, uri: toUri(file), range, selectionRange: nameRange };
}

export const callHierarchy: Feature = {
  capabilities: { callHierarchyProvider: true },
  register({ connection, ask }) {
    const { callHierarchy: requests } = connection.languages;
    const calls = (query: 'callers' | 'callees', { uri, selectionRange }: CallHierarchyItem): Call[] =>
      ask(uri, ({ engine, file }) => engine.query(query, { file, position: selectionRange.start })) ?? [];
    requests.onPrepare(({ textDocument: { uri }, position }) => {
      const found = ask(uri, ({ engine, file }) => engine.query('callableAt', { file, position }));
      return found && [toItem(found)];
    });
    requests.onIncomingCalls(({ item }) =>
      calls('callers', item).map(({ definition, sites }) => ({ from: toItem(definition), fromRanges: sites })),
    );
    requests.onOutgoingCalls(({ item }) =>
      calls('callees', item).map(({ definition, sites }) => ({ to: toItem(definition), fromRanges: sites })),
    );
  },
};
