/** The Jomini games' dump of their data types: what may start a command, and what may follow each type. */
import { addTo } from '../../base/add-to';
import { isTypo, Vocabulary } from '../../base/nearest';
import { readLog } from '../../schema/dump-files';
import type { RuleSet } from '../../schema/rule-set';
import { wordsOf } from '../../syntax/reading';

/** The type that each member returns. Letter case counts. */
type Members = Map<string, string>;

export interface DataTypes {
  globals: Members;
  types: Map<string, Members>;
  /** The name of every type and member. */
  words: Set<string>;
  /** By a member's name, whatever its type. Older dumps have none. */
  argumentCounts: Map<string, number[]>;
  /** The word that another is a slip of the fingers away from. */
  slipOf(word: string): string | undefined;
}

/** Older dumps nest `Name -> Type` lines in blocks. */
const NESTED = /^[ \t]*(?:(\w[\w ]*) = \{|(\w+) -> (\S+))/gm;
/** Newer ones give each `Type.Name( Arg0 )` a paragraph. */
const PARAGRAPH =
  /^(?:(\w+)\.)?(\w+)(\(.*)?\r?\n(?:Description.*\r?\n)?Definition type: (.*)(?:\r?\nReturn type: (\S+))?/gm;

const ofRules = new WeakMap<RuleSet, DataTypes | undefined>();

/** Undefined when the rules have no dump, or only a part of one. */
export function dataTypesOf(rules: RuleSet): DataTypes | undefined {
  if (!ofRules.has(rules)) ofRules.set(rules, readDataTypes(rules));
  return ofRules.get(rules);
}

function readDataTypes(rules: RuleSet): DataTypes | undefined {
  const { names } = rules;
  let vocabulary: Vocabulary | undefined;
  const slipOf = (word: string): string | undefined => {
    vocabulary ??= new Vocabulary(
      names,
      Array.from(dump.words, (each) => names.spelling(each)),
    );
    return word.length > 4 ? vocabulary.nearest(names.id(word), 2, isTypo)?.text : undefined;
  };
  const dump: DataTypes = { globals: new Map(), types: new Map(), words: new Set(), argumentCounts: new Map(), slipOf };
  const membersOf = (type: string): Members => {
    dump.words.add(type);
    let members = dump.types.get(type);
    if (!members) dump.types.set(type, (members = new Map()));
    return members;
  };
  // A function and a promote can share a name, and only the promote's type is registered.
  const add = (members: Members, name: string, type: string): void => {
    dump.words.add(name);
    if (!members.has(name) || /^\w/.test(type)) members.set(name, type);
  };
  for (const name of rules.logFiles.keys()) {
    const isStale = name.endsWith('.log') && rules.logFiles.has(name.replace(/log$/, 'txt'));
    const text = name.startsWith('data_types') && !isStale ? (readLog(rules, name)?.toString('latin1') ?? '') : '';
    if (text.includes('Definition type:')) {
      for (const [, owner, member, parameters = '', kind, type = ''] of text.matchAll(PARAGRAPH)) {
        const count = /\w/.test(parameters) ? parameters.split(',').length : 0;
        if (!dump.argumentCounts.get(member)?.includes(count)) addTo(dump.argumentCounts, member, count);
        if (kind === 'Type') membersOf(member);
        else add(owner ? membersOf(owner) : dump.globals, member, type);
      }
      continue;
    }
    let members = dump.globals;
    for (const [, block, member, type] of text.matchAll(NESTED)) {
      if (block === undefined) add(members, member, type);
      else members = block.startsWith('Global ') ? dump.globals : membersOf(block);
    }
  }
  for (const { file, node } of rules.section('data_members')) {
    for (const [type, member] of wordsOf(file.tree, node).map((word) => word.split('.')))
      add(membersOf(type), member, '');
  }
  return dump.globals.has('GetPlayer') && dump.types.has('Scope') ? dump : undefined;
}
