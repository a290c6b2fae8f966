import { posix } from 'node:path';
import type { Project } from '../resolve/project';
import { Byte } from '../base/byte';
import type { Lines } from '../base/lines';
import type { Hidden } from '../base/types';
import type { SourceFile } from '../vfs/source-file';

/** The original engine and its Rust port use these two the other way round, so ignoring one ignores both. */
const TWINS: Record<string, string | undefined> = { CW262: 'CW263', CW263: 'CW262' };
const MARK = /cwtools-ignore/i;
const LONG_BYTES = 2048;
const NO_CODES: readonly string[] = [];
const COMMENT = /^(?:[^"#]|"(?:[^"\\]|\\.)*")*#[#\s]*cwtools-ignore\s([^#]*)/i;
const TEXT_COMMENT = /^(?:[^"#]*|.*"\s*)#[#\s]*cwtools-ignore\s([^#"]*)(?:#[^"]*)?$/i;

const lists = (codes: readonly string[], code: string): boolean =>
  codes.length > 0 && (codes.includes(code) || codes.includes(TWINS[code] ?? code));

export const isIgnoredCode = ({ ignoredCodes }: Hidden, code: string): boolean => lists(ignoredCodes, code);

export function isIgnoredFile({ ignoredFiles }: Hidden, { key }: SourceFile): boolean {
  const name = posix.basename(key);
  return ignoredFiles.some((each) => each.toLowerCase() === name);
}

export const isHidden = (hidden: Hidden, file: SourceFile, code: string): boolean =>
  isIgnoredCode(hidden, code) || isIgnoredFile(hidden, file);

/** Finds `# cwtools-ignore CODE` on or beside a line. */
export class IgnoreComments {
  private readonly comments = new Map<SourceFile, Map<number, readonly string[]>>();

  constructor(private readonly project: Project) {}

  hides(file: SourceFile, code: string, offset: number): boolean {
    const lines = this.project.lines(file);
    const line = lines.lineAt(offset);
    const start = lines.lineStart(Math.max(0, line - 1));
    const end = lines.lineStart(line + 2);
    // Few lines have even the hyphen of the mark. Long ones are read once, and remembered.
    if (end - start < LONG_BYTES && !lines.holds(Byte.Minus, start, end)) return false;
    for (let near = Math.max(0, line - 1); near <= line + 1; near++)
      if (lists(this.codesOn(file, near), code)) return true;
    return false;
  }

  /** The codes that a comment on a line names. */
  private codesOn(file: SourceFile, line: number): readonly string[] {
    let known = this.comments.get(file);
    if (!known) this.comments.set(file, (known = new Map()));
    let codes = known.get(line);
    if (!codes) known.set(line, (codes = readComment(this.project.lines(file), line, file)));
    return codes;
  }
}

function readComment(lines: Lines, line: number, { kind }: SourceFile): readonly string[] {
  const text = lines.lineText(line).slice(0, 10_000);
  if (!MARK.test(text)) return NO_CODES;
  return (
    (kind === 'localisation' ? TEXT_COMMENT : COMMENT)
      .exec(text)?.[1]
      .toUpperCase()
      .split(/[\s,]+/) ?? NO_CODES
  );
}
