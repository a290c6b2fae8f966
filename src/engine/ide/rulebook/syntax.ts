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

/** `rooms` has, for each level below, the most characters that a block may take before its fields are left out. */
function bodyOf(project: Project, block: Block | undefined, rooms: number[], isDefinition: boolean = false): string {
  if (!block || block.isBlank) return '{…}';
  const keyOf = ({ shape, key }: Rule): string => (shape <= Kind.Block ? key.text : '');
  const valueOf = (rule: Rule): string => (isLeaf(rule) ? rule.value.text : innerBody(project, rule.body, rooms));
  const fields = Array.from(groupBy(shownRules(block, isDefinition), keyOf), ([key, overloads]) => {
    const forms = [...new Set(overloads.map(valueOf))];
    // Every number in some games may be a formula or a range, and spelling out the range each time fills the answer.
    const isRange = (form: string): boolean => form.startsWith('{') && !/=|s>/.test(form);
    const values = forms.filter((form) => !forms.includes('{ <formulas> }') || !isRange(form)).join('|');
    return key === '' ? values + countMark(overloads) : `${key}${countMark(overloads)} = ${values}`;
  });
  const sections = block.sections.map(
    ({ subtype, negated, block: inner }) =>
      `subtype[${negated ? '!' : ''}${project.names.text(subtype)}] = ${bodyOf(project, inner, rooms, isDefinition)}`,
  );
  return ['{', ...fields, ...groupsOf(block), ...new Set(sections), '}'].join(' ');
}

const groupsOf = ({ groups }: Block): string[] => groups.map(({ name }) => `<${name}s>`);

function innerBody(project: Project, block: Block | undefined, [room, ...below]: number[]): string {
  if (!block || shownRules(block, false).length + block.sections.length === 0) return bodyOf(project, block, []);
  if (room) {
    const whole = bodyOf(project, block, below);
    if (whole.length <= room) return whole;
    const keyed = shownRules(block, false).filter(({ shape }) => shape <= Kind.Block);
    const keys = [...new Set(keyed.map(({ key }) => key.text))].join('|');
    if (keys !== '' && keys.length <= room) return ['{', `${keys} = …`, ...groupsOf(block), '}'].join(' ');
  }
  return block.groups.length > 0 ? `{ … ${groupsOf(block).join(' ')} }` : '{…}';
}

const ROOMS = [[700, 150], [700], [200]];

/** On one line, with as much of the inner blocks as fits in `room`, and always its own fields. */
export function blockSyntax(project: Project, block: Block | undefined, room: number, isDefinition?: boolean): string {
  for (const rooms of ROOMS) {
    const syntax = bodyOf(project, block, rooms, isDefinition);
    if (syntax.length <= room) return syntax;
  }
  return bodyOf(project, block, [], isDefinition);
}
