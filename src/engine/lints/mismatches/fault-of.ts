/** Gives each of the walk's mismatches its code and arguments. */
import { anyOf } from '../../base/quote';
import { Phase } from '../../db/summary';
import { droppedCause } from '../../model/dropped';
import type { Step } from '../../resolve/chains';
import type { Mismatch, Reason, WrongValue } from '../../resolve/mismatch';
import type { Project } from '../../resolve/project';
import { readsVariable } from '../../resolve/value-mismatches';
import type { Field } from '../../schema/field';
import type { Block, Limit } from '../../schema/rule';
import type { Scope, ScopeList } from '../../schema/scopes';
import { Kind, ROOT, type Node, type Tree } from '../../syntax/tree';
import { describeField, describeFields } from '../describe';
import type { DiagnosticKind } from '../diagnostic';
import { missingText } from '../missing-texts';
import { fault, type Fault } from '../report';
import { soleKey, wrongCount, type Folded } from './counts';
import { forbiddenForm, UNEXPECTED, untypedModifier, type Unexpected } from './keys';
import { misplacedLink, notScope, unknownKeyData, unsetVariable, wrongScope, wrongTarget } from './scopes';
import * as values from './values';

const WRONG_VALUES: Record<WrongValue, DiagnosticKind<values.NotValid>> = {
  wrongValue: values.wrongValue,
  fraction: values.fraction,
  tooPrecise: values.tooPrecise,
  notNumber: values.notNumber,
  notAliasKey: values.notAliasKey,
  notScope,
  scopeOrNumber: values.otherFault,
};

export function faultOf(project: Project, tree: Tree, mismatch: Folded): Fault {
  const found = Object.assign(describe(project, tree, mismatch), { severity: mismatch.severity });
  const hidden = droppedCause(project, tree, mismatch)?.file;
  const droppedWith = hidden && `${hidden.layer.name}'s ${hidden.path}`;
  if (droppedWith) return { ...found, args: { ...found.args, droppedWith }, suggest: undefined };
  if (isBeyondSchema(project, tree, mismatch, found)) found.severity = 'warning';
  const isDoubtful = project.rules.areIncomplete && !project.plan.closedWorld && found.severity === 'error';
  return isDoubtful ? allowForGaps(project, tree, mismatch, found) : found;
}

/**
 * What the game's script does not happen to use cannot be learned from it. So where it has had to teach, an unknown
 * key may be right, unless it is a slip away from a known one or is named like a call of something that is missing.
 */
function isBeyondSchema(project: Project, tree: Tree, { reason, node }: Mismatch, found: Fault): boolean {
  if (reason.kind !== 'unexpected' || found.severity !== 'error' || (found.args as Unexpected).why !== 'unknown')
    return false;
  const { block } = reason;
  const isLearned = block.rules.some(({ source }) => source?.file.origin === 'learned');
  if (
    !(block.holdsTriggers || block.holdsEffects ? project.rules.areIncomplete && project.plan.closedWorld : isLearned)
  )
    return false;
  return (
    !/_(effect|trigger)$/.test(tree.keyText(node)) &&
    project.matcher(Phase.Check).suggestions.key(tree.key(node), block) === undefined
  );
}

/** A slip of a known key stays an error. Any other unknown key is a warning, and a form that repeats is a gap. */
function allowForGaps(project: Project, tree: Tree, { reason, node, at }: Mismatch, found: Fault): Fault {
  if (reason.kind === 'missingText' || reason.kind === 'missingFile' || reason.kind === 'forbidden') return found;
  if ('fields' in reason && reason.fields.every(({ set }) => set?.kind === 'type')) return found;
  if (reason.kind === 'unexpected' && (found.args as Unexpected).why === 'unknown') {
    if (project.matcher(Phase.Check).suggestions.typoOf(tree.key(node), reason.block) !== undefined) return found;
    found.severity = 'warning';
  }
  // Numbers and dates differ from one use to the next, though the rules refuse them for one reason.
  const form = (text: string): string => text.toLowerCase().replace(/^-?[\d.]+$/, '0');
  const gap = `${found.kind.code} ${form(tree.keyText(node))} ${at === 'value' ? form(tree.valueText(node)) : ''}`;
  return { ...found, args: { ...found.args, gap } };
}

