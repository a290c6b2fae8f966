#!/usr/bin/env node
import { resolve } from 'node:path';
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
import type { UpdateCommandOptions } from './headless/upkeep';
import type { RenderOptions } from './headless/render';
import { cacheCompiledCode, existingFolder, toOverrides, withProjectOptions, type ProjectOptions } from './options';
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
    cacheCompiledCode(options);
    const { check } = await import('./check/run');
    process.exitCode = await check(mod, toOverrides(options), options);
    // This spares the clean-up of a large heap. On Windows, Node can abort when it exits soon after a download.
    if (process.platform !== 'win32') process.exit();
  });

withOnceOptions(program.command('overrides'))
  .description('list what a mod replaces, drops, merges with and loses to')
  .action(async (mod: string, options: OnceOptions) => (await import('./headless/upkeep')).overrides(mod, options));

withOnceOptions(program.command('update'))
  .description("carry the game's patch into the files that a mod replaces; a preview unless --write is given")
  .option('--from <dir>', 'the game before the patch, in place of the kept copies', existingFolder)
  .option('--write', 'write the clean merges')
  .option('--resolved <file...>', 'files of the mod that you have brought up to date by hand')
  .addOption(new Option('--undo', 'take back the last update').conflicts(['write', 'resolved']))
  .option('--storage <dir>', 'where the kept copies and the undo history are', (path) => resolve(path))
  .action(async (mod: string, options: UpdateCommandOptions) =>
    (await import('./headless/upkeep')).updateMod(mod, options),
  );

withOnceOptions(program.command('log'))
  .description("read the game's error.log, with each message on its line")
  .option('--log <file>', "the log; by default, the one in the game's user folder", (path) => resolve(path))
  .action(async (mod: string, options: OnceOptions) => (await import('./headless/upkeep')).log(mod, options));

withProjectOptions(program.command('lsp'))
  .description('run the language server, for any editor')
  .requiredOption('--stdio', 'speak LSP on standard input and output')
  .option('--clientProcessId <pid>', 'exit when this process does')
  .action(async (options: ProjectOptions) => {
    cacheCompiledCode(options);
    (await import('../lsp/server')).startServer(toOverrides(options));
  });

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

withOnceOptions(program.command('render'))
  .description('draw a focus tree, technologies, missions or a window')
  .argument('<file>', 'the file that holds it, from the root of the mod')
  .requiredOption('--out <file>', 'the .svg or .png file to write')
  .option('--id <id>', 'the tree or window, instead of the main one')
  .addOption(new Option('--theme <theme>', 'the colours').choices(['dark', 'light']).default('dark'))
  .action(async (mod: string, file: string, options: RenderOptions) =>
    (await import('./headless/render')).render(mod, file, options),
  );

withOnceOptions(program.command('learned'))
  .description("print the rules that were learned from the game's script, as CWT")
  .option('--out <file>', 'write them to this file instead')
  .action(async (mod: string, options: OnceOptions) => (await import('./headless/learned')).learned(mod, options));

withMcpOptions(program.command('mcp')).action(async (options: McpOptions) =>
  (await import('./mcp/proxy')).runProxy(options),
);

runProgram(program);
