#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';

const COULD_NOT_RUN = 2;

const program = new Command('cwtools-bridge')
  .description('Checks Paradox mods against CWT rules, and serves the results to editors and coding agents.')
  .version(version)
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();

// Each command loads its body with import(), so that none pays for another's libraries.

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return;
  }
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = COULD_NOT_RUN;
});
