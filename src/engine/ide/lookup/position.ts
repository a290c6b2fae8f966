/** The scopes at a position, how they came about, and what could be written there. */
import { Phase } from '../../db/summary';
import { declarationsOf } from '../../model/declarations';
import { enclosingDefinition } from '../../model/definitions';
import { type FilePosition, symbolAtPosition, type SymbolAtPosition } from '../../model/position';
import { usesOf } from '../../model/uses';
import { Flow } from '../../model/flow/flow';
import { Ending } from '../../resolve/chains';
import { Match } from '../../resolve/match';
import type { Project } from '../../resolve/project';
import type { Rule } from '../../schema/rule';
import { ANY_SCOPE, type Scope, type ScopeContext, type ScopeList } from '../../schema/scopes';
import { completion } from '../editor/completion/complete';
import { cursorAt } from '../editor/completion/cursor';
import type { Completion } from '../editor/completion/offers';
import { scopeTitle } from '../rulebook/entries';
import { clip, lineAt, notInModel, siteAt, type Miss } from '../answer';

interface ScopeStack {
  thisScope: string;
  root: string;
  prevChain: string[];
  fromChain: string[];
}

interface EventTarget {
  name: string;
  scope: string;
  alternatives: string[];
  certainty: 'project_unique' | 'inferred' | 'ambiguous' | 'unresolved';
  definitions: { scope: string; file: string; line: number; column: number }[];
}

export interface ScopeReport extends ScopeStack {
  definition?: string;
  /** The blocks around the position at which the scope changes, outermost first. */
  trail: { key: string; line: number; scope: string }[];
  /** The trigger, effect or link at the position. */
  statement?: { key: string; allowedScopes: string[]; validHere: boolean; entersScope?: string };
  /** For a word such as `owner.capital_scope`: where each step leads, up to one that cannot be taken. */
  chain?: { step: string; from: string; to?: string; needs?: string[] }[];
  /** So that the caller sees whether it counted lines as meant. */
  lineText: string;
  eventTarget: EventTarget | null;
  /** Those that this definition saves, or that script saves on some way to it. */
  savedScopes?: { name: string; scopes: string[] }[];
  scopeInference: {
    kind: string;
    candidates: string[];
    resolvedScope: string;
    certainty: string;
    evidence: string[];
  } | null;
}

const MOST_SAVES = 12;
const MOST_SAVED_SCOPES = 40;
const MOST_STEPS = 20;
const TARGET = /^(?:hidden:)?(?:event_target|scope):([^.?@|]+)/i;

function stackOf(project: Project, context: ScopeContext): ScopeStack {
  const title = (scope: Scope): string => scopeTitle(project, scope);
  const prevChain = [];
  for (let below = context.previous; below; below = below.previous) prevChain.push(title(below.current));
  return {
    thisScope: title(context.current),
    root: title(context.root),
    prevChain,
    fromChain: context.froms.map(title),
  };
}

/** Null where no rule gives a scope: outside every definition, or in a file without rules. */
export function scopeAt(project: Project, at: FilePosition): ScopeReport | Miss | null {
  const here = symbolAtPosition(project, at);
  if (here?.file.kind !== 'script') return notInModel();
  const { file, walk, blocks, visit, offset } = here;
  if (!walk || (!walk.top && !visit && !blocks.some((node) => walk.visitOf(node)))) return null;
  const tree = project.tree(file);
  const trail = blocks.flatMap((node, depth) => {
    const { inner, context } = walk.visitOf(node) ?? {};
    if (!inner || (depth > 0 && inner === context)) return [];
    return [
      {
        key: tree.keyText(node),
        line: lineAt(project, file, tree.start(node)),
        scope: scopeTitle(project, inner.current),
      },
    ];
  });
  // On a definition's own key, the scope that is meant is the one that it starts in.
  const context = visit && !visit.block && visit.inner ? visit.inner : here.context;
  const holder = enclosingDefinition(project, file, offset);
  const words = [here.word?.spelling, ...blocks.map((node) => tree.keySpelling(node)).reverse()];
  const target = words.map((word) => word && TARGET.exec(project.names.text(word))?.[1]).find(Boolean);
  const set = holder?.instance.type.set;
  const inferred =
    set && context.current === ANY_SCOPE && trail.length <= 1
      ? new Flow(project).scopesOf(set, project.names.fold(holder.name))
      : undefined;
  const savedScopes = new Flow(project)
    .savedAt(file, offset)
    .map(({ name, scopes = [ANY_SCOPE] }) => ({ name, scopes: scopes.map((scope) => scopeTitle(project, scope)) }));
  const candidates = inferred?.map((scope) => scopeTitle(project, scope));
  return {
    ...stackOf(project, context),
    definition: holder?.id,
    trail,
    statement: statementAt(project, here),
    chain: chainAt(project, here),
    lineText: clip(project.lines(file).lineText(at.position.line).trim(), 160),
    eventTarget: target ? eventTarget(project, target, savedScopes) : null,
    savedScopes: savedScopes.length > 0 ? savedScopes.slice(0, MOST_SAVED_SCOPES) : undefined,
    scopeInference: candidates
      ? {
          kind: set?.name ?? '',
          candidates,
          resolvedScope: candidates.length === 1 ? candidates[0] : 'any',
          certainty: candidates.length === 1 ? 'inferred' : 'ambiguous',
          evidence: ['It runs in its caller’s scope, and these are the scopes in which all that it holds is valid.'],
        }
      : null,
  };
}

