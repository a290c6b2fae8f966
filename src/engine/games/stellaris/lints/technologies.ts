import { NO_NAME } from '../../../base/names';
import { quote } from '../../../base/quote';
import { isUsed } from '../../../lints/definitions';
import type { GameScript } from '../../../lints/game-script';
import { finding, type Finding } from '../../../resolve/finding';
import { NO_NODE, type Node } from '../../../syntax/tree';
import { requireTexts } from './texts';

const OWN_EFFECTS = ['prereqfor_desc', 'modifier', 'feature_flags'];

export function checkTechnologies(game: GameScript, findings: Finding[]): void {
  if (game.folder !== 'common/technology/') return;
  for (const technology of game.definitions) {
    const title = `The technology ${quote(game.tree.keyText(technology))}`;
    const category = game.block(technology, 'category');
    const isEmpty = category === NO_NODE || game.tree.children(category).length === 0;
    const isSaid = ({ code, node }: Finding): boolean => code === 'CW242' && (node === technology || node === category);
    if (isEmpty && !findings.some(isSaid) && !game.mayHoldMore(technology)) {
      findings.push(finding('CW110', technology, 'key', () => `${title} has no category`));
    }
    if (isPointless(game, technology)) {
      findings.push(finding('CW231', technology, 'key', () => `${title} has no effect, and nothing refers to it`));
    }
    checkLeaders(game, technology, findings);
    checkTexts(game, technology, findings);
  }
}

function checkLeaders(game: GameScript, technology: Node, findings: Finding[]): void {
  const area = game.text(technology, 'area');
  for (const leader of game.blocksWithin(technology, 'research_leader')) {
    const leaf = game.leaf(leader, 'area');
    const own = game.text(leader, 'area');
    if (leaf === NO_NODE) findings.push(finding('CW108', leader, 'key', () => '"research_leader" needs an "area"'));
    else if (own !== '' && area !== '' && own !== area) {
      const message = `This tests the leader of ${own}, but the technology belongs to ${area}`;
      findings.push(finding('CW109', leaf, 'value', () => message));
    }
  }
}

function checkTexts(game: GameScript, technology: Node, findings: Finding[]): void {
  requireTexts(game, technology, 'key', ['*', '*_desc'], findings);
  requireTexts(game, game.leaf(technology, 'gateway'), 'value', ['gateway_*'], findings);
  for (const flag of game.items(game.block(technology, 'feature_flags'))) {
    requireTexts(game, flag, 'value', ['feature_*', 'feature_*_desc'], findings);
  }
  for (const entry of game.all(technology, 'prereqfor_desc').flatMap((block) => game.tree.children(block))) {
    for (const key of ['title', 'desc']) requireTexts(game, game.leaf(entry, key), 'value', ['*'], findings);
  }
}

function isPointless(game: GameScript, technology: Node): boolean {
  const { project, tree, script } = game;
  if (!project.plan.closedWorld) return false;
  const { set, rules } = project.rules.types.find((type) => type.name === 'technology') ?? {};
  if (!set || !rules?.length) return false;
  if (OWN_EFFECTS.some((key) => game.all(technology, key).length > 0)) return false;
  const isZero = (leaf: Node): boolean => game.word(leaf) !== NO_NAME && Number(tree.valueText(leaf)) === 0;
  if (isZero(game.leaf(technology, 'weight'))) return false;
  if (isZero(game.leaf(game.block(technology, 'weight_modifier'), 'factor'))) return false;
  // Only the mod's own references are known, and the game may well refer to a technology that the mod overrides.
  const name = tree.key(technology);
  const isOverride =
    project.workspace.stack(script.file.key).length > 1 ||
    project.definers(set.id, name).some((file) => !project.isReported(file));
  return !isOverride && !isUsed(project, set, name);
}
