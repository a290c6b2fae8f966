/**
 * All that a lint may read and do. Whatever it learns about other files is recorded, so the lint runs again exactly
 * when an answer changes. Names that are passed in may have any letter case.
 */
import type { Name } from '../base/names';
import { inLoadOrder } from '../db/overrides';
import type { FactList } from '../db/name-index';
import { Phase } from '../db/summary';
import { findFile } from '../resolve/file-references';
import { Match } from '../resolve/match';
import type { Instance } from '../resolve/instances';
import type { Site } from '../resolve/mismatch';
import type { Project } from '../resolve/project';
import type { RuleSource } from '../schema/options';
import type { TypeDefinition } from '../schema/types';
import type { Vocabulary } from '../schema/vocabulary';
import { wordsOf } from '../syntax/reading';
import { Kind, ROOT, type Node, type Span } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';
import type { ScriptFault } from './calls';
import type { OwnSet } from './declared-names';
import type { DiagnosticKind } from './diagnostic';
import type { TextSource } from './lint';
import { missingText } from './missing-texts';
import { holds, relate, related, type Relation } from './relations';
import type { Extras, Report } from './report';
import { Statement, type ScriptIndex } from './statement';

/** Advice on style is alike each time, and must not use up a file's share of diagnostics. */
export const MAX_ADVICE = 10;

/** A statement, or with `at` its key or its value. By default it is the key. */
export type Target = Statement | { statement: Statement; at: Site['at'] };

/** A name of one of the rules' types, as it is spelt, and the key or value that holds it. */
export interface Use {
  type: TypeDefinition;
  name: string;
  statement: Statement;
  at: Site['at'];
}

export interface Definition extends Use {
  /** The whole definition. Its name may be in a field of it. */
  body: Statement;
  instance: Instance;
}

interface RuleList {
  key: string;
  words: string[];
}

const listsOfSections = new WeakMap<RuleSource[], RuleList[]>();

export class RulesView {
  constructor(protected readonly project: Project) {}

  get vocabulary(): Vocabulary {
    return this.project.dialect.vocabulary;
  }

  type(name: string): TypeDefinition | undefined {
    return this.project.rules.types.find((type) => type.name === name);
  }

  /** The entries `key = { word word }` of a top-level block of the rule files. */
  ruleLists(section: string): RuleList[] {
    const sources = this.project.rules.section(section);
    let lists = listsOfSections.get(sources);
    if (!lists) {
      lists = sources.flatMap(({ file: { tree }, node }) =>
        tree.children(node).map((entry) => ({ key: tree.keyText(entry), words: wordsOf(tree, entry) })),
      );
      listsOfSections.set(sources, lists);
    }
    return lists;
  }
}

export class FileView extends RulesView {
  /** The file as a block. */
  readonly root: Statement;

  /** `folder` is in lower case, and ends with a slash. */
  constructor(
    protected readonly index: ScriptIndex,
    readonly folder: string,
  ) {
    super(index.project);
    this.root = new Statement(index, ROOT);
  }

  get file(): SourceFile {
    return this.index.script.file;
  }

  get bytes(): Buffer {
    return this.project.workspace.content(this.file).bytes;
  }

  /** Whether the game and every dependency are loaded, so that a name which nothing defines is wrong. */
  get hasGame(): boolean {
    return this.project.plan.closedWorld;
  }

  /** The top-level blocks, whether or not the rules know them. */
  get blocks(): Statement[] {
    return this.root.children.filter(({ node }) => this.index.tree.kind(node) === Kind.Block);
  }

  /** The statements at any depth whose key, or value, starts with `@`. */
  constantsAt(at: Site['at']): Statement[] {
    const { tree } = this.index;
    const { words } = this.project;
    return this.root.within((node) => words.is(at === 'key' ? tree.key(node) : tree.value(node), Trait.Constant));
  }

  /** Whether a lower layer has a file at the same path. */
  get overridesFile(): boolean {
    this.project.fileAt(this.file.key);
    return this.project.workspace.stack(this.file.key).length > 1;
  }

