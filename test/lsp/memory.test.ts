import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createConnection } from 'vscode-languageserver/node';
import { Workspace } from '../../src/lsp/workspace';
import { effect, exampleWithRules, TYPO } from '../support/example';
import { tempFolder } from '../support/files';

function openWorkspace() {
  const connection = createConnection(new PassThrough(), new PassThrough().resume());
  const gamePath = tempFolder({ 'common/scripted_effects/b.txt': effect('inherited', '') });
  const overrides = { game: 'stellaris', gamePath, cache: false } as const;
  const folders = [exampleWithRules({ 'common/scripted_effects/a.txt': effect('own', TYPO) })];
  const workspace = new Workspace(connection, { folders, overrides, storage: tempFolder() }, false);
  onTestFinished(() => workspace.projects.forEach((project) => project.close()));
  return workspace;
}

test('hiding a code or a file keeps the engine', async () => {
  const workspace = openWorkspace();
  const errorsWith = async (errors: object) => {
    workspace.input.settings = { rules_folder: '../rules', errors };
    workspace.replan();
    await vi.waitUntil(() => !workspace.projects[0].busy, { timeout: 60_000 });
    return workspace.projects[0].describe().summary?.errors;
  };
  expect(await errorsWith({})).toBe(1);
  const { engine } = workspace.projects[0];
  for (const [errors, count] of [
    [{ ignore: ['CW262'] }, 0],
    [{}, 1],
    [{ ignorefiles: ['a.txt'] }, 0],
  ] as const) {
    expect(await errorsWith(errors)).toBe(count);
    expect(workspace.projects[0].engine === engine).toBe(true);
  }
});

test('the engines that changes of a setting replace are collected', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const workspace = openWorkspace();

  const replaced: WeakRef<object>[] = [];
  // In a function of its own, so that no variable of the test holds an engine.
  const remember = () => {
    const engine: any = workspace.projects[0]?.engine;
    if (engine) replaced.push(new WeakRef(engine), new WeakRef(engine.project.workspace));
  };
  for (let n = 0; n < 6; n++) {
    remember();
    workspace.input.settings = { rules_folder: '../rules', ignore_patterns: [`**/${n}.txt`] };
    workspace.replan();
    await vi.waitUntil(() => !workspace.projects[0].busy, { timeout: 60_000 });
    // This starts the watchers on the game.
    workspace.filesChanged();
  }

  expect(replaced).toHaveLength(10);
  const alive = async () => {
    await nextTurn();
    collectGarbage();
    return replaced.flatMap((reference, index) => (reference.deref() ? [index] : []));
  };
  await expect.poll(alive, { timeout: 10_000 }).toEqual([]);
});
