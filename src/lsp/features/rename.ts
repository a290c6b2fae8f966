import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { Refusal } from '../../engine/api';
import { toWorkspaceEdit } from './edits';
import type { Feature } from './feature';

function unlessRefused<T extends object>(answer: T | Refusal | null): T {
  if (answer && !('refused' in answer)) return answer;
  const reason = answer?.refused ?? 'The project is still loading, or this file is not part of it.';
  throw new ResponseError(LSPErrorCodes.RequestFailed, reason);
}

export const rename: Feature = {
  capabilities: { renameProvider: { prepareProvider: true } },
  register(context) {
    const { connection, workspace, ask } = context;
    connection.onPrepareRename(({ textDocument: { uri }, position }) => {
      const { range, name } = unlessRefused(
        ask(uri, ({ engine, file }) => engine.query('prepareRename', { file, position })),
      );
      return { range, placeholder: name };
    });
    connection.onRenameRequest(({ textDocument: { uri }, position, newName }) => {
      // Edits at stale offsets would damage a file that has just changed on disk.
      workspace.filesChanged();
      const plan = unlessRefused(ask(uri, ({ engine, file }) => engine.query('rename', { file, position, newName })));
      return toWorkspaceEdit(context, plan.edits, plan.doubtful);
    });
  },
};
