import { basename } from 'node:path';
import {
  type DocumentFormattingParams,
  MessageType,
  type Range,
  ShowMessageNotification,
  type TextEdit,
} from 'vscode-languageserver';
import { coloursOfText, foldsOfText, formatText, lineThatStopsFormatting, writeColour } from '../../engine/api';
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
      if (!text) return undefined;
      const edits = formatText(text, { ...options, range });
      const line = edits.length === 0 ? lineThatStopsFormatting(text) : undefined;
      if (line !== undefined) {
        const message = `${basename(text.file)} was not formatted, because of the syntax error on line ${line + 1}.`;
        void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message });
      }
      return toTextEdits(edits, text.text);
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