  /** The statement at a node that `model/` names in this file. */
  statementAt(node: Node): Statement {
    return new Statement(this.index, node);
  }

  isIn(folder: string): boolean {
    return isIn(this.folder, folder);
  }

  /** How many definitions of a name all layers have. */
  countOf({ type, instance }: Definition): number {
    return this.project.count(type.set.id, this.project.names.fold(instance.name));
  }

  /** The files of any layer that define a name of a type, in load order and once for each definition. */
  definers({ set }: TypeDefinition, name: string): { file: SourceFile; spelling: string }[] {
    const { names, index, workspace } = this.project;
    const id = names.id(name);
    if (this.project.count(set.id, id) === 0) return [];
    return index
      .about(id, set.id)
      .map(({ file, spelling }) => ({ file: workspace.files[file], spelling: names.text(spelling) }))
      .sort((a, b) => inLoadOrder(a.file, b.file));
  }

  /** Whether the game's folder of shared constants defines an `@name`. */
  isSharedConstant(name: string): boolean {
    return this.project.has(this.project.sets.constant, this.id(name));
  }

  /** Whether some file has `INJECT:name`, `REPLACE:name` or the like. */
  isAmended(name: string): boolean {
    return this.project.has(this.project.sets.amended, this.id(name));
  }

  /** Calls a function of `model/`. It must read other files only through the look-ups that `Database` records. */
  ask<Rest extends unknown[], Answer>(query: (project: Project, ...rest: Rest) => Answer, ...rest: Rest): Answer {
    return query(this.project, ...rest);
  }

  protected id(name: string | Name): Name {
    return typeof name === 'string' ? this.project.names.id(name) : name;
  }
}

/** For a lint's `facts`. Every definition is known by then, but no fact, rule of a statement or scope. */
export class FactView extends FileView {
  constructor(
    index: ScriptIndex,
    folder: string,
    private readonly facts: FactList,
  ) {
    super(index, folder);
  }

  /** Whether the file is the base game's, whose own use of a word shows that it is right. */
  get isOfGame(): boolean {
    return this.file.layer.origin === 'vanilla';
  }

  /** Puts a name in a set, for `isDeclared` and `nearestIn`. `offset` is where it is written. */
  declare(set: OwnSet, name: string, offset: number = 0): void {
    if (name !== '') this.facts.add(this.id(set), this.project.names.spelling(name), offset);
  }

  /** Says that a subject has some objects or, given none, that it exists. What is undefined is passed over. */
  relate(relation: Relation, subject: string | Name | undefined, ...objects: (string | Name | undefined)[]): void {
    if (subject === undefined) return;
    if (objects.length === 0) relate(this.project, this.facts, relation, this.id(subject));
    for (const object of objects) {
      if (object !== undefined) relate(this.project, this.facts, relation, this.id(subject), this.id(object));
    }
  }
}

export class CheckView extends FileView {
  private readonly advice = new Map<DiagnosticKind, number>();
  private mismatched?: Set<string>;

  /** `faults` starts with those that the rules gave. */
  constructor(
    index: ScriptIndex,
    folder: string,
    private readonly faults: ScriptFault[],
    private readonly results: Report,
  ) {
    super(index, folder);
  }

  report<Args extends object>(kind: DiagnosticKind<Args>, target: Target, args: NoInfer<Args>, extras?: Extras): void {
    const { statement, at } = target instanceof Statement ? { statement: target, at: 'key' as const } : target;
    // What an inline script expands to is shaped for many callers, so its style is not this file's business.
    if (kind.isStyle && (this.isExpanded(statement) || !this.takeAdvice(kind))) return;
    this.faults.push({ kind, args, node: statement.node, at, ...extras });
  }

  /** For a part of a word, or bytes that belong to no statement. */
  reportAt<Args extends object>(kind: DiagnosticKind<Args>, span: Span, args: NoInfer<Args>, extras?: Extras): void {
    if (!kind.isStyle || this.takeAdvice(kind)) this.results.add(kind, span, args, extras);
  }

