/** The first phase: what a file defines, found without looking at any other file's definitions. */
import { Byte } from '../base/byte';
import { mix } from '../base/hash';
import { NO_NAME, type Name } from '../base/names';
import { isInFolders } from '../base/paths';
import type { FactList } from '../db/name-index';
import { PREFIXES } from '../db/overrides';
import type { Script } from '../expand/script';
import { findPlaceholders } from '../expand/template';
import type { ComplexEnum } from '../schema/rule-set';
import { csvCell, parseCsv } from '../syntax/localisation';
import { Kind, NO_NODE, ROOT, Slot, type Node, type Tree } from '../syntax/tree';
import { holdsDefines, type SourceFile } from '../vfs/source-file';
import { defineLimits } from './defines';
import { type Instance, isNamedByValue } from './instances';
import type { Project } from './project';
import { defineRules } from './rule-files/declarations';

export function define(project: Project, file: SourceFile, facts: FactList): void {
  if (holdsDefines(file.key)) defineLimits(project, file, facts);
  if (file.kind === 'localisation') defineKeys(project, file, facts);
  else if (file.kind === 'rules') defineRules(project, file, facts);
  else if (file.kind === 'table' && file.key.endsWith('.csv')) defineProvinces(project, file, facts);
  else if (file.kind === 'script' && !project.isInlineScript(file)) defineScript(project, project.script(file), facts);
}

function defineScript(project: Project, script: Script, facts: FactList): void {
  const { rules } = project;
  const { file, tree } = script;

  const instances = project.instances(file);
  for (let i = 0; i < instances.length; i++) defineInstance(project, script, instances[i], facts);
  if (tree.isEmpty && script.expansions.length === 0 && !project.workspace.content(file).problem) return;
  if (rules.types.length === 0) defineByShape(project, script, facts);
  for (const { owner } of project.claims(rules.enumClaims, file)) harvest(owner, script, facts);

  const path = project.workspace.contentKey(file);
  const { layout } = project.game;
  if (project.holdsConstants(file)) defineConstants(project, file, facts);
  else if (isInFolders(path, layout.scriptedTexts)) defineScriptedTexts(project, script, facts);
  else if (isInFolders(path, layout.callables) || instances.some(isLocalCallable))
    defineParameters(project, script, facts);
  else if (isInFolders(path, layout.characters)) defineCharacterIds(project, script, facts);
}

function defineInstance(project: Project, script: Script, instance: Instance, facts: FactList): void {
  const { type, name, node, nameNode, mode } = instance;
  if (name === NO_NAME) return;
  const detail = type.set.tracksContent ? detailOf(project, script, instance) : 0;
  const offset = script.offsetOf(nameNode, isNamedByValue(instance));
  if (mode !== 'define') {
    const [prefix] = script.tree.keyText(node).split(':');
    facts.add(project.sets.amended, name, offset, PREFIXES.indexOf(prefix));
  }
  facts.add(type.set.id, name, offset, detail);
}

function defineConstants(project: Project, file: SourceFile, facts: FactList): void {
  const tree = project.tree(file);
  for (const { node } of project.constants.of(file).values()) {
    facts.add(project.sets.constant, tree.keySpelling(node), tree.start(node), tree.valueSpelling(node));
  }
}

function defineScriptedTexts({ names, sets }: Project, script: Script, facts: FactList): void {
  const { tree } = script;
  for (const block of tree.children(ROOT).filter((node) => tree.kind(node) === Kind.Block)) {
    const leaf = tree.find(block, names.id('name'), Kind.Leaf);
    if (leaf === NO_NODE) facts.add(sets.scriptedLocalisation, tree.keySpelling(block), script.offsetOf(block));
    else facts.add(sets.scriptedLocalisation, tree.valueSpelling(leaf), script.offsetOf(leaf, true));
  }
}

/** `scripted_effect name = { }` among events. */
const isLocalCallable = ({ type }: Instance): boolean => type.keyPrefix !== NO_NAME;

/** A top-level block is named by its `id`, or else by its key; a block inside one, by its `id` alone. */
function defineByShape({ names, sets }: Project, script: Script, facts: FactList): void {
  const { tree } = script;
  const addId = (block: Node): boolean => {
    const id = tree.find(block, names.id('id'), Kind.Leaf);
    if (id !== NO_NODE) facts.add(sets.named, tree.valueSpelling(id), script.offsetOf(id, true));
    return id !== NO_NODE;
  };
  const isEventCall = (node: Node): boolean => names.endsWith(tree.key(node), names.id('event'));
  for (const block of tree.children(ROOT).filter((node) => tree.kind(node) === Kind.Block)) {
    if (!addId(block)) facts.add(sets.named, tree.keySpelling(block), script.offsetOf(block));
    for (const inner of tree.children(block)) if (!isEventCall(inner)) addId(inner);
  }
}

