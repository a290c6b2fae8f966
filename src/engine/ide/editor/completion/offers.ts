import { NO_NAME, type Name } from '../../../base/names';
import { eachDeclaration, filesDeclaring } from '../../../model/declarations';
import { eachReference } from '../../../model/references';
import type { Project } from '../../../resolve/project';
import { FieldKind, type Field } from '../../../schema/field';
import type { NameSet } from '../../../schema/name-sets';
import { Trait } from '../../../syntax/words';
import type { SourceFile } from '../../../vfs/source-file';
import { Shortlist } from '../shortlist';
import { namesUsedElsewhere } from './used-names';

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
  Guessed = 12,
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

const MOST_COMPLETIONS = 200;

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

  private readonly guesses = new Map<Name, Offer & { definedIn: Name }>();

  constructor(
    readonly project: Project,
    readonly typed: string,
    /** The cursor. What is being typed there is in the index too, and is no offer. */
    readonly at: { file: SourceFile; offset: number },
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

  /** The names of a set that the checked files refer to, and that are not in the set `definedIn`. */
  undefinedIn(set: Name, definedIn: Name, offer: Offer): void {
    if (!this.guesses.has(set)) this.guesses.set(set, { ...offer, definedIn });
  }

  members(set: NameSet, offer: Offer, prefix: Name = NO_NAME, suffix: Name = NO_NAME): void {
    for (const name of spelledMembers(this.project, set)) this.name(this.joined(prefix, name, suffix), offer);
    if (set.fromScript) this.indexed(set.id, offer, prefix, suffix);
    if (prefix !== NO_NAME || suffix !== NO_NAME) return;
    for (const field of set.templates) this.template(field, offer);
    // Without the game, what the mod uses is the best guess at what the game defines.
    const { id } = set.base ?? set;
    if (set.fromScript && !this.project.plan.closedWorld) this.undefinedIn(id, id, { ...offer, rank: Rank.Guessed });
  }

  /** With two sets there would be tens of thousands, so the first must have been typed. */
  template(field: Field, offer: Offer): void {
    const { names, index } = this.project;
    const parts = field.kind === FieldKind.Template ? (field.parts as Field[]) : [field];
    const [first, second, third] = parts.flatMap(({ set }, at) => (set ? [{ set, at }] : []));
    if (!first || third) return;
    const text = (at: number): string => (parts[at]?.set ? '' : (parts[at]?.text ?? ''));
    const [lead, between] = [text(first.at - 1), text(first.at + 1)];
    if (!second) return this.members(first.set, offer, names.spelling(lead), names.spelling(between));
    const typed = this.typed.toLowerCase();
    if (between === '' || !typed.startsWith(lead)) return;
    for (let end = typed.indexOf(between, lead.length + 1); end > 0; end = typed.indexOf(between, end + 1)) {
      const member = names.id(typed.slice(lead.length, end));
      if (!first.set.fixed.has(member) && !index.has(first.set.id, member)) continue;
      this.members(
        second.set,
        offer,
        names.spelling(typed.slice(0, end) + between),
        names.spelling(text(second.at + 1)),
      );
    }
    this.isIncomplete = true;
  }

  take(): Completion[] {
    if (this.wishes.size > 0) this.grantWishes();
    if (this.guesses.size > 0) this.addGuesses();
    const taken = this.list
      .take()
      .map(({ label, spelling, value }, place) => ({ label, ...value(label, spelling, place) }));
    this.isIncomplete ||= this.list.isCut;
    return taken;
  }

  private grantWishes(): void {
    const { project, wishes } = this;
    const files = filesDeclaring(project, wishes.keys());
    eachDeclaration(project, { sets: wishes, files }, (set, name, file, start) => {
      if (this.isTyped(file, start, name)) return;
      const isLower = Number(file.layer.origin !== 'workspace');
      for (const { prefix, suffix, rank, describe, unfit } of wishes.get(set) as Wish[])
        this.list.add(this.joined(prefix, name, suffix), rank + isLower, describe, unfit);
    });
  }

  /** Names that the checked files use and nothing declares, which the missing game may have. */
  private addGuesses(): void {
    const { project, guesses } = this;
    const { file } = this.at;
    const offer = (set: Name, name: Name): void => {
      const guess = guesses.get(set);
      if (!guess || project.index.hasSpelling(guess.definedIn, name)) return;
      if (!project.words.is(name, Trait.Dynamic)) this.name(name, guess);
    };
    const elsewhere = namesUsedElsewhere(project, [...guesses.keys()], file);
    for (const set of guesses.keys()) for (const name of elsewhere.get(set) ?? []) offer(set, name);
    if (project.isReported(file))
      eachReference(project, file, (set, name, start) => this.isTyped(file, start, name) || offer(set, name));
  }

  /** `NO_NAME`, which is never listed, for one that would not fit. */
  private joined(prefix: Name, name: Name, suffix: Name): Name {
    if (prefix === NO_NAME && suffix === NO_NAME) return name;
    return this.list.mayFit(prefix, name, suffix) ? this.project.names.join(prefix, name, suffix) : NO_NAME;
  }

  private isTyped(file: SourceFile, start: number, name: Name): boolean {
    const { at } = this;
    return file === at.file && start <= at.offset && at.offset <= start + this.project.names.length(name) + 1;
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
