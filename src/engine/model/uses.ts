/** References with their meaning: who uses a name, in which statement and how. This reads and walks definitions. */
import { NO_NAME, type Name } from '../base/names';
import { Reference as Column } from '../db/name-index';
import { type Instance, isNamedByValue } from '../resolve/instances';
import type { Project } from '../resolve/project';
import type { Visit } from '../resolve/visits';
import { FieldKind } from '../schema/field';
import { Kind, type Node } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';
import { enclosingDefinition, type Definition } from './definitions';
import { impliedKeys } from './derived-keys';
import { referencesTo, type Reference } from './references';
import { Statement } from './statement';
import { isNavigable, symbolKey, type SymbolId } from './symbol';
import { walkInstances } from './walk';

/** `write` sets a flag, variable or saved scope. `implied` is a text that the game finds by a definition's name. */
export type Role = 'read' | 'write' | 'call' | 'implied';

export interface Use extends Reference {
  role: Role;
  /** Undefined outside definitions, as in a localisation file. */
  container?: Definition;
  statement?: Statement;
  /** The statement's rule and scopes. */
  visit?: Visit;
}

export interface ScriptUse extends Use {
  container: Definition;
  statement: Statement;
  /** Whether the name is in the statement's value, and not in its key. */
  inValue: boolean;
  /** Whether a loaded file declares it. */
  resolved: boolean;
}

export interface Contents {
  /** The rule and scopes of each statement. */
  visits: Visit[];
  uses: ScriptUse[];
  /** The outermost blocks of effects and of triggers. */
  blocks: { holds: 'effects' | 'triggers'; statement: Statement }[];
}

const CALLED_TYPES = /^(\w+_)?event$|^on_action$|^scripted_(effect|trigger|modifier|rule|list)$|^script_value$/;

/** Whether a reference to a member of this set runs it. */
export const isCalled = ({ rules }: Project, set: Name): boolean =>
  CALLED_TYPES.test(rules.typeOfSet.get(set)?.name ?? '');

/** Who uses a symbol or a definition: the mod first, the game last. It reads files as it is iterated. Not for lints. */
export function* usesOf(project: Project, symbol: SymbolId, files?: readonly SourceFile[]): Generator<Use> {
  const key = symbolKey(project, symbol);
  const walked = new Map<Instance, Set<number>>();
  for (const reference of referencesTo(project, symbol, files)) {
    const container = enclosingDefinition(project, reference.file, reference.start);
    if (container && !walked.has(container.instance)) {
      const uses = usesIn(project, container).filter((use) => symbolKey(project, use) === key);
      walked.set(container.instance, new Set(uses.map(({ start }) => start)));
      yield* uses;
    }
    if (container && walked.get(container.instance)?.has(reference.start)) continue;
    const role = reference.impliedBy ? 'implied' : isCalled(project, symbol.set) ? 'call' : 'read';
    yield { ...reference, role, container };
  }
}

/** What a definition uses, in the order written. Definitions nested in it are left out. */
export const usesIn = (project: Project, definition: Definition): ScriptUse[] => contentsOf(project, definition).uses;

