/** A baseline lists known faults by file, code and the words that they are about, so it survives moved lines. */
import { readFileSync } from 'node:fs';
import { without, type Diagnostic } from '../../engine/api';
import { notInFormat1, type MessageEntry } from './baseline-1';

const FORMAT = 2;

interface Entry {
  code: string;
  subject: string[];
}

type InFile<T> = T & { file: string };

/** The diagnostics of one file that the baseline does not excuse. Each entry excuses one. */
export type Baseline = (file: string, diagnostics: Diagnostic[]) => Diagnostic[];

export async function writeBaseline(path: string, files: InFile<{ diagnostics: Diagnostic[] }>[]): Promise<void> {
  // It loads Node's threads, which a check has no other use for.
  const { default: writeFileAtomic } = await import('write-file-atomic');
  const rows = files
    .flatMap(({ file, diagnostics }) => diagnostics.map(({ code, subject }) => JSON.stringify({ file, code, subject })))
    .sort()
    .map((row) => `    ${row}`);
  writeFileAtomic.sync(path, `{\n  "format": ${FORMAT},\n  "diagnostics": [\n${rows.join(',\n')}\n  ]\n}\n`);
}

export function readBaseline(path: string): Baseline {
  try {
    const { format, diagnostics: entries } = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    if ((format !== 1 && format !== FORMAT) || !Array.isArray(entries)) {
      throw new Error(`it is not a baseline of format 1 or ${FORMAT}`);
    }
    const byFile = new Map<string, (Entry & MessageEntry)[]>(entries.map(({ file }) => [file, []]));
    for (const entry of entries) byFile.get(entry.file)?.push(entry);
    if (format === 1) return (file, diagnostics) => notInFormat1(diagnostics, byFile.get(file) ?? []);
    const keyOf = ({ code, subject }: Entry): string => JSON.stringify([code, subject]);
    return (file, diagnostics) => without(diagnostics, byFile.get(file) ?? [], keyOf);
  } catch (error) {
    const why = (error as Error).message;
    throw new Error(`Cannot read the baseline ${path}: ${why}. Make one with --write-baseline.`, { cause: error });
  }
}
