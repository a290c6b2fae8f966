/** Inline scripts: their parameters, their calls, and what each call turns into. */
import { createHash } from 'node:crypto';
import { Reference } from '../../db/name-index';
import { findPlaceholders } from '../../expand/template';
import type { Project } from '../../resolve/project';
import { NO_NAME, type Name } from '../../base/names';
import { Flag, Kind, NO_NODE, ROOT, Slot, type Node, type Span } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import type { SourceFile } from '../../vfs/source-file';
import {
  clip,
  isMiss,
  lineAt,
  miss,
  nearestNames,
  notInModel,
  uniqueBy,
  type Miss,
  type Paging,
} from '../lookup/answer';
import { loadedFiles, openWorldNote } from '../lookup/members';
import { checkedFiles } from '../../model/references';
import { enclosingDefinition } from '../../model/spot';
import { isNavigable, kindOf } from '../../model/symbol';
import { hostsOf } from '../../model/walk';

export interface Call {
  file: SourceFile;
  /** In the file as written. */
  node: Node;
  name: Name;
  template?: SourceFile;
}

export interface Parameter {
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
export interface Invocation {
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

export function templateIdOf({ dialect }: Project, { path }: SourceFile): string {
  return path.slice((dialect.inlineScriptsFolder ?? '').length + 1).replace(/\.txt$/i, '');
}

export function callsIn(project: Project, file: SourceFile, span?: Span): Call[] {
  const { names, inlineScripts } = project;
  const tree = project.tree(file);
  const [call, script] = ['inline_script', 'script'].map((key) => names.id(key));
  const calls: Call[] = [];
  for (let node = tree.first(ROOT), end = inlineScripts ? tree.after(ROOT) : 0; node < end; node += Slot.Width) {
    if (tree.key(node) !== call || tree.kind(node) > Kind.Block) continue;
    if (span && (tree.start(node) < span.start || tree.start(node) >= span.end)) continue;
    const leaf = tree.hasBody(node) ? tree.find(node, script, Kind.Leaf) : node;
    const name = leaf === NO_NODE ? NO_NAME : tree.valueSpelling(leaf);
    calls.push({ file, node, name, template: inlineScripts?.fileNamed(name) });
  }
  return calls;
}

export interface InlineSearch extends Paging {
  template?: string;
  /** A calling file, or an inline script. */
  file?: string;
  /** From 1: any line of the call. */
  line?: number;
}

export function inlineGraph(project: Project, request: InlineSearch): InlineGraph | Miss {
  const { limit, cursor = 0 } = request;
  const found = findCalls(project, request);
  if (isMiss(found)) return found;
  const calls = found.calls.slice(cursor, cursor + limit);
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
): { template?: SourceFile; calls: Call[] } | Miss {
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
  const callers = file && !isOwnTemplate ? [file] : possibleCallers(project, template as SourceFile);
  const isOnLine = ({ file: caller, node }: Call): boolean =>
    line === undefined ||
    (lineAt(project, caller, project.tree(caller).start(node)) <= line &&
      line <= lineAt(project, caller, project.tree(caller).end(node)));
  const calls = callers
    .flatMap((caller) => callsIn(project, caller))
    .filter((call) => (!template || call.template === template) && isOnLine(call));
  return { template, calls };
}

function possibleCallers(project: Project, template: SourceFile): SourceFile[] {
  const name = template.path.replace(/^.*\/|\.txt$/gi, '');
  const others = checkedFiles(project).filter(
    (file) => project.isInlineScript(file) && project.lines(file).bytes.includes(name),
  );
  return [...new Set([...hostsOf(project, template), ...others])];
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
  for (let node = tree.first(ROOT); node < tree.after(ROOT); node += Slot.Width) {
    if (tree.kind(node) === Kind.SectionStart) note(tree.value(node), tree.valueText(node), 'condition', false);
  }
  return [...found.values()];
}

function invocationOf(
  project: Project,
  { file, node, name, template }: Call,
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
  const generated = expansion
    ? project
        .instances(file)
        .filter((each) => each.name !== NO_NAME && each.node >= expansion.first && each.node < expansion.after)
    : [];
  const references: Invocation['generatedReferences'] = [];
  for (let i = 0; i < project.summary(file).references.length; i += Reference.Width) {
    if (
      project.summary(file).references[i + Reference.Offset] !== start ||
      !isNavigable(project, project.summary(file).references[i + Reference.Set])
    )
      continue;
    references.push({
      referenceKind: kindOf(project, project.summary(file).references[i + Reference.Set]),
      expandedValue: names.text(project.summary(file).references[i + Reference.Name]),
    });
  }

  const problems: Invocation['problems'] = [];
  const problem = (kind: string, message: string): void => void problems.push({ kind, message, line });
  const isComputed = words.is(name, Trait.Dynamic) || names.text(name).includes('@');
  if (expansion?.problem)
    problem(template || isComputed ? 'recursive_template' : 'unresolved_template', expansion.problem);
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
  for (const instance of uniqueBy(generated, (each) => each.node)) {
    const twins = project.index
      .about(names.fold(instance.name))
      .filter((fact) => fact.set === instance.type.set.id && workspace.files[fact.file].layer === file.layer);
    if (words.is(instance.name, Trait.Dynamic))
      problem('invalid_identifier', `The name ${names.text(instance.name)} still holds a parameter`);
    else if (twins.length > 1)
      problem('duplicate_expansion', `${names.text(instance.name)} is defined ${twins.length} times`);
  }

  return {
    invocationId,
    templateId: template ? templateIdOf(project, template) : names.text(name),
    callerFile: file.absolute,
    callerLine: line,
    enclosingDefinition: holder && !generated.includes(holder.instance) ? names.text(holder.symbol.name) : undefined,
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
    expansions: uniqueBy(generated, (each) => each.node)
      .slice(0, MOST_PER_CALL)
      .map((instance) => {
        const source = workspace.files[script.sourceOf(instance.node)];
        return {
          expandedSymbolId: names.text(instance.name),
          entityType: instance.type.name,
          templateFile: source.absolute,
          templateLine: lineAt(project, source, script.tree.start(instance.node)),
        };
      }),
    generatedReferences: uniqueBy(
      references,
      ({ referenceKind, expandedValue }) => `${referenceKind} ${expandedValue}`,
    ).slice(0, MOST_PER_CALL),
    problems,
  };
}

function kindOfValue(value: string): string {
  if (value.includes('$')) return 'parameter';
  if (/^-?\d+(\.\d+)?$/.test(value)) return 'number';
  return /^(yes|no)$/.test(value) ? 'boolean' : /[\s{]/.test(value) || value === '' ? 'text' : 'identifier';
}
