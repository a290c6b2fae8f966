import type { Project } from '../project';
import type { SourceFile } from '../workspace/source-file';

/** The original engine and its Rust port use these two the other way round, so ignoring one ignores both. */
const TWINS: Record<string, string | undefined> = { CW262: 'CW263', CW263: 'CW262' };
/** About the file as a whole, so no line's comment speaks for them. */
export const WHOLE_FILE = new Set(['CW254', 'CW255', 'CW256', 'CW257', 'CW277']);
const MARK = /cwtools-ignore/gi;
const COMMENT = /^(?:[^"#]|"(?:[^"\\]|\\.)*")*#[#\s]*cwtools-ignore\s([^#]*)/i;
const TEXT_COMMENT = /^(?:[^"#]*|.*"\s*)#[#\s]*cwtools-ignore\s([^#"]*)(?:#[^"]*)?$/i;

const lists = (codes: readonly string[] | undefined, code: string): boolean =>
  codes !== undefined && codes.length > 0 && (codes.includes(code) || codes.includes(TWINS[code] ?? code));

/** What the user has chosen not to see: by setting, or by `# cwtools-ignore CODE` on or beside a line. */
export class Suppression {
  private readonly comments = new Map<SourceFile, Map<number, string[]>>();

  private readonly ignored = new Map<string, boolean>();

  constructor(private readonly project: Project) {}

  hides(file: SourceFile, code: string, offset: number): boolean {
    const { ignoredCodes, ignoredFiles } = this.project.plan.settings;
    if (lists(ignoredCodes, code)) return true;
    const comments = this.commentsOf(file);
    if (ignoredFiles.length > 0 && this.isIgnored(file)) return true;
    if (comments.size === 0 || WHOLE_FILE.has(code)) return false;
    const line = this.project.lines(file).lineAt(offset);
    return (
      lists(comments.get(line - 1), code) || lists(comments.get(line), code) || lists(comments.get(line + 1), code)
    );
  }

  private isIgnored({ key }: SourceFile): boolean {
    let isIgnored = this.ignored.get(key);
    if (isIgnored === undefined) {
      const name = key.slice(key.lastIndexOf('/') + 1);
      this.ignored.set(
        key,
        (isIgnored = this.project.plan.settings.ignoredFiles.some((ignored) => ignored.toLowerCase() === name)),
      );
    }
    return isIgnored;
  }

  private commentsOf(file: SourceFile): Map<number, string[]> {
    let comments = this.comments.get(file);
    if (!comments) {
      this.comments.set(file, (comments = new Map()));
      const lines = this.project.lines(file);
      // Few files have even this much of the mark, and bytes are searched far faster than they become text.
      const mayHaveMark = lines.bytes.includes('-i') || lines.bytes.includes('-I');
      for (const { index } of mayHaveMark ? lines.bytes.toString('latin1').matchAll(MARK) : []) {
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
