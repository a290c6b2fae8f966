/** What is wrong with a mod's descriptors. A broken one silently loses `replace_path` and dependencies. */
import { resolve } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { Lines } from '../../base/lines';
import { Names } from '../../base/names';
import type { Diagnostic, FileDiagnostics } from '../../base/types';
import { parseScript } from '../../syntax/parser';
import type { SyntaxProblem } from '../../syntax/tree';
import { METADATA, readModDescriptor } from './descriptor';
import { isObject, readOrRefuse, type Folder } from './folder';

const MAX_FAULTS = 10;
const START = { line: 0, character: 0 };

const JSON_FAULTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  UnexpectedEndOfString: 'a string has no closing quote',
  InvalidEscapeCharacter: 'a backslash in a string has to be doubled',
  PropertyNameExpected: 'expected a name in double quotes',
  ValueExpected: 'expected a value',
  ColonExpected: 'expected a colon',
  CommaExpected: 'expected a comma',
  CloseBraceExpected: "expected '}'",
  CloseBracketExpected: "expected ']'",
  EndOfFileExpected: 'there is more text after its end',
};

/** Only the first, as the others follow from it. */
function jsonProblems(bytes: Buffer): SyntaxProblem[] {
  const text = new TextDecoder().decode(bytes);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors.length === 0) return isObject(value) ? [] : [{ start: 0, end: 0, message: 'Expected a JSON object' }];
  const [{ error, offset, length }] = errors;
  const isCutOff = offset >= text.trimEnd().length;
  const why = isCutOff ? 'the file ends too early' : (JSON_FAULTS[printParseErrorCode(error)] ?? 'unexpected text');
  const toByte = (at: number): number => Math.max(0, bytes.length - Buffer.byteLength(text.slice(at)));
  return [{ start: toByte(offset), end: toByte(offset + length), message: `This is not valid JSON: ${why}` }];
}

function faultsOf(file: string): Diagnostic[] {
  const bytes = readOrRefuse(file);
  if (typeof bytes === 'string') {
    const message = `This file was not checked: ${bytes}`;
    return [{ range: { start: START, end: START }, severity: 'error', code: 'CW277', message, subject: [] }];
  }
  const problems = /\.json$/i.test(file) ? jsonProblems(bytes) : parseScript(bytes, new Names('utf8')).problems;
  const lines = new Lines(bytes, 'utf8');
  return problems.slice(0, MAX_FAULTS).map(({ start, end, message }) => ({
    range: lines.range(start, end),
    severity: 'error',
    code: 'CW001',
    message,
    subject: [],
  }));
}

/** An entry for each descriptor that the mod has, sound or not. */
export function checkDescriptors(mod: Folder): FileDiagnostics[] {
  const inScript = readModDescriptor(mod)?.file;
  const files = [inScript && resolve(mod.path, inScript), mod.file(METADATA)];
  return files.flatMap((file) => (file ? { file, diagnostics: faultsOf(file) } : []));
}
