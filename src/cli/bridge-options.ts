import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { existingFolder, type ProjectOptions, withProjectOptions } from './options';

export interface BridgeOptions extends ProjectOptions {
  storage?: string;
  readOnly?: boolean;
  tools?: 'progressive' | 'full';
}

export interface McpOptions extends BridgeOptions {
  workspace?: string;
  bridgeManifest?: string;
  standalone?: boolean;
  forceStart?: boolean;
  http?: boolean;
  host: string;
  port?: number;
}

export interface OnceOptions extends BridgeOptions {
  format: 'text' | 'json';
}

const absolute = (path: string): string => resolve(path);

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

export function withBridgeOptions(command: Command): Command {
  return withProjectOptions(command)
    .option('--storage <dir>', 'where manifests, tokens, undo history, rules and caches are kept', absolute)
    .option('--read-only', 'refuse every write')
    .addOption(
      new Option('--tools <listing>', 'list a few tools and let agents find the rest, or all').choices([
        'progressive',
        'full',
      ]),
    );
}

/** For a command that loads the mod in its first argument, prints one result and exits. */
export function withOnceOptions(command: Command): Command {
  return withProjectOptions(command)
    .argument('<mod>', "the mod's folder", existingFolder)
    .addOption(new Option('--format <format>', 'how to print the result').choices(['text', 'json']).default('text'));
}

/** With the public `cwtools-mcp` proxy's flags, so that configurations carry over; not `--server-path` or `--allow-tool`. */
export function withMcpOptions(command: Command): Command {
  command
    .description('serve MCP to an agent, through a running editor or with a server of its own')
    .addOption(new Option('--stdio', 'speak on standard input and output (the default)').conflicts('http'))
    .option('--workspace <dir>', "the mod, or a folder in it; by default, the agent's folder", existingFolder)
    .addOption(
      new Option('--bridge-manifest <file>', 'use this bridge instead of searching').env('CWTOOLS_MCP_BRIDGE_MANIFEST'),
    )
    .option('--standalone', 'run a language server of its own; the project options apply only to this')
    .option('--force-start', 'with --standalone, take a folder for a mod although it does not look like one')
    .option('--http', 'speak HTTP on the loopback address; requests need the token')
    .addOption(
      new Option('--host <address>', 'with --http').choices(['127.0.0.1', 'localhost', '::1']).default('127.0.0.1'),
    )
    .option('--port <number>', 'with --http; by default, the one used last time', portNumber)
    .option('--enable-writes', 'accepted; writes are on unless --read-only')
    .option('--allow-domain-writes', 'accepted; writes are on unless --read-only');
  return withBridgeOptions(command);
}