/** A hash of what other files read in a definition. Of a callable without parameters, they read only its flow. */
function detailOf(project: Project, script: Script, { type, node }: Instance): number {
  const { tree, file } = script;
  const isCallable =
    project.rules.callables.includes(type.set) && type.subtypes.length === 0 && !script.expansionOf(node);
  if (
    !isCallable ||
    project.workspace.content(file).bytes.subarray(tree.start(node), tree.end(node)).includes(Byte.Dollar)
  )
    return hashOf(tree, node);
  return 0;
}

/** Of the words in a definition, so that white space and comments do not count as a change. */
function hashOf(tree: Tree, node: Node): number {
  let hash = 1;
  for (let inner = node, end = tree.after(node); inner < end; inner += Slot.Width) {
    hash = mix(mix(hash, tree.nodes[inner + Slot.Flags]), tree.after(inner) - inner);
    hash = mix(mix(hash, tree.keySpelling(inner)), tree.valueSpelling(inner));
  }
  return hash;
}

function harvest({ set, fromRoot, pattern }: ComplexEnum, script: Script, facts: FactList): void {
  const { tree } = script;
  const rules = pattern.file.tree;
  const [wanted, anything, name] = ['enum_name', 'scalar', 'name'].map((word) => tree.names.id(word));
  const add = (node: Node, isValue: boolean): void => {
    facts.add(set.id, isValue ? tree.valueSpelling(node) : tree.keySpelling(node), script.offsetOf(node, isValue));
  };
  const apply = (patternBlock: Node, block: Node): void => {
    for (let part = rules.first(patternBlock); part < rules.after(patternBlock); part = rules.after(part)) {
      const kind = rules.kind(part);
      const key = rules.key(part);
      const value = rules.value(part);
      const takesAnyKey = key === wanted || key === anything || (key === name && kind === Kind.Block);
      for (let child = tree.first(block), end = tree.after(block); child < end; child = tree.after(child)) {
        if (tree.kind(child) !== kind || !(takesAnyKey || tree.key(child) === key)) continue;
        if (tree.hasBody(child)) {
          if (key === wanted) add(child, false);
          apply(part, child);
        } else if (value === wanted) add(child, true);
        else if (key === wanted && (value === anything || value === tree.value(child))) add(child, false);
      }
    }
  };
  for (const block of fromRoot ? [ROOT] : tree.children(ROOT)) if (tree.hasBody(block)) apply(pattern.node, block);
}

function defineParameters(project: Project, { file, tree }: Script, facts: FactList): void {
  const { names, rules } = project;
  const { bytes } = project.workspace.content(file);
  const parameters = new Map<Name, number>();
  for (const { parameter, start } of findPlaceholders(bytes, names, { start: 0, end: bytes.length })) {
    if (!parameters.has(parameter)) parameters.set(parameter, start);
  }
  for (let node = tree.first(ROOT); node < tree.after(ROOT); node += Slot.Width) {
    if (tree.kind(node) === Kind.SectionStart && !parameters.has(tree.value(node))) parameters.set(tree.value(node), 0);
  }
  const dollar = names.id('$');
  const plain = rules.sets.get('enum', 'scripted_effect_params').id;
  const marked = rules.sets.get('enum', 'scripted_effect_params_dollar').id;
  for (const [parameter, offset] of parameters) {
    facts.add(plain, parameter, offset);
    facts.add(marked, names.join(dollar, parameter, dollar), offset);
  }
}

function defineCharacterIds(project: Project, script: Script, facts: FactList): void {
  const { tree } = script;
  const set = project.rules.sets.get('enum', 'character_ids');
  for (const character of tree.children(ROOT).flatMap((country) => tree.children(country))) {
    if (tree.hasBody(character)) facts.add(set.id, tree.keySpelling(character), script.offsetOf(character));
  }
}

function defineProvinces(project: Project, file: SourceFile, facts: FactList): void {
  const table = parseCsv(project.workspace.content(file).bytes, project.names);
  const set = project.rules.sets.get('enum', 'provinces');
  for (let entry = 0; entry < table.count; entry++) facts.add(set.id, table.key(entry), table.keyStart(entry));
}

function defineKeys(project: Project, file: SourceFile, facts: FactList): void {
  const { sets, game } = project;
  const table = project.table(file);
  if (game.localisation.format === 'csv') {
    const { bytes } = project.workspace.content(file);
    for (const language of project.plan.settings.languages) {
      const column = game.localisation.languages.indexOf(language);
      const set = sets.localisation(language);
      for (let entry = 0; entry < table.count; entry++) {
        const { start, end } = csvCell(bytes, table, entry, column);
        // An empty English cell is how mods blank a text; an empty translation is a missing one.
        if (end > start || column === 0) facts.add(set, table.key(entry), table.keyStart(entry));
      }
    }
    return;
  }
  const set = sets.localisation(project.languageOf(file) ?? '');

  for (let entry = 0; entry < table.count; entry++) {
    facts.add(set, table.key(entry), table.keyStart(entry));
  }
}
