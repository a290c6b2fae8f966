/** Finds the file and line that a message of the game's log is about. */
import { isAbsolute } from 'node:path';
import { loadedFiles } from '../../model/declarations';
import type { Project } from '../../resolve/project';
import { MAX_TEXT_BYTES, readFromDisk } from '../../vfs/reader';
import type { SourceFile } from '../../vfs/source-file';
import { normalisePath } from '../../vfs/path-keys';

export interface LogPlace {
  /** Undefined when no loaded layer has the path. */
  file?: SourceFile;
  path: string;
  /** From 1. */
  line?: number;
  /** `id`: the log names no file, and this is the first use of a name in the message. */
  by: 'file' | 'id';
}

const EXTENSION = /\.(?:txt|gui|gfx|sfx|asset|yml|csv|lua|map|mod|shader|fxh)\b/gi;
const LINE_AFTER_PATH = /^(?::|\(line |["',]*\s*(?:error at |near |at )?line\s*:?\s*"?)(\d{1,9})(?!\d)/i;
const LINE_ELSEWHERE = /(?:near|at) line:? (\d{1,9})(?!\d)/i;
const WORD_START = /(?<=^|[\s(:'[])\S/g;
const MAX_PATH_LENGTH = 260;

/** The first steps of all logical paths. They spare most words of a message a look-up. */
export function pathStartsOf({ workspace, game }: Project): Set<string> {
  const starts = new Set<string>();
  for (const file of workspace.files) {
    starts.add(firstStepOf(file.key));
    if (game.contentRoots.length > 0) starts.add(firstStepOf(workspace.contentKey(file)));
  }
  return starts;
}

const firstStepOf = (path: string): string => /[^\\/]+/.exec(path)?.[0] ?? '';

/** The first path that a message names, which in a stack of calls is the innermost. */
export function placeByFile({ workspace, game }: Project, message: string, starts: Set<string>): LogPlace | undefined {
  const fileAt = (path: string): SourceFile | undefined => {
    const onDisk = isAbsolute(path) ? workspace.find(path) : undefined;
    if (onDisk || !starts.has(firstStepOf(path).toLowerCase())) return onDisk;
    return ['', ...game.contentRoots].map((root) => workspace.at(normalisePath(`${root}/${path}`))).find(Boolean);
  };
  for (const { 0: extension, index } of message.matchAll(EXTENSION)) {
    const end = index + extension.length;
    const before = message.slice(Math.max(0, end - MAX_PATH_LENGTH), end).replace(/^[^]*["\n]/, '');
    // A path may hold spaces, so every word before the extension may be its start.
    const paths: string[] = [];
    while (WORD_START.test(before)) paths.push(before.slice(WORD_START.lastIndex - 1));
    const file = paths.map(fileAt).find(Boolean);
    const path = file?.path ?? paths.findLast((each) => /^[\w.-]+\//.test(each));
    if (path === undefined) continue;
    const line = (LINE_AFTER_PATH.exec(message.slice(end)) ?? LINE_ELSEWHERE.exec(message))?.[1];
    return { file, path, line: Number(line) || undefined, by: 'file' };
  }
  return undefined;
}

const NAME = /[\w.-]*\w/g;
/** The name after `Key:`, in quotes or between arrows. */
const MARKED = /(?:key: ?|not found: |['"]|id \[)([\w.-]*\w)(?=['"\]]|\.?\s*$)/gi;
const MOST_NAMES = 4;

/** The words of a message that may be a name from script, the likeliest first. */
function namesIn(message: string): string[] {
  const [line] = message.split('\n');
  const marked = Array.from(line.matchAll(MARKED), ([, name]) => name);
  const words = line.match(NAME) ?? [];
  const shaped = words.filter((word) => /\w[_.]\w/.test(word));
  // In "Unknown region used in a trigger scandinavia", only its place marks the name.
  const last = /^(Unknown|Bad|Invalid|Duplicate)\b.*(?<! (?:trigger|effect))$/.test(line.trim()) ? words.slice(-1) : [];
  const likely = marked.length > 0 ? marked : shaped.length > 0 ? shaped : last;
  return likely.filter((name) => /[a-z]/i.test(name)).slice(0, MOST_NAMES);
}

/**
 * Places each message on the first use of its name, in the mod before the game. Such a name is mostly undefined, so no
 * index has it: the files are searched, once for all messages.
 */
export function placesById(project: Project, messages: string[], modOnly: boolean): (LogPlace | undefined)[] {
  // A message also names the trigger or effect at fault, whose first use is most likely a sound one.
  const isBuiltIn = (name: string): boolean =>
    ['effect', 'trigger'].some((group) => project.rules.group(group).literals.has(project.names.id(name)));
  const names = messages.map((message) => namesIn(message).filter((name) => !isBuiltIn(name)));
  const wanted = new Set(names.flat());
  const found = new Map<string, LogPlace>();
  const files = wanted.size > 0 ? loadedFiles(project) : [];
  for (const file of files) {
    if (wanted.size === 0 || (modOnly && file.layer.origin !== 'workspace')) break;
    const text = (file.content ?? readFromDisk(file.absolute, MAX_TEXT_BYTES)).bytes.toString('latin1');
    const words = /#[^\n]*|[\w.-]+/g;
    for (let match; (match = words.exec(text));) {
      if (!wanted.delete(match[0])) continue;
      const line = text.slice(0, match.index).split('\n').length;
      found.set(Buffer.from(match[0]).toString(), { file, path: file.path, line, by: 'id' });
    }
  }
  return names.map((each) => each.map((name) => found.get(name)).find(Boolean));
}
