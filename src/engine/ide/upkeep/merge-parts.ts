/**
 * A three-way merge of statements. Each side's statements are first paired with those of the base. Then their order
 * is merged, and each statement that both sides changed. Any doubt is a conflict, which is `undefined` here.
 */
import { diff3Merge, diffIndices } from 'node-diff3';
import { groupBy } from '../../base/collections';
import type { Part, Parts } from './parts';

/** `base` is the old game's, `ours` the mod's and `theirs` the new game's. */
export interface Versions<T> {
  base: T;
  ours: T;
  theirs: T;
}

const map = <T, U>({ base, ours, theirs }: Versions<T>, change: (each: T) => U): Versions<U> => ({
  base: change(base),
  ours: change(ours),
  theirs: change(theirs),
});

/** `settle` gives the lines that stand in for a conflict. */
export function mergeLines(
  texts: Versions<string>,
  settle: (ours: string[], theirs: string[]) => string[],
): { text: string; isClean: boolean } {
  const { base, ours, theirs } = map(texts, (text) => text.split('\n'));
  const regions = diff3Merge(ours, base, theirs);
  const lines = regions.flatMap(({ ok, conflict }) => ok ?? settle(conflict.a, conflict.b));
  return { text: lines.join('\n'), isClean: regions.every(({ ok }) => ok) };
}

