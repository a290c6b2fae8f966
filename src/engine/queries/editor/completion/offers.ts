import { Fact, Reference } from '../../../index/name-index';
import type { Project } from '../../../project';
import { FieldKind, type Field } from '../../../rules/field';
import type { NameSet } from '../../../rules/name-sets';
import { NO_NAME, type Name } from '../../../syntax/names';
import { Phase, type SourceFile } from '../../../workspace/source-file';
import { Shortlist } from '../shortlist';

export type CompletionKind =
  | 'field'
  | 'command'
  | 'definition'
  | 'keyword'
  | 'member'
  | 'variable'
  | 'constant'
  | 'scope'
  | 'text'
  | 'file'
  | 'folder';

export interface Completion {
  label: string;
  kind: CompletionKind;
  detail?: string;
  /** Plain text. */
  documentation?: string;
  /** In the usual snippet syntax. Without one, the label is what to insert. */
  snippet?: string;
  /** The cursor ends where there is more to choose. */
  continues?: boolean;
}

/** Called only for the few that are shown. `place` counts from 0. */
export type Describe = (label: string, spelling: Name, place: number) => Omit<Completion, 'label'>;

/** Orders the offers that fit the typed text alike. The game's names rank one after the mod's. */
export const enum Rank {
  Required,
  Field,
  Near,
  BuiltIn,
  Defined,
  Scope = 6,
  Other = 8,
  Generated = 10,
}

export interface Offer {
  rank: Rank;
  describe: Describe;
  /** Wrong in this scope, or present as often as it may be. */
  unfit?: boolean;
}

interface Wish extends Offer {
  prefix: Name;
  suffix: Name;
}

export const MOST_COMPLETIONS = 200;

export const plain = (kind: CompletionKind, detail?: string, rank: Rank = Rank.Defined): Offer => ({
  rank,
  describe: () => ({ kind, detail }),
});

/** Gathers what could be written at the cursor. */
export class Offers {
  /** Typing on may bring other or fuller offers. */
  isIncomplete = false;
  private readonly list: Shortlist<Describe>;
  /** By set. All are served by one pass over the facts. */
  private readonly wishes = new Map<Name, Wish[]>();

  constructor(
    readonly project: Project,
    readonly typed: string,
    /** The cursor. What is being typed there is in the index too, and is no offer. */
    private readonly at: { file: SourceFile; offset: number },
  ) {
    this.list = new Shortlist(project.names, typed, MOST_COMPLETIONS);
  }

  name(spelling: Name, { rank, describe, unfit }: Offer): void {
    this.list.add(spelling, rank, describe, unfit);
  }

  words(words: Iterable<string>, offer: Offer): void {
    for (const word of words) this.name(this.project.names.spelling(word), offer);
  }

  /** The names that files put in a set of the index. */
  indexed(set: Name, offer: Offer, prefix: Name = NO_NAME, suffix: Name = NO_NAME): void {
    const known = this.wishes.get(set) ?? [];
    const isKnown = known.some(
      (wish) => wish.prefix === prefix && wish.suffix === suffix && (!wish.unfit || offer.unfit),
    );
    if (!isKnown) this.wishes.set(set, [...known, { ...offer, prefix, suffix }]);
  }

  /** The names of a set that the checked files refer to, defined or not. */
  referred(set: Name, offer: Offer, accepts: (spelling: Name) => boolean = () => true): void {
    for (const file of this.project.workspace.files) {
      const { references } = file;
      for (let i = 0; i < references.length; i += Reference.Width) {
        const name = references[i + Reference.Name];
        if (
          references[i + Reference.Set] === set &&
          accepts(name) &&
          !this.isTyped(file, references[i + Reference.Offset], name)
        )
          this.name(name, offer);
      }
    }
  }

  members(set: NameSet, offer: Offer, prefix: Name = NO_NAME, suffix: Name = NO_NAME): void {
    for (const name of spelledMembers(this.project, set))
      this.name(this.project.names.join(prefix, name, suffix), offer);
    if (set.fromScript) this.indexed(set.id, offer, prefix, suffix);
    if (prefix === NO_NAME && suffix === NO_NAME) for (const field of set.templates) this.template(field, offer);
  }

  /** Those with two sets in them are left out: they would be tens of thousands. */
  template(field: Field, offer: Offer): void {
    const parts = field.kind === FieldKind.Template ? (field.parts as Field[]) : [field];
    const at = parts.findIndex(({ set }) => set);
    if (parts.filter(({ set }) => set).length !== 1) return;
    const text = (part: Field | undefined): Name => this.project.names.spelling(part?.text ?? '');
    this.members(parts[at].set as NameSet, offer, text(parts[at - 1]), text(parts[at + 1]));
  }

  take(): Completion[] {
    if (this.wishes.size > 0) this.grantWishes();
    const taken = this.list
      .take()
      .map(({ label, spelling, value }, place) => ({ label, ...value(label, spelling, place) }));
    this.isIncomplete ||= this.list.isCut;
    return taken;
  }

  private grantWishes(): void {
    const { workspace } = this.project;
    for (const file of workspace.files) {
      if (!file.loaded) continue;
      this.grant(file, file.facts[Phase.Define]);
      this.grant(file, file.facts[Phase.Collect]);
    }
  }

  private isTyped(file: SourceFile, start: number, name: Name): boolean {
    const { at } = this;
    return file === at.file && start <= at.offset && at.offset <= start + this.project.names.length(name) + 1;
  }

  private grant(file: SourceFile, facts: Int32Array): void {
    const { names } = this.project;
    const isLower = Number(file.layer.origin !== 'workspace');
    let set = -1;
    let wishes: Wish[] | undefined;
    for (let i = 0; i < facts.length; i += Fact.Width) {
      if (facts[i + Fact.Set] !== set) wishes = this.wishes.get((set = facts[i + Fact.Set]));
      if (!wishes || this.isTyped(file, facts[i + Fact.Offset], facts[i + Fact.Name])) continue;
      for (const { prefix, suffix, rank, describe, unfit } of wishes) {
        this.list.add(names.join(prefix, facts[i + Fact.Name], suffix), rank + isLower, describe, unfit);
      }
    }
  }
}

const spellings = new WeakMap<NameSet, Name[]>();

/** A set keeps its listed members folded. This gives them as the rules spell them. */
function spelledMembers({ names }: Project, set: NameSet): Name[] {
  let spelled = spellings.get(set);
  if (!spelled) {
    const { source } = set;
    const written = source?.file.tree.children(source.node).map((node) => source.file.tree.valueSpelling(node)) ?? [];
    const byFolded = new Map(written.map((name) => [names.fold(name), name]));
    spellings.set(set, (spelled = Array.from(set.fixed, (name) => byFolded.get(name) ?? name)));
  }
  return spelled;
}
