/** What a rule file declares, as facts. Each offset is that of the name itself, inside its brackets. */
import type { FactList } from '../../db/name-index';
import type { Project } from '../project';
import { splitBrackets } from '../../schema/compiler';
import { NO_NAME, type Name } from '../../base/names';
import { keyOf } from '../../syntax/reading';
import { Flag, ROOT, type Node, type Tree } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';

export function defineRules(project: Project, file: SourceFile, facts: FactList): void {
  const { names } = project;
  const sets = project.sets.ruleFiles;
  const tree = project.tree(file);
  const declare = (set: Name, name: string, node: Node, detail?: number): void => {
    facts.add(set, names.spelling(name), wordStart(tree, node, false) + tree.keyText(node).indexOf('[') + 1, detail);
  };
  const bracketed = (block: Node, ...heads: string[]): [name: string, node: Node][] =>
    tree.children(block).flatMap((child): [string, Node][] => {
      const [head, name] = splitBrackets(tree.keyText(child));
      return heads.includes(head) ? [[name, child]] : [];
    });

  for (const node of tree.children(ROOT)) {
    const [head, name] = splitBrackets(tree.keyText(node));
    const section = keyOf(tree, node);
    const entries = tree.children(node).filter((child) => tree.hasBody(child));
    if (head === 'single_alias') declare(sets.singleAlias, name, node, aliasTarget(tree, node));
    else if (head === 'alias' && name.indexOf(':') > 0) {
      declare(sets.alias, name, node);
      declare(sets.aliasGroup, name.slice(0, name.indexOf(':')), node);
    } else if (section === 'types') {
      for (const [type, entry] of bracketed(node, 'type')) {
        declare(sets.type, type, entry);
        for (const [subtype, test] of bracketed(entry, 'subtype')) declare(sets.subtype, `${type}.${subtype}`, test);
      }
    } else if (section === 'enums') {
      for (const [each, entry] of bracketed(node, 'enum', 'complex_enum')) declare(sets.enum, each, entry);
    } else if (section === 'values') {
      for (const [each, entry] of bracketed(node, 'value')) declare(sets.value, each, entry);
    } else if (section === 'links' || section === 'scope_groups') {
      for (const entry of entries)
        declare(section === 'links' ? sets.link : sets.scopeGroup, tree.keyText(entry), entry);
    } else if (section === 'scopes') {
      const lists = entries.flatMap((entry) => tree.children(entry)).filter((list) => keyOf(tree, list) === 'aliases');
      for (const alias of lists.flatMap((list) => tree.children(list))) {
        facts.add(sets.scope, tree.valueSpelling(alias), wordStart(tree, alias, true));
      }
    }
  }
}

/** The folded name of the single alias that a statement's whole right-hand side is, if any. */
export function aliasTarget(tree: Tree, node: Node): Name {
  const [head, name] = splitBrackets(tree.valueText(node));
  return head === 'single_alias_right' ? tree.names.id(name) : NO_NAME;
}

/** After its quote. */
export function wordStart(tree: Tree, node: Node, inValue: boolean): number {
  return inValue
    ? tree.valueStart(node) + Number(tree.has(node, Flag.ValueQuoted))
    : tree.start(node) + Number(tree.has(node, Flag.KeyQuoted));
}
