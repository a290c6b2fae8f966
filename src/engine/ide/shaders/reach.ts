import { addTo } from '../../base/add-to';
import type { Project } from '../../resolve/project';
import type { Name } from '../../base/names';
import type { SourceFile } from '../../vfs/source-file';
import { type Contract, type Knowledge, readKnowledge } from '../../shaders/knowledge';
import { Library } from '../../shaders/library';
import { byPlace, findSelections, type Selection } from '../../shaders/selections';
import { type Declared, findDeclarations } from './shapes';

const CONFIDENCE = {
  data_explicit: 'explicit',
  effect_file_convention: 'derived',
  effect_file_convention_candidate: 'derived',
  engine_hardcoded: 'curated',
  engine_or_unreferenced: 'unknown',
};

export type Classification = keyof typeof CONFIDENCE;

export interface Caller extends Selection {
  /** The logical path that it selects. One that names an Effect has none. */
  selects?: string;
}

export interface RenamePolicy {
  decision: 'allowed' | 'denied' | 'requires_explicit_force';
  reason: string;
}

export const confidenceOf = (classification: Classification): string => CONFIDENCE[classification];

/** How the game can reach each Effect. It lives for one query. */
export class Reach {
  readonly knowledge: Knowledge;
  readonly gameVersion: string | null;
  readonly library: Library;
  private readonly declared = new Map<Name, Declared[]>();
  private readonly assignments = new Map<Name, Caller[]>();
  private readonly selections = new Map<string, Caller[]>();
  private readonly unread?: Selection;

  constructor(
    readonly project: Project,
    version: string | undefined,
  ) {
    const { names } = project;
    this.knowledge = readKnowledge(project.plan, version);
    this.gameVersion = this.knowledge.gameVersion ?? version ?? null;
    this.library = new Library(project);
    for (const each of findDeclarations(project, ({ kind }) => kind === 'effect')) {
      addTo(this.declared, names.id(each.declaration.name), each);
    }
    for (const each of findSelections(project, 'effect')) {
      addTo(this.assignments, names.fold(each.value), each);
    }
    const targets = new Map<Name, SourceFile[]>();
    for (const each of findSelections(project, 'file')) {
      // HOI4 and EU4 still write the extensions that shader files once had.
      const found =
        targets.get(each.value) ?? this.library.find(names.text(each.value).replace(/\.(lua|fx)$/i, '.shader'));
      targets.set(each.value, found);
      if (found.length === 1) addTo(this.selections, found[0].key, { ...each, selects: found[0].key });
    }
    [this.unread] = findSelections(project, 'unread');
  }

  get effects(): Declared[] {
    return [...this.declared.values()].flat();
  }

  declarations(name: string): Declared[] {
    return this.declared.get(this.project.names.id(name)) ?? [];
  }

  callers(name: string): Caller[] {
    return [...this.assigners(name), ...this.selectors(name)].sort(byPlace);
  }

  contractOf({ selects, renderer }: Caller): Contract | undefined {
    return this.knowledge.contracts.find((contract) => contract.file === selects && contract.renderer === renderer);
  }

  classify(name: string): Classification {
    if (this.assigners(name).length > 0) return 'data_explicit';
    const lower = name.toLowerCase();
    const selectors = this.selectors(name);
    const isListed = (caller: Caller): boolean =>
      this.contractOf(caller)?.effects.some((effect) => effect.toLowerCase() === lower) ?? false;
    if (selectors.some(isListed)) return 'effect_file_convention';
    if (selectors.length > 0) return 'effect_file_convention_candidate';
    return this.knowledge.catalogue.has(lower) ? 'engine_hardcoded' : 'engine_or_unreferenced';
  }

  renamePolicy(name: string): RenamePolicy {
    const policy = this.knowledge.catalogue.get(name.toLowerCase());
    const force = (reason: string): RenamePolicy => ({ decision: 'requires_explicit_force', reason });
    if (policy === 'forbidden') return { decision: 'denied', reason: 'The rules list it as an Effect of the game.' };
    if (this.declarations(name).length > 1) return force('The name is declared more than once.');
    if (this.unread) return force(`${this.unread.file.path} could not be read, and may name it.`);
    if (this.selectors(name).length > 0) {
      return { decision: 'denied', reason: 'Its file is selected as a whole, and the renderer picks Effects by name.' };
    }
    if (policy === 'allowed') return { decision: 'allowed', reason: 'The rules allow it.' };
    if (this.assigners(name).length === 0) return force('No data file names it, but the game itself may.');
    if (!this.project.plan.closedWorld) return force('Files of the game, which is not loaded, may name it too.');
    return { decision: 'allowed', reason: 'Data files name it. Rename it in each of them too.' };
  }

  private assigners(name: string): Caller[] {
    return this.assignments.get(this.project.names.id(name)) ?? [];
  }

  private selectors(name: string): Caller[] {
    const paths = new Set(this.declarations(name).map(({ file }) => file.key));
    return [...paths].flatMap((path) => this.selections.get(path) ?? []);
  }
}
