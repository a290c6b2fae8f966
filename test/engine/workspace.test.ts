import { mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { openEngine } from '../../src/engine/api';
import type { LiveEngine } from '../../src/engine/live-engine';
import { engineOn, problemsOf } from '../support/engine';
import { BOM, tempFolder, writeFiles } from '../support/files';

const RULES = {
  'rules/a.cwt': `types = { type[dock] = { path = "game/common/docks" unique = yes } }
dock = {
  ## cardinality = 0..inf
  next = <dock>
  ## cardinality = 0..inf
  open = bool
}`,
};
const DOCKS = 'common/docks/a.txt';
const BAD = 'a = { open = maybe }';
const GOOD = 'a = { open = yes }';

describe('layers', () => {
  const GAME = {
    'game/common/docks/base.txt': 'old = { open = broken }',
    'game/common/docks/deep/more.txt': 'deep = { }',
  };
  const USES = { ...RULES, ...GAME, [DOCKS]: 'a = { next = old }\nb = { next = deep }' };

  test('the game is indexed and not reported on, and redefining its names is no duplicate', () => {
    expect(engineOn({ ...USES, 'common/docks/b.txt': 'old = { }' }).problems()).toEqual([]);
  });

  test('a file replaces the one at its path, in any letter case, until it is deleted', () => {
    const { engine, root, problems } = engineOn({ ...USES, 'common/docks/BASE.txt': '' });
    expect(problems()).toEqual([`${DOCKS}:1 CW240`]);
    rmSync(join(root, 'common/docks/BASE.txt'));
    engine.refresh();
    expect(problems()).toEqual([]);
  });

  test('replace_path hides a folder of lower layers, without its subfolders', () => {
    const { engine, root } = engineOn(USES);
    const [game, mod] = engine.plan.layers;
    const replacing = openEngine({ ...engine.plan, layers: [game, { ...mod, replacePaths: ['common\\Docks/'] }] });
    expect(problemsOf(replacing, root)).toEqual([`${DOCKS}:1 CW240`]);
  });
});

describe('which text counts', () => {
  function opened(dirty: boolean, text = GOOD) {
    const mod = engineOn({ ...RULES, [DOCKS]: GOOD });
    const path = join(mod.root, DOCKS);
    mod.engine.summary();
    mod.engine.setBuffer(path, text, dirty);
    const write = (content: string) => {
      writeFileSync(path, content);
      mod.engine.refresh([path]);
    };
    return { ...mod, path, write, state: () => [mod.engine.fileState(path).source, mod.problems().length] };
  }

  test('an unsaved buffer beats the disk until it is closed', () => {
    const { engine, path, state } = opened(true, BAD);
    expect(state()).toEqual(['buffer', 1]);
    engine.closeBuffer(path);
    expect(state()).toEqual(['disk', 0]);
  });

  test('a newer file beats a clean buffer until the editor reloads it', () => {
    const { engine, path, write, state } = opened(false);
    write(BAD);
    expect(state()).toEqual(['disk', 1]);
    engine.setBuffer(path, BAD, false);
    expect(state()).toEqual(['buffer', 1]);
  });

  test('when both have changed, the buffer counts and says so', () => {
    const { write, state } = opened(true, `${GOOD} # mine`);
    write(BAD);
    expect(state()).toEqual(['conflict', 0]);
  });

  test('a save is no conflict, whatever line ends and mark it writes', () => {
    const { write, state } = opened(true, `${BAD}\n`);
    write(`${BOM}${BAD}\r\n`);
    expect(state()).toEqual(['buffer', 1]);
  });

  test('a file that is touched, or put back as it was last saved, is no conflict', () => {
    const { engine, path, write, state } = opened(false);
    engine.setBuffer(path, BAD, true);
    engine.setBuffer(path, `${BAD} # more`, true);
    write(GOOD);
    expect(state()).toEqual(['buffer', 1]);
    write(`${GOOD} # theirs`);
    expect(state()).toEqual(['conflict', 1]);
    write(GOOD);
    expect(state()).toEqual(['buffer', 1]);
  });

  test('after a save, the saved text is what the disk is held against', () => {
    const { engine, path, write, state } = opened(true, BAD);
    write(BAD);
    engine.setBuffer(path, BAD, false);
    engine.setBuffer(path, `${BAD} # more`, true);
    write(BAD);
    expect(state()).toEqual(['buffer', 1]);
    write(GOOD);
    expect(state()).toEqual(['conflict', 1]);
  });

  test("one file's answer follows what was just written to another", () => {
    const { engine, root } = engineOn(
      { ...RULES, [DOCKS]: 'a = { next = b }', 'common/docks/b.txt': 'c = { }' },
      { closedWorld: true },
    );
    expect(engine.diagnostics(join(root, DOCKS))).toHaveLength(1);
    writeFiles(root, { 'common/docks/b.txt': 'b = { }' });
    engine.refresh([join(root, DOCKS)]);
    expect(engine.diagnostics(join(root, DOCKS))).toEqual([]);
  });
});

test('judging a change reports what it adds and removes anywhere, and leaves no trace', () => {
  const { engine, root, problems } = engineOn(
    { ...RULES, [DOCKS]: `${BAD}\nb = { next = absent }`, 'common/docks/c.txt': 'c = { next = b }' },
    { closedWorld: true },
  );
  const before = problems();
  const { added, removed } = engine.judge([{ file: join(root, DOCKS), content: `\n\n${BAD}` }]);
  expect(added).toMatchObject([{ file: join(root, 'common/docks/c.txt'), diagnostics: [{ code: 'CW240' }] }]);
  expect(removed).toMatchObject([{ diagnostics: [{ message: expect.stringContaining('absent') }] }]);
  expect(problems()).toEqual(before);
});

test('a judged change that is then written is not checked again, unless other bytes are', () => {
  const { engine, root, problems } = engineOn({ ...RULES, [DOCKS]: GOOD });
  const file = join(root, DOCKS);
  const soFarAfter = (judged, written) => {
    engine.judge([{ file, content: judged }]);
    writeFileSync(file, written);
    engine.refresh([file], true);
    return engine.diagnosticsSoFar(file);
  };
  expect(soFarAfter(BAD, BAD)).toMatchObject([{ code: 'CW240' }]);
  expect(soFarAfter(GOOD, `\n${BAD}`)).toBeUndefined();
  expect(problems()).toEqual([`${DOCKS}:2 CW240`]);
});

test('a write that outdates an open buffer has its columns counted as the disk is encoded', () => {
  const { engine, root } = engineOn({ ...RULES, [DOCKS]: GOOD }, { game: 'eu4' });
  const file = join(root, DOCKS);
  const text = 'ééé = { open = maybe }';
  engine.setBuffer(file, GOOD, false);
  engine.judge([{ file, content: Buffer.from(text) }]);
  writeFileSync(file, text);
  engine.refresh([file], true);
  expect(engine.diagnostics(file).map(({ range }) => range.start.character)).toEqual([0, text.indexOf('maybe')]);
});

describe('a file that cannot be checked says so, and the rest is checked', () => {
  const others = { ...RULES, 'common/docks/z.txt': 'z = { open = maybe }' };
  const expectSkipped = ({ engine, root, problems }, reason: string) => {
    expect(problems()).toEqual([`${DOCKS}:1 CW277`, 'common/docks/z.txt:1 CW240']);
    expect(engine.diagnostics(join(root, DOCKS))[0].message).toContain(reason);
  };

  test('UTF-16', () => {
    expectSkipped(engineOn({ ...others, [DOCKS]: Buffer.from(BOM + GOOD, 'utf16le') }), 'UTF-16');
    expectSkipped(engineOn({ ...others, [DOCKS]: Buffer.from(GOOD, 'utf16le') }), 'UTF-16');
  });

  test('100 MB', () => {
    const mod = engineOn({ ...others, [DOCKS]: '' });
    truncateSync(join(mod.root, DOCKS), 100 * 2 ** 20);
    expectSkipped(mod, '100 MB');
  });

  // Windows opens a folder as an empty file. Its unreadable files are in robustness/held-files.test.ts.
  test.skipIf(process.platform === 'win32')('unreadable', () => {
    const mod = engineOn({ ...others, [DOCKS]: GOOD });
    mod.engine.summary();
    const { workspace } = (mod.engine as LiveEngine).project;
    rmSync(join(mod.root, DOCKS));
    mkdirSync(join(mod.root, DOCKS));
    workspace.refresh(workspace.find(join(mod.root, DOCKS)));
    expectSkipped(mod, 'cannot be read');
    mod.engine.refresh();
    expect(mod.problems()).toEqual(['common/docks/z.txt:1 CW240']);
  });

  test('an internal failure', () => {
    const mod = engineOn({ ...others, [DOCKS]: GOOD });
    const { project } = mod.engine as LiveEngine;
    const instances = project.instances.bind(project);
    vi.spyOn(project, 'instances').mockImplementation((file) => {
      if (file.path === DOCKS) throw new Error('injected');
      return instances(file);
    });
    expectSkipped(mod, 'injected');
  });
});

test('a broken file lists a few hundred problems, then a count', () => {
  const { engine, root } = engineOn({ ...RULES, [DOCKS]: `a = {\n${'open = maybe\n'.repeat(5000)}}` });
  const diagnostics = engine.diagnostics(join(root, DOCKS));
  expect(diagnostics).toHaveLength(301);
  expect(diagnostics[0].message).toMatch(/^4700 more/);
});

test.skipIf(process.platform === 'win32')('links are followed, but not in circles', () => {
  const folder = tempFolder();
  const { engine, root, problems } = engineOn({ ...RULES, [DOCKS]: GOOD }, { allowedFolders: [folder] });
  writeFiles(folder, { 'elsewhere/b.txt': 'b = { open = maybe }' });
  symlinkSync(join(folder, 'elsewhere'), join(root, 'common/docks/linked'));
  symlinkSync(join(root, 'common'), join(root, 'common/docks/up'));
  symlinkSync(join(root, 'common/docks'), join(folder, 'elsewhere/back'));
  symlinkSync('self', join(root, 'common/docks/self'));
  engine.refresh();
  expect(problems()).toEqual(['common/docks/linked/b.txt:1 CW240']);
});

describe('what users choose to ignore', () => {
  const FILES = { ...RULES, [DOCKS]: 'a = { x = 1 }\n\nb = { y = { } }' };

  test.each([[{ ignoredCodes: ['CW263'] }], [{ ignoredFiles: ['A.txt'] }], [{ ignorePatterns: ['**/docks/a**.txt'] }]])(
    '%j',
    (settings) => {
      expect(engineOn(FILES).problems()).toHaveLength(2);
      expect(engineOn(FILES, { settings } as any).problems()).toEqual([]);
    },
  );

  test('a comment covers its line and its neighbours, and no quoted text is a comment', () => {
    const lines = [
      'open = 1',
      'open = 2',
      'open = 3 # CWTools-Ignore cw240 # CW262 why',
      'open = 4 x = 1',
      'open = "# cwtools-ignore CW240"',
    ];
    const { engine, problems } = engineOn({ ...RULES, [DOCKS]: `a = { ${lines.join('\n')} }` });
    expect(problems()).toEqual([`${DOCKS}:1 CW240`, `${DOCKS}:4 CW262`, `${DOCKS}:5 CW240`]);
    expect(engine.summary().suppressed).toEqual({ CW240: 3 });
  });
});

test('letter case, 8-bit comments and odd folder names change nothing', () => {
  const text = Buffer.concat([
    Buffer.from('# caf'),
    Buffer.from([0xe9]),
    Buffer.from('\r\nA = { OPEN = YES Next = a open = maybe }'),
  ]);
  expect(engineOn({ ...RULES, 'Common/Docks/50% #1 模组.TXT': text }, { closedWorld: true }).problems()).toEqual([
    'Common/Docks/50% #1 模组.TXT:2 CW240',
  ]);
});
