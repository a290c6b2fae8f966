/**
 * What a definition does that matters to others, as a list of steps. They are kept among the file's facts, so
 * following a call reads no script, and an edit that leaves the steps alone concerns no other file.
 *
 *     pay = { capital = { save_scope_as = seat } add_gold = $SUM$ other = yes }
 *
 * gives: save `seat` as a state; need a country as THIS; call `other` on THIS; take the parameter `SUM`.
 */
import { mix } from '../../base/hash';
import { NameMap } from '../../base/name-map';
import { NO_NAME, type Name, type Names } from '../../base/names';
import { Fact, type FactList } from '../../db/name-index';
import { Phase } from '../../db/summary';
import type { Project } from '../../resolve/project';
import { ANY_SCOPE, type Scope, type ScopeList } from '../../schema/scopes';
import type { SourceFile } from '../../vfs/source-file';

export const enum Action {
  /** Starts a body. The subject is the scope that the rules give it. */
  Start,
  /** The subject, a holder, must be one of the scopes in `detail`. */
  Need,
  /** The subject is a saved scope, and `detail` is the holder or scope that is saved. */
  Save,
  Read,
  /** Tests whether a saved scope exists. */
  Test,
  /** Runs the subject in place, on the holder or scope in `detail`. What that saves stays saved. */
  Call,
  /** The same for an event or on_action, which gets a copy of the saved scopes. */
  Fire,
  /** `detail` is the name as it is spelt. Arguments follow their call. */
  Parameter,
  Argument,
  /** Writes the subject, a flag. */
  Set,
  /** The game tests this event by itself, so nothing needs to fire it. */
  Poll,
}

export const enum Mark {
  None = 0,
  /** It stands in a branch. Of a parameter: a call may leave it out. */
  Optional = 1 << 4,
  /** Of a save: it ends with the effect. Of a firing: it happens later. Of a call or parameter: not all are known. */
  Loose = 1 << 5,
}
const CALLED = ['event', 'scripted_effect', 'scripted_trigger', 'scripted_modifier'];
/** The game gives all of these the same few saved scopes, which its own show. */
export const INTERACTION = 'character_interaction';
const ACTION_MASK = 15;
const DETAIL_SHIFT = 6;

export interface Step {
  action: Action;
  subject: Name;
  detail: Name;
  marks: Mark;
  offset: number;
}

export const isCall = (action: Action): boolean => action === Action.Call || action === Action.Fire;

/** One definition, in one file. */
export interface Body {
  key: Name;
  file: SourceFile;
  /** The offset of its name. */
  start: number;
  /** The scope that the rules give it. */
  root: Name;
  steps: Step[];
}

/** The names that steps use. None can be a word of script, so a change to them makes no file be resolved again. */
export class FlowNames {
  /** A holder stands for a scope whose type depends on the caller: THIS at the start, ROOT, or a saved scope. */
  readonly self: Name;
  readonly root: Name;
  /** The set of saved scopes that something saves, and of those that the game's own script reads. */
  readonly everSaved: Name;
  readonly readByGame: Name;
  readonly readByInteractions: Name;
  readonly everRead: Name;
  /** Under these, the index lists the names that are saved, or called, with a parameter in them. */
  readonly savedPatterns: Name;
  readonly calledPatterns: Name;
  private readonly savedMark: Name;
  private readonly callersMark: Name;
  private readonly scopesMark: Name;
  private readonly kinds = new NameMap<string>();
  private readonly scopes = new NameMap<Scope[]>();
  private readonly marks = new Map<string, Name>();
  private readonly lists = new Map<Scope | ScopeList, Name>();

  constructor(private readonly names: Names) {
    this.self = names.id('{this}');
    this.root = names.id('{root}');
    this.everSaved = names.id('{saved}');
    this.readByGame = names.id('{read by game}');
    this.readByInteractions = names.id('{read by interactions}');
    this.everRead = names.id('{read}');
    this.savedPatterns = names.id('{saved patterns}');
    this.calledPatterns = names.id('{called patterns}');
    this.savedMark = names.id('{scope}');
    this.callersMark = names.id('{callers}');
    this.scopesMark = names.id('{is}');
  }