export function contentsOf(project: Project, container: Definition): Contents {
  const { names, sets } = project;
  const { file, instance } = container;
  const { script } = container.statement;
  const { tree } = script;
  const { visits, references } = walkDefinition(project, container);
  const contents: Contents = { visits: [...visits.values()], uses: [], blocks: [] };
  const add = (set: Name, name: Name, node: Node, inValue: boolean, impliedBy?: SymbolId): void => {
    const resolved = isDeclared(project, set, name);
    const isOwnName =
      node === instance.nameNode && set === container.set && names.fold(name) === names.fold(instance.name);
    if (isOwnName || (!resolved && (impliedBy || isGuess(project, set, name, inValue)))) return;
    const visit = visits.get(node);
    const writes = (inValue ? visit?.rule?.value : visit?.rule?.key)?.kind === FieldKind.SetWrite;
    const role = impliedBy ? 'implied' : writes ? 'write' : isCalled(project, set) ? 'call' : 'read';
    const [statement, start] = [new Statement(script, node), script.offsetOf(node, inValue)];
    contents.uses.push({ set, name, file, start, impliedBy, role, container, statement, visit, inValue, resolved });
  };
  for (const { name } of impliedKeys(project, container))
    add(sets.localisationKey, name, instance.nameNode, isNamedByValue(instance), container);

  const named = new Set<Node>();
  for (let i = 0; i < references.length; i += Column.Width) {
    const [set, site] = [references[i + Column.Set], references[i + Column.Offset]];
    const [node, inValue] = [site >> 1, (site & 1) === 1];
    if (node < instance.node || node >= tree.after(instance.node)) continue;
    if (inValue) named.add(node);
    if (set === sets.effectBlock || set === sets.triggerBlock) {
      const holds = set === sets.effectBlock ? 'effects' : 'triggers';
      contents.blocks.push({ holds, statement: new Statement(script, node) });
    } else if (isNavigable(project, set)) add(set, references[i + Column.Name], node, inValue);
  }
  // The walk records no reference to a name that is missing, or of the wrong subtype.
  for (const { node, rule } of contents.visits) {
    const set = rule?.value.kind === FieldKind.Member ? rule.value.set : undefined;
    if (set?.kind !== 'type' || !set.fromScript || named.has(node) || tree.kind(node) === Kind.Block) continue;
    const name = tree.valueSpelling(node);
    if (name !== NO_NAME && !project.words.is(name, Trait.Dynamic | Trait.Constant))
      add((set.base ?? set).id, name, node, true);
  }
  contents.uses.sort((a, b) => a.statement.node - b.statement.node);
  contents.blocks.sort((a, b) => a.statement.node - b.statement.node);
  return contents;
}

function isDeclared(project: Project, set: Name, name: Name): boolean {
  const { names, sets, plan } = project;
  if (set !== sets.localisationKey) return set === sets.file || project.has(set, names.fold(name));
  const languages = plan.settings.languages.map((language) => sets.localisation(language));
  return languages.some((each) => project.has(each, names.fold(name)) && project.index.hasSpelling(each, name));
}

/** Without the game, an unknown key or number could be of almost any type. */
function isGuess({ rules, words }: Project, set: Name, name: Name, inValue: boolean): boolean {
  const type = rules.typeOfSet.get(set);
  if (!type) return false;
  return inValue ? words.is(name, Trait.Number) && type.name !== 'event' : !rules.callables.includes(type.set);
}

const definitionNodes = new WeakMap<Instance[], Set<Node>>();
const hasRules = ({ validated, type }: Instance): boolean => validated && type.rules.length > 0;

function walkDefinition(
  project: Project,
  { file, instance, statement: { script } }: Definition,
): { visits: Map<Node, Visit>; references: Int32Array } {
  const { tree } = script;
  const instances = project.instances(file);
  const others =
    definitionNodes.get(instances) ?? new Set(instances.filter(({ name }) => name !== NO_NAME).map(({ node }) => node));
  definitionNodes.set(instances, others);
  const [first, after] = [instance.node, tree.after(instance.node)];
  const isInside = (node: Node): boolean => node >= first && node < after;
  const isAround = (node: Node): boolean => node <= first && tree.after(node) >= after;
  // A focus or a mission has no rules of its own: they are part of those of its tree.
  const host = hasRules(instance) ? instance : instances.find((each) => isAround(each.node) && hasRules(each));
  const { visits, references } = walkInstances(project, script, host ? [host] : [], {
    enters: (node) => isAround(node) || (isInside(node) && !others.has(node)),
    takes: (node) => isAround(node) || isInside(node),
    followsCalls: true,
  });
  return { visits: new Map(visits.filter(({ node }) => isInside(node)).map((each) => [each.node, each])), references };
}
