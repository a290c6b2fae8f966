/** Where data files choose a shader. These are facts, so that no query has to read every `.gfx` of the game. */
import type { Name, Names } from '../base/names';
import { Fact, type FactList } from '../db/name-index';
import { Phase } from '../db/summary';
import type { Project } from '../resolve/project';
import { Kind, ROOT, Slot } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';

/** Each kind of sprite block, and the renderer that draws it. */
const SPRITES = [
  ['spriteType', 'normal'],
  ['corneredTileSpriteType', 'cornered_tile'],
  ['flagSpriteType', 'flag_sprite'],
  ['frameAnimatedSpriteType', 'framed_animated_sprite'],
  ['textSpriteType', 'text_sprite'],
  ['progressbarType', 'progress_bar'],
  ['portraitType', 'portrait'],
] as const;

/** `unread` has one member for each data file whose choices are unknown. */
export type SelectionSet = 'effect' | 'file' | 'sprite' | 'unread';

const SELECTS = /\.(gfx|asset|gui)$|^common\/asteroid_belts\//;
const KEYS: Record<string, SelectionSet> = {
  shader: 'effect',
  effectname: 'effect',
  effectfile: 'file',
  shaderfile: 'file',
  spritetype: 'sprite',
  quadtexturesprite: 'sprite',
};

export interface Selection {
  file: SourceFile;
  /** As spelt. */
  value: Name;
  offset: number;
  /** Of the sprite that it is in. */
  renderer?: string;
}

const setId = (names: Names, set: SelectionSet): Name => names.id(`{selected shader ${set}}`);

export function defineSelections(project: Project, file: SourceFile, facts: FactList): void {
  if (!SELECTS.test(file.key)) return;
  const { names } = project;
  if (project.workspace.content(file).problem) facts.add(setId(names, 'unread'), names.spelling(file.path), 0);
  const tree = project.tree(file);
  const keys = Object.keys(KEYS).map((key) => names.id(key));
  const sets = Object.values(KEYS).map((set) => setId(names, set));
  const sprites = SPRITES.map(([key]) => names.id(key));
  let sprite = 0;
  let spriteEnd = ROOT;
  for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
    const kind = tree.kind(node);
    if (kind === Kind.Leaf) {
      const index = keys.indexOf(tree.key(node));
      if (index >= 0)
        facts.add(sets[index], tree.valueSpelling(node), tree.valueStart(node), node < spriteEnd ? sprite : 0);
    } else if (kind === Kind.Block && node >= spriteEnd) {
      sprite = sprites.indexOf(tree.key(node)) + 1;
      if (sprite > 0) spriteEnd = tree.after(node);
    }
  }
}

/** By file and position. */
export function findSelections(project: Project, set: SelectionSet): Selection[] {
  const { names, index, workspace } = project;
  const id = setId(names, set);
  const files = new Set<SourceFile>();
  index.eachMember(id, (_value, file) => files.add(workspace.files[file]));
  const found: Selection[] = [];
  for (const file of files) {
    const facts = project.summary(file).facts[Phase.Define];
    for (let i = 0; i < facts.length; i += Fact.Width) {
      const value = facts[i + Fact.Name];
      if (facts[i + Fact.Set] !== id) continue;
      found.push({ file, value, offset: facts[i + Fact.Offset], renderer: SPRITES[facts[i + Fact.Detail] - 1]?.[1] });
    }
  }
  return found.sort(byPlace);
}

export function byPlace(a: Selection, b: Selection): number {
  return a.file === b.file ? a.offset - b.offset : a.file.absolute < b.file.absolute ? -1 : 1;
}
