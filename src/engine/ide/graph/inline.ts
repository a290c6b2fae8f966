/** Inline scripts: their parameters, their calls, and what each call turns into. */
import { createHash } from 'node:crypto';
import { uniqueBy } from '../../base/collections';
import type { Name } from '../../base/names';
import { CALLS_ITSELF } from '../../expand/inline-scripts';
import { findPlaceholders } from '../../expand/template';
import { loadedFiles, declarationsOf } from '../../model/declarations';
import { enclosingDefinition, definitionsIn } from '../../model/definitions';
import { templateIdOf, type InlineCall, inlineCallsIn, inlineCallsTo } from '../../model/inline-calls';
import { referencesIn } from '../../model/references';
import { isNavigable, kindOf, symbolKey } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import { Flag, Kind, ROOT } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import type { SourceFile } from '../../vfs/source-file';
import { clip, isMiss, lineAt, listing, miss, nearestNames, notInModel, type Miss, type Paging } from '../answer';
import { openWorldNote } from '../lookup/members';

interface Parameter {
  templateId: string;
  name: string;
  usageKind: string;
  /** `key`, `value`, `fragment` (a part of a word) or `condition`. */
  usageKinds: string[];
  /** From the values that calls give it. */
  inferredType: string;
  required: boolean;
  occurrences: number;
}

/** One call, with all that follows from it. */
interface Invocation {
  invocationId: string;
  templateId: string;
  callerFile: string;
  callerLine: number;
  enclosingDefinition?: string;
  arguments: { name: string; rawValue: string; resolvedValue: string; valueKind: string }[];
  expansions: { expandedSymbolId: string; entityType: string; templateFile: string; templateLine: number }[];
  generatedReferences: { referenceKind: string; expandedValue: string }[];
  problems: { kind: string; message: string; line: number }[];
}

export interface InlineGraph {
  templates: { templateId: string; logicalPath: string; file: string; line: number; contentHash: string }[];
  parameters: Parameter[];
  items: Invocation[];
  totalCount: number;
}

const MOST_PER_CALL = 15;

export interface InlineSearch extends Paging {
  template?: string;
  /** A calling file, or an inline script. */
  file?: string;
  /** From 1: any line of the call. */
  line?: number;
}

export function inlineGraph(project: Project, request: InlineSearch): InlineGraph | Miss {
  const { cursor = 0 } = request;
  const found = findCalls(project, request);
  if (isMiss(found)) return found;
  const calls = listing(found.calls, request, (call) => call).items;
  const templates = [...new Set([found.template, ...calls.map(({ template }) => template)])].filter(
    (file) => file !== undefined,
  );
  const parameters = new Map(templates.map((file) => [file, parametersOf(project, file)]));
  const items = calls.map((call, index) =>
    invocationOf(project, call, `i${cursor + index + 1}`, call.template && parameters.get(call.template)),
  );
  for (const parameter of [...parameters.values()].flat()) {
    const given = items
      .filter(({ templateId }) => templateId === parameter.templateId)
      .flatMap((item) => item.arguments);
    const kinds = new Set(
      given.filter(({ name }) => name.toLowerCase() === parameter.name.toLowerCase()).map(({ valueKind }) => valueKind),
    );
    kinds.delete('parameter');
    if (kinds.size > 0) parameter.inferredType = kinds.size === 1 ? [...kinds][0] : 'mixed';
  }
  return {
    templates: templates.map((file) => ({
      templateId: templateIdOf(project, file),
      logicalPath: file.path,
      file: file.absolute,
      line: 1,
      contentHash: createHash('sha256').update(project.lines(file).bytes).digest('hex').slice(0, 16),
    })),
    parameters: [...parameters.values()].flat(),
    items,
    totalCount: found.calls.length,
  };
}

function findCalls(
  project: Project,
  { template: given, file: path, line }: InlineSearch,
): { template?: SourceFile; calls: InlineCall[] } | Miss {
  const { inlineScripts, dialect, names } = project;
  if (!inlineScripts)
    return miss(
      'not_supported_by_game',
      `${project.game.title} has no inline scripts. For a scripted effect, use find_references.`,
    );
  const file = path === undefined ? undefined : project.workspace.find(path);
  if (path !== undefined && !(file?.exists && file.kind === 'script')) return notInModel();
  const id = given
    ?.replaceAll('\\', '/')
    .replace(new RegExp(`^(.*/)?${dialect.inlineScriptsFolder}/|\\.txt$`, 'gi'), '');
  const isOwnTemplate = !id && file && line === undefined && project.isInlineScript(file);
  const template = id ? inlineScripts.fileNamed(names.spelling(id)) : isOwnTemplate ? file : undefined;
  if (id && !template) {
    const known = loadedFiles(project)
      .filter((each) => project.isInlineScript(each))
      .map((each) => templateIdOf(project, each));
    return miss(
      'template_not_found',
      `There is no inline script "${id}".${openWorldNote(project)}`,
      nearestNames(id, known),
    );
  }
  const all = file && !isOwnTemplate ? inlineCallsIn(project, file) : inlineCallsTo(project, template as SourceFile);
  const isOnLine = ({ file: caller, node }: InlineCall): boolean =>
    line === undefined ||
    (lineAt(project, caller, project.tree(caller).start(node)) <= line &&
      line <= lineAt(project, caller, project.tree(caller).end(node)));
  return { template, calls: all.filter((call) => (!template || call.template === template) && isOnLine(call)) };
}

