import { basename } from 'node:path';
import { Range, Uri, l10n, window } from 'vscode';
import { request } from '../../bridge/backend';
import type { QueryResult } from '../../lsp/contract';
import type { Session } from '../session';
import { needOwnServer } from './needs';

const MOST_EXAMPLES = 12;

/** Lists real uses of the word at the cursor, or of one that is asked for, and opens the chosen one. */
export async function findExamples(session: Session): Promise<void> {
  const project = needOwnServer(session);
  if (!project) return;
  const editor = window.activeTextEditor;
  const word = editor?.document.getWordRangeAtPosition(editor.selection.active);
  const name = word
    ? editor?.document.getText(word)
    : (await window.showInputBox({ prompt: l10n.t('An effect, trigger, field or type') }))?.trim();
  if (!name) return;
  const params = { name, limit: MOST_EXAMPLES };
  const answer = await request(session.server, 'cwtools/query', {
    folder: project.folder,
    name: 'findExamples',
    params,
  });
  if (!answer.ready)
    return void window.showInformationMessage(l10n.t('CWTools Bridge is starting. Try again in a moment.'));
  const examples = answer.value as QueryResult<'findExamples'>;
  if ('miss' in examples) return void window.showInformationMessage(l10n.t('No loaded script uses {0}.', name));

  const items = examples.map(({ file, line, container, text }) => ({
    label: `${basename(file)}:${line}`,
    description: container,
    detail: text.replace(/\s+/g, ' '),
    file,
    selection: new Range(line - 1, 0, line - 1, 0),
  }));
  const chosen = await window.showQuickPick(items, { title: l10n.t('Examples of {0}', name), matchOnDetail: true });
  if (chosen) await window.showTextDocument(Uri.file(chosen.file), { selection: chosen.selection });
}
