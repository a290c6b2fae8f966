import { quote } from '../../../base/quote';
import type { FactList } from '../../../db/name-index';
import type { GameScript } from '../../../lints/game-script';
import { holds, relate, related } from '../../../lints/relations';
import { finding, type Finding } from '../../../resolve/finding';

export function defineBudgets(game: GameScript, facts: FactList): void {
  const { project, tree } = game;
  if (game.isIn('common/ai_budget')) {
    for (const entry of game.definitions) relate(project, facts, 'budget', game.word(game.leaf(entry, 'category')));
  } else if (game.isIn('common/economic_categories')) {
    for (const category of game.definitions) {
      relate(project, facts, 'categoryParent', tree.key(category), game.word(game.leaf(category, 'parent')));
    }
  }
}

export function checkBudgets(game: GameScript, findings: Finding[]): void {
  if (!game.isIn('common/economic_categories')) return;
  const { project, tree } = game;
  for (const category of game.definitions) {
    const line = new Set([tree.key(category)]);
    for (const each of line) for (const parent of related(project, 'categoryParent', each)) line.add(parent);
    if ([...line].some((each) => holds(project, 'budget', each))) continue;
    const message = `No ai_budget has ${quote(tree.keyText(category))} or an ancestor as its category, so the AI cannot spend on it`;
    // Many categories only produce, and need no budget.
    const severity = game.text(category, 'use_for_ai_budget') === 'yes' ? 'warning' : 'hint';
    findings.push(finding('CW999', category, 'key', () => message, severity));
  }
}
