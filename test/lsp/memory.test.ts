import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createConnection } from 'vscode-languageserver/node';
import { Workspace } from '../../src/lsp/workspace';
import { effect, exampleWithRules } from '../support/example';
import { tempFolder } from '../support/files';

test('the engines that changes of a setting replace are collected', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const connection = createConnection(new PassThrough(), new PassThrough().resume());
  const gamePath = tempFolder({ 'common/scripted_effects/b.txt': effect('inherited', '') });
  const overrides = { game: 'stellaris', gamePath, cache: false } as const;
  const folders = [exampleWithRules()];
  const workspace = new Workspace(connection, { folders, overrides, storage: tempFolder() }, false);
  onTestFinished(() => workspace.projects.forEach((project) => project.close()));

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
