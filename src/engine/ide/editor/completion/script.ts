import { NO_NAME } from '../../../base/names';
import { Phase } from '../../../db/summary';
import { calleeOf } from '../../../model/arguments';
import { isDataGui } from '../../../model/gui';
import { parameterNames, parameterScope } from '../../../model/locals';
import type { SymbolAtPosition } from '../../../model/position';
import { couldFit } from '../../../resolve/plausibility';
import type { Project } from '../../../resolve/project';
import { FieldKind, type Field } from '../../../schema/field';
import type { Block, Rule } from '../../../schema/rule';
import { ROOT } from '../../../syntax/tree';
import type { SourceFile } from '../../../vfs/source-file';
import type { Cursor } from './cursor';
import { dataChainAt, offerDataFunctions } from './data-functions';
import { countKeys, offerDefinitionKeys, offerKeys, offerParameters, type KeySite } from './keys';
import { Offers, plain, Rank } from './offers';
import { CHAIN_FIELDS, offerField, offerPaths } from './values';

export interface Gathered {
  offers: Offers;
  /** What an offer replaces after the cursor, besides the typed text before it. */
  rest: RegExp;
}

const WORD_REST = /^[^\s{}="<>#!?$|]*/;
const PATH_REST = /^[^\s{}"#/\\]*/;
const STEP_REST = /^[^\s{}="<>#!?$|.:/]*/;

export function gatherInScript(project: Project, here: SymbolAtPosition, cursor: Cursor): Gathered | undefined {
  if (cursor.inComment) return undefined;
  const chain = isDataGui(project, here.file) && cursor.inQuotes ? dataChainAt(cursor.before) : undefined;
  if (chain) return { offers: offerDataFunctions(new Offers(project, chain.typed, here), chain.steps), rest: /^\w*/ };
  const local = gatherLocals(project, here, cursor);
  if (local) return local;
  const tree = project.tree(here.file);
  const parent = here.blocks.at(-1) ?? ROOT;
  const { key, word } = cursor;
  const inInlineCall = project.inlineScripts !== undefined && tree.keyText(parent) === 'inline_script';
  const namesInlineScript = project.inlineScripts && key?.toLowerCase() === (inInlineCall ? 'script' : 'inline_script');
  const bodies = bodiesAt(project, here);
  const leaves = key === undefined ? [] : bodies.flatMap((body) => leafRules(project, body, key));
  const fields = key === undefined ? bodies.flatMap(keyFields) : leaves.map(({ value }) => value);

  const head = namesInlineScript ? pathHead(word) : headOf(project, word, fields, here);
  const typed = word.slice(head.length);
  const offers = new Offers(project, typed, here);
  const isBare = /^[^\s{}=#]*\s*[?!]?[=<>]/.test(cursor.after);
  const site: KeySite = { offers, head, context: here.context, isBare, present: countKeys(tree, parent, here.offset) };
  const parameters = key === undefined ? parametersWanted(project, here, inInlineCall) : undefined;

  if (isDataGui(project, here.file) && (key === undefined || key === 'using'))
    offers.indexed(key ? project.sets.guiTemplate : project.sets.guiType, plain('definition'));
  if (namesInlineScript) offerPaths(site, `${project.dialect.inlineScriptsFolder}/`, '.txt');
  else if (parameters) offerParameters(site, parameters);
  else if (key === undefined && bodies.length > 0) for (const body of bodies) offerKeys(site, body);
  else if (leaves.length > 0) offerValues(site, here, leaves);
  else {
    if (key === undefined) offerDefinitionKeys(site, here.file, here.blocks.length);
    if (here.blocks.length > 0 || project.instances(here.file).length === 0) offerWordsOfFile(offers, here, key);
  }
  const isPath = namesInlineScript || fields.some(({ kind }) => kind === FieldKind.File);
  return { offers, rest: isPath ? PATH_REST : head === '' ? WORD_REST : STEP_REST };
}

/** The rules of the block at the cursor, and those of its other overloads while its contents leave the choice open. */
function bodiesAt(project: Project, { inside, blocks, walk, file }: SymbolAtPosition): Block[] {
  const parent = blocks.at(-1);
  const tree = project.tree(file);
  const visit = parent === undefined ? undefined : walk?.visitOf(parent);
  const rivals = (parent !== undefined && visit?.block?.literal(tree.key(parent))?.blocks) || [];
  const open = rivals.flatMap((rule) =>
    rule !== visit?.rule && rule.body && couldFit(project, tree, parent as number, rule.body) ? [rule.body] : [],
  );
  return inside?.body ? [inside.body, ...open] : [];
}

function leafRules(project: Project, body: Block, key: string): readonly Rule[] {
  const named = body.literal(project.names.id(key))?.leaves;
  if (named?.length) return named.filter(({ errorIfOnlyMatch }) => errorIfOnlyMatch === undefined);
  const { firm, unchecked } = project.matcher(Phase.Check).patterns(body, project.names.spelling(key));
  return firm.leaves.length > 0 ? firm.leaves : unchecked.leaves;
}

const keyFields = (body: Block): Field[] => [
  ...body.patternTables.flatMap(({ patterns }) => patterns.map(({ key }) => key)),
  ...body.bareValues.map(({ value }) => value),
];

const pathHead = (word: string): string => /^.*[\\/]/.exec(word)?.[0] ?? '';

/** A dot may as well be part of a name, as in `harbour.1`. It ends a step only after something that is one. */
function headOf(project: Project, word: string, fields: Field[], { context }: SymbolAtPosition): string {
  if (fields.some(({ kind }) => kind === FieldKind.File)) return pathHead(word);
  if (!fields.some(({ kind }) => CHAIN_FIELDS.includes(kind))) return '';
  const head = /^.*[.:]/.exec(word)?.[0] ?? '';
  if (head === '' || head.includes(':')) return head;
  const { chains } = project.matcher(Phase.Check);
  chains.resolve(project.names.spelling(head.slice(0, head.indexOf('.'))), context, false);
  return chains.step.word || chains.step.links.length > 0 ? head : '';
}

function offerValues(site: KeySite, { file }: SymbolAtPosition, leaves: Rule[]): void {
  const { offers, context, head } = site;
  const { project } = offers;
  const inScope = leaves.filter(({ scopes }) => project.rules.scopes.satisfies(context.current, scopes));
  for (const { value } of inScope.length > 0 ? inScope : leaves) {
    if (head === '' || value.kind === FieldKind.File || CHAIN_FIELDS.includes(value.kind)) offerField(site, value);
    const isNumber =
      value.kind === FieldKind.Number || value.kind === FieldKind.Value || value.kind === FieldKind.Variable;
    if (isNumber && head === '') offerConstants(offers, file, false, Rank.Other);
  }
}

function offerConstants(offers: Offers, file: SourceFile, inMaths: boolean, rank: Rank): void {
  const { names, constants, sets, index } = offers.project;
  const describe = (label: string): { kind: 'constant'; detail?: string } => ({
    kind: 'constant',
    detail: offers.project.constants.valueOf(inMaths ? `@${label}` : label, file),
  });
  const offer = (spelling: number, own: boolean): void =>
    offers.name(inMaths ? names.slice(spelling, 1) : spelling, { rank: own ? rank : rank + 1, describe });
  for (const { node } of constants.of(file).values()) offer(offers.project.tree(file).keySpelling(node), true);
  if (offers.project.dialect.constantsFolder) index.eachMember(sets.constant, (spelling) => offer(spelling, false));
}

/** After `@`, inside `@[ ]`, after an opening `$` and after `[[`. */
function gatherLocals(project: Project, here: SymbolAtPosition, { before, word, after }: Cursor): Gathered | undefined {
  const { file, offset } = here;
  const typed = /\w*$/.exec(word)?.[0] ?? '';
  const opensParameter = word.split('$').length % 2 === 0 && word.endsWith(`$${typed}`);
  if (opensParameter || /^\[\[!?\w*$/.test(word)) {
    const offers = new Offers(project, typed, here);
    const closer = opensParameter && !/^\w*[$|]/.test(after) ? '\\$' : '';
    const others = parameterNames(project, parameterScope(project, file, offset)).filter((name) => name !== typed);
    offers.words(others, {
      rank: Rank.Field,
      describe: (label) => ({ kind: 'variable', detail: 'parameter', snippet: label + closer }),
    });
    return { offers, rest: /^\w*/ };
  }
  const inMaths = /@\\?\[[^\]]*$/.test(before);
  if (!inMaths && !word.startsWith('@')) return undefined;
  const offers = new Offers(project, inMaths ? typed : word, here);
  offerConstants(offers, file, inMaths, Rank.Field);
  return { offers, rest: /^\w*/ };
}

/** In the block of a call: the names that it can be given. */
function parametersWanted(
  project: Project,
  { file, blocks }: SymbolAtPosition,
  inInlineCall: boolean,
): string[] | undefined {
  const callee = calleeOf(project, file, blocks);
  const parameters = callee && parameterNames(project, callee);
  return inInlineCall ? ['script', ...(parameters ?? [])] : parameters;
}

/** Where no rule speaks: the file's own keys, or the values that it gives this key. */
function offerWordsOfFile(offers: Offers, { file, offset }: SymbolAtPosition, key: string | undefined): void {
  const { project } = offers;
  const tree = project.tree(file);
  const wanted = key === undefined ? NO_NAME : project.names.id(key);
  const offer = plain('text', undefined, Rank.Near);
  for (const node of tree.descendants(ROOT)) {
    if (tree.start(node) <= offset && offset <= (tree.hasBody(node) ? tree.keyEnd(node) : tree.end(node))) continue;
    if (key === undefined) offers.name(tree.keySpelling(node), offer);
    else if (tree.key(node) === wanted) offers.name(tree.valueSpelling(node), offer);
  }
  if (key !== undefined) offers.indexed(project.sets.named, plain('definition'));
}
