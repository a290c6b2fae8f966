import { InlayHintKind, type Range, type SemanticTokens } from 'vscode-languageserver';
import { MEANINGS } from '../../engine/api';
import { toUri } from '../paths';
import type { Feature, FeatureContext } from './feature';

/** Standard types only, so that every theme colours them. */
const TOKEN_TYPES: Record<(typeof MEANINGS)[number], string> = {
  effect: 'function',
  trigger: 'macro',
  modifier: 'property',
  definition: 'class',
  member: 'enumMember',
  variable: 'variable',
  text: 'string',
  scope: 'keyword',
};
const REFRESH_BEAT_MS = 300;

/** Hints and colours depend on other files and on settings, so the editor is told to ask again once those are quiet. */
function refreshWhenQuiet({ connection, workspace, client }: FeatureContext): void {
  const { inlayHint, semanticTokens } = client.capabilities.workspace ?? {};
  if (!inlayHint?.refreshSupport && !semanticTokens?.refreshSupport) return;
  let [seen, told] = ['', ''];
  setInterval(() => {
    const before = seen;
    seen = JSON.stringify([workspace.epoch, workspace.projects.map(({ phase, setup }) => [phase, setup.editing])]);
    if (seen !== before || seen === told || workspace.projects.some(({ busy }) => busy)) return;
    told = seen;
    if (inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(() => {});
    if (semanticTokens?.refreshSupport) Promise.resolve(connection.languages.semanticTokens.refresh()).catch(() => {});
  }, REFRESH_BEAT_MS).unref();
}

export const annotations: Feature = {
  capabilities: {
    semanticTokensProvider: {
      legend: { tokenTypes: MEANINGS.map((meaning) => TOKEN_TYPES[meaning]), tokenModifiers: ['declaration'] },
      full: true,
      range: true,
    },
    inlayHintProvider: true,
    documentLinkProvider: {},
  },
  register(context) {
    const { connection, ask } = context;
    const tokens = ({
      textDocument: { uri },
      range,
    }: {
      textDocument: { uri: string };
      range?: Range;
    }): SemanticTokens => ({
      data: ask(uri, ({ engine, file }) => engine.query('semanticTokens', { file, range })) ?? [],
    });
    connection.languages.semanticTokens.on(tokens);
    connection.languages.semanticTokens.onRange(tokens);
    connection.languages.inlayHint.on(({ textDocument: { uri }, range }) =>
      ask(uri, ({ engine, file, setup }) =>
        engine.query('inlayHints', { file, range, ...setup.editing.hints }).map(({ position, label, kind }) => ({
          position,
          label,
          kind: kind === 'scope' ? InlayHintKind.Type : undefined,
          paddingLeft: true,
        })),
      ),
    );
    connection.onDocumentLinks(({ textDocument: { uri } }) =>
      ask(uri, ({ engine, file }) =>
        engine.query('fileLinks', { file }).map(({ range, target }) => ({ range, target: toUri(target) })),
      ),
    );
    refreshWhenQuiet(context);
  },
};
