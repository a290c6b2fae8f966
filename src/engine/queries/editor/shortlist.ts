import type { Name, Names } from '../../syntax/names';

/** How well a word fits what was typed. Lower is better. */
const enum Fit {
  Equal,
  Start,
  Inside,
  Scattered,
  None,
}
const RANKS = 16;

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
  add(
    spelling: Name,
    rank: number,
    value: T,
    unfit: boolean = false,
    identity: number = this.names.fold(spelling),
  ): void {
    const fit = this.fit(this.names.fold(spelling));
    if (fit === Fit.None) return;
    const tier = fit === Fit.Scattered ? 2 * fit + Number(unfit) : fit + Number(unfit) * Fit.Scattered;
    const bucket = (this.buckets[tier * RANKS + rank] ??= new Map());
    if (bucket.has(identity)) return;
    if (bucket.size < this.limit) bucket.set(identity, { spelling, value });
    else this.isCut = true;
  }

  fits(spelling: Name): boolean {
    return this.fit(this.names.fold(spelling)) !== Fit.None;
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

  private fit(name: Name): Fit {
    const { typed, names } = this;
    const { pool } = names;
    const start = names.start(name);
    const end = names.end(name);
    const { length } = typed;
    if (start === end) return Fit.None;
    if (length === 0) return Fit.Start;
    let matched = 0;
    for (let i = start; i < end && matched < length; i++) if (pool[i] === typed[matched]) matched++;
    if (matched < length) return Fit.None;
    for (let at = start; at + length <= end; at++) {
      let i = 0;
      while (i < length && pool[at + i] === typed[i]) i++;
      if (i === length) return at > start ? Fit.Inside : end - start === length ? Fit.Equal : Fit.Start;
    }
    return Fit.Scattered;
  }
}
