import { basename } from 'node:path';
import { TabInputTextDiff, Uri, commands, l10n, window, workspace } from 'vscode';

let previews = 0;

/** Shows the change as a diff, and asks whether to make it. */
export async function approveChange(file: string, before: string, after: string): Promise<boolean> {
  // A scheme of its own, so that no text of an earlier preview is shown.
  const scheme = `cwtools-connect-${++previews}`;
  const side = (query: string): Uri => Uri.from({ scheme, path: `/${basename(file)}`, query });
  const provider = workspace.registerTextDocumentContentProvider(scheme, {
    provideTextDocumentContent: ({ query }) => (query === 'before' ? before : after),
  });
  try {
    await commands.executeCommand(
      'vscode.diff',
      side('before'),
      side('after'),
      l10n.t('{0} (proposed)', basename(file)),
    );
    const apply = l10n.t('Apply');
    // A notification would fade while the user reads.
    const title = l10n.t('Make this change to {0}?', file);
    const chosen = await window.showQuickPick([apply, l10n.t('Cancel')], { title, ignoreFocusOut: true });
    return chosen === apply;
  } finally {
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof TabInputTextDiff && input.modified.scheme === scheme),
    );
    provider.dispose();
  }
}
