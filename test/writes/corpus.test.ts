import { isUtf8 } from 'node:buffer';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseYml } from '../../src/engine/syntax/localisation';
import { Names } from '../../src/engine/base/names';
import { parseScript } from '../../src/engine/syntax/parser';
import { Kind, ROOT, type Tree } from '../../src/engine/syntax/tree';
import { corpus, hasCorpus } from '../support/corpus';
import { tempFolder } from '../support/files';
import { agentOn } from './agent';
import { entry, value } from './operations';

const RUNS = Number(process.env.CWTOOLS_TEST_RUNS ?? 24);
const parse = (bytes: Buffer) => parseScript(bytes, new Names(isUtf8(bytes) ? 'utf8' : 'windows-1252'));
const text = fc.string({ unit: fc.constantFrom(...'ab é"\\{}#=\n'), maxLength: 8 });
const scalar = fc.oneof(
  fc.boolean(),
  fc.integer(),
  fc.constant('word'),
  text.map((string) => `"${string}`),
);
const values = fc.oneof(
  scalar,
  fc.array(scalar, { maxLength: 3 }),
  fc.record({ k: scalar, m: fc.record({ n: scalar }) }),
);

/** Top-level blocks that one name picks out. */
function definitions(tree: Tree) {
  const named = tree
    .children(ROOT)
    .filter((node) => tree.kind(node) === Kind.Block)
    .map((node) => {
      const id = tree.find(node, tree.names.id('id'), Kind.Leaf);
      return {
        node,
        key: tree.keyText(node).toLowerCase(),
        name: (id < 0 ? tree.keyText(node) : tree.valueText(id)).toLowerCase(),
      };
    });
  const isUnique = ({ name }) =>
    /^[\w.]+$/.test(name) && named.filter((other) => other.name === name || other.key === name).length === 1;
  return named.slice(0, 50).filter(isUnique);
}

const size = (tree: Tree, node: number): number =>
  tree.children(node).reduce((sum, child) => sum + size(tree, child), 1);
const sizeOf = (given): number =>
  typeof given === 'object' ? Object.values(given).reduce<number>((sum, part) => sum + sizeOf(part), 1) : 1;

/** An operation on a random place, the bytes that it may touch, and how many statements it adds. */
function randomOperation(tree: Tree, kind: string, picks: number[], given) {
  const all = definitions(tree);
  const { node: definition, name: target } = all[picks[0] % all.length];
  const path = [];
  let field = definition;
  for (const pick of picks.slice(1)) {
    const keyed = tree
      .children(field)
      .filter((child) => /^[\w.]+$/.test(tree.keyText(child)) && (kind !== 'add' || tree.hasBody(child)));
    if (keyed.length === 0) break;
    field = keyed[pick % keyed.length];
    path.push({ key: tree.keyText(field), occurrence: siblingsBefore(tree, field) + 1 });
  }
  const [start, end] = [tree.start(field), tree.end(field)];
  if (kind === 'clone') {
    const operation = { operation: 'clone_definition', source: target, newSymbol: 'a_new_name' };
    return {
      operation,
      start: tree.end(definition),
      end: tree.end(definition),
      grows: size(tree, definition) + (tree.prefix(definition) ? 1 : 0),
    };
  }
  if (kind === 'add' || path.length === 0) {
    return {
      operation: { operation: 'add_definition_field', target, path, entry: entry('added', given) },
      start: end - 1,
      end: end - 1,
      grows: sizeOf(given),
    };
  }
  if (kind === 'delete')
    return { operation: { operation: 'delete_definition_field', target, path }, start, end, grows: -size(tree, field) };
  return {
    operation: { operation: 'set_definition_field', target, path, value: value(given) },
    start,
    end,
    grows: sizeOf(given) - size(tree, field),
  };
}

function siblingsBefore(tree: Tree, field: number) {
  const parent = tree.pathAt(tree.start(field)).at(-2);
  return tree.children(parent).filter((child) => child < field && tree.key(child) === tree.key(field)).length;
}

