import type { Project } from '../project';
import type { SourceFile } from '../workspace/source-file';

/** The original engine and its Rust port use these two the other way round, so ignoring one ignores both. */
const TWINS: Record<string, string | undefined> = { CW262: 'CW263', CW263: 'CW262' };
/** About the file as a whole, so no line's comment speaks for them. */
export const WHOLE_FILE = new Set(['CW254', 'CW255', 'CW256', 'CW257', 'CW277']);
const MARK = /cwtools-ignore/gi;
const COMMENT = /^(?:[^"#]|"(?:[^"\\]|\\.)*")*#[#\s]*cwtools-ignore\s([^#]*)/i;
const TEXT_COMMENT = /^(?:[^"#]*|.*"\s*)#[#\s]*cwtools-ignore\s([^#"]*)(?:#[^"]*)?$/i;

/** What the user has chosen not to see: by setting, or by `# cwtools-ignore CODE` on or beside a line. */
export class Suppression {
  private readonly comments = new Map<SourceFile, Map<number, string[]>>();

  constructor(private readonly project: Project) {}

  hides(file: SourceFile, code: string, line: number): boolean {
    const { ignoredCodes, ignoredFiles } = this.project.plan.settings;
    const lists = (codes: readonly string[] | undefined): boolean =>
      codes !== undefined && (codes.includes(code) || codes.includes(TWINS[code] ?? code));
    const name = file.key.slice(file.key.lastIndexOf('/') + 1);
    if (lists(ignoredCodes) || ignoredFiles.some((ignored) => ignored.toLowerCase() === name)) return true;
    const comments = this.commentsOf(file);
    return (
      !WHOLE_FILE.has(code) && comments.size > 0 && [line - 1, line, line + 1].some((near) => lists(comments.get(near)))
    );
  }

  private commentsOf(file: SourceFile): Map<number, string[]> {
    let comments = this.comments.get(file);
    if (!comments) {
      this.comments.set(file, (comments = new Map()));
      const lines = this.project.lines(file);
      for (const { index } of lines.bytes.toString('latin1').matchAll(MARK)) {
        const line = lines.lineAt(index);
        if (comments.has(line)) continue;
        const codes = (file.kind === 'localisation' ? TEXT_COMMENT : COMMENT).exec(
          lines.lineText(line).slice(0, 10_000),
        )?.[1];
        comments.set(line, codes?.toUpperCase().split(/[\s,]+/) ?? []);
      }
    }
    return comments;
  }
}
