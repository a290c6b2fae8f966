import { basename } from 'node:path';
import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { FileEdit, Refusal } from '../../engine/api';
import { canConfirmEdits, toWorkspaceEdit } from './edits';
import type { Feature } from './feature';

function unlessRefused<T extends object>(answer: T | Refusal | null): T {
  if (answer && !('refused' in answer)) return answer;
  const reason = answer?.refused ?? 'The project is still loading, or this file is not part of it.';
  throw new ResponseError(LSPErrorCodes.RequestFailed, reason);
}

const MOST_PLACES_SHOWN = 10;

function leftUnchanged(doubtful: FileEdit[]): string {
  const places = doubtful.flatMap(({ file, edits }) =>
    edits.map(({ range }) => `${basename(file)}:${range.start.line + 1}`),
  );
  const more = places.length > MOST_PLACES_SHOWN ? ` and ${places.length - MOST_PLACES_SHOWN} more` : '';
  return `The old name may still be in use at ${places.slice(0, MOST_PLACES_SHOWN).join(', ')}${more}. The rules do not say what it means there.`;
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
      if (plan.doubtful.length > 0 && !canConfirmEdits(context))
        connection.window.showWarningMessage(leftUnchanged(plan.doubtful));
      return toWorkspaceEdit(context, plan.edits, plan.doubtful);
    });
  },
};
