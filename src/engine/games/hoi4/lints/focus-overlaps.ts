import { groupBy } from '../../../base/collections';
import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import { focusTreesIn, placeFocuses } from '../focus-tree';

const tree = (x: number): string => `focus_tree = { focus = { id = a x = 0 } focus = { id = b x = ${x} } }`;

const overlap = diagnostic({
  code: 'CW341',
  severity: 'warning',
  explanation: 'Two focuses show in one cell at the start of a game with every DLC.',
  advice: 'Move one, or hide one with `allow_branch`.',
  examples: { path: 'common/national_focus/a.txt', invalid: tree(0), valid: tree(2) },
  message: ({ name, other, x, y }: { name: string; other: string; x: number; y: number }) =>
    `${quote(name)} and ${quote(other)} both lie at x = ${x}, y = ${y}`,
  subject: ({ name, other }) => [name, other],
});

export const focusOverlaps: Lint = {
  reports: [overlap],
  folders: ['common/national_focus'],
  check(view) {
    for (const focusTree of view.ask(focusTreesIn, view.file)) {
      const byId = new Map(focusTree.focuses.map((focus) => [focus.id, focus]));
      // Nobody knows where a focus lies that gives no place, or is placed by one which is not loaded.
      const unplaced = new Set<string | undefined>();
      for (const { id, anchor, statement } of focusTree.focuses) {
        const isLost = anchor !== undefined && (!byId.has(anchor) || unplaced.has(anchor));
        if (isLost || !(statement.leaf('x') ?? statement.leaf('y'))) unplaced.add(id);
      }
      const shown = placeFocuses(focusTree).filter(({ isShown, focus }) => isShown && !unplaced.has(focus.id));
      for (const cell of groupBy(shown, ({ x, y }) => `${x} ${y}`).values()) {
        const first = cell.find(({ focus }) => focus.statement.file !== view.file) ?? cell[0];
        for (const { focus, x, y } of cell) {
          if (focus.id === first.focus.id || focus.statement.file !== view.file) continue;
          const statement = view.statementAt(focus.statement.node).leaf('id');
          if (statement)
            view.report(overlap, { statement, at: 'value' }, { name: focus.id, other: first.focus.id, x, y });
        }
      }
    }
  },
};
