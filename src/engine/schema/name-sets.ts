import type { IdShape } from './dialect';
import type { NameCollection } from '../base/dense-names';
import type { Name, Names } from '../base/names';
import { objectList } from '../base/object-list';
import type { Field } from './field';
import type { RuleSource } from './options';

export type SetKind = 'type' | 'enum' | 'value';

/** The names that `<type>`, `enum[x]` or `value[x]` stands for. */
export class NameSet {
  /** Members that the rules list, folded. */
  fixed: NameCollection = new Set();
  /** Members that the rules describe, such as `cost_<resource>`. */
  readonly templates = objectList<Field>();
  /** Script defines members, so the index holds them and a missing game may have more. */
  fromScript = false;
  /** The rules declare it, or the engine supplies it. */
  declared = false;
  /** Other checks read its members' definitions, so a change inside one counts as a change of the name. */
  tracksContent = false;
  /** It may have more members than it lists, so only a word that is a slip away from one is wrong. */
  isOpen = false;
  /** The game has members that its files do not show. */
  isUnseen = false;
  source?: RuleSource = undefined;
  readonly holdsFlags: boolean;

  constructor(
    /** The label as a name: how facts, references and the cache know the set. */
    readonly id: Name,
    readonly label: string,
    readonly kind: SetKind,
    readonly name: string,
    readonly shape?: IdShape,
    /** For `<type.subtype>`, the type. */
    readonly base?: NameSet,
  ) {
    this.holdsFlags = name.endsWith('flag');
  }

  /** Declares it as a set whose members script defines. */
  fromScriptAt(source?: RuleSource): this {
    this.declared = this.fromScript = true;
    this.source = source ?? this.source;
    return this;
  }

  /** A type that the rules use and never declare. Nothing says where its members are defined. */
  get isUnknownType(): boolean {
    return this.kind === 'type' && !(this.base ?? this).declared && !this.shape;
  }
}

export class NameSets {
  private readonly byLabel = new Map<string, NameSet>();
  private readonly byId = new Map<Name, NameSet>();

  constructor(
    private readonly names: Names,
    private readonly shapes: Readonly<Record<string, IdShape>>,
  ) {}

  get(kind: SetKind, spelling: string): NameSet {
    const name = spelling.toLowerCase();
    const label = kind === 'type' ? `<${name}>` : `${kind}[${name}]`;
    let set = this.byLabel.get(label);
    if (!set) {
      const dot = kind === 'type' ? name.indexOf('.') : -1;
      const base = dot > 0 ? this.get(kind, name.slice(0, dot)) : undefined;
      set = new NameSet(this.names.id(label), label, kind, name, base?.shape ?? this.shapes[label], base);
      if (kind === 'value') set.declared = set.fromScript = true;
      this.byLabel.set(label, set);
      this.byId.set(set.id, set);
    }
    return set;
  }

  /** The sets with these labels, such as `value[flag]` and `<event>`, that the rules have. */
  labelled(labels: readonly string[] = []): NameSet[] {
    return labels.flatMap((label) => this.byLabel.get(label) ?? []);
  }

  find(id: Name): NameSet | undefined {
    return this.byId.get(id);
  }

  all(): NameSet[] {
    return [...this.byLabel.values()];
  }
}
