/** Questions about declarations, and about who uses an Effect. */
import { compare } from '../../base/compare';
import type { Project } from '../../resolve/project';
import { nearestName } from '../../shaders/check';
import type { Knowledge } from '../../shaders/knowledge';
import { shaderOf } from '../../shaders/library';
import type { SourceFile } from '../../vfs/source-file';
import { listing, type Listing, type Miss, type Paging } from '../answer';
import { Evidence, type ShownCaller } from './evidence';
import { type Classification, confidenceOf, Reach, type RenamePolicy } from './reach';
import { aboutFile, findDeclarations, noShader, showDeclaration, type ShownDeclaration } from './shapes';

/** The game version that the mod supports. */
interface Versioned {
  version?: string;
}

export type EffectTarget = { effectName: string } | { file: string };

/** One item for each Effect of a file. */
type OfFile<T> = Listing<T> & { file: string };

interface Reachability {
  name: string;
  classification: Classification;
  renamePolicy: RenamePolicy;
  declarations: ShownDeclaration[];
  evidenceCount: number;
  evidence: ShownCaller[];
  provenance: { confidence: string; gameVersion: string | null; abiAudit: Knowledge['audit'] | null };
}

interface Comparison {
  name: string;
  effective: ShownDeclaration[];
  overriddenVanilla: ShownDeclaration[];
}

/** For one Effect, and for each Effect of a file. The callers query has the rest. */
const MAX_EVIDENCE = { effect: 20, file: 3 };

export function shaderSymbols(
  project: Project,
  params: Versioned & Paging & { filter: string; kind: string },
): Listing<ShownDeclaration & { classification?: Classification }> & { gameVersion: string | null } {
  const filter = params.filter.toLowerCase();
  const reach = new Reach(project, params.version);
  const found = findDeclarations(
    project,
    ({ kind, name }) => (params.kind === 'all' || kind === params.kind) && name.toLowerCase().includes(filter),
  );
  const symbols = listing(found, params, (each) => ({
    ...showDeclaration(project, each),
    classification: each.declaration.kind === 'effect' ? reach.classify(each.declaration.name) : undefined,
  }));
  return { gameVersion: reach.gameVersion, ...symbols };
}

export function shaderCallers(
  project: Project,
  params: Versioned & Paging & { effectName: string },
): Listing<ShownCaller> & { effectName: string } {
  const { effectName, version } = params;
  const reach = new Reach(project, version);
  const evidence = new Evidence(reach);
  return { effectName, ...listing(reach.callers(effectName), params, (caller) => evidence.show(caller)) };
}

export function shaderReachability(
  project: Project,
  params: Versioned & Paging & EffectTarget,
): { effect: Reachability } | OfFile<Reachability> | Miss {
  const reach = new Reach(project, params.version);
  const evidence = new Evidence(reach);
  const explain = (name: string, mostEvidence: number): Reachability => {
    const classification = reach.classify(name);
    const callers = reach.callers(name);
    return {
      name,
      classification,
      renamePolicy: reach.renamePolicy(name),
      declarations: reach.declarations(name).map((each) => showDeclaration(project, each)),
      evidenceCount: callers.length,
      evidence: callers.slice(0, mostEvidence).map((caller) => evidence.show(caller)),
      provenance: {
        confidence: confidenceOf(classification),
        gameVersion: reach.gameVersion,
        abiAudit: reach.knowledge.audit ?? null,
      },
    };
  };
  if ('file' in params) {
    return aboutFile(project, params.file, (file) => {
      const names = effectNames(project, file);
      return { file: file.absolute, ...listing(names, params, (name) => explain(name, MAX_EVIDENCE.file)) };
    });
  }
  const [declared] = reach.declarations(params.effectName);
  if (declared) return { effect: explain(declared.declaration.name, MAX_EVIDENCE.effect) };
  const nearest = nearestName(
    project,
    params.effectName,
    reach.effects.map((each) => each.declaration),
  );
  const advice = nearest ? `Nearest: ${nearest}.` : 'query_shader_symbol lists those that are.';
  return noShader(`No Effect ${params.effectName} is declared in the loaded files. ${advice}`);
}

export function shaderCompareVanilla(
  project: Project,
  params: Paging & EffectTarget,
): { comparison: Comparison } | OfFile<Comparison> | Miss {
  const effects = findDeclarations(project, ({ kind }) => kind === 'effect');
  const comparison = (name: string): Comparison => {
    const all = effects.filter(({ declaration }) => declaration.name.toLowerCase() === name.toLowerCase());
    const show = (wants: (file: SourceFile) => boolean): ShownDeclaration[] =>
      all.filter(({ file }) => wants(file)).map((each) => showDeclaration(project, each));
    return {
      name: all[0]?.declaration.name ?? name,
      effective: show((file) => file.visible),
      overriddenVanilla: show((file) => !file.visible && file.layer.origin === 'vanilla'),
    };
  };
  if ('effectName' in params) return { comparison: comparison(params.effectName) };
  return aboutFile(project, params.file, (file) => {
    // With the game's own copy, to show the Effects that an override has dropped.
    const copies = project.workspace.stack(file.key).filter((copy) => copy.layer.origin === 'vanilla');
    return { file: file.absolute, ...listing(effectNames(project, file, ...copies), params, comparison) };
  });
}

function effectNames(project: Project, ...files: SourceFile[]): string[] {
  const effects = files.flatMap((file) => shaderOf(project, file).declarations).filter(({ kind }) => kind === 'effect');
  const spellings = new Map(effects.map(({ name }) => [name.toLowerCase(), name]));
  return [...spellings].sort(([a], [b]) => compare(a, b)).map(([, name]) => name);
}