/** All but white space before `start` and after `end` is still there, byte for byte. */
function expectSameOutside(before: Buffer, after: Buffer, start: number, end: number) {
  const [old, now] = [before, after].map((bytes) => bytes.toString('latin1'));
  expect(now.startsWith(old.slice(0, start).replace(/[ \t]+$/, ''))).toBe(true);
  // A clone goes below a comment that ends the original's line.
  expect(now.endsWith(old.slice(end).replace(start === end ? /^[ \t]*(#[^\r\n]*)?/ : /^[ \t]*\r?\n?/, ''))).toBe(true);
}

describe.skipIf(!hasCorpus)('random writes to real mods', () => {
  it.each([
    ['mod-stellaris-small', 'stellaris'],
    ['mod-hoi4-large', 'hoi4'],
    ['mod-eu4-large', 'eu4'],
    ['mod-ck3-small', 'ck3'],
  ])('%s: the result parses, other bytes stay, and undo is exact', async (name, game) => {
    const source = corpus(name);
    const paths = readdirSync(source, { recursive: true, encoding: 'utf8' })
      .map((path) => path.replaceAll('\\', '/'))
      .sort();
    const sample = (shape: RegExp, count: number) => [
      ...new Set(fc.sample(fc.constantFrom(...paths.filter((path) => shape.test(path))), { seed: 6, numRuns: count })),
    ];
    const scripts = sample(/^(common|events|history|decisions)\/.*\.txt$/, RUNS * 2).filter((path) => {
      const tree = parse(readFileSync(join(source, path)));
      return tree.problems.length === 0 && definitions(tree).length > 0;
    });
    const texts = sample(/^locali.ation\/.*l_english\.yml$/, 5);
    const mod = tempFolder({ 'descriptor.mod': 'name = "Sample"' });
    for (const path of [...scripts, ...texts]) cpSync(join(source, path), join(mod, path));
    const { done, tool, begin } = await agentOn(mod, { rules: corpus(`rules-${game}`), args: ['--game', game] });

    async function commitAndUndo(filePath: string, writer: string, args: object, check: (after: Buffer) => void) {
      const before = readFileSync(join(mod, filePath));
      const transactionId = await begin();
      await done(writer, { filePath, ...args, mode: 'stage', transactionId });
      const acceptDiagnostics = [];
      for (let answer; !answer?.ok;) {
        answer = await tool('candidate_transaction', { action: 'validate', transactionId, acceptDiagnostics });
        const codes = answer.data.diagnostics.map(({ code }) => code);
        expect(codes).not.toContain('CW001');
        acceptDiagnostics.push(...new Set(codes));
      }
      const { writeId } = await done('candidate_transaction', { action: 'commit', transactionId });
      const after = readFileSync(join(mod, filePath));
      if (writeId) await done('undo_last_write');
      expect(readFileSync(join(mod, filePath)).equals(before)).toBe(true);
      check(after);
    }

    const kinds = fc.constantFrom('add', 'set', 'delete', 'clone');
    const picks = fc.array(fc.nat(), { minLength: 2, maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...scripts), kinds, picks, values, async (path, kind, chosen, given) => {
        const before = readFileSync(join(source, path));
        const tree = parse(before);
        const { operation, start, end, grows } = randomOperation(tree, kind, chosen, given);
        await commitAndUndo(path, 'typed_pdx_write', { operation }, (after) => {
          const result = parse(after);
          expect(result.problems).toEqual([]);
          expect(size(result, ROOT)).toBe(size(tree, ROOT) + grows);
          expectSameOutside(before, after, start, end);
        });
      }),
      { seed: 6, numRuns: RUNS, endOnFailure: true },
    );

    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...texts), text, async (path, given) => {
        const before = readFileSync(join(source, path));
        const table = (bytes: Buffer) => parseYml(bytes, new Names('utf8'));
        const args = { language: 'l_english', entries: [{ key: 'a_new_key', value: given }] };
        await commitAndUndo(path, 'write_localisation', args, (after) => {
          expect(after.subarray(0, before.length).equals(before)).toBe(true);
          expect(table(after).count).toBe(table(before).count + 1);
          expect(table(after).problems).toEqual(table(before).problems);
        });
      }),
      { seed: 6, numRuns: RUNS / 8, endOnFailure: true },
    );
  });
});
