/** The call graph: events, on_actions, and scripted effects, triggers and values, with what runs them. */
import type { Project } from '../resolve/project';
import { definitionOf, type Definition } from './definitions';
import { symbolKey } from './symbol';
import { usesIn, type ScriptUse } from './uses';

/** The other direction is `usesOf`: every use of something that can be called has the role `call`. */
export function callsFrom(project: Project, definition: Definition): ScriptUse[] {
  return usesIn(project, definition).filter(({ role }) => role === 'call');
}

export interface Reached {
  definition: Definition;
  /** A shortest chain of uses that leads to it. */
  path: ScriptUse[];
}

/** Breadth first, each definition once, the root first. `next` gives the uses to follow, by default the calls. */
export function* reachableFrom(
  project: Project,
  root: Definition,
  next: (from: Reached) => ScriptUse[] = ({ definition }) => callsFrom(project, definition),
): Generator<Reached> {
  const seen = new Set([symbolKey(project, root)]);
  const queue: Reached[] = [{ definition: root, path: [] }];
  for (const from of queue) {
    yield from;
    for (const use of next(from)) {
      const key = symbolKey(project, use);
      const definition = seen.has(key) ? undefined : definitionOf(project, use);
      seen.add(key);
      if (definition) queue.push({ definition, path: [...from.path, use] });
    }
  }
}
