/** Diagnostics in the cache. A mod can have tens of thousands, most of which differ only in their place. */
import { addTo } from '../../base/add-to';
import { IntList } from '../../base/int-list';
import type { Reported } from '../summary';

const enum Column {
  /** The index of its list. */
  List,
  Kind,
  StartLine,
  StartCharacter,
  EndLine,
  EndCharacter,
  Width,
}

export interface PackedReports {
  reportRows: Int32Array;
  /** JSON: the different diagnostics, without their ranges. */
  reportKinds: Uint8Array;
}

export function packReports(lists: readonly (readonly Reported[])[]): PackedReports {
  const rows = new IntList();
  const kinds = new Map<string, number>();
  lists.forEach((list, index) => {
    for (const { range, ...rest } of list) {
      const kind = JSON.stringify(rest);
      if (!kinds.has(kind)) kinds.set(kind, kinds.size);
      const { start, end } = range;
      for (const value of [index, kinds.get(kind) as number, start.line, start.character, end.line, end.character]) {
        rows.push(value);
      }
    }
  });
  return { reportRows: rows.cut(), reportKinds: Buffer.from(`[${[...kinds.keys()].join()}]`) };
}

/** By index, the lists that are not empty. */
export function unpackReports({ reportRows: rows, reportKinds }: PackedReports): Map<number, Reported[]> {
  const kinds = JSON.parse(new TextDecoder().decode(reportKinds)) as Omit<Reported, 'range'>[];
  const lists = new Map<number, Reported[]>();
  for (let row = 0; row < rows.length; row += Column.Width) {
    const start = { line: rows[row + Column.StartLine], character: rows[row + Column.StartCharacter] };
    const end = { line: rows[row + Column.EndLine], character: rows[row + Column.EndCharacter] };
    addTo(lists, rows[row + Column.List], { ...kinds[rows[row + Column.Kind]], range: { start, end } });
  }
  return lists;
}
