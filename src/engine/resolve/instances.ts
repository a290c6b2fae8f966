import type { Project } from './project';
import type { Rule, Subtypes } from '../schema/rule';
import { passes, type TypeDefinition } from '../schema/types';
import { addTo } from '../base/add-to';
import { Byte } from '../base/byte';
import { NO_NAME, type Name, type Names } from '../base/names';
import { objectList } from '../base/object-list';
import { Flag, Kind, NO_NODE, ROOT, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';

/** One definition: a statement of a file's script, taken as an instance of one type. */
export interface Instance {
  type: TypeDefinition;
  node: Node;
  /** As spelt. {@link NO_NAME} when its name field is missing. */
  name: Name;
  /** The leaf whose value is the name; else `node`, whose key is. */
  nameNode: Node;
  /** What key filters test. */
  key: Name;
  /** `REPLACE:name` and the like mean to meet another definition; `INJECT:name` holds only a part of one. */
  mode: 'define' | 'replace' | 'inject';
  /** False when a type with a more specific folder judges this file. */
  validated: boolean;
  subtypes?: Subtypes;
}

const ENTRY_MODE = /^(?:TRY_)?(INJECT|REPLACE)(?:_OR_CREATE)?:/;

const indexes = new WeakMap<readonly Instance[], Map<Name, Instance[]>>();

export function findInstances(project: Project, file: SourceFile, tree: Tree): Instance[] {
  const instances = objectList<Instance>();
  const claims = project.claims(project.rules.typeClaims, file);
  let deepest = 0;
  for (let i = 0; i < claims.length; i++)
    if (claims[i].owner.rules.length > 0) deepest = Math.max(deepest, claims[i].depth);
  for (let i = 0; i < claims.length; i++) {
    const { owner: type, depth } = claims[i];
    const validated = depth >= deepest;
    if (!type.perFile)
      eachCandidate(tree, ROOT, type, 0, (node) => addInstance(project, tree, type, node, validated, instances));
    else {
      const name = project.names.spelling(file.path.replace(/^.*\/|\.[^.]*$/g, ''));
      const key = project.names.fold(name);
      const nameNode = type.nameField === NO_NAME ? NO_NODE : tree.find(ROOT, type.nameField, Kind.Leaf);
      instances.push({
        type,
        node: ROOT,
        name: nameNode === NO_NODE ? name : tree.valueSpelling(nameNode),
        nameNode: nameNode === NO_NODE ? ROOT : nameNode,
        key,
        mode: 'define',
        validated,
        subtypes: undefined,
      });
    }
  }
  return instances;
}

/** Whether the name is the value of `nameNode`, and not its key. */
export const isNamedByValue = ({ type, node, nameNode }: Instance): boolean => nameNode !== node || type.namedByValue;

/** Unlike a spread, this gives the shape that V8 knows from all other instances. */
export function copyOfInstance(
  { type, name, nameNode, key, mode, validated }: Instance,
  node: Node,
  subtypes?: Subtypes,
): Instance {
  return { type, node, name, nameNode, key, mode, validated, subtypes };
}

/** By folded name. Calls look up thousands of names in files that define thousands. */
export function instancesNamed(instances: readonly Instance[], names: Names, name: Name): readonly Instance[] {
  let byName = indexes.get(instances);
  if (!byName) {
    indexes.set(instances, (byName = new Map()));
    for (const each of instances) addTo(byName, names.fold(each.name), each);
  }
  return byName.get(name) ?? [];
}

function eachCandidate(
  tree: Tree,
  parent: Node,
  type: TypeDefinition,
  level: number,
  visit: (node: Node) => void,
): void {
  for (let child = tree.first(parent), end = tree.after(parent); child < end; child = tree.after(child)) {
    if (level === type.wrappers.length) visit(child);
    else if (tree.hasBody(child) && passes(type.wrappers[level], tree.key(child))) {
      eachCandidate(tree, child, type, level + 1, visit);
    }
  }
}

const isForLeaf = ({ shape }: Rule): boolean => shape === Kind.Leaf;

function addInstance(
  project: Project,
  tree: Tree,
  type: TypeDefinition,
  node: Node,
  validated: boolean,
  into: Instance[],
): void {
  const { names } = project;
  const kind = tree.kind(node);
  if (kind > Kind.BareBlock || tree.has(node, Flag.Prefix)) return;
  if (type.namedByValue && kind !== Kind.Leaf) return;
  if (kind === Kind.Leaf && !type.namedByValue && !type.rules.some(isForLeaf)) return;
  let name = kind === Kind.BareValue ? tree.valueSpelling(node) : tree.keySpelling(node);
  if (project.words.is(name, Trait.Constant)) return;

  let mode: Instance['mode'] = 'define';
  const marker = project.dialect.jomini && names.indexOf(name, Byte.Colon) > 0 && ENTRY_MODE.exec(names.text(name));
  if (marker) {
    mode = marker[1] === 'INJECT' ? 'inject' : 'replace';
    name = names.slice(name, marker[0].length);
  }
  // In `word name { }` the word is what filters test; in `word name = { }` it is a prefix that the type must ask for.
  const hasTwoKeys = tree.has(node, Flag.Prefixed) && tree.operator(node) === '';
  const key = hasTwoKeys ? tree.prefix(node) : names.fold(name);
  if ((hasTwoKeys ? NO_NAME : tree.prefix(node)) !== type.keyPrefix) return;
  if (!passes(type.keyFilter, key) || !names.startsWith(key, type.startsWith)) return;

  let nameNode = node;
  if (type.namedByValue) name = tree.valueSpelling(node);
  else if (type.nameField !== NO_NAME) {
    if (!tree.hasBody(node)) return;
    const leaf = tree.find(node, type.nameField, Kind.Leaf);
    name = leaf === NO_NODE ? NO_NAME : tree.valueSpelling(leaf);
    if (leaf !== NO_NODE) nameNode = leaf;
  }
  into.push({ type, node, name, nameNode, key, mode, validated, subtypes: undefined });
  if (type.nests.length > 0) addNested(project, tree, type, node, into);
}

/** The walk of the outermost instance checks these. */
function addNested(project: Project, tree: Tree, type: TypeDefinition, node: Node, into: Instance[]): void {
  const { names } = project;
  for (const child of tree.children(node)) {
    if (tree.kind(child) === Kind.Block && type.nests.some((prefix) => names.startsWith(tree.key(child), prefix)))
      addInstance(project, tree, type, child, false, into);
  }
}
