import type { Range } from '../../base/types';
import { Phase } from '../../db/summary';
import { ComputedWords } from '../../expand/computed-words';
import { describeField } from '../../lints/describe';
import { calleeNamed } from '../../model/arguments';
import { declarationsOf, outcomeOf } from '../../model/declarations';
import {
  groupOf,
  linkDocumentation,
  loggedDocumentation,
  ruleDocumentation,
  scopeNames,
  scopesOfRules,
} from '../../model/documentation';
import { parameterNames } from '../../model/locals';
import { placesDefining } from '../../model/occurrences';
import { type FilePosition, symbolAtPosition, type SymbolAtPosition } from '../../model/position';
import { ORIGIN_NOTES, provenanceOf } from '../../model/provenance';
import { kindOf, type Occurrence, type SymbolId } from '../../model/symbol';
import { textsOf, shownKeys } from '../../model/texts';
import type { Word } from '../../model/words';
import type { Project } from '../../resolve/project';
import type { Visit } from '../../resolve/visits';
import { FieldKind } from '../../schema/field';
import type { RuleSource } from '../../schema/options';
import type { Rule } from '../../schema/rule';
import { ANY_SCOPE, type ScopeContext } from '../../schema/scopes';
import { Kind } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';
import { code, codeBlock, documentation, link, prose } from './markdown';
import { symbolPicture } from './sprite-pictures';
import { aboutFlow } from './hover-flow';

export interface Hover {
  range: Range;
  markdown: string;
}

const MOST_PLACES = 4;
const MOST_TEXTS = 2;
const MOST_FIELDS = 14;
const MOST_COMMENT_LINES = 12;

export function hover(project: Project, at: FilePosition): Hover | null {
  const here = symbolAtPosition(project, at);
  const [mention] = here?.mentions ?? [];
  const span = mention ?? here?.word;
  if (!here || !span) return null;
  const about = mention ? aboutSymbol(project, here, mention.symbol) : aboutWord(project, here, here.word as Word);
  const sections = [about, [aboutScopes(project, here)]]
    .map((parts) => parts.filter(Boolean).join('\n\n'))
    .filter(Boolean);
  if (sections.length === 0) return null;
  return { range: project.lines(here.file).range(span.start, span.end), markdown: sections.join('\n\n---\n\n') };
}

const heading = (name: string, ...notes: (string | undefined)[]): string =>
  [`**${code(name)}**`, ...notes.flatMap((note) => (note ? [prose(note)] : []))].join(' · ');

function aboutSymbol(project: Project, { file, offset }: SymbolAtPosition, symbol: SymbolId): string[] {
  const { names, sets, rules } = project;
  const definitions = placesDefining(project, symbol, MOST_PLACES + 1);
  const [winner] = definitions;
  const name = symbol.set === sets.file && winner ? winner.file.path : names.text(symbol.name);
  const value = symbol.set === sets.constant ? project.constants.valueOf(name, file) : undefined;
  const set = rules.sets.find(symbol.set);
  const callee = set && rules.callables.includes(set) ? calleeNamed(project, symbol) : undefined;
  const parameters = callee ? parameterNames(project, callee) : [];
  const texts = shownKeys(project, symbol)
    .map((key) => textsOf(project, key))
    .filter((found) => found.length > 0);
  const isCommented = winner?.file.kind !== 'localisation' && set?.kind !== 'value' && symbol.set !== sets.parameter;
  return [
    heading(
      value === undefined ? name : `${name} = ${value}${computedValue(project, file, value)}`,
      kindOf(project, symbol.set),
    ),
    symbolPicture(project, symbol, winner?.file),
    winner && isCommented ? documentation(commentAbove(project, winner)) : '',
    ...texts.slice(0, MOST_TEXTS).flatMap((inLanguages) =>
      inLanguages.map(({ language, text }) => {
        const label = project.plan.settings.languages.length > 1 ? `*${prose(language)}:* ` : '';
        return `> ${label}${prose(text.replaceAll('\\n', '\n').replaceAll('\\"', '"')).replaceAll('\n', '\n> ')}`;
      }),
    ),
    parameters.length > 0 ? `Parameters: ${parameters.map(code).join(', ')}` : '',
    ...(set ? aboutFlow(project, set, symbol.name, file, offset) : []),
    symbol.set === sets.parameter ? '' : origins(project, symbol, definitions, file),
  ];
}

