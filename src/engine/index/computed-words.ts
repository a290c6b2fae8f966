import type { Project } from '../project';
import { Maths } from '../syntax/maths';
import { NO_NAME, type Name } from '../syntax/names';
import { Char } from '../syntax/words';
import type { SourceFile } from '../workspace/source-file';

const MAX_CONSTANT_DEPTH = 8;
/** For one word. Constants that each name the next many times would take for ever. */
const MAX_CONSTANTS_READ = 1000;

/** Works out the constants and maths in a word, as in `switch_@[ level - 1 ]`. */
export class ComputedWords {
  private readonly numbers = new Map<number, Name>();
  private readonly at: Name;
  private readonly constants = new Map<Name, number>();
  private file!: SourceFile;
  private depth = 0;
  private constantsRead = 0;

  constructor(private readonly project: Project) {
    this.at = project.names.id('@');
    // What cannot be worked out becomes a parameter, which every check leaves alone.
    this.numbers.set(NaN, project.names.id('$unknown$'));
  }

  /** Call it before each file, so that the file comes to depend on the constants that it uses. */
  forget(): void {
    this.constants.clear();
  }

  of(word: Name, file: SourceFile): Name {
    const { names } = this.project;
    const start = names.indexOf(word, Char.At);
    const maths = this.mathsIn(word, file);
    const value = maths.valueAt(start);
    let number = this.numbers.get(value);
    if (number === undefined) this.numbers.set(value, (number = names.spelling(String(value))));
    return names.join(
      names.slice(word, 0, start),
      number,
      Number.isNaN(value) ? NO_NAME : names.slice(word, maths.end),
    );
  }

  /** The number that a whole word stands for; NaN when it is none. */
  valueOf(word: Name, file: SourceFile): number {
    const maths = this.mathsIn(word, file);
    const value = maths.valueAt(0);
    return maths.end === this.project.names.length(word) ? value : NaN;
  }

  private mathsIn(word: Name, file: SourceFile): Maths {
    this.file = file;
    if (this.depth === 0) this.constantsRead = 0;
    return new Maths(this.project.names, word, this.constant);
  }

  private readonly constant = (name: Name): number => {
    const { project } = this;
    const known = this.depth === 0 ? this.constants.get(name) : undefined;
    if (known !== undefined) return known;
    const found = project.constants.find(project.names.fold(project.names.join(this.at, name)), this.file);
    if (!found || this.depth >= MAX_CONSTANT_DEPTH || ++this.constantsRead > MAX_CONSTANTS_READ) return NaN;
    this.depth++;
    const value = this.valueOf(project.tree(found.file).valueSpelling(found.node), this.file);
    if (--this.depth === 0) this.constants.set(name, value);
    return value;
  };
}
