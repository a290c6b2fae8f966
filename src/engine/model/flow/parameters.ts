import { NO_NAME } from '../../base/names';
import type { Script } from '../../expand/script';
import { findPlaceholders } from '../../expand/template';
import type { Project } from '../../resolve/project';
import type { Node, Span } from '../../syntax/tree';
import { Action, flowNamesOf, Mark, type Step } from './steps';

/** A comment, the start of a `[[NAME] ]` section, or another bracket. */
const BRACKETS = /#[^\r\n]*|\[\[!?(\w+)\]|\[|\]/g;

/** The parameters of a definition. They are read from its text, since a section may stand inside a word or a string. */
export function parameterSteps(project: Project, script: Script, definition: Node): Step[] {
  const { names } = project;
  const flow = flowNamesOf(project);
  const { tree, file, expansions } = script;
  // An inline script may bring parameters of its own.
  const others = {
    action: Action.Parameter,
    subject: flow.self,
    detail: NO_NAME,
    marks: Mark.Optional | Mark.Loose,
    offset: 0,
  };
  if (script.expansionOf(definition)) return [others];
  const { bytes } = project.workspace.content(file);
  const span = { start: tree.start(definition), end: tree.end(definition) };
  const steps = new Map<string, Step>();
  const add = (offset: number, start: number, length: number, marks: Mark): void => {
    const detail = names.intern(bytes, start, start + length);
    const key = `${detail} ${marks}`;
    if (!steps.has(key))
      steps.set(key, { action: Action.Parameter, subject: flow.key('parameter', detail), detail, marks, offset });
  };
  const sections: Span[] = [];
  const open: (Span | undefined)[] = [];
  const text = bytes.subarray(span.start, span.end).includes('[[')
    ? bytes.toString('latin1', span.start, span.end)
    : '';
  for (const { 0: mark, 1: name, index } of text.matchAll(BRACKETS)) {
    const at = span.start + index;
    if (name) {
      open.push(sections[sections.push({ start: at, end: span.end }) - 1]);
      add(at, at + mark.length - name.length - 1, name.length, Mark.Optional);
    } else if (mark === '[') open.push(undefined);
    else if (mark === ']') Object.assign(open.pop() ?? {}, { end: at });
  }
  for (const { parameter, fallback, start } of findPlaceholders(bytes, names, span)) {
    const holds = (each: Span): boolean => each.start < start && start < each.end;
    // An inline script need not use what it is passed.
    const isOptional = fallback !== undefined || sections.some(holds) || expansions.some(holds);
    add(start, start + 1, names.length(parameter), isOptional ? Mark.Optional : Mark.None);
  }
  return [
    ...steps.values(),
    ...(expansions.some(({ start }) => span.start < start && start < span.end) ? [others] : []),
  ];
}
