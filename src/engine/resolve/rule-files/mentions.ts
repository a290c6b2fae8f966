/** The names of declarations that the words of a rule file hold. */
import type { RuleFileSets } from '../../db/engine-sets';
import { keyOf } from '../../syntax/reading';
import { ROOT, Slot, type Span, type Tree } from '../../syntax/tree';
import { wordStart } from './declarations';

export interface Mention extends Span {
  kind: keyof RuleFileSets;
  /** For a subtype, `type.subtype`, even where only its last part is written. */
  name: string;
  /** False where the rules work as well without a declaration. */
  needsDeclaration: boolean;
}

const MENTION = /<([\w.-]+)>|\b(\w+)\[(!?)([^[\]]+)\]/g;
const KINDS = new Map<string, [kind: Mention['kind'], needsDeclaration: boolean]>([
  ['enum', ['enum', true]],
  ['single_alias_right', ['singleAlias', true]],
  ['alias_name', ['aliasGroup', true]],
  ['alias_keys_field', ['aliasGroup', true]],
  ['alias_match_left', ['aliasGroup', false]],
  ['value', ['value', false]],
  ['value_set', ['value', false]],
  ['scope', ['scope', false]],
  ['event_target', ['scope', false]],
  ['scope_group', ['scopeGroup', false]],
]);
/** The keys of their entries declare. */
const LISTS = ['enums', 'values'];

export function findMentions(tree: Tree): Mention[] {
  const mentions: Mention[] = [];
  const add = (kind: Mention['kind'], name: string, start: number, needsDeclaration: boolean, written = name): void => {
    mentions.push({ kind, name, start, end: start + Buffer.byteLength(written), needsDeclaration });
  };
  const scan = (word: string, offset: number, owner: string | undefined): void => {
    for (const { 0: whole, 1: type, 2: head, 3: not, 4: name, index } of word.matchAll(MENTION)) {
      const start = offset + Buffer.byteLength(word.slice(0, index));
      const [kind, needsDeclaration] = KINDS.get(head) ?? [];
      if (type !== undefined) {
        // `trigger:<trigger>` describes a value that engines know by its prefix.
        if (word[index - 1] === ':' && word.startsWith(`${type}:`)) continue;
        const [base, subtype] = type.split('.', 2);
        add('type', base, start + 1, true);
        if (subtype) add('subtype', type, start + base.length + 2, true, subtype);
        continue;
      }
      const nameStart = start + head.length + not.length + 1;
      if (kind) add(kind, name, nameStart, needsDeclaration === true);
      else if (head === 'subtype' && owner) add('subtype', `${owner}.${name}`, nameStart, false, name);
      else if (whole.includes('<')) scan(name, nameStart, undefined);
    }
  };

  for (const top of tree.children(ROOT)) {
    const key = keyOf(tree, top);
    const owner = tree.hasBody(top) && key !== 'types' && /^[\w-]+$/.test(key) ? tree.keyText(top) : undefined;
    if (owner) add('type', owner, wordStart(tree, top, false), false);
    const declaring = new Set(LISTS.includes(key) ? tree.children(top) : []);
    for (let node = top; node < tree.after(top); node += Slot.Width) {
      if (!declaring.has(node)) scan(tree.keyText(node), wordStart(tree, node, false), owner);
      scan(tree.valueText(node), wordStart(tree, node, true), owner);
    }
  }
  return mentions;
}
