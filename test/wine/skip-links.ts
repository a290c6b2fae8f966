import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { beforeEach } from 'vitest';

// Wine 8 makes neither links nor junctions, so a test that asks for one is reported as skipped.
beforeEach(({ skip }) => {
  fs.symlinkSync = () => skip('wine cannot make links');
  syncBuiltinESMExports();
});
