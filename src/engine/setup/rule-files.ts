import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isLinkToOtherKind } from './reach';

/** Rules, and the games' dumps of their own documentation. */
export const isRulesInput = (name: string): boolean =>
  /\.(cwt|log)$|^(data_types\w*\.txt|script_documentation\.json)$/i.test(name);

/** Every such file below a folder. Numbers sort by value, so the newest of versioned logs comes last. */
export function findRuleFiles(folder: string): string[] {
  const found: string[] = [];
  const visit = (directory: string): void => {
    for (const entry of readdirSync(directory, { withFileTypes: true })) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      const path = join(directory, entry.name);
      if (entry.isDirectory()) visit(path);
      else if (isRulesInput(entry.name) && !(entry.isSymbolicLink() && isLinkToOtherKind(path))) found.push(path);
    }
  };
  visit(folder);
  const order = (path: string): string => path.replaceAll('\\', '/').replace(/\d+/g, (n) => n.padStart(8, '0'));
  return found
    .map((path) => ({ path, key: order(path) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ path }) => path);
}
