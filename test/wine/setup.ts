import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { DEFAULT_INHERITED_ENV_VARS } from '@modelcontextprotocol/client/stdio';
import { beforeEach } from 'vitest';

// A server that an MCP client starts also needs the workarounds for wine that this variable holds.
DEFAULT_INHERITED_ENV_VARS.push('NODE_OPTIONS');

// Wine 8 makes neither links nor junctions, so a test that asks for one is reported as skipped.
beforeEach(({ skip }) => {
  fs.symlinkSync = () => skip('wine cannot make links');
  syncBuiltinESMExports();
});
