import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/release/*.check.ts'], testTimeout: 300_000 } });
