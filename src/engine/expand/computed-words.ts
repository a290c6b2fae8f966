import { Byte } from '../base/byte';
import { IntList } from '../base/int-list';
import { NO_NAME, type Name } from '../base/names';
import type { Database } from '../db/database';
import { Maths } from '../syntax/maths';
import type { SourceFile } from '../vfs/source-file';
import type { Constants } from './constants';

const MAX_CONSTANT_DEPTH = 8;
/** For one word. Constants that each name the next many times would take for ever. */
const MAX_CONSTANTS_READ = 1000;
const NO_CONSTANTS: ReadonlyMap<Name, number> = new Map();

/** Works out the constants and maths in a word, as in `switch_@[ level - 1 ]`. */
export class ComputedWords {
  private readonly numbers = new Map<number, Name>();
  private readonly known = new Map<Name, { result: Name; constants: ReadonlyMap<Name, number> }>();
  private readonly at: Name;
  private readonly constants = new Map<Name, number>();
  /** The constants that this file's words have named, in order. */
  private readonly read = new IntList();
  private file: SourceFile = undefined!;
  private depth = 0;
  private constantsRead = 0;

  constructor(
    private readonly db: Database,
    private readonly definitions: Constants,
  ) {
    this.at = db.names.id('@');
    // What cannot be worked out becomes a parameter, which every check leaves alone.
    this.numbers.set(NaN, db.names.id('$unknown$'));
  }

  /** Call it before each file, so that the file comes to depend on the constants that it uses. */
  forget(): void {
    this.constants.clear();
    this.read.length = 0;
  }

  mark(): number {
    return this.read.length;
  }

  /** The constants that words have named since a mark, with their values. */
  since(mark: number): ReadonlyMap<Name, number> {
    const { read } = this;
    if (read.length === mark) return NO_CONSTANTS;
    const values = new Map<Name, number>();
    for (let i = mark; i < read.length; i++) values.set(read.items[i], this.constants.get(read.items[i]) ?? NaN);
    read.length = mark;
    for (const name of values.keys()) read.push(name);
    return values;
  }

  readsTheSame(constants: ReadonlyMap<Name, number>, file: SourceFile): boolean {
    this.file = file;
    for (const [name, value] of constants) {
      this.constantsRead = 0;
      if (!Object.is(this.constant(name), value)) return false;
    }
    return true;
  }

  of(word: Name, file: SourceFile): Name {
    const known = this.known.get(word);
    if (known && this.readsTheSame(known.constants, file)) return known.result;
    const mark = this.mark();
    const result = this.workOut(word, file);
    this.known.set(word, { result, constants: this.since(mark) });
    return result;
  }

  private workOut(word: Name, file: SourceFile): Name {
    const { names } = this.db;
    const start = names.indexOf(word, Byte.At);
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
    return maths.end === this.db.names.length(word) ? value : NaN;
  }

  private mathsIn(word: Name, file: SourceFile): Maths {
    this.file = file;
    if (this.depth === 0) this.constantsRead = 0;
    return new Maths(this.db.names, word, this.constant);
  }

  private readonly constant = (name: Name): number => {
    const { db } = this;
    if (this.depth === 0) this.read.push(name);
    const known = this.depth === 0 ? this.constants.get(name) : undefined;
    if (known !== undefined) return known;
    const found = this.definitions.find(db.names.fold(db.names.join(this.at, name)), this.file);
    if (!found || this.depth >= MAX_CONSTANT_DEPTH || ++this.constantsRead > MAX_CONSTANTS_READ) return NaN;
    this.depth++;
    const value = this.valueOf(db.tree(found.file).valueSpelling(found.node), this.file);
    if (--this.depth === 0) this.constants.set(name, value);
    return value;
  };
}
