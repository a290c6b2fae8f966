import type { Name, Names } from '../../base/names';

/** How well a word fits what was typed. Lower is better. */
const enum Fit {
  Equal,
  Start,
  Inside,
  Scattered,
  None,
}
const RANKS = 16;
const NOT_CUT = 1 << 16;

export interface Listed<T> {
  label: string;
  spelling: Name;
  identity: number;
  value: T;
}

/** Keeps the best few of very many names for what a user has typed, without making a string of any other. */
export class Shortlist<T> {
  /** Some that fit were left out. */
  isCut = false;
  /** The first bucket that has overflowed. Nothing more can get in there, or be taken from a later one. */
  private cutAt = NOT_CUT;
  private readonly typed: Buffer;
  private readonly buckets: (Map<Name, { spelling: Name; value: T }> | undefined)[] = [];

  constructor(
    private readonly names: Names,
    typed: string,
    private readonly limit: number,
  ) {
    const name = names.id(typed);
    this.typed = Buffer.from(names.pool.subarray(names.start(name), names.end(name)));
  }

  /** `rank`, from 0 to 15, orders names that fit alike. Those that are `unfit` for the place follow all but chance matches. */
  add(spelling: Name, rank: number, value: T, unfit: boolean = false, identity?: number): void {
    const fit = this.fit(spelling, rank, unfit);
    if (fit === Fit.None) return;
    const place = placeOf(fit, rank, unfit);
    const bucket = (this.buckets[place] ??= new Map());
    identity ??= this.names.fold(spelling);
    if (bucket.has(identity)) return;
    if (bucket.size < this.limit) return void bucket.set(identity, { spelling, value });
    this.isCut = true;
    this.cutAt = Math.min(this.cutAt, place);
  }

  /** Whether adding it could change the list. */
  wants(spelling: Name, rank: number, unfit: boolean = false): boolean {
    return this.fit(spelling, rank, unfit) !== Fit.None;
  }

  /** Whether the letters typed are in these parts, in order. It spares joining most names to a prefix or suffix. */
  mayFit(prefix: Name, spelling: Name, suffix: Name): boolean {
    return this.matchIn(suffix, this.matchIn(spelling, this.matchIn(prefix, 0))) === this.typed.length;
  }

  /** Each once, best first. */
  take(): Listed<T>[] {
    const taken = new Map<number, Listed<T>>();
    for (const bucket of this.buckets) {
      if (!bucket) continue;
      const fresh = [...bucket].filter(([identity]) => !taken.has(identity));
      const room = this.limit - taken.size;
      this.isCut ||= fresh.length > room;
      if (room === 0) continue;
      const labelled = fresh.map(([identity, entry]) => ({
        identity,
        label: this.names.text(entry.spelling),
        ...entry,
      }));
      for (const entry of labelled.sort((a, b) => (a.label < b.label ? -1 : 1)).slice(0, room))
        taken.set(entry.identity, entry);
    }
    return [...taken.values()];
  }

  /** Also `None` where the list is full of better ones, which spares most names a search. */
  private fit(spelling: Name, rank: number, unfit: boolean): Fit {
    const { typed, names, cutAt } = this;
    const { length } = typed;
    if (placeOf(length === 0 ? Fit.Start : Fit.Equal, rank, unfit) >= cutAt) return Fit.None;
    const { pool } = names;
    const name = names.fold(spelling);
    const start = names.start(name);
    const end = names.end(name);
    if (start === end || end - start < length) return Fit.None;
    if (this.isAt(start)) return end - start === length ? Fit.Equal : Fit.Start;
    if (placeOf(Fit.Inside, rank, unfit) >= cutAt) return Fit.None;
    if (this.matchIn(name, 0) < length) return Fit.None;
    for (let at = start + 1; at + length <= end; at++) if (pool[at] === typed[0] && this.isAt(at)) return Fit.Inside;
    return placeOf(Fit.Scattered, rank, unfit) < cutAt ? Fit.Scattered : Fit.None;
  }

  /** How many of the typed letters have been found after this name too. */
  private matchIn(spelling: Name, from: number): number {
    const { typed, names } = this;
    const { pool } = names;
    const name = names.fold(spelling);
    const end = names.end(name);
    let matched = from;
    for (let i = names.start(name); matched < typed.length; matched++) {
      const wanted = typed[matched];
      while (i < end && pool[i] !== wanted) i++;
      if (i++ >= end) break;
    }
    return matched;
  }

  private isAt(at: number): boolean {
    const { typed } = this;
    const { pool } = this.names;
    let i = 0;
    while (i < typed.length && pool[at + i] === typed[i]) i++;
    return i === typed.length;
  }
}

/** Which bucket a name goes to. */
function placeOf(fit: Fit, rank: number, unfit: boolean): number {
  const tier = fit === Fit.Scattered ? 2 * fit + Number(unfit) : fit + Number(unfit) * Fit.Scattered;
  return tier * RANKS + rank;
}