function describe(project: Project, tree: Tree, mismatch: Folded): Fault {
  const { names, rules } = project;
  const { reason, node, at } = mismatch;
  const word = at === 'key' ? tree.keyText(node) : tree.valueText(node);
  const unexpected = UNEXPECTED[tree.kind(node)];
  const misplaced = (
    word: string,
    scope: Scope,
    list: ScopeList,
  ): { word: string; scope: string; accepted: string[] } => ({
    word,
    scope: rules.scopes.name(scope),
    accepted: [...new Set(list)].map((each) => rules.scopes.name(each)),
  });
  switch (reason.kind) {
    case 'unexpected':
      if (tree.kind(node) === Kind.BareBlock) return fault(unexpected, { why: 'bareBlock' });
      return (at === 'key' ? strayKey : strayValue)(project, tree, node, reason.block);
    case 'undescribed':
      return fault(unexpected, { word, why: 'undescribed' });
    case 'otherSubtype': {
      const { subtype, negated } = reason.section;
      return fault(unexpected, { word, why: 'otherSubtype', subtype: names.text(subtype), negated });
    }
    case 'probableTypo':
      return fault(unexpected, { word, why: 'typo' }, { suggest: () => reason.builtIn });
    case 'forbidden':
      return fault(forbiddenForm, { key: word, reason: reason.rule.errorIfOnlyMatch ?? '' });
    case 'untypedModifier':
      return fault(untypedModifier, { key: word });
    case 'tooFew':
    case 'tooMany':
      return miscounted(project, node === ROOT ? undefined : word, reason, mismatch.alike);
    case 'unquoted':
      return fault(values.otherFault, { value: word, needsQuotes: true });
    case 'quotedKey':
      return fault(values.quotedKey, { value: word });
    case 'missingText':
      return fault(missingText, { key: names.text(reason.key), language: reason.language });
    case 'missingFile':
      return fault(values.missingFile, { path: reason.path, onDisk: reason.onDisk });
    case 'undeclaredSet': {
      const args = { value: word, set: reason.set.label };
      return reason.set.kind === 'enum' ? fault(values.undeclaredEnum, args) : fault(values.otherFault, args);
    }
    case 'wrongSubtype': {
      const [type, subtype] = reason.set.name.split('.');
      return fault(values.wrongValue, { value: word, type, subtype });
    }
    case 'wrongScope':
    case 'wrongTarget':
      return fault(
        reason.kind === 'wrongScope' ? wrongScope : wrongTarget,
        misplaced(word, reason.scope, reason.accepted),
      );
    case 'misplacedLink': {
      const accepted = reason.step.links.flatMap((link) => link.inputs ?? []);
      return fault(misplacedLink, misplaced(names.text(reason.step.name), reason.scope, accepted));
    }
    case 'unsetVariable':
      return fault(unsetVariable, { name: names.text(reason.step.name) });
    case 'unknownData':
      return unknownData(project, word, at, reason.step);
    default:
      return notValid(project, tree, node, reason);
  }
}

function notValid(project: Project, tree: Tree, node: Node, reason: Reason & { kind: WrongValue }): Fault {
  const { names } = project;
  const { kind, fields, unknownLink } = reason;
  const value = tree.valueText(node);
  const key = tree.kind(node) === Kind.Leaf ? tree.keyText(node) : undefined;
  const suggest = (): string | undefined => {
    const { suggestions } = project.matcher(Phase.Check);
    const nearest = suggestions.value(tree.value(node), fields);
    if (nearest !== undefined || unknownLink === undefined) return nearest;
    const link = suggestions.link(names.fold(unknownLink));
    return link && value.replace(names.text(unknownLink), () => link);
  };
  return fault(WRONG_VALUES[kind], { value, key, expected: describeFields(project, fields) }, { suggest });
}

