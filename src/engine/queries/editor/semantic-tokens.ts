import type { Visit } from '../../checks/walker';
import type { Project } from '../../project';
import { FieldKind, type Field } from '../../rules/field';
import type { Name } from '../../syntax/names';
import { Flag, Kind } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import { groupOf } from '../symbols/documentation';
import { wordsOfStatement, type Word } from '../symbols/spot';
import { walkSpan } from '../symbols/walk';
import { nodesIn, scriptSpan, type FileRange } from './annotations';

/** What a word is, by the rules. A token's meaning is an index into this. */
export const MEANINGS = ['effect', 'trigger', 'modifier', 'definition', 'member', 'variable', 'text', 'scope'] as const;
type Meaning = (typeof MEANINGS)[number];

/** The grammar colours these better. */
const CONTROL_WORDS =
  'if else_if else limit while switch and or not nor nand trigger_if trigger_else_if trigger_else'.split(' ');
const OF_SETS = { type: 'definition', enum: 'member', value: 'variable' } as const;
const OF_GROUPS: Record<string, Meaning | undefined> = { effect: 'effect', trigger: 'trigger', modifier: 'modifier' };
const MOST_TOKENS = 50_000;

/** Five numbers each, as LSP packs them: line and column from the last token, length, meaning, and 1 for a definition's own name. */
export function semanticTokens(project: Project, asked: FileRange): number[] {
  const span = scriptSpan(project, asked);
  if (!span) return [];
  const { file } = span;
  const { names, words } = project;
  const tree = project.tree(file);
  const lines = project.lines(file);
  const walk = walkSpan(project, file, span);
  const script = project.script(file);
  const declared = new Set(
    project
      .instances(file)
      .map(({ node, nameNode }) => (script.pasteOf(nameNode) ? -1 : script.offsetOf(nameNode, nameNode !== node))),
  );
  const control = new Set(CONTROL_WORDS.map((word) => names.id(word)));
  const data: number[] = [];
  let last = { line: 0, character: 0 };
  for (const node of nodesIn(tree, span)) {
    const visit = walk.visitOf(node);
    for (const word of visit && tree.kind(node) <= Kind.BareValue ? wordsOfStatement(tree, node) : []) {
      const isQuoted = tree.has(node, word.inValue ? Flag.ValueQuoted : Flag.KeyQuoted);
      const isSpecial = words.is(word.spelling, Trait.Number | Trait.Dynamic | Trait.Constant | Trait.HasSpace);
      if (isSpecial || word.start === word.end || (!word.inValue && control.has(names.fold(word.spelling)))) continue;
      const declares = declared.has(word.start - Number(isQuoted));
      const meaning = declares ? 'definition' : meaningOf(project, visit as Visit, word);
      if (!meaning) continue;
      const at = lines.position(word.start);
      const column = at.line === last.line ? at.character - last.character : at.character;
      data.push(
        at.line - last.line,
        column,
        widthOf(project, word.spelling),
        MEANINGS.indexOf(meaning),
        Number(declares),
      );
      last = at;
    }
    if (data.length >= MOST_TOKENS * 5) break;
  }
  return data;
}

function widthOf({ names }: Project, word: Name): number {
  for (let i = names.start(word), end = names.end(word); i < end; i++)
    if (names.pool[i] > 0x7f) return names.text(word).length;
  return names.length(word);
}

function meaningOf(project: Project, { rule, block }: Visit, { inValue, spelling }: Word): Meaning | undefined {
  if (!rule || !block) return undefined;
  const field = inValue ? rule.value : rule.key;
  if (!inValue && field.kind === FieldKind.Literal)
    return OF_GROUPS[groupOf(block, project.names.fold(spelling)) ?? ''];
  const callable = field.set && project.rules.callables.includes(field.set) ? field.set.name : undefined;
  return callable ? OF_GROUPS[callable.replace('scripted_', '')] : meaningOfField(field, inValue);
}

function meaningOfField({ kind, set }: Field, inValue: boolean): Meaning | undefined {
  if (set) return OF_SETS[set.kind];
  if (kind === FieldKind.Localisation) return 'text';
  if (kind === FieldKind.Scope) return 'scope';
  if (kind === FieldKind.Template) return inValue ? 'member' : 'modifier';
  return kind === FieldKind.Variable || kind === FieldKind.Value ? 'variable' : undefined;
}
