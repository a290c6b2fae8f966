/** The parts that answers to agents share: places, pages and misses. */
import { distance } from 'fastest-levenshtein';
import type { Origin } from '../base/types';
import type { Project } from '../resolve/project';
import type { SourceFile, Place } from '../vfs/source-file';

/** `line` counts from 1, and `column` from 0. */
export interface Site extends Line {
  column: number;
}

export function siteAt(project: Project, file: SourceFile, offset: number): Site {
  const { line, character } = project.lines(file).position(offset);
  return { file: file.absolute, line: line + 1, column: character };
}

export function lineAt(project: Project, file: SourceFile, offset: number): number {
  return project.lines(file).lineAt(offset) + 1;
}

export interface Line {
  file: string;
  /** From 1. */
  line: number;
}

export function lineOf(project: Project, { file, start }: Pick<Place, 'file' | 'start'>): Line {
  return { file: file.absolute, line: lineAt(project, file, start) };
}

export interface Where extends Line {
  origin: Origin;
}

export function whereIs(project: Project, place: Pick<Place, 'file' | 'start'>): Where {
  return { ...lineOf(project, place), origin: originOf(place.file) };
}

export const originOf = (file: SourceFile): Origin => file.layer.origin;

export interface Paging {
  limit: number;
  cursor?: number;
}

export interface Listing<T> {
  items: T[];
  /** Of all matches, on this page or not. */
  totalCount: number;
}

/** Only what is on the page goes through `show`, which may read files. */
export function listing<T, Shown>(all: readonly T[], paging: Paging, show: (item: T) => Shown): Listing<Shown> {
  const { limit, cursor = 0 } = paging;
  return { items: all.slice(cursor, cursor + limit).map(show), totalCount: all.length };
}

/** The question has no answer. The message says what to try. */
export interface Miss {
  miss: { code: string; message: string; suggestions: string[] };
}

export function miss(code: string, message: string, suggestions: string[] = []): Miss {
  const nearest = suggestions.length > 0 ? ` Nearest: ${suggestions.join(', ')}.` : '';
  return { miss: { code, message: message + nearest, suggestions } };
}

export const isMiss = (value: object): value is Miss => 'miss' in value;

export const notInModel = (): Miss =>
  miss('file_not_in_model', 'The game does not read that file as script. get_diagnostics for it says why.');

/** What `given` may have been meant as: slips of the pen first, then longer names that hold it. */
export function nearestNames(given: string, candidates: Iterable<string>, most: number = 5): string[] {
  const wanted = given.toLowerCase().slice(0, 200);
  const reach = Math.max(2, Math.floor(wanted.length / 3));
  const costs = new Map<string, number>();
  for (const name of candidates) {
    const lower = name.toLowerCase();
    const gap = Math.abs(lower.length - wanted.length);
    const edits = gap <= reach ? distance(wanted, lower) : Infinity;
    if (edits <= reach) costs.set(name, edits);
    else if (lower.includes(wanted)) costs.set(name, reach + gap);
  }
  const ranked = [...costs].sort((a, b) => a[1] - b[1]);
  return ranked.slice(0, most).map(([name]) => name);
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
