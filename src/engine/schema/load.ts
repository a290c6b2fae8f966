import { basename } from 'node:path';
import { addTo } from '../base/add-to';
import { partition } from '../base/collections';
import type { Name } from '../base/names';
import { objectList } from '../base/object-list';
import type { DumpFile } from '../base/types';
import { findRuleFiles } from '../setup/rule-files';
import { parseScript } from '../syntax/parser';
import { keyOf, wordsAt, wordsOf } from '../syntax/reading';
import { keyTable, Kind, NO_NODE, ROOT, Slot } from '../syntax/tree';
import { readRulesInput } from '../vfs/reader';
import { type Alias, familyPrefix, replaces, isAdjustment, isPlaceholder, pathOf } from './amendments';
import { splitBrackets } from './compiler';
import { dumpAsRules } from './dump-rules';
import { readDump } from './dump';
import { preferOwnDumps, readLog } from './dump-files';
import { FieldKind } from './field';
import type { NameSet } from './name-sets';
import { readOptions, type RuleSource, type RuleText } from './options';
import { readPathFilter } from './paths';
import type { Rule } from './rule';
import type { RuleSet } from './rule-set';
import { ANY_SCOPE } from './scopes';
import { TypeReader } from './types';

/** Sets whose members the engine finds by itself. */
export const SUPPLIED_ENUMS = ['scripted_effect_params', 'scripted_effect_params_dollar', 'provinces', 'character_ids'];

/**
 * Fills `rules` from a folder of CWT files and then from the later sources, with the dumps before what was learned. It yields between steps,
 * so that the caller can answer requests meanwhile.
 */
export function* loadRules(
  rules: RuleSet,
  folder: string,
  later: readonly RuleText[],
  ownDumps: readonly DumpFile[] = [],
): Generator<void> {
  const aliases: Alias[] = [];
  for (const path of rules.attempt(folder, findRuleFiles) ?? []) {
    if (/\.cwt$/i.test(path)) {
      const bytes = rules.attempt(path, readRulesInput);
      if (bytes) readRuleText(rules, { origin: 'cwt', path, bytes }, aliases);
    } else rules.logFiles.set(basename(path).toLowerCase(), { path, isCurrent: false });
    yield;
  }
  preferOwnDumps(rules, ownDumps);
  const [learned, corrections] = partition(later, ({ origin }) => origin === 'learned');
  for (const text of corrections) yield readRuleText(rules, text, aliases);
  yield readDumps(rules, aliases);
  for (const text of learned) yield readRuleText(rules, text, aliases);
  declareScopes(rules);
  yield;
  declareSets(rules);
  declareTypes(rules);
  yield;
  declareAliases(rules, aliases);
  yield;
  declareModifiers(rules);
  yield;
  declareLinks(rules);
  findWritingKeys(rules, aliases);
  findUnions(rules);
}

/** Rules invent scopes such as `carrier` for "a planet or a ship". Nothing in the game's own dump accepts those. */
function findUnions(rules: RuleSet): void {
  const { documentation, links, scopes, modifiers } = rules;
  if (documentation.trigger.size === 0) return;
  const inLogs = [...documentation.trigger.values(), ...documentation.effect.values()].flatMap((entry) => entry.scopes);
  const accepted = new Set(Array.from(new Set([...inLogs, ...modifiers.scopeNames]), (name) => scopes.find(name)));
  const aliases = [...rules.group('trigger').literals.values(), ...rules.group('effect').literals.values()];
  const lists = [
    ...aliases.map(({ leaves, blocks }) => (leaves[0] ?? blocks[0]).scopes),
    ...[...links.named.values()].map(([link]) => link.inputs),
  ];
  for (const list of lists) for (const scope of list ?? []) accepted.add(scope);
  const outputs = new Set(['value', 'bool', 'flag', 'color'].map((name) => scopes.find(name)));
  scopes.all.forEach(
    (info, scope) => (info.isUnion = !accepted.has(scope) && !outputs.has(scope) && !info.parents.length),
  );
}

