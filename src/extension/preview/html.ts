import { randomUUID } from 'node:crypto';
import { env, l10n, Uri, type Webview } from 'vscode';

const sample = (attributes: string, text: string): string =>
  `<span><svg width="26" height="10"><path d="M0 5H26" stroke-width="2.5" ${attributes}/></svg> ${text}</span>`;

/** Only our own words go in here. A mod's text reaches the page in messages. */
export function previewHtml(webview: Webview, folder: Uri): string {
  const nonce = randomUUID();
  const address = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(folder, name));
  return `<!DOCTYPE html>
<html lang="${env.language}">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
  <link rel="stylesheet" href="${address('preview.css')}">
</head>
<body>
  <header>
    <input id="find" type="search" placeholder="${l10n.t('Find')}" aria-label="${l10n.t('Find')}">
    <span id="matches" role="status"></span>
    <select id="subject" aria-label="${l10n.t('Tree or window')}" hidden></select>
    <details id="switching" hidden><summary>${l10n.t('Switches')}</summary><div id="switches"></div></details>
    <button id="fit">${l10n.t('Fit')}</button>
  </header>
  <main id="stage" tabindex="0" role="application" aria-label="${l10n.t('Preview')}" aria-describedby="keys">
    <svg width="100%" height="100%"><defs id="pictures"></defs><g id="view"></g></svg>
  </main>
  <footer>
    <div id="selection" role="status"></div>
    <div>
      <span id="summary" role="status"></span>
      <span id="legend" hidden>
        ${sample('class="link"', l10n.t('Needs'))}
        ${sample('class="link" stroke-dasharray="6 5"', l10n.t('Needs one of'))}
        ${sample('class="exclusion"', l10n.t('Excludes'))}
      </span>
    </div>
    <div id="keys">${l10n.t('Arrow keys select, Shift with an arrow or a drag moves, Enter opens, + and - zoom, 0 fits.')}</div>
  </footer>
  <script nonce="${nonce}" src="${address('preview.js')}"></script>
</body>
</html>`;
}