function parametersOf(project: Project, file: SourceFile): Parameter[] {
  const { names } = project;
  const { bytes } = project.lines(file);
  const tree = project.tree(file);
  const found = new Map<Name, Parameter>();
  const note = (parameter: Name, name: string, usage: string, isNeeded: boolean): void => {
    const known = found.get(parameter) ?? {
      templateId: templateIdOf(project, file),
      name,
      usageKind: usage,
      usageKinds: [],
      inferredType: 'unknown',
      required: false,
      occurrences: 0,
    };
    if (!known.usageKinds.includes(usage)) known.usageKinds.push(usage);
    found.set(parameter, { ...known, required: known.required || isNeeded, occurrences: known.occurrences + 1 });
  };
  for (const { parameter, fallback, start, end } of findPlaceholders(bytes, names, { start: 0, end: bytes.length })) {
    const node = tree.pathAt(start).at(-1) ?? ROOT;
    const inKey = tree.kind(node) <= Kind.Block && start < tree.keyEnd(node);
    const isWhole = names.length(inKey ? tree.key(node) : tree.value(node)) === end - start;
    const name = bytes.toString('latin1', start + 1, start + 1 + names.length(parameter));
    note(
      parameter,
      name,
      isWhole ? (inKey ? 'key' : 'value') : 'fragment',
      fallback === undefined && !tree.has(node, Flag.Conditional),
    );
  }
  for (const node of tree.descendants(ROOT)) {
    if (tree.kind(node) === Kind.SectionStart) note(tree.value(node), tree.valueText(node), 'condition', false);
  }
  return [...found.values()];
}

function invocationOf(
  project: Project,
  { file, node, name, template }: InlineCall,
  invocationId: string,
  parameters?: Parameter[],
): Invocation {
  const { names, words, workspace } = project;
  const tree = project.tree(file);
  const script = project.script(file);
  const start = tree.start(node);
  const line = lineAt(project, file, start);
  const expansion = script.expansions.find((each) => each.start === start);
  const given = tree
    .children(node)
    .filter((child) => tree.kind(child) === Kind.Leaf && tree.key(child) !== names.id('script'));
  const holder = enclosingDefinition(project, file, start);
  const generated = definitionsIn(project, file).filter(
    ({ statement }) => expansion && statement.node >= expansion.first && statement.node < expansion.after,
  );
  const references = referencesIn(project, file, (set, _, at) => at === start && isNavigable(project, set));

  const problems: Invocation['problems'] = [];
  const problem = (kind: string, message: string): void => void problems.push({ kind, message, line });
  const isComputed = words.is(name, Trait.Dynamic) || names.text(name).includes('@');
  // The problem may be that of a call inside the script, so only its words tell which kind it is.
  if (expansion?.problem)
    problem(expansion.problem.endsWith(CALLS_ITSELF) ? 'recursive_template' : 'unresolved_template', expansion.problem);
  else if (!template && !isComputed)
    problem('unresolved_template', `There is no inline script "${names.text(name)}".${openWorldNote(project)}`);
  else if (expansion && expansion.first === expansion.after) problem('no_expansion', 'The call expands to nothing');
  const keys = given.map((child) => tree.key(child));
  for (const parameter of parameters ?? []) {
    if (parameter.required && !keys.includes(names.id(parameter.name)))
      problem('missing_parameter', `${parameter.name} is not given`);
  }
  for (const child of parameters ? given : []) {
    if (!parameters?.some((each) => names.id(each.name) === tree.key(child)))
      problem('unused_parameter', `The script does not use ${tree.keyText(child)}`);
  }
  for (const definition of generated) {
    const twins = declarationsOf(project, definition).filter((each) => each.file.layer === file.layer);
    if (words.is(definition.name, Trait.Dynamic))
      problem('invalid_identifier', `The name ${definition.id} still holds a parameter`);
    else if (twins.length > 1) problem('duplicate_expansion', `${definition.id} is defined ${twins.length} times`);
  }

  return {
    invocationId,
    templateId: template ? templateIdOf(project, template) : names.text(name),
    callerFile: file.absolute,
    callerLine: line,
    enclosingDefinition: generated.some(({ instance }) => instance === holder?.instance) ? undefined : holder?.id,
    arguments: given.map((child) => {
      const rawValue = tree.valueText(child);
      const resolved = (rawValue.startsWith('@') ? project.constants.valueOf(rawValue, file) : undefined) ?? rawValue;
      return {
        name: tree.keyText(child),
        rawValue: clip(rawValue, 200),
        resolvedValue: clip(resolved, 200),
        valueKind: kindOfValue(resolved),
      };
    }),
    expansions: generated.slice(0, MOST_PER_CALL).map(({ id, type, statement }) => {
      const source = workspace.files[script.sourceOf(statement.node)];
      const templateLine = lineAt(project, source, script.tree.start(statement.node));
      return { expandedSymbolId: id, entityType: type, templateFile: source.absolute, templateLine };
    }),
    generatedReferences: uniqueBy(references, (each) => symbolKey(project, each))
      .slice(0, MOST_PER_CALL)
      .map((each) => ({ referenceKind: kindOf(project, each.set), expandedValue: names.text(each.name) })),
    problems,
  };
}

function kindOfValue(value: string): string {
  if (value.includes('$')) return 'parameter';
  if (/^-?\d+(\.\d+)?$/.test(value)) return 'number';
  return /^(yes|no)$/.test(value) ? 'boolean' : /[\s{]/.test(value) || value === '' ? 'text' : 'identifier';
}
