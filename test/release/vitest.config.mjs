import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/release/*.check.ts'], setupFiles: ['test/support/copy-fix.mjs'], testTimeout: 300_000 },
});
