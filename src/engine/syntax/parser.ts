import { findMissingBrace } from './brace-recovery';
import { CLASS, classesForRules } from './byte-classes';
import { copyOfInts } from '../base/int-list';
import { isLineEnd, Lexer, Token, type Language } from './lexer';
import { grown, NO_NAME, type Name, type Names } from '../base/names';
import { quote } from '../base/quote';
import {
  Flag,
  Kind,
  KIND_MASK,
  MAX_DEPTH,
  MAX_STATEMENTS,
  NO_NODE,
  OPERATOR_SHIFT,
  ROOT,
  Slot,
  Tree,
  type Node,
} from './tree';
import { readUsualStatements, type Draft } from './usual-statements';

const MAX_BRACE_REPAIRS = 4;
const COLOUR_TAGS = new Set(['rgb', 'hsv', 'hsv360', 'hex', 'cylindrical']);
const PARAMETER = /^[A-Z][A-Z0-9_]*$/;
const ENDS_STATEMENT = /^\s*([}#]|\w+\s*=)/;
const MAX_LOOKAHEAD = 200;
const NO_REPAIRS: readonly number[] = [];

/** Every parse builds here and keeps a copy of the exact size. It starts small, so as to grow before V8 compiles it in. */
let scratch = new Int32Array(1 << 8);
const openBlocks = new Int32Array(MAX_DEPTH + 1);

/** Always returns a tree. A fault gives one problem, and the rest of the file still counts. */
export function parseScript(bytes: Buffer, names: Names, language: Language = 'script'): Tree {
  let stringsSpanLines = true;
  const classes = language === 'rules' ? classesForRules(bytes) : CLASS;
  const read = (closeAt: readonly number[]): Parser =>
    new Parser(bytes, names, new Lexer(bytes, names, language, stringsSpanLines), classes, closeAt);

  const first = read(NO_REPAIRS);
  let tree = first.parse();
  if (tree.problems.length === 0) return tree;
  if (first.lexer.sawMultilineString) {
    stringsSpanLines = false;
    const lineByLine = read(NO_REPAIRS).parse();
    if (lineByLine.problems.length <= tree.problems.length) tree = lineByLine;
    else stringsSpanLines = true;
  }
  const closeAt: number[] = [];
  while (closeAt.length < MAX_BRACE_REPAIRS) {
    const offset = findMissingBrace(tree, bytes);
    if (offset === undefined || offset <= (closeAt.at(-1) ?? -1)) break;
    closeAt.push(offset);
    tree = read(closeAt).parse();
  }
  return tree;
}

class Parser implements Draft {
  nodes = scratch;
  size = 0;
  readonly open = openBlocks;
  depth = 0;
  private readonly sections: Node[] = [];
  bareWord: Node = NO_NODE;
  private isOverLimit = false;
  /** The tree's size at the last surplus `}`, so that a run of them is one fault. */
  private strayBraceAt = -1;

  constructor(
    private readonly bytes: Buffer,
    private readonly names: Names,
    readonly lexer: Lexer,
    private readonly classes: Uint8Array,
    /** Offsets, ascending, before which a missing `}` is assumed. */
    private readonly closeAt: readonly number[],
  ) {}

  parse(): Tree {
    const { lexer } = this;
    this.add(Kind.BareBlock, NO_NAME, NO_NAME, 0, 0, this.bytes.length);
    this.statements();
    while (this.depth > 0) this.closeUnclosed(this.bytes.length);
    for (const section of this.sections) {
      const start = this.nodes[section + Slot.Start];
      lexer.report(start, this.nodes[section + Slot.End], 'This section is never closed: a "]" is missing');
    }
    this.nodes[ROOT + Slot.After] = this.size;
    lexer.problems.sort((a, b) => a.start - b.start);
    return new Tree(copyOfInts(this.nodes, 0, this.size), this.names, lexer.problems);
  }

  /** Nothing follows this loop: V8 compiles it while it runs, and would fall back at its end in every file. */
  private statements(): void {
    const { lexer, closeAt } = this;
    let repairs = 0;
    lexer.next();
    while (lexer.token !== Token.End && !this.isOverLimit) {
      if (closeAt.length + this.sections.length === 0) this.usualStatements();
      if ((lexer.token as Token) === Token.End) return;
      if (repairs < closeAt.length && lexer.start >= closeAt[repairs]) {
        repairs++;
        if (this.depth > 0) this.closeUnclosed(lexer.start);
      } else if (lexer.token === Token.Word || lexer.token === Token.Quoted) this.statement();
      else this.punctuation();
    }
  }

  private usualStatements(): void {
    const { lexer } = this;
    const end = readUsualStatements(lexer.view, lexer.start, this.bytes.length, this.classes, this.names, this);
    if (end === lexer.start) return;
    lexer.end = end;
    lexer.next();
  }

  private punctuation(): void {
    const { lexer } = this;
    const { start, end } = lexer;
    this.bareWord = NO_NODE;
    if (lexer.token === Token.Close) {
      const wasOutside = this.depth === 0;
      if (!wasOutside) this.close(end);
      else if (this.strayBraceAt !== this.size) lexer.report(start, end, 'This "}" closes nothing');
      if (wasOutside) this.strayBraceAt = this.size;
    } else if (lexer.token === Token.Open) {
      this.openBlock(this.add(Kind.BareBlock, NO_NAME, NO_NAME, start, start, end));
    } else if (lexer.token === Token.SectionStart) {
      this.nodes[ROOT] |= Flag.Conditional;
      const flags = Kind.SectionStart | (lexer.operator ? Flag.Negated : 0);
      this.sections.push(this.add(flags, NO_NAME, lexer.name, start, start, end));
    } else if (lexer.token === Token.SectionEnd) {
      this.sections.pop();
      this.add(Kind.SectionEnd, NO_NAME, NO_NAME, start, start, end);
    } else {
      while (lexer.next() === Token.Operator);
      lexer.report(start, end, `Expected a key before "${this.bytes.toString('latin1', start, end)}"`);
      return;
    }
    lexer.next();
  }

  private statement(): void {
    const { lexer } = this;
    let { name: key, start } = lexer;
    const keyEnd = lexer.end;
    let keyFlag = lexer.token === Token.Quoted ? Flag.KeyQuoted : 0;
    let token = lexer.next();
    if (token !== Token.Operator) {
      if (token === Token.Open) this.block(keyFlag, key, NO_NAME, start);
      else {
        const node = this.add(Kind.BareValue | (keyFlag && Flag.ValueQuoted), NO_NAME, key, start, start, keyEnd);
        this.bareWord = keyFlag ? NO_NODE : node;
      }
      return;
    }
    for (;;) {
      const flags = keyFlag | (lexer.operator << OPERATOR_SHIFT);
      const operatorEnd = lexer.end;
      token = lexer.next();
      if (token === Token.Operator && this.takesOperator(key)) {
        const operator = this.names.intern(this.bytes, lexer.start, lexer.end);
        this.add(Kind.Leaf | flags, key, operator, start, lexer.start, lexer.end);
        this.bareWord = NO_NODE;
        lexer.next();
        return;
      }
      if (token === Token.Operator) {
        lexer.report(
          lexer.start,
          lexer.end,
          `Expected a value for ${quote(this.names.text(key))}, not a second operator`,
        );
        while ((token = lexer.next()) === Token.Operator);
      }
      if (token === Token.Open) return this.block(flags, key, NO_NAME, start);
      if (token !== Token.Word && token !== Token.Quoted) return this.missingValue(flags, key, start, operatorEnd);

      const { name: value, start: valueStart, end } = lexer;
      const quoted = token === Token.Quoted;
      token = lexer.next();
      if ((token === Token.Open || token === Token.Operator) && !quoted && this.tagsBlock(value, start)) {
        if (token === Token.Operator) token = lexer.next();
        if (token === Token.Open) return this.block(flags, key, value, start);
      }
      if (token !== Token.Operator) {
        this.add(Kind.Leaf | flags | (quoted ? Flag.ValueQuoted : 0), key, value, start, valueStart, end);
        this.bareWord = NO_NODE;
        return;
      }
      // What looked like the value is the next statement's key.
      this.missingValue(flags, key, start, operatorEnd);
      if (this.isOverLimit) return;
      key = value;
      start = valueStart;
      keyFlag = quoted ? Flag.KeyQuoted : 0;
    }
  }

  /** `OP = >=` passes an operator to a scripted trigger. Parameters are in capitals, and no value follows. */
  private takesOperator(key: Name): boolean {
    const rest = this.bytes.toString('latin1', this.lexer.end, this.lexer.end + MAX_LOOKAHEAD);
    return PARAMETER.test(this.names.text(key)) && ENDS_STATEMENT.test(rest);
  }

  /** Whether `word`, in `key = word {`, belongs to the block: a colour space, or a GUI type's base. */
  private tagsBlock(word: Name, keyStart: number): boolean {
    if (COLOUR_TAGS.has(this.names.text(this.names.fold(word)))) return true;
    return this.lexer.token === Token.Open && this.followsPrefix(keyStart);
  }

  private followsPrefix(start: number): boolean {
    if (this.bareWord === NO_NODE) return false;
    for (let i = this.nodes[this.bareWord + Slot.End]; i < start; i++) if (isLineEnd(this.bytes[i])) return false;
    return this.bytes[this.nodes[this.bareWord + Slot.Start]] >= 0x41;
  }

  private missingValue(flags: number, key: Name, start: number, end: number): void {
    this.lexer.report(start, end, `${quote(this.names.text(key))} has no value`);
    this.add(Kind.Leaf | flags | Flag.ValueMissing, key, NO_NAME, start, end, end);
    this.bareWord = NO_NODE;
  }

  private block(flags: number, key: Name, tag: Name, start: number): void {
    if (this.followsPrefix(start)) {
      this.nodes[this.bareWord] |= Flag.Prefix;
      flags |= Flag.Prefixed;
    }
    this.bareWord = NO_NODE;
    this.openBlock(this.add(Kind.Block | flags, key, tag, start, this.lexer.start, this.lexer.end));
    this.lexer.next();
  }

  private openBlock(node: Node): void {
    this.open[this.depth++] = node;
    if (this.depth > MAX_DEPTH) this.stop(`Blocks nest more than ${MAX_DEPTH} deep here`);
  }

  /** This problem is listed however many came before it. */
  private stop(reason: string): void {
    const { start, end, problems } = this.lexer;
    if (!this.isOverLimit) problems.push({ start, end, message: `${reason}; the rest of the file is not checked` });
    this.isOverLimit = true;
  }

  private close(end: number): Node {
    const node = this.open[--this.depth];
    this.nodes[node + Slot.End] = end;
    this.nodes[node + Slot.After] = this.size;
    return node;
  }

  private closeUnclosed(before: number): void {
    let end = before;
    if (end < this.bytes.length) while (this.bytes[end - 1] <= 0x20) end--;
    const node = this.close(end);
    this.bareWord = NO_NODE;
    if (this.isOverLimit) return;
    const { nodes } = this;
    nodes[node] |= Flag.Unclosed;
    const brace = nodes[node + Slot.ValueStart];
    const owner =
      (nodes[node] & KIND_MASK) === Kind.Block ? ` of ${quote(this.names.text(nodes[node + Slot.Key]))}` : '';
    this.lexer.report(brace, brace + 1, `The "{"${owner} is never closed: a "}" is missing`);
  }

  private add(flags: number, key: Name, value: Name, start: number, valueStart: number, end: number): Node {
    const node = this.size;
    this.size += Slot.Width;
    if (node === MAX_STATEMENTS * Slot.Width) this.stop(`This is statement ${MAX_STATEMENTS.toLocaleString('en')}`);
    if (this.size > this.nodes.length) scratch = this.nodes = grown(this.nodes, this.size);
    const { nodes } = this;
    nodes[node + Slot.Flags] = this.sections.length > 0 ? flags | Flag.Conditional : flags;
    nodes[node + Slot.Key] = key;
    nodes[node + Slot.Value] = value;
    nodes[node + Slot.Start] = start;
    nodes[node + Slot.ValueStart] = valueStart;
    nodes[node + Slot.End] = end;
    nodes[node + Slot.After] = this.size;
    return node;
  }
}
