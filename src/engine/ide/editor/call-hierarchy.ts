import type { Range } from '../../base/types';
import { callsFrom } from '../../model/calls';
import { type Definition, placeOfName, enclosingDefinition, definitionOf } from '../../model/definitions';
import { type FilePosition, readableFile, symbolAtPosition, likeliestSymbols } from '../../model/position';
import { referencesTo, type Reference } from '../../model/references';
import { locationOf, occurrenceAt } from '../../model/symbol';
import type { Instance } from '../../resolve/instances';
import type { Project } from '../../resolve/project';

/** A definition. The start of its `nameRange` stands for it in the next question. */
export interface Callable {
  name: string;
  kind: string;
  file: string;
  range: Range;
  nameRange: Range;
}

export interface Call {
  /** The other end. */
  definition: Callable;
  /** In the caller's file. */
  sites: Range[];
}

const MOST_CALLS = 500;

function toCallable(project: Project, definition: Definition): Callable {
  const { id, type, file, start, end } = definition;
  const nameAt = placeOfName(project, definition);
  const isInside = nameAt.start >= start && nameAt.end <= end;
  return {
    name: id,
    kind: type,
    ...locationOf(project, definition),
    nameRange: locationOf(project, isInside ? nameAt : { file, start, end: start }).range,
  };
}

function definitionAt(project: Project, { file: path, position }: FilePosition): Definition | undefined {
  const file = readableFile(project, path);
  return file && enclosingDefinition(project, file, project.lines(file).offset(position));
}

/** The definition that is named at a position, or else the one around it. */
export function callableAt(project: Project, at: FilePosition): Callable | null {
  const here = symbolAtPosition(project, at);
  const named =
    here?.mentions[0]?.role === 'definition'
      ? []
      : likeliestSymbols(here).map((symbol) => definitionOf(project, symbol));
  const definition = named.find(Boolean) ?? definitionAt(project, at);
  return definition ? toCallable(project, definition) : null;
}

function grouped(
  project: Project,
  references: Reference[],
  otherEnd: (reference: Reference) => Definition | undefined,
): Call[] {
  const calls = new Map<Instance, Call>();
  for (const reference of references.slice(0, MOST_CALLS)) {
    const other = otherEnd(reference);
    if (!other) continue;
    const call = calls.get(other.instance) ?? { definition: toCallable(project, other), sites: [] };
    calls.set(other.instance, call);
    call.sites.push(locationOf(project, occurrenceAt(project, reference.file, reference.start, reference.name)).range);
  }
  return [...calls.values()];
}

export function callers(project: Project, at: FilePosition): Call[] {
  const callee = definitionAt(project, at);
  const references = callee ? referencesTo(project, callee) : [];
  return grouped(project, references, ({ file, start }) => enclosingDefinition(project, file, start));
}

export function callees(project: Project, at: FilePosition): Call[] {
  const caller = definitionAt(project, at);
  return grouped(project, caller ? callsFrom(project, caller) : [], (call) => definitionOf(project, call));
}
