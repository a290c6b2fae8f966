import { describe, expect, it } from 'vitest';
import { focusTreesIn, placeFocuses } from '../../src/engine/games/hoi4/focus-tree';
import { conditionText } from '../../src/engine/model/conditions';
import { engineOn } from '../support/engine';
import { RULES } from './support';

function cells(script: string, others = {}, assume?) {
  const path = 'common/national_focus/a.txt';
  const { engine } = engineOn({ 'rules/a.cwt': RULES, [path]: script, ...others }, { game: 'hoi4' });
  engine.allDiagnostics();
  const { project } = engine as any;
  const [tree] = focusTreesIn(project, project.workspace.at(path));
  return placeFocuses(tree, assume).map(({ focus, x, y, isShown }) => `${focus.id} ${x},${y}${isShown ? '' : ' off'}`);
}

describe('the cells of focuses', () => {
  it('adds anchors, constants and the offsets that hold', () => {
    const script = `@left = -2
      focus_tree = { id = t country = { modifier = { tag = GER } }
        focus = { id = c x = 1 y = 1 relative_position_id = b }
        focus = { id = a x = 4 offset = { x = 10 trigger = { tag = GER } } offset = { y = 5 trigger = { tag = ITA } } }
        focus = { id = b X = @left y = 1 relative_position_id = a }
      }`;
    expect(cells(script)).toEqual(['c 13,2', 'a 14,0', 'b 12,1']);
    expect(cells(script, {}, (each) => conditionText(each) === 'tag = ITA')).toEqual(['c 3,7', 'a 4,5', 'b 2,6']);
  });

  it('survives anchors that are missing or circular', () => {
    expect(
      cells(`focus_tree = {
        focus = { id = a x = 1 relative_position_id = b } focus = { id = b x = 2 relative_position_id = a }
        focus = { id = c x = 7 relative_position_id = nothing }`),
    ).toEqual(['a 3,0', 'b 2,0', 'c 7,0']);
  });

  it('hides what only a hidden branch leads to', () => {
    expect(
      cells(`focus_tree = {
        focus = { id = a allow_branch = { NOT = { has_dlc = "D" } } }
        focus = { id = b allow_branch = { if = { limit = { has_war = yes } always = no } } }
        focus = { id = either prerequisite = { focus = a focus = b } }
        focus = { id = both prerequisite = { focus = a } prerequisite = { focus = b } }
      }`),
    ).toEqual(['a 0,0 off', 'b 0,0', 'either 0,0', 'both 0,0 off']);
  });

  it('imports a shared focus with its descendants, from any file', () => {
    const shared = `@x = 9
      joint_focus = { id = child y = 1 relative_position_id = root prerequisite = { focus = root } }
      shared_focus = { id = root x = @x } shared_focus = { id = other }`;
    expect(cells('focus_tree = { shared_focus = root }', { 'common/national_focus/s.txt': shared })).toEqual([
      'child 9,1',
      'root 9,0',
    ]);
  });
});
