import type { Name, Names } from '../base/names';
import { Aspect } from './dependency-tracker';

const [TYPE_MARK, ENUM_MARK, VALUE_MARK] = Buffer.from('<ev');

const RULE_FILE_SETS = [
  'type',
  /** Named `type.subtype`. */
  'subtype',
  'enum',
  'value',
  /** Named `group:key`. Each also puts its group in `aliasGroup`. */
  'alias',
  'aliasGroup',
  'singleAlias',
  'scope',
  'scopeGroup',
  'link',
] as const;
export type RuleFileSets = Readonly<Record<(typeof RULE_FILE_SETS)[number], Name>>;

/** Ids of the sets that the engine keeps in the index for itself, beside those that the rules declare. */
export class EngineSets {
  /** The `@` constants that every file sees. */
  readonly constant: Name;
  /** The defines that the rules take limits from. */
  readonly define: Name;
  /** Names written with `REPLACE:` or `INJECT:`, which are meant to meet another definition. */
  readonly amended: Name;
  /** Names that `defined_text` and its like give to localisation commands. */
  readonly scriptedLocalisation: Name;
  /** Every word that is passed to a scripted effect or trigger. */
  readonly argument: Name;
  /** Event namespaces whose texts the workspace has, and those for which it lacks them. */
  readonly ownNamespace: Name;
  readonly borrowedNamespace: Name;
  /** In references only: a logical path, and an inline script's name. */
  readonly file: Name;
  /** In references only: the outermost blocks of triggers and of effects, by key. */
  readonly triggerBlock: Name;
  readonly effectBlock: Name;
  /** In references only: a localisation key, in whichever language. */
  readonly localisationKey: Name;
  /** For queries only: a `$PARAMETER$`. */
  readonly parameter: Name;
  /** Without rules: what looks like a definition, so that it can be found by name. */
  readonly named: Name;
  /** What `.gui` files define, in the games since Imperator. */
  readonly guiType: Name;
  readonly guiTemplate: Name;
  /** What rule files declare, where they are the workspace. */
  readonly ruleFiles: RuleFileSets;

  private readonly variables: Name;

  constructor(private readonly names: Names) {
    this.variables = names.id('value[variable]');
    this.ruleFiles = Object.fromEntries(RULE_FILE_SETS.map((set) => [set, names.id(`{rule ${set}}`)])) as RuleFileSets;
    this.constant = names.id('{constant}');
    this.scriptedLocalisation = names.id('{scripted localisation}');
    this.define = names.id('{define}');
    this.amended = names.id('{amended}');
    this.argument = names.id('{argument}');
    this.ownNamespace = names.id('{own namespace}');
    this.borrowedNamespace = names.id('{borrowed namespace}');
    this.parameter = names.id('{parameter}');
    this.named = names.id('{definition}');
    this.guiType = names.id('{gui type}');
    this.guiTemplate = names.id('{gui template}');
    this.file = names.id('{file}');
    this.triggerBlock = names.id('{trigger block}');
    this.effectBlock = names.id('{effect block}');
    this.localisationKey = names.id('{localisation}');
  }

  /** The kind of any set, told by the start of its label. */
  aspectOf(set: Name): Aspect {
    const first = this.names.byteAt(set, 0);
    if (first === TYPE_MARK) return Aspect.InType;
    if (first === VALUE_MARK) return set === this.variables ? Aspect.InVariables : Aspect.InOtherValues;
    return first === ENUM_MARK ? Aspect.InEnum : Aspect.InOtherSet;
  }

  localisation(language: string): Name {
    return this.names.id(`{localisation ${language}}`);
  }

  /** Members of a value set that are written with a `$PARAMETER$` in them. */
  wildcards(set: Name): Name {
    return this.names.join(this.names.id('{wildcards}'), set);
  }

  /** Instances of a type that something refers to. Kept only for types whose unused instances are reported. */
  used(set: Name): Name {
    return this.names.join(this.names.id('{used}'), set);
  }
}
