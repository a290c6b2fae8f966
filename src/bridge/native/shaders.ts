import { z } from 'zod';
import { SHADER_QUESTIONS, type ShaderQuestion } from '../shaders';
import { describeIssues } from '../tools/arguments';
import { ToolError } from '../tools/tool';
import { type Command, command } from './command';

/** A program reads these answers, so it gets more by default than a model does. */
const DEFAULTS: Record<string, object | undefined> = { variants: { limit: 500 }, compareVanilla: { limit: 500 } };

function shaderCommand(operation: string, { input, ask }: ShaderQuestion): Command {
  return command([z.record(z.string(), z.unknown()).default({})], async ([args], context) => {
    const given = Object.entries({ ...args, file: args.uri }).filter(([, value]) => (value ?? '') !== '');
    const parsed = input.safeParse({ ...DEFAULTS[operation], ...Object.fromEntries(given) });
    const failure = { ok: false, status: 'error', operation, target: args.effectName || args.uri || '' };
    if (!parsed.success) return { ...failure, error: describeIssues(parsed.error).replace(/\bfile\b/, 'uri') };
    try {
      return { ok: true, ...(await ask(parsed.data, context)) };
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