  /** `owner` is the file of a definition that no other file sees. */
  key(kind: string, name: Name, owner?: SourceFile): Name {
    const { names } = this;
    let mark = owner ? names.id(`{${kind} ${owner.key.replaceAll('}', '')}}`) : this.marks.get(kind);
    if (mark === undefined) this.marks.set(kind, (mark = names.id(`{${kind}}`)));
    return names.join(mark, names.fold(name));
  }

  saved(name: Name): Name {
    return this.names.join(this.savedMark, this.names.fold(name));
  }

  isSaved(holder: Name): boolean {
    return this.names.startsWith(holder, this.savedMark);
  }

  callersOf(key: Name): Name {
    return this.names.join(this.callersMark, key);
  }

  /** Of a key: `event`, `scripted_effect` and so on. */
  kindOf(key: Name): string {
    return this.kinds.get(key) ?? this.kinds.set(key, /^\{([^ }]*)/.exec(this.names.text(key))?.[1] ?? '');
  }

  /** Whether a definition has saved scopes only from its callers. The game itself starts the others. */
  isCallable(key: Name): boolean {
    return CALLED.includes(this.kindOf(key));
  }

  /** Of a key or a saved scope: its name in script, in lower case. */
  textOf(key: Name): string {
    return this.names.text(key).replace(/^[^}]*\}/, '');
  }

  ofScopes(scopes: Scope | ScopeList): Name {
    if (scopes === undefined || scopes === ANY_SCOPE) return NO_NAME;
    let name = this.lists.get(scopes);
    if (name === undefined) this.lists.set(scopes, (name = this.names.id(`{is}${String(scopes)}`)));
    return name;
  }

  /** Undefined for a holder, and for a scope that is not known. */
  scopesIn(name: Name): ScopeList {
    if (!this.names.startsWith(name, this.scopesMark)) return undefined;
    return this.scopes.get(name) ?? this.scopes.set(name, this.textOf(name).split(',').map(Number));
  }
}

const flowNames = new WeakMap<Names, FlowNames>();

export function flowNamesOf({ names }: Project): FlowNames {
  if (!flowNames.has(names)) flowNames.set(names, new FlowNames(names));
  return flowNames.get(names) as FlowNames;
}

/**
 * Only the start is indexed, and its hash stands for the steps. `repeat` counts the earlier bodies of the file with
 * this key, so that the hash notices any change of order.
 */
export function writeBody(facts: FactList, { key, start, root, steps }: Body, repeat: number): void {
  const first = facts.length;
  facts.add(root || key, key, start);
  let hash = repeat + 1;
  for (const { action, subject, detail, marks, offset } of steps) {
    const packed = action | marks | (detail << DETAIL_SHIFT);
    hash = mix(mix(hash, subject), packed);
    facts.add(NO_NAME, subject, offset, packed);
  }
  facts.items[first + Fact.Detail] = Action.Start | (hash << DETAIL_SHIFT) | Mark.Optional;
}

const decoded = new WeakMap<Int32Array, Body[]>();

/** The bodies of a file as its last check found them. The caller records what it depends on. */
export function bodiesIn(project: Project, file: SourceFile): Body[] {
  const facts = project.summary(file).facts[Phase.Check];
  let bodies = decoded.get(facts);
  // After a game's first load, its files share their facts with those of the project that loaded it.
  if (bodies && (bodies.length === 0 || bodies[0].file === file)) return bodies;
  decoded.set(facts, (bodies = []));
  for (let i = 0; i < facts.length; i += Fact.Width) {
    const set = facts[i + Fact.Set];
    const name = facts[i + Fact.Name];
    const offset = facts[i + Fact.Offset];
    const packed = facts[i + Fact.Detail];
    const action: Action = packed & ACTION_MASK;
    // The facts of other kinds have no detail.
    if (packed === 0) continue;
    const marks: Mark = packed & (Mark.Optional | Mark.Loose);
    if (action === Action.Start)
      bodies.push({ key: name, file, start: offset, root: set === name ? NO_NAME : set, steps: [] });
    else bodies.at(-1)?.steps.push({ action, subject: name, detail: packed >>> DETAIL_SHIFT, marks, offset });
  }
  return bodies;
}
