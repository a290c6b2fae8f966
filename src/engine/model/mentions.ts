/**
 * How often each word is written, in the script of every layer and in the markup of its texts. No rule has to cover a
 * place for its words to count. This reads the whole game, so it is for a request and not for a check.
 */
import { fitsPattern, patternsOf, type NamePattern } from '../base/name-pattern';
import type { Name } from '../base/names';
import type { Project } from '../resolve/project';
import { Kind, NO_NODE, ROOT, Slot, type Node, type Tree } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import { wordsOfStatement, type Word } from './words';

const WRITES_VARIABLE =
  /^(set|change|add_to|subtract|subtract_from|multiply|divide|modulo|clamp|round|remove|clear)_(global_|local_|temp_)?variable$/;
const MARKUP = /\$[^$\s]+\$|\xa3\w+|\[[^\]]*\]/g;
/** Both `a.b` and its parts are words, since a dot may be in a name or between two. */
const WORDS = [/[\w\-\x80-\uffff]+/g, /[\w\-\x80-\uffff]+(?:\.[\w\-\x80-\uffff]+)+/g];
const BUILT = /[\w.]*(?:(?:\$[^$\s]*\$|\[[^\]\s]*\])[\w.]*)+/g;
/** The halves of a name that a data function joins. */
const HALVES = /'(\w+[_.])'|'([_.]\w+)'/g;

export class Mentions {
  /** Where the mod's files write a variable. These are not counted. */
  readonly writes: (Word & { file: SourceFile })[] = [];
  private readonly counts = new Map<string, number>();
  private readonly built = new Set<string>();
  private readonly writers = new Map<Name, boolean>();
  private readonly patterns: NamePattern[];

  constructor(private readonly project: Project) {
    const written = new Map<Name, number>();
    for (const file of project.workspace.files.filter(({ visible }) => visible)) {
      if (file.kind === 'script') project.borrowing(file, () => this.readScript(file, written));
      else if (file.kind === 'localisation' && project.loads(file)) project.borrowing(file, () => this.readTexts(file));
    }
    for (const [name, count] of written) this.add(project.names.text(name), count);
    this.patterns = patternsOf(this.built);
  }

  /** Takes a word in lower case. A definition's own name counts, and a localisation key does not. */
  countOf(word: string): number {
    return this.counts.get(word) ?? 0;
  }

  /** Whether some name with a parameter in it may come out as this word. */
  mayBeBuilt(word: string): boolean {
    return this.patterns.some((pattern) => fitsPattern(word, pattern));
  }

  private readScript(file: SourceFile, written: Map<Name, number>): void {
    const tree = this.project.tree(file);
    const count = (name: Name): unknown => written.set(name, (written.get(name) ?? 0) + 1);
    let write: Word | undefined;
    for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
      if (tree.kind(node) > Kind.BareBlock) continue;
      if (this.writesVariable(tree.key(node))) {
        write = this.variableOf(tree, node);
        if (write && file.layer.origin === 'workspace') this.writes.push({ ...write, file });
      }
      const inValue = write?.node === node ? write.inValue : undefined;
      if (inValue !== false) count(tree.key(node));
      if (inValue !== true) count(tree.value(node));
    }
  }

  private writesVariable(key: Name): boolean {
    if (!this.writers.has(key)) this.writers.set(key, WRITES_VARIABLE.test(this.project.names.text(key)));
    return this.writers.get(key) as boolean;
  }

  /** The `x` of `clear_variable = x`, `set_variable = { name = x }` and `set_variable = { x = 1 }`. */
  private variableOf(tree: Tree, node: Node): Word | undefined {
    const { names } = this.project;
    const field = ['name', 'which', 'var']
      .map((key) => tree.find(node, names.id(key), Kind.Leaf))
      .find((each) => each !== NO_NODE);
    const isShort = tree.hasBody(node) && field === undefined;
    const holder = isShort ? tree.children(node)[0] : (field ?? node);
    const word = holder && wordsOfStatement(tree, holder).find(({ inValue }) => inValue !== isShort);
    return word && /^\w+$/.test(names.text(word.spelling)) ? word : undefined;
  }

  private readTexts(file: SourceFile): void {
    const text = this.project.workspace.content(file).bytes.toString('latin1');
    for (const [markup] of text.matchAll(MARKUP)) this.add(markup.toLowerCase().replace(/^[$[\xa3]/, ''), 1);
  }

  private add(text: string, count: number): void {
    for (const word of WORDS.flatMap((pattern) => text.match(pattern) ?? []))
      this.counts.set(word, this.countOf(word) + count);
    if (!/[$[']/.test(text)) return;
    for (const [name] of text.matchAll(BUILT)) this.built.add(name);
    for (const [, head, tail] of text.matchAll(HALVES)) this.built.add(head ? `${head}$$` : `$$${tail}`);
  }
}
