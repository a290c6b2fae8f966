export const code = (text: unknown) => `\`${text}\``;
const cell = (text = '') => text.replaceAll('|', '\\|').replaceAll('\n', ' ');
export const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
