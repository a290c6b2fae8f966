import { mergeConfig } from 'vitest/config';
import { parseCLI } from 'vitest/node';
import base from '../../vitest.config.mjs';

/** Tests of what text means, which is the same on every system. They run under wine only when they are named. */
const PORTABLE = [
  'test/{checks,fuzz,grammars}/**',
  'test/features/!(navigation|rename).test.ts',
  'test/engine/{amendments,incremental,names,partial-game,pasting,rules,shortcuts,syntax}.test.ts',
  'test/drawings/!(routes).test.ts',
  'test/shaders/{checks,parser}.test.ts',
  'test/upkeep/merge.test.ts',
];

const { filter: named } = parseCLI(['vitest', ...process.argv.slice(2)]);

export default mergeConfig(base, {
  test: { exclude: named.length > 0 ? [] : PORTABLE, setupFiles: ['test/wine/setup.ts'], maxWorkers: '100%' },
});
