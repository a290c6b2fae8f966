import type { Name } from '../../base/names';
import type { Range } from '../../base/types';
import { Reference } from '../../db/name-index';
import { Phase } from '../../db/summary';
import { definingFacts } from '../../model/definitions';
import { recordedReferences } from '../../model/references';
import {
  enclosingDefinition,
  nameOf,
  readableFile,
  spotAtPosition,
  symbolsAt,
  type Enclosing,
  type FilePosition,
} from '../../model/spot';
import { kindOf, locationOf, occurrenceAt, type SymbolId } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import { Walker } from '../../resolve/walker';
import type { Place } from '../../vfs/source-file';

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

const CALLED_TYPES = /^(\w+_)?event$|^on_action$|^scripted_(effect|trigger|modifier|rule|list)$|^script_value$/;
const MOST_CALLS = 500;

function toCallable(project: Project, definition: Enclosing): Callable {
  const { symbol, file, start, end } = definition;
  const nameAt = nameOf(project, definition);
  const isInside = nameAt.start >= start && nameAt.end <= end;
  return {
    name: project.names.text(symbol.name),
    kind: kindOf(project, symbol.set),
    ...locationOf(project, definition),
    nameRange: locationOf(project, isInside ? nameAt : { file, start, end: start }).range,
  };
}

function definitionOf(project: Project, symbol: SymbolId): Enclosing | undefined {
  const [fact] = project.rules.typeOfSet.has(symbol.set) ? definingFacts(project, symbol) : [];
  return fact && enclosingDefinition(project, fact.file, fact.start);
}

function definitionAt(project: Project, { file: path, position }: FilePosition): Enclosing | undefined {
  const file = readableFile(project, path);
  return file && enclosingDefinition(project, file, project.lines(file).offset(position));
}

/** The definition that is named at a position, or else the one around it. */
export function callableAt(project: Project, at: FilePosition): Callable | null {
  const spot = spotAtPosition(project, at);
  const named =
    spot?.mentions[0]?.role === 'definition' ? [] : symbolsAt(spot).map((symbol) => definitionOf(project, symbol));
  const definition = named.find(Boolean) ?? definitionAt(project, at);
  return definition ? toCallable(project, definition) : null;
}

class Calls {
  private readonly byDefinition = new Map<unknown, Call>();
  count = 0;

  constructor(private readonly project: Project) {}

  add(other: Enclosing | undefined, site: Place): void {
    if (!other) return;
    const call = this.byDefinition.get(other.instance) ?? { definition: toCallable(this.project, other), sites: [] };
    this.byDefinition.set(other.instance, call);
    call.sites.push(locationOf(this.project, site).range);
    this.count++;
  }

  get all(): Call[] {
    return [...this.byDefinition.values()];
  }
}

export function callers(project: Project, at: FilePosition): Call[] {
  const callee = definitionAt(project, at);
  const calls = new Calls(project);
  for (const { file, offset, spelling } of callee ? recordedReferences(project, callee.symbol) : []) {
    calls.add(enclosingDefinition(project, file, offset), occurrenceAt(project, file, offset, spelling));
    if (calls.count >= MOST_CALLS) break;
  }
  return calls.all;
}

/** Walked afresh, since the game's own files have no references on record. */
export function callees(project: Project, at: FilePosition): Call[] {
  const caller = definitionAt(project, at);
  if (!caller) return [];
  const script = project.script(caller.file);
  const matcher = project.matcher(Phase.Check);
  matcher.references.length = 0;
  new Walker(project, script, matcher).instance(caller.instance);
  const references = matcher.references.cut();
  const isCalled = (set: Name): boolean => CALLED_TYPES.test(project.rules.typeOfSet.get(set)?.name ?? '');
  const calls = new Calls(project);
  for (let i = 0; i < references.length && calls.count < MOST_CALLS; i += Reference.Width) {
    const [set, name, site] = references.subarray(i, i + Reference.Width);
    if (!isCalled(set)) continue;
    const offset = script.offsetOf(site >> 1, (site & 1) === 1);
    calls.add(definitionOf(project, { set, name }), occurrenceAt(project, caller.file, offset, name));
  }
  return calls.all;
}
