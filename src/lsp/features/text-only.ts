import type { DocumentFormattingParams, Range, TextEdit } from 'vscode-languageserver';
import { coloursOfText, foldsOfText, formatText, writeColour } from '../../engine/api';
import { toTextEdits } from './edits';
import type { Feature } from './feature';
import { plainText } from './plain-text';

/** Formatting, folding and colour swatches. */
export const textOnly: Feature = {
  capabilities: {
    documentFormattingProvider: true,
    documentRangeFormattingProvider: true,
    foldingRangeProvider: true,
    colorProvider: true,
  },
  register({ connection, workspace }) {
    const format = ({
      textDocument: { uri },
      options,
      range,
    }: DocumentFormattingParams & { range?: Range }): TextEdit[] | undefined => {
      const text = plainText(workspace, uri);
      return text && toTextEdits(formatText(text, { ...options, range }), text.text);
    };
    connection.onDocumentFormatting(format);
    connection.onDocumentRangeFormatting(format);
    connection.onFoldingRanges(({ textDocument: { uri } }) => {
      const text = plainText(workspace, uri);
      return text && foldsOfText(text);
    });
    connection.onDocumentColor(({ textDocument: { uri } }) => {
      const text = plainText(workspace, uri);
      return text ? coloursOfText(text).map(({ range, colour }) => ({ range, color: colour })) : [];
    });
    connection.onColorPresentation(({ textDocument: { uri }, range, color }) => {
      const text = plainText(workspace, uri);
      const label = text && writeColour(text, range, color);
      return label ? [{ label }] : [];
    });
  },
};
