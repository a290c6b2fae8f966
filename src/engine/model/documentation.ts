import type { Project } from '../resolve/project';
import { FieldKind } from '../schema/field';
import type { Link } from '../schema/links';
import { describedIn } from '../schema/logs';
import { readDocumentation } from '../schema/options';
import type { Block, Rule } from '../schema/rule';
import type { ScopeList } from '../schema/scopes';
import type { Name } from '../base/names';
import { wordsAt } from '../syntax/reading';

const MOST_SCOPES_NAMED = 8;

/** The alias group, such as `effect`, through which a block takes a literal key. Undefined for its own fields. */
export function groupOf(block: Block, key: Name): string | undefined {
  return block.own.literals.has(key) ? undefined : block.groups.find(({ literals }) => literals.has(key))?.name;
}

/** The `###` comment of the first of these rules that has one. */
export function ruleDocumentation(rules: readonly Rule[]): string {
  for (const { source, key } of rules) {
    const text = source && key.kind !== FieldKind.Scope && readDocumentation(source);
    if (text) return text;
  }
  return '';
}

/** What the game's own dump says of a trigger or effect: a sentence, and often its usage below that. */
export function loggedDocumentation({ rules }: Project, group: string | undefined, key: string): string {
  const log = group === 'trigger' || group === 'effect' ? rules.documentation[group] : undefined;
  const entry = log?.get(key.toLowerCase());
  return entry ? describedIn(entry) : '';
}

export function linkDocumentation({ source }: Link): string {
  return source ? (wordsAt(source.file.tree, source.node, 'desc')[0] ?? readDocumentation(source)) : '';
}

export function scopeNames({ rules }: Project, scopes: ScopeList): string {
  const titles = scopes ? Array.from(new Set(scopes), (scope) => rules.scopes.name(scope)) : ['any'];
  return titles.slice(0, MOST_SCOPES_NAMED).join(', ') + (titles.length > MOST_SCOPES_NAMED ? ', …' : '');
}

/** Where any of these overloads may be used. */
export function scopesOfRules(rules: readonly Rule[]): ScopeList {
  return rules.every(({ scopes }) => scopes) ? rules.flatMap(({ scopes }) => scopes ?? []) : undefined;
}
