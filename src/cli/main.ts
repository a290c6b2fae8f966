#!/usr/bin/env node
import { Command } from 'commander';
import { version } from '../../package.json';
import { type BridgeOptions, type McpOptions, withBridgeOptions, withMcpOptions } from './bridge-options';
import { existingFolder } from './options';
import { runProgram } from './program';

const program = new Command('cwtools-bridge')
  .description('Checks Paradox mods against CWT rules, and serves the results to editors and coding agents.')
  .version(version)
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();

// Each command loads its body with import(), so that none pays for another's libraries.

withBridgeOptions(program.command('serve'))
  .description('run the bridge with no editor, with its MCP endpoint on')
  .argument('<mod>', "the mod's folder", existingFolder)
  .option('--public-proxy', 'also publish the manifest where the public cwtools-mcp proxy looks')
  .action(async (mod: string, options: BridgeOptions) => (await import('./headless/serve')).serve(mod, options));

withMcpOptions(program.command('mcp')).action(async (options: McpOptions) =>
  (await import('./mcp/proxy')).runProxy(options),
);

runProgram(program);
