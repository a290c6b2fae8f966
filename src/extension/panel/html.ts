import { randomUUID } from 'node:crypto';
import { env, l10n, Uri, type Webview } from 'vscode';

/** Only our own words go in here. A mod's text reaches the page in messages. */
export function pageHtml(webview: Webview, folder: Uri): string {
  const nonce = randomUUID();
  const address = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(folder, name));
  return `<!DOCTYPE html>
<html lang="${env.language}">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
  <link rel="stylesheet" href="${address('page.css')}">
</head>
<body>
  <header>
    <input id="find" type="search" placeholder="${l10n.t('Find')}" aria-label="${l10n.t('Find')}">
    <span id="matches" role="status"></span>
    <label id="choosing" hidden><span id="choice-label"></span> <select id="choice"></select></label>
    <details id="switching" hidden><summary>${l10n.t('Switches')}</summary><div id="switches"></div></details>
    <span id="buttons"></span>
    <button id="fit">${l10n.t('Fit')}</button>
    <button id="export" disabled>${l10n.t('Save image')}</button>
  </header>
  <main id="stage" tabindex="0" role="application" aria-label="${l10n.t('Drawing')}" aria-describedby="keys">
    <svg width="100%" height="100%"><defs id="pictures"></defs><g id="view"></g></svg>
    <svg id="map" aria-hidden="true"><path/><rect/></svg>
  </main>
  <footer>
    <div id="selection" role="status"></div>
    <div><span id="summary" role="status"></span> <span id="keys"></span></div>
    <p id="legend"></p>
  </footer>
  <script nonce="${nonce}" src="${address('page.js')}"></script>
</body>
</html>`;
}
