import { NO_NAME, type Name } from '../base/names';
import type { Database } from '../db/database';
import { whoWins } from '../db/overrides';
import { Kind, ROOT, Slot, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';

export interface Constant {
  file: SourceFile;
  /** In that file's own tree. */
  node: Node;
}

/** `@name = value`: a file's own, and those that the game makes visible everywhere. */
export class Constants {
  private shared?: Map<Name, Constant> = undefined;
  private readonly local = new WeakMap<Tree, Map<Name, Constant>>();

  constructor(private readonly db: Database) {}

  /** By folded name, with its `@`. The first definition wins. */
  of(file: SourceFile): ReadonlyMap<Name, Constant> {
    const tree = this.db.tree(file);
    let constants = this.local.get(tree);
    if (!constants) {
      this.local.set(tree, (constants = new Map()));
      for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
        const key = tree.key(node);
        const isConstant = tree.kind(node) === Kind.Leaf && this.db.words.is(key, Trait.Constant);
        if (isConstant && !constants.has(key)) constants.set(key, { file, node });
      }
    }
    return constants;
  }

  /** The caller must note on the trail the names that it reads. For mere existence, ask the index for `constant`. */
  global(): ReadonlyMap<Name, Constant> {
    const { db } = this;
    const folder = db.dialect.constantsFolder;
    if (folder !== undefined) db.tracker.note(db.names.id(folder));
    if (!this.shared) {
      const files = db.workspace.files.filter((file) => file.visible && db.holdsConstants(file));
      const { ranked } = whoWins(
        db,
        NO_NAME,
        files.map((file) => ({ file, start: 0 })),
      );
      this.shared = new Map(ranked.reverse().flatMap(({ file }) => [...this.of(file)]));
    }
    return this.shared;
  }

  find(name: Name, file: SourceFile): Constant | undefined {
    const own = this.of(file).get(name);
    if (own) return own;
    this.db.tracker.note(name);
    return this.global().get(name);
  }

  valueOf(name: string, file: SourceFile): string | undefined {
    const constant = this.find(this.db.names.id(name), file);
    return constant && this.db.tree(constant.file).valueText(constant.node);
  }

  forgetGlobal(): void {
    this.shared = undefined;
  }
}
