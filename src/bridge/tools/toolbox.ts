import type { Detection } from '../../lsp/contract';
import { projectRefusal, readOnlyRefusal } from '../calls/gate';
import type { Host } from '../host';
import { LIMITS } from '../limits';
import { parseArguments } from '../calls/arguments';
import { ABSENT_TOOLS, FRONT_TOOLS, TOOLS } from './catalogue';
import { discoveryTools, type Shelf } from './discovery';
import { type Tool, type ToolAnswer, type ToolContext, ToolError } from '../calls/tool';
import { suggest } from '../calls/wording';

/** What decides whether a tool is offered. */
export interface Situation {
  detection: Detection;
  readOnly: boolean;
  hasEditor: boolean;
}

export function situationOf(host: Host): Situation {
  return { detection: host.detect(), readOnly: host.settings().readOnly, hasEditor: host.editor !== undefined };
}

function refusal(tool: Tool, { detection, readOnly, hasEditor }: Situation): ToolError | undefined {
  if (detection.kind === 'cwt-only' && !tool.cwtOnly) {
    const message = `This workspace holds only rule files, so ${tool.name} does not apply. Open a mod for it.`;
    return new ToolError('tool_not_available_in_cwt_only', message, 'denied');
  }
  if (tool.needsEditor && !hasEditor) {
    return new ToolError(
      'tool_not_available',
      `${tool.name} needs an editor, and this bridge runs without one.`,
      'denied',
    );
  }
  return readOnly && tool.access !== 'read' ? readOnlyRefusal(tool.name) : undefined;
}

/** Our tools and those of other extensions, behind one gate. */
export class Toolbox implements Shelf {
  private readonly discovery = discoveryTools(this);
  private readonly tools = new Map([...TOOLS, ...this.discovery].map((tool) => [tool.name, tool]));

  get all(): Tool[] {
    return [...this.tools.values()];
  }

  add(tool: Tool): { dispose(): void } {
    if (this.tools.has(tool.name)) throw new Error(`There already is a tool named ${tool.name}.`);
    this.tools.set(tool.name, tool);
    return { dispose: () => void (this.tools.get(tool.name) === tool && this.tools.delete(tool.name)) };
  }

  /** Clients cannot hear that the progressive list changed, so it stays the same whatever the write switch says. */
  list(situation: Situation, listing: 'progressive' | 'full'): Tool[] {
    if (projectRefusal(situation.detection)) return [];
    const offered = this.all.filter((tool) => tool.group !== 'discovery' && !refusal(tool, situation));
    if (listing === 'full' || situation.detection.kind === 'cwt-only') return offered;
    return FRONT_TOOLS.flatMap((name) => this.tools.get(name) ?? []);
  }

  offered({ host }: ToolContext): Tool[] {
    return this.list(situationOf(host), 'full');
  }

  find(name: string, context: ToolContext): Tool {
    const situation = situationOf(context.host);
    const tool = this.tools.get(name);
    const refused = projectRefusal(situation.detection) ?? (tool && refusal(tool, situation));
    if (refused) throw refused;
    if (tool) return tool;
    const names = this.offered(context).map((offered) => offered.name);
    const message = ABSENT_TOOLS.includes(name)
      ? `CWTools Bridge does not offer ${name}.`
      : `There is no tool ${name.slice(0, 80)}.${suggest(name, names)}`;
    const advice =
      situation.detection.kind === 'cwt-only'
        ? `Offered here: ${names.join(', ')}.`
        : 'search_tools finds what there is.';
    throw new ToolError('tool_not_available', `${message} ${advice}`, 'denied');
  }

  async run(tool: Tool, args: unknown, context: ToolContext): Promise<ToolAnswer> {
    const { input, warnings } = parseArguments(tool, args, context.isBrief);
    const answer = await (tool.access === 'read' ? readInTime(tool, input, context) : tool.run(input, context));
    return { ...answer, warnings: [...warnings, ...(answer.warnings ?? [])] };
  }
}

/** A write is never abandoned halfway; a read can be. */
async function readInTime(tool: Tool, input: Record<string, unknown>, context: ToolContext): Promise<ToolAnswer> {
  const outer = context.signal;
  outer.throwIfAborted();
  const inner = new AbortController();
  const late = (): void =>
    inner.abort(
      new ToolError(
        'timeout',
        `${tool.name} took over ${LIMITS.readToolMs / 1000} s. Ask again, or narrow the request.`,
        'unavailable',
      ),
    );
  const cancelled = (): void => inner.abort(outer.reason);
  const timer = setTimeout(late, LIMITS.readToolMs);
  outer.addEventListener('abort', cancelled);
  context.signal = inner.signal;
  try {
    const aborted = new Promise<never>((_resolve, reject) => {
      inner.signal.addEventListener('abort', () => reject(inner.signal.reason));
    });
    return await Promise.race([tool.run(input, context), aborted]);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', cancelled);
  }
}
