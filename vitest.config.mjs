import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['**/node_modules/**', 'test/editor/**'],
    globalSetup: 'test/support/build.ts',
    setupFiles: ['test/support/copy-fix.mjs'],
    // No test may download rules from the real host.
    env: { CWTOOLS_OFFLINE: '1' },
    // Wine can fail to start a test's process. No other failure is tried again.
    retry: { count: 1, condition: /^spawn UNKNOWN$/ },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
