import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

// On Windows, Node 22's native cpSync garbles paths that are not ASCII (nodejs/node#61878). A filter selects the
// JavaScript version.
if (process.platform === 'win32') {
  const { cpSync } = fs;
  fs.cpSync = (from, to, options) => cpSync(from, to, { filter: () => true, ...options });
  syncBuiltinESMExports();
}
