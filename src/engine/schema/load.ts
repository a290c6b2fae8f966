import type { Name } from '../base/names';
import { objectList } from '../base/object-list';
import { keyOf, wordsAt, wordsOf } from '../syntax/reading';
import { keyTable, Kind, NO_NODE, Slot } from '../syntax/tree';
import { type Alias, replaces, isAdjustment, pathOf } from './amendments';
import { splitBrackets } from './compiler';
import { readLog } from './dump-files';
import { FieldKind } from './field';
import type { NameSet } from './name-sets';
import { readOptions, type RuleSource } from './options';
import { readPathFilter } from './paths';
import type { RuleSet } from './rule-set';
import type { Scope } from './scopes';
import { type TypeDefinition, TypeReader } from './types';
import { tabulateAliases, declareAliases } from './aliases';
import type { RuleDigest } from './digest';
import { adoptSources } from './sources';
import type { Rule } from './rule';

/** Sets whose members the engine finds by itself. */
export const SUPPLIED_ENUMS = ['scripted_effect_params', 'scripted_effect_params_dollar', 'provinces', 'character_ids'];

/** Fills `rules` from the texts that it has read. It yields between steps, so that the caller can answer requests meanwhile. */
export function* loadRules(rules: RuleSet): Generator<void> {
  const { aliases, sections } = rules.statements;
  const rows = yield* declare(rules, () => tabulateAliases(rules, aliases));
  const triggerValues = findTriggerValues(rules);
  declareLinks(rules, triggerValues);
  yield;
  const writingKeys = findWritingKeys(rules, aliases);
  const unions = findUnions(rules);
  const { files, logFiles, documentation, sets } = rules;
  finish(rules, {
    files,
    logFiles: [...logFiles],
    documentation,
    sections: sections.map(({ file, node }) => [files.indexOf(file), node]),
    aliases: rows,
    sets: sets.all().map(({ kind, name }) => [kind, name]),
    triggerValues,
    writingKeys,
    unions,
  });
}

/** Fills `rules` as the load that made a digest did. */
export function* restoreRules(rules: RuleSet, digest: RuleDigest): Generator<void> {
  for (const [kind, name] of digest.sets) rules.sets.get(kind, name);
  const sections = digest.sections.map(([file, node]) => ({ file: digest.files[file], node }));
  adoptSources(rules, digest, { aliases: [], sections });
  yield* declare(rules, () => digest.aliases);
  declareLinks(rules, digest.triggerValues);
  finish(rules, digest);
}

function* declare(rules: RuleSet, tabulate: () => Int32Array): Generator<void, Int32Array> {
  declareScopes(rules);
  yield;
  declareSets(rules);
  declareTypes(rules);
  yield;
  const aliases = tabulate();
  declareAliases(rules, aliases);
  yield;
  declareModifiers(rules);
  yield;
  return aliases;
}

function finish(rules: RuleSet, digest: RuleDigest): void {
  rules.writingKeys = keyTable(digest.writingKeys);
  for (const scope of digest.unions) rules.scopes.all[scope].isUnion = true;
  rules.digest = digest;
  rules.statements = { aliases: [], sections: [] };
}

/** Rules invent scopes such as `carrier` for "a planet or a ship". Nothing in the game's own dump accepts those. */
function findUnions(rules: RuleSet): Scope[] {
  const { documentation, links, scopes, modifiers } = rules;
  if (documentation.trigger.size === 0) return [];
  const inLogs = [...documentation.trigger.values(), ...documentation.effect.values()].flatMap((entry) => entry.scopes);
  const accepted = new Set(Array.from(new Set([...inLogs, ...modifiers.scopeNames]), (name) => scopes.find(name)));
  const aliases = [...rules.group('trigger').literals.values(), ...rules.group('effect').literals.values()];
  const lists = [
    ...aliases.map(({ leaves, blocks }) => (leaves[0] ?? blocks[0]).scopes),
    ...[...links.named.values()].map(([link]) => link.inputs),
  ];
  for (const list of lists) for (const scope of list ?? []) accepted.add(scope);
  const outputs = new Set(['value', 'bool', 'flag', 'color'].map((name) => scopes.find(name)));
  return scopes.all.flatMap(({ parents }, scope) =>
    accepted.has(scope) || outputs.has(scope) || parents.length > 0 ? [] : scope,
  );
}

/** The `head[name] = { }` entries of every top-level block with this key. */
function entries(rules: RuleSet, section: string, head: string): [name: string, source: RuleSource][] {
  return rules.section(section).flatMap(({ file, node }) =>
    file.tree.children(node).flatMap((child): [string, RuleSource][] => {
      const [written, name] = splitBrackets(keyOf(file.tree, child));
      return written === head && file.tree.hasBody(child) ? [[name, { file, node: child }]] : [];
    }),
  );
}

