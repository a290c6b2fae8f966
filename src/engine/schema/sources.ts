/** Reads the texts of a schema in their order, and sorts their top-level statements by what they declare. */
import { basename } from 'node:path';
import type { DumpFile } from '../base/types';
import { findRuleFiles } from '../setup/rule-files';
import { parseScript } from '../syntax/parser';
import { ROOT } from '../syntax/tree';
import { readRulesInput } from '../vfs/reader';
import { replaces } from './amendments';
import { splitBrackets } from './compiler';
import { readDump } from './dump';
import { preferOwnDumps } from './dump-files';
import { dumpAsRules } from './dump-rules';
import type { RuleSource, RuleText } from './options';
import type { RuleSet, Statements } from './rule-set';

export interface Sources {
  /** Of CWT files, which come first. */
  folder: string;
  /** The dumps follow these. */
  corrections: RuleText;
  ownDumps?: readonly DumpFile[];
}

/** Reads all but what is learned, which may then be tried in many versions. */
export function* readSources(rules: RuleSet, { folder, corrections, ownDumps = [] }: Sources): Generator<void> {
  for (const path of rules.attempt(folder, findRuleFiles) ?? []) {
    if (/\.cwt$/i.test(path)) {
      const bytes = rules.attempt(path, readRulesInput);
      if (bytes) readRuleText(rules, { origin: 'cwt', path, bytes });
    } else rules.logFiles.set(basename(path).toLowerCase(), { path, isCurrent: false });
    yield;
  }
  preferOwnDumps(rules, ownDumps);
  yield readRuleText(rules, corrections);
  yield readDumps(rules);
}

type Texts = Pick<RuleSet, 'files' | 'documentation'> & { logFiles: Iterable<[name: string, file: DumpFile]> };

/** Gives empty rules the texts that others have read. */
export function adoptSources(rules: RuleSet, texts: Texts, { aliases, sections }: Statements): void {
  const { files, logFiles, documentation } = texts;
  rules.files.push(...files);
  for (const [name, file] of logFiles) rules.logFiles.set(name, file);
  rules.documentation = documentation;
  rules.statements.aliases = [...aliases];
  for (const source of sections) addSection(rules, source);
}

function addSection(rules: RuleSet, source: RuleSource): void {
  rules.statements.sections.push(source);
  const key = source.file.tree.keyText(source.node);
  const [head, argument] = splitBrackets(key);
  if (head === 'single_alias') return void rules.compiler.singleAliases.set(argument.toLowerCase(), source);
  if (key === 'amend') rules.compiler.amendments.add(source);
  const section = key !== 'amend' && replaces(source) ? [] : rules.section(key.toLowerCase());
  section.push(source);
  rules.sections.set(key.toLowerCase(), section);
}

export function readRuleText(rules: RuleSet, text: RuleText): void {
  const { aliases } = rules.statements;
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
    } else if (key !== '') addSection(rules, source);
  }
}

/** The dumps add what the sources before them lack. */
function readDumps(rules: RuleSet): void {
  const dump = readDump(rules);
  const { trigger, effect, onActions, savedScopes } = dump;
  rules.documentation = { trigger, effect, onActions, savedScopes };
  const bytes = Buffer.from(dumpAsRules(rules, rules.statements.aliases, dump));
  if (bytes.length > 0) readRuleText(rules, { origin: 'dump', path: 'dump.cwt', bytes });
}
