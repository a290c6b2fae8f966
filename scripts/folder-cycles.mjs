/**
 * An ESLint rule: no folder of `src` imports, directly or through others, something that imports it back. The entries
 * of each folder are compared, a subfolder as a whole and a file by itself. So `start.ts` may use `http/`, which uses
 * `host.ts` beside it. Files of one folder may import each other.
 */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

const SOURCE = resolve(import.meta.dirname, '../src');
const isFolder = (entry) => !entry.endsWith('.ts');

/** For each import of a file: its offset, and the two entries of one folder that it leads from and to. */
function importsOf(file, text) {
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    const stem = resolve(dirname(file), fileName);
    const target = [`${stem}.ts`, join(stem, 'index.ts')].find(existsSync);
    if (!fileName.startsWith('.') || !target) return [];
    const paths = [file, target].map((path) => relative(SOURCE, path).split(sep));
    const shared = paths[0].findIndex((step, index) => step !== paths[1][index]);
    const [from, to] = paths.map((steps) => steps.slice(0, shared + 1).join('/'));
    return [{ from, to, offset: pos }];
  });
}

function readGraph() {
  const graph = new Map();
  for (const name of readdirSync(SOURCE, { recursive: true }).filter((entry) => !isFolder(entry))) {
    const file = join(SOURCE, name);
    for (const { from, to } of importsOf(file, readFileSync(file, 'utf8')))
      graph.set(from, (graph.get(from) ?? new Set()).add(to));
  }
  return graph;
}

let graph;

/** The shortest chain of imports between two entries, both included. */
function chain(start, goal) {
  graph ??= readGraph();
  const chains = new Map([[start, [start]]]);
  for (const [entry, way] of chains)
    for (const next of graph.get(entry) ?? []) if (!chains.has(next)) chains.set(next, [...way, next]);
  return chains.get(goal);
}

export const folderCycles = {
  create: (context) => ({
    Program() {
      // Every circle through a folder has an import that leads into it.
      for (const { from, to, offset } of importsOf(context.filename, context.sourceCode.text)) {
        const back = isFolder(to) && chain(to, from);
        if (!back) continue;
        const message = `Folders must not import each other: ${[from, ...back].join(' > ')}.`;
        context.report({ loc: context.sourceCode.getLocFromIndex(offset), message });
      }
    },
  }),
};
