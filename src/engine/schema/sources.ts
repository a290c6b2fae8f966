/** Reads the texts of a schema in their order, and sorts their top-level statements by what they declare. */
import { basename } from 'node:path';
import { partition } from '../base/collections';
import type { DumpFile } from '../base/types';
import { findRuleFiles } from '../setup/rule-files';
import { parseScript } from '../syntax/parser';
import { ROOT } from '../syntax/tree';
import { readRulesInput } from '../vfs/reader';
import { type Alias, replaces } from './amendments';
import { splitBrackets } from './compiler';
import { readDump } from './dump';
import { preferOwnDumps } from './dump-files';
import { dumpAsRules } from './dump-rules';
import type { RuleSource, RuleText } from './options';
import type { RuleSet } from './rule-set';

export interface Sources {
  /** Of CWT files, which come first. */
  folder: string;
  /** The dumps go before those that were learned. */
  later: readonly RuleText[];
  ownDumps?: readonly DumpFile[];
}

export interface Statements {
  aliases: Alias[];
  /** All the others, which `rules` has been given. */
  sections: RuleSource[];
}

export function* readSources(rules: RuleSet, { folder, later, ownDumps = [] }: Sources): Generator<void, Statements> {
  const statements: Statements = { aliases: [], sections: [] };
  for (const path of rules.attempt(folder, findRuleFiles) ?? []) {
    if (/\.cwt$/i.test(path)) {
      const bytes = rules.attempt(path, readRulesInput);
      if (bytes) readRuleText(rules, { origin: 'cwt', path, bytes }, statements);
    } else rules.logFiles.set(basename(path).toLowerCase(), { path, isCurrent: false });
    yield;
  }
  preferOwnDumps(rules, ownDumps);
  const [learned, corrections] = partition(later, ({ origin }) => origin === 'learned');
  for (const text of corrections) yield readRuleText(rules, text, statements);
  yield readDumps(rules, statements);
  for (const text of learned) yield readRuleText(rules, text, statements);
  return statements;
}

export function addSection(rules: RuleSet, source: RuleSource): void {
  const key = source.file.tree.keyText(source.node);
  const [head, argument] = splitBrackets(key);
  if (head === 'single_alias') return void rules.compiler.singleAliases.set(argument.toLowerCase(), source);
  if (key === 'amend') rules.compiler.amendments.add(source);
  const section = key !== 'amend' && replaces(source) ? [] : rules.section(key.toLowerCase());
  section.push(source);
  rules.sections.set(key.toLowerCase(), section);
}

function readRuleText(rules: RuleSet, text: RuleText, { aliases, sections }: Statements): void {
  const tree = parseScript(text.bytes, rules.names, 'rules');
  const file = { ...text, tree };
  rules.files.push(file);
  for (const node of tree.children(ROOT)) {
    const source = { file, node };
    const key = tree.keyText(node);
    if (key === 'for_rules_with') {
      if (aliases.some((alias) => `${alias.group}:${alias.key}` === tree.valueText(node))) continue;
      return;
    }
    const [head, argument] = splitBrackets(key);
    const colon = argument.indexOf(':');
    if (head === 'alias' && colon > 0) {
      aliases.push({ group: argument.slice(0, colon).toLowerCase(), key: argument.slice(colon + 1), source });
    } else if (key !== '') {
      sections.push(source);
      addSection(rules, source);
    }
  }
}

/** The dumps add what the sources before them lack. */
function readDumps(rules: RuleSet, statements: Statements): void {
  const dump = readDump(rules);
  const { trigger, effect, onActions, savedScopes } = dump;
  rules.documentation = { trigger, effect, onActions, savedScopes };
  const bytes = Buffer.from(dumpAsRules(rules, statements.aliases, dump));
  if (bytes.length > 0) readRuleText(rules, { origin: 'dump', path: 'dump.cwt', bytes }, statements);
}
