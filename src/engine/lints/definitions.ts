/** Checks on definitions as wholes: unique names, their localisation, and whether anything uses them. */
import { Byte } from '../base/byte';
import { NO_NAME, type Name } from '../base/names';
import { quote } from '../base/quote';
import { Reference, type FactList } from '../db/name-index';
import { Phase } from '../db/summary';
import type { Script } from '../expand/script';
import type { Code } from '../resolve/catalogue';
import { finding, type Finding } from '../resolve/finding';
import type { Instance } from '../resolve/instances';
import { Match } from '../resolve/match';
import type { Project } from '../resolve/project';
import { missingText } from '../resolve/value-mismatches';
import type { NameSet } from '../schema/name-sets';
import type { TypeDefinition, TypeLocalisation } from '../schema/types';
import { Trait } from '../syntax/words';

/** The last twin found for a name, so that a thousand copies of a definition are not each compared with all. */
type Twins = Map<Name, { type: TypeDefinition; path: string }>;

export function checkDefinitions(project: Project, script: Script, findings: Finding[]): void {
  const twins: Twins = new Map();
  const instances = project.instances(script.file);
  for (let i = 0; i < instances.length; i++) {
    const instance = instances[i];
    const { type, name, node, nameNode, mode } = instance;
    if (name === NO_NAME || mode === 'inject' || project.words.is(name, Trait.Dynamic)) continue;
    const twin = type.unique && mode === 'define' ? findTwin(project, script, instance, twins) : undefined;
    if (twin) findings.push(about(project, instance, 'CW261', `is also defined in ${twin}`));
    if (type.shouldBeUsed && project.plan.closedWorld && !isUsed(project, type.set, name)) {
      findings.push(about(project, instance, 'CW239', 'is never used'));
    }
    if (!instance.validated || type.localisation.length === 0 || project.names.indexOf(name, Byte.Dot) >= 0) continue;
    for (let j = 0; j < type.localisation.length; j++) {
      const entry = type.localisation[j];
      const applies =
        entry.need === 'required' &&
        (!entry.subtype || project.subtypes(script, instance).names.includes(entry.subtype));
      if (applies) requireText(project, entry, name, nameNode, nameNode === node ? 'key' : 'value', findings);
    }
  }
}

function about({ names }: Project, { type, name, node, nameNode }: Instance, code: Code, what: string): Finding {
  const word = (): string => `The ${type.name} ${quote(names.text(name))} ${what}`;
  return finding(code, nameNode, nameNode === node ? 'key' : 'value', word);
}

/** The texts that the game shows only where a definition is used are asked for there. */
export function checkReferencedTexts(project: Project, references: Int32Array, findings: Finding[]): void {
  const { names, rules } = project;
  for (let i = 0; i < references.length; i += Reference.Width) {
    const type = rules.typeOfSet.get(references[i + Reference.Set]);
    if (!type?.localisation.length) continue;
    const name = names.fold(references[i + Reference.Name]);
    const site = references[i + Reference.Offset];
    const facts = project.has(type.set.id, name) ? project.index.about(name) : [];
    const [own] = facts
      .filter(({ set, file }) => set === type.set.id && project.isReported(project.workspace.files[file]))
      .sort((a, b) => (names.text(a.spelling) < names.text(b.spelling) ? 1 : -1));
    if (!own) continue;
    for (const entry of type.localisation) {
      const subtype = type.subtypes.find((each) => each.name === entry.subtype);
      const applies = entry.need === 'usual' && (!entry.subtype || (subtype && project.has(subtype.set.id, name)));
      if (applies) requireText(project, entry, own.spelling, site >> 1, site & 1 ? 'value' : 'key', findings);
    }
  }
}

export function requireText(
  project: Project,
  entry: Pick<TypeLocalisation, 'prefix' | 'suffix' | 'field'>,
  name: Name,
  node: number,
  at: Finding['at'],
  findings: Finding[],
): void {
  if (entry.field !== undefined) return;
  const { membership } = project.matcher(Phase.Check);
  const key = project.names.join(entry.prefix, name, entry.suffix);
  if (membership.localised(key) !== Match.No) return;
  for (const language of membership.missingLanguages(key)) {
    findings.push(finding('CW100', node, at, () => missingText(project.names.text(key), language)));
  }
}

/** The path of another definition in the same mod. Redefining a name of a lower layer is what mods are for. */
function findTwin(project: Project, { file }: Script, { type, name }: Instance, twins: Twins): string | undefined {
  const known = twins.get(name);
  if (known?.type === type) return known.path;
  const folded = project.names.fold(name);
  if (project.has(project.sets.amended, folded) || project.index.count(type.set.id, folded) < 2) return undefined;
  const definers = project.index
    .about(folded)
    .filter(({ set, spelling }) => set === type.set.id && spelling === name)
    .map((fact) => project.workspace.files[fact.file])
    .filter((other) => other.layer === file.layer);
  if (definers.length < 2) return undefined;
  const others = definers.filter((other) => other !== file).map((other) => other.path);
  const path = others.sort()[0] ?? 'this file';
  twins.set(name, { type, path });
  return path;
}

/** Whether a checked file refers to an instance. Ask only about types for which {@link tracksUses} holds. */
export function isUsed(project: Project, set: NameSet, name: Name): boolean {
  return project.has(project.sets.used(set.id), project.names.fold(name));
}

export function tracksUses({ plan, dialect }: Project, type: TypeDefinition): boolean {
  const isTechnology = type.name === 'technology' && dialect.gameChecks.includes('technologies');
  return plan.closedWorld && (type.shouldBeUsed || isTechnology);
}

export function collectUses(project: Project, references: Int32Array, facts: FactList): void {
  if (!project.plan.closedWorld || references.length === 0) return;
  const tracked = project.rules.types.filter((type) => tracksUses(project, type)).map((type) => type.set.id);
  if (tracked.length === 0) return;
  for (let i = 0; i < references.length; i += Reference.Width) {
    const set = references[i + Reference.Set];
    if (tracked.includes(set)) facts.add(project.sets.used(set), references[i + Reference.Name], 0);
  }
}
