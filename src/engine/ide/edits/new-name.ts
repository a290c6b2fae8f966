/** Whether the game would take a new name for the thing that is being renamed, and for nothing else. */
import type { Name } from '../../base/names';
import { Phase } from '../../db/summary';
import { placesDefining } from '../../model/occurrences';
import { kindOf, type SymbolId } from '../../model/symbol';
import { Match } from '../../resolve/match';
import type { Project } from '../../resolve/project';
import type { NameSet } from '../../schema/name-sets';
import { ROOT } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import { EditRefused } from './request';

const EVENT_ID = /^(.+)\.\d+$/;

export function requireUsable(project: Project, symbol: SymbolId, text: string): void {
  const { names, sets, rules } = project;
  const set = rules.sets.find(symbol.set);
  const isPlain =
    [sets.constant, sets.parameter].includes(symbol.set) || set?.kind === 'value' || isCalled(project, set);
  if (!(isPlain ? /^\w+$/ : /^\w[\w.-]*$/).test(text)) {
    throw new EditRefused(`"${text}" is not a valid name. Use letters, digits and underscores.`);
  }
  const name = names.spelling(symbol.set === sets.constant ? `@${text}` : text);
  if (symbol.set === sets.localisationKey ? name === symbol.name : names.fold(name) === names.fold(symbol.name)) return;
  const reason = set && (whyMisread(project, set, symbol.name, name) ?? whyNoEventId(project, symbol, text));
  if (reason) throw new EditRefused(`"${text}" ${reason}.`);
  const rivals = [{ ...symbol, name }, ...(symbol.set === sets.constant ? [{ set: symbol.set, name }] : [])];
  const [taken] = rivals.flatMap((rival) => placesDefining(project, rival, 1));
  if (taken)
    throw new EditRefused(`The ${kindOf(project, symbol.set)} "${text}" exists already, in ${taken.file.path}.`);
}

const isCalled = ({ rules }: Project, set: NameSet | undefined): boolean =>
  rules.callables.some((each) => each === set);

function whyMisread(project: Project, set: NameSet, old: Name, spelling: Name): string | undefined {
  const { names, rules, words } = project;
  const matcher = project.matcher(Phase.Check);
  const name = names.fold(spelling);
  if (words.is(name, Trait.Number) && !words.is(old, Trait.Number)) return 'would be read as a number';
  if (set.shape === 'integer' && !words.is(name, Trait.Whole)) return 'is not a whole number, as such an id must be';
  if (set.shape === 'tag' && names.length(name) !== 3) return 'does not have the three characters of a tag';
  if (matcher.chains.scopeWords.includes(names.text(name))) return 'would be read as a scope';
  if (set.fixed.has(name) || matcher.isYesOrNo(name)) return 'is built into the game';
  // These are written without a prefix, where a link could stand too.
  const standsBare = isCalled(project, set) || ['variable', 'script_value'].includes(set.name);
  if (standsBare && rules.links.named.has(name)) return 'is built into the game';
  if (!isCalled(project, set)) return undefined;
  if (isKeyword(project, set, name)) return 'is built into the game';
  const ids = rules.sets.all().filter(({ shape }) => shape === 'tag');
  const isTag = ids.some((tags) => matcher.membership.test(tags, spelling) > Match.Unchecked);
  return isTag ? "would be read as a country's tag" : undefined;
}

/** A built-in effect or trigger, or a field that stands among them, as `limit` does. */
function isKeyword({ rules }: Project, callable: NameSet, name: Name): boolean {
  const group = rules.group(callable.name.replace('scripted_', ''));
  if (group.literals.has(name) || rules.scriptBlocks.some(({ body }) => body?.own.literals.has(name))) return true;
  for (const [, { blocks }] of group.literals)
    if (blocks.some(({ body }) => body?.groups.includes(group) && body.own.literals.has(name))) return true;
  return false;
}

function whyNoEventId(project: Project, symbol: SymbolId, text: string): string | undefined {
  const { names, dialect } = project;
  const { namespaceKey } = dialect.vocabulary;
  if (namespaceKey === undefined || kindOf(project, symbol.set) !== 'event') return undefined;
  const [before, after] = [names.text(symbol.name), text].map((id) => EVENT_ID.exec(id)?.[1].toLowerCase());
  if (after === before) return undefined;
  if (after === undefined) return `is no event id. Write a namespace, a dot and a number, as in ${before}.1`;
  const lacking = placesDefining(project, symbol).find(({ file }) => {
    const tree = project.tree(file);
    return !tree
      .children(ROOT)
      .some((node) => tree.key(node) === names.id(namespaceKey) && tree.value(node) === names.id(after));
  });
  return (
    lacking && `is in a namespace that ${lacking.file.path} does not declare. Add "${namespaceKey} = ${after}" first`
  );
}