/** ` = 2` for maths or another constant that comes to 2. */
function computedValue(project: Project, file: SourceFile, written: string): string {
  const outcome = written.startsWith('@')
    ? new ComputedWords(project, project.constants).valueOf(project.names.spelling(written), file)
    : NaN;
  return Number.isNaN(outcome) ? '' : ` = ${outcome}`;
}

/** The comment lines straight above a definition. */
function commentAbove(project: Project, { file, start, end }: Occurrence): string {
  if (start === end) return '';
  const lines = project.lines(file);
  const path = project.tree(file).pathAt(start);
  const isNamedInside =
    file.kind === 'script' && path.length > 1 && project.tree(file).start(path[path.length - 1]) < start - 1;
  const comment: string[] = [];
  let line = lines.lineAt(isNamedInside ? project.tree(file).start(path[path.length - 2]) : start);
  while (--line >= 0 && comment.length < MOST_COMMENT_LINES && /^\s*#/.test(lines.lineText(line))) {
    comment.unshift(
      lines
        .lineText(line)
        .replace(/^[\s#]+/, '')
        .trim(),
    );
  }
  return comment.filter((text) => /\p{L}/u.test(text)).join('\n');
}

function origins(project: Project, symbol: SymbolId, definitions: Occurrence[], from: SourceFile): string {
  const { rules, sets, plan, workspace } = project;
  const [winner] = definitions;
  const set = rules.sets.find(symbol.set);
  if (!winner) {
    if (set && project.matcher(Phase.Check).isListed(set, project.names.fold(symbol.name))) return '';
    return plan.closedWorld || plan.rulesOnly ? 'Not defined' : 'Not defined in what is loaded; the game may define it';
  }
  const place = ({ file, start, end }: Occurrence): string =>
    link(file.path, file.absolute, end === 0 ? undefined : project.lines(file).lineAt(start) + 1) +
    (file.layer === from.layer ? '' : ` (${prose(file.layer.name)})`);
  const kind = set?.kind;
  // A text competes only with those of its own language.
  const [first] = declarationsOf(project, symbol);
  const isStacked = symbol.set === sets.file || symbol.set === sets.constant;
  const competes = first && !isStacked && (kind ?? 'type') === 'type' && !plan.rulesOnly;
  const outcome = competes ? outcomeOf(project, { set: first.set, name: symbol.name }) : undefined;
  const relationOf = (index: number): string => {
    if (!outcome) return isStacked ? 'Overrides' : 'Also in';
    const other = outcome.ranked[index];
    if (outcome.merged.includes(other)) return outcome.winner ? 'Extended in' : 'Merged with';
    if (!outcome.losers.includes(other)) return outcome.strategy === 'error' ? 'Clashes with' : 'Also in';
    return other.file.rank > first.file.rank ? 'Wins over' : 'Overrides';
  };
  const others = definitions.slice(1, outcome?.ranked.length);
  const replaced =
    symbol.set === sets.file ? [] : workspace.stack(winner.file.key).filter(({ rank }) => rank < winner.file.rank);
  return [
    `${kind === 'value' ? 'Set' : 'Defined'} in ${place(winner)}`,
    ...others.slice(0, MOST_PLACES - 1).map((other, index) => `${relationOf(index + 1)} ${place(other)}`),
    ...(others.length >= MOST_PLACES ? ['and more'] : []),
    ...replaced.slice(-1).map((file) => `Its file replaces ${place({ file, start: 0, end: 0 })}`),
  ].join('  \n');
}

/** A word that the rules define: a field, an effect, a link. */
function aboutWord(project: Project, here: SymbolAtPosition, word: Word): string[] {
  const { visit } = here;
  const text = project.names.text(word.spelling);
  if (!visit?.block) return [];
  const field = word.inValue ? visit.rule?.value : visit.rule?.key;
  if (field?.kind === FieldKind.Scope || field?.kind === FieldKind.Value) return aboutLink(project, here, word, visit);
  if (word.inValue) return [];
  const key = project.names.fold(word.spelling);
  const overloads = visit.block.literal(key)?.all ?? (visit.rule ? [visit.rule] : []);
  if (overloads.length === 0) return [];
  const rules = visit.rule ? [visit.rule, ...overloads] : overloads;
  const group = groupOf(visit.block, key);
  const [summary, ...usage] = loggedDocumentation(project, group, text).split('\n');
  const scopes = scopesOfRules(overloads);
  const categories = project.rules.modifiers.categoriesOf(rules[0]);
  const texts = categories.length > 0 ? [text, `mod_${text}`, `MODIFIER_${text.toUpperCase()}`] : [];
  const [title] = texts.flatMap((each) => textsOf(project, project.names.spelling(each)));
  return [
    heading(
      text,
      group ?? (categories.length > 0 ? 'modifier' : undefined),
      categories.join(', '),
      scopes && `in ${scopeNames(project, scopes)} scope`,
    ),
    documentation(ruleDocumentation(rules) || summary),
    title ? `> ${prose(title.text)}` : '',
    usage.join('').trim() ? codeBlock(usage.join('\n').trim()) : takes(project, text, rules[0], overloads),
    aboutSource(project, rules[0].source),
  ];
}

function aboutSource(project: Project, source: RuleSource | undefined): string {
  if (!source) return '';
  const { origin, place } = provenanceOf(project, source);
  return ORIGIN_NOTES[origin] + (place ? `: ${link(place.label, place.file, place.line)}` : '');
}

function takes(project: Project, key: string, rule: Rule, overloads: Rule[]): string {
  if (rule.shape === Kind.Leaf) {
    const leaves = overloads.filter(
      ({ shape, errorIfOnlyMatch }) => shape === Kind.Leaf && errorIfOnlyMatch === undefined,
    );
    const ways = [...new Set(leaves.map(({ value }) => describeField(project, value)))];
    return `Takes ${prose(ways.slice(0, 5).join(', or '))}${ways.length > 5 ? ', …' : ''}`;
  }
  const { body } = rule;
  if (!body || body.rules.length === 0) return '';
  const keys = [...new Set(body.rules.map((each) => each.key.text))];
  const lines = keys.slice(0, MOST_FIELDS).map((name) => {
    const own = body.rules.filter((each) => each.key.text === name);
    const ways = new Set(
      own.map(({ shape, value }) => (shape === Kind.Leaf || shape === Kind.BareValue ? value.text : '{ … }')),
    );
    return `${name && `${name} = `}${[...ways].slice(0, 3).join(' | ')}${own.every(({ min }) => min > 0) ? ' # required' : ''}`;
  });
  if (keys.length > MOST_FIELDS) lines.push(`# ${keys.length - MOST_FIELDS} more`);
  for (const { name } of body.groups) lines.push(`# any ${name}`);
  return codeBlock(`${key} = {\n${lines.map((line) => `    ${line}\n`).join('')}}`);
}

/** The step of a chain that the cursor is on. */
function aboutLink(project: Project, { offset }: SymbolAtPosition, word: Word, { context }: Visit): string[] {
  const { names, rules } = project;
  const { chains } = project.matcher(Phase.Check);
  const dot = names.indexOf(word.spelling, 0x2e, offset - word.start);
  chains.resolve(names.slice(word.spelling, 0, dot < 0 ? undefined : dot), context, false);
  const { name, links, word: isScopeWord } = chains.step;
  const text = names.text(name);
  if (links.length === 0) return isScopeWord ? [heading(text, `${rules.scopes.name(chains.scope)} scope`)] : [];
  const chosen = links.find(({ output }) => output === chains.scope) ?? links[0];
  const inputs = scopeNames(
    project,
    links.every((each) => each.inputs) ? links.flatMap((each) => each.inputs ?? []) : undefined,
  );
  return [
    heading(text, `${inputs} → ${chosen.isScope ? rules.scopes.name(chosen.output) : 'value'}`),
    documentation(linkDocumentation(chosen)),
    aboutSource(project, chosen.source),
  ];
}

/** For the key of a block: the scopes inside it. */
function aboutScopes(project: Project, { word, visit }: SymbolAtPosition): string {
  const isScript =
    visit?.block?.holdsEffects ||
    visit?.block?.holdsTriggers ||
    visit?.body?.holdsEffects ||
    visit?.body?.holdsTriggers;
  if (!word || word.inValue || !visit || (!isScript && visit.block)) return '';
  const { scopes } = project.rules;
  const context = visit.inner ?? visit.context;
  const previous = [];
  for (let below: ScopeContext | undefined = context.previous; below && previous.length < 4; below = below.previous)
    previous.push(below.current);
  const stack = [
    { label: 'THIS', scope: context.current },
    ...previous.map((scope, depth) => ({ label: 'PREV'.repeat(depth + 1), scope })),
    { label: 'ROOT', scope: context.root },
    ...context.froms.map((scope, depth) => ({ label: 'FROM'.repeat(depth + 1), scope })),
  ];
  return stack
    .filter(({ scope }) => scope !== ANY_SCOPE)
    .map(({ label, scope }) => `${label} ${code(scopes.name(scope))}`)
    .join(' · ');
}