function declareScopes(rules: RuleSet): void {
  const { scopes } = rules;
  for (const { file, node } of rules.section('scopes')) scopes.declare(file.tree, node);
  if (scopes.all.length === 1) scopes.declareDefaults(rules.dialect.defaultScopes);
  for (const { file, node } of rules.section('scope_groups')) scopes.declareGroups(file.tree, node);
}

function declareSets(rules: RuleSet): void {
  const { sets, fields } = rules;
  const addMembers = (set: NameSet, source: RuleSource): void => {
    Object.assign(set, { declared: true, source: set.source ?? source });
    set.isOpen ||= readOptions(source).has('open');
    const { tree } = source.file;
    for (const member of tree.children(source.node)) {
      if (tree.kind(member) !== Kind.BareValue) continue;
      const field = fields.mayBeTemplate(tree.value(member)) ? fields.template(tree.valueText(member)) : undefined;
      if (field && field.kind !== FieldKind.Literal) set.templates.push(field);
      else set.fixed.add(tree.value(member));
    }
  };
  for (const [name, source] of entries(rules, 'enums', 'enum')) addMembers(sets.get('enum', name), source);
  for (const [name, source] of entries(rules, 'values', 'value')) addMembers(sets.get('value', name), source);
  for (const [name, source] of entries(rules, 'enums', 'complex_enum')) {
    const { file, node } = source;
    const set = sets.get('enum', name).fromScriptAt(source);
    const pattern = file.tree.find(node, rules.names.id('name'), Kind.Block);
    if (pattern === NO_NODE) continue;
    const fromRoot = wordsAt(file.tree, node, 'start_from_root')[0] === 'yes';
    rules.complexEnums.push({
      set,
      fromRoot,
      paths: readPathFilter(file.tree, node),
      pattern: { file, node: pattern },
    });
  }
  for (const name of SUPPLIED_ENUMS) sets.get('enum', name).fromScriptAt();
}

function declareTypes(rules: RuleSet): void {
  const reader = new TypeReader(rules.names, rules.sets, rules.scopes, rules.compiler);
  for (const [name, source] of entries(rules, 'types', 'type')) {
    const options = readOptions(source);
    const movedFrom = options.get('moved_from');
    const isKnown = rules.typeOfSet.has(rules.sets.get('type', name).id);
    const earlier = isKnown ? rules.types.find((each) => each.name === name.toLowerCase()) : undefined;
    if (movedFrom !== undefined && !earlier?.paths.folders.includes(movedFrom)) continue;
    if (declareSynonym(rules, name, source)) continue;
    const type = reader.read(name, source, () => compileTypeRules(rules, name, movedFrom !== undefined));
    if (options.has('extends')) {
      if (!earlier) continue;
      earlier.subtypes.push(...type.subtypes);
      earlier.keyFilter = type.keyFilter ?? earlier.keyFilter;
      type.set.source = earlier.source;
      for (const { set } of type.subtypes) rules.typeOfSet.set(set.id, earlier);
      continue;
    }
    if (earlier && (replaces(source) || movedFrom !== undefined))
      rules.types.splice(0, Infinity, ...rules.types.filter(({ set }) => set !== type.set));
    const isTwin = ({ set, paths }: TypeDefinition): boolean =>
      set === type.set && paths.folders.join() === type.paths.folders.join();
    const twin = earlier ? rules.types.findIndex(isTwin) : -1;
    rules.types[twin < 0 ? rules.types.length : twin] = type;
    rules.typeOfSet.set(type.set.id, type);
    for (const { set, source: test } of type.subtypes) {
      rules.typeOfSet.set(set.id, type);
      trackTestedTypes(rules, test);
    }
  }
  for (const set of rules.callables) set.tracksContent = true;
  for (const { file, node } of rules.section('unseen_types'))
    for (const name of wordsOf(file.tree, node)) rules.sets.get('type', name).isUnseen = true;
}

function compileTypeRules(rules: RuleSet, name: string, isMoved: boolean): Rule[] {
  const compiled = objectList<Rule>();
  for (const body of rules.section(name)) {
    if (isMoved && body.file.origin === 'cwt') continue;
    if (isAdjustment(body)) rules.compiler.adjust(compiled, body);
    else compiled.push(...rules.compiler.rules(body, 'scalar'));
  }
  for (const { replaceScope } of compiled) if (replaceScope) replaceScope.root ??= replaceScope.current;
  for (const rule of compiled.filter(({ pushScope }) => pushScope !== undefined)) {
    rule.replaceScope = { current: rule.pushScope, root: rule.pushScope, froms: [], previous: [] };
    rule.pushScope = undefined;
  }
  return compiled;
}

