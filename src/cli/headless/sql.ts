import { runSql } from '../../bridge/knowledge/sql';
import type { Row } from '../../lsp/contract';
import type { OnceOptions } from '../bridge-options';
import { runOnce } from './run-once';

type Table = { columns: string[]; rows: Row[] };

const MOST_ROWS = 1_000_000;
const SECONDS = 30;
const WIDEST_COLUMN = 80;

export async function sql(folder: string, query: string, options: OnceOptions): Promise<void> {
  await runOnce(
    folder,
    options,
    async (context): Promise<Table> => {
      const { columns, rows, totalCount } = await runSql(context, { sql: query, limit: MOST_ROWS, seconds: SECONDS });
      if (rows.length < totalCount) throw new Error(`${totalCount} rows are too many to print. Add a LIMIT.`);
      return { columns, rows };
    },
    asText,
  );
}

function asText({ columns, rows }: Table): string {
  const lines = [columns, ...rows].map((row) => row.map((cell) => String(cell ?? '')));
  const widths = columns.map((_, i) => lines.reduce((widest, cells) => Math.max(widest, cells[i].length), 0));
  const padded = (cell: string, i: number): string => cell.padEnd(Math.min(widths[i], WIDEST_COLUMN));
  return lines.map((cells) => cells.map(padded).join('  ').trimEnd()).join('\n');
}
