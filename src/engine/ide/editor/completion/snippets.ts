import { FieldKind } from '../../../schema/field';
import type { Block, Rule } from '../../../schema/rule';
import { Kind } from '../../../syntax/tree';

const MOST_REQUIRED_FIELDS = 12;
const MOST_LEVELS = 2;

export const escapeSnippet = (text: string): string => text.replace(/[$}\\]/g, '\\$&');

/** Writes statements with numbered stops for the cursor. */
export class Snippet {
  private stops = 0;

  /** `key = value`, or a block with the fields that it must have. */
  statement(key: string, rules: readonly Rule[], level: number = 0): string {
    const leaves = rules.filter(({ shape }) => shape === Kind.Leaf);
    const right = leaves.length > 0 ? this.value(leaves) : this.block(rules[0].body, level);
    return `${escapeSnippet(key)} = ${right}`;
  }

  block(body: Block | undefined, level: number = 0): string {
    if (body && body.bareValues.length > 0 && body.own.literals.size === 0) return `{ ${this.stop()} }`;
    const required = (level < MOST_LEVELS ? (body?.limits ?? []) : [])
      .filter(({ min, rule }) => min > 0 && rule.key.kind === FieldKind.Literal && rule.shape <= Kind.Block)
      .slice(0, MOST_REQUIRED_FIELDS)
      .map(({ rule: { key } }) => this.statement(key.text, body?.literal(key.name)?.all ?? [], level + 1));
    const hasMore = required.length === 0 || (body !== undefined && body.groups.length > 0);
    return this.braces(hasMore ? [...required, this.stop()] : required);
  }

  /** A block that gives each of these a value. */
  arguments(parameters: readonly string[]): string {
    return this.braces(parameters.map((parameter) => `${escapeSnippet(parameter)} = ${this.stop()}`));
  }

  private braces(statements: string[]): string {
    return `{\n${statements.join('\n').replace(/^/gm, '\t')}\n}`;
  }

  private value(leaves: readonly Rule[]): string {
    const [{ value, valueQuoted }] = leaves;
    if (leaves.every((rule) => rule.value.kind === FieldKind.Bool)) return `\${${++this.stops}|yes,no|}`;
    if (leaves.length === 1 && value.kind === FieldKind.Literal) return escapeSnippet(value.text);
    return valueQuoted || value.kind === FieldKind.File ? `"${this.stop()}"` : this.stop();
  }

  private stop(): string {
    return `$${++this.stops}`;
  }
}