/** Spacing counts only inside quotes. */
const squeezed = (text: string): string =>
  text.replace(/("[^"\n]*")|[ \t\n]+/g, (_all, quoted?: string) => quoted ?? ' ');

/** The line end that keeps what follows out of a comment. */
const endOfComment = (text: string): string => (text.includes('#', text.lastIndexOf('\n') + 1) ? '\n' : '');

/** The side that changed more than spacing, unless both did. */
function choose(texts: Versions<string>): string | undefined {
  if (texts.ours === texts.base) return texts.theirs;
  if (texts.theirs === texts.base) return texts.ours;
  const { base, ours, theirs } = map(texts, squeezed);
  return theirs === base || theirs === ours ? texts.ours : ours === base ? texts.theirs : undefined;
}

/** Comments never conflict: both sides' are kept. */
function mergeComments(texts: Versions<string>): string {
  const both = (ours: string[], theirs: string[]): string[] => [
    ...theirs.filter((line) => line.includes('#') && !ours.includes(line)),
    ...ours,
  ];
  return choose(texts) ?? mergeLines(texts, both).text;
}

function mergePart(versions: Versions<Part>): Part | undefined {
  const text = choose(map(versions, ({ text }) => text)) ?? mergeBlock(versions);
  const trails = map(versions, ({ trail }) => trail);
  const trail = choose(trails) ?? trails.ours + trails.theirs;
  return text === undefined
    ? undefined
    : { key: '', lead: mergeComments(map(versions, ({ lead }) => lead)), text, trail };
}

function mergeBlock(versions: Versions<Part>): string | undefined {
  const { base, ours, theirs } = map(versions, (part) => part.open?.());
  if (!base || !ours || !theirs) return undefined;
  const head = choose(map({ base, ours, theirs }, ({ head }) => head));
  const body = head && mergeParts(map({ base, ours, theirs }, ({ body }) => body));
  return body === undefined ? undefined : `${head}${body}${endOfComment(body)}}`;
}

/** Gives each statement an id that it shares with its counterparts in the other versions. */
function identify(versions: Versions<Part[]>): Versions<Map<string, Part>> {
  const groups = map(versions, (parts) => groupBy(parts, ({ key }) => key));
  const ids = new Map<Part, string>();
  for (const key of new Set(Object.values(groups).flatMap((group: Map<string, Part[]>) => [...group.keys()]))) {
    const { base, ours, theirs } = map(groups, (group) => group.get(key) ?? []);
    if ([base, ours, theirs].every(({ length }) => length <= 1)) {
      for (const part of [...base, ...ours, ...theirs]) ids.set(part, key);
      continue;
    }
    // A key that repeats, such as `if`, is paired by content, and by place where a run was changed one for one.
    const contents = (parts: Part[]): string[] => parts.map(({ text }) => squeezed(text));
    const baseContents = contents(base);
    const baseIds = base.map((_part, index) => `${key}\0${index}`);
    base.forEach((part, index) => ids.set(part, baseIds[index]));
    for (const side of [ours, theirs]) {
      const sideIds = [...baseIds];
      for (const { buffer1, buffer2, buffer2Content } of diffIndices(baseContents, contents(side)).reverse()) {
        const added = buffer2Content.map((content, index) => `${key}\0${buffer1[0]}\0${index}\0${content}`);
        if (buffer1[1] !== buffer2[1]) sideIds.splice(buffer1[0], buffer1[1], ...added);
      }
      side.forEach((part, index) => ids.set(part, sideIds[index]));
    }
  }
  return map(versions, (parts) => new Map(parts.map((part) => [ids.get(part) as string, part])));
}

/** Where both sides added or removed neighbours, each addition stays after the statement that it followed. */
function mergeOrder({ base, ours, theirs }: Versions<string[]>): string[] | undefined {
  const order: string[] = [];
  for (const { ok, conflict } of diff3Merge(ours, base, theirs)) {
    for (const id of ok ?? []) order.push(id);
    if (!conflict) continue;
    const { o, a, b } = conflict;
    const [inBase, inOurs, inTheirs] = [o, a, b].map((ids) => new Set(ids));
    const isReordered = (side: Set<string>): boolean =>
      [...side].filter((id) => inBase.has(id)).join() !== o.filter((id) => side.has(id)).join();
    const isReplacedTwice = o.some((id) => !inOurs.has(id) && !inTheirs.has(id));
    const hasBranch = [...a, ...b].some((id) => /^else/.test(id));
    if (isReordered(inOurs) || isReordered(inTheirs) || isReplacedTwice || hasBranch) return undefined;
    const run = [...o];
    const placed = new Set(o);
    for (const side of [a, b]) {
      side.forEach((id, index) => {
        if (!placed.has(id)) run.splice(run.indexOf(side[index - 1]) + 1, 0, id);
        placed.add(id);
      });
    }
    for (const id of run) if (!inBase.has(id) || (inOurs.has(id) && inTheirs.has(id))) order.push(id);
  }
  return order;
}

export function mergeParts(versions: Versions<Parts>): string | undefined {
  const byId = identify(map(versions, ({ parts }) => parts));
  const merged = new Map<string, Part>();
  for (const id of new Set([...byId.ours.keys(), ...byId.theirs.keys()])) {
    const { base, ours, theirs } = map(byId, (parts) => parts.get(id));
    const present = (ours ?? theirs) as Part;
    const isAlike = (other?: Part): boolean => !other || squeezed(other.text) === squeezed(present.text);
    if (base && ours && theirs) {
      const part = mergePart({ base, ours, theirs });
      if (!part) return undefined;
      merged.set(id, part);
    } else if (!isAlike(base ?? theirs)) return undefined;
    else if (!base) merged.set(id, present);
  }
  const order = mergeOrder(map(byId, (parts) => [...parts.keys()]));
  // A statement that one side moved may have been lost or doubled.
  if (order?.length !== merged.size || new Set(order.filter((id) => merged.has(id))).size !== merged.size)
    return undefined;

  const pieces: string[] = [];
  let needs = '';
  const add = (lead: string): void => {
    const isApart = needs === '' || lead.startsWith('\n') || (needs === ' ' && lead !== '');
    pieces.push(isApart ? '' : needs, lead, endOfComment(lead));
  };
  for (const { lead, text, trail } of order.map((id) => merged.get(id) as Part)) {
    add(lead);
    pieces.push(text, trail);
    needs = trail || versions.ours.isByLine ? '\n' : ' ';
  }
  return pieces.join('') + mergeComments(map(versions, ({ tail }) => tail));
}
