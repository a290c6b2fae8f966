import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { SHADER_QUESTIONS, type ShaderQuestion, withPage } from '../shaders';
import { describeIssues } from '../../calls/arguments';
import { pageCounts } from '../../calls/paging';
import { forwardSlashes, withPaths } from '../../calls/paths';
import { ToolError } from '../../calls/tool';
import { type Command, command } from './command';

/** A program reads these answers, so it gets more by default than a model does. */
const DEFAULTS: Record<string, object | undefined> = { variants: { limit: 500 }, compareVanilla: { limit: 500 } };

/** The client takes each range with the URI of its file, which is the nearest one named around it. */
function withUris(value: unknown, file: string): unknown {
  if (Array.isArray(value)) return value.map((item) => withUris(item, file));
  if (typeof value !== 'object' || value === null) return value;
  const named = value as { file?: string; includingFile?: string };
  const here = named.file ?? named.includingFile ?? file;
  const convert = (key: string, part: unknown): unknown =>
    key === 'range' || key === 'nameRange' ? { uri: pathToFileURL(here).href, range: part } : withUris(part, here);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, convert(key, part)]));
}

function shaderCommand(operation: string, question: ShaderQuestion): Command {
  return command([z.record(z.string(), z.unknown()).default({})], async ([args], context) => {
    const given = Object.entries({ ...args, file: args.uri }).filter(([, value]) => (value ?? '') !== '');
    const parsed = question.input.safeParse({ ...DEFAULTS[operation], ...Object.fromEntries(given) });
    const failure = { ok: false, status: 'error', operation, target: args.effectName || args.uri || '' };
    if (!parsed.success) return { ...failure, error: describeIssues(parsed.error).replace(/\bfile\b/, 'uri') };
    try {
      const answer = withPage(question, await question.ask(parsed.data, context), (listing) => ({
        items: listing.items,
        counts: pageCounts(listing, Number(parsed.data.cursor)),
      }));
      return withPaths(withUris({ ok: true, ...answer }, ''), forwardSlashes);
    } catch (error) {
      const isCallersFault =
        error instanceof ToolError && (error.status !== 'unavailable' || error.code === 'file_not_found');
      if (!isCallersFault) throw error;
      return { ...failure, error: error.message };
    }
  });
}

export const SHADER_COMMANDS: Record<string, Command> = Object.fromEntries(
  Object.entries(SHADER_QUESTIONS).map(([name, question]) => [`shader.${name}`, shaderCommand(name, question)]),
);
