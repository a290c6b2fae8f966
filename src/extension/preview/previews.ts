import { commands, Disposable, l10n, window } from 'vscode';
import { needOwnServer } from '../commands/needs';
import type { Session } from '../session';
import { PreviewPanel } from './panel';

/** The command that previews the active file, with one panel for each file, and the viewer of image files. */
export function registerPreviews(session: Session): Disposable {
  const panels = new Map<string, PreviewPanel>();
  return Disposable.from(
    commands.registerCommand('cwtoolsBridge.showPreview', async () => {
      const editor = window.activeTextEditor;
      await session.settled;
      const project = needOwnServer(session);
      if (!project) return;
      if (editor?.document.uri.scheme !== 'file')
        return void window.showInformationMessage(
          l10n.t('Open a file of focuses, technologies, missions or windows first.'),
        );
      const file = editor.document.fileName;
      const { line, character } = editor.selection.active;
      const request = { file, position: { line, character } };
      if (!panels.has(file))
        panels.set(file, new PreviewPanel(session, project.folder, request, () => panels.delete(file)));
      panels.get(file)?.reveal();
    }),
    window.registerCustomEditorProvider('cwtoolsBridge.image', {
      openCustomDocument: (uri) => ({ uri, dispose() {} }),
      resolveCustomEditor: async ({ uri }, panel) => (await import('./image-viewer')).showImage(uri, panel),
    }),
  );
}