function readRuleText(rules: RuleSet, text: RuleText, aliases: Alias[]): void {
  const tree = parseScript(text.bytes, rules.names, 'rules');
  const file = { ...text, tree };
  rules.files.push(file);
  for (const node of tree.children(ROOT)) {
    const source = { file, node };
    const key = tree.keyText(node);
    if (key === 'for_rules_with') {
      if (aliases.some((alias) => `${alias.group}:${alias.key}` === tree.valueText(node))) continue;
      return;
    }
    const [head, argument] = splitBrackets(key);
    const colon = argument.indexOf(':');
    if (head === 'alias' && colon > 0) {
      aliases.push({ group: argument.slice(0, colon).toLowerCase(), key: argument.slice(colon + 1), source });
    } else if (head === 'single_alias') rules.compiler.singleAliases.set(argument.toLowerCase(), source);
    else if (key !== '') {
      if (key === 'amend') rules.compiler.amendments.add(source);
      const section = key !== 'amend' && replaces(source) ? [] : rules.section(key.toLowerCase());
      section.push(source);
      rules.sections.set(key.toLowerCase(), section);
    }
  }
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

/** The dumps add what the sources before them lack. */
function readDumps(rules: RuleSet, aliases: Alias[]): void {
  const dump = (rules.documentation = readDump(rules));
  const bytes = Buffer.from(dumpAsRules(rules, aliases, dump));
  if (bytes.length > 0) readRuleText(rules, { origin: 'dump', path: 'dump.cwt', bytes }, aliases);
}

function declareSets(rules: RuleSet): void {
  const { sets, fields } = rules;
  const addMembers = (set: NameSet, source: RuleSource): void => {
    Object.assign(set, { declared: true, source: set.source ?? source });
    set.isOpen ||= readOptions(source).has('open');
    for (const word of wordsOf(source.file.tree, source.node)) {
      if (!/[<[]/.test(word)) set.fixed.add(rules.names.id(word));
      else {
        const field = fields.template(word);
        if (field.kind === FieldKind.Literal) set.fixed.add(field.name);
        else set.templates.push(field);
      }
    }
  };
  for (const [name, source] of entries(rules, 'enums', 'enum')) addMembers(sets.get('enum', name), source);
  for (const [name, source] of entries(rules, 'values', 'value')) addMembers(sets.get('value', name), source);
  for (const [name, source] of entries(rules, 'enums', 'complex_enum')) {
    const { file, node } = source;
    const set = Object.assign(sets.get('enum', name), { declared: true, fromScript: true, source });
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
  for (const name of SUPPLIED_ENUMS) Object.assign(sets.get('enum', name), { declared: true, fromScript: true });
}

function declareTypes(rules: RuleSet): void {
  const reader = new TypeReader(rules.names, rules.sets, rules.scopes, rules.compiler);
  for (const [name, source] of entries(rules, 'types', 'type')) {
    const movedFrom = readOptions(source).get('moved_from');
    const earlier = rules.types.find((each) => each.name === name.toLowerCase());
    if (movedFrom !== undefined && !earlier?.paths.folders.includes(movedFrom)) continue;
    if (declareSynonym(rules, name, source)) continue;
    const type = reader.read(name, source);
    if (readOptions(source).has('extends')) {
      if (!earlier) continue;
      earlier.subtypes.push(...type.subtypes);
      earlier.keyFilter = type.keyFilter ?? earlier.keyFilter;
      type.set.source = earlier.source;
      for (const { set } of type.subtypes) rules.typeOfSet.set(set.id, earlier);
      continue;
    }
    type.rules = objectList();
    for (const body of rules.section(name)) {
      if (movedFrom !== undefined && body.file.origin === 'cwt') continue;
      if (isAdjustment(body)) rules.compiler.adjust(type.rules, body);
      else type.rules.push(...rules.compiler.rules(body, 'scalar'));
    }
    for (const { replaceScope } of type.rules) if (replaceScope) replaceScope.root ??= replaceScope.current;
    for (const rule of type.rules.filter(({ pushScope }) => pushScope !== undefined)) {
      rule.replaceScope = { current: rule.pushScope, root: rule.pushScope, froms: [], previous: [] };
      rule.pushScope = undefined;
    }
    if (replaces(source) || movedFrom !== undefined)
      rules.types.splice(0, Infinity, ...rules.types.filter(({ set }) => set !== type.set));
    const twin = rules.types.findIndex(
      ({ set, paths }) => set === type.set && paths.folders.join() === type.paths.folders.join(),
    );
    rules.types.splice(twin < 0 ? rules.types.length : twin, 1, type);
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

/** A placeholder never silences a precise rule: `OR = replace_me` beside `OR = { … }` would leave every `OR` unchecked. */
function declareAliases(rules: RuleSet, aliases: Alias[]): void {
  const byKey = new Map<string, Alias[]>();
  for (const alias of aliases) {
    const key = `${alias.group}:${alias.key.toLowerCase()}`;
    if (replaces(alias.source)) byKey.delete(key);
    addTo(byKey, key, alias);
  }
  const compiled = new Map<Alias, Rule[]>();
  for (const overloads of byKey.values()) {
    const written = overloads.filter(({ source }) => !isAdjustment(source));
    const precise = written.filter(({ source }) => !isPlaceholder(source));
    for (const alias of precise.length > 0 ? precise : written.slice(-1))
      compiled.set(alias, compileAlias(rules, alias));
    for (const { source } of overloads.filter((alias) => !written.includes(alias)))
      rules.compiler.adjust(
        written.flatMap((alias) => compiled.get(alias) ?? []),
        source,
      );
  }
  const families = aliases.filter((alias) => familyPrefix(alias.key) !== undefined && compiled.has(alias));
  for (const alias of aliases) {
    if (!families.includes(alias)) for (const rule of compiled.get(alias) ?? []) rules.group(alias.group).add(rule);
  }
  for (const family of families) declareFamily(rules, family);
}

function declareFamily(rules: RuleSet, { group, key, source }: Alias): void {
  const prefix = rules.names.id(familyPrefix(key) as string);
  for (const [name, { blocks }] of rules.group('effect').literals) {
    if (blocks.length === 0 || !rules.names.startsWith(name, prefix)) continue;
    const [{ key: iterator, scopes, pushScope = ANY_SCOPE }] = blocks;
    for (const rule of rules.compiler.rules(source, iterator.text))
      rules.group(group).add(Object.assign(rule, { scopes, pushScope }));
  }
}

function compileAlias(rules: RuleSet, { group, key, source }: Alias): Rule[] {
  const { dialect, scopes } = rules;
  const entry =
    group === 'trigger' || group === 'effect' ? rules.documentation[group].get(key.toLowerCase()) : undefined;
  const compiled = rules.compiler.rules(source, key, entry && scopes.list(entry.scopes));
  for (const rule of compiled) {
    const setsScope = rule.pushScope !== undefined || rule.replaceScope !== undefined;
    const entersTarget = dialect.jomini && entry?.targets.length === 1 && /^(any|every|random|ordered)_/.test(key);
    if (entersTarget && !setsScope) rule.pushScope = scopes.find(entry.targets[0]);
  }
  return compiled;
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

function declareLinks(rules: RuleSet): void {
  const { links, names, fields } = rules;
  for (const source of rules.section('links')) links.declare(source);
  const prefix = rules.dialect.triggerValuePrefix;
  if (prefix === undefined) return;
  const documented = rules.documentation.trigger;
  const triggers = rules.group('trigger').literals;
  for (const [name, { leaves, blocks }] of triggers) {
    // A block trigger such as `count_x` gives its count.
    const rule = leaves.find((each) => each.comparison) ?? blocks.find((each) => each.comparison || prefix !== '');
    if (rule) links.addValue(prefix + names.text(name), rule.scopes);
  }
  if (!rules.dialect.jomini) return;
  for (const [name, entry] of documented)
    if (entry.traits.includes('<=')) links.addValue(name, rules.scopes.list(entry.scopes));
  const scriptValue = fields.parse('<script_value>');
  if (scriptValue.set?.declared) links.addValue('script_value', undefined, scriptValue);
}

/** For each `value_set` in the rules, the nearest literal key at or above it. */
function findWritingKeys(rules: RuleSet, aliases: Alias[]): void {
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
  rules.writingKeys = keyTable(writingKeys);
}
