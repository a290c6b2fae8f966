/** A rule file as the thing being edited. It is judged from the workspace, so that unsaved rules count. */
import { IntList } from '../../base/int-list';
import { NO_NAME, type Name } from '../../base/names';
import { quote } from '../../base/quote';
import { Phase } from '../../db/summary';
import type { Project } from '../../resolve/project';
import { aliasTarget } from '../../resolve/rule-files/declarations';
import { findMentions, type Mention } from '../../resolve/rule-files/mentions';
import { MAX_ALIAS_CHAIN, splitBrackets } from '../../schema/compiler';
import { SUPPLIED_ENUMS } from '../../schema/load';
import { ROOT, type Node, type Tree } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';
import { diagnostic } from '../diagnostic';
import type { Report } from '../report';
import { syntaxError } from '../whole-file';
import { checkOptions } from './options';

const NOUNS: Partial<Record<Mention['kind'], string>> = { singleAlias: 'single alias', aliasGroup: 'alias group' };
/** Engines supply these without a declaration. */
const SUPPLIED: Partial<Record<Mention['kind'], readonly string[]>> = {
  type: ['modifier', 'title'],
  enum: [...SUPPLIED_ENUMS, 'modifiers', 'hardcoded_legacy_only_governments'],
  aliasGroup: ['modifier'],
};

const undeclared = diagnostic({
  code: 'CW601',
  severity: 'error',
  explanation: 'A rule names a type, subtype, enum, single alias or alias group that no rule file declares.',
  advice: 'Correct the name, or declare it.',
  examples: {
    path: 'a.cwt',
    invalid: 'a = { b = enum[size] }',
    valid: 'a = { b = enum[size] } enums = { enum[size] = { small } }',
  },
  message: ({ kind, name }: Pick<Mention, 'kind' | 'name'>) =>
    `No rule file declares the ${NOUNS[kind] ?? kind} ${quote(name)}`,
  subject: ({ name }) => [name],
});

const endlessAlias = diagnostic({
  code: 'CW602',
  severity: 'error',
  explanation: 'A single alias stands for itself, or goes through too many others.',
  advice: 'Make one alias of the chain a field or a block.',
  examples: { path: 'a.cwt', invalid: 'single_alias[a] = single_alias_right[a]', valid: 'single_alias[a] = int' },
  message: ({ name, isCycle, chain }: { name: string; isCycle: boolean; chain: string[] }) =>
    `The single alias ${quote(name)} ${isCycle ? 'stands for itself' : 'goes through too many others'}: ${chain.join(' > ')}`,
  subject: ({ name }) => [name],
});

/** Returns the file's references. Each offset is that of the name itself. */
export function checkRuleFile(project: Project, file: SourceFile, report: Report): Int32Array {
  const { names, sets } = project;
  const tree = project.tree(file);
  for (const problem of tree.problems) report.addParserProblem(syntaxError, problem);
  checkOptions(project.workspace.content(file).bytes, report);
  for (const node of tree.children(ROOT)) checkAliasChain(project, tree, node, report);

  const references = new IntList();
  for (const mention of findMentions(tree)) {
    const set = sets.ruleFiles[mention.kind];
    const isDeclared = project.has(set, names.id(mention.name));
    // Other top-level blocks, such as `links`, only look like the body of a type.
    if (!isDeclared && !mention.needsDeclaration && mention.kind === 'type') continue;
    references.push(set);
    references.push(names.spelling(mention.name));
    references.push(mention.start);
    if (!isDeclared && mention.needsDeclaration) reportUndeclared(project, mention, report);
  }
  return references.cut();
}

function reportUndeclared(project: Project, mention: Mention, report: Report): void {
  const { names, sets } = project;
  const { kind, name } = mention;
  if (SUPPLIED[kind]?.includes(name.toLowerCase())) return;
  const type = name.slice(0, name.indexOf('.') + 1);
  if (kind === 'subtype' && !project.has(sets.ruleFiles.type, names.id(type.slice(0, -1)))) return;
  const suggest = (): string | undefined => {
    const nearest = project.matcher(Phase.Check).suggestions.member(sets.ruleFiles[kind], names.id(name));
    const isSibling = kind !== 'subtype' || nearest?.startsWith(type);
    return isSibling ? nearest?.slice(kind === 'subtype' ? type.length : 0) : undefined;
  };
  report.add(undeclared, mention, { kind, name }, { suggest });
}

/** A single alias may use itself inside a block, as formulas do. Only one that never reaches a rule is a fault. */
function checkAliasChain(project: Project, tree: Tree, node: Node, report: Report): void {
  const [head, name] = splitBrackets(tree.keyText(node));
  if (head !== 'single_alias') return;
  const chain = [project.names.id(name)];
  for (let next = aliasTarget(tree, node); next !== NO_NAME; next = targetOf(project, next)) {
    const isCycle = next === chain[0];
    if (!isCycle && chain.includes(next)) return;
    if (chain.push(next) < MAX_ALIAS_CHAIN && !isCycle) continue;
    const span = { start: tree.start(node), end: tree.keyEnd(node) };
    return report.add(endlessAlias, span, { name, isCycle, chain: chain.map((each) => project.names.text(each)) });
  }
}

/** The target is the detail of the alias's fact, so a change of it is noticed. */
function targetOf(project: Project, alias: Name): Name {
  const file = project.definers(project.sets.ruleFiles.singleAlias, alias).at(-1);
  if (!file) return NO_NAME;
  const tree = project.tree(file);
  const key = project.names.id(`single_alias[${project.names.text(alias)}]`);
  const node = tree.children(ROOT).findLast((each) => tree.key(each) === key);
  return node === undefined ? NO_NAME : aliasTarget(tree, node);
}
