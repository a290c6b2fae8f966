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

function fieldsOf(project: Project, block: Block, depth: number): string[] {
  const keyOf = ({ shape, key }: Rule): string => (shape <= Kind.Block ? key.text : '');
  const valueOf = (rule: Rule): string =>
    rule.shape === Kind.Leaf || rule.shape === Kind.BareValue ? rule.value.text : bodyOf(project, rule.body, depth - 1);
  const valid = block.rules.filter(({ errorIfOnlyMatch, severity }) => !errorIfOnlyMatch || severity === 'info');
  const fields = Array.from(groupBy(valid, keyOf), ([key, rules]) => {
    const values = [...new Set(rules.map(valueOf))].join('|');
    return key === '' ? values + countMark(rules) : `${key}${countMark(rules)} = ${values}`;
  });
  const sections = block.sections.map(
    ({ subtype, negated, block: inner }) =>
      `subtype[${negated ? '!' : ''}${project.names.text(subtype)}] = ${bodyOf(project, inner, depth)}`,
  );
  return [...fields, ...block.groups.map(({ name }) => `<${name}s>`), ...new Set(sections)];
}

function bodyOf(project: Project, block: Block | undefined, depth: number): string {
  const isPlain = block?.rules.length === 0 && block.sections.length === 0;
  return block && !block.isBlank && (depth > 0 || isPlain)
    ? ['{', ...fieldsOf(project, block, depth), '}'].join(' ')
    : '{…}';
}

/** On one line, with as many levels of blocks as fit in `room`, and always the first. */
export function blockSyntax(project: Project, block: Block | undefined, room: number): string {
  const forms = [1, 2, 3].map((depth) => bodyOf(project, block, depth));
  return forms.findLast(({ length }) => length <= room) ?? forms[0];
}
