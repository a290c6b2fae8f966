import type { Diagnostic, FileEdit, Range } from '../../base/types';
import { Phase } from '../../db/summary';
import { isAboutWholeFile } from '../../lints/diagnostic';
import { checkedFiles } from '../../model/declarations';
import { readableFile, symbolAtOffset } from '../../model/position';
import type { Project } from '../../resolve/project';
import { FieldKind } from '../../schema/field';
import type { Block, Rule } from '../../schema/rule';
import { Flag, Kind, ROOT } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';
import { addTexts, missingTexts, type MissingText } from './add-texts';
import { sourceOf, toFileEdit } from './editor-edits';
import { appendEntry } from './fields';
import { printEntry } from './print';
import { EditRefused, type ScriptEntry } from './request';

export interface QuickFixRequest {
  file: string;
  range: Range;
  /** The file's diagnostics that touch the range. */
  diagnostics: Diagnostic[];
  /** What follows the key in a new localisation entry. */
  textTemplate: string;
  /** The titles of the fixes to work out. By default, all. */
  planned?: string[];
}

export interface QuickFix {
  title: string;
  /** An index into the request's diagnostics. */
  diagnostic?: number;
  isPreferred?: boolean;
  edits?: FileEdit[];
}

type Offer = Omit<QuickFix, 'edits'> & { plan: () => FileEdit[] };

const MOST_DIAGNOSTICS = 20;

export function quickFixes(project: Project, request: QuickFixRequest): QuickFix[] {
  const file = readableFile(project, request.file);
  if (!file || file.layer.origin !== 'workspace') return [];
  const diagnostics = request.diagnostics.slice(0, MOST_DIAGNOSTICS);
  const each = (offers: (diagnostic: Diagnostic) => Offer[]): Offer[] =>
    diagnostics.flatMap((diagnostic, index) => offers(diagnostic).map((offer) => ({ ...offer, diagnostic: index })));
  const offers = [
    ...each((diagnostic) => remedies(project, file, diagnostic, request)),
    ...uncheckedText(project, file, request),
    ...each((diagnostic) => ignoreHere(project, file, diagnostic)),
  ];
  return [...new Map(offers.map((offer) => [offer.title, offer])).values()].flatMap(({ plan, ...fix }) => {
    try {
      return [(request.planned?.includes(fix.title) ?? true) ? { ...fix, edits: plan() } : fix];
    } catch (error) {
      if (error instanceof EditRefused) return [];
      throw error;
    }
  });
}

function remedies(project: Project, file: SourceFile, { fix, range }: Diagnostic, request: QuickFixRequest): Offer[] {
  const preferred = (title: string, plan: Offer['plan']): Offer[] => [{ title, isPreferred: true, plan }];
  const replace = (replaced: Range, text: string): FileEdit[] => [
    { file: file.absolute, edits: [{ range: replaced, text }] },
  ];
  switch (fix?.kind) {
    case 'replace':
      return preferred(`Change to ${fix.text}`, () => replace(range, fix.text));
    case 'edits':
      return preferred(fix.title, () => [{ file: file.absolute, edits: fix.edits }]);
    case 'addField':
      return preferred(`Add the required field ${fix.key}`, () => addField(project, file, range, fix.key));
    case 'addBom': {
      const start = { line: 0, character: 0 };
      return preferred('Add the byte order mark', () => replace({ start, end: start }, '\uFEFF'));
    }
    case 'addLocalisation':
      return textRemedies(project, { key: fix.key, language: fix.language, usedIn: file }, request.textTemplate);
    default:
      return [];
  }
}

function textRemedies(project: Project, text: MissingText, template: string): Offer[] {
  const offer = (title: string, texts: MissingText[]): Offer => ({
    title,
    plan: () => addTexts(project, texts, template),
  });
  const inFile = missingTexts(project, [text.usedIn]);
  const inMod = missingTexts(
    project,
    checkedFiles(project).filter(({ layer }) => layer === text.usedIn.layer),
  );
  return [
    { ...offer(`Create the ${text.language} text ${text.key}`, [text]), isPreferred: true },
    ...(inFile.length > 1 ? [offer(`Create the ${inFile.length} texts that this file lacks`, inFile)] : []),
    ...(inMod.length > Math.max(1, inFile.length)
      ? [offer(`Create the ${inMod.length} texts that the mod lacks`, inMod)]
      : []),
  ];
}

