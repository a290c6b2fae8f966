import { Byte } from '../../../base/byte';
import type { Name } from '../../../base/names';
import { quote } from '../../../base/quote';
import { Phase } from '../../../db/summary';
import type { GameScript } from '../../../lints/game-script';
import type { Report } from '../../../lints/report';
import { finding, suggesting, type Finding } from '../../../resolve/finding';
import { Flag, ROOT, Slot, type Node, type Tree } from '../../../syntax/tree';
import { Trait, type Words } from '../../../syntax/words';

/** Goes by the tree with inline scripts expanded, since those may both define and use constants. */
export function checkConstants({ project, script, tree }: GameScript, findings: Finding[], report: Report): void {
  const { names, words, sets } = project;
  if (script.expansions.length === 0 && !project.workspace.content(script.file).bytes.includes(Byte.At)) return;
  const defined = new Set<Name>();
  const uses: Node[] = [];
  findConstants(tree, words, defined, uses);
  for (const node of uses) {
    const name = tree.value(node);
    if (defined.has(name) || words.is(name, Trait.Dynamic) || tree.has(node, Flag.ValueQuoted)) continue;
    if (names.indexOf(name, Byte.OpenBracket) >= 0 || project.has(sets.constant, name)) continue;
    if (!project.plan.closedWorld) report.unchecked++;
    else {
      const message = `${quote(tree.valueText(node))} is defined neither in this file nor in ${project.dialect.constantsFolder}`;
      const nearest = (): string | undefined => project.matcher(Phase.Check).suggestions.member(sets.constant, name);
      findings.push(finding('CW101', node, 'value', () => suggesting(message, nearest())));
    }
  }
}

function findConstants(tree: Tree, words: Words, defined: Set<Name>, uses: Node[]): void {
  for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
    if (words.is(tree.keySpelling(node), Trait.Constant)) defined.add(tree.key(node));
    if (words.is(tree.valueSpelling(node), Trait.Constant)) uses.push(node);
  }
}
