import { NO_NAME, type Name } from '../base/names';
import { Reference } from '../db/name-index';
import type { Script } from '../expand/script';
import { Statement as ModelStatement } from '../model/statement';
import { walkInstances } from '../model/walk';
import type { Instance } from '../resolve/instances';
import { placeOf, type Site } from '../resolve/mismatch';
import type { Project } from '../resolve/project';
import type { Visit } from '../resolve/visits';
import type { Rule } from '../schema/rule';
import { ANY_SCOPE } from '../schema/scopes';
import { NO_NODE, ROOT, Slot, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { Place } from '../vfs/source-file';

/** What the statements of one script share. Each part is worked out when a lint first asks for it. */
export class ScriptIndex {
  readonly tree: Tree;
  private parents?: Int32Array;
  private blocks?: Record<'triggers' | 'effects', Set<Node>>;
  private visits?: Map<Node, Visit>;
  /** Those that have not been walked again, by their nodes. */
  private instances?: Map<Node, Instance>;

  /** `references` are those of the walk, with sites in place of offsets. */
  constructor(
    readonly project: Project,
    readonly script: Script,
    private readonly references?: Int32Array,
  ) {
    this.tree = script.tree;
  }

  parentOf(node: Node): Node {
    const { tree } = this;
    if (!this.parents) {
      const parents = (this.parents = new Int32Array(tree.after(ROOT) / Slot.Width));
      parents[0] = NO_NODE;
      for (let each = tree.first(ROOT), open = ROOT, end = tree.after(ROOT); each < end; each += Slot.Width) {
        while (tree.after(open) <= each) open = parents[open / Slot.Width];
        parents[each / Slot.Width] = open;
        open = each;
      }
    }
    return this.parents[node / Slot.Width];
  }

  isBeneath(what: 'triggers' | 'effects', node: Node): boolean {
    if (!this.blocks) {
      const { triggerBlock, effectBlock } = this.project.sets;
      const references = this.resolved();
      this.blocks = { triggers: new Set(), effects: new Set() };
      for (let i = 0; i < references.length; i += Reference.Width) {
        const set = references[i + Reference.Set];
        if (set !== triggerBlock && set !== effectBlock) continue;
        this.blocks[set === triggerBlock ? 'triggers' : 'effects'].add(references[i + Reference.Offset] >> 1);
      }
    }
    let above = this.parentOf(node);
    while (above !== NO_NODE && !this.blocks[what].has(above)) above = this.parentOf(above);
    return above !== NO_NODE;
  }

  /** The first walk keeps no visits, so the definitions around the node are walked once more. */
  visitOf(node: Node): Visit | undefined {
    const { project, script } = this;
    this.resolved();
    const visits = (this.visits ??= new Map());
    this.instances ??= new Map(
      project.instances(script.file).flatMap((each) => (each.validated ? [[each.node, each]] : [])),
    );
    for (let above = node; above !== NO_NODE && !visits.has(node); above = this.parentOf(above)) {
      const instance = this.instances.get(above);
      if (!instance) continue;
      this.instances.delete(above);
      for (const visit of walkInstances(project, script, [instance], {}).visits) visits.set(visit.node, visit);
    }
    return visits.get(node);
  }

  private resolved(): Int32Array {
    if (!this.references) throw new Error('Rules and scopes are not resolved yet when facts are gathered.');
    return this.references;
  }
}

/** The model's statement as a lint gets it: with its place in the file, and the rule and scopes that the walk gave it. */
export class Statement extends ModelStatement {
  constructor(
    private readonly index: ScriptIndex,
    node: Node,
  ) {
    super(index.script, node);
  }

  /** In lower case. Empty for a bare value or block. */
  get key(): string {
    return this.index.project.names.text(this.index.tree.key(this.node));
  }

  /** In lower case. Undefined for a block, and for a constant or parameter, whose value is not known here. */
  get value(): string | undefined {
    return this.hasKnownValue ? this.index.project.names.text(this.valueName) : undefined;
  }

  private get hasKnownValue(): boolean {
    const word = this.valueName;
    return word !== NO_NAME && !this.isBlock && !this.index.project.words.is(word, Trait.Dynamic | Trait.Constant);
  }

  /** The value as a folded name, which is quicker than its text to look things up by. */
  get valueName(): Name {
    return this.index.tree.value(this.node);
  }

  /** Whether a block may hold statements that are not seen here, so that the lack of one proves nothing. */
  get mayHoldMore(): boolean {
    const { project, script, tree } = this.index;
    if (project.dialect.inlineScriptsFolder === undefined) return false;
    if (script.expansionOf(this.node)) return true;
    const { bytes } = project.workspace.content(script.file);
    return /inline_script/i.test(bytes.toString('latin1', tree.start(this.node), tree.end(this.node)));
  }

  /** Whether the rules put it, at any depth, in a block of effects. */
  get isInEffects(): boolean {
    return this.index.isBeneath('effects', this.node);
  }

  get isInTriggersOrEffects(): boolean {
    return this.isInEffects || this.index.isBeneath('triggers', this.node);
  }

  /** The rule that fits it best. This and the scopes cost a second walk of its definition, so ask for them last. */
  get rule(): Rule | undefined {
    return this.index.visitOf(this.node)?.rule;
  }

  /** The name of the scope that it stands in, where that is known. */
  get scope(): string | undefined {
    const scope = this.index.visitOf(this.node)?.context.current ?? ANY_SCOPE;
    return scope === ANY_SCOPE ? undefined : this.index.project.rules.scopes.name(scope);
  }

  /** Every scope, such as ROOT and PREV, where it stands and inside its block. */
  get scopes(): Pick<Visit, 'context' | 'inner'> | undefined {
    return this.index.visitOf(this.node);
  }

  /** Of its key or value, for an edit or a related location. */
  place(at: Site['at'] = 'key'): Place {
    return placeOf(this.index.project, this.index.script, { node: this.node, at });
  }

  /** At the top level, that is the file as a block, which has no parent. */
  get parent(): Statement | undefined {
    return this.at(this.index.parentOf(this.node));
  }

  get next(): Statement | undefined {
    const { index, node } = this;
    const after = index.tree.after(node);
    return node !== ROOT && after < index.tree.after(index.parentOf(node)) ? this.at(after) : undefined;
  }

  /** The children whose values are known: the members of a list. */
  get items(): Statement[] {
    return this.children.filter((child) => child.hasKnownValue);
  }

  protected override moveTo(node: Node): this {
    return new Statement(this.index, node) as this;
  }
}