/** Without the game, a key with no text gets no diagnostic. Its author still knows whether it is new. */
function uncheckedText(
  project: Project,
  file: SourceFile,
  { range, diagnostics, textTemplate }: QuickFixRequest,
): Offer[] {
  if (project.plan.closedWorld || diagnostics.some(({ fix }) => fix?.kind === 'addLocalisation')) return [];
  const [mention] = symbolAtOffset(project, file, project.lines(file).offset(range.start)).mentions;
  if (mention?.role !== 'reference' || mention.symbol.set !== project.sets.localisationKey) return [];
  const key = project.names.text(mention.symbol.name);
  return project
    .matcher(Phase.Check)
    .membership.missingLanguages(mention.symbol.name)
    .map((language) => ({
      title: `Create the ${language} text ${key}`,
      plan: () => addTexts(project, [{ key, language, usedIn: file }], textTemplate),
    }));
}

function addField(project: Project, file: SourceFile, range: Range, key: string): FileEdit[] {
  const offset = project.lines(file).offset(range.start);
  const { walk } = symbolAtOffset(project, file, offset);
  const source = sourceOf(project, file);
  const own = project.tree(file);
  const node = own.pathAt(offset).at(-1);
  const wants = (body: Block | undefined): boolean => Boolean(body?.literal(project.names.id(key)));
  const inner = node === undefined ? undefined : walk?.visitOf(node)?.body;
  const isOfFile = !wants(inner) && wants(walk?.top?.body);
  const block = isOfFile ? ROOT : node;
  if (block === undefined || own.has(block, Flag.Unclosed)) throw new EditRefused('The block has no end to add to.');
  const entry = entryFor(project, key, isOfFile ? walk?.top?.body : inner, 0);
  const layout = { indent: '', unit: source.style.indentUnit };
  // The same bytes parse to the same node numbers.
  const splice = isOfFile ? source.appendLines([printEntry(entry, layout)]) : appendEntry(source, block, entry);
  return [toFileEdit(project, file, [splice])];
}

/** With a valid value where the rule suggests one. */
function entryFor(project: Project, key: string, parent: Block | undefined, depth: number): ScriptEntry {
  const rule: Rule | undefined = parent?.literal(project.names.id(key))?.all[0];
  if (rule?.shape === Kind.Block) {
    const required = depth < 3 ? (rule.body?.limits ?? []) : [];
    const entries = required
      .filter((limit) => limit.min > 0 && limit.rule.key.kind === FieldKind.Literal && limit.rule.shape <= Kind.Block)
      .map((limit) => entryFor(project, limit.rule.key.text, rule.body, depth + 1));
    return { key, value: { kind: 'block', entries } };
  }
  const { kind, text = '', set, min = 0, max = 0 } = rule?.value ?? {};
  if (kind === FieldKind.Bool) return { key, value: { kind: 'boolean', value: true } };
  if (kind === FieldKind.Number || kind === FieldKind.Variable || kind === FieldKind.Value) {
    return { key, value: { kind: 'number', value: Math.min(Math.max(0, min), max) } };
  }
  const [member] = kind === FieldKind.Member && set?.kind === 'enum' ? set.fixed : [];
  const value = kind === FieldKind.Literal ? text : member === undefined ? 'REPLACE_ME' : project.names.text(member);
  return { key, value: { kind: rule?.valueQuoted ? 'string' : 'identifier', value } };
}

function ignoreHere(project: Project, file: SourceFile, { code, range }: Diagnostic): Offer[] {
  if (isAboutWholeFile(code)) return [];
  const plan = (): FileEdit[] => {
    const source = sourceOf(project, file);
    const lines = project.lines(file);
    const start = lines.lineStart(range.start.line);
    const comment = `${source.indentAt(source.lineEnd(start))}# cwtools-ignore ${code}\n`;
    return [toFileEdit(project, file, [source.splice(start, start, comment)])];
  };
  return [{ title: `Ignore ${code} on this line`, plan }];
}
