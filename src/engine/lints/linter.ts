import { addTo } from '../base/add-to';
import { NO_NAME, type Name } from '../base/names';
import { Reference, type FactList } from '../db/name-index';
import type { Script } from '../expand/script';
import { isNamedByValue } from '../resolve/instances';
import type { Mismatch } from '../resolve/mismatch';
import type { Project } from '../resolve/project';
import { keyTable, ROOT } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';
import { reportScriptFaults, type ScriptFault } from './calls';
import type { Found, Lint, Types } from './lint';
import { foldOmissions } from './mismatches/counts';
import { faultOf } from './mismatches/fault-of';
import { MAX_FAULTS, type Report } from './report';
import { COMMON_LINTS } from './script/common';
import { ScriptIndex, Statement } from './statement';
import { CheckView, FactView, isIn, RulesView } from './view';

/** The lints that run on one folder's files, and which of them look at each key and at each type's set. */
interface Dispatch {
  lints: Lint[];
  keys: Uint8Array;
  byKey: Map<Name, Lint[]>;
  byDefinition: Map<Name, Lint[]>;
  byUse: Map<Name, Lint[]>;
}

const NOTHING_FOUND: Found = { statements: [], definitions: [], uses: [] };

/** Runs a project's lints. However many there are, a file's statements, definitions and uses are each read once. */
export class Linter {
  readonly lints: Lint[];
  private readonly gatherers: [string, (view: FactView) => void][];
  private readonly dispatches = new Map<string, Dispatch>();
  private readonly byFolder = new Map<string, Dispatch>();
  private readonly setsOfTypes = new Map<Types, Name[]>();
  private tracked?: Set<Name>;

  constructor(
    private readonly project: Project,
    ofGame: readonly Lint[],
  ) {
    const runs = ({ needsGame }: Lint): boolean =>
      !needsGame || project.plan.closedWorld || (needsGame === 'alone' && project.workspace.gameCopy.isLoaded);
    this.lints = [...COMMON_LINTS, ...ofGame].filter(runs);
    this.gatherers = this.lints.flatMap(({ facts = {} }) => Object.entries(facts));
  }

  gatherFacts(script: Script, facts: FactList): void {
    const folder = this.folderOf(script);
    let view: FactView | undefined;
    for (const [outer, gather] of this.gatherers)
      if (isIn(folder, outer)) gather((view ??= new FactView(new ScriptIndex(this.project, script), folder, facts)));
  }

  learnFromTexts(file: SourceFile, facts: FactList): void {
    const { names, workspace } = this.project;
    let text: string | undefined;
    for (const [set, pattern] of this.lints.flatMap(({ learnsFromTexts = [] }) => learnsFromTexts)) {
      const words = new Set<string>();
      for (const match of (text ??= workspace.content(file).bytes.toString('latin1')).matchAll(pattern))
        words.add(match[1]);
      for (const word of words) facts.add(names.id(set), names.spelling(word), 0);
    }
  }

  /** Adds the facts that `isUsed` reads. */
  gatherUses(references: Int32Array, facts: FactList): void {
    const { sets } = this.project;
    const tracked = (this.tracked ??= new Set(this.lints.flatMap((lint) => this.setsOf(lint.tracksUsesOf))));
    if (tracked.size === 0) return;
    for (let i = 0; i < references.length; i += Reference.Width) {
      const set = references[i + Reference.Set];
      if (tracked.has(set)) facts.add(sets.used(set), references[i + Reference.Name], 0);
    }
  }

  /** `mismatches` and `references` are those of the walk, the latter with sites in place of offsets. */
  check(script: Script, mismatches: Mismatch[], references: Int32Array, report: Report): void {
    const { project } = this;
    const faults = foldOmissions(script.tree, mismatches)
      .slice(0, MAX_FAULTS + 1)
      .map((each) => Object.assign(faultOf(project, script.tree, each), { node: each.node, at: each.at }));
    const folder = this.folderOf(script);
    const dispatch = this.dispatchFor(folder);
    const index = new ScriptIndex(project, script, references);
    const view = new CheckView(index, folder, faults, report);
    const found = this.find(dispatch, index, references);
    for (const lint of dispatch.lints) {
      const own = (lint.keys ?? lint.definitionsOf ?? lint.usesOf) ? found.get(lint) : NOTHING_FOUND;
      if (own) lint.check?.(view, own);
    }
    reportScriptFaults(project, script, withoutReplaced(faults), report);
  }

