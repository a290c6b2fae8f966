import { randomUUID } from 'node:crypto';
import { env, l10n, Uri, type Webview } from 'vscode';
import { MAX_DEPTH } from './messages';

/** Only our own words go in here. A mod's text reaches the page in messages, and is set as text. */
export function pageHtml(webview: Webview, folder: Uri): string {
  const nonce = randomUUID();
  const address = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(folder, name));
  const depths = Array.from({ length: MAX_DEPTH + 1 }, (_, depth) => `<option>${depth}</option>`).join('');
  const keys = l10n.t('Arrow keys move, Enter opens, C centres, + and - zoom, 0 fits.');
  // Cytoscape adds an inline style, which the policy forbids, unless an element has the id that the link has here.
  return `<!DOCTYPE html>
<html lang="${env.language}">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <link id="__________cytoscape_stylesheet" rel="stylesheet" href="${address('page.css')}">
</head>
<body>
  <header>
    <input id="find" type="search" placeholder="${l10n.t('Find')}" aria-label="${l10n.t('Find')}">
    <label title="${l10n.t('How many references to follow')}">${l10n.t('Depth')} <select id="depth">${depths}</select></label>
    <button id="centre" title="${l10n.t('Show only what is connected to the selection')}" disabled>${l10n.t('Centre')}</button>
    <button id="whole" hidden>${l10n.t('Whole file')}</button>
    <button id="fit">${l10n.t('Fit')}</button>
    <button id="export">${l10n.t('Save image')}</button>
  </header>
  <main id="graph" tabindex="0" role="application" aria-label="${l10n.t('Graph')}" aria-describedby="keys"></main>
  <footer>
    <div id="selection" role="status"></div>
    <div><span id="summary" role="status"></span> <span id="keys">${keys}</span></div>
  </footer>
  <script nonce="${nonce}" src="${address('page.js')}"></script>
</body>
</html>`;
}