function statementAt(project: Project, { visit, word, file }: SymbolAtPosition): ScopeReport['statement'] {
  if (!visit?.block || !word) return undefined;
  const { rules } = project;
  const tree = project.tree(file);
  const key = tree.key(word.node);
  const overloads: Rule[] | undefined = visit.block.literal(key)?.all;
  const callable = visit.rule?.key.set;
  const lists: ScopeList[] = overloads?.map(({ scopes }) => scopes) ??
    rules.links.named.get(key)?.map(({ inputs }) => inputs) ?? [
      (callable && new Flow(project).scopesOf(callable, key)) ?? visit.rule?.scopes,
    ];
  const allowed = lists.includes(undefined) ? undefined : [...new Set(lists.flatMap((list) => list ?? []))];
  return {
    key: tree.keyText(word.node),
    allowedScopes: (allowed ?? [ANY_SCOPE]).map((scope) => scopeTitle(project, scope)),
    validHere: rules.scopes.satisfies(visit.context.current, allowed),
    entersScope: visit.inner && visit.inner !== visit.context ? scopeTitle(project, visit.inner.current) : undefined,
  };
}

function chainAt(project: Project, { word, context }: SymbolAtPosition): ScopeReport['chain'] {
  if (!word) return undefined;
  const { names } = project;
  const { chains } = project.matcher(Phase.Check);
  const steps = names.text(word.spelling).split('.');
  const chain: NonNullable<ScopeReport['chain']> = [];
  for (const [index, step] of steps.slice(0, MOST_STEPS).entries()) {
    const ending = chains.resolve(names.spelling(steps.slice(0, index + 1).join('.')), context, false);
    const from = chain.at(-1)?.to ?? scopeTitle(project, context.current);
    if (ending === Ending.WrongScope) {
      const needs = new Set(chains.step.links.flatMap(({ inputs }) => inputs ?? []));
      return [...chain, { step, from, needs: Array.from(needs, (scope) => scopeTitle(project, scope)) }];
    }
    if (ending !== Ending.Scope || chains.certainty !== Match.Yes) break;
    chain.push({ step, from, to: scopeTitle(project, chains.scope) });
  }
  return chain.length > 0 ? chain : undefined;
}

function eventTarget(project: Project, name: string, saved: ScopeReport['savedScopes']): EventTarget {
  const definitions = ['event_target', 'global_event_target'].flatMap((kind) => {
    const symbol = { set: project.rules.sets.get('value', kind).id, name: project.names.spelling(name) };
    const savers = declarationsOf(project, symbol)
      .slice(0, MOST_SAVES)
      .map(({ file }) => file);
    return [...usesOf(project, symbol, [...new Set(savers)])].flatMap(({ role, file, statement, visit }) => {
      if (role !== 'write' || !statement) return [];
      return { scope: scopeTitle(project, visit?.context.current), ...siteAt(project, file, statement.start) };
    });
  });
  const reaching = saved?.find((each) => each.name.toLowerCase() === name.toLowerCase())?.scopes;
  const alternatives = reaching ?? [...new Set(definitions.map(({ scope }) => scope))];
  const isUnique = alternatives.length === 1 && alternatives[0] !== 'any';
  const isSameEverywhere = definitions.every(({ scope }) => scope === alternatives[0]);
  const certainty = isUnique
    ? isSameEverywhere
      ? 'project_unique'
      : 'inferred'
    : alternatives.length > 1
      ? 'ambiguous'
      : 'unresolved';
  return {
    name,
    scope: isUnique ? alternatives[0] : 'any',
    alternatives,
    certainty,
    definitions: definitions.slice(0, MOST_SAVES),
  };
}

export interface CompletionContext {
  linePrefix: string;
  tokenPrefix: string;
  fieldName: string | null;
  isValueParameter: boolean;
  expectedValueType: 'field_value' | 'parameter_value' | 'unknown';
  scope: ScopeStack | null;
}

export function completionContext(project: Project, at: FilePosition): CompletionContext | Miss {
  const here = symbolAtPosition(project, at);
  if (!here) return notInModel();
  const { before, word, key } = cursorAt(project.lines(here.file), here.offset);
  const call = here.blocks.slice(-1).map((node) => here.walk?.visitOf(node)?.rule?.key.set)[0];
  const isValueParameter = key !== undefined && call !== undefined && project.rules.callables.includes(call);
  return {
    linePrefix: before.slice(-200),
    tokenPrefix: word,
    fieldName: key ?? null,
    isValueParameter,
    expectedValueType: key === undefined ? 'unknown' : isValueParameter ? 'parameter_value' : 'field_value',
    scope: here.inside?.inner ? stackOf(project, here.context) : null,
  };
}

export function completionsAt(
  project: Project,
  at: FilePosition,
): { context: CompletionContext; items: Completion[]; isIncomplete: boolean } | Miss {
  const context = completionContext(project, at);
  if ('miss' in context) return context;
  const { items = [], isIncomplete = false } = completion(project, at) ?? {};
  return { context, items, isIncomplete };
}
