import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { name, version } from '../../../../package.json';
import { explain } from '../../../engine/api';
import type { Writer } from '../report';
import { fromHere } from './text';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };

const toUri = (path: string): string =>
  isAbsolute(path) ? pathToFileURL(path).href : path.split(sep).map(encodeURIComponent).join('/');

/** In a SARIF message, braces mark placeholders and brackets mark links. */
const escapeText = (text: string): string => text.replace(/[{}]/g, '$&$&').replace(/\](?=\()/g, '\\]');

function ruleOf(id: string): object {
  const { explanation = id, advice = '' } = explain(id) ?? {};
  return { id, fullDescription: { text: escapeText(explanation) }, help: { text: escapeText(advice) } };
}

/** SARIF 2.1.0. Paths start where the command ran, which is what code scanning expects. */
export const writeSarif: Writer = ({ root, diagnostics, summary }) => {
  const rules = [...new Set(diagnostics.map(({ code }) => code))].sort().map(ruleOf);
  const results = diagnostics.map(({ file, line, column, endLine, endColumn, severity, code, message }) => ({
    ruleId: code,
    level: LEVELS[severity],
    message: { text: escapeText(message) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: toUri(fromHere(root, file)) },
          region: { startLine: line, startColumn: column, endLine, endColumn },
        },
      },
    ],
  }));
  const run = {
    tool: { driver: { name, version, rules } },
    columnKind: 'utf16CodeUnits',
    results,
    properties: summary,
  };
  return JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] });
};