  private find(
    { keys, byKey, byDefinition, byUse }: Dispatch,
    index: ScriptIndex,
    references: Int32Array,
  ): Map<Lint, Found> {
    const { names, words, rules } = this.project;
    const { tree, script } = index;
    const found = new Map<Lint, Found>();
    const of = (lint: Lint): Found => {
      if (!found.has(lint)) found.set(lint, { statements: [], definitions: [], uses: [] });
      return found.get(lint) as Found;
    };
    for (const node of tree.nodesKeyedIn(keys, ROOT)) {
      const statement = new Statement(index, node);
      for (const lint of byKey.get(tree.key(node)) ?? []) of(lint).statements.push(statement);
    }
    for (const instance of this.project.instances(script.file)) {
      const { type, name, node, nameNode } = instance;
      const lints = byDefinition.get(type.set.id);
      if (!lints || name === NO_NAME || words.is(name, Trait.Dynamic)) continue;
      const [body, statement] = [new Statement(index, node), new Statement(index, nameNode)];
      const at = isNamedByValue(instance) ? ('value' as const) : ('key' as const);
      const definition = { type, name: names.text(name), statement, at, body, instance };
      for (const lint of lints) of(lint).definitions.push(definition);
    }
    for (let i = 0; byUse.size > 0 && i < references.length; i += Reference.Width) {
      const lints = byUse.get(references[i + Reference.Set]);
      const type = lints && rules.typeOfSet.get(references[i + Reference.Set]);
      if (!lints || !type) continue;
      const site = references[i + Reference.Offset];
      const at = site & 1 ? ('value' as const) : ('key' as const);
      const use = {
        type,
        name: names.text(references[i + Reference.Name]),
        statement: new Statement(index, site >> 1),
        at,
      };
      for (const lint of lints) of(lint).uses.push(use);
    }
    return found;
  }

  private dispatchFor(folder: string): Dispatch {
    let dispatch = this.byFolder.get(folder);
    if (!dispatch) this.byFolder.set(folder, (dispatch = this.findDispatch(folder)));
    return dispatch;
  }

  private findDispatch(folder: string): Dispatch {
    const lints = this.lints.filter(({ folders }) => folders?.some((outer) => isIn(folder, outer)) ?? true);
    // Most folders have the same lints.
    const key = lints.map((lint) => this.lints.indexOf(lint)).join();
    let dispatch = this.dispatches.get(key);
    if (!dispatch) {
      const by = (namesOf: (lint: Lint) => Name[]): Map<Name, Lint[]> => {
        const map = new Map<Name, Lint[]>();
        for (const lint of lints) for (const name of new Set(namesOf(lint))) addTo(map, name, lint);
        return map;
      };
      const byKey = by(({ keys = [] }) =>
        (typeof keys === 'function' ? keys(new RulesView(this.project)) : keys).map((each) =>
          this.project.names.id(each),
        ),
      );
      const byDefinition = by((lint) => this.setsOf(lint.definitionsOf));
      const byUse = by((lint) => this.setsOf(lint.usesOf));
      this.dispatches.set(key, (dispatch = { lints, keys: keyTable([...byKey.keys()]), byKey, byDefinition, byUse }));
    }
    return dispatch;
  }

  private setsOf(types: Types | undefined): Name[] {
    if (!types) return [];
    let sets = this.setsOfTypes.get(types);
    if (!sets) {
      const wanted = [...this.project.rules.typeOfSet].filter(([, type]) =>
        typeof types === 'function' ? types(type) : types.includes(type.name),
      );
      this.setsOfTypes.set(types, (sets = wanted.map(([set]) => set)));
    }
    return sets;
  }

  private folderOf({ file }: Script): string {
    const path = this.project.workspace.contentKey(file);
    return path.slice(0, path.lastIndexOf('/') + 1);
  }
}

function withoutReplaced(faults: ScriptFault[]): ScriptFault[] {
  if (!faults.some(({ kind }) => kind.replaces)) return faults;
  const replaced = new Set(faults.flatMap(({ kind, node }) => (kind.replaces ? `${kind.replaces} ${node}` : [])));
  return faults.filter(({ kind, node }) => !replaced.has(`${kind.code} ${node}`));
}
