/** Whether each graphical culture finds the models that ships, structures and planets name. */
import { NO_NAME, type Name } from '../../../base/names';
import { quote } from '../../../base/quote';
import type { FactList } from '../../../db/name-index';
import type { GameScript } from '../../../lints/game-script';
import { holds, present, relate, related } from '../../../lints/relations';
import { anyOf, finding, supersede, type Finding } from '../../../resolve/finding';
import type { Project } from '../../../resolve/project';
import { NO_NODE, type Node } from '../../../syntax/tree';

const MAX_CULTURES_NAMED = 3;

export function defineEntities(game: GameScript, facts: FactList): void {
  const { project, tree } = game;
  if (game.isIn('gfx') && game.script.file.key.endsWith('.asset')) {
    for (const entity of game.definitions) relate(project, facts, 'entity', game.word(game.leaf(entity, 'name')));
  } else if (game.isIn('common/graphical_culture')) {
    for (const culture of game.definitions) {
      // Under this subject, every culture is listed.
      relate(project, facts, 'cultureFallback', present(project), tree.key(culture));
      relate(project, facts, 'cultureFallback', tree.key(culture), game.word(game.leaf(culture, 'fallback')));
    }
  } else if (game.isIn('common/ship_sizes')) {
    for (const size of game.definitions) {
      const cultures = [present(project), ...culturesOf(game, size)];
      for (const culture of cultures) relate(project, facts, 'shipSizeCultures', tree.key(size), culture);
    }
  }
}

const culturesOf = (game: GameScript, size: Node): Name[] =>
  game.items(game.block(size, 'graphical_culture')).map((item) => game.word(item));

function finds(project: Project, culture: Name, entity: string): boolean {
  const chain = new Set([culture]);
  for (const each of chain) {
    if (holds(project, 'entity', project.names.id(`${project.names.text(each)}_${entity}`))) return true;
    for (const fallback of related(project, 'cultureFallback', each)) chain.add(fallback);
  }
  return false;
}

/**
 * Why an entity is missing, if it is. Each listed culture must find it. Without a list one culture is enough, since
 * many cultures belong to creatures that never build the thing.
 */
function whyMissing(project: Project, entity: string, listed: readonly Name[]): string | undefined {
  const { names } = project;
  const cultures = related(project, 'cultureFallback', present(project));
  if (cultures.length === 0 || holds(project, 'entity', names.id(entity))) return undefined;
  const wanted = listed.filter((culture) => cultures.includes(culture));
  if (wanted.length === 0) {
    return cultures.some((culture) => finds(project, culture, entity)) ? undefined : 'for any graphical culture';
  }
  const failing = wanted.filter((culture) => !finds(project, culture, entity)).map((culture) => names.text(culture));
  const others = failing.sort().splice(MAX_CULTURES_NAMED).length;
  return failing.length === 0 ? undefined : `for ${anyOf(others > 0 ? [...failing, `${others} more`] : failing)}`;
}

export function checkEntities(game: GameScript, findings: Finding[]): void {
  const { project, tree } = game;
  const { names } = project;
  const report = (node: Node, at: Finding['at'], entity: string, why: string | undefined): void => {
    if (why === undefined) return;
    supersede(
      findings,
      finding('CW233', node, at, () => `No .asset file defines the entity ${quote(entity)} ${why}`),
    );
  };
  const check = (leaf: Node, cultures: readonly Name[] = []): void => {
    if (game.word(leaf) === NO_NAME) return;
    report(leaf, 'value', tree.valueText(leaf), whyMissing(project, tree.valueText(leaf), cultures));
  };

  if (game.isIn('common/section_templates')) {
    for (const section of game.definitions) {
      const sizes = game.all(section, 'ship_size').map((leaf) => game.word(leaf));
      const cultures = sizes.flatMap((size) => related(project, 'shipSizeCultures', size));
      check(game.leaf(section, 'entity'), [...new Set(cultures)]);
    }
  } else if (game.isIn('common/ship_sizes')) {
    for (const size of game.definitions) {
      const leaf = game.leaf(size, 'entity');
      const implied = `${tree.keyText(size)}_entity`;
      const borrowedFrom = names.id(game.text(size, 'entity').replace(/_entity$/, ''));
      if (leaf === NO_NODE) report(size, 'key', implied, whyMissing(project, implied, culturesOf(game, size)));
      else if (!holds(project, 'shipSizeCultures', borrowedFrom)) check(leaf, culturesOf(game, size));
    }
  } else if (game.isIn('common/component_templates')) {
    for (const part of game.definitions) if (game.text(part, 'hidden') !== 'yes') check(game.leaf(part, 'entity'));
  } else if (game.isIn('common/megastructures')) {
    for (const each of game.definitions)
      for (const key of ['entity', 'construction_entity']) check(game.leaf(each, key));
  } else if (game.isIn('common/planet_classes')) {
    for (const leaf of game.definitions.map((planet) => game.leaf(planet, 'entity'))) {
      const entity = names.text(game.word(leaf));
      const exists = [entity, `${entity}_01_entity`].some((each) => holds(project, 'entity', names.id(each)));
      if (entity !== '' && !exists) report(leaf, 'value', tree.valueText(leaf), 'as it is or with _01_entity');
    }
  }
}
