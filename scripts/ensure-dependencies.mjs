// Runs before the README's commands, so that they work in a fresh clone. It imports nothing that needs installing.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const packagesOf = (lockFile) => (existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {});
const installed = packagesOf('node_modules/.package-lock.json');
const stale = Object.entries(packagesOf('package-lock.json')).some(
  ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
);
// The caller builds what it needs, and no dependency needs its install script. A global install hands its flag down.
const flags = '--no-global --location=project --include=dev --ignore-scripts --no-audit --no-fund';
if (stale) execSync(`npm ci ${flags}`, { stdio: 'inherit' });
