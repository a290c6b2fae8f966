import type { Position, TextEdit as LspTextEdit, WorkspaceEdit } from 'vscode-languageserver';
import type { FileEdit, TextEdit } from '../../engine/api';
import { toUri } from '../paths';
import type { FeatureContext } from './feature';

/** The engine counts no byte order mark. An editor does when the mark is in its text, as just after it was added. */
export function toTextEdits(edits: readonly TextEdit[], text: string | undefined): LspTextEdit[] {
  const shift = ({ line, character }: Position): Position => ({ line, character: character + Number(line === 0) });
  const isMarked = text?.startsWith('\uFEFF');
  return edits.map(({ range, text: newText }) => ({
    range: isMarked ? { start: shift(range.start), end: shift(range.end) } : range,
    newText,
  }));
}

const DOUBTFUL = {
  label: 'Spelt alike',
  description: 'The rules do not say whether these mean the same thing',
  needsConfirmation: true,
};

export const canConfirmEdits = ({ client }: FeatureContext): boolean =>
  client.capabilities.workspace?.workspaceEdit?.changeAnnotationSupport !== undefined;

/** `doubtful` edits are for the user to confirm, and are left out where the editor cannot ask. */
export function toWorkspaceEdit(context: FeatureContext, files: FileEdit[], doubtful: FileEdit[] = []): WorkspaceEdit {
  const { workspace } = context;
  const canAsk = doubtful.length > 0 && canConfirmEdits(context);
  const changes = new Map<string, { version: number | null; edits: LspTextEdit[] }>();
  const add = ({ file, edits }: FileEdit, annotationId?: string): void => {
    const open = workspace.documents.get(file)?.document;
    const uri = open?.uri ?? toUri(file);
    const plain = toTextEdits(edits, open?.getText());
    const added = annotationId ? plain.map(({ range, newText }) => ({ range, newText, annotationId })) : plain;
    changes.set(uri, { version: open?.version ?? null, edits: [...(changes.get(uri)?.edits ?? []), ...added] });
  };
  for (const file of files) add(file);
  for (const file of canAsk ? doubtful : []) add(file, 'doubtful');
  const created = files.filter(({ isNew }) => isNew).map(({ file }) => ({ kind: 'create' as const, uri: toUri(file) }));
  if (!canAsk && created.length === 0)
    return { changes: Object.fromEntries(Array.from(changes, ([uri, { edits }]) => [uri, edits])) };
  return {
    documentChanges: [
      ...created,
      ...Array.from(changes, ([uri, { version, edits }]) => ({ textDocument: { uri, version }, edits })),
    ],
    changeAnnotations: canAsk ? { doubtful: DOUBTFUL } : undefined,
  };
}
