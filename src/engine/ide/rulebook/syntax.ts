/** A block's syntax from its compiled rules, so that corrections and what the game taught are in it. */
import { groupBy } from '../../base/collections';
import type { Project } from '../../resolve/project';
import type { Block, Rule } from '../../schema/rule';
import { Kind } from '../../syntax/tree';

function countMark(rules: Rule[]): string {
  const isOptional = rules.some(({ min }) => min === 0);
  const repeats = rules.some(({ max }) => max > 1);
  return isOptional ? (repeats ? '*' : '?') : repeats ? '+' : '';
}

const isLeaf = ({ shape }: Rule): boolean => shape === Kind.Leaf || shape === Kind.BareValue;
const isOutdated = ({ errorIfOnlyMatch, severity }: Rule): boolean => Boolean(errorIfOnlyMatch) && severity !== 'info';
/** Some rule files leave a value out, or the name of its alias. */
const isUnfinished = (rule: Rule): boolean => isLeaf(rule) && /^(single_alias_right)?$/.test(rule.value.text);

/** Thousands of places share a block of effects, triggers or formulas, so what was learned of it seldom fits this one. */
function shownRules(block: Block, isDefinition: boolean): Rule[] {
  const isShared = !isDefinition && block.groups.length > 0;
  return block.rules.filter(
    (rule) => !isOutdated(rule) && !isUnfinished(rule) && !(isShared && rule.source?.file.origin === 'learned'),
  );
}

function bodyOf(project: Project, block: Block | undefined, depth: number, isDefinition: boolean = false): string {
  if (!block || block.isBlank) return '{…}';
  const rules = shownRules(block, isDefinition);
  const groups = block.groups.map(({ name }) => `<${name}s>`);
  if (depth <= 0 && rules.length + block.sections.length > 0)
    return groups.length > 0 ? `{ … ${groups.join(' ')} }` : '{…}';
  const keyOf = ({ shape, key }: Rule): string => (shape <= Kind.Block ? key.text : '');
  const valueOf = (rule: Rule): string => (isLeaf(rule) ? rule.value.text : bodyOf(project, rule.body, depth - 1));
  const fields = Array.from(groupBy(rules, keyOf), ([key, overloads]) => {
    const values = [...new Set(overloads.map(valueOf))].join('|');
    return key === '' ? values + countMark(overloads) : `${key}${countMark(overloads)} = ${values}`;
  });
  const sections = block.sections.map(
    ({ subtype, negated, block: inner }) =>
      `subtype[${negated ? '!' : ''}${project.names.text(subtype)}] = ${bodyOf(project, inner, depth, isDefinition)}`,
  );
  return ['{', ...fields, ...groups, ...new Set(sections), '}'].join(' ');
}

/** On one line, with as many levels of blocks as fit in `room`, and always the first. */
export function blockSyntax(project: Project, block: Block | undefined, room: number, isDefinition?: boolean): string {
  let syntax = bodyOf(project, block, 1, isDefinition);
  for (const depth of [2, 3]) {
    const deeper = bodyOf(project, block, depth, isDefinition);
    if (deeper.length > room) break;
    syntax = deeper;
  }
  return syntax;
}