function unknownData(project: Project, chain: string, at: Mismatch['at'], failed: Step): Fault {
  const step = project.names.text(failed.name);
  const name = step.slice(step.indexOf(':') + 1);
  const args = { name, step, expected: describeFields(project, failed.sources) };
  const suggest = (): string | undefined => {
    const nearest = project.matcher(Phase.Check).suggestions.value(project.names.id(name), failed.sources);
    return nearest && chain.replace(step, () => step.slice(0, -name.length) + nearest);
  };
  const kind: DiagnosticKind<typeof args> = readsVariable(failed)
    ? unsetVariable
    : at === 'key'
      ? unknownKeyData
      : notScope;
  return fault(kind, args, { suggest });
}

function strayValue(project: Project, tree: Tree, node: Node, block: Block): Fault {
  const kind = UNEXPECTED[Kind.BareValue];
  const word = tree.valueText(node);
  const fields = block.bareValues.map((rule) => rule.value);
  if (fields.length === 0)
    return fault(kind, { word, why: 'bareValue', isKey: block.literal(tree.value(node)) !== null });
  const suggest = (): string | undefined => project.matcher(Phase.Check).suggestions.value(tree.value(node), fields);
  return fault(kind, { word, why: 'notInList', expected: describeFields(project, fields) }, { suggest });
}

function strayKey(project: Project, tree: Tree, node: Node, block: Block): Fault {
  const matcher = project.matcher(Phase.Check);
  const key = tree.key(node);
  const because = (args: Unexpected, suggest?: Fault['suggest']): Fault =>
    fault(UNEXPECTED[tree.kind(node)], { word: tree.keyText(node), ...args }, { suggest });
  const otherShape = [...(block.literal(key)?.all ?? []), ...matcher.patterns(block, tree.keySpelling(node)).firm.all];
  if (otherShape.length > 0) {
    if (tree.kind(node) === Kind.Leaf) return because({ why: 'takesBlock' });
    const forms = new Set(otherShape.map((rule) => describeField(project, rule.value)));
    return because({ why: 'takesValue', expected: anyOf([...forms]) });
  }
  const group = block.groups.length === 1 ? block.groups[0].name.replaceAll('_', ' ') : undefined;
  const elsewhere = ['effect', 'trigger'].find((each) => project.rules.group(each).literals.has(key));
  if (group && elsewhere) return because({ why: 'otherGroup', is: elsewhere, takes: group });
  const named = block.own.patterns.flatMap((rule) => (rule.key.set?.kind === 'type' ? rule.key : []));
  const names = named.length > 0 ? describeFields(project, named) : undefined;
  return because({ why: 'unknown', group, names }, () => matcher.suggestions.key(key, block));
}

function miscounted(
  project: Project,
  blockKey: string | undefined,
  reason: Extract<Reason, { limits: Limit[] }>,
  alike?: number,
): Fault {
  const { kind, limits, count } = reason;
  const counted = ({ rule }: Limit): Field | undefined =>
    rule.shape === Kind.BareBlock ? undefined : rule.shape === Kind.BareValue ? rule.value : rule.key;
  const fields = limits.map(counted);
  const forms = [...new Set(fields.map((field) => (field ? describeField(project, field) : 'a block without a key')))];
  const args = { blockKey, key: fields.length === 1 ? fields[0]?.text : undefined, forms, count };
  if (kind === 'tooMany') return fault(wrongCount, { ...args, max: limits[0].max });
  const shape = soleKey(limits)?.shape;
  const adds = shape === Kind.Block ? 'block' : shape === Kind.Leaf ? 'leaf' : undefined;
  return fault(wrongCount, { ...args, min: limits[0].min, adds, alike });
}
