import { type Assumption, conditionText, holds } from '../../model/conditions';
import { type Diagram, type DiagramFinder, filesUnder, rootOf, type Switches } from '../../model/diagram';
import { pointOf, type Point } from '../../model/numbers';
import type { Statement } from '../../model/statement';
import type { Project } from '../../resolve/project';
import { atGameStart, type FocusTree, focusTreesIn, placeFocuses, sharedBranchesIn } from './focus-tree';

function spacingOf(project: Project): Point {
  const view = project.fileAt('interface/nationalfocusview.gui');
  const positions = view ? rootOf(project, view).all('guiTypes.positionType') : [];
  const { x, y } = pointOf(
    project,
    positions.find((each) => each.valueAt('name') === 'focus_spacing')?.all('position')[0],
  );
  return x > 0 && y > 0 ? { x, y } : { x: 96, y: 130 };
}

/** `icon = A`, `icon = { trigger = { } value = A }`, or `icon = { A = { triggers } B = yes }`. */
function iconsOf(focus: Statement, assume: Assumption): string[] {
  return focus.all('icon').flatMap((icon) => {
    if (!icon.isBlock) return icon.valueText;
    const value = icon.valueAt('value');
    if (value) return icon.all('trigger').every((trigger) => holds(trigger, assume)) ? value : [];
    return icon.children.filter((choice) => !choice.isBlock || holds(choice, assume)).map(({ keyText: key }) => key);
  });
}

/** Each rule's name and that of its default option, which is otherwise its first. */
function defaultGameRules(project: Project): Set<string> {
  const rules = filesUnder(project, 'common/game_rules/').flatMap((file) => rootOf(project, file).children);
  return new Set(
    rules.map((rule) => `${rule.keyText} ${[...rule.all('default'), ...rule.all('option')][0]?.valueAt('name')}`),
  );
}

function layOut(project: Project, tree: FocusTree, switches: Switches): Diagram {
  const spacing = spacingOf(project);
  const isTrue = atGameStart(tree);
  let defaults: Set<string> | undefined;
  const atStart: Assumption = (condition) =>
    condition.is('has_game_rule')
      ? (defaults ??= defaultGameRules(project)).has(`${condition.valueAt('rule')} ${condition.valueAt('option')}`)
      : isTrue(condition);
  const assume: Assumption = (condition) => switches(conditionText(condition), atStart(condition));
  const shown = placeFocuses(tree, assume).filter(({ isShown }) => isShown);
  return {
    hidden: tree.focuses.length - shown.length,
    nodes: shown.map(({ focus, x, y }) => ({
      id: focus.id,
      statement: focus.statement,
      title: focus.statement.valueAt('text') ?? focus.id,
      icons: iconsOf(focus.statement, atStart),
      shape: 'badge',
      x: x * spacing.x,
      y: y * spacing.y,
      width: 160,
      height: 108,
      prerequisites: focus.prerequisites,
      excludes: focus.excludes,
      handle: {
        block: focus.statement,
        x: { key: 'x', value: focus.x, pixels: spacing.x },
        y: { key: 'y', value: focus.y, pixels: spacing.y },
      },
    })),
  };
}

export const focusDiagrams: DiagramFinder = (project, file) =>
  [...focusTreesIn(project, file), ...sharedBranchesIn(project, file)].map((tree) => ({
    id: tree.id,
    kind: 'focus_tree',
    statement: tree.statement,
    layOut: (switches) => layOut(project, tree, switches),
  }));
