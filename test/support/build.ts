import { execFileSync } from 'node:child_process';

/** Tests drive the real bundles, so they are built first. */
export default function setup() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}
