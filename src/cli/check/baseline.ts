/** A baseline lists known faults without their places, so that it survives moved lines. */
import { readFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import type { Finding } from './report';

const FORMAT = 1;

type Entry = Pick<Finding, 'file' | 'code' | 'message'>;

/** Some messages point at another line, which moves too. */
const keyOf = ({ file, code, message }: Entry): string =>
  JSON.stringify([file, code, String(message).replace(/\bline \d+/g, 'line')]);

export function writeBaseline(path: string, findings: Finding[]): void {
  const rows = findings.map(({ file, code, message }) => `    ${JSON.stringify({ file, code, message })}`).sort();
  writeFileAtomic.sync(path, `{\n  "format": ${FORMAT},\n  "diagnostics": [\n${rows.join(',\n')}\n  ]\n}\n`);
}

export function readBaseline(path: string): Entry[] {
  try {
    const { format, diagnostics } = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    if (format !== FORMAT || !Array.isArray(diagnostics)) throw new Error(`it is not a baseline of format ${FORMAT}`);
    return diagnostics as Entry[];
  } catch (error) {
    const why = (error as Error).message;
    throw new Error(`Cannot read the baseline ${path}: ${why}. Make one with --write-baseline.`, { cause: error });
  }
}

/** Each entry excuses one finding, so one more of a known fault is new. */
export function newFindings(findings: Finding[], baseline: Entry[]): Finding[] {
  if (baseline.length === 0) return findings;
  const excuses = new Map<string, number>();
  for (const key of baseline.map(keyOf)) excuses.set(key, (excuses.get(key) ?? 0) + 1);
  return findings.filter((finding) => {
    const key = keyOf(finding);
    const left = excuses.get(key) ?? 0;
    excuses.set(key, left - 1);
    return left <= 0;
  });
}
