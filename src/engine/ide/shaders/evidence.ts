import { posix } from 'node:path';
import { addTo } from '../../base/add-to';
import type { Project } from '../../resolve/project';
import { Byte } from '../../base/byte';
import type { Name } from '../../base/names';
import type { Range } from '../../base/types';
import type { Contract } from '../../shaders/knowledge';
import { keyOf, wordsAt } from '../../syntax/reading';
import { Kind, ROOT } from '../../syntax/tree';
import { findSelections, type Selection } from '../../shaders/selections';
import type { Caller, Reach } from './reach';
import { locate, showFile, type ShownFile } from './shapes';

const INPUTS = ['texturefile', 'texturefile1', 'texturefile2', 'masking_texture'];
const MAX_GUI_USES = 20;

/** An entry of a data file that names an Effect, or selects its file. */
export interface ShownCaller extends ShownFile {
  kind: 'effect_file_selection' | 'shader_assignment';
  value: string;
  range: Range;
  enclosingBlock: string | null;
  shaderFile?: string;
  interfaceSprite: string | null;
  rendererSubtype: string | null;
  rendererInputs: { field: string; value: string; range: Range }[];
  frameCount: number | null;
  rendererContract: (Omit<Contract, 'renderer' | 'file'> & { valid: boolean; issues: string[] }) | null;
  guiUseCount: number;
  guiUses: (ShownFile & { range: Range })[];
  guiUsesTruncated: boolean;
  provenance: { sourceKind: string; confidence: string; gameVersion: string | null };
}

/** Describes callers, each from the block that it stands in. */
export class Evidence {
  private spriteUses?: Map<Name, Selection[]>;

  constructor(private readonly reach: Reach) {}

  show(caller: Caller): ShownCaller {
    const { project, gameVersion } = this.reach;
    const { file, offset, selects, renderer } = caller;
    const tree = project.tree(file);
    const block = tree.pathAt(offset).at(-2) ?? ROOT;
    const sprite = renderer && wordsAt(tree, block, 'name')[0];
    const inputs = (renderer ? tree.children(block) : [])
      .filter((node) => tree.kind(node) === Kind.Leaf && INPUTS.includes(keyOf(tree, node)))
      .map((node) => ({
        field: tree.keyText(node),
        value: tree.valueText(node),
        range: locate(project, file, { start: tree.valueStart(node), end: tree.end(node) }),
      }));
    const uses = sprite ? this.usesOf(sprite) : [];
    return {
      kind: selects ? 'effect_file_selection' : 'shader_assignment',
      value: project.names.text(caller.value),
      ...showFile(project, file),
      range: valueRange(project, caller),
      enclosingBlock: block === ROOT ? null : tree.keyText(block),
      shaderFile: selects ? undefined : ['shader_file', 'shaderfile'].flatMap((key) => wordsAt(tree, block, key))[0],
      interfaceSprite: sprite ?? null,
      rendererSubtype: renderer ?? null,
      rendererInputs: inputs,
      frameCount: Number(wordsAt(tree, block, 'noOfFrames')[0]) || null,
      rendererContract: this.contract(
        caller,
        inputs.map(({ field }) => field.toLowerCase()),
      ),
      guiUseCount: uses.length,
      guiUses: uses
        .slice(0, MAX_GUI_USES)
        .map((use) => ({ ...showFile(project, use.file), range: valueRange(project, use) })),
      guiUsesTruncated: uses.length > MAX_GUI_USES,
      provenance: {
        sourceKind: selects ? 'effectFile' : posix.extname(file.key).slice(1),
        confidence: selects ? 'derived' : 'explicit',
        gameVersion,
      },
    };
  }

  private contract(caller: Caller, inputs: string[]): ShownCaller['rendererContract'] {
    const contract = this.reach.contractOf(caller);
    if (!contract) return null;
    const { gameVersion, effects, requiredInputs, evidence } = contract;
    const isDeclared = (effect: string): boolean =>
      this.reach.declarations(effect).some(({ file }) => file.visible && file.key === caller.selects);
    const issues = [
      ...effects.filter((effect) => !isDeclared(effect)).map((effect) => `The file declares no Effect ${effect}.`),
      ...requiredInputs.filter((key) => !inputs.includes(key.toLowerCase())).map((key) => `The sprite has no ${key}.`),
    ];
    return { gameVersion, effects, requiredInputs, evidence, valid: issues.length === 0, issues };
  }

  private usesOf(sprite: string): Selection[] {
    const { project } = this.reach;
    if (!this.spriteUses) {
      this.spriteUses = new Map();
      for (const use of findSelections(project, 'sprite')) addTo(this.spriteUses, project.names.fold(use.value), use);
    }
    return this.spriteUses.get(project.names.id(sprite)) ?? [];
  }
}

function valueRange(project: Project, { file, offset, value }: Selection): Range {
  const quotes = project.workspace.content(file).bytes[offset] === Byte.Quote ? 2 : 0;
  return locate(project, file, { start: offset, end: offset + project.names.length(value) + quotes });
}
