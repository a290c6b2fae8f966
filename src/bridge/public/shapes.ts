/** Fields that the public clients expect and that only repeat what the engine's answers say. */
import type { Origin } from '../../lsp/contract';
import type { Answer } from '../calls/model';

type Rule = Answer<'findRules'>['items'][number];
type HardFact = 'category' | 'pushScope' | 'valueReferences';

export function withHardFacts({
  category,
  pushScope,
  valueReferences,
  ...rule
}: Rule): Omit<Rule, HardFact> & { hardFacts: object } {
  const references = valueReferences.length > 0 ? valueReferences : undefined;
  const hardFacts = { category, supportedScopes: rule.scopes, pushScope, valueReferences: references };
  return { ...rule, hardFacts };
}

export const withVanilla = <T extends { origin: Origin }>(item: T): T & { vanilla: boolean } => ({
  ...item,
  vanilla: item.origin === 'vanilla',
});

export const withSource = <T extends { origin: Origin }>(item: T): T & { source: string } => ({
  ...item,
  source: item.origin === 'vanilla' ? 'vanilla' : 'mod',
});

export const withEvidenceKind = <T extends { origin: Origin }>(item: T): T & { kind: string } => ({
  kind: item.origin === 'vanilla' ? 'vanilla_archetype' : 'project_pattern',
  ...item,
});

const withCurrentScope = (stack: { thisScope: string }): object => ({ ...stack, currentScope: stack.thisScope });

export function publicScopes(report: NonNullable<Answer<'scopeAt'>>): object {
  const target = report.eventTarget;
  const definitions = target?.definitions.map(({ column, ...place }) => ({ ...place, col: column }));
  return { ...withCurrentScope(report), eventTarget: target && { ...target, definitions } };
}

export const publicCompletionContext = ({ scope, ...rest }: Answer<'completionContext'>): object => ({
  ...rest,
  scope: scope && withCurrentScope(scope),
});

/** The public index tools count lines from 0. */
export const fromZero = <T extends { line: number }>(place: T): T => ({ ...place, line: place.line - 1 });
