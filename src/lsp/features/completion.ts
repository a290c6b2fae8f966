import {
  CompletionItemKind,
  InsertTextFormat,
  MarkupKind,
  type CompletionItem,
  type Range,
} from 'vscode-languageserver';
import { documentationAsMarkdown, type Completion } from '../../engine/api';
import type { Feature, FeatureContext } from './feature';

const KINDS: Record<Completion['kind'], CompletionItemKind> = {
  field: CompletionItemKind.Field,
  command: CompletionItemKind.Function,
  definition: CompletionItemKind.Class,
  keyword: CompletionItemKind.Keyword,
  member: CompletionItemKind.EnumMember,
  variable: CompletionItemKind.Variable,
  constant: CompletionItemKind.Constant,
  scope: CompletionItemKind.Module,
  text: CompletionItemKind.Text,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
};
const SUGGEST_AGAIN = { title: '', command: 'editor.action.triggerSuggest' };

/** A snippet as plain text: each choice's first option, and no stops. */
const withoutStops = (snippet: string): string =>
  snippet.replace(/\\(.)|\$\d+|\$\{\d+\|([^,|]*)[^}]*\}/g, (_, escaped, option) => escaped ?? option ?? '');

function toItem({ client }: FeatureContext, item: Completion, range: Range, place: number): CompletionItem {
  const { label, kind, detail, documentation, snippet, continues } = item;
  const isSnippet =
    snippet !== undefined && client.capabilities.textDocument?.completion?.completionItem?.snippetSupport;
  return {
    label,
    kind: KINDS[kind],
    detail: detail || undefined,
    documentation: documentation
      ? { kind: MarkupKind.Markdown, value: documentationAsMarkdown(documentation) }
      : undefined,
    sortText: String(place).padStart(3, '0'),
    textEdit: { range, newText: snippet === undefined ? label : isSnippet ? snippet : withoutStops(snippet) },
    insertTextFormat: isSnippet ? InsertTextFormat.Snippet : undefined,
    command: continues && client.hasOurCommands ? SUGGEST_AGAIN : undefined,
  };
}

export const completion: Feature = {
  capabilities: {
    completionProvider: { resolveProvider: true, triggerCharacters: ['.', ':', '@', '$', '[', '/', '<'] },
  },
  register(context) {
    // An editor resolves only items of its latest list.
    let lastUri = '';
    context.connection.onCompletionResolve((item) => {
      if (item.kind !== KINDS.definition) return item;
      const value = context.ask(lastUri, ({ engine, file }) =>
        engine.query('spritePicture', { file, name: item.label }),
      );
      return value ? { ...item, documentation: { kind: MarkupKind.Markdown, value } } : item;
    });
    context.connection.onCompletion(({ textDocument: { uri }, position }) => {
      const found = context.askOnceIndexed(uri, ({ engine, file }) => engine.query('completion', { file, position }));
      const items = found?.items.map((item, place) => toItem(context, item, found.range, place));
      lastUri = uri;
      return found && { isIncomplete: found.isIncomplete, items: items! };
    });
  },
};
