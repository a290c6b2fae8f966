#!/usr/bin/env node
import { Command, Option } from 'commander';
import { version } from '../../package.json';
import {
  type BridgeOptions,
  type McpOptions,
  type OnceOptions,
  withBridgeOptions,
  withMcpOptions,
  withOnceOptions,
} from './bridge-options';
import { FORMATS, SEVERITIES } from './check/report';
import type { CheckOptions } from './check/run';
import { existingFolder, toOverrides, withProjectOptions, type ProjectOptions } from './options';
import { runProgram } from './program';

const program = new Command('cwtools-bridge')
  .description('Checks Paradox mods against CWT rules, and serves the results to editors and coding agents.')
  .version(version)
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();

// Each command loads its body when it runs, so that none pays for another's libraries.

withProjectOptions(program.command('check'))
  .description('validate a mod; exits with 0 for no errors, 1 for errors, 2 when it could not run')
  .argument('<mod>', "the mod's folder", existingFolder)
  .addOption(new Option('--format <format>', 'how to print the report').choices(FORMATS).default('text'))
  .addOption(new Option('--min-severity <level>', 'leave out what is less severe').choices(SEVERITIES).default('hint'))
  .option('--unused', 'list only what nothing uses, which is otherwise left out')
  .option('--baseline <file>', 'leave out the faults that this file lists')
  .addOption(new Option('--write-baseline <file>', "list today's faults in this file").conflicts('baseline'))
  .action(async (mod: string, options: CheckOptions & ProjectOptions) => {
    const { check } = await import('./check/run');
    process.exitCode = await check(mod, toOverrides(options), options);
    // This spares the clean-up of a large heap. On Windows, Node can abort when it exits soon after a download.
    if (process.platform !== 'win32') process.exit();
  });

withProjectOptions(program.command('lsp'))
  .description('run the language server, for any editor')
  .requiredOption('--stdio', 'speak LSP on standard input and output')
  .option('--clientProcessId <pid>', 'exit when this process does')
  .action(async (options: ProjectOptions) => (await import('../lsp/server')).startServer(toOverrides(options)));

withBridgeOptions(program.command('serve'))
  .description('run the bridge with no editor, with its MCP endpoint on')
  .argument('<mod>', "the mod's folder", existingFolder)
  .option('--public-proxy', 'also publish the manifest where the public cwtools-mcp proxy looks')
  .action(async (mod: string, options: BridgeOptions) => (await import('./headless/serve')).serve(mod, options));

withOnceOptions(program.command('sql'))
  .description('query the mod, its dependencies and the game in SQL')
  .argument('<query>', 'one SELECT, such as "SELECT * FROM definitions"')
  .action(async (mod: string, query: string, options: OnceOptions) =>
    (await import('./headless/sql')).sql(mod, query, options),
  );

withMcpOptions(program.command('mcp')).action(async (options: McpOptions) =>
  (await import('./mcp/proxy')).runProxy(options),
);

runProgram(program);
