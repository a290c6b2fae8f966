import type { Project } from '../project';
import { evaluateMaths } from '../syntax/maths';
import type { Name } from '../syntax/names';
import type { SourceFile } from '../workspace/source-file';

const MAX_CONSTANT_DEPTH = 8;

/** Works out the constants and maths in a word, as in `switch_@[ level - 1 ]`. */
export class ComputedWords {
  /** Only of words that name no constant, and so mean the same in every file. */
  private readonly known = new Map<Name, Name>();
  private usedConstant = false;

  constructor(private readonly project: Project) {}

  /** What cannot be worked out becomes a parameter, which every check leaves alone. */
  of(word: Name, file: SourceFile): Name {
    const { names } = this.project;
    let computed = this.known.get(word);
    if (computed === undefined) {
      this.usedConstant = false;
      const text = names
        .text(word)
        .replace(/@\\?\[.*\]|@\w+/s, (found) => String(this.evaluate(found, file, 0) ?? '$unknown$'));
      computed = names.spelling(text);
      if (!this.usedConstant) this.known.set(word, computed);
    }
    return computed;
  }

  private evaluate(expression: string, file: SourceFile, depth: number): number | undefined {
    if (depth > MAX_CONSTANT_DEPTH) return undefined;
    // An argument may itself be maths, which then stands inside another expression.
    const flat = expression.replace(/@\\?\[/g, '(').replaceAll(']', ')');
    return evaluateMaths(`@[${flat}]`, (constant) => {
      this.usedConstant = true;
      const value = this.project.constants.valueOf(`@${constant}`, file);
      return value === undefined ? undefined : this.evaluate(value, file, depth + 1);
    });
  }
}
