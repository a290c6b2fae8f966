import type { Lines } from '../../base/lines';
import { NO_NAME, type Name } from '../../base/names';
import { groupOf } from '../../model/documentation';
import { walkSpan, type SpanWalk } from '../../model/walk';
import { hasWordForValue } from '../../model/words';
import { isNamedByValue } from '../../resolve/instances';
import type { Project } from '../../resolve/project';
import type { Visit } from '../../resolve/visits';
import { FieldKind, type Field } from '../../schema/field';
import { Flag, Kind, ROOT, type Node, type Span, type Tree } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import type { SourceFile } from '../../vfs/source-file';
import { nodesIn, scriptSpan, type FileRange } from './annotations';

/** What a word is, by the rules. A token's meaning is an index into this. */
export const MEANINGS = ['effect', 'trigger', 'modifier', 'definition', 'member', 'variable', 'text', 'scope'] as const;
type Meaning = (typeof MEANINGS)[number];

/** The grammar colours these better. */
const CONTROL_WORDS =
  'if else_if else limit while switch and or not nor nand trigger_if trigger_else_if trigger_else'.split(' ');
const OF_SETS = { type: 'definition', enum: 'member', value: 'variable' } as const;
const OF_GROUPS: Record<string, Meaning | undefined> = { effect: 'effect', trigger: 'trigger', modifier: 'modifier' };
const MOST_TOKENS = 50_000;
/** What a walk records of this much dies young, which spares the collector most of its work. */
const PART_BYTES = 65_536;
const SPECIAL = Trait.Number | Trait.Dynamic | Trait.Constant | Trait.HasSpace;

/** Five numbers each, as LSP packs them: line and column from the last token, length, meaning, and 1 for a definition's own name. */
export function semanticTokens(project: Project, asked: FileRange): number[] {
  const span = scriptSpan(project, asked);
  if (!span) return [];
  const tokens = new Tokens(project, span.file);
  const tree = project.tree(span.file);
  let { start } = span;
  for (let node = tree.first(ROOT); node < tree.after(ROOT) && tree.start(node) <= span.end; node = tree.after(node)) {
    if (tree.start(node) - start < PART_BYTES) continue;
    tokens.addPart({ start, end: tree.start(node) - 1 });
    start = tree.start(node);
  }
  tokens.addPart({ start, end: span.end });
  return tokens.data;
}

class Tokens {
  readonly data: number[] = [];
  private readonly tree: Tree;
  private readonly lines: Lines;
  private readonly control: Set<Name>;
  /** Where the names of definitions start. */
  private readonly declared = new Set<number>();
  private last = { line: 0, character: 0 };

  constructor(
    private readonly project: Project,
    private readonly file: SourceFile,
  ) {
    this.tree = project.tree(file);
    this.lines = project.lines(file);
    this.control = new Set(CONTROL_WORDS.map((word) => project.names.id(word)));
    const script = project.script(file);
    for (const instance of project.instances(file)) {
      const { nameNode } = instance;
      if (!script.expansionOf(nameNode)) this.declared.add(script.offsetOf(nameNode, isNamedByValue(instance)));
    }
  }

  private get isFull(): boolean {
    return this.data.length >= MOST_TOKENS * 5;
  }

  addPart(part: Span): void {
    if (this.isFull) return;
    const { tree } = this;
    const walk = walkSpan(this.project, this.file, part);
    for (const node of nodesIn(tree, part)) {
      if (this.isFull) return;
      if (tree.kind(node) <= Kind.Block) this.add(walk, node, false);
      if (hasWordForValue(tree, node)) this.add(walk, node, true);
    }
  }

  private add(walk: SpanWalk, node: Node, inValue: boolean): void {
    const { project, tree, last } = this;
    const spelling = inValue ? tree.valueSpelling(node) : tree.keySpelling(node);
    if (spelling === NO_NAME || project.words.is(spelling, SPECIAL)) return;
    const visit = walk.visitOf(node);
    if (!visit || (!inValue && this.control.has(tree.key(node)))) return;
    const start = inValue ? tree.valueStart(node) : tree.start(node);
    const declares = this.declared.has(start);
    const meaning = declares ? 'definition' : meaningOf(project, visit, spelling, inValue);
    if (!meaning) return;
    const from = start + Number(tree.has(node, inValue ? Flag.ValueQuoted : Flag.KeyQuoted));
    const at = this.lines.position(from);
    const column = at.line === last.line ? at.character - last.character : at.character;
    this.data.push(
      at.line - last.line,
      column,
      this.lines.width(from, from + project.names.length(spelling)),
      MEANINGS.indexOf(meaning),
      Number(declares),
    );
    this.last = at;
  }
}

function meaningOf(project: Project, { rule, block }: Visit, spelling: Name, inValue: boolean): Meaning | undefined {
  if (!rule || !block) return undefined;
  const field = inValue ? rule.value : rule.key;
  if (!inValue && field.kind === FieldKind.Literal)
    return OF_GROUPS[groupOf(block, project.names.fold(spelling)) ?? ''];
  const callable = field.set && project.rules.callables.includes(field.set) ? field.set.name : undefined;
  return callable ? OF_GROUPS[callable.replace('scripted_', '')] : meaningOfField(field, inValue);
}

function meaningOfField({ kind, set }: Field, inValue: boolean): Meaning | undefined {
  if (set) return OF_SETS[set.kind];
  if (kind === FieldKind.Localisation) return 'text';
  if (kind === FieldKind.Scope) return 'scope';
  if (kind === FieldKind.Template) return inValue ? 'member' : 'modifier';
  return kind === FieldKind.Variable || kind === FieldKind.Value ? 'variable' : undefined;
}
