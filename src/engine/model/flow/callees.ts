/** What each statement of a file calls or fires: by the references of its walk, or else by its words alone. */
import { NameMap } from '../../base/name-map';
import { NO_NAME, type Name } from '../../base/names';
import { Reference } from '../../db/name-index';
import type { Project } from '../../resolve/project';
import { FieldKind } from '../../schema/field';
import type { Rule } from '../../schema/rule';
import type { Node, Tree } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import type { FlowWords } from './words';

export interface Callee {
  kind: string;
  name: Name;
  inValue: boolean;
}

export class Callees {
  /** The scripted effects and triggers that only this file sees, folded. */
  readonly locals = new Set<Name>();
  private readonly byNode = new NameMap<Callee[]>();

  /** `references` have sites in place of offsets. */
  constructor(
    private readonly project: Project,
    private readonly words: FlowWords,
    private readonly tree: Tree,
    references: Int32Array,
  ) {
    for (let i = 0; i < references.length; i += Reference.Width) {
      const kind = words.kindOf(references[i + Reference.Set]);
      if (kind === '') continue;
      const site = references[i + Reference.Offset];
      const callee = { kind, name: references[i + Reference.Name], inValue: (site & 1) === 1 };
      const earlier = this.byNode.get(site >> 1);
      if (earlier) earlier.push(callee);
      else this.byNode.set(site >> 1, [callee]);
    }
  }

  /** Those that the rules show. */
  of(node: Node): Callee[] | undefined {
    return this.byNode.get(node);
  }

  /** Where the rules make nothing of a word, it still calls what has its name. */
  guess(node: Node, rule: Rule | undefined): Callee[] | undefined {
    const { tree } = this;
    if (rule && rule.key.kind !== FieldKind.Scalar && (tree.hasBody(node) || rule.value.kind !== FieldKind.Scalar))
      return undefined;
    const value = tree.value(node);
    const found = this.addCallables(tree.key(node), false, undefined);
    if (this.project.words.is(value, Trait.Chained)) return this.add('event', value, true, found);
    return this.addCallables(value, true, this.add('on_action', value, true, found));
  }

  private addCallables(name: Name, inValue: boolean, found: Callee[] | undefined): Callee[] | undefined {
    return this.add('scripted_trigger', name, inValue, this.add('scripted_effect', name, inValue, found));
  }

  private add(kind: string, name: Name, inValue: boolean, found: Callee[] | undefined): Callee[] | undefined {
    const { project } = this;
    if (name === NO_NAME || project.words.is(name, Trait.Number)) return found;
    const exists = project.has(this.words.setOf(kind), name) || (kind === 'scripted_effect' && this.locals.has(name));
    return exists ? [...(found ?? []), { kind, name, inValue }] : found;
  }
}
