/** The Jomini games' dump of their data types: what may start a command, and what may follow each type. */
import { readLog } from '../../schema/dump-files';
import type { RuleSet } from '../../schema/rule-set';

/** The type that each member returns. Letter case counts. */
type Members = Map<string, string>;

export interface DataTypes {
  globals: Members;
  types: Map<string, Members>;
}

/** Older dumps nest `Name -> Type` lines in blocks. */
const NESTED = /^[ \t]*(?:(\w[\w ]*) = \{|(\w+) -> (\S+))/gm;
/** Newer ones give each `Type.Name( Arg0 )` a paragraph. */
const PARAGRAPH =
  /^(?:(\w+)\.)?(\w+)(?:\(.*)?\r?\n(?:Description.*\r?\n)?Definition type: (.*)(?:\r?\nReturn type: (\S+))?/gm;

/** Undefined when the rules have no dump, or only a part of one. */
export function readDataTypes(rules: RuleSet): DataTypes | undefined {
  const dump: DataTypes = { globals: new Map(), types: new Map() };
  const membersOf = (type: string): Members => {
    let members = dump.types.get(type);
    if (!members) dump.types.set(type, (members = new Map()));
    return members;
  };
  // A function and a promote can share a name, and only the promote's type is registered.
  const add = (members: Members, name: string, type: string): void => {
    if (!members.has(name) || /^\w/.test(type)) members.set(name, type);
  };
  for (const name of rules.logFiles.keys()) {
    const isStale = name.endsWith('.log') && rules.logFiles.has(name.replace(/log$/, 'txt'));
    const text = name.startsWith('data_types') && !isStale ? (readLog(rules, name)?.toString('latin1') ?? '') : '';
    if (text.includes('Definition type:')) {
      for (const [, owner, member, kind, type = ''] of text.matchAll(PARAGRAPH)) {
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
  return dump.globals.has('GetPlayer') && dump.types.has('Scope') ? dump : undefined;
}
