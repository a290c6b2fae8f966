import { Lines, type Range } from '../base/lines';
import { Names } from '../base/names';
import { parseScript } from '../syntax/parser';
import { ROOT } from '../syntax/tree';

export interface FragmentReport {
  statements: number;
  problems: { range: Range; message: string }[];
}

/** Syntax only, so it needs nothing from the project and answers while that loads. */
export function parseFragment(_project: unknown, { code }: { code: string }): FragmentReport {
  const bytes = Buffer.from(code);
  const tree = parseScript(bytes, new Names('utf8'));
  const lines = new Lines(bytes, 'utf8');
  return {
    statements: tree.children(ROOT).length,
    problems: tree.problems.map(({ start, end, message }) => ({ range: lines.range(start, end), message })),
  };
}
