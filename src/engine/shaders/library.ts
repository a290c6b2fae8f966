import { posix } from 'node:path';
import { addTo } from '../base/add-to';
import type { Project } from '../resolve/project';
import type { Content, SourceFile } from '../vfs/source-file';
import { normalisePath } from '../vfs/path-keys';
import { canHold } from './syntax/conditions';
import { parseShader } from './syntax/parser';
import type { Named, Shader } from './syntax/shader';

const MAX_DEPTH = 256;
const MAX_MEMBERS = 4096;
const SHADER_FOLDER = 'gfx/fx/';

export interface Include {
  from: SourceFile;
  directive: Named;
  /** One when it resolves; several when it is ambiguous. */
  targets: SourceFile[];
}

export type UnitProblem = Include &
  (
    | { kind: 'missing' | 'ambiguous' }
    | { kind: 'cycle'; cycle: SourceFile[] }
    | { kind: 'budget_exceeded'; budget: 'depth' | 'members'; limit: number }
  );

/** A file and everything that it includes. */
export interface Unit {
  /** The root first. */
  members: SourceFile[];
  problems: UnitProblem[];
}

const parsed = new WeakMap<Content, Shader>();

export function shaderOf({ workspace }: Project, file: SourceFile): Shader {
  const content = workspace.content(file);
  let shader = parsed.get(content);
  if (!shader) parsed.set(content, (shader = parseShader(content.bytes, workspace.encodingOf(file))));
  return shader;
}

/** The shader files in force and how they include each other, as they stand when it is made. */
export class Library {
  readonly files: SourceFile[];
  private readonly byName = new Map<string, SourceFile[]>();
  private readonly includes = new Map<SourceFile, Include[]>();

  constructor(private readonly project: Project) {
    this.files = project.filesOfKind('shader');
    for (const file of this.files) addTo(this.byName, posix.basename(file.key), file);
  }

  /** The files that a path names: from a layer's root, from the shader folder, or else by its end. */
  find(written: string): SourceFile[] {
    const path = normalisePath(written);
    const namesakes = this.namesakes(path);
    const keys = namesakes.map((file) => this.project.workspace.contentKey(file));
    const exact = keys.findLastIndex((key) => key === path || key === SHADER_FOLDER + path);
    return exact >= 0 ? [namesakes[exact]] : namesakes.filter(({ key }) => `/${key}`.endsWith(`/${path}`));
  }

  /** Those under a condition that can hold. */
  includesOf(from: SourceFile): Include[] {
    let includes = this.includes.get(from);
    if (!includes) {
      includes = shaderOf(this.project, from)
        .includes.filter(({ condition }) => canHold(condition) !== false)
        .map((directive) => ({ from, directive, targets: this.resolve(from, directive.name) }));
      this.includes.set(from, includes);
    }
    return includes;
  }

  unit(root: SourceFile): Unit {
    const members = new Set<SourceFile>();
    const problems: UnitProblem[] = [];
    const path: SourceFile[] = [];
    const visit = (file: SourceFile): void => {
      members.add(file);
      path.push(file);
      for (const include of this.includesOf(file)) {
        const [target, rival] = include.targets;
        if (!target || rival) problems.push({ ...include, kind: rival ? 'ambiguous' : 'missing' });
        else if (path.includes(target)) {
          problems.push({ ...include, kind: 'cycle', cycle: [...path.slice(path.indexOf(target)), target] });
        } else if (members.has(target)) continue;
        else if (path.length >= MAX_DEPTH) {
          problems.push({ ...include, kind: 'budget_exceeded', budget: 'depth', limit: MAX_DEPTH });
        } else if (members.size >= MAX_MEMBERS) {
          problems.push({ ...include, kind: 'budget_exceeded', budget: 'members', limit: MAX_MEMBERS });
        } else visit(target);
      }
      path.pop();
    };
    visit(root);
    return { members: [...members], problems };
  }

  /** Every file that reaches this one through includes. It is among them only if it is in a cycle. */
  includers(file: SourceFile): Set<SourceFile> {
    const direct = new Map<SourceFile, SourceFile[]>();
    for (const { from, targets } of this.files.flatMap((each) => this.includesOf(each))) {
      if (targets.length === 1) addTo(direct, targets[0], from);
    }
    const found = new Set(direct.get(file));
    for (const each of found) for (const from of direct.get(each) ?? []) found.add(from);
    return found;
  }

  private resolve(from: SourceFile, written: string): SourceFile[] {
    const key = posix.join(posix.dirname(from.key), normalisePath(written));
    const beside = this.namesakes(key).find((file) => file.key === key);
    if (beside && beside !== from) return [beside];
    // `jomini/fog.fxh` may include the `fog.fxh` of the folder above.
    const others = this.find(written).filter((file) => file !== from);
    return others.length === 0 && beside ? [beside] : others;
  }

  private namesakes(path: string): SourceFile[] {
    return this.byName.get(posix.basename(path)) ?? [];
  }
}
