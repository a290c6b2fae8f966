import { z } from 'zod';
import { ask } from '../../calls/model';
import { existingFile } from '../../calls/paths';
import { type Tool, ToolError } from '../../calls/tool';
import { count } from '../../calls/wording';
import { amount, COLUMN, FILE, LINE, name, readTool, text } from '../../calls/read-tool';
import { publicScopes } from '../shapes';

const group = 'scope';

export const NO_SCOPE = {
  message:
    'No rule gives a scope there: the position is outside every definition, or no rule covers the file. Line and column count from 0.',
  names: { thisScope: 'unknown', currentScope: 'unknown', root: 'unknown', prevChain: [], fromChain: [] },
};

export const SCOPE_TOOLS: readonly Tool[] = [
  readTool({
    name: 'query_scope',
    group,
    description:
      'THIS, ROOT, PREV and FROM at a position, the saved scopes that reach it, and the trail of blocks that led there. On a trigger or effect it says whether that is valid here; on a chain, where each link leads; on an event target, where it is saved. Arguments are 0-based; result lines are 1-based.',
    input: z.object({ file: FILE, line: LINE, column: COLUMN }),
    async run({ file, line, column }, context) {
      const found = await ask(context, 'scopeAt', {
        file: await existingFile(context, file),
        position: { line, character: column },
      });
      if (!found) throw new ToolError('scope_not_found', NO_SCOPE.message, 'error', NO_SCOPE.names);
      const { thisScope, root, trail, statement } = found;
      const way =
        trail.length > 0 ? ` By way of ${trail.map(({ key, scope }) => `${key} (${scope})`).join(' > ')}.` : '';
      const stuck = found.chain?.find(({ needs }) => needs);
      const fault = stuck
        ? ` The link ${stuck.step} is used from ${stuck.from}, and needs one of: ${stuck.needs?.join(', ')}.`
        : statement?.validHere === false
          ? ` ${statement.key} needs ${statement.allowedScopes.join(' or ')}: find_scope_bridge gives ways there.`
          : '';
      return {
        summary: `${found.definition ? `In ${found.definition}, ` : ''}THIS is ${thisScope} and ROOT is ${root}.${way}${fault}`,
        ...publicScopes(found),
        lineNumberBase: 1,
      };
    },
  }),
  readTool({
    name: 'explain_scope',
    group,
    description:
      'What the rules say about a scope: its aliases, the links that leave it and those that reach it. Lines are 1-based.',
    input: z.object({ scope: name('Its name or an alias, in any case') }),
    async run(request, context) {
      const found = await ask(context, 'explainScope', request);
      const own = `${count(found.triggerCount, 'trigger')} and ${count(found.effectCount, 'effect')} of its own`;
      return {
        summary: `${found.canonicalName}: ${count(Object.keys(found.links).length, 'link')} out, ${own}. query_rules with scope lists those.`,
        status: 'ready',
        ...found,
      };
    },
  }),
  readTool({
    name: 'find_scope_bridge',
    group,
    description:
      'Ways to get from one scope to another through links and iterators, the most direct first, each with script to copy. It gives no lines.',
    input: z.object({
      fromScope: name('Where the script is'),
      toScope: name('What the trigger or effect needs'),
      context: text('"trigger" or "effect", and any words that the steps should have, such as "capital"'),
      limit: amount(8, 1, 30, 'Most ways'),
    }),
    async run(search, context) {
      const { paths } = await ask(context, 'scopeBridges', search);
      const none = `No link or iterator leads from ${search.fromScope} to ${search.toScope} in three steps. Save an event target where that scope is at hand.`;
      return {
        summary: paths.length > 0 ? `${count(paths.length, 'way')}. The best: ${paths[0].example}` : none,
        paths,
      };
    },
  }),
];
