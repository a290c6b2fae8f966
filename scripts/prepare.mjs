// npm runs this after an install in a clone, before it packs, and when it installs from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join, sep } from 'node:path';

import './ensure-dependencies.mjs';

/**
 * For a global install from a git URL, npm clones into its cache and means to install the dependencies there. But it
 * passes `--global` on, and so links the global package to the clone. It would then unpack through that link, and delete
 * the result with the clone.
 */
function unlinkTemporaryClone() {
  const clone = realpathSync('.');
  const cache = process.env.npm_config_cache;
  if (!cache || !existsSync(cache) || !clone.startsWith(realpathSync(cache) + sep)) return;
  const installed = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), process.env.npm_package_name);
  if (!existsSync(installed) || realpathSync(installed) !== clone) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

unlinkTemporaryClone();
await import('./build.mjs');