function declareSynonym(rules: RuleSet, name: string, { file, node }: RuleSource): boolean {
  const [meaning] = wordsAt(file.tree, node, 'same_as');
  if (meaning === undefined) return false;
  const set = rules.sets.get('type', name);
  if (!set.declared) set.templates.push(rules.fields.parse(`<${meaning}>`));
  return (set.declared = true);
}

/** A test such as `archetype = <equipment.naval>` reads the definition that it names. */
function trackTestedTypes(rules: RuleSet, { file: { tree }, node }: RuleSource): void {
  for (let inner = tree.first(node); inner < tree.after(node); inner += Slot.Width) {
    const type = /^<(\w+)\.\w+>$/.exec(tree.valueText(inner))?.[1];
    if (type) rules.sets.get('type', type).tracksContent = true;
  }
}

function declareModifiers(rules: RuleSet): void {
  const { modifiers, sets } = rules;
  for (const { file, node } of rules.section('modifier_categories')) modifiers.declareCategories(file.tree, node);
  for (const source of rules.section('modifiers')) modifiers.declare(source);
  const log = rules.dialect.jomini ? undefined : readLog(rules, 'modifiers.log');
  const setup = log ? undefined : readLog(rules, 'setup.log');
  if (log) modifiers.readLog(log);
  if (setup) modifiers.readSetupLog(setup);
  for (const { template, categories, source } of rules.types.flatMap((type) => type.modifiers)) {
    modifiers.addTemplate(template, categories, source).generated = true;
  }
  for (const template of rules.dialect.generatedModifiers) {
    const isDeclared = rules.fields
      .template(template)
      .parts?.every(({ set }) => !set || set.declared || set.kind === 'value');
    if (isDeclared) modifiers.addTemplate(template, '');
  }
  modifiers.set.declared = true;
  const asType = sets.get('type', 'modifier');
  asType.declared = true;
  asType.templates.push(rules.fields.parse(modifiers.set.label));
}

function declareLinks(rules: RuleSet, triggerValues: RuleDigest['triggerValues']): void {
  const { links, fields, dialect } = rules;
  for (const source of rules.section('links')) links.declare(source);
  for (const { name, scopes } of triggerValues) links.addValue(name, scopes);
  if (!dialect.jomini || dialect.triggerValuePrefix === undefined) return;
  const scriptValue = fields.parse('<script_value>');
  if (scriptValue.set?.declared) links.addValue('script_value', undefined, scriptValue);
}

function findTriggerValues(rules: RuleSet): RuleDigest['triggerValues'] {
  const prefix = rules.dialect.triggerValuePrefix;
  if (prefix === undefined) return [];
  const values: RuleDigest['triggerValues'] = [];
  for (const [name, { leaves, blocks }] of rules.group('trigger').literals) {
    // A block trigger such as `count_x` gives its count.
    const rule = leaves.find((each) => each.comparison) ?? blocks.find((each) => each.comparison || prefix !== '');
    if (rule) values.push({ name: prefix + rules.names.text(name), scopes: rule.scopes });
  }
  for (const [name, entry] of rules.dialect.jomini ? rules.documentation.trigger : [])
    if (entry.traits.includes('<=')) values.push({ name, scopes: rules.scopes.list(entry.scopes) });
  return values;
}

/** For each `value_set` in the rules, the nearest literal key at or above it. */
function findWritingKeys(rules: RuleSet, aliases: Alias[]): Name[] {
  const { compiler, fields } = rules;
  const writingKeys = new Set<Name>();
  const literal = (text: string): Name | undefined => {
    const field = fields.parse(text);
    return field.kind === FieldKind.Literal && !text.includes('[') ? field.name : undefined;
  };
  const visit = ({ file, node }: RuleSource, above: Name | undefined): void => {
    const { tree } = file;
    if (above !== undefined && compiler.wordWrites(tree.value(node))) writingKeys.add(above);
    for (const child of tree.children(node)) {
      const writesKey = compiler.wordWrites(tree.key(child));
      if (writesKey && above !== undefined) writingKeys.add(above);
      const source = { file, node: child };
      if (compiler.writesWithin(source)) visit(source, literal(tree.keyText(child)) || above);
    }
  };
  for (const { key, source } of aliases) if (compiler.writesWithin(source)) visit(source, literal(key));
  const bodies = [...compiler.singleAliases.values(), ...rules.types.flatMap((type) => rules.section(type.name))];
  for (const source of bodies) if (compiler.writesWithin(source)) visit(source, undefined);
  for (const source of rules.section('amend').filter((each) => compiler.writesWithin(each))) {
    const keys = pathOf(source)
      .split(' ')
      .map((step) => literal(step.replace(/^alias\[\w+:(.*)\]$/, '$1')));
    visit(
      source,
      keys.findLast((key) => key !== undefined),
    );
  }
  return [...writingKeys];
}
