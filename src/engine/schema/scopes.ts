import { keyOf, wordsAt, wordsOf } from '../syntax/reading';
import type { Node, Tree } from '../syntax/tree';

/** An index into a {@link ScopeTable}. */
export type Scope = number;
/** Unknown, so it satisfies and is satisfied by every scope. */
export const ANY_SCOPE: Scope = 0;
/** The scopes that something accepts; undefined accepts all. */
export type ScopeList = readonly Scope[] | undefined;

export interface ScopeInfo {
  title: string;
  aliases: string[];
  parents: Scope[];
  dataTypeName?: string;
  /** It stands for one of several scopes, so nothing can be said to refuse it. */
  isUnion?: boolean;
}

export interface ScopeReplacement {
  current?: Scope;
  root?: Scope;
  froms: Scope[];
  previous: Scope[];
}

const UNLIMITED = new Set(['any', 'all', 'none', 'no_scope']);

export class ScopeTable {
  readonly all: ScopeInfo[] = [{ title: 'any', aliases: ['any'], parents: [] }];
  private readonly byAlias = new Map<string, Scope>();
  private readonly groups = new Map<string, string[]>();

  declare(tree: Tree, block: Node): void {
    const entries = tree.children(block).filter((entry) => tree.hasBody(entry));
    const declared = entries.map((entry) => {
      const [title, aliases] = [tree.keyText(entry), wordsAt(tree, entry, 'aliases')];
      if (aliases.length > 0) return this.add(title, aliases);
      // Some rules give only titles, and some of those twice.
      return this.byAlias.has(title.toLowerCase()) ? this.all[this.find(title)] : this.add(title, [title]);
    });
    entries.forEach((entry, index) => {
      declared[index].parents = wordsAt(tree, entry, 'is_subscope_of').map((name) => this.find(name));
      declared[index].dataTypeName = wordsAt(tree, entry, 'data_type_name')[0];
    });
  }

  declareDefaults(scopes: string): void {
    for (const aliases of scopes.split(' ').filter(Boolean)) this.add(aliases.split('/')[0], aliases.split('/'));
  }

  declareGroups(tree: Tree, block: Node): void {
    for (const entry of tree.children(block)) this.groups.set(keyOf(tree, entry), wordsOf(tree, entry));
  }

  /** An unknown name means any scope. */
  find(alias: string): Scope {
    return this.byAlias.get(alias.toLowerCase()) ?? ANY_SCOPE;
  }

  list(aliases: readonly string[]): ScopeList {
    const scopes = aliases.map((alias) => this.find(alias));
    return scopes.length === 0 || scopes.includes(ANY_SCOPE) ? undefined : [...new Set(scopes)];
  }

  group(name: string): string[] | undefined {
    return this.groups.get(name.toLowerCase());
  }

  satisfies(scope: Scope, accepted: ScopeList): boolean {
    if (scope === ANY_SCOPE || accepted === undefined) return true;
    for (let i = 0; i < accepted.length; i++) if (accepted[i] === scope) return true;
    return this.standsIn(scope, accepted);
  }

  name(scope: Scope): string {
    return this.all[scope].aliases[0] ?? this.all[scope].title;
  }

  private standsIn(scope: Scope, accepted: readonly Scope[]): boolean {
    const { isUnion, parents } = this.all[scope];
    return isUnion === true || parents.some((parent) => accepted.includes(parent));
  }

  private add(title: string, aliases: string[]): ScopeInfo {
    const info: ScopeInfo = { title, aliases, parents: [] };
    const scope = this.all.push(info) - 1;
    for (const alias of aliases.map((word) => word.toLowerCase())) {
      if (!UNLIMITED.has(alias)) this.byAlias.set(alias, scope);
    }
    return info;
  }
}

/** ROOT, the FROMs and the stack under THIS. Equal paths give the same object, so walking allocates nothing. */
export class ScopeContext {
  private readonly pushed: (ScopeContext | undefined)[] = [];
  private replaced?: Map<ScopeReplacement, ScopeContext> = undefined;

  constructor(
    readonly current: Scope = ANY_SCOPE,
    readonly root: Scope = ANY_SCOPE,
    readonly froms: readonly Scope[] = [],
    readonly previous?: ScopeContext,
  ) {}

  push(scope: Scope): ScopeContext {
    return (this.pushed[scope] ??= new ScopeContext(scope, this.root, this.froms, this));
  }

  replace(replacement: ScopeReplacement): ScopeContext {
    let context = (this.replaced ??= new Map()).get(replacement);
    if (!context) {
      const { current = this.current, root = this.root, froms, previous } = replacement;
      const stacked = (below: ScopeContext | undefined, scope: Scope): ScopeContext =>
        new ScopeContext(scope, root, froms, below);
      context = stacked(previous.reduceRight(stacked, undefined), current);
      this.replaced.set(replacement, context);
    }
    return context;
  }

  /** `from(1)` is FROM. */
  from(depth: number): Scope {
    return this.froms[depth - 1] ?? ANY_SCOPE;
  }

  /** `prev(1)` is PREV. */
  prev(depth: number): Scope {
    return depth === 0 ? this.current : (this.previous?.prev(depth - 1) ?? ANY_SCOPE);
  }
}
