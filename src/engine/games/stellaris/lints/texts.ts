/** Texts that Stellaris looks up under keys which the rules cannot describe. */
import { NO_NAME } from '../../../base/names';
import { NO_NODE, type Node } from '../../../syntax/tree';
import { Trait } from '../../../syntax/words';
import { requireText } from '../../../lints/definitions';
import type { Finding } from '../../../resolve/finding';
import type { GameScript } from '../../../lints/game-script';

/** In each pattern, `*` stands for the node's key or value. */
export function requireTexts(
  { project, tree }: GameScript,
  node: Node,
  at: Finding['at'],
  patterns: string[],
  findings: Finding[],
): void {
  const name = node === NO_NODE ? NO_NAME : at === 'key' ? tree.keySpelling(node) : tree.valueSpelling(node);
  if (name === NO_NAME || project.words.is(name, Trait.Dynamic | Trait.Constant | Trait.HasSpace)) return;
  for (const pattern of patterns) {
    const star = pattern.indexOf('*');
    const prefix = project.names.spelling(pattern.slice(0, star));
    const suffix = project.names.spelling(pattern.slice(star + 1));
    requireText(project, { prefix, suffix, field: undefined }, name, node, at, findings);
  }
}

export function checkPolicyTexts(game: GameScript, findings: Finding[]): void {
  if (!game.isIn('common/policies')) return;
  for (const option of game.definitions.flatMap((policy) => game.all(policy, 'option'))) {
    requireTexts(game, game.leaf(option, 'name'), 'value', ['*', '*_desc'], findings);
    for (const flag of game.items(game.block(option, 'policy_flags'))) {
      requireTexts(game, flag, 'value', ['*_name'], findings);
    }
  }
}
