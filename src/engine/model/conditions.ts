/**
 * Works out a block of triggers without a running game. The logic is evaluated, and each plain condition, such as
 * `has_dlc = "La Resistance"`, is left to an assumption.
 */
import type { Statement } from './statement';

export type Assumption = (condition: Statement) => boolean;

const MOST_DEPTH = 32;

/** A condition on one line, the same however it is spaced. */
export function conditionText(
  { keyText: key, operator, valueText: value, isBlock, children }: Statement,
  depth: number = 0,
): string {
  const inside = (): string =>
    depth > MOST_DEPTH ? '…' : children.map((child) => conditionText(child, depth + 1)).join(' ');
  return `${key && `${key} ${operator} `}${isBlock ? `{ ${inside()} }` : value}`;
}

/** Whether all of a block's triggers hold. Every plain condition is asked about, also where the outcome is settled. */
export function holds(block: Statement, assume: Assumption): boolean {
  return outcomes(block, assume, 0).every(Boolean);
}

function outcomes(block: Statement, assume: Assumption, depth: number): boolean[] {
  let isBranchTaken = false;
  return block.children.flatMap((trigger) => {
    const key = trigger.keyText.toLowerCase();
    if (key === 'limit' || key === 'tooltip') return [];
    if (key === 'always') return trigger.valueText.toLowerCase() === 'yes';
    if (!trigger.isBlock || depth > MOST_DEPTH) return assume(trigger);
    const inside = (of: Statement = trigger): boolean[] => outcomes(of, assume, depth + 1);
    if (['and', 'hidden_trigger', 'custom_trigger_tooltip'].includes(key)) return inside().every(Boolean);
    if (key === 'or') return inside().some(Boolean);
    if (key === 'not' || key === 'nor') return !inside().some(Boolean);
    if (key === 'nand') return !inside().every(Boolean);
    if (!['if', 'else_if', 'else'].includes(key)) return assume(trigger);
    if (key === 'if') isBranchTaken = false;
    const applies = trigger.all('limit').flatMap(inside).every(Boolean) && !isBranchTaken;
    isBranchTaken ||= applies;
    return inside().every(Boolean) || !applies;
  });
}

export const isTag = ({ keyText: key }: Statement): boolean => /^(original_)?tag$/i.test(key);

/** The countries that a block asks for by their tags. */
export const tagsIn = (block: Statement): string[] =>
  block
    .fields()
    .filter(({ path, statement }) => isTag(statement) && !/\bnot\./i.test(path))
    .map(({ statement }) => statement.valueText);
