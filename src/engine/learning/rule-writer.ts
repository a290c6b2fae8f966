import { addTo } from '../base/add-to';
import { partition } from '../base/collections';
import type { Project } from '../resolve/project';
import { FIELD_WORDS } from '../schema/field';
import type { Example } from './samples';

/** A rule that is yet to be written as CWT. */
export interface DraftRule {
  /** Without one, it is a bare value or block. */
  key?: string;
  /** A field, the rules of a block, or fields that can be chosen only once all keys are known. */
  value: string | DraftRule[] | (() => string[]);
  isComparison?: boolean;
  options?: Record<string, string | undefined>;
  example?: Example;
}

const SECTIONS = [
  'types',
  'unseen_types',
  'enums',
  'values',
  'called_in',
  'localisation_commands',
  'data_members',
] as const;

/** The game's words go into rules only where the rule language reads them as plain words. */
export const isPlainWord = (word: string): boolean => /^[\w.:'-]+$/.test(word) && !FIELD_WORDS.includes(word);

/** The same rules, which load faster: what is left of their options is mostly alike, and so is read once. */
export const withoutExamples = (text: string): string => text.replace(/^\t*## example = .*\n/gm, '');

/** Collects what one round has learned, and writes it as CWT. */
export class RuleWriter {
  private readonly top: DraftRule[] = [];
  private readonly sections = new Map<string, DraftRule[]>();
  private readonly amendments = new Map<string, DraftRule[]>();

  constructor(
    private readonly project: Project,
    /** The names of the sets that were learned so far, in all rounds. */
    private readonly setNames: Set<string>,
  ) {}

  /** Adds rules where {@link pathOf} says that a block is. With an empty path they are aliases or bodies of types. */
  add(path: string, rules: DraftRule[]): void {
    for (const rule of rules) {
      if (path === '') this.top.push(rule);
      else addTo(this.amendments, path, rule);
    }
  }

  declare(section: (typeof SECTIONS)[number] | 'links', rule: DraftRule): void {
    addTo(this.sections, section, rule);
  }

  /** A name for a new enum or value set, from the key that it belongs to. */
  newSetName(key: string): string {
    const base = `game_${key.replace(/\W+/g, '_').replace(/^_|_$/g, '').toLowerCase()}`;
    let name = base;
    for (let i = 2; this.setNames.has(name); i++) name = `${base}_${i}`;
    this.setNames.add(name);
    return name;
  }

  /** One text for each top-level statement. */
  *write(): Generator<void, string[]> {
    const amendments = Array.from(this.amendments, ([at, value]) => ({ key: 'amend', value, options: { at } }));
    const rules: string[] = [];
    for (const rule of [...this.top, ...amendments]) rules.push(yield* this.text(rule, ''));
    // Choosing fields declares enums, and the links come before those.
    const links = yield* this.section('links');
    const sets: string[] = [];
    for (const key of SECTIONS) sets.push(yield* this.section(key));
    return [...sets, links, ...rules].filter((text) => text !== '');
  }

  private *section(key: string): Generator<void, string> {
    const value = this.sections.get(key);
    return value ? yield* this.text({ key, value }, '') : '';
  }

  private *text(
    { key, value, isComparison, options = {}, example }: DraftRule,
    indent: string,
  ): Generator<void, string> {
    const all = { ...options, example: example && this.placeOf(example) };
    const comments = Object.entries(all).map(([name, text]) => (text ? `${indent}## ${name} = ${text}\n` : ''));
    const head = comments.join('') + indent + (key === undefined ? '' : `${key} ${isComparison ? '==' : '='} `);
    if (!Array.isArray(value)) {
      const fields = typeof value === 'string' ? [value] : value();
      if (typeof value !== 'string') yield;
      return fields.map((field) => `${head}${field}\n`).join('');
    }
    // After a bare value, a bare block would be read as that word's block.
    const [bareBlocks, others] = partition(value, (rule) => rule.key === undefined && Array.isArray(rule.value));
    let body = '';
    for (const rule of bareBlocks.concat(others)) body += yield* this.text(rule, `${indent}\t`);
    return body === '' && key === 'amend' ? '' : `${head}{\n${body}${indent}}\n`;
  }

  private placeOf({ script, node }: Example): string {
    const path = script.file.path.replace(/[#\r\n]/g, '?');
    return `${path}:${this.project.lines(script.file).lineAt(script.offsetOf(node)) + 1}`;
  }
}