  private takeAdvice(kind: DiagnosticKind): boolean {
    const given = this.advice.get(kind) ?? 0;
    this.advice.set(kind, given + 1);
    return given < MAX_ADVICE;
  }

  /** For checks that texts share with script. */
  get source(): TextSource {
    return { project: this.project, file: this.file, report: this.results };
  }

  /** Whether the whole game lacks the file at a logical path, and those that it loads in its place. */
  lacksFile(path: string): boolean {
    return this.hasGame && !findFile(this.project, path) && !this.project.gameLacksFilesLike(path);
  }

  /** Counts a name that only the missing game could confirm. */
  leaveUnchecked(): void {
    this.results.unchecked++;
  }

  /** Reports a localisation key in each selected language that lacks it. */
  requireText(key: string, target: Target): void {
    const { membership } = this.project.matcher(Phase.Check);
    const spelling = this.project.names.spelling(key);
    if (membership.localised(spelling) !== Match.No) return;
    for (const language of membership.missingLanguages(spelling)) this.report(missingText, target, { key, language });
  }

  /** The same for the keys that patterns make of a statement's key or value, for which `*` stands in them. */
  requireTexts(statement: Statement | undefined, at: Site['at'], ...patterns: string[]): void {
    const name = at === 'key' ? statement?.keyText : statement?.valueText;
    if (!statement || !name || this.project.words.is(this.id(name), Trait.Dynamic | Trait.Constant | Trait.HasSpace))
      return;
    for (const pattern of patterns)
      this.requireText(
        pattern.replace('*', () => name),
        { statement, at },
      );
  }

  /** The member of a set that a wrong name was probably meant to be. Call it only inside a report's `suggest`. */
  nearest(set: TypeDefinition | 'constant', name: string): string | undefined {
    const { sets } = this.project;
    return this.project
      .matcher(Phase.Check)
      .suggestions.member(set === 'constant' ? sets.constant : set.set.id, this.id(name));
  }

  /** Whether an inline script put it here. */
  isExpanded({ node }: Statement): boolean {
    return this.index.script.expansionOf(node) !== undefined;
  }

  /** Whether the rules already gave this code on a statement. */
  hasMismatch(code: string, { node }: Statement): boolean {
    this.mismatched ??= new Set(this.faults.map((each) => `${each.kind.code} ${each.node}`));
    return this.mismatched.has(`${code} ${node}`);
  }

  /** The objects that `facts` gave a subject, in lower case and sorted. */
  related(relation: Relation, subject: string | Name): string[] {
    const objects = related(this.project, relation, this.id(subject)).map(this.text, this);
    return objects.length > 1 ? objects.sort() : objects;
  }

  holds(relation: Relation, subject: string, object?: string): boolean {
    return holds(this.project, relation, this.id(subject), object === undefined ? undefined : this.id(object));
  }

  /** Whether a file of any layer refers to a definition. The lint must list its type under `tracksUsesOf`. */
  isUsed({ set }: TypeDefinition, name: string): boolean {
    return this.project.has(this.project.sets.used(set.id), this.id(name));
  }

  hasSubtype(type: TypeDefinition, name: string, subtype: Name): boolean {
    const found = type.subtypes.find((each) => each.name === subtype);
    return found !== undefined && this.project.has(found.set.id, this.id(name));
  }

  subtypesOf({ instance }: Definition): readonly Name[] {
    return this.project.subtypes(this.index.script, instance).names;
  }

  /** Whether diagnostics are given for a file: it is the mod's, and not the game's or a dependency's. */
  isChecked(file: SourceFile): boolean {
    return this.project.isReported(file);
  }

  /** Whether a word holds a `$PARAMETER$` or the like, which is filled in later. */
  isDynamic(word: string): boolean {
    return this.project.words.is(this.id(word), Trait.Dynamic);
  }

  /** The text of a name that the rules hold. */
  text(name: Name): string {
    return this.project.names.text(name);
  }
}

export const isIn = (folder: string, outer: string): boolean =>
  folder[outer.length] === '/' && folder.startsWith(outer);
