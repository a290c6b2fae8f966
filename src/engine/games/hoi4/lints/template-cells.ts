import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const template = (y: number): string =>
  `division_template = { regiments = { infantry = { x = 0 y = 0 } cavalry = { x = 0 y = ${y} } } }`;

const misplacedUnit = diagnostic({
  code: 'CW365',
  severity: 'warning',
  explanation: 'A unit of a division template shares its cell with another, or has an empty cell above it.',
  advice: 'Number the units of each column from `y = 0`, without gaps.',
  examples: { path: 'history/units/a.txt', invalid: template(2), valid: template(1) },
  message: ({ unit, x, y, isTaken }: { unit: string; x: number; y: number; isTaken: boolean }) =>
    `${quote(unit)} lies at x = ${x}, y = ${y}, ${isTaken ? 'as does another unit' : 'below an empty cell'}`,
  subject: ({ unit }) => [unit],
});

export const templateCells: Lint = {
  reports: [misplacedUnit],
  keys: ['division_template'],
  check(view, { statements }) {
    for (const grid of statements.flatMap((each) => [...each.all('regiments'), ...each.all('support')])) {
      const units = grid.children.map((statement) => {
        const [x, y] = ['x', 'y'].map((axis) => Number(statement.leaf(axis)?.value));
        return { statement, x, y };
      });
      if (units.some(({ x, y }) => Number.isNaN(x + y))) continue;
      const at = (x: number, y: number): unknown => units.find((unit) => unit.x === x && unit.y === y)?.statement;
      for (const { statement, x, y } of units) {
        const isTaken = at(x, y) !== statement;
        if (isTaken || (y > 0 && !at(x, y - 1)))
          view.report(misplacedUnit, statement, { unit: statement.keyText, x, y, isTaken });
      }
    }
  },
};
