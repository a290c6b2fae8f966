/** What single words and rules mean for the flow of scopes. Each is worked out once. */
import { Byte } from '../../base/byte';
import { NO_INTS } from '../../base/int-list';
import { NameMap } from '../../base/name-map';
import { grown, NO_NAME, type Name } from '../../base/names';
import type { Project } from '../../resolve/project';
import { FieldKind } from '../../schema/field';
import type { Overloads } from '../../schema/rule';
import type { ScopeList } from '../../schema/scopes';
import { Trait } from '../../syntax/words';
import { flowNamesOf, type FlowNames } from './steps';

export const enum Role {
  None,
  /** What it holds runs whenever the block around it does. */
  Transparent,
  /** What it holds may not run, or need not be true. */
  Branch,
  Iterator,
  Save,
  TemporarySave,
  /** Its value is a name that the game saves a scope under, as for an interaction's option. */
  Declaration,
  /** Its value is a chain that may not exist. */
  Exists,
  /** Its value is the bare name of a saved scope that may not exist. */
  ExistsByName,
  /** The script asks what type its scope has, so it serves several. */
  TypeTest,
  Fire,
  Delay,
}

const ROLES: [RegExp, Role][] = [
  [/^trigger_event/, Role.Fire],
  [
    /^(and|hidden_effect|hidden_trigger|immediate|after|effect|option|events|on_actions|\w+_event|custom_tooltip|custom_description)$/,
    Role.Transparent,
  ],
  [/^(\w*if|\w*else|or|nor|not|nand|while|switch|random|(locked_)?random_list|limit)$/, Role.Branch],
  [/^(any|every|random|ordered|all|count)_/, Role.Iterator],
  [/^save_temporary_\w*as$/, Role.TemporarySave],
  [/^save_\w*(_as|scope|target)$/, Role.Save],
  [/^(send_option|saved_scopes|item)$/, Role.Declaration],
  [/^exists$/, Role.Exists],
  [/^(has_(saved_)?(global_)?event_target|clear_saved_scope|clear_(global_)?event_target)$/, Role.ExistsByName],
  [/^(is_scope_type|scope_type|is_scope_valid)$/, Role.TypeTest],
  [/^(days|weeks|months|years)$/, Role.Delay],
];
const ANY_ROLE = new RegExp(ROLES.map(([{ source }]) => source).join('|'));
const SAVED = /(?<![\w$])(?:scope|event_target):([^.?|:^()\s,'\]]+)(\?)?/g;

export interface FlowWord {
  role: Role;
  namesFlag: boolean;
  isDynamic: boolean;
  /** The saved scopes that it names. */
  reads: { saved: Name; isTested: boolean }[];
  /** The holder that the chain starts from, if it names one, and whether the chain is no more than that. */
  holder: Name;
  isHolder: boolean;
  /** The scopes that the first link after the holder takes. */
  inputs: ScopeList;
}

/** What nearly every word means. */
const PLAIN: FlowWord = {
  role: Role.None,
  namesFlag: false,
  isDynamic: false,
  reads: [],
  holder: NO_NAME,
  isHolder: false,
  inputs: undefined,
};

export class FlowWords {
  /** By name: 1 more than its place in `meanings`. */
  private places = NO_INTS;
  private readonly meanings = [PLAIN];
  private readonly kinds = new NameMap<string>();
  private readonly sets = new Map<string, Name>();
  private readonly flow: FlowNames;
  private readonly root: Name;

  constructor(private readonly project: Project) {
    this.flow = flowNamesOf(project);
    this.root = project.names.id('root');
  }

  /** Takes a folded word. */
  of(word: Name): FlowWord {
    if (word >= this.places.length) this.places = grown(this.places, this.project.names.count);
    if (this.places[word] === 0) {
      const meaning = this.read(word);
      this.places[word] = meaning === PLAIN ? 1 : this.meanings.push(meaning);
    }
    return this.meanings[this.places[word] - 1];
  }

  /** The same where only the holder and the reads matter. That spares reading the paths, ids and keys of a whole game. */
  ofValue(word: Name): FlowWord {
    const { names, words } = this.project;
    return words.is(word, Trait.HasColon) || names.startsWith(word, this.root) ? this.of(word) : PLAIN;
  }

  /** The scopes in which any overload of a key works, and those that any takes as its value. */
  acceptedBy(overloads: Overloads): NonNullable<Overloads['accepted']> {
    if (!overloads.accepted) {
      const targets = overloads.leaves.map(({ value }) => (value.kind === FieldKind.Scope ? value.scopes : undefined));
      const scopes = overloads.all.map((rule) => rule.scopes);
      overloads.accepted = { scopes: this.flow.ofScopes(union(scopes)), targets: this.flow.ofScopes(union(targets)) };
    }
    return overloads.accepted;
  }

  /** What kind of callable thing a set's members are, or '' for none. */
  kindOf(set: Name): string {
    const known = this.kinds.get(set);
    if (known !== undefined) return known;
    const { rules, dialect } = this.project;
    const name = rules.typeOfSet.get(set)?.name ?? '';
    const kind = /^(?:event_)?(scripted_(?:effect|trigger|modifier))$|^(event|on_action|script_value)$/.exec(name);
    return this.kinds.set(set, kind?.[1] ?? kind?.[2] ?? (dialect.vocabulary.inheritScopes?.[name] ? name : ''));
  }

  setOf(kind: string): Name {
    let id = this.sets.get(kind);
    if (id === undefined) this.sets.set(kind, (id = this.project.rules.sets.get('type', kind).id));
    return id;
  }

  private read(word: Name): FlowWord {
    const { names, rules, words } = this.project;
    if (words.is(word, Trait.Number)) return PLAIN;
    const text = names.text(word);
    const role = ANY_ROLE.test(text) ? (ROLES.find(([pattern]) => pattern.test(text))?.[1] ?? Role.None) : Role.None;
    const isDynamic = words.is(word, Trait.Dynamic);
    if (role === Role.None && !isDynamic && !/scope:|event_target:|^root\b|flag$/.test(text)) {
      const dot = names.indexOf(word, Byte.Dot);
      if (!rules.links.named.has(dot < 0 ? word : names.slice(word, 0, dot))) return PLAIN;
    }
    const reads = Array.from(text.matchAll(SAVED))
      .filter(([, name]) => !/[$[@]/.test(name))
      .map(([, name, mark]) => ({ saved: this.flow.saved(names.id(name)), isTested: mark !== undefined }));
    const [head, ...rest] = text.split('.');
    const isSaved = reads.length > 0 && /^(scope|event_target):[\w-]+\??$/.test(head);
    const holder = isSaved ? reads[0].saved : head === 'root' ? this.flow.root : NO_NAME;
    const links = rules.links.named.get(names.id(holder ? (rest[0] ?? '') : head));
    const isHolder = holder !== NO_NAME && rest.length === 0;
    return {
      role,
      namesFlag: text.endsWith('flag'),
      isDynamic,
      reads,
      holder,
      isHolder,
      inputs: links && union(links.map(({ inputs }) => inputs)),
    };
  }
}

function union(lists: readonly ScopeList[]): ScopeList {
  if (lists.length === 0 || lists.includes(undefined)) return undefined;
  return [...new Set(lists.flatMap((list) => list ?? []))].sort((a, b) => a - b);
}

const ofProjects = new WeakMap<Project, FlowWords>();

export function flowWordsOf(project: Project): FlowWords {
  if (!ofProjects.has(project)) ofProjects.set(project, new FlowWords(project));
  return ofProjects.get(project) as FlowWords;
}
