import { basename } from 'node:path';
import {
  ConfigurationTarget,
  Position,
  Range,
  Uri,
  commands,
  l10n,
  languages,
  window,
  workspace,
  type Disposable,
} from 'vscode';
import { request } from '../../bridge/backend';
import type { QueryResult } from '../../lsp/contract';
import type { Session } from '../session';
import { SECTION, setting } from '../settings';
import { needOwnServer } from './needs';

const SCHEME = 'cwtools-definition';
/** The two sides of each comparison of definitions, by the path of their URI. */
const excerpts = new Map<string, string>();
let provider: Disposable | undefined;

/** Opens a diff of the active file, or else of the definition at the cursor, against what it overrides. */
export async function compareWithGame(session: Session, definition?: unknown): Promise<void> {
  // The Overrides view names a definition, by its file and its line from 1.
  const given = (definition ?? {}) as { file?: string; line?: number };
  if (given.file && given.line) {
    const document = await workspace.openTextDocument(given.file);
    const start = new Position(given.line - 1, document.lineAt(given.line - 1).firstNonWhitespaceCharacterIndex);
    await window.showTextDocument(document, { selection: new Range(start, start) });
  }
  const editor = window.activeTextEditor;
  if (editor?.document.uri.scheme !== 'file') {
    return void window.showInformationMessage(l10n.t('Open a file of the mod first.'));
  }
  const project = needOwnServer(session);
  if (!project) return;
  const { uri } = editor.document;
  const { line, character } = editor.selection.active;
  const params = { file: uri.fsPath, position: { line, character } };
  const answer = await request(session.server, 'cwtools/query', { folder: project.folder, name: 'overridden', params });
  if (!answer.ready)
    return void window.showInformationMessage(l10n.t('CWTools Bridge is starting. Try again in a moment.'));
  const found = answer.value as QueryResult<'overridden'>;
  if (!found) return explainNothing(answer.status.layers.some(({ origin }) => origin === 'vanilla'));

  const title = `${found.kind === 'file' ? basename(uri.fsPath) : found.name} (${found.layer} ↔ ${l10n.t('this mod')})`;
  const sides =
    found.kind === 'file'
      ? [Uri.file(found.file), uri]
      : [found.theirs, found.ours].map((text) => excerpt(session, text));
  for (const side of sides.filter(({ scheme }) => scheme === SCHEME)) {
    await languages.setTextDocumentLanguage(await workspace.openTextDocument(side), 'paradox');
  }
  await commands.executeCommand('vscode.diff', ...sides, title);
}

function explainNothing(hasGame: boolean): void {
  if (hasGame) {
    return void window.showInformationMessage(
      l10n.t('Neither this file nor the definition at the cursor overrides anything.'),
    );
  }
  const remedy = l10n.t('Find the game folder');
  void window
    .showWarningMessage(l10n.t('The base game is not loaded, so there is nothing to compare with.'), remedy)
    .then((chosen) => chosen && commands.executeCommand('cwtoolsBridge.findGame'));
}

/** A read-only document that holds a text. */
export function excerpt({ context }: Session, text: string, name: string = 'definition.txt'): Uri {
  if (!provider) {
    provider = workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path }) => excerpts.get(path),
    });
    context.subscriptions.push(provider);
  }
  const path = `/${excerpts.size}/${name}`;
  excerpts.set(path, text);
  return Uri.from({ scheme: SCHEME, path });
}

/** For the quick fix. The workspace's list takes the place of the user's, so it starts from the one in force. */
export async function ignoreCode(_session: Session, code: unknown): Promise<void> {
  if (typeof code !== 'string') return;
  const codes = new Set([...(setting<string[]>('errors.ignore') ?? []), code]);
  await workspace.getConfiguration(SECTION).update('errors.ignore', [...codes], ConfigurationTarget.Workspace);
}
