/** A bundle of its own: the decoders load only when an image is opened. */
import { randomUUID } from 'node:crypto';
import { l10n, RelativePattern, Uri, type WebviewPanel, workspace } from 'vscode';
import { decodeImage, MAX_IMAGE_BYTES, shrunk, toDataUri } from '../../engine/image-api';

const SHOWN_PIXELS = 4096 * 2048;
const STYLE = `body { padding: 16px; text-align: center }
img { max-width: 100%; background: repeating-conic-gradient(#8884 0 25%, #0000 0 50%) 0 0 / 16px 16px }`;

async function bodyOf(uri: Uri): Promise<string> {
  try {
    if ((await workspace.fs.stat(uri)).size > MAX_IMAGE_BYTES)
      throw new Error(`it has over ${MAX_IMAGE_BYTES >> 20} MB`);
    const bitmap = decodeImage(Buffer.from(await workspace.fs.readFile(uri)));
    return `<img alt="" src="${toDataUri(shrunk(bitmap, SHOWN_PIXELS))}"><p>${bitmap.width} × ${bitmap.height}</p>`;
  } catch (error) {
    const message = l10n.t('The picture cannot be shown: {0}', (error as Error).message);
    return `<p>${message.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</p>`;
  }
}

/** It follows the file on disk. */
export async function showImage(uri: Uri, panel: WebviewPanel): Promise<void> {
  let isOpen = true;
  const show = async (): Promise<void> => {
    const body = await bodyOf(uri);
    const nonce = randomUUID();
    if (!isOpen) return;
    panel.webview.html = `<!DOCTYPE html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'nonce-${nonce}'">
<style nonce="${nonce}">${STYLE}</style>${body}`;
  };
  const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.joinPath(uri, '..'), '*'));
  for (const event of [watcher.onDidChange, watcher.onDidCreate])
    event(({ fsPath }) => fsPath === uri.fsPath && show());
  panel.onDidDispose(() => {
    isOpen = false;
    watcher.dispose();
  });
  await show();
}
